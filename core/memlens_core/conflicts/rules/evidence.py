"""Where no rule can read a pair, add up weak signs that a note overtakes a standing line."""

import re

from memlens_core.conflicts.matter import other_days
from memlens_core.conflicts.owners import owner, person, role, same_owner
from memlens_core.conflicts.rules.changes import has_arrived, knows_of_change, lasts
from memlens_core.conflicts.rules.tensions import is_open, tensions
from memlens_core.conflicts.verdict import PLAUSIBLE, WEAK, Verdict
from memlens_core.reading.claim import Claim
from memlens_core.reading.wording import (
    covered,
    distinctive,
    held,
    missing,
    size,
    without,
    words_in,
)

POINTS: dict[str, float] = {
    "focus known": 2.2,
    "same slot": 1.8,
    "lasting": 1.6,
    "new figure": 1.6,
    "other side": 1.3,
    "ended whole": 1.1,
    "task covered": 1.1,
    "said done": 0.9,
    "denies": 0.6,
    "finishes": 0.6,
    "same key": 0.6,
    "subject named": 0.5,
    "key covered": 0.4,
    "other figure": 0.3,
    "from now on": 0.3,
    "rival": 0.3,
    "old covered": 0.2,
    "one word apart": 0.2,
    "ends": 0.2,
    "other thing": -0.4,
    "subject unnamed": -0.5,
    "strange focus": -0.6,
    "story": -0.6,
    "other task": -0.6,
    "both differ": -0.8,
    "other owner": -1.0,
    "part": -1.1,
    "old aside": -1.2,
    "long": -1.4,
    "nothing to replace": -1.4,
    "stranger": -1.7,
    "long note": -1.7,
    "keyed note": -1.8,
    "old event": -2.4,
    "old dated": -3.1,
    "other section": -4.5,
}
"""What each sign is worth at full strength; one that is not listed is worth nothing.

From a logistic regression on the labelled cases, with real notes as further look-alikes.
"""
_ENOUGH, _SUSPICIOUS = 1.6, -0.4
_PART = re.compile("的|[裡里上]|'s | (?:from|of|on|in) ")
_CLOSE, _CLOSE_POINTS = 0.45, 3
_SELF_EVIDENT = {"same slot", "same key", "rival", "other side"}
"""Tensions that show by themselves that two claims are on one matter."""
_VERDICTS = {
    "finishes": Verdict("superseded", "done"),
    "ends": Verdict("superseded", "ended"),
    "new figure": Verdict("superseded", "changed"),
    "switches": Verdict("superseded", "changed"),
    "from now on": Verdict("superseded", "near", WEAK),
    "other side": Verdict("contradiction", "sides"),
    "denies": Verdict("contradiction", "denied"),
}


def weighed(old: Claim, new: Claim, closeness: float) -> Verdict | None:
    found = signs(old, new, closeness)
    score = sum(POINTS.get(sign, 0) * strength for sign, strength in found.items())
    # Likeness of meaning tells a topic and not a disagreement, so it can only make a hint.
    if not found or score + _CLOSE_POINTS * found["close"] < _SUSPICIOUS:
        return None
    verdict = _VERDICTS.get(next(iter(found)), Verdict("contradiction", "value"))
    margin = min(score - _ENOUGH, 3) / 20
    return verdict.at_most(round(PLAUSIBLE + margin, 3) if margin >= 0 else WEAK)


def signs(old: Claim, new: Claim, closeness: float) -> dict[str, float]:
    """Each with its strength from 0 to 1. Empty unless the two pull against each other."""
    found = dict.fromkeys(tensions(old, new), 1.0) if _may_overtake(old, new) else {}
    if not found:
        return {}
    close = min(max(closeness - _CLOSE, 0) / 0.3, 1)
    matter = _matter(old, new)
    if not (matter.pop("shared") or close or found.keys() & _SELF_EVIDENT or _is_headed(old, new)):
        return {}
    if "finishes" in found:
        matter["other task"] = matter["other thing"]
        matter["said done"] = bool(new.cues & {"done", "already", "state"})
        matter["task covered"] = matter["old covered"]
    if "one word apart" in found:
        del matter["both differ"]
    if "switches" in found:
        matter["nothing to replace"] = not distinctive(missing(old.words, new.whole + new.around))
    if "ends" not in found:
        del matter["ended whole"]
    return {**found, "close": close, **matter, **_manner(old, new)}


