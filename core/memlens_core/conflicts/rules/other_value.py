"""One key has two values. Each must be a figure or a name: a description can be worded anew."""

from memlens_core.conflicts.matter import (
    are_statements,
    leftovers,
    periods_differ,
    scoped,
    texts_differ,
)
from memlens_core.conflicts.owners import owner, same_owner
from memlens_core.conflicts.verdict import LIKELY, WEAK, Verdict
from memlens_core.reading.claim import Claim
from memlens_core.reading.lexer import aligned
from memlens_core.reading.names import proper_names, trimmed
from memlens_core.reading.statements import LONGEST_LINE, split_key
from memlens_core.reading.wording import (
    covered,
    distinctive,
    held,
    missing,
    size,
    without,
    words_in,
)
from memlens_core.text import plain, values

FINDS = [
    ("Wiki port: 8420", "The wiki port is 8460."),
    ("Default model: Osprey-2", "預設模型：Kestrel-3"),
    ("朵朵的学校：青禾小学", "朵朵的学校：云杉实验小学"),
]
PASSES = [
    ("Wiki port: 8420", "Blog port: 8460"),
    ("Wiki timeout: 120 s", "Wiki timeout: two minutes"),
    ("Ana's role: developer, admin", "Ana's role: technical lead"),
    ("Mirror: last pass clean at 09:15", "Mirror: keeping up as of 11:15"),
]

_DESCRIBED = ("", "status", "interval", "time", "job", "path", "diet")
"""Attributes whose value can be put into words in many ways."""


def check(old: Claim, new: Claim) -> Verdict | None:
    if not (old.holds and new.holds and (old.values or old.topic) and are_statements(old, new)):
        return None
    keyed = bool(old.topic and new.topic) and not (new.verb and new.values and not old.verb)
    ours, theirs = (old.topic, new.topic) if keyed else (old.topic or old.words, new.words)
    comparable = keyed or (old.values and new.values)
    if not comparable or _are_entries(old, new) or not covered(ours, theirs):
        return None
    if not keyed:  # a sentence holds its value too, and its verb implies a key
        theirs = missing(
            theirs, missing(old.value + (f" {new.attribute} " if new.verb else ""), ours)
        )
    left, right = leftovers(ours, theirs, old, new)
    if (left and right) or size(left + right) > 1 or values.mismatch(_in_key(old), _in_key(new)):
        return None
    if clash := values.mismatch(old.values, new.values):
        firm = _figures_clash(old, new, *clash)
    elif keyed and not (left or right):
        firm = periods_differ(old, new) or _names_clash(old, new)
    else:
        return None
    named = distinctive(ours if old.subject else missing(ours, owner(old))) or size(ours) >= 2
    if firm is None or (same_owner(old, new) == "other" and not named):
        return None
    # A key may be completed by its line's subject, but outer headings hold too many words.
    unsaid = missing(ours, theirs + owner(new))
    unsaid += missing(theirs, ours + owner(old) + words_in(old.line.profile))
    loose = without("field", unsaid) or old.passing or new.passing or scoped(old, new)
    return Verdict(
        "contradiction", "value", WEAK if loose or not firm else LIKELY, held(ours, theirs)
    )


def _are_entries(old: Claim, new: Claim) -> bool:
    """The rows of a table, the sections of a file and front matters repeat their fields."""
    a, b = old.line, new.line
    if "field" in (a.kind, b.kind):
        return a.kind == b.kind
    return a.path == b.path and (a.kind == "row" or a.context != b.context or not old.attribute)


def _key_and_value(claim: Claim) -> tuple[str, str]:
    return split_key(plain(claim.line.text[:LONGEST_LINE]))


def _in_key(claim: Claim) -> list[values.Value]:
    """The figure that tells `Level 1` from `Level 3`."""
    return list(values.values(aligned(_key_and_value(claim)[0])))


def _is_single(old: Claim, new: Claim) -> bool:
    return old.attribute not in _DESCRIBED or new.attribute not in _DESCRIBED


def _figures_clash(old: Claim, new: Claim, ours: values.Value, theirs: values.Value) -> bool | None:
    """Whether they clash firmly, or None if they do not clash at all."""
    if values.shared([ours], new.line_values) or values.shared([theirs], old.line_values):
        return None
    left, right = missing(old.value, new.whole), missing(new.value, old.whole)
    if left and right:  # the figures belong to names, or measure different things
        return _names_clash(old, new)
    if any(sum(value.kind == ours.kind for value in claim.values) > 1 for claim in (old, new)):
        return False
    # A bare number is mostly a count of the day, unless a key or a word such as `port` holds it.
    setting = ours.kind != "number" or bool(old.topic) or "attribute" in old.cues
    # Words beside a figure may say what it measures, unless both keys have said that.
    keys_tell = _is_single(old, new) and (old.attribute == new.attribute or not new.topic)
    return setting and (keys_tell or not without("field", left + right))


def _names_clash(old: Claim, new: Claim) -> bool | None:
    # One can use many things, but only one as the database.
    if any(c.verb in ("uses", "prefers") and not c.attribute for c in (old, new)):
        return None
    if not texts_differ(old.value, new.value, old, new) or values.shared(old.values, new.values):
        return None
    if not _is_single(old, new) and not _are_labels(old, new):
        return None
    # `Asia/Taipei` and `UTC+8` may be one value in two notations.
    alike = bool(old.values) == bool(new.values) or min(size(old.value), size(new.value)) > 1
    return alike and _gives_a_name(old) and _gives_a_name(new)


def _are_labels(old: Claim, new: Claim) -> bool:
    """Any key will do if both lines give it, for one subject, a single word and no more."""
    if old.topic != new.topic or old.attribute == "status" or same_owner(old, new) != "same":
        return False
    given = (_key_and_value(claim)[1] for claim in (old, new))
    return all(" " not in value and (value.isascii() or len(value) <= 4) for value in given)


def _gives_a_name(claim: Claim) -> bool:
    """`The landlord is away` gives no landlord, and `Models: A, B` no single model."""
    if "is" in claim.cues or claim.verb:
        names = words_in(" ".join(proper_names(claim.text)))
        return not claim.value.isascii() or covered(claim.value, names) > 0
    value = trimmed(_key_and_value(claim)[1])
    return "," not in value and "、" not in value
