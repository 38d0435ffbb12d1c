"""Something was set to a new value, and a line still gives it another."""

from memlens_core.conflicts.matter import texts_differ
from memlens_core.conflicts.news import lacking, overtaken, unheard
from memlens_core.conflicts.owners import owner, same_owner
from memlens_core.conflicts.verdict import Verdict
from memlens_core.reading.changes import ENDINGS
from memlens_core.reading.claim import Claim
from memlens_core.reading.wording import covered, distinctive, size, without
from memlens_core.text import values

FINDS = [
    ("資料庫備份：每天 02:00", "把資料庫備份挪到凌晨四點半"),
    ("Kiln editor: Vim", "Switched the Kiln editor to Helix."),
]
PASSES = [("資料庫備份：每天 02:00", "把日誌壓縮挪到凌晨四點半")]


def check(old: Claim, new: Claim) -> Verdict | None:
    change = unheard(old, new)
    if not change or change.cue in ENDINGS or change.old or change.old_values:
        return None
    topic = without("sort", change.topic)
    absent = lacking(old, topic)
    if not covered(topic, old.words) or size(distinctive(absent)) > size(topic) / 3:
        return None
    unnamed = size(topic) < 2.5 and covered(owner(old), new.whole) < 0.5
    if unnamed and same_owner(old, new) == "other":
        return None
    ours = old.topic or old.words
    known = covered(without("sort", distinctive(ours)) or ours, new.whole + new.around)
    if change.new_values:
        if not values.mismatch(old.values, change.new_values):
            return None
        return overtaken(old, new, "changed", topic, firm=known >= 0.5 and not distinctive(absent))
    whole_key = known == 1 and covered(old.topic, topic + new.around) == 1
    if whole_key and texts_differ(old.value, change.new, old, new):
        return overtaken(old, new, "changed", topic, firm=bool(old.attribute))
    return None
