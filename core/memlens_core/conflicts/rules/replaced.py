"""Something went from X to Y, and a line still gives X. Naming both makes this the surest news."""

from memlens_core.conflicts.news import happened_to, lacking, mentions, overtaken, unheard
from memlens_core.conflicts.owners import person
from memlens_core.conflicts.verdict import Verdict
from memlens_core.reading.changes import ENDINGS
from memlens_core.reading.claim import Claim
from memlens_core.reading.wording import covered, held, without
from memlens_core.text import values

FINDS = [
    ("後端：Django + SQLite", "資料庫已從 SQLite 換成 MariaDB"),
    ("Camera clips are kept for 7 days.", "Extended camera clip retention from 7 to 30 days."),
]
PASSES = [
    ("後端：Django + SQLite", "提議把資料庫從 SQLite 換成 MariaDB"),
    ("Kiln uses Yarn.", "Moved Postbox from Yarn to pnpm."),
]


def check(old: Claim, new: Claim) -> Verdict | None:
    change = unheard(old, new)
    if not change or change.cue in ENDINGS or not (change.old or change.old_values):
        return None
    fits = happened_to(old, new, change)
    if change.old_values:
        matter = held(change.topic + change.old, old.words + old.topic)
        if not matter or fits is False or not values.shared(old.values, change.old_values):
            return None
        return overtaken(
            old, new, "changed", matter, firm=not lacking(old, change.topic + change.old)
        )
    if mentions(old, change.old) < 0.75 or (fits is False and person(old)):
        return None
    if change.cue == "instead" and not (new.cues | new.line_cues) & {"now", "already"}:
        return None  # "prints X instead of Y" describes, and reports no change
    firm = fits is not False and covered(without("sort", change.old), old.whole + old.around) == 1
    return overtaken(old, new, "changed", without("sort", change.old), firm=firm)
