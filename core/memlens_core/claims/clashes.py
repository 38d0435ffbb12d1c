"""Two statements that cannot both hold."""

from rapidfuzz import fuzz

from memlens_core.claims import values
from memlens_core.claims.claim import KINDS, Claim, flipped
from memlens_core.claims.owners import owner, same_owner
from memlens_core.claims.verdict import AGREES, LIKELY, SURE, WEAK, Verdict
from memlens_core.claims.wording import covered, distinctive, missing, size, without

TASTES = frozenset({"likes", "prefers", "eats", "allergic_to"})
_SHORT_VALUE = 6
_OCCASIONS = {"weekday", "time", "date"}
_FIXED = ("birthday", "anniversary", "deadline")
_MANNERS = ("brief", "formal")
_SPEECH = (" reply ", " message ", " tone ", "语气")
_SCOPES = (" weekday ", " weekend ")


def _leftovers(ours: str, theirs: str, one: Claim, other: Claim) -> tuple[str, str]:
    """What each says that the other neither says nor inherits."""
    left, right = missing(ours, theirs), missing(theirs, ours)
    if left and right and one.line.context == other.line.context:
        return left, right  # a heading that names both does not make them one
    return missing(left, other.around), missing(right, one.around)


def _scoped(one: Claim, other: Claim) -> bool:
    """One of them holds only at certain times, or has its exceptions."""
    alike = not missing(one.whole, other.whole) or not missing(other.whole, one.whole)
    scopes = ("scope" in one.line_cues) + ("scope" in other.line_cues)
    return (
        scopes > 2 * alike
        or scopes == 1
        or any((scope in one.everything) != (scope in other.everything) for scope in _SCOPES)
    )


def _welcomes(claim: Claim, other: Claim) -> bool | None:
    """Whether it is for or against, as far as the other claim's verb is concerned."""
    verbs = {claim.verb, other.verb}
    if len(verbs) == 1 or verbs <= {"", "uses", "has", "needs"}:
        return claim.holds
    if not verbs <= TASTES | {"uses", "takes"}:
        return None
    if claim.verb == "allergic_to":
        return False if claim.holds else None
    return claim.holds


def opposed(old: Claim, new: Claim) -> Verdict | None:
    """The same thing, affirmed and denied."""
    ours, theirs = _welcomes(old, new), _welcomes(new, old)
    if ours is None or theirs is None or not covered(old.words, new.words):
        return None
    left, right = (without("sort", s) for s in _leftovers(old.words, new.words, old, new))
    left, right = (s.replace(" status ", " ").replace(" user ", " ").strip() for s in (left, right))
    if "state" in old.cues:
        right = without("errand", right)
    if "habit" in old.cues and not right and not new.holds:
        left = distinctive(left)  # a flat no covers the bedtime glass too
    common = size(old.words) - size(left)
    extra = size(left) + size(right)
    if extra > common / 2 or (left and right and extra > common / 3):
        return None
    whose = same_owner(old, new)
    if old.subject and new.subject and not covered(old.subject, new.subject + new.around):
        return None
    if ours == theirs:
        return AGREES if not extra and whose != "other" else None
    occasions = [{v.kind for v in claim.values} & _OCCASIONS for claim in (old, new)]
    if values.mismatch(old.values, new.values) or occasions[0] != occasions[1]:
        return None
    taste = bool({old.verb, new.verb} & TASTES)
    named = bool(distinctive(old.subject or old.topic) and distinctive(new.subject or new.topic))
    if whose == "other" and (not named or old.line.path == new.line.path):
        return None
    if not taste and "state" not in old.cues and not _are_rulings(old, new, common):
        return None
    both_ruled = "rule" in old.cues & new.cues or "state" in old.cues
    doubts = (
        (extra and (taste or (left and right) or common < 3 * extra or not both_ruled))
        or _scoped(old, new)
        or (taste and whose == "unknown" and not named and (owner(old) or owner(new)))
        or (old.verb == "working" and old.holds)  # things break for a day
        or (not taste and not old.verb and (old.passing or new.passing))
        or ("state" not in old.cues and (old.passing or new.passing))
        or "brief" in new.cues
    )
    why = "taste" if taste else "state" if "state" in old.cues else "denied"
    return Verdict("contradiction", why, WEAK if doubts else LIKELY if extra else SURE)


