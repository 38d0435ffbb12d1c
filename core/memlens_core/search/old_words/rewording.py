"""Make in a copy the correction that was made in the line itself."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memlens_core.graph.lexer import aligned, pieces
from memlens_core.text import gist, has_cjk, plain
from memlens_core.text.diff import blocks
from memlens_core.text.folding import simplify

_REACH = 4
_JOINT = re.compile(r"\W+")


class Swap(NamedTuple):
    """A stretch that changed, folded, with the pieces around it; and its new text as typed."""

    left: list[str]
    was: str
    right: list[str]
    now: str

    @property
    def start(self) -> int:
        return sum(map(len, self.left))


def reworded(source: str, old: str, new: str) -> str | None:
    """`source` changed as `old` was to `new`, or None unless all that was replaced stands whole."""
    if source.count(old) == 1:
        return source.replace(old, new)
    fixed = source
    for swap in swaps(plain(old), plain(new)):
        if (at := _place(aligned(fixed), swap)) is None:
            return None
        fixed = fixed[:at] + in_script_of(source, swap.now, old) + fixed[at + len(swap.was) :]
    return fixed if fixed != source else None


def swaps(before: str, after: str) -> Iterator[Swap]:
    ours, theirs = pieces(before), pieces(after)
    folded = list(map(aligned, ours))
    runs: list[tuple[int, int, int, int]] = []
    for a, b, c, d in blocks(folded, list(map(aligned, theirs))):
        # Words that went together are one stretch, though the signs between them stay.
        if runs and _JOINT.fullmatch("".join(folded[runs[-1][1] : a])):
            a, _, c, _ = runs.pop()
        runs.append((a, b, c, d))
    for a, b, c, d in runs:
        yield Swap(folded[:a], "".join(folded[a:b]), folded[b:], "".join(theirs[c:d]))


def _place(line: str, swap: Swap) -> int | None:
    """Where the old words stand, by as much of their surroundings as the line shares."""
    alone = len(swap.was.strip()) > 1 and swap.was.strip() != "an"
    reach = [(a, b) for a in range(_REACH) for b in range(_REACH) if a + b or alone]
    for a, b in sorted(reach, key=sum, reverse=True):
        lead = "".join(swap.left[-a:] if a else ())
        wanted = lead + swap.was + "".join(swap.right[:b])
        at = line.find(wanted)
        if gist(wanted) and line.count(wanted) == 1 and _is_whole(line, at, at + len(wanted)):
            return at + len(lead)
    return None


def places(line: str, words: str) -> list[int]:
    """Where the words stand whole in a line. Both are folded."""
    found = (match.span() for match in re.finditer(re.escape(words), line))
    return [start for start, end in found if _is_whole(line, start, end)]


def _is_whole(line: str, start: int, end: int) -> bool:
    """Not the `80` in `8080`, nor in `1.80`."""
    around = line[max(start - 2, 0) : start + 1], line[end - 1 : end + 2]
    if any(re.fullmatch(r"\d[.,:]\d", text) for text in around):
        return False
    edges = line[max(start - 1, 0) : start + 1], line[end - 1 : end + 1]
    return not any(len(edge) == 2 and re.fullmatch("[a-z0-9_]+", edge) for edge in edges)


def in_script_of(line: str, text: str, source: str) -> str:
    if not has_cjk(text) or not has_cjk(line):
        return text
    if simplify(line) != line:
        return _convert("s2tw", text) if simplify(source) == source else text
    return simplify(text) if _convert("s2t", line) != line else text


def _convert(direction: str, text: str) -> str:
    import opencc

    return str(opencc.OpenCC(direction).convert(text))
