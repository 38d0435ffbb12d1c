"""What Tidy offers to take out. Only empty fields and exact repeats are offered for deletion."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from memlens_core.edits.anchor import Anchor
from memlens_core.model import Finding
from memlens_core.sources.markdown import BULLET
from memlens_core.sources.outline import Node, body_outline

Reason = Literal["done", "expired", "duplicate", "template", "junk"]

_BULLET = rf"(?:{BULLET.pattern})"
_DONE = re.compile(rf"{_BULLET}(?:\[[xX✓✔]\]\s|~~[^~]+~~\W*$)")
_OPEN = re.compile(rf"{_BULLET}\[ \]")
_FIELD = re.compile(rf"{_BULLET}?(?:\*\*[^*]{{1,40}}(?:[:：]\*\*|\*\*[:：])|[^:：*]{{1,20}}[:：])")
_EMPTY_FIELD = re.compile(rf"{_FIELD.pattern}\s*")


@dataclass(frozen=True, slots=True)
class Removable:
    """Lines that memory could do without."""

    span: Anchor
    reason: Reason
    fate: Literal["delete", "archive"]


def candidates(file: Anchor, findings: Sequence[Finding]) -> list[Removable]:
    """In the order of the file, and none within another."""
    nodes = body_outline(file.file_lines())
    offered = [*_by_form(file, nodes), *(c for f in findings for c in _found(file, nodes, f))]
    kept: list[Removable] = []
    for candidate in sorted(offered, key=lambda c: (c.span.line, -c.span.end_line)):
        if not (kept and kept[-1].span.overlaps(candidate.span)):
            kept.append(candidate)
    return kept


def _by_form(file: Anchor, nodes: dict[int, Node]) -> Iterator[Removable]:
    for node in nodes.values():
        if node.is_framed:
            continue
        span = file.to(node.index + 1, node.end)
        if _DONE.match(node.text) and not _OPEN.search(span.source):
            yield Removable(span, "done", "archive")
        elif _is_unfilled(node):
            yield Removable(span, "template", "delete")


def _is_unfilled(node: Node) -> bool:
    """A field with no value. What stands in brackets may be a prompt to write one, or the value."""
    if node.kind != "item" or node.children or not _EMPTY_FIELD.fullmatch(node.text):
        return False
    # It may also introduce what follows.
    beside = node.parent.children if node.parent else []
    following = [other for other in beside if other.index > node.index and other.says_something]
    return all(other.level or _FIELD.match(other.text) for other in following[:1])


def _found(file: Anchor, nodes: dict[int, Node], finding: Finding) -> Iterator[Removable]:
    here = [file.to(s.line, s.end_line) for s in finding.locations if s.path == file.path]
    if finding.kind == "expired" and finding.locations[0].path == file.path:
        if node := nodes.get(here[0].line - 1):
            span = file.to(here[0].line, max(node.end, here[0].end_line))
            yield Removable(span, "expired", "archive")
    elif finding.kind == "junk":
        yield from (Removable(span, "junk", "archive") for span in here)
    elif finding.kind == "duplicate" and len(here) > 1:
        fullest = max(here, key=lambda span: len(span.source))
        copies = [s for s in here if s != fullest and s.source.split() == fullest.source.split()]
        yield from (Removable(span, "duplicate", "delete") for span in copies)
        if not copies:
            shortest = min(reversed(here), key=lambda span: len(span.source))
            yield Removable(shortest, "duplicate", "archive")
