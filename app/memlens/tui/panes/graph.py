"""The tree: each entity with its conflicts and its relations, and then the loose ends."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from rich.text import Text

from memlens.tui.panes.flags import Flags
from memlens.tui.panes.hits import notice, short
from memlens.tui.panes.story import story_row
from memlens.tui.question import Answered
from memlens.tui.row import Row
from memlens.tui.text import styled
from memlens.words import relation_name, say, type_name, word
from memlens_core.values import CONFLICTS, Anchor, Entity, Finding, Relation, Span, one_line

_MOST_RELATIONS = 40
_MOST_LOOSE_ENDS = 100
_OPEN_ENTITIES = 8
_ARROWS = {"declared": "→←", "stated": "⇢⇠", "model": "⇝⇜"}


def graph_rows(answer: Answered, flags: Flags) -> list[Row]:
    return _Tree(answer, flags).rows()


def legend(relations: Sequence[Relation]) -> str:
    arrows = {_arrows(relation)[0] for relation in relations}
    bases = (basis for basis in ("stated", "model") if _ARROWS[basis][0] in arrows)
    return "  ".join(say(f"graph.legend_{basis}") for basis in bases)


class _Tree:
    def __init__(self, answer: Answered, flags: Flags) -> None:
        self._answer, self._flags = answer, flags
        self._relations: dict[str, list[Relation]] = defaultdict(list)
        for relation in answer.relations:
            for end in {relation.source, relation.target}:
                self._relations[end].append(relation)
        self._conflicts: dict[str, list[Finding]] = defaultdict(list)
        for finding in flags.findings:
            if finding.kind in CONFLICTS and (owner := self._owner(finding)):
                self._conflicts[owner.id].append(finding)

    def rows(self) -> list[Row]:
        answer = self._answer
        entities = sorted(answer.entities, key=lambda entity: not self._conflicts[entity.id])
        alone = [e for e in entities if not (self._relations[e.id] or self._conflicts[e.id])]
        alone = [] if answer.question.text else alone
        shown = [entity for entity in entities if entity not in alone]
        rows = [self._entity_row(e, opened=at < _OPEN_ENTITIES) for at, e in enumerate(shown)]
        if runs := [relation for relation in answer.relations if relation.origin == "session"]:
            lines = [
                Row(styled(r.source, (f" {relation_name(r.type)} ", "accent"), r.target), r.span)
                for r in runs
            ]
            title = say("ui.session", name=answer.question.session)
            rows.insert(0, Row(styled((title, "title")), children=lines, opened=True))
        rows = rows or [notice(say("graph.no_relations" if alone else "ui.no_entities"))]
        return [*rows, *self._orphans(alone, opened=not shown), *self._dangling()]

    def _owner(self, finding: Finding) -> Entity | None:
        """Of the entities in view, the one that has most to do with both of its lines."""
        sides = finding.locations[:2]

        def claim(entity: Entity) -> int:
            story, own = self._answer.stories[entity.id], self._relations[entity.id]
            spans = [passage.span for passage in (*story.beliefs, *story.records)]
            spans += [r.span for r in own] + [r.span for r in own if r.source == entity.id]
            if not any(map(sides[0].overlaps, spans)):
                return 0
            return sum(side.overlaps(span) for side in sides for span in spans)

        best = max(self._answer.entities, key=claim, default=None)
        return best if best and claim(best) else None

    def _entity_row(self, entity: Entity, *, opened: bool = False) -> Row:
        conflicts = self._conflicts[entity.id]
        disputed = [span for finding in conflicts for span in finding.locations]
        others: dict[tuple[object, ...], list[Relation]] = defaultdict(list)
        for r in self._relations[entity.id]:
            if not any(self._is_side(r, finding) for finding in conflicts):
                others[r.source, r.type, r.target, r.negated].append(r)
        children = [self._conflict_row(entity, finding) for finding in conflicts]
        children += [self._edge_row(entity, same) for same in [*others.values()][:_MOST_RELATIONS]]
        if len(others) > _MOST_RELATIONS:
            children.append(notice(say("ui.more", count=len(others) - _MOST_RELATIONS)))
        if story := self._answer.stories.get(entity.id):
            children += story_row(story, self._flags)
        kind = "" if entity.type == "thing" else type_name(entity.type)
        mark = _arrows(entity)[0] if entity.guessed else ""
        return Row(
            styled((entity.name, "title"), (f" {mark} {kind}", "dim")),
            None if entity.inferred and children else entity.span,
            tail=styled(("⚠", "bad")) if disputed else self._flags.sign(entity.span),
            children=children,
            opened=opened or bool(conflicts),
            value=entity,
        )

    def _is_side(self, relation: Relation, finding: Finding) -> bool:
        """A line may hold other relations too: a side is one that the other line speaks to."""
        first, second = finding.locations[0], finding.locations[:2][-1]
        if relation.span.overlaps(first) == relation.span.overlaps(second):
            return False
        other = second if relation.span.overlaps(first) else first
        return any(
            r.source == relation.source and (r.target == relation.target or r.type == relation.type)
            for r in self._relations[relation.source]
            if r.span.overlaps(other)
        )

    def _conflict_row(self, entity: Entity, finding: Finding) -> Row:
        edges = [r for r in self._relations[entity.id] if self._is_side(r, finding)]
        sides = [self._edge_row(entity, [edge]) for edge in edges]
        sides = sides if sides[1:] else list(map(_line_row, finding.locations[:2]))
        title = styled((f"⚠ {say(f'ui.kind_{finding.kind}')}", "bad"))
        return Row(title, children=sides, opened=True)

    def _edge_row(self, entity: Entity, same: Sequence[Relation]) -> Row:
        """One relation, with the lines that state it if there are several."""
        first = same[0]
        is_out = first.source == entity.id
        other = first.target if is_out else first.source
        neighbour = self._answer.neighbours.get(other)
        kind = relation_name(first.type) + " NOT" * first.negated
        name = neighbour.name if neighbour else other
        # In the order of its sentence, with this entity left out.
        said = (
            styled((kind, "accent"), f" {name}") if is_out else styled(f"{name} ", (kind, "accent"))
        )
        words = styled((f"{_arrows(first)[not is_out]} ", "dim"), said)
        sign = self._flags.sign(*(relation.span for relation in same))
        if not same[1:]:
            return Row(_placed(words, first.span), first.span, tail=sign, hang=2, value=first)
        lines = [Row(short(r.span), r.span, tail=self._flags.sign(r.span), value=r) for r in same]
        text = styled(words, (f"  ×{len(same)}", "dim"))
        return Row(text, first.span, tail=sign, children=lines, shy=True, value=first)

    def _orphans(self, alone: Sequence[Entity], *, opened: bool) -> list[Row]:
        """Those that are declared and never used come first."""
        flagged = {f.locations[0] for f in self._flags.findings if f.kind == "orphan"}
        unused = [entity for entity in self._answer.unrelated if entity.span in flagged]
        entities = list({entity.id: entity for entity in (*unused, *alone)}.values())
        rows = list(map(self._entity_row, entities[:_MOST_LOOSE_ENDS]))
        title = "⚠ " * bool(unused) + say("graph.orphans", count=len(entities))
        tone = "warn" if unused else "dim"
        return [Row(styled((title, tone)), children=rows, opened=opened)] if rows else []

    def _dangling(self) -> list[Row]:
        found = [finding for finding in self._flags.findings if finding.kind == "dangling"]
        rows = [Row(styled(word(f.message)), f.locations[0]) for f in found[:_MOST_LOOSE_ENDS]]
        title = styled((say("ui.danglings", count=len(found)), "warn"))
        return [Row(title, children=rows)] if rows else []


def _line_row(span: Span) -> Row:
    text = (
        one_line(span.source.replace("|", " ")).lstrip("-*+ ") if isinstance(span, Anchor) else ""
    )
    return Row(_placed(styled(text), span), span, hang=2)


def _placed(text: Text, span: Span) -> Text:
    return styled(text, (f"  {short(span)}", "dim"))


def _arrows(part: Entity | Relation) -> str:
    """A converter's guess is marked as a sentence's is."""
    return _ARROWS["stated" if part.guessed and part.basis == "declared" else part.basis]
