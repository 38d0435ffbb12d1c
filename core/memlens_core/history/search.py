"""Search what memory no longer holds."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from itertools import islice

from memlens_core.history.present import Present, line_terms
from memlens_core.history.removed_line import RemovedLine
from memlens_core.history.timeline import Past
from memlens_core.index import Index
from memlens_core.pacing import yield_to_user
from memlens_core.sources.markdown import key

_MOST = 20
_CONSIDERED = 100
_PLAIN_LINE, _LONG_LINE = 12, 60
"""In terms. Past the first, a line scores less, as it may hold the words by chance."""
_ENOUGH = 0.6
"""The share of a query's weight that a line must have. Nobody asked for these, so it is high."""


class Gone:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._past: Past | None = None
        self._present = Present(index)
        self._removed_lines: list[RemovedLine] = []
        self._terms: dict[str, frozenset[str]] = {}

    def lines(self, past: Past) -> list[RemovedLine]:
        """The latest first."""
        if past is not self._past:
            self._present = Present(self._index)
            self._removed_lines, self._past = list(self._removed(past)), past
        return self._removed_lines

    def matching(
        self, past: Past, weights: Mapping[str, float], share: float = _ENOUGH
    ) -> list[RemovedLine]:
        """The best first, and the latest among equals."""
        if not weights or not past.revisions:
            return []
        wanted, enough = frozenset(weights), share * sum(weights.values())
        scores: dict[RemovedLine, float] = {}
        for removed_line in self.lines(past):
            terms = self._terms[removed_line.line.text]
            held = math.fsum(weights[term] for term in wanted & terms)
            if held >= enough:
                scores[removed_line] = held / (1 + max(len(terms) - _PLAIN_LINE, 0) / _LONG_LINE)
        best = sorted(scores, key=lambda removed_line: -scores[removed_line])
        return list(islice(self._worth_showing(best[:_CONSIDERED]), _MOST))

    def _removed(self, past: Past) -> Iterator[RemovedLine]:
        """Each line once, with the last change that removed it. An edit and its undo cancel."""
        for revision in past.revisions:
            yield_to_user()
            revision.news  # noqa: B018 - the slow part of `changes`, a little at a time
        known, standing = set(self._present.keys), past.standing_edits()
        for change in past.changes():
            if change.source == "memlens" and change.revision not in standing:
                continue
            for line in change.removed:
                if (bare := key(line.text)) not in known:
                    known.add(bare)
                    if line.text not in self._terms:
                        yield_to_user()
                        self._terms[line.text] = line_terms(line.text)
                    yield RemovedLine(line, change)

    def _worth_showing(self, best: list[RemovedLine]) -> Iterator[RemovedLine]:
        """Not a heading, a line whose words all stand in another, or one that the user fixed."""
        shown: list[frozenset[str]] = []
        for removed_line in best:
            yield_to_user()
            terms = self._terms[removed_line.line.text]
            if any(terms <= other for other in shown) or self._present.rewords(
                removed_line.line.text, 1
            ):
                continue
            fixed = removed_line.change.source == "memlens" and removed_line.became
            if (
                removed_line.passage
                and removed_line.passage.kind not in ("heading", "label")
                and not fixed
            ):
                shown.append(terms)
                yield removed_line
