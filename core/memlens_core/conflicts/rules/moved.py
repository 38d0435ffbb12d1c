"""Some verbs say by themselves what has changed: a home, an employer, a school, a name, a host."""

from memlens_core.conflicts.matter import texts_differ
from memlens_core.conflicts.news import is_theirs, overtaken, unheard
from memlens_core.conflicts.owners import person
from memlens_core.conflicts.verdict import Verdict
from memlens_core.reading.changes import ENDINGS
from memlens_core.reading.claim import Claim

FINDS = [("Jonas lives in Duluth.", "Jonas moved to Tucson."), ("怡君住在高雄", "怡君搬到台中了")]
PASSES = [("Jonas lives in Duluth.", "Jonas's sister moved to Tucson.")]


def check(old: Claim, new: Claim) -> Verdict | None:
    change = unheard(old, new)
    if not change or not change.attribute or change.cue in ENDINGS or change.old:
        return None
    attributes = {change.attribute, old.attribute}
    if len(attributes) > 1 and attributes != {"home", "host"}:
        return None
    if texts_differ(old.value, change.new, old, new) and is_theirs(old, new, change):
        return overtaken(old, new, "changed", person(old) + old.topic)
    return None
