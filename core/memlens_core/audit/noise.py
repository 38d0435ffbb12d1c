"""The lines that are seldom worth a model's reading."""

import re
from collections import Counter
from functools import lru_cache

from memlens_core.audit.memory import CitedLine, Memory
from memlens_core.text.dates import first_date

_OF_A_SERIES = 3
_NUMBER = re.compile(r"\d+")


def is_noise(line: CitedLine) -> bool:
    """Pasted chat, or code in the diary."""
    passage = line.passage
    return passage.role == "quote" or (passage.kind == "code" and not line.is_belief)


def less_repeats(memory: Memory, lines: list[CitedLine]) -> list[CitedLine]:
    """Every belief, the newest of a repeated record, and the last few of a series of figures."""
    said: set[tuple[object, ...]] = set()
    series: Counter[tuple[object, ...]] = Counter()
    dropped = set()
    diary = (line for line in lines if not line.is_belief)
    for line in sorted(diary, key=lambda x: (x.passage.date or "", x.span), reverse=True):
        place = line.passage.role, _matter(line.passage.context)
        text = memory.shown(line).strip()
        saying, shape = (place, text), (place, _NUMBER.sub("0", text))
        if saying in said or series[shape] == _OF_A_SERIES:
            dropped.add(line)
        else:
            said.add(saying)
            series[shape] += 1
    return [line for line in lines if line not in dropped]


@lru_cache(maxsize=1024)
def _matter(titles: tuple[str, ...]) -> tuple[str, ...]:
    """What a line is under, less the day and the hour: `off` may be said of many things."""
    own = titles[1:] if titles and first_date(titles[0]) else titles
    return tuple(_NUMBER.sub("0", title) for title in own)
