"""Why two lines of memory may both be right although their words clash.

The rules see only wording. Each caveat is a way in which real memory misleads them: one turns a
finding into a hint, and a hint into nothing.
"""

import re

from memlens_core.conflicts.owners import has_firm_owner, owner, same_owner, sums_up
from memlens_core.conflicts.verdict import Verdict
from memlens_core.reading.claim import Claim
from memlens_core.reading.clauses import ASIDE
from memlens_core.reading.names import proper_names
from memlens_core.reading.statements import LONGEST_LINE
from memlens_core.reading.subjects import note_name
from memlens_core.reading.wording import (
    covered,
    distinctive,
    is_code_name,
    missing,
    size,
    without,
    words_in,
)
from memlens_core.text import plain
from memlens_core.text.dates import is_day, stamp

_SHORT_LINE, _LONG_LINE = 10, 24
"""In words."""
_ITEMS = re.compile(r"[,，、;；:：|+→—()（）`和與与]| and | or ")


def in_prose(old: Claim, new: Claim, verdict: Verdict) -> bool:
    """An explanation mentions things without vouching for them, and a long line hides its ifs."""
    if "story" in old.cues | new.cues or size(new.whole) > _LONG_LINE:
        return True
    return size(old.whole) > _LONG_LINE and not _is_code(old, new, verdict)


def not_later(old: Claim, new: Claim, verdict: Verdict) -> bool:
    """A record with no date, or of the belief's own day, may be the older of the two.

    So may an undated report of a change, if the belief says how things are `now`.
    """
    if new.change and not new.line.date and "now" in old.cues:
        return True
    return new.line.logged and not old.line.logged and new.line.date in (None, old.line.date)


def other_subject(old: Claim, new: Claim, verdict: Verdict) -> bool:
    """A line holds only for what its heading names, unless it names its own subject."""
    if _is_code(old, new, verdict) or same_owner(old, new) == "same":
        return False
    if verdict.why == "taste" and old.subject:
        return False
    ours = not old.line.profile and bool(missing(owner(old), new.whole + new.around))
    if has_firm_owner(new) and not new.line.profile:
        return ours or not (size(verdict.matter) >= 2 or _is_name(new, verdict))
    # A bare key such as `Name` is the user's only where no heading could claim it.
    headed = size(verdict.matter) < 2 and not all(map(is_day, new.line.context))
    word = verdict.matter.isascii() and size(verdict.matter) < 2
    vague = (
        word and verdict.why == "ended" and not (_is_name(old, verdict) or _is_name(new, verdict))
    )
    return (ours or headed) and (vague or not distinctive(verdict.matter))


def other_topic(old: Claim, new: Claim, verdict: Verdict) -> bool:
    """A topic file, such as a guide, a report or a ticket, speaks only of its own title."""
    if old.line.path == new.line.path or _is_code(old, new, verdict):
        return False
    if verdict.why == "taste" and old.subject:
        return False
    return _is_filed_apart(old, new) or (not new.change and _is_filed_apart(new, old))


def a_reading(old: Claim, new: Claim, verdict: Verdict) -> bool:
    """A stamp, a score in a table or a figure in a report is what was measured at the time."""
    if verdict.why != "value" or not old.values:
        return False
    kind = old.values[0].kind
    if kind in ("date", "time") and old.attribute in ("", "date", "time"):
        return bool(stamp(old.line.text)) or not distinctive(verdict.matter)
    scored = old.line.kind == "row" and (kind == "number" or new.line.kind == "row")
    return not old.attribute and (scored or _in_topic_file(old))


def an_aside(old: Claim, new: Claim, verdict: Verdict) -> bool:
    """A change in brackets, or a later figure with no key, is a remark on what came before it."""
    if verdict.why == "value":
        return any("lead" not in claim.cues and not _has_key(claim) for claim in (old, new))
    return bool(new.change) and any(new.text in aside for aside in ASIDE.findall(_text(new)))


def common_word(old: Claim, new: Claim, verdict: Verdict) -> bool:
    """Any word is removed somewhere. It must be a name, or the point of a line or an item."""
    if verdict.why != "ended" or size(old.whole) <= _SHORT_LINE or _is_name(new, verdict):
        return False
    items = map(words_in, _ITEMS.split(_text(old)))
    rests = (missing(w, new.whole + new.around) for w in items if covered(verdict.matter, w) == 1)
    return all(size(without("sort", distinctive(rest))) >= 1 for rest in rests)


CAVEATS = [
    in_prose,
    not_later,
    other_subject,
    other_topic,
    a_reading,
    an_aside,
    common_word,
]


def _text(claim: Claim) -> str:
    return plain(claim.line.text[:LONGEST_LINE])


def _has_key(claim: Claim) -> bool:
    return bool(claim.topic and (claim.subject or "now" in claim.cues))


def _in_topic_file(claim: Claim) -> bool:
    line = claim.line
    return "/" in line.path and not line.logged and not line.path.endswith("/MEMORY.md")


def _is_filed_apart(one: Claim, other: Claim) -> bool:
    if not _in_topic_file(one) or sums_up(other, one):
        return False
    title = words_in(note_name(one.line.path))
    return _in_topic_file(other) or covered(title, other.whole + other.around) < 0.5


def _is_code(old: Claim, new: Claim, verdict: Verdict) -> bool:
    return all(is_code_name(verdict.matter, _text(claim)) for claim in (old, new))


def _is_name(claim: Claim, verdict: Verdict) -> bool:
    names = words_in(" ".join(proper_names(_text(claim))))
    return covered(distinctive(verdict.matter), names) == 1
