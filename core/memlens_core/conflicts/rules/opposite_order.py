"""One line orders or states what the other forbids or denies, in the same words."""

from memlens_core.conflicts.matter import likeness
from memlens_core.conflicts.rules.opposite_taste import TASTES
from memlens_core.conflicts.verdict import WEAK, Verdict
from memlens_core.reading.claim import Claim
from memlens_core.reading.wording import held, size
from memlens_core.text import values

FINDS = [
    ("Always use emoji in commits.", "Never use emoji in commits."),
    ("可以直接 push 到 main", "不可以直接 push 到 main"),
    ("Ledgerly uses Redis.", "Ledgerly does not use Redis."),
]
PASSES = [
    ("Always take a snapshot before a migration.", "Never run a migration without a snapshot."),
    ("Never send mail at night.", "Sent mail at night."),
]


def check(old: Claim, new: Claim) -> Verdict | None:
    if old.holds == new.holds or "state" in old.cues or not TASTES.isdisjoint((old.verb, new.verb)):
        return None
    if old.verb != new.verb and not {old.verb, new.verb} <= {"", "uses", "has", "needs"}:
        return None
    matter = held(old.words, new.words)
    if size(matter) + bool(old.verb and new.verb) + values.shared(
        old.values, new.values
    ) < 2 or not _are_rulings(old, new):
        return None
    if not (alike := likeness(old, new)):
        return None
    return Verdict("contradiction", "denied", WEAK if old.passing or new.passing else alike, matter)


def _are_rulings(old: Claim, new: Claim) -> bool:
    """Two rules or two statements, and not two scraps of prose of which one has a `not` in it."""
    denier, other = (new, old) if old.holds else (old, new)
    # A denial further on mostly sets off the line's first clause, and ✅ beside ❌ shows examples.
    if "done" in other.cues or ("lead" not in denier.cues and not denier.cues & {"now", "rule"}):
        return False
    if "not" in other.line_cues or other.line.kind == "row":
        return False
    if (old.line.path, old.line.context) == (new.line.path, new.line.context):
        # Neighbours are mostly a rule and its explanation, so only a bare repeat counts.
        return set(old.whole.split()) == set(new.whole.split())
    if "rule" in denier.cues:
        ordered = "lead" in other.cues and not (other.line.logged or other.subject or other.topic)
        return ordered or bool(other.cues & {"rule", "habit", "now", "verb"})
    return bool(denier.subject) and bool(other.subject or other.whole == other.words)
