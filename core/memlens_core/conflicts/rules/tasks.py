"""A to-do that a later line reports as done."""

from memlens_core.conflicts.owners import owner, same_owner
from memlens_core.conflicts.verdict import LIKELY, WEAK, Verdict
from memlens_core.reading import values
from memlens_core.reading.claim import Claim
from memlens_core.reading.wording import covered, missing, size, without

_NOT_DONE = {"not", "missed", "pending", "todo", "unsure", "future"}
_REPORTS = {"done", "did", "already"}


def _is_open(claim: Claim) -> bool:
    """`護照還沒辦` is as much a to-do as `[ ] 辦護照`."""
    overdue = "overdue" in claim.cues and not claim.verb
    return overdue or ("todo" in claim.cues and "done" not in claim.line_cues)


def completed(old: Claim, new: Claim) -> Verdict | None:
    if not _is_open(old) or new.cues & _NOT_DONE:
        return None
    if not (new.cues & _REPORTS or new.change or "state" in new.cues):
        return None
    task = without("errand", old.words)
    lacking = without("errand", without("sort", missing(task, new.whole + new.around)))
    if size(task) < 1 or size(lacking) > size(task) / 3 or covered(task, new.words) < 0.5:
        return None
    if values.mismatch(old.values, new.values) or same_owner(old, new) == "other":
        return None
    extra = size(without("sort", missing(new.words, old.everything)))
    reported = "done" in new.cues or not missing(task, new.whole)
    # A report may leave out a word, but one that puts another in its place is of another task.
    whole = size(lacking) < 1 or (not extra and not owner(old) and not lacking.isascii())
    open_ended = new.line_cues & {"pending", "missed"} or "habit" in old.cues
    sure = reported and whole and extra <= max(size(task) / 2, 1) and not open_ended
    return Verdict("superseded", "done", LIKELY if sure else WEAK)
