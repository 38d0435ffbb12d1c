"""A thing is not both on and off. That it broke is only a hint, since things break for a day."""

from memlens_core.conflicts.matter import likeness
from memlens_core.conflicts.owners import same_owner
from memlens_core.conflicts.verdict import WEAK, Verdict
from memlens_core.reading.claim import Claim
from memlens_core.reading.wording import distinctive, held

FINDS = [
    ("晨間簡報：已停用", "晨間簡報：啟用中"),
    ("The wiki repo is public.", "The wiki repo is private."),
]
PASSES = [
    ("Calendar sync is enabled.", "Contacts sync is disabled."),
    ("The lift is working.", "The lift is broken."),
]


def check(old: Claim, new: Claim) -> Verdict | None:
    if "state" not in old.cues or old.verb != new.verb or old.holds == new.holds:
        return None
    if not (alike := likeness(old, new)):
        return None
    matter = held(old.words, new.words)
    outage = old.verb == "working" and old.holds
    # A bare `Status:` tells nothing unless both lines are known to be about one thing.
    known = distinctive(matter) or same_owner(old, new) == "same"
    return Verdict("contradiction", "state", alike if known and not outage else WEAK, matter)
