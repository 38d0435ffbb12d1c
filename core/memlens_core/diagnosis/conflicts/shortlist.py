"""Choose the lines worth reading closely, so that years of notes cost little more than weeks."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from memlens_core.reading.changes import CHANGES
from memlens_core.reading.lines import Line
from memlens_core.reading.statements import LONGEST_LINE
from memlens_core.text import word_map
from memlens_core.text.tokens import content_terms

_LATEST = 1000
_MENTIONS = 8
_ANY, _LASTING, _NEWS = " any", " lasting", "!"
_TASTES = ("likes", "prefers", "eats", "allergic_to", "birthday")

Keyed = Mapping[Line, list[str]]
"""Lines with their `keys_of`."""


def _signs(phrases: Iterable[str]) -> frozenset[str]:
    """A term of each phrase: the first of the longest."""
    return frozenset(max(found, key=len) for p in phrases if (found := content_terms(p)))


@cache
def _news() -> frozenset[str]:
    wanted = {*CHANGES, "now", "done"}
    return _signs(cue for cue, label in word_map("cues").items() if label.split()[0] in wanted)


@cache
def _lasting() -> frozenset[str]:
    labelled = word_map("predicates") | word_map("attributes")
    return _signs(phrase for phrase, label in labelled.items() if label.lstrip("-") in _TASTES)


def keys_of(line: Line) -> list[str]:
    """What a record is filed under, or what a standing line asks for."""
    found = content_terms(f"{line.subject} {line.text[:LONGEST_LINE]}")
    keys = [term for term in found if len(term) > 1]  # one Chinese character says too little
    if not line.logged or not _news().isdisjoint(found):
        keys += [_NEWS + key for key in keys]
    if line.logged:
        keys += [_ANY] if _lasting().isdisjoint(found) else [_ANY, _LASTING]
    return keys


def _age(line: Line) -> tuple[str, Line]:
    return line.date or "", line


class Shortlist:
    """Every standing line, and of the logs: the latest lines, those on tastes and birthdays, and
    for each term of a standing line its latest mentions, and its latest with a word of change."""

    def __init__(self) -> None:
        self._logs: defaultdict[str, list[tuple[str, Line]]] = defaultdict(list)
        self._wanted = Counter((_ANY, _LASTING))
        self._picked: dict[str, list[tuple[str, Line]]] = {}
        self._reasons: Counter[Line] = Counter()

    def update(self, gone: Keyed, added: Keyed) -> tuple[set[Line], set[Line]]:
        """Told what left and entered memory, gives what leaves and enters the list."""
        touched: set[str] = set()
        change: Counter[Line] = Counter()
        for step, lines in (-1, gone), (1, added):
            for entry in sorted(map(_age, lines)):
                touched.update(keys := lines[line := entry[1]])
                if not line.logged:
                    change[line] += step
                    (self._wanted.update if step > 0 else self._wanted.subtract)(keys)
                else:
                    self._file(entry, keys, step)
        for key in touched & self._wanted.keys():
            before, after = self._picked.pop(key, []), self._pick(key)
            if after:
                self._picked[key] = after
            if not before:
                change.update(line for _, line in after)
            elif before != after:
                # By identity: hashing every line about a taste would slow each save.
                was, now = ({id(entry): entry[1] for entry in part} for part in (before, after))
                change.subtract(was[at] for at in was.keys() - now.keys())
                change.update(now[at] for at in now.keys() - was.keys())
        entered = {line for line, step in change.items() if step and line not in self._reasons}
        self._reasons.update(change)
        unwanted = [line for line in change if not self._reasons[line]]
        for line in unwanted:
            del self._reasons[line]
        return {line for line in unwanted if change[line]}, entered

    def _file(self, entry: tuple[str, Line], keys: list[str], step: int) -> None:
        for key in keys:
            log = self._logs[key]
            if step < 0:
                del log[bisect_left(log, entry)]
            elif log and entry < log[-1]:
                insort(log, entry)
            else:
                log.append(entry)

    def _pick(self, key: str) -> list[tuple[str, Line]]:
        log = self._logs.get(key, []) if self._wanted[key] else []
        return log[:] if key == _LASTING else log[-(_LATEST if key == _ANY else _MENTIONS) :]
