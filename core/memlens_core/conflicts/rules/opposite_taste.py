"""Nobody both likes and avoids one thing. Tastes and allergies last, so this can be certain."""

from memlens_core.conflicts.matter import likeness
from memlens_core.conflicts.owners import owner, same_owner
from memlens_core.conflicts.verdict import LIKELY, SURE, WEAK, Verdict
from memlens_core.reading.claim import Claim
from memlens_core.reading.wording import distinctive, held

FINDS = [
    ("小明喜歡牛肉", "小明不吃牛肉"),
    ("Theo loves prawns.", "Theo is allergic to prawns."),
]
PASSES = [
    ("小明喜歡牛肉", "小明的爸爸不吃牛肉"),
    ("Gareth likes olives.", "Gareth hates olive tapenade."),
]

TASTES = frozenset({"likes", "prefers", "eats", "allergic_to"})


def check(old: Claim, new: Claim) -> Verdict | None:
    sides = attitudes(old, new)
    if not sides or sides[0] == sides[1] or not (alike := likeness(old, new)):
        return None
    named = all(distinctive(claim.subject or claim.topic) for claim in (old, new))
    whom = named or same_owner(old, new) == "same" or not (owner(old) or owner(new))
    sure = alike == LIKELY and whom and not (old.passing or new.passing)
    return Verdict("contradiction", "taste", SURE if sure else WEAK, held(old.words, new.words))


def attitudes(old: Claim, new: Claim) -> tuple[bool, bool] | None:
    """Whether each is for its object. Having no allergy to a thing says nothing of liking it."""
    verbs = {old.verb, new.verb}
    if verbs.isdisjoint(TASTES) or not verbs <= TASTES | {"uses", "takes"}:
        return None
    if len(verbs) > 1 and any(c.verb == "allergic_to" and not c.holds for c in (old, new)):
        return None
    ours, theirs = (c.holds != (c.verb == "allergic_to") for c in (old, new))
    return ours, theirs
