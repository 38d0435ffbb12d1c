"""One attribute, setting or event with two values."""

from memlens_core.conflicts.matter import leftovers, periods_differ, scoped, texts_differ
from memlens_core.conflicts.owners import owner, same_owner
from memlens_core.conflicts.verdict import AGREES, LIKELY, SURE, WEAK, Verdict
from memlens_core.reading import values
from memlens_core.reading.claim import Claim
from memlens_core.reading.values import Value
from memlens_core.reading.wording import covered, distinctive, missing, size, without

_FIXED = ("birthday", "anniversary", "deadline")
"""Attributes that a passing mention gives as well as a statement does."""
_LOOSE = ("", "status", "interval", "time")
"""Attributes whose value can be put into words in many ways."""
_TODAY = ("today", "今天", "今日")


def differing(old: Claim, new: Claim) -> Verdict | None:
    if not (old.holds and new.holds and (old.values or old.topic)):
        return None
    clash = values.mismatch(old.values, new.values)
    keyed = bool(old.topic and new.topic)
    ours, theirs = (old.topic, new.topic) if keyed else (old.topic or old.words, new.words)
    if not (clash or (keyed and _fill_slots(old, new))) or not covered(ours, theirs):
        return None
    if clash and _mentions_both(old, new, clash):
        return None
    left, right = leftovers(ours, theirs, old, new)
    if clash:
        left, right = without("field", left), without("field", missing(right, old.value))
        if not left and clash[0].kind == "weekday" and _same_day(old, new):
            return Verdict("contradiction", "value")
        if (
            right
            and not left
            and old.attribute in _FIXED
            and distinctive(old.topic)
            and old.topic in new.words
        ):
            right = distinctive(new.words.partition(old.topic.strip())[2])
    if (left and right) or size(left + right) > bool(clash):
        return None
    whose = same_owner(old, new)
    named = bool(distinctive(ours if old.subject else missing(ours, owner(old))))
    if whose == "other" and not (named and old.subject and new.subject):
        return None
    if not clash and (differ := _words_differ(old, new)) is not True:
        return AGREES if differ is False and not periods_differ(old, new) else None
    if _are_records(old, new):
        return None
    single = old.attribute not in _LOOSE or new.attribute not in _LOOSE
    lasting = not old.passing and (not new.passing or old.attribute in _FIXED)
    telling = _figures_tell(old, new, clash[0], single) if clash else single or _are_names(old, new)
    whom = whose == "same" or (named and (keyed or size(ours) >= 2)) or _same_by_default(old, new)
    if not whom and not (telling and lasting and (named or not old.subject)):
        return None
    if left or right or scoped(old, new) or not (lasting and telling and whom):
        return Verdict("contradiction", "value", WEAK)
    sure = whose == "same" and (single or clash)
    return Verdict("contradiction", "value", SURE if sure else LIKELY)


def _fill_slots(old: Claim, new: Claim) -> bool:
    """One can use many things, but only one as the database."""
    return all(claim.attribute or claim.verb not in ("uses", "prefers") for claim in (old, new))


def _mentions_both(old: Claim, new: Claim, clash: tuple[Value, Value]) -> bool:
    return values.shared(clash[:1], new.line_values) or values.shared(clash[1:], old.line_values)


def _same_day(old: Claim, new: Claim) -> bool:
    return values.shared([value for value in old.values if value.kind == "date"], new.values)


def _words_differ(old: Claim, new: Claim) -> bool | None:
    differ = texts_differ(old.value, new.value, old, new)
    if values.shared(old.values, new.values):
        return bool(differ) and covered(old.value, new.value) < 0.5
    return None if differ and bool(old.values) != bool(new.values) else differ


def _are_records(old: Claim, new: Claim) -> bool:
    """Each record in a list has the same fields, and each file its own name and stamp."""
    a, b = old.line, new.line
    stamp = not distinctive(old.topic) and ("update" in old.topic or "更新" in old.topic)
    if stamp or a.kind == b.kind == "field":
        return True
    listed = a.path == b.path and (a.context == b.context or a.kind == "row")
    of_one = old.attribute and old.topic == new.topic and (distinctive(old.subject) or a.profile)
    return listed and not of_one


def _figures_tell(old: Claim, new: Claim, figure: Value, single: bool) -> bool:
    if single:
        return True
    if sum(value.kind == figure.kind for value in new.line_values) > 1:
        return False
    if missing(old.value, new.whole) and missing(new.value, old.whole):
        return False  # the figures measure different things
    # A bare number is mostly a count of the day, unless a key or a word such as `port` holds it.
    setting = old.topic or ("attribute" in old.cues and len(old.values) == 1)
    return figure.kind != "number" or bool(setting and not old.line.date)


def _are_names(old: Claim, new: Claim) -> bool:
    """Each line gives its key a name and no more, where a description could be worded anew."""
    return same_owner(old, new) == "same" and all(
        not claim.subject
        and (size(claim.value) <= 2 or (claim.text.isascii() and " " not in claim.text))
        and size(claim.whole) - size(claim.words) <= 2
        for claim in (old, new)
    )


def _same_by_default(old: Claim, new: Claim) -> bool:
    """A note that names nobody speaks of the user, or of whatever names nobody either."""
    a, b = old.line, new.line
    if a.path == b.path or not (old.topic and new.topic):
        return False
    return ("user" in a.profile.split() and not b.subject) or not (
        owner(old) or owner(new) or "is" in old.cues
    )


def misdated(old: Claim, new: Claim) -> Verdict | None:
    """A timeline puts an event on one day, and the note of another day says that it was today."""
    if "dated" not in old.cues or old.line.logged or not new.line.date or not new.holds:
        return None
    stamps = [value for value in old.line_values if value.kind == "date"]
    today = any(word in new.text.lower() for word in _TODAY)
    if not (stamps and today) or size(old.words) < 2 or missing(old.words, new.words):
        return None
    _, month, day = map(int, new.line.date.split("-"))
    if (month, day) in stamps[0].readings:
        return AGREES
    return Verdict("contradiction", "day", WEAK if missing(new.words, old.words) else LIKELY)
