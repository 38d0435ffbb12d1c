"""Whose a line is: the headings, label and parent items above it. An edit must not change it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from rapidfuzz import fuzz

from memlens_core.edits.splice import Edit, texts_of
from memlens_core.model import Finding, Span, fault
from memlens_core.sources.front_matter import front_matter_length
from memlens_core.sources.markdown import BULLET
from memlens_core.sources.outline import Node, outline
from memlens_core.text import split_lines

Context = tuple[str, ...]
_SAME_TITLE = 75


class Outline:
    """The context of each line of one version of a file."""

    def __init__(self, data: bytes | None) -> None:
        self._nodes = {n: node for n, node in _nodes(data).items() if node.kind != "other"}

    def at(self, index: int) -> Context | None:
        """None for a line that says nothing."""
        return context(self._nodes[index]) if index in self._nodes else None

    def renamed_in(self, later: "Outline") -> set[tuple[Context, Context]]:
        """Each context that is gone, with the new ones that its lines have now."""
        was, now = ({(n.text, context(n)) for n in side._nodes.values()} for side in (self, later))
        before, after = ({own for _, own in side} for side in (was, now))
        orphans = {text: own for text, own in was if own not in after}
        return {(orphans[text], own) for text, own in now if text in orphans and own not in before}


def holders(node: Node) -> list[Node]:
    """All that it stands under, innermost first. The start of a wrapped line is not."""
    return list(node.lineage())[2 if node.kind == "wrapped" else 1 :]


def context(node: Node) -> Context:
    return node.identity[: len(holders(node))]


def is_retitled(old: Context, new: Context) -> bool:
    """A corrected spelling or a new date, and not another name."""
    return len(old) == len(new) and all(
        fuzz.ratio(before, after) >= _SAME_TITLE for before, after in zip(old, new, strict=True)
    )


def after_children(data: bytes | None, edit: Edit) -> Edit:
    """A new line goes below front matter, and below the lines of an item that it would take."""
    if edit.action != "insert_after" or edit.copied:
        return edit
    nodes, gap = _nodes(data), edit.span.end_line
    if gap == 0:
        end = front_matter_length(list(texts_of(data)))
    else:
        following = next((node for index, node in nodes.items() if index >= gap), None)
        above = list(following.lineage())[1:] if following and BULLET.match(edit.text) else ()
        siblings = (
            n for n in above if n.kind == "item" and _indent(edit.text) <= _indent(n.text) + 1
        )
        end = max((node.end for node in siblings), default=gap)
    return replace(edit, span=Span(edit.span.path, edit.span.line, end)) if end > gap else edit


def displaced(before: bytes | None, after: bytes, edits: Sequence[Edit]) -> list[Finding]:
    """A fault at the first line outside the edits that would stand under something else.

    A line may follow a heading, label or item that the edits themselves write or reword.
    """
    was, now = _nodes(before), _nodes(after)
    places = _places(len(texts_of(before)), edits)
    kept = set(places.values())
    reworded = {n for edit in edits if edit.action == "replace" for n in _indexes(edit.span)}
    for index, there in places.items():
        old, new = was.get(index), now.get(there)
        if not (old and new) or old.kind == "other" or context(old) == context(new):
            continue
        if any(holder.index not in kept for holder in holders(new)):
            continue
        gained = [h for h in holders(new) if h.identity[-1] not in context(old)]
        lost = [h for h in holders(old) if h.identity[-1] not in context(new)]
        if gained or any(holder.index not in reworded for holder in lost):
            at, under = Span.at(edits[0].span.path, index + 1), (lost or gained)[0].title
            return [fault(at, "error", "edit.displaces" if lost else "edit.captures", under=under)]
    return []


def _places(count: int, edits: Sequence[Edit]) -> dict[int, int]:
    """The index that each line outside the edits will have."""
    taken = {n for e in edits if e.action != "insert_after" for n in _indexes(e.span)}
    written = [0] * (count + 1)
    for edit in edits:
        if edit.action != "delete":
            written[edit.span.end_line] += len(split_lines(edit.text)) or 1
    places, shift = {}, 0
    for index in range(count):
        shift += written[index] - (index in taken)
        if index not in taken:
            places[index] = index + shift
    return places


def _indexes(span: Span) -> range:
    return range(span.line - 1, span.end_line)


def _indent(line: str) -> int:
    return len(line.removesuffix(line.lstrip()).expandtabs(4))


@lru_cache(maxsize=8)  # a save reads the same two versions several times
def _nodes(data: bytes | None) -> dict[int, Node]:
    return outline(texts_of(data))
