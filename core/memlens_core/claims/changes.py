"""A later line that ends, changes or completes what another still asserts."""

from dataclasses import replace

from memlens_core.claims import values
from memlens_core.claims.claim import Claim, Shift
from memlens_core.claims.clashes import texts_differ
from memlens_core.claims.owners import owner, same_owner
from memlens_core.claims.shifts import CHANGES, ENDINGS
from memlens_core.claims.verdict import AGREES, LIKELY, WEAK, Verdict
from memlens_core.claims.wording import covered, distinctive, missing, rivals, size, without

_KNOWS_OF_IT = CHANGES | {"past", "undo"}
_NOT_DONE = {"not", "missed", "pending", "todo", "unsure", "future"}


def changed(old: Claim, new: Claim) -> Verdict | None:
    shift = new.shift or _implied(old, new)
    if not shift or not old.holds or old.cues & {"done", "todo"} - _ticked(old):
        return None
    if shift.new and shift.new_values and not missing(shift.new, old.words):
        shift = replace(shift, topic=shift.topic + shift.new, new="")  # "upgraded to Node 22"
    arrived = (shift.new and not missing(shift.new, old.whole)) or (
        shift.new_values and not values.mismatch(old.values, shift.new_values)
        and values.shared(old.values, shift.new_values)
    )  # fmt: skip
    if arrived and not values.mismatch(old.values, shift.new_values):
        return AGREES if covered(shift.topic, old.everything) >= 0.5 else None
    if old.line_cues & _KNOWS_OF_IT or old.passing:
        return None
    if shift.cue in ENDINGS:
        confidence = _ended(old, new, shift)
    elif shift.old or shift.old_values:
        confidence = _replaced(old, new, shift)
    else:
        confidence = max(_reset(old, new, shift), _rival(old, new, shift))
    if not confidence:
        return None
    # One cancelled lesson leaves the weekly lesson standing.
    one_off = "once" in new.cues and "now" not in new.line_cues and _is_weekly(old)
    if one_off or new.line.undone or "brief" in new.cues or "undo" in new.line_cues:
        confidence = WEAK
    return Verdict("superseded", "ended" if shift.cue in ENDINGS else "changed", confidence)


def _implied(old: Claim, new: Claim) -> Shift | None:
    """`Turned off the digest` ends it as well as `removed` does, and `now uses Caddy` is a switch."""
    if new.verb == "active" and not new.holds and "state" not in old.line_cues:
        reported = "is" not in new.cues or "now" in new.cues
        return Shift("gone", old=new.value or new.words) if reported else None
    lately = new.cues & {"now", "already"} and "rule" not in new.cues
    if lately and not new.holds and new.verb in ("uses", "takes", "has") and not old.verb:
        return Shift("quit", new.subject, new.value)
    if "now" in new.cues and new.holds and new.verb in ("uses", "runs_on") and rivals(new.value):
        return Shift("switch", new.subject, new=new.value)
    return None


def _rival(old: Claim, new: Claim, shift: Shift) -> float:
    """A switch to one product is a switch from another that does the same job."""
    jobs = rivals(shift.new)
    if len(old.words.split()) > 12 or not jobs & rivals(old.words):
        return 0
    fits = _fits(old, new, shift.topic)
    if fits is False or "lead" not in old.cues:
        return 0
    return LIKELY if fits or not (owner(old) or distinctive(shift.topic)) else WEAK


def _ticked(claim: Claim) -> set[str]:
    """A ✅ beside a thing's name says that it is in use, where `[x]` closes a task."""
    return set() if claim.line.text.startswith("[") or "event" in claim.cues else {"done"}


def _is_weekly(claim: Claim) -> bool:
    return any(value.kind == "weekday" for value in claim.values)


def _mentions(old: Claim, thing: str) -> float:
    """How much of the thing the claim holds, provided that its own words hold some."""
    thing = without("sort", thing)
    own = distinctive(missing(thing, missing(thing, old.words)))
    lacking = without("sort", missing(thing, old.whole + old.around))
    return 1 - size(distinctive(lacking) or lacking and "") / size(thing) if size(own) >= 1 else 0


def _fits(old: Claim, new: Claim, topic: str) -> bool | None:
    """Whether the change happened to the claim's subject. None if neither line tells."""
    if named := without("sort", distinctive(topic)):
        lacking = without("sort", missing(named, old.whole + old.around))
        if not lacking:
            return True
        return None if size(lacking) <= size(named) / 2 else False
    whose = same_owner(old, new)
    return None if whose == "unknown" else whose == "same"


def _ended(old: Claim, new: Claim, shift: Shift) -> float:
    person = distinctive(old.subject) or owner(old)
    if shift.attribute and old.attribute in ("employer", "job") and not shift.old.isascii():
        shift = replace(shift, old="")  # 辭職回老家 names no employer
    if shift.attribute and not shift.old:
        return LIKELY if old.attribute in ("employer", "job") and _is_theirs(old, new, shift) else 0
    habit = shift.cue == "quit" and size(shift.old) < 1 and covered(shift.old, old.words) == 1
    if habit and person and covered(person, shift.topic) == 1:
        return LIKELY  # 戒菸
    if _mentions(old, shift.old) < 0.6:
        return 0
    fits = _fits(old, new, shift.topic)
    if shift.cue == "quit":
        # What one person gives up, another may keep.
        theirs = not person or covered(person, new.whole + new.around) >= 0.5
        fits = fits is not False and theirs and (fits or not shift.topic or None)
        if fits is False:
            return 0
    strict = not without("sort", missing(without("sort", shift.old), old.whole + old.around))
    return LIKELY if strict and fits is not False and (fits or not shift.topic) else WEAK


