"""Whether two claims speak of the same matter, under the same conditions."""

from rapidfuzz import fuzz

from memlens_core.reading.claim import Claim
from memlens_core.reading.lexer import aligned
from memlens_core.reading.statements import LONGEST_LINE
from memlens_core.reading.wording import missing, size, without
from memlens_core.text import word_map

_SHORT_VALUE = 6
_ABBREVIATION = 70
_SEASONS = (" weekday ", " weekend ")


def leftovers(ours: str, theirs: str, one: Claim, other: Claim) -> tuple[str, str]:
    """What each says that the other neither says nor inherits, less words that add little."""
    left, right = missing(ours, theirs), missing(theirs, ours)
    # Where one puts a word in place of the other's, a heading that holds both makes no match.
    if not (left and right and one.line.context == other.line.context):
        left, right = missing(left, other.around), missing(right, one.around)
    if left and right:
        return left, right
    return without("sort", left), without("sort", right)


def other_days(one: Claim, other: Claim) -> bool:
    return any((days in one.everything) != (days in other.everything) for days in _SEASONS)


def periods_differ(old: Claim, new: Claim) -> bool:
    if "habit" not in old.cues or "habit" not in new.cues:
        return False
    ours, theirs = _periods(old.line.text), _periods(new.line.text)
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _periods(text: str) -> set[str]:
    folded = aligned(text[:LONGEST_LINE])
    return {period for phrase, period in word_map("periods").items() if phrase in folded}


def scoped(one: Claim, other: Claim) -> bool:
    """One of them holds only at certain times, or has its exceptions."""
    ours, theirs = "scope" in one.line_cues, "scope" in other.line_cues
    if ours and theirs and missing(one.whole, other.whole) and missing(other.whole, one.whole):
        return True
    return ours != theirs or other_days(one, other)


def texts_differ(ours: str, theirs: str, one: Claim, other: Claim) -> bool | None:
    """Whether two values in words differ. None if there is no telling, as across languages."""
    if not ours or not theirs:
        return None
    left, right = missing(ours, other.whole), missing(theirs, one.whole)
    if not without("sort", left) or not without("sort", right):
        return False
    if left.isascii() != right.isascii() or max(size(ours), size(theirs)) > _SHORT_VALUE:
        return None
    short, long = sorted((left.strip(), right.strip()), key=len)
    abbreviated = short[0] == long[0] and len(short) < len(long) - 1
    return None if abbreviated and fuzz.WRatio(short, long) > _ABBREVIATION else True
