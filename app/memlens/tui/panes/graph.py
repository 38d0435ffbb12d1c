"""The tree: each entity, its story, its neighbours, and the lines behind each edge."""

from collections import defaultdict
from collections.abc import Sequence

from rich.text import Text

from memlens.tui.panes.flags import Flags
from memlens.tui.panes.hits import notice, short
from memlens.tui.panes.story import story_rows
from memlens.tui.question import Answered
from memlens.tui.row import Row
from memlens.tui.text import styled
from memlens.words import relation_name, say, type_name, word
from memlens_core.values import CONFLICTS, Entity, Relation

_MOST_NEIGHBOURS = 40
_MOST_LOOSE_ENDS = 100


def graph_rows(answer: Answered, flags: Flags) -> list[Row]:
    edges: dict[str, dict[str, list[Relation]]] = defaultdict(lambda: defaultdict(list))
    for relation in answer.relations:
        edges[relation.source][relation.target].append(relation)
        if relation.source != relation.target:
            edges[relation.target][relation.source].append(relation)
    rows = [_entity_row(entity, edges[entity.id], answer, flags) for entity in answer.entities]
    if answer.matter and (told := story_rows(answer.matter, flags)):
        rows.insert(0, Row(styled((say("graph.matter"), "title")), children=told, opened=True))
    runs = [relation for relation in answer.relations if relation.origin == "session"]
    if runs:
        lines = [
            Row(styled(r.source, (f" {relation_name(r.type)} ", "accent"), r.target), r.span)
            for r in runs
        ]
        title = say("ui.session", name=answer.question.session)
        rows.insert(0, Row(styled((title, "title")), children=lines, opened=True))
    rows = rows or [notice(say("ui.no_entities"))]
    for kind in "orphan", "dangling":
        found = [finding for finding in flags.findings if finding.kind == kind]
        lines = [
            Row(styled(word(finding.message)), finding.locations[0])
            for finding in found[:_MOST_LOOSE_ENDS]
        ]
        if lines:
            rows.append(Row(styled((say(f"ui.{kind}s", count=len(found)), "warn")), children=lines))
    return rows


def _entity_row(
    entity: Entity, edges: dict[str, list[Relation]], answer: Answered, flags: Flags
) -> Row:
    """Neighbours in conflict come first."""
    disputed = {other: _dispute(relations, flags) for other, relations in edges.items()}
    ordered = sorted(edges, key=lambda other: (not disputed[other], -len(edges[other])))
    children = [
        _neighbour_row(entity, other, edges[other], disputed[other], answer, flags)
        for other in ordered[:_MOST_NEIGHBOURS]
    ]
    if len(ordered) > _MOST_NEIGHBOURS:
        children.append(notice(say("ui.more", count=len(ordered) - _MOST_NEIGHBOURS)))
    story = answer.stories[entity.id]
    # A dispute between edges is the news; else the story is.
    at = sum(map(bool, disputed.values())) if entity.inferred else len(children)
    children[at:at] = story_rows(story, flags)
    kind = "" if entity.type == "thing" else type_name(entity.type)
    dispute = next(filter(None, disputed.values()), "")
    own = [belief.span for belief in story.beliefs] if entity.inferred else [entity.span]
    return Row(
        styled((entity.name, "title"), (f" {'⇢' if entity.guessed else ''} {kind}", "dim")),
        None if entity.inferred and children else entity.span,
        tail=styled(("⚠", "bad")) if dispute else flags.sign(*own),
        children=children,
        opened=bool(answer.pack.matched_entities or dispute),
    )


def _dispute(relations: Sequence[Relation], flags: Flags) -> str:
    """The kind of conflict that sets two of these edges against each other, if there is one."""
    for finding in flags.at(relation.span for relation in relations):
        sides = {r.type for r in relations if any(map(r.span.overlaps, finding.locations))}
        if finding.kind in CONFLICTS and len(sides) > 1:
            return finding.kind
    return ""


def _neighbour_row(
    entity: Entity,
    other: str,
    relations: Sequence[Relation],
    dispute: str,
    answer: Answered,
    flags: Flags,
) -> Row:
    neighbour = answer.neighbours.get(other)
    name = neighbour.name if neighbour else other.removeprefix("inferred:")
    if len(relations) == 1:
        only = relations[0]
        text = styled(_edge(entity, only), " ", name, (f"  {short(only.span)}", "dim"))
        return Row(text, only.span, tail=flags.sign(only.span), hang=2)
    lines = [
        Row(
            styled(_edge(entity, r), (f"  {short(r.span)}", "dim")), r.span, tail=flags.sign(r.span)
        )
        for r in relations
    ]
    kinds = ", ".join(dict.fromkeys(relation_name(relation.type) for relation in relations))
    note = (f"  ⚠ {say(f'ui.kind_{dispute}')}", "bad") if dispute else (f"  {kinds}", "dim")
    return Row(styled(name, note), children=lines, opened=bool(dispute))


def _edge(entity: Entity, relation: Relation) -> Text:
    """A broken arrow marks what is inferred."""
    arrows = "⇢⇠" if relation.guessed else "→←"
    kind = relation_name(relation.type) + (" NOT" if relation.negated else "")
    return styled((f"{arrows[relation.source != entity.id]} ", "dim"), (kind, "accent"))
