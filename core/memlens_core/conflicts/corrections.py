"""Set a line of memory against what its owner says is true."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from memlens_core.conflicts.rules import AGREES, LIKELY, WEAK, Verdict, compare, same_owner
from memlens_core.index import Index
from memlens_core.model import Passage
from memlens_core.reading import values
from memlens_core.reading.changes import ENDINGS
from memlens_core.reading.claim import Claim
from memlens_core.reading.claims import claims
from memlens_core.reading.lines import Line, line_of, lines_of
from memlens_core.reading.sides import flipped
from memlens_core.reading.wording import covered, distinctive, missing, size

_LEANS_AWAY = Verdict("contradiction", "sides", WEAK)
_read = lru_cache(maxsize=4096)(claims)


def claims_at(index: Index, passage: Passage) -> list[Claim]:
    """What an indexed passage asserts."""
    if passage.kind in ("code", "meta") or passage.superseded:
        return []
    # Only a field, such as `pref: like`, needs the rest of its file to be understood.
    if passage.kind == "field" and (document := index.document(passage.span.path)):
        for line, spans in lines_of(document).items():
            if passage.span in spans:
                return asserted(line)
    return asserted(line_of(passage))


def asserted(line: Line) -> list[Claim]:
    return [claim for claim in _read(line) if claim.asserted]


def spoken(text: str) -> list[Claim]:
    """The claims in a person's own words. Those of the past stay: they name what is wrong."""
    found = claims(Line("", "paragraph", text))
    if any("self" in claim.cues for claim in found):
        found = claims(Line("", "paragraph", text, profile="user"))
    # A correction holds from now on, whether or not it says so.
    return [replace(c, line_cues=c.line_cues | {"now"}) for c in found if "unsure" not in c.cues]


def stance(line: Sequence[Claim], truth: Sequence[Claim]) -> Verdict | None:
    """A firm disagreement, else agreement, else a weak disagreement."""
    found = [v for ours in line for theirs in truth if (v := _weigh(ours, theirs, truth))]
    against = [verdict for verdict in found if verdict != AGREES]
    firmest = max(against, key=lambda verdict: verdict.confidence, default=None)
    return AGREES if AGREES in found and (not firmest or firmest.confidence < LIKELY) else firmest


def _weigh(ours: Claim, theirs: Claim, truth: Sequence[Claim]) -> Verdict | None:
    if ours.change:
        return _after_change(ours, theirs)
    verdict = compare(ours, theirs) if theirs.asserted else None
    if verdict and verdict.confidence >= LIKELY:
        return verdict
    leans = any(flipped(side) in theirs.sides for side in ours.sides)
    return _rejected(ours, theirs, truth) or verdict or (_LEANS_AWAY if leans else None)


def _after_change(ours: Claim, theirs: Claim) -> Verdict | None:
    """The line reports a change. Does the person say the same?"""
    change = ours.change
    assert change is not None
    if same_owner(ours, theirs) == "other" or not theirs.asserted:
        return None
    if change.cue in ENDINGS:
        denied = not theirs.holds or (theirs.change and theirs.change.cue in ENDINGS)
        return AGREES if denied and covered(distinctive(change.old), theirs.words) > 0.5 else None
    told = covered(change.new, theirs.words) > 0.5 or values.shared(
        change.new_values, theirs.values
    )
    return AGREES if told and theirs.holds and covered(ours.everything, theirs.whole) else None


def _rejected(ours: Claim, theirs: Claim, truth: Sequence[Claim]) -> Verdict | None:
    """`是雲杉，不是青禾` names the wrong value, so a line that holds it alone is suspect."""
    ended = theirs.change.old if theirs.change else ""
    if (theirs.holds and "past" not in theirs.cues and not ended) or not ours.holds:
        return None
    affirmed = [c for c in truth if c.holds and c is not theirs and "past" not in c.cues]
    right = "".join(claim.words for claim in affirmed)
    wrong = distinctive(missing(ended or missing(theirs.words, theirs.subject), right))
    named = size(wrong) - size(missing(wrong, ours.words))
    figures = values.shared(theirs.values, ours.values)
    if not figures and (named < 1 or named < size(wrong) / 2):
        return None
    if ours.line_cues & {"past", "quit", "gone", "switch"} or same_owner(ours, theirs) == "other":
        return None
    if any(values.shared(claim.values, ours.values) for claim in affirmed) and not figures:
        return None
    elsewhere = covered(theirs.subject, ours.whole) == 1 and missing(theirs.subject, ours.words)
    if ours.subject and ours.verb and elsewhere:
        return None  # this clause is about someone else than another clause of the line
    rest = missing(theirs.whole, wrong)
    on_topic = covered(distinctive(theirs.subject) or rest, ours.whole + ours.around) > 0
    firm = on_topic and (figures or named == size(wrong)) and not ours.passing
    return Verdict("contradiction", "rejected", LIKELY if firm else WEAK)
