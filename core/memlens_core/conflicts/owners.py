"""Whether two claims are about the same person or thing."""

import re
from functools import lru_cache
from typing import Literal

from memlens_core.reading.claim import Claim
from memlens_core.reading.subjects import ASIDE, note_name
from memlens_core.reading.wording import (
    covered,
    distinctive,
    is_a,
    join,
    missing,
    without,
    words_in,
)

Match = Literal["same", "unknown", "other"]
_POSSESSIVE = re.compile("的|['’]s ")
_ROLES = ("user", "assistant")


def owner(claim: Claim) -> str:
    """The words of the subject that the line names or inherits."""
    return _owner(claim.line.subject)


def other_name(claim: Claim) -> str:
    """What a heading such as `凱莉（Kelly）`, or a profile, also calls the line's subject."""
    line = claim.line
    return _aside(line.subject, (*line.context, line.profile)) if line.subject else ""


@lru_cache(maxsize=4096)
def _aside(subject: str, titles: tuple[str, ...]) -> str:
    after = (title.partition(subject)[2] for title in titles)
    return next((words_in(found[1]) for found in map(ASIDE.match, after) if found), "")


def person(claim: Claim) -> str:
    """The subject of the clause itself, or else of its line."""
    return distinctive(claim.subject) or owner(claim)


@lru_cache(maxsize=20_000)
def _owner(subject: str) -> str:
    *first, last = words_in(subject).split() or [""]
    return distinctive(join(first) + without("sort", join([last])))


def has_firm_owner(claim: Claim) -> bool:
    """`Spending review` over a note says what was done that day, and not to whom."""
    line = claim.line
    occasion = any(is_a("occasion", title) for title in line.context if line.subject in title)
    loose = without("occasion", owner(claim)) != owner(claim)
    return bool(owner(claim)) and not (line.logged and (occasion or loose))


def role(claim: Claim) -> str:
    named = claim.subject or claim.line.profile or ("" if owner(claim) else claim.around)
    return next((known for known in _ROLES if known in named.split()), "")


def same_owner(one: Claim, other: Claim) -> Match:
    a, b = one.line, other.line
    if is_kin(one, other) or is_kin(other, one):
        return "other"
    if sums_up(one, other) or sums_up(other, one):
        return "same"
    roles = role(one), role(other)
    if all(roles):
        return "same" if roles[0] == roles[1] else "other"
    ours, theirs = owner(one), owner(other)
    we_lack, they_lack = missing(theirs, one.everything), missing(ours, other.everything)
    if covered(other_name(one), other.whole + other.around) == 1:
        they_lack = ""
    if a.path == b.path and a.context != b.context:
        # Sections of one file are parallel records, unless a line names its subject outright.
        left = distinctive(missing(one.around, other.everything))
        right = distinctive(missing(other.around, one.everything))
        if left and right and not (_names(one, other) or _names(other, one)):
            return "other"
    if _is_filed_apart(one, other) or _is_filed_apart(other, one):
        return "other"
    if a.path != b.path and _is_own_note(one, other) and _is_own_note(other, one):
        return "other"
    if (
        has_firm_owner(one)
        and has_firm_owner(other)
        and (_is_above(one, other) or _is_above(other, one))
    ):
        return "unknown"
    if (ours and not they_lack) or (theirs and not we_lack):
        return "same"
    return "other" if has_firm_owner(one) and has_firm_owner(other) else "unknown"


def sums_up(one: Claim, other: Claim) -> bool:
    """Ours is the `description:` of the other's file, or an index line that links to it."""
    line, path = one.line, other.line.path
    if line.path == path:
        return line.kind == "field" != other.line.kind and line.text.startswith("description")
    return f"{path.rpartition('/')[2]})" in line.text


def is_kin(one: Claim, other: Claim) -> bool:
    """Ours is about `小明的爸爸` or `Alice's mother`, and the other about 小明 or Alice."""
    if not (one.verb and other.verb and _POSSESSIVE.search(one.text)):
        return False
    further = missing(one.subject, other.everything + other.whole)
    return bool(distinctive(further)) and covered(person(other), one.subject) == 1


def _is_filed_apart(one: Claim, other: Claim) -> bool:
    """Our heading, such as `Database`, is no name, yet the other's heading names something else."""
    if not (one.line.context and other.line.context and one.topic and one.topic == other.topic):
        return False
    heading = words_in(one.line.context[-1])
    by_key = covered(owner(one), one.topic) == 1 and missing(heading, other.everything)
    return bool(by_key and has_firm_owner(other) and missing(owner(other), one.everything))


def _names(one: Claim, other: Claim) -> bool:
    return covered(owner(other), one.words) == 1


def _is_own_note(one: Claim, other: Claim) -> bool:
    """Its file is named for something that the other never mentions: `alice.md`, `bob.md`."""
    title = "" if one.line.logged else words_in(note_name(one.line.path))
    return bool(missing(title, other.everything + words_in(note_name(other.line.path))))


def _is_above(one: Claim, other: Claim) -> bool:
    """The other is about some part of our subject, which only its outer headings name."""
    ours, theirs = owner(one), owner(other)
    apart = missing(ours, other.whole + theirs) and missing(theirs, one.everything)
    return bool(apart) and not missing(ours, other.around)
