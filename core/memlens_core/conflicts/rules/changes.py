"""A later line that ends or changes what another still asserts.

Each rule gives its confidence, or 0 if the change does not touch the claim.
"""

import re
from dataclasses import replace

from memlens_core.conflicts.matter import texts_differ
from memlens_core.conflicts.owners import other_name, owner, person, same_owner
from memlens_core.conflicts.verdict import AGREES, LIKELY, WEAK, Verdict
from memlens_core.reading import values
from memlens_core.reading.changes import CHANGES, ENDINGS
from memlens_core.reading.claim import Claim, ReportedChange
from memlens_core.reading.wording import (
    covered,
    distinctive,
    held,
    missing,
    rivals,
    size,
    without,
    words_in,
)

_KNOWS_OF_IT = CHANGES | {"past", "undo"}
_WORK = ("employer", "job")
_LONGEST_MENTION = 12
_IDENTIFIER = re.compile(
    r"\b(?:(?:[A-Z][a-z]{2,20}){2,6}|\w{2,20}(?:[-_.][a-z]{2,20}){1,5})\b", re.A
)


def changed(old: Claim, new: Claim) -> Verdict | None:
    change = new.change or _implied(old, new)
    # A ✅ beside a thing's name says that it is in use, where `[x]` closes a task.
    closed = "done" in old.cues and old.line.text.startswith("[")
    if not change or not old.holds or closed:
        return None
    if change.new and change.new_values and not missing(change.new, old.words):
        change = replace(change, topic=change.topic + change.new, new="")  # "upgraded to Node 22"
    if has_arrived(old, change):
        return AGREES if covered(change.topic, old.everything) >= 0.5 else None
    if knows_of_change(old) or old.passing:
        return None
    if change.cue in ENDINGS:
        confidence = _ended(old, new, change)
    elif change.old or change.old_values:
        confidence = _replaced(old, new, change)
    else:
        confidence = max(rule(old, new, change) for rule in (_moved, _reset, _rival))
    if not confidence:
        return None
    why = "ended" if change.cue in ENDINGS else "changed"
    return Verdict("superseded", why, confidence if lasts(old, new) else WEAK)


def _implied(old: Claim, new: Claim) -> ReportedChange | None:
    """`Turned off the digest` ends it as `removed` does, and `now uses Caddy` is a switch."""
    lately = "now" in new.cues
    if new.verb == "active" and not new.holds and "state" not in old.line_cues:
        where = missing(new.words, new.subject + new.value) if new.value else ""
        reported = lately or "is" not in new.cues
        return ReportedChange("gone", where, new.value or new.words) if reported else None
    if new.verb in ("uses", "takes", "has") and not new.holds and not old.verb:
        lately = (lately or "already" in new.cues) and "rule" not in new.cues
        return ReportedChange("quit", new.subject, new.value) if lately else None
    if lately and new.holds and new.verb in ("uses", "runs_on") and rivals(new.value):
        return ReportedChange("switch", new.subject, new=new.value)
    return None


def knows_of_change(claim: Claim) -> bool:
    stative = {"switch"} & claim.cues  # "capped at 50 MB" was not read as a change
    return bool((claim.line_cues - stative) & _KNOWS_OF_IT)


def has_arrived(old: Claim, change: ReportedChange) -> bool:
    """The line already holds the new value."""
    named = bool(change.new) and not missing(change.new, old.whole)
    said = named or values.shared(old.values, change.new_values)
    return said and not values.mismatch(old.values, change.new_values)


def lasts(old: Claim, new: Claim) -> bool:
    """One cancelled lesson leaves the weekly lesson standing, and a trial may be taken back."""
    weekly = any(value.kind == "weekday" for value in old.values)
    one_off = "brief" in new.cues or (weekly and "once" in new.cues and "now" not in new.line_cues)
    counts = (value for value in new.values if value.kind == "times" and value.figure == "1")
    once = "habit" not in new.cues and any(counts)
    return not (one_off or once or new.line.undone or "undo" in new.line_cues)


def _lacking(old: Claim, content: str) -> str:
    return without("sort", missing(without("sort", content), old.whole + old.around))


def _mentions(old: Claim, thing: str) -> float:
    """How much of the thing the line holds, provided that the claim's own words hold some."""
    thing = without("sort", thing)
    if size(distinctive(held(thing, old.words))) < 1:
        return 0
    return 1 - size(distinctive(_lacking(old, thing))) / size(thing)


def _fits(old: Claim, new: Claim, change: ReportedChange) -> bool | None:
    """Whether the change happened to the claim's subject. None if the lines do not tell."""
    if not change.topic and change.old in map(words_in, _IDENTIFIER.findall(new.text)):
        return True  # a name in code means one thing wherever it stands
    if named := without("sort", distinctive(change.topic)):
        lacking = size(_lacking(old, named))
        return True if not lacking else None if lacking <= size(named) / 2 else False
    return {"same": True, "other": False}.get(same_owner(old, new))


