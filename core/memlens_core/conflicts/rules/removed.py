"""A thing that was removed, switched off or given up is still spoken of as there."""

from memlens_core.conflicts.news import (
    happened_to,
    is_theirs,
    lacking,
    mentions,
    overtaken,
    unheard,
)
from memlens_core.conflicts.owners import person
from memlens_core.conflicts.verdict import Verdict
from memlens_core.reading.changes import ENDINGS
from memlens_core.reading.claim import Claim
from memlens_core.reading.wording import covered, is_code_name, without
from memlens_core.text import values

FINDS = [
    ("Ironworks gym, $42 a month", "Cancelled the Ironworks membership."),
    ("家裡有兩輛車：白色軒逸、灰色海豚", "白色軒逸已經賣掉"),
    ("Nightly jobs: photo backup, inbox digest", "Turned off the inbox digest."),
]
PASSES = [
    ("VM: 204 on heron", "VM 117 deleted from heron."),
    ("Faxline — disabled, see the log", "Removed Faxline."),
    ("搜尋用 Elasticsearch", "刪掉了 Elasticsearch 的臨時索引"),
    ("Imogen works at Halden Books.", "Paz left Halden Books."),
]


def check(old: Claim, new: Claim) -> Verdict | None:
    change = unheard(old, new)
    if not change or change.cue not in ENDINGS:
        return None
    if change.attribute and not mentions(old, change.old):  # resigned, from an unnamed employer
        resigned = old.attribute in ("employer", "job") and is_theirs(old, new, change)
        return overtaken(old, new, "ended", person(old)) if resigned else None
    numbers = [value for value in new.values if value.kind == "number"]  # room 12 is not room 14
    if mentions(old, change.old) < 0.6 or values.mismatch(old.line_values, numbers):
        return None
    in_code = change.cue == "gone" and not change.topic and is_code_name(change.old, new.text)
    fits = in_code or happened_to(old, new, change)
    # What one person gives up, another may keep.
    someone_else = person(old) and covered(person(old), new.whole + new.around) < 0.5
    if change.cue == "quit" and (fits is False or someone_else):
        return None
    anywhere = fits is None and not change.topic and (change.cue != "quit" or "self" in new.cues)
    hedged = "not" in old.line_cues or "scope" in new.cues or lacking(old, change.old)
    firm = bool(fits or anywhere) and not hedged
    verdict = overtaken(old, new, "ended", without("sort", change.old), firm=firm)
    on_and_off = "state" in old.line_cues and not new.change
    return verdict._replace(stance="contradiction", why="state") if on_and_off else verdict
