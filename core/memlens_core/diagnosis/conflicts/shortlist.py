"""Choose the lines worth reading closely, so that years of notes cost little more than weeks."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from memlens_core.model import Document, Span
from memlens_core.reading.changes import CHANGES
from memlens_core.reading.lines import Line, lines_of
from memlens_core.reading.statements import LONGEST_LINE
from memlens_core.text import word_map
from memlens_core.text.tokens import content_terms

_LATEST = 1000
_MENTIONS = 8
_TASTES = ("likes", "prefers", "eats", "allergic_to", "birthday")


class Entry(NamedTuple):
    places: list[Span]
    terms: list[str]
    is_news: bool
    """It has a word of change."""
    is_lasting: bool
    """It has a word for a taste or a birthday."""


Entries = dict[Line, Entry]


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


def entries(document: Document) -> Entries:
    """In order of age, which leaves `shortlisted` little to sort."""
    lines = sorted(lines_of(document).items(), key=lambda item: (item[0].date or "", item[0]))
    return {line: _entry(line, places) for line, places in lines}


def _entry(line: Line, places: list[Span]) -> Entry:
    found = content_terms(f"{line.subject} {line.text[:LONGEST_LINE]}")
    terms = [term for term in found if len(term) > 1]  # one Chinese character says too little
    return Entry(places, terms, not _news().isdisjoint(found), not _lasting().isdisjoint(found))


def shortlisted(files: Mapping[str, Entries]) -> set[Line]:
    """Every standing line, and of the logs: the latest lines, those on tastes and birthdays, and
    for each term of a standing line its latest mentions, and its latest with a word of change."""
    chosen, terms, logs = set[Line](), set[str](), []
    for own in files.values():
        for line, entry in own.items():
            if line.logged:
                logs.append((line.date or "", line, entry))
            else:
                chosen.add(line)
                terms.update(entry.terms)
    mentions, changes = _Quota(terms), _Quota(terms)
    for age, (_, line, entry) in enumerate(sorted(logs, reverse=True)):
        mentioned = mentions.take(entry.terms)
        changed = entry.is_news and changes.take(entry.terms)
        if mentioned or changed or entry.is_lasting or age < _LATEST:
            chosen.add(line)
    return chosen


class _Quota:
    """So many lines for each term."""

    def __init__(self, terms: set[str]) -> None:
        self._left = dict.fromkeys(terms, _MENTIONS)
        self._open = set(terms)

    def take(self, terms: list[str]) -> bool:
        if self._open.isdisjoint(terms):
            return False
        for term in self._open.intersection(terms):
            self._left[term] -= 1
            if not self._left[term]:
                self._open.remove(term)
        return True