def _replaced(old: Claim, new: Claim, shift: Shift) -> float:
    fits = _fits(old, new, shift.topic)
    if shift.old_values and values.shared(old.values, shift.old_values):
        related = covered(shift.topic, old.words) > 0 or covered(shift.old, old.words) > 0
        return 0 if not related or fits is False else LIKELY
    if shift.old_values or _mentions(old, shift.old) < 0.75:
        return 0
    if fits is False:
        return WEAK if not owner(old) and not old.subject else 0
    return WEAK if shift.cue == "instead" and "now" not in new.cues and not fits else LIKELY


def _reset(old: Claim, new: Claim, shift: Shift) -> float:
    """A new value, with the old one unsaid."""
    topic = shift.topic
    # `轉到光明國小` does not say what changed, but the new value is of the old one's sort.
    alike = old.verb and old.attribute and covered(shift.new, old.value) > 0
    attributes = {shift.attribute, old.attribute}
    if alike or (shift.attribute and (len(attributes) == 1 or attributes == {"home", "host"})):
        if texts_differ(old.value, shift.new, old, new) and _is_theirs(old, new, shift):
            return LIKELY
    topic = without("sort", topic)
    lacking = without("sort", missing(topic, old.whole + old.around))
    if not covered(topic, old.words) or size(distinctive(lacking)) > size(topic) / 3:
        return 0
    if same_owner(old, new) == "other" and covered(owner(old), new.whole) < 0.5 > size(topic) - 2:
        return WEAK
    if values.mismatch(old.values, shift.new_values):
        ours = _known(old.topic or old.words, new)
        named = size(topic) >= 2 or not missing(old.value or "-", topic)
        return LIKELY if ours >= 0.5 or (named and not lacking) else WEAK
    slot = old.verb not in ("uses", "prefers") or old.attribute or old.value.isascii()
    if old.topic and slot and _known(old.topic, new) == 1 and not shift.new_values:
        return LIKELY if texts_differ(old.value, shift.new, old, new) else 0
    # In `把 Apache 換成 Caddy`, what changed is itself the old value.
    if old.value and covered(distinctive(topic), old.value) and not lacking:
        return LIKELY if not shift.new_values else 0
    return 0


def _is_theirs(old: Claim, new: Claim, shift: Shift) -> bool:
    """Whether the one who moved or resigned is the claim's own subject, and not their friend."""
    person = distinctive(old.subject or old.topic) or owner(old)
    if mover := distinctive(shift.topic):
        return (
            covered(without("sort", person), mover) == 1
            and size(missing(mover, old.everything)) < 1
        )
    if "user" in shift.topic.split() or "self" in new.cues:
        return "user" in old.everything.split()
    return covered(person, new.around) == 1 if person else not owner(new)


def _known(content: str, new: Claim) -> float:
    return covered(without("sort", distinctive(content)) or content, new.whole + new.around)


def misdated(old: Claim, new: Claim) -> Verdict | None:
    """A timeline puts a change on one day, and the note of another day says that it was today."""
    stamps = [value for value in old.line_values if value.kind == "date"]
    if "dated" not in old.cues or not stamps or old.line.logged or not new.line.date:
        return None
    same = size(old.words) >= 2 and not missing(old.words, new.words)
    if not same or not new.holds or not ("today" in new.text.lower() or "今天" in new.text):
        return None
    _, month, day = map(int, new.line.date.split("-"))
    if (month, day) in stamps[0].readings:
        return AGREES
    return Verdict("contradiction", "day", WEAK if missing(new.words, old.words) else LIKELY)


def completed(old: Claim, new: Claim) -> Verdict | None:
    """A to-do that a later line reports as done."""
    if "todo" not in old.cues or "done" in old.line_cues or new.cues & _NOT_DONE:
        return None
    if not new.cues & {"done", "did", "already"} and not (new.shift or new.verb == "working"):
        return None
    task = without("errand", old.words)
    lacking = without("errand", without("sort", missing(task, new.whole + new.around)))
    extra = size(without("sort", missing(new.words, old.everything)))
    if size(task) < 1 or size(lacking) > size(task) / 3 or covered(task, new.words) < 0.5:
        return None
    if values.mismatch(old.values, new.values) or same_owner(old, new) == "other":
        return None
    reported = "done" in new.cues or not missing(task, new.words)
    # A report may leave out a word, but one that puts another in its place is of another task.
    whole = size(lacking) < 1 or (not extra and not owner(old) and not lacking.isascii())
    sure = reported and whole and extra <= max(size(task) / 2, 1)
    open_ended = new.line_cues & {"pending", "missed"} or "habit" in old.cues
    return Verdict("superseded", "done", LIKELY if sure and not open_ended else WEAK)
