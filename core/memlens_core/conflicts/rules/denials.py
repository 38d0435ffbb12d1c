"""The same thing affirmed and denied: tastes, states and rules."""

from memlens_core.conflicts.matter import leftovers, other_days, periods_differ, scoped
from memlens_core.conflicts.owners import owner, person, same_owner
from memlens_core.conflicts.verdict import AGREES, LIKELY, SURE, WEAK, Verdict
from memlens_core.reading import values
from memlens_core.reading.claim import Claim
from memlens_core.reading.sides import COMPANY, KINDS, flipped
from memlens_core.reading.wording import covered, distinctive, held, size, without

_TASTES = frozenset({"likes", "prefers", "eats", "allergic_to"})
_OCCASIONS = {"weekday", "time", "date"}
_MANNERS = ("brief", "formal")
_SPEECH = (" reply ", " message ", " tone ", "语气")


def _welcomes(claim: Claim, other: Claim) -> bool | None:
    """Whether it is for or against. None if its verb has no bearing on the other's."""
    verbs = {claim.verb, other.verb}
    if len(verbs) == 1 or verbs <= {"", "uses", "has", "needs"}:
        return claim.holds
    if not verbs <= _TASTES | {"uses", "takes"}:
        return None
    if claim.verb == "allergic_to":
        return False if claim.holds else None
    return claim.holds


def opposed(old: Claim, new: Claim) -> Verdict | None:
    ours, theirs = _welcomes(old, new), _welcomes(new, old)
    if ours is None or theirs is None or not covered(old.words, new.words):
        return None
    left, right = (without("field", s) for s in leftovers(old.words, new.words, old, new))
    if "state" in old.cues:
        right = without("errand", right)  # "made the repo private"
    if "habit" in old.cues and not right and not new.holds:
        left = distinctive(left)  # a flat no covers the bedtime glass too
    common, extra = size(old.words) - size(left), size(left) + size(right)
    if extra > common / (3 if left and right else 2):
        return None
    if old.subject and new.subject and not covered(old.subject, new.subject + new.around):
        return None
    whose = same_owner(old, new)
    if ours == theirs:
        alike = not (extra or values.mismatch(old.values, new.values) or periods_differ(old, new))
        return AGREES if alike and whose != "other" else None
    named = all(distinctive(claim.subject or claim.topic) for claim in (old, new))
    if _other_occasions(old, new) or (whose == "other" and not (named and _apart(old, new))):
        return None
    sure = not (scoped(old, new) or "brief" in new.cues)
    lasting = not (old.passing or new.passing)
    close = not (left and right) and 3 * extra <= common
    if _TASTES & {old.verb, new.verb}:
        whom = named or whose == "same" or not (owner(old) or owner(new))
        why, sure = "taste", sure and lasting and whom and not extra
    elif "state" in old.cues:
        outage = old.verb == "working" and old.holds  # things break for a day
        # A bare `Status:` tells nothing unless both lines are known to be about one thing.
        known = whose == "same" or bool(distinctive(held(old.words, new.words)))
        why, sure = "state", sure and close and known and not outage
    elif _are_rulings(old, new, common):
        ruled = "rule" in old.cues and "rule" in new.cues
        why, sure = "denied", sure and lasting and (not extra or (close and ruled))
    else:
        return None
    return Verdict("contradiction", why, WEAK if not sure else LIKELY if extra else SURE)


def _apart(old: Claim, new: Claim) -> bool:
    return old.line.path != new.line.path


def _other_occasions(old: Claim, new: Claim) -> bool:
    ours, theirs = ({value.kind for value in c.values} & _OCCASIONS for c in (old, new))
    return ours != theirs or bool(values.mismatch(old.values, new.values))


def _are_rulings(old: Claim, new: Claim, common: float) -> bool:
    """Two rules or two statements, and not two scraps of prose of which one has a `not` in it."""
    owned = "has" in (old.verb, new.verb) and same_owner(old, new) == "same"  # 沒有近視
    common += values.shared(old.values, new.values) + bool(owned or (old.verb and new.verb))
    denier, other = (new, old) if old.holds else (old, new)
    if common < 2 or ("not" in other.line_cues and "lead" not in other.cues):
        return False
    if not _apart(old, new) and old.line.context == new.line.context:
        # Neighbours are mostly a rule and its explanation, so only a bare repeat counts.
        return set(old.whole.split()) == set(new.whole.split())
    if "rule" in denier.cues:
        ordered = "lead" in other.cues and not (other.line.logged or other.subject or other.topic)
        return ordered or bool(other.cues & {"rule", "habit", "now", "verb"})
    return bool(denier.subject or owned) and bool(other.subject or other.whole == other.words)


def other_side(old: Claim, new: Claim, closeness: float) -> Verdict | None:
    """The two sides of a known choice, in different words: `越詳細越好` and `一律精簡`."""
    choices = [side.lstrip("-") for side in old.sides if flipped(side) in new.sides]
    if not choices or old.passing or other_days(old, new):
        return None
    choice, whose = min(choices), same_owner(old, new)
    if choice in KINDS:
        denier, other = (old, new) if f"-{choice}" in old.sides else (new, old)
        theirs = covered(person(other), denier.whole + denier.around) == 1
        theirs = theirs or (whose == "same" and (choice in COMPANY or not other.subject))
        habit = choice in COMPANY or (
            (other.verb in _TASTES or "habit" in other.cues) and other.holds and not other.passing
        )
        always = not denier.values and not denier.passing
        return Verdict("contradiction", "sides") if theirs and habit and always else None
    if choice in _MANNERS:
        related = all(any(word in c.whole + c.around for word in _SPEECH) for c in (old, new))
        ruling = not new.line.logged or bool(new.line_cues & {"now", "rule"})
    else:
        shared = held(distinctive(old.whole + owner(old)), new.whole + new.around)
        related = size(shared) >= (1 if closeness or whose == "same" else 2)
        ruling = "now" in new.line_cues
    if not related or (whose == "other" and not _apart(old, new)):
        return None
    return Verdict("contradiction", "sides", LIKELY if ruling and whose != "other" else WEAK)
