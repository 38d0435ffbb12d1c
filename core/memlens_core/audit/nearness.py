"""Which lines speak of the same thing: TF-IDF over a line's own words and its headings'.

It uses no vectors, so that the packets are the same with and without the embedding model.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from memlens_core.audit.lines import Line, Memory
from memlens_core.text import content_terms

_INHERITED = 0.5
_LONGEST = 1000
# Added to each length, since a line of two words would otherwise be nearest to everything.
_DAMPING = 8.0
_FAINT = 0.05


class Nearness:
    def __init__(self, memory: Memory, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._rows = {line: row for row, line in enumerate(lines)}
        words = lru_cache(maxsize=None)(content_terms)
        self._terms = [
            {term: _INHERITED for title in line.passage.context[-2:] for term in words(title)}
            | dict.fromkeys(words(memory.shown(line)[:_LONGEST]), 1.0)
            for line in lines
        ]
        holders: defaultdict[str, list[int]] = defaultdict(list)
        for row, terms in enumerate(self._terms):
            for term in terms:
                holders[term].append(row)
        self._postings = {}
        squares = np.zeros(len(lines))
        for term, rows in holders.items():
            rarity = math.log(1 + len(lines) / len(rows))
            weights = np.array([self._terms[row][term] for row in rows])
            squares[rows] += (weights * rarity) ** 2
            self._postings[term] = np.array(rows), weights * rarity**2
        self._lengths = np.sqrt(squares + _DAMPING**2)
        self._beliefs = np.array([line.is_belief for line in lines])
        sections: dict[object, int] = {}
        self._sections = np.array([sections.setdefault(section(x), len(sections)) for x in lines])

    def nearest(self, line: Line, count: int) -> list[tuple[Line, float]]:
        """Outside its own section, best first: any lines for a belief, and beliefs for the rest."""
        row = self._rows[line]
        scores = np.zeros(len(self._lines))
        for term, weight in self._terms[row].items():
            rows, weights = self._postings[term]
            scores[rows] += weight * weights
        scores /= self._lengths * self._lengths[row]
        wanted = (scores > _FAINT) & (self._sections != self._sections[row])
        found = np.flatnonzero(wanted if line.is_belief else wanted & self._beliefs)
        best = found[np.argsort(-scores[found], kind="stable")[:count]]
        return [(self._lines[other], float(scores[other])) for other in best]


def section(line: Line) -> Line | str:
    """The nearest heading, or else the file."""
    return next((x for x in line.ancestry() if x.passage.kind == "heading"), line.span.path)
