"""Move lines to the end of another file."""

from memlens_core.model import MemlensError
from memlens_core.repair.anchor import Anchor
from memlens_core.repair.splice import Edit
from memlens_core.sources.document import read_document


def moving(lines: Anchor, end: Anchor, expect: str | None = None) -> list[Edit]:
    """`end` is the other file's last line. The lines take their headings along."""
    if "\ufffd" in lines.source:
        raise MemlensError("edit.move_garbled", at=lines)
    moved = lines.source.strip("\n")
    first = lines.line + lines.source.index(moved)
    above = _headings_over(lines, first)
    if above == _headings_over(end, end.line + 1):
        above = []
    text = "\n".join([*above, moved])
    last = end.source.strip() if end.line else ""
    one_list = last.startswith(("- ", "* ")) and text.startswith(last[:2])
    gap = "\n" if last and not one_list else ""
    removal = Edit(lines, "delete", expect=expect)
    return [removal, Edit(end, "insert_after", gap + text)] if moved else [removal]


def _headings_over(anchor: Anchor, line: int) -> list[str]:
    """Those that the line stands under, as written, outermost first."""
    passages = read_document(anchor.path, anchor.seen or b"").passages
    headings = [p for p in passages if p.kind == "heading" and p.span.line <= line]
    if not headings:
        return []
    nearest = headings[-1]
    latest = {p.text: p for p in headings[:-1]}
    outer = [latest[title] for title in nearest.context if title in latest]
    chain = outer if nearest.span.line == line else [*outer, nearest]
    return [anchor.to(p.span.line, p.span.end_line).source for p in chain]
