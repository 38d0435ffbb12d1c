"""Set a line of memory against what its owner says is true.

A correction has three parts: in `the relay uses port 7520 now, not 7410`, the matter is the relay,
7520 is asserted and 7410 is denied. The wrong line holds the matter and what is denied. The lines
that best match the whole sentence are those that are already right.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from memlens_core.graph.clashes import agree, clash, is_lasting, same_words
from memlens_core.graph.edges import read_edges
from memlens_core.graph.lexer import aligned
from memlens_core.model import Edge, Passage, Span
from memlens_core.search.locate.scopes import Scopes, scopes
from memlens_core.search.weighted import Rarity, Weighted
from memlens_core.text import terms, values, word_list

_CLAUSE_EDGES = " ,.;!，。；！、"
_MOST, _ALL = 0.75, 0.99


class Signs(NamedTuple):
    """How a line stands to a correction. Shares run from 0 to 1."""

    stance: Literal["agrees", "disagrees", "doubtful", "related"]
    why: str
    """Names the sentence that explains a disagreement."""
    holds_old: float
    """The share of what is denied that it asserts, halved if it is on another matter."""
    other_value: bool


class _Overlap(NamedTuple):
    """What a line has of each part of a correction."""

    own: Scopes
    matter: float
    names_matter: bool
    old: float
    new: float
    old_value: bool
    clash: bool
    knows: bool
    """It denies what the correction denies."""

    @property
    def repeats_old(self) -> bool:
        return not self.knows and (self.old_value or self.old >= _MOST)


class Correction:
    def __init__(self, statement: str, rarity: Rarity) -> None:
        self.text = without_request(statement)
        self.passage = Passage(Span.at("", 1), "paragraph", self.text)
        self.edges = read_edges(self.passage)
        self.is_lasting = any(map(is_lasting, self.edges))
        said = self._said = scopes(self.text)
        figures = " ".join(value.figure for value in said.denied_values)
        self.old_wording = f"{said.matter} {said.denied} {figures}".strip() or self.text
        """The words that the wrong line is likely to have."""
        self._matter = Weighted(said.matter, rarity)
        # Figures are compared as values: `5-11` is not `11`.
        self._old = Weighted(said.ended or said.denied, rarity, {*self._matter, *terms(figures)})
        self._new = Weighted(said.asserted, rarity, {*self._matter, *self._old})

    def examine(self, passage: Passage, edges: Sequence[Edge]) -> Signs:
        """`edges` are those that the passage states."""
        overlap = self._overlap(passage)
        pairs = [(ours, theirs) for ours in edges for theirs in self.edges]
        why = next((found for pair in pairs if (found := clash(*pair))), "")
        if not why and not passage.superseded:
            if any(agree(*pair) for pair in pairs) or same_words(passage.text, self.text):
                return Signs("agrees", "", 0, False)
            why = "" if passage.kind == "heading" else self._by_its_words(overlap)
        doubted = not overlap.knows and (overlap.old_value or overlap.old >= 0.5 or overlap.clash)
        return Signs(
            "disagrees" if why else "doubtful" if doubted else "related",
            why,
            overlap.old * (1 + overlap.matter) / 2,
            overlap.old_value or overlap.clash,
        )

    def _overlap(self, passage: Passage) -> _Overlap:
        own = scopes(passage.text)
        asserted = set() if passage.superseded else set(terms(own.stated))
        denied = set(terms(own.denied)) - asserted | set(terms(own.ended))
        around = terms(" ".join((*passage.context, *passage.columns, passage.subject)))
        old_value = values.shared(self._said.denied_values, own.asserted_values)
        return _Overlap(
            own,
            matter=self._matter.share({*asserted, *denied, *around}) if self._matter else 1,
            names_matter=bool(self._matter),
            old=self._old.share(asserted - denied) if self._old else old_value,
            new=self._new.share(asserted),
            old_value=old_value,
            clash=self._clashes(own),
            knows=self._old.share(denied) >= 0.5 or passage.superseded,
        )

    def _by_its_words(self, overlap: _Overlap) -> str:
        """It asserts the very words that are denied, on the same matter, and denies nothing."""
        if self.edges and self.is_lasting:
            return ""  # the words alone match any taste of anyone
        repeated = overlap.repeats_old and overlap.matter > 0 and overlap.new < _MOST
        # With no matter to go by, part of a name is another thing: `cron job`, `backup cron job`.
        named = overlap.names_matter or overlap.old_value or overlap.old > _ALL
        if repeated and named and not overlap.own.denied:
            return "ended" if self._said.ended else "rejected"
        return ""

    def _clashes(self, own: Scopes) -> bool:
        true, figures = self._said.asserted_values, own.asserted_values
        # A number inside a name, as in `alpha-5.3`, is not read as a value.
        named = any(v.kind == "number" and f"-{v.figure}" in own.stated for v in true)
        return not (named or values.shared(true, figures)) and bool(values.mismatch(true, figures))


@cache
def _requests() -> re.Pattern[str]:
    phrases = sorted(word_list("requests"), key=len, reverse=True)
    return re.compile("|".join(rf"\b{p}\b" if p.isascii() else p for p in map(re.escape, phrases)))


def without_request(statement: str) -> str:
    """Less `幫我找到記錯的地方` and `fix that`, which would match lines of their own."""
    kept, at = [], 0
    for match in _requests().finditer(aligned(statement)):
        kept.append(statement[at : match.start()])
        at = match.end()
    return "".join([*kept, statement[at:]]).strip(_CLAUSE_EDGES)
