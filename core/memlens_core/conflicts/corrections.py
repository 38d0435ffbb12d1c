"""Set a line of memory against what its owner says is true.

A correction has three parts: in `the relay uses port 7520 now, not 7410`, the matter is the relay,
7520 is asserted and 7410 is denied. The wrong line holds the matter and what is denied. The lines
that best match the whole sentence are those that are already right.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Literal, NamedTuple

from memlens_core.conflicts.agreement import affirms, is_lasting, is_telling, present_values, says
from memlens_core.conflicts.owners import is_kin
from memlens_core.conflicts.rules import compare
from memlens_core.conflicts.scopes import Scopes, scopes
from memlens_core.conflicts.verdict import LIKELY, Verdict
from memlens_core.conflicts.weighted import Rarity, Weighted
from memlens_core.model import Passage
from memlens_core.reading.claim import Claim
from memlens_core.reading.claims import claims
from memlens_core.reading.lexer import aligned
from memlens_core.reading.lines import Line
from memlens_core.reading.wording import covered, without, words_in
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
    denies: bool
    """It denies what the correction asserts."""

    @property
    def repeats_old(self) -> bool:
        return not self.knows and (self.old_value or self.old >= _MOST)


class Correction:
    def __init__(self, statement: str, rarity: Rarity) -> None:
        self.text = without_request(statement)
        self._claims = _spoken(self.text)
        self.is_lasting = any(map(is_lasting, self._claims))
        said = self._said = scopes(self.text)
        figures = " ".join(value.figure for value in said.denied_values)
        self.old_wording = f"{said.matter} {said.denied} {figures}".strip() or self.text
        """The words that the wrong line is likely to have."""
        self._matter = Weighted(said.matter, rarity)
        # Figures are compared as values: `5-11` is not `11`.
        self._old = Weighted(said.ended or said.denied, rarity, {*self._matter, *terms(figures)})
        self._new = Weighted(said.asserted, rarity, {*self._matter, *self._old})

    def examine(self, passage: Passage, line: Sequence[Claim]) -> Signs:
        """`line` is what the passage asserts."""
        overlap = self._overlap(passage)
        verdict = None if overlap.knows else self._by_the_rules(line)
        if verdict and _is_firm(verdict, overlap):
            why = verdict.why
        elif not (overlap.repeats_old and overlap.new < 1) and self._is_agreed_by(line):
            return Signs("agrees", "", 0, False)
        else:
            why = "" if passage.kind == "heading" else self._by_its_words(overlap, line)
        doubted = verdict or (not overlap.knows and (overlap.old_value or overlap.old >= 0.5))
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
            denies=(self._new or self._matter).share(denied) >= 0.5,
        )

    def _by_its_words(self, overlap: _Overlap, line: Sequence[Claim]) -> str:
        """Why the line disagrees, where no rule can read it; or nothing."""
        if overlap.knows or any(is_kin(ours, theirs) for ours in line for theirs in self._claims):
            return ""
        repeated = overlap.repeats_old and overlap.matter > 0 and overlap.new < _MOST
        # With no matter to go by, part of a name is another thing: `cron job`, `backup cron job`.
        named = overlap.names_matter or overlap.old_value or overlap.old > _ALL
        if repeated and named and self._is_meant(line, overlap.own):
            return "ended" if self._said.ended else "rejected"
        if overlap.matter < _MOST:
            return ""
        if overlap.clash and self._has_other_figure(line):
            return "value"
        # It denies what is asserted, or ends a thing of which nothing is denied.
        opposite = self._new or (overlap.own.ended and not self._said.denied)
        return "denied" if overlap.denies and opposite else ""

    def _clashes(self, own: Scopes) -> bool:
        true, figures = self._said.asserted_values, own.asserted_values
        # A number inside a name, as in `alpha-5.3`, is not read as a value.
        named = any(v.kind == "number" and f"-{v.figure}" in own.stated for v in true)
        return not (named or values.shared(true, figures)) and bool(values.mismatch(true, figures))

    def _has_other_figure(self, line: Sequence[Claim]) -> bool:
        """In a clause that has the words of the clause that gives the true one."""
        return any(
            affirms(ours) and values.mismatch(present_values(ours), present_values(theirs))
            for ours in line
            for theirs in self._claims
            if affirms(theirs) and covered(without("sort", theirs.words), ours.words) >= 0.5
        )

    def _by_the_rules(self, line: Sequence[Claim]) -> Verdict | None:
        """The firmest verdict against any of the line's claims."""
        # The rules would take `was not removed` for a denial.
        truths = [c for c in self._claims if c.asserted and (c.change or affirms(c) == c.holds)]
        found = (compare(ours, theirs) for ours in line for theirs in truths)
        return max(filter(None, found), key=lambda verdict: verdict.confidence, default=None)

    def _is_agreed_by(self, line: Sequence[Claim]) -> bool:
        """The first thing that the owner says is the point, and the rest is comment."""
        point = next((c for c in self._claims if c.asserted and is_telling(c)), None)
        return point is not None and any(says(ours, point) for ours in line)

    def _is_meant(self, line: Sequence[Claim], own: Scopes) -> bool:
        """The old words stand as how things are, in a clause that denies nothing."""
        old = words_in(self._said.denied)
        lasting = [claim for claim in line if affirms(claim) and not claim.passing]
        if not own.denied:
            return bool(lasting)
        figures = self._said.denied_values
        return any(
            covered(old, c.words) >= 0.5 or values.shared(figures, c.values) for c in lasting
        )


def _is_firm(verdict: Verdict, overlap: _Overlap) -> bool:
    """A rule may be right about a side clause, or about a figure that is beside the point."""
    named = overlap.old >= _MOST or (overlap.names_matter and overlap.matter >= 0.5)
    has_true_value = verdict.why == "value" and overlap.new == 1 and not overlap.clash
    return verdict.confidence >= LIKELY and named and not has_true_value


def _spoken(text: str) -> list[Claim]:
    found = claims(Line("", "paragraph", text))
    if any("self" in claim.cues for claim in found):
        found = claims(Line("", "paragraph", text, profile="user"))
    # A correction holds from now on, whether or not it says so.
    return [replace(claim, line_cues=claim.line_cues | {"now"}) for claim in found]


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
