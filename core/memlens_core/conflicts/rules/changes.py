"""A later line that ends or changes what another still asserts.

Each rule gives its confidence, or 0 if the change does not touch the claim.
"""

import re
from dataclasses import replace

from memlens_core.conflicts.rules.frames import texts_differ
from memlens_core.conflicts.rules.owners import other_name, owner, person, same_owner
from memlens_core.conflicts.rules.verdict import AGREES, LIKELY, WEAK, Verdict
from memlens_core.reading import values
from memlens_core.reading.claim import Claim, Shift
from memlens_core.reading.shifts import CHANGES, ENDINGS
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
    shift = new.shift or _implied(old, new)
    # A ✅ beside a thing's name says that it is in use, where `[x]` closes a task.
    closed = "done" in old.cues and old.line.text.startswith("[")
    if not shift or not old.holds or closed:
        return None
    if shift.new and shift.new_values and not missing(shift.new, old.words):
        shift = replace(shift, topic=shift.topic + shift.new, new="")  # "upgraded to Node 22"
    if has_arrived(old, shift):
        return AGREES if covered(shift.topic, old.everything) >= 0.5 else None
    if knows_of_change(old) or old.passing:
        return None
    if shift.cue in ENDINGS:
        confidence = _ended(old, new, shift)
    elif shift.old or shift.old_values:
        confidence = _replaced(old, new, shift)
    else:
        confidence = max(rule(old, new, shift) for rule in (_moved, _reset, _rival))
    if not confidence:
        return None
    why = "ended" if shift.cue in ENDINGS else "changed"
    return Verdict("superseded", why, confidence if lasts(old, new) else WEAK)


def _implied(old: Claim, new: Claim) -> Shift | None:
    """`Turned off the digest` ends it as `removed` does, and `now uses Caddy` is a switch."""
    lately = "now" in new.cues
    if new.verb == "active" and not new.holds and "state" not in old.line_cues:
        where = missing(new.words, new.subject + new.value) if new.value else ""
        reported = lately or "is" not in new.cues
        return Shift("gone", where, new.value or new.words) if reported else None
    if new.verb in ("uses", "takes", "has") and not new.holds and not old.verb:
        lately = (lately or "already" in new.cues) and "rule" not in new.cues
        return Shift("quit", new.subject, new.value) if lately else None
    if lately and new.holds and new.verb in ("uses", "runs_on") and rivals(new.value):
        return Shift("switch", new.subject, new=new.value)
    return None


def knows_of_change(claim: Claim) -> bool:
    stative = {"switch"} & claim.cues  # "capped at 50 MB" was not read as a change
    return bool((claim.line_cues - stative) & _KNOWS_OF_IT)


def has_arrived(old: Claim, shift: Shift) -> bool:
    """The line already holds the new value."""
    named = bool(shift.new) and not missing(shift.new, old.whole)
    said = named or values.shared(old.values, shift.new_values)
    return said and not values.mismatch(old.values, shift.new_values)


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


def _fits(old: Claim, new: Claim, shift: Shift) -> bool | None:
    """Whether the change happened to the claim's subject. None if the lines do not tell."""
    if not shift.topic and shift.old in map(words_in, _IDENTIFIER.findall(new.text)):
        return True  # a name in code means one thing wherever it stands
    if named := without("sort", distinctive(shift.topic)):
        lacking = size(_lacking(old, named))
        return True if not lacking else None if lacking <= size(named) / 2 else False
    return {"same": True, "other": False}.get(same_owner(old, new))


def _is_theirs(old: Claim, new: Claim, shift: Shift) -> bool:
    """Whether the one who moved or resigned is the claim's own subject, and not their friend."""
    who = without("sort", distinctive(old.subject or old.topic)) or owner(old)
    if mover := distinctive(shift.topic):
        named = covered(who, shift.topic) == 1 or covered(mover, other_name(old)) == 1
        return named and size(missing(mover, old.everything)) < 1
    if "user" in shift.topic.split() or "self" in new.cues:
        return "user" in old.everything.split()
    return not shift.topic and (covered(who, new.around) == 1 if who else not owner(new))