def _are_rulings(old: Claim, new: Claim, common: float) -> bool:
    """Two rules or two statements, and not two scraps of prose of which one has a `not` in it."""
    a, b = old.line, new.line
    common += values.shared(old.values, new.values)
    if common < 2 - bool(old.verb and new.verb) or (a.path == b.path and a.context == b.context):
        return False
    denier, other = (new, old) if old.holds else (old, new)
    if "not" in other.line_cues and "lead" not in other.cues:
        return False  # the other line holds the same ban
    if "rule" in denier.cues:
        ordered = "lead" in other.cues and not (other.line.logged or other.subject or other.topic)
        return ordered or bool(other.cues & {"rule", "habit", "now", "verb"})
    return bool(denier.subject) and (bool(other.subject) or other.whole == other.words)


def _is_chinese(content: str) -> bool:
    return not content.isascii()


def texts_differ(ours: str, theirs: str, one: Claim, other: Claim) -> bool | None:
    """None if there is no telling, as between two languages."""
    if not ours or not theirs:
        return None
    left, right = missing(ours, other.whole), missing(theirs, one.whole)
    if not without("sort", left) or not without("sort", right):
        return False
    if _is_chinese(left) != _is_chinese(right) or max(size(ours), size(theirs)) > _SHORT_VALUE:
        return None
    short, long = sorted((left.strip(), right.strip()), key=len)
    abbreviated = short[0] == long[0] and len(short) < len(long) - 1
    return None if abbreviated and fuzz.WRatio(short, long) > 70 else True


def differing(old: Claim, new: Claim) -> Verdict | None:
    """One attribute with two values."""
    if not old.holds or not new.holds or not (old.values or old.topic):
        return None
    several = [c for c in (old, new) if c.verb in ("uses", "prefers") and not c.attribute]
    if several and not values.mismatch(old.values, new.values):
        return None  # one can use many things
    keyed = bool(old.topic and new.topic)
    ours, theirs = (old.topic, new.topic) if keyed else (old.topic or old.words, new.words)
    clash = values.mismatch(old.values, new.values)
    if clash and (
        values.shared(clash[:1], new.line_values) or values.shared(clash[1:], old.line_values)
    ):
        return None
    if not covered(ours, theirs) or not (keyed or clash):
        return None
    left, right = _leftovers(ours, theirs, old, new)
    if clash:
        left, right = (
            _unmeasured(side) for side in (left, right if keyed else missing(right, old.whole))
        )
        if not left and clash[0].kind == "weekday" and _same_day(old, new):
            return Verdict("contradiction", "value", LIKELY)
        if not left and old.attribute in _FIXED and old.topic in new.words:
            right = distinctive(new.words.partition(old.topic.strip())[2])
    extra = size(left) + size(right)
    if extra > (1 if clash and not (left and right) else 0):
        return None
    whose = same_owner(old, new)
    named = bool(distinctive(missing(ours, old.line.subject if not old.subject else "")))
    if whose == "other" and not (named and old.subject and new.subject):
        return None
    if not clash:
        if values.shared(old.values, new.values) and covered(old.value, new.value) >= 0.5:
            return AGREES
        differ = texts_differ(old.value, new.value, old, new)
        if differ is False or (differ is None and values.shared(old.values, new.values)):
            return AGREES
        if not differ or bool(old.values) != bool(new.values):
            return None
    a, b = old.line, new.line
    if a.kind == b.kind == "field" or _is_stamp(old):
        return None  # each file has its own name and its own stamp
    if a.path == b.path and (a.context == b.context or a.kind == "row") and not _both_say(old, new):
        return None  # the fields of a list of records
    single = old.attribute not in ("", "status") or new.attribute not in ("", "status")
    single = single and not (old.attribute == "interval" and not clash)
    personal = "user" in a.profile.split() and not b.subject
    doubts = (
        extra
        or _scoped(old, new)
        or old.passing
        or (new.passing and old.attribute not in _FIXED)
        or (not clash and not single and (old.subject or new.subject or whose != "same"))
        or (not clash and not single and not (_is_one_name(old) and _is_one_name(new)))
        or (clash and not single and clash[0].kind == "number" and (a.date or not _is_setting(old)))
        or (whose == "unknown" and not named and not personal and (owner(old) or owner(new)))
        or (clash and not keyed and size(ours) < 2 and whose != "same")
        or (clash and keyed and missing(old.value, new.whole) and missing(new.value, old.whole)
            and not single)
    )  # fmt: skip
    sure = whose == "same" and (single or clash)
    return Verdict("contradiction", "value", WEAK if doubts else SURE if sure else LIKELY)