def _may_overtake(old: Claim, new: Claim) -> bool:
    a, b = old.line, new.line
    if a.logged or not b.logged or old.change or "heading" in (a.kind, b.kind):
        return False
    if (a.date and b.date and a.date >= b.date) or _are_user_and_agent(old, new):
        return False
    if knows_of_change(old) or "same" in new.cues or "todo" in new.cues or other_days(old, new):
        return False
    if a.text.startswith(("[x]", "[X]")) or (new.change and has_arrived(old, new.change)):
        return False
    return lasts(old, new)


def _are_user_and_agent(old: Claim, new: Claim) -> bool:
    return {role(old), role(new)} == {"user", "assistant"}


def _is_headed(old: Claim, new: Claim) -> bool:
    """`每月 18,000 元` says what it is only by its heading, which the note names."""
    return bool(old.values and new.values) and covered(owner(old), _focus(new)) >= 0.5


def _telling(content: str) -> str:
    return without("sort", without("errand", content))


def _focus(claim: Claim) -> str:
    """What the news is of. `…，昨天退掉了` leaves that to the rest of the line."""
    change = claim.change
    if change and change.attribute == "employer":
        return _telling(change.topic)
    named = (change.old or change.topic) if change else claim.topic
    return _telling(named) or _telling(claim.words) or _telling(claim.whole)


def _section(claim: Claim) -> str:
    """The words of the headings below a note's title."""
    return without("occasion", distinctive(words_in(" ".join(claim.line.context[1:]))))


def _matter(old: Claim, new: Claim) -> dict[str, float]:
    """How far the two are about one thing."""
    known, told = old.whole + old.around, new.whole + new.around
    # That two lines name one person says little: it is the rest that must meet.
    who, whose = person(old), same_owner(old, new)
    ours = _telling(missing(old.words, who)) or _telling(old.words) or _telling(old.around)
    if old.topic and new.topic:
        ours = _telling(old.topic) or ours
    focus = _focus(new)
    strange = missing(focus, known)
    actor = _telling(distinctive(new.change.topic if new.change else new.subject))
    elsewhere = bool(missing(_section(new), known))
    spelt_out = size(ours) >= 2 and bool(distinctive(ours)) and not missing(ours, new.whole)
    return {
        "other section": (elsewhere and not spelt_out) * (1 - covered(ours, told) / 2),
        "old dated": bool(old.line.date) and not spelt_out,
        "other thing": bool(missing(ours, told)) and bool(missing(_telling(new.words), known)),
        "stranger": size(missing(actor, known)) >= 1,
        "part": bool(_PART.search(new.text)) and size(strange) >= 1,
        "shared": min(size(held(ours, new.whole)), 2) / 2,
        "old covered": covered(ours, told),
        "key covered": covered(old.topic, told) == 1,
        "focus known": covered(focus, known),
        "ended whole": not strange and covered(focus, old.whole) > 0,
        "strange focus": min(size(distinctive(strange)), 3) / 3,
        "both differ": bool(strange and missing(ours, told)),
        "subject named": covered(who, told) == 1,
        "subject unnamed": bool(who) and covered(who, told) < 0.5,
        "other owner": whose == "other",
    }


def _manner(old: Claim, new: Claim) -> dict[str, float]:
    """How far one states a fact and the other gives lasting news."""
    return {
        "lasting": "now" in new.line_cues,
        "old event": old.passing and not is_open(old),
        "old aside": "lead" not in old.cues,
        "story": "story" in old.cues or "story" in new.cues,
        "long": min(max(size(old.whole) - 6, 0) / 8, 1),
        "long note": min(max(size(new.whole) - 8, 0) / 8, 1),
        "keyed note": bool(new.topic) and "is" not in new.cues and not new.verb,
    }