def _ended(old: Claim, new: Claim, shift: Shift) -> float:
    if shift.attribute and not _mentions(old, shift.old):  # resigned, from an unnamed employer
        return LIKELY if old.attribute in _WORK and _is_theirs(old, new, shift) else 0
    who = person(old)
    habit = shift.cue == "quit" and size(shift.old) < 1 and covered(shift.old, old.words) == 1
    if habit and covered(who, shift.topic) == 1:  # 戒菸 names it by one character
        return LIKELY
    if _mentions(old, shift.old) < 0.6:
        return 0
    fits = _fits(old, new, shift)
    # What one person gives up, another may keep.
    someone_else = who and covered(who, new.whole + new.around) < 0.5
    if shift.cue == "quit" and (fits is False or someone_else):
        return 0
    whom = fits or (fits is None and not shift.topic)
    return LIKELY if whom and not _lacking(old, shift.old) else WEAK


def _replaced(old: Claim, new: Claim, shift: Shift) -> float:
    fits = _fits(old, new, shift)
    if shift.old_values:
        related = covered(shift.topic + shift.old, old.words) > 0 and fits is not False
        return LIKELY if related and values.shared(old.values, shift.old_values) else 0
    if _mentions(old, shift.old) < 0.75:
        return 0
    if fits is False:
        return 0 if person(old) else WEAK
    if shift.cue == "instead" and not new.cues & {"now", "did", "already"}:
        return 0  # "prints X instead of Y" describes, and reports no change
    # With no subject to go by, the old thing must itself be unmistakable.
    known = fits or shift.topic or rivals(shift.old) or shift.cue != "switch"
    return LIKELY if known else WEAK


def _moved(old: Claim, new: Claim, shift: Shift) -> float:
    """The verb says what changed (`搬到`), or the new value is of the old one's sort."""
    attributes = {shift.attribute, old.attribute}
    said = shift.attribute and (len(attributes) == 1 or attributes == {"home", "host"})
    alike = old.verb and old.attribute and covered(shift.new, old.value) > 0
    differ = (said or alike) and texts_differ(old.value, shift.new, old, new)
    return LIKELY if differ and _is_theirs(old, new, shift) else 0


def _reset(old: Claim, new: Claim, shift: Shift) -> float:
    """The line names the topic and its new value."""
    topic = without("sort", shift.topic)
    lacking = _lacking(old, topic)
    if not covered(topic, old.words) or size(distinctive(lacking)) > size(topic) / 3:
        return 0
    unnamed = size(topic) < 2.5 and covered(owner(old), new.whole) < 0.5
    if unnamed and same_owner(old, new) == "other":
        return 0
    ours = old.topic or old.words
    known = covered(without("sort", distinctive(ours)) or ours, new.whole + new.around)
    is_value = bool(old.value) and not missing(old.value, topic)
    if shift.new_values:
        named = not lacking and (size(topic) >= 2 or is_value)
        confidence = LIKELY if known >= 0.5 or named else WEAK
        return confidence if values.mismatch(old.values, shift.new_values) else 0
    slot = old.topic and (old.attribute or not old.verb or old.value.isascii())
    if slot and known == 1 and covered(old.topic, topic + new.around) == 1:
        return LIKELY if texts_differ(old.value, shift.new, old, new) else 0
    # In `把 Apache 換成 Caddy`, what changed is itself the old value.
    products = not new.text.isascii() and (topic + shift.new).isascii()
    swapped = not shift.attribute and (products or ("take" in new.cues and is_value))
    if swapped and not lacking and _mentions(old, topic) and "name" not in old.attribute:
        return LIKELY if covered(distinctive(topic), old.value or old.words) else 0
    return 0


def _rival(old: Claim, new: Claim, shift: Shift) -> float:
    """A switch to one product is a switch from another that does the same job."""
    jobs = rivals(missing(shift.new, old.whole)) & rivals(old.words)
    if not jobs or size(old.words) > _LONGEST_MENTION:
        return 0
    fits = _fits(old, new, shift)
    if fits is False or "lead" not in old.cues:
        return 0
    return LIKELY if fits or not (owner(old) or distinctive(shift.topic)) else WEAK
