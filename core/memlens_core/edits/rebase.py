"""Make our change to a file that someone else has changed since, or refuse."""

from collections.abc import Iterator

from memlens_core.edits.splice import Lines
from memlens_core.edits.structure import Context, Outline, is_retitled
from memlens_core.model import MemlensError
from memlens_core.text.diff import Block, blocks


def rebase(path: str, base: bytes, ours: bytes, theirs: bytes) -> bytes:
    """Refused if both touch the same lines, or if a line would end up in another section."""
    old, new, now = (Lines.of(data) for data in (base, ours, theirs))
    # By text, since appending to a file gives its last line a line end.
    text = old.texts()
    own, others = blocks(text, new.texts()), blocks(text, now.texts())
    recoded = len({(lines.encoding.name, lines.encoding.bom) for lines in (old, new, now)}) > 1
    if recoded or any(_collides(text, block, others) for block in own):
        raise MemlensError("edit.changed", path=path)

    sections = _Sections(*(Outline(data) for data in (base, ours, theirs)))
    for late in False, True:
        placed = [(block, _start(block, others, late)) for block in own]
        raw = list(now.raw)
        for (a, b, c, d), start in reversed(placed):
            raw[start : start + b - a] = new.raw[c:d]
        merged = now.joined(_terminated(raw, now))
        if sections.hold(Outline(merged), placed, others):
            return merged
    raise MemlensError("edit.changed", path=path)


def _collides(text: list[str], block: Block, others: list[Block]) -> bool:
    """With twins of our line about, a deletion elsewhere may really have been of ours."""
    a, b, _, _ = block
    own = {line for line in text[a:b] if line.strip()}
    return any((a < f and e < b) or own.intersection(text[e:f]) for e, f, _, _ in others)


def _start(block: Block, others: list[Block], late: bool) -> int:
    """Where our block begins in their file. Where both add lines, ours go first, or `late`."""
    a, b, _, _ = block
    growth = ((f, (h - g) - (f - e)) for e, f, g, h in others if f <= a)
    return a + sum(min(more, 0) if f == b and not late else more for f, more in growth)


def _terminated(raw: list[bytes], like: Lines) -> Iterator[bytes]:
    """A line that was last may be last no longer."""
    ends = like.encoding.encode("\n"), like.encoding.encode("\r")
    newline = like.encoding.encode(like.ending(0) or "\n")
    for number, line in enumerate(raw, 1):
        yield line if number == len(raw) or line.endswith(ends) else line + newline


class _Sections:
    def __init__(self, base: Outline, ours: Outline, theirs: Outline) -> None:
        self._base, self._ours, self._theirs = base, ours, theirs
        retitled = {pair for pair in base.renamed_in(theirs) if is_retitled(*pair)}
        self._renames = base.renamed_in(ours) | retitled

    def hold(self, merged: Outline, placed: list[tuple[Block, int]], others: list[Block]) -> bool:
        """Whether each line that either side touched belongs where its writer saw it."""

        def position(index: int) -> int:
            """Of their line, in the merged file."""
            earlier = (block for block, start in placed if start + block[1] - block[0] <= index)
            return index + sum((d - c) - (b - a) for a, b, c, d in earlier)

        pairs: list[tuple[Context | None, Context | None]] = []
        grown = 0
        for (a, b, c, d), start in placed:
            pairs += [(self._base.at(n), self._theirs.at(start + n - a)) for n in range(a, b)]
            pairs += [(self._ours.at(n), merged.at(start + grown + n - c)) for n in range(c, d)]
            grown += (d - c) - (b - a)
        for _, _, g, h in others:
            pairs += [(self._theirs.at(n), merged.at(position(n))) for n in range(g, h)]
        return all(old == new or (old, new) in self._renames for old, new in pairs)
