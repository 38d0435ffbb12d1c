"""A line that says the same again, or a change that arrives at it, bears the line out."""

from memlens_core.conflicts.matter import (
    are_statements,
    leftovers,
    likeness,
    periods_differ,
    texts_differ,
)
from memlens_core.conflicts.news import has_arrived
from memlens_core.conflicts.owners import same_owner
from memlens_core.conflicts.rules.opposite_taste import attitudes
from memlens_core.conflicts.verdict import AGREES, LIKELY, Verdict
from memlens_core.reading.claim import Claim
from memlens_core.reading.wording import covered
from memlens_core.text import values

FINDS = [
    ("Priya loves olives.", "Priya likes olives."),
    ("心跳間隔：30 分鐘", "心跳間隔：半小時"),
    ("Wiki port: 81", "Changed the wiki port from 80 to 81."),
]
PASSES = [
    ("Priya likes olives.", "Dev likes olives."),
    ("Backups run daily.", "Backups run weekly."),
]


def check(old: Claim, new: Claim) -> Verdict | None:
    if new.change and not old.change and old.holds:
        arrived = has_arrived(old, new.change) and covered(new.change.topic, old.everything) >= 0.5
        return AGREES if arrived else None
    same = _same_statement(old, new) or _same_value(old, new)
    return (
        AGREES
        if same and same_owner(old, new) != "other" and not periods_differ(old, new)
        else None
    )


def _same_statement(old: Claim, new: Claim) -> bool:
    plain = old.verb == new.verb or {old.verb, new.verb} <= {"", "uses", "has", "needs"}
    sides = (old.holds, new.holds) if plain else attitudes(old, new)
    return sides is not None and sides[0] == sides[1] and likeness(old, new) == LIKELY


def _same_value(old: Claim, new: Claim) -> bool:
    if not (old.holds and new.holds and covered(old.topic, new.topic) and are_statements(old, new)):
        return False
    if any(leftovers(old.topic, new.topic, old, new)) or values.mismatch(old.values, new.values):
        return False
    differ = texts_differ(old.value, new.value, old, new)
    return differ is False or (differ is None and values.shared(old.values, new.values))
