"""The ways in which one claim can clash with another.

A rule is a module. Its docstring is its reason, `check` gives its verdict on the wording alone,
and the tests run its examples: pairs of lines that it `FINDS`, and look-alikes that it `PASSES`.
"""

from memlens_core.conflicts.rules import (
    done,
    moved,
    new_value,
    opposite_order,
    opposite_side,
    opposite_state,
    opposite_taste,
    other_value,
    removed,
    replaced,
)
from memlens_core.conflicts.verdict import Verdict
from memlens_core.reading.claim import Claim

__all__ = ["RULES", "compare"]

RULES = [
    done,
    other_value,
    opposite_taste,
    opposite_state,
    opposite_order,
    removed,
    replaced,
    new_value,
    moved,
    opposite_side,
]


def compare(old: Claim, new: Claim) -> Verdict | None:
    """What the new claim makes of the old, whatever their dates: the firmest clash, if any."""
    verdicts = [verdict for rule in RULES if (verdict := rule.check(old, new))]
    return max(verdicts, key=lambda verdict: verdict.confidence) if verdicts else None
