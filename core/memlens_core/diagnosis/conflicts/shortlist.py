"""Choose the lines worth reading closely, so that years of notes cost little more than weeks."""

import sys
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain
from typing import NamedTuple

from memlens_core.index.rows import text_key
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
    key: int
    """A digest of the line."""
    places: list[Span]
    terms: list[str]
    is_news: bool
    """It has a word of change."""
    is_lasting: bool
    """It has a word for a taste or a birthday."""


Entries = dict[Line, Entry]


class _Logged(NamedTuple):
    date: str
    line: Line
    entry: Entry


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
    """In order of age, which leaves the shortlist little to sort."""
    lines = sorted(lines_of(document).items(), key=lambda item: (item[0].date or "", item[0]))
    return {line: _entry(line, places) for line, places in lines}


def _entry(line: Line, places: list[Span]) -> Entry:
    found = content_terms(f"{line.subject} {line.text[:LONGEST_LINE]}")
    # One Chinese character says too little. Interned, since all of them stay in memory.
    terms = [sys.intern(term) for term in found if len(term) > 1]
    is_news, is_lasting = not _news().isdisjoint(found), not _lasting().isdisjoint(found)
    return Entry(text_key(repr(tuple(line))), places, terms, is_news, is_lasting)


class Shortlist:
    """Every standing line, and of the logs: the latest lines, those on tastes and birthdays, and
    for each term of a standing line its latest mentions, and its latest with a word of change."""

    def __init__(self) -> None:
        self.files: Mapping[str, Entries] = {}
        self._standing: dict[Line, Entry] = {}
        self._logs: list[_Logged] = []
        """The newest first."""
        self._mentions: dict[str, list[_Logged]] = {}

    def update(self, files: Mapping[str, Entries]) -> dict[int, Line]:
        """The lines by their keys. Only the terms of those that came or went are looked for."""
        gone, added = _only_in(self.files, files), _only_in(files, self.files)
        self.files = files
        for line in gone:
            self._standing.pop(line, None)
        self._standing |= {line: entry for line, entry in added.items() if not line.logged}
        self._take_in_logs(gone, added)
        terms = set[str]().union(*(entry.terms for entry in self._standing.values()))
        known = {term: self._mentions[term] for term in terms & self._mentions.keys()}
        self._mentions = known | _mentions(terms - known.keys(), self._logs)
        lasting = (log for log in self._logs if log.entry.is_lasting)
        logs = chain(self._logs[:_LATEST], lasting, *self._mentions.values())
        standing = {entry.key: line for line, entry in self._standing.items()}
        return standing | {log.entry.key: log.line for log in logs}

    def _take_in_logs(self, gone: Entries, added: Entries) -> None:
        went, came = (
            [_Logged(n.date or "", n, entry) for n, entry in side.items() if n.logged]
            for side in (gone, added)
        )
        if went or came:
            keys = {log.entry.key for log in went}
            staying = (log for log in self._logs if log.entry.key not in keys)
            self._logs = sorted([*staying, *reversed(came)], reverse=True)
        for log in (*went, *came) if self._mentions else ():
            for term in log.entry.terms:
                self._mentions.pop(term, None)


def _only_in(files: Mapping[str, Entries], others: Mapping[str, Entries]) -> Entries:
    found: Entries = {}
    for path, own in files.items():
        if own is not (other := others.get(path, {})):
            found |= {line: entry for line, entry in own.items() if line not in other}
    return found


def _mentions(terms: set[str], logs: list[_Logged]) -> dict[str, list[_Logged]]:
    any_kind, news = _latest(terms, logs), _latest(terms, (n for n in logs if n.entry.is_news))
    return {term: any_kind[term] + news[term] for term in terms}


def _latest(terms: set[str], logs: Iterable[_Logged]) -> dict[str, list[_Logged]]:
    found: dict[str, list[_Logged]] = {term: [] for term in terms}
    wanted = set(terms)
    for log in logs if wanted else ():
        if not wanted.isdisjoint(log.entry.terms):
            for term in wanted.intersection(log.entry.terms):
                found[term].append(log)
                if len(found[term]) == _MENTIONS:
                    wanted.remove(term)
    return found
