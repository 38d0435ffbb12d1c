"""Fit text into terminal cells. Rich's own ways take most of a keystroke's time."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

from rich.cells import cell_len, chop_cells, get_character_cell_size, set_cell_size

from memlens_core.values import CJK

# A line may break after a space or a CJK character, but not before closing punctuation.
_PIECE = re.compile(f"(?:[{CJK}]|[^\\s{CJK}]+)[，。、：；！？）」”),]*\\s*|\\s+")


def fitted(text: str, room: int) -> tuple[str, int]:
    """Cut short with an ellipsis if need be; and the cells that it then takes."""
    if text.isascii():
        return (text, len(text)) if len(text) <= room else (f"{text[: room - 1]}…", room)
    if "\u200d" in text or "\ufe0f" in text:  # several characters make one emoji
        cells = cell_len(text)
        return (text, cells) if cells <= room else (f"{set_cell_size(text, room - 1)}…", room)
    ends = [0, *accumulate(map(get_character_cell_size, text[: 2 * room]))]
    if ends[-1] <= room and len(text) <= 2 * room:
        return text, ends[-1]
    kept = bisect_right(ends, room - 1) - 1
    return f"{text[:kept]}{' ' * (room - 1 - ends[kept])}…", room


def wrapped(text: str, room: int, later_room: int) -> list[tuple[int, str]]:
    """Each line, and where it starts.

    Rich breaks only at spaces, which leaves a ragged gap before every Chinese sentence.
    """
    if fitted(text, room)[0] == text:
        return [(0, text)]
    starts = [0, *_breaks(text, room, later_room), len(text)]
    return [(start, text[start:end].rstrip()) for start, end in pairwise(starts)]


def _breaks(text: str, room: int, later_room: int) -> Iterator[int]:
    offset = used = 0
    for word in _PIECE.findall(text):
        cells = cell_len(word)
        for piece in chop_cells(word, later_room) if cells > later_room else (word,):
            cells = cells if piece is word else cell_len(piece)
            if used and used + cells > room and used + cell_len(piece.rstrip()) > room:
                yield offset
                used, room = 0, later_room
            offset, used = offset + len(piece), used + cells
