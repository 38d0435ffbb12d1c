"""Whether two claims speak of the same matter, under the same conditions."""

from memlens_core.conflicts.owners import same_owner
from memlens_core.conflicts.verdict import LIKELY, WEAK
from memlens_core.reading.claim import Claim
from memlens_core.reading.lexer import aligned
from memlens_core.reading.statements import LONGEST_LINE
from memlens_core.reading.wording import covered, distinctive, missing, size, without
from memlens_core.text import values, word_map

_SHORT_VALUE = 6
_OCCASIONS = {"weekday", "time", "date"}


def are_statements(*claims: Claim) -> bool:
    """Each says how things are: it is no to-do, no report of a change and no title."""
    return not any(c.change or "todo" in c.cues or c.line.is_title for c in claims)


def leftovers(ours: str, theirs: str, one: Claim, other: Claim) -> tuple[str, str]:
    """What each says that the other neither says nor inherits, less words that add little."""
    left, right = missing(ours, theirs), missing(theirs, ours)
    # Where one puts a word in place of the other's, a heading that holds both makes no match.
    if not (left and right and one.line.context == other.line.context):
        left, right = missing(left, other.around), missing(right, one.around)
    if not (left and right):
        left, right = without("sort", left), without("sort", right)
    return without("field", left), without("field", right)


def likeness(old: Claim, new: Claim) -> float:
    """Leaving aside any `not`: LIKELY if they say one thing, WEAK if nearly, and else 0."""
    if not are_statements(old, new) or not covered(old.words, new.words):
        return 0
    left, right = leftovers(old.words, new.words, old, new)
    common, extra = size(old.words) - size(left), size(left + right)
    if extra > common / (3 if left and right else 2):
        return 0
    if old.subject and new.subject and not covered(old.subject, new.subject + new.around):
        return 0
    ours, theirs = ({value.kind for value in c.values} & _OCCASIONS for c in (old, new))
    if ours != theirs or values.mismatch(old.values, new.values):
        return 0
    named = all(distinctive(claim.subject or claim.topic) for claim in (old, new))
    if same_owner(old, new) == "other" and not (named and old.line.path != new.line.path):
        return 0
    return WEAK if extra or scoped(old, new) or "brief" in new.cues else LIKELY


def scoped(one: Claim, other: Claim) -> bool:
    """One of them holds only at certain times, or has its exceptions."""
    ours, theirs = "scope" in one.line_cues, "scope" in other.line_cues
    if ours and theirs and missing(one.whole, other.whole) and missing(other.whole, one.whole):
        return True
    days = (" weekday ", " weekend ")
    return ours != theirs or any((d in one.everything) != (d in other.everything) for d in days)


def periods_differ(old: Claim, new: Claim) -> bool:
    if "habit" not in old.cues or "habit" not in new.cues:
        return False
    ours, theirs = _periods(old.line.text), _periods(new.line.text)
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _periods(text: str) -> set[str]:
    folded = aligned(text[:LONGEST_LINE])
    return {period for phrase, period in word_map("periods").items() if phrase in folded}


def texts_differ(ours: str, theirs: str, one: Claim, other: Claim) -> bool | None:
    """Whether two values in words differ. None if there is no telling, as across languages."""
    if not ours or not theirs:
        return None
    left, right = missing(ours, other.whole), missing(theirs, one.whole)
    if not without("sort", left) or not without("sort", right):
        return False
    if left.isascii() != right.isascii() or max(size(ours), size(theirs)) > _SHORT_VALUE:
        return None
    short, long = sorted((left.replace(" ", ""), right.replace(" ", "")), key=len)
    return None if long.startswith(short) else True