def _is_stamp(claim: Claim) -> bool:
    return not distinctive(claim.topic) and any(word in claim.topic for word in ("update", "更新"))


def _is_setting(claim: Claim) -> bool:
    """A bare number with no key is mostly a count, unless it follows a word such as `port`."""
    return bool(claim.topic) or ("attribute" in claim.cues and len(claim.values) == 1)


def _both_say(old: Claim, new: Claim) -> bool:
    return bool(old.attribute and old.subject) and old.topic == new.topic and "verb" in old.cues


def _is_one_name(claim: Claim) -> bool:
    """The line gives its key a name and no more, where a description could be worded anew."""
    one = size(claim.value) <= 2 or (claim.text.isascii() and " " not in claim.text)
    return one and size(claim.whole) - size(claim.words) <= 2


def _unmeasured(content: str) -> str:
    """Less the words that only say what kind of value follows."""
    for word in ("time", "date", "dose", "price", "version", "user"):
        content = content.replace(f" {word} ", " ")
    return without("sort", content)


def _same_day(old: Claim, new: Claim) -> bool:
    return values.shared([v for v in old.values if v.kind == "date"], new.values)


def other_side(old: Claim, new: Claim, closeness: float) -> Verdict | None:
    """The two sides of a known choice, in different words: `越詳細越好` and `一律精簡`."""
    choice = next((s.lstrip("-") for s in sorted(old.sides) if flipped(s) in new.sides), "")
    if not choice or old.passing or any((s in old.whole) != (s in new.whole) for s in _SCOPES):
        return None
    whose = same_owner(old, new)
    if choice in KINDS:
        denier, other = (old, new) if f"-{choice}" in old.sides else (new, old)
        person = distinctive(other.subject) or owner(other)
        theirs = whose == "same" and not other.subject
        theirs = theirs or covered(person, denier.whole + denier.around) == 1
        habit = choice == "siblings" or (other.verb in TASTES and not other.passing)
        if not (theirs and habit and not denier.values and not denier.passing):
            return None
        return Verdict("contradiction", "sides", LIKELY)
    if choice in _MANNERS:
        related = all(any(word in c.whole + c.around for word in _SPEECH) for c in (old, new))
        ruling = "now" in new.line_cues or not new.line.logged or "rule" in new.line_cues
    else:
        topic = distinctive(old.whole + owner(old))
        related = size(topic) - size(missing(topic, new.whole + new.around)) >= 2 - (
            closeness > 0 or whose == "same"
        )
        ruling = "now" in new.line_cues
    if not related or (whose == "other" and old.line.path == new.line.path):
        return None
    return Verdict("contradiction", "sides", LIKELY if ruling and whose != "other" else WEAK)
