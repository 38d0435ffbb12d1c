"""Change the graph by name, from its tree. Each flow ends in a proposal, or in nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from memlens.tui.screens.base import Page
from memlens.tui.screens.dialogs import Pick
from memlens.words import relation_name, say, type_name
from memlens_core.values import Entity, GraphChange, Proposal, Relation, Span

_RELATIONS = ("REQUIRES", "LEADS_TO", "EVIDENCE", "IMPLIES", "SIMILAR")
_TYPES = ("skill", "state", "goal", "person", "project", "tool", "place", "concept")
_NEW_FILE, _NEW_FILE_OF_ALIASES = "graph", "aliases"


class _Left(Exception):
    """The user closed a dialog."""


async def changed(page: Page, part: Entity | Relation | None, how: str) -> Proposal | Span | None:
    """`how` is `connect` or `remove`, or else empty, to ask. A span is a line to edit by hand."""
    try:
        return await _Flow(page).run(part, how)
    except _Left:
        return None


class _Flow:
    def __init__(self, page: Page) -> None:
        self._page, self._graph, self._edits = page, page.bench.graph, page.bench.graph_edits

    async def run(self, part: Entity | Relation | None, how: str) -> Proposal | Span:
        if part is None or how == "connect":
            near = self._graph.entity(part.source) if isinstance(part, Relation) else part
            return await self._connect(near=near)
        if isinstance(part, Entity):
            return await self._of_entity(part, how)
        if part.inferred:  # it is no more than its sentence
            return part.span
        ends = self._graph.entities((part.source, part.target))
        first, second = (
            ends[end].name if end in ends else end for end in (part.source, part.target)
        )
        title = f"{first} {relation_name(part.type)} {second}"
        match how or await self._menu(title, "flip", "remove", "by_hand"):
            case "flip":
                return await self._propose(lambda change: change.flip(part), first)
            case "remove":
                return await self._propose(lambda change: change.remove(part), first)
        return part.span

    async def _of_entity(self, entity: Entity, how: str) -> Proposal | Span:
        name, own = entity.name, () if entity.inferred else ("remove",)
        match how or await self._menu(
            name, "connect", "rename", "retype", "merge", *own, "by_hand"
        ):
            case "connect":
                return await self._connect(name)
            case "rename":
                new = await self._pick(say("graph.ask_name", name=name), {})
                return await self._propose(
                    lambda change: change.rename(entity, new), f"{name} {new}"
                )
            case "retype":
                kind = await self._pick(say("graph.ask_type", name=name), _named(_TYPES, type_name))
                path = await self._file(entity) if entity.inferred else ""
                return await self._propose(lambda change: change.retype(entity, kind, path), name)
            case "merge":
                return await self._merge(entity)
            case "remove" if own:
                return await self._propose(lambda change: change.drop(entity), name)
        return entity.span

    async def _connect(self, first: str = "", near: Entity | None = None) -> Proposal:
        """With no `first` it asks, and offers the entity `near` the cursor first."""
        names = {name: name for name in await self._entities()}
        offered = {near.name: near.name} | names if near else names
        first = first or await self._pick(say("graph.ask_from"), offered)
        kinds = dict.fromkeys([*_RELATIONS, *(r.type for r in self._graph.declared_relations())])
        kinds.pop("RELATED_SKILL", None)
        kind = await self._pick(say("graph.ask_relation", name=first), _named(kinds, relation_name))
        names.pop(first, None)
        second = await self._pick(say("graph.ask_to", name=first, kind=relation_name(kind)), names)
        path = await self._file(self._graph.called(first), skill=True)
        return await self._propose(lambda change: change.relate(first, kind, second, path), first)

    async def _merge(self, entity: Entity) -> Proposal:
        others = {name: e for name, e in (await self._entities()).items() if e.id != entity.id}
        title = say("graph.ask_merge", name=entity.name)
        kept = others[await self._pick(title, {name: name for name in others}, new=False)]
        has_home = not kept.inferred and kept.span.path in self._edits.files(for_aliases=True)
        path = "" if has_home else await self._file(None, for_aliases=True)
        return await self._propose(lambda change: change.merge(entity, kept, path), entity.name)

    async def _entities(self) -> dict[str, Entity]:
        found = await self._page.app.in_thread(self._graph.prominent)
        return {entity.name: entity for entity in sorted(found, key=lambda e: e.inferred)}

    async def _file(
        self, near: Entity | None, *, skill: bool = False, for_aliases: bool = False
    ) -> str:
        """The one that declares `near` comes first. With `skill`, even if that is a SKILL.md."""
        paths = self._edits.files(for_aliases=for_aliases)
        own = [near.span.path] if near and not near.inferred else []
        own = [path for path in own if path in paths or (skill and path.endswith(".md"))]
        fresh = self._edits.new_file(_NEW_FILE_OF_ALIASES if for_aliases else _NEW_FILE)
        offered = {path: path for path in (*own, *paths)} or {fresh: fresh}
        path = await self._pick(say("graph.ask_file"), offered)
        return path if path in offered else self._edits.new_file(path)

    async def _menu(self, title: str, *actions: str) -> str:
        return await self._pick(title, {say(f"graph.{own}"): own for own in actions}, new=False)

    async def _pick(self, title: str, choices: Mapping[str, str], *, new: bool = True) -> str:
        if not (choice := await self._page.app.push_screen_wait(Pick(title, choices, new=new))):
            raise _Left
        return choices.get(choice, choice)

    async def _propose(self, make: Callable[[GraphChange], None], question: str) -> Proposal:
        return await self._page.app.in_thread(self._edits.propose, make, question)


def _named(written: Iterable[str], name: Callable[[str], str]) -> dict[str, str]:
    """In the user's language, beside the word that the file will have."""
    return {"  ".join(dict.fromkeys((name(own), own))): own for own in written}