def _is_theirs(old: Claim, new: Claim, change: ReportedChange) -> bool:
    """Whether the one who moved or resigned is the claim's own subject, and not their friend."""
    who = without("sort", distinctive(old.subject or old.topic)) or owner(old)
    if mover := distinctive(change.topic):
        named = covered(who, change.topic) == 1 or covered(mover, other_name(old)) == 1
        return named and size(missing(mover, old.everything)) < 1
    if "user" in change.topic.split() or "self" in new.cues:
        return "user" in old.everything.split()
    return not change.topic and (covered(who, new.around) == 1 if who else not owner(new))


def _ended(old: Claim, new: Claim, change: ReportedChange) -> float:
    if change.attribute and not _mentions(old, change.old):  # resigned, from an unnamed employer
        return LIKELY if old.attribute in _WORK and _is_theirs(old, new, change) else 0
    who = person(old)
    habit = change.cue == "quit" and size(change.old) < 1 and covered(change.old, old.words) == 1
    if habit and covered(who, change.topic) == 1:  # 戒菸 names it by one character
        return LIKELY
    if _mentions(old, change.old) < 0.6:
        return 0
    fits = _fits(old, new, change)
    # What one person gives up, another may keep.
    someone_else = who and covered(who, new.whole + new.around) < 0.5
    if change.cue == "quit" and (fits is False or someone_else):
        return 0
    whom = fits or (fits is None and not change.topic)
    return LIKELY if whom and not _lacking(old, change.old) else WEAK


def _replaced(old: Claim, new: Claim, change: ReportedChange) -> float:
    fits = _fits(old, new, change)
    if change.old_values:
        related = covered(change.topic + change.old, old.words) > 0 and fits is not False
        return LIKELY if related and values.shared(old.values, change.old_values) else 0
    if _mentions(old, change.old) < 0.75:
        return 0
    if fits is False:
        return 0 if person(old) else WEAK
    if change.cue == "instead" and not new.cues & {"now", "did", "already"}:
        return 0  # "prints X instead of Y" describes, and reports no change
    # With no subject to go by, the old thing must itself be unmistakable.
    known = fits or change.topic or rivals(change.old) or change.cue != "switch"
    return LIKELY if known else WEAK


def _moved(old: Claim, new: Claim, change: ReportedChange) -> float:
    """The verb says what changed (`搬到`), or the new value is of the old one's sort."""
    attributes = {change.attribute, old.attribute}
    said = change.attribute and (len(attributes) == 1 or attributes == {"home", "host"})
    alike = old.verb and old.attribute and covered(change.new, old.value) > 0
    differ = (said or alike) and texts_differ(old.value, change.new, old, new)
    return LIKELY if differ and _is_theirs(old, new, change) else 0


def _reset(old: Claim, new: Claim, change: ReportedChange) -> float:
    """The line names the topic and its new value."""
    topic = without("sort", change.topic)
    lacking = _lacking(old, topic)
    if not covered(topic, old.words) or size(distinctive(lacking)) > size(topic) / 3:
        return 0
    unnamed = size(topic) < 2.5 and covered(owner(old), new.whole) < 0.5
    if unnamed and same_owner(old, new) == "other":
        return 0
    ours = old.topic or old.words
    known = covered(without("sort", distinctive(ours)) or ours, new.whole + new.around)
    is_value = bool(old.value) and not missing(old.value, topic)
    if change.new_values:
        named = not lacking and (size(topic) >= 2 or is_value)
        confidence = LIKELY if known >= 0.5 or named else WEAK
        return confidence if values.mismatch(old.values, change.new_values) else 0
    slot = old.topic and (old.attribute or not old.verb or old.value.isascii())
    if slot and known == 1 and covered(old.topic, topic + new.around) == 1:
        return LIKELY if texts_differ(old.value, change.new, old, new) else 0
    # In `把 Apache 換成 Caddy`, what changed is itself the old value.
    products = not new.text.isascii() and (topic + change.new).isascii()
    swapped = not change.attribute and (products or ("take" in new.cues and is_value))
    if swapped and not lacking and _mentions(old, topic) and "name" not in old.attribute:
        return LIKELY if covered(distinctive(topic), old.value or old.words) else 0
    return 0


def _rival(old: Claim, new: Claim, change: ReportedChange) -> float:
    """A switch to one product is a switch from another that does the same job."""
    jobs = rivals(missing(change.new, old.whole)) & rivals(old.words)
    if not jobs or size(old.words) > _LONGEST_MENTION:
        return 0
    fits = _fits(old, new, change)
    if fits is False or "lead" not in old.cues:
        return 0
    return LIKELY if fits or not (owner(old) or distinctive(change.topic)) else WEAK
