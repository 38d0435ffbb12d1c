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
from memlens_core.conflicts.verdict import LIKELY
from memlens_core.reading.claim import Claim
from memlens_core.reading.wording import covered
from memlens_core.text import values


def restates(old: Claim, new: Claim) -> bool:
    if new.change and not old.change and old.holds:
        return has_arrived(old, new.change) and covered(new.change.topic, old.everything) >= 0.5
    same = _same_statement(old, new) or _same_value(old, new)
    return same and same_owner(old, new) != "other" and not periods_differ(old, new)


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
