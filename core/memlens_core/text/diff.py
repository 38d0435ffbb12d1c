"""Which lines differ between two versions, and which are the same."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from itertools import chain, count

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

Block = tuple[int, int, int, int]
"""Lines [a, b) of one version became lines [c, d) of the next."""


def blocks(old: Sequence[object], new: Sequence[object]) -> list[Block]:
    """The runs of lines that differ."""
    numbers = dict(zip(chain(old, new), count()))
    left, right = (list(map(numbers.__getitem__, side)) for side in (old, new))
    found: list[Block] = []
    for tag, a, b, c, d in Indel.opcodes(left, right).as_list():
        if tag != "equal":
            if found and (found[-1][1], found[-1][3]) == (a, c):
                a, _, c, _ = found.pop()
            found.append((a, b, c, d))
    return found


def pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    """For each index of `new` whose item was in `old`, in its place or moved, its index there."""
    found: dict[int, int] = {}
    gone: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    fresh: list[int] = []
    old_at = new_at = 0
    for a, b, c, d in [*blocks(old, new), (len(old), len(old), len(new), len(new))]:
        found.update(zip(range(new_at, c), range(old_at, a), strict=True))
        for index in range(a, b):
            gone[old[index]].append(index)
        fresh += range(c, d)
        old_at, new_at = b, d
    for index in fresh:
        if waiting := gone.get(new[index]):
            found[index] = waiting.popleft()
    return found


def likest(line: str, others: Sequence[str], least: int = 0) -> list[int]:
    """The indexes of the others that are most like it, if that is at least so many percent."""
    found = process.extract(line, others, scorer=fuzz.ratio, score_cutoff=least, limit=None)
    return sorted(index for _, score, index in found if score == found[0][1])
