"""A to-do is still open, although another line reports that very task as done."""

from memlens_core.conflicts.owners import same_owner
from memlens_core.conflicts.verdict import LIKELY, WEAK, Verdict
from memlens_core.reading.claim import Claim
from memlens_core.reading.wording import covered, missing, size, without
from memlens_core.text import values

FINDS = [
    ("[ ] Renew Elena's passport", "Elena's renewed passport arrived."),
    ("[ ] 設定憑證自動續期", "憑證自動續期搞定了"),
]
PASSES = [
    ("[ ] Water the ferns every week", "Watered the ferns, done."),
    ("[ ] Renew Elena's passport", "Marco's renewed passport arrived."),
    ("[ ] Renew Elena's passport", "Still waiting for Elena's renewed passport."),
]

_NOT_DONE = {"not", "missed", "pending", "todo", "unsure", "future"}


def check(old: Claim, new: Claim) -> Verdict | None:
    if not _is_open(old) or new.cues & _NOT_DONE or not new.holds:
        return None
    if not (new.change or new.cues & {"done", "did", "already", "state"}):
        return None
    task = without("errand", old.words)
    absent = without("errand", without("sort", missing(task, new.whole + new.around)))
    if size(task) < 1 or size(absent) > size(task) / 3 or covered(task, new.words) < 0.5:
        return None
    if values.mismatch(old.values, new.values) or same_owner(old, new) == "other":
        return None
    extra = size(without("sort", missing(new.words, old.everything)))
    exact = size(absent) < 1 and extra <= max(size(task) / 2, 1)
    # Only a record can tell of the deed by itself. Elsewhere a thing may simply be there.
    told = "done" in new.cues and "state" not in new.cues
    told = told or (new.line.logged and not missing(task, new.whole))
    open_ended = new.line_cues & {"pending", "missed", "not"} or "unsure" in old.line_cues
    firm = exact and told and not open_ended
    return Verdict("superseded", "done", LIKELY if firm else WEAK, task)


def _is_open(claim: Claim) -> bool:
    """`護照還沒辦` is as much a to-do as `[ ] 辦護照`. A routine is never finished."""
    if claim.line.is_title or "lead" not in claim.cues or claim.cues & {"habit", "recurring"}:
        return False
    underway = "pending" in claim.cues and claim.topic and not claim.value  # `Loft: in progress`
    waiting = "todo" in claim.cues or underway or ("overdue" in claim.cues and not claim.verb)
    return bool(waiting) and "done" not in claim.line_cues
