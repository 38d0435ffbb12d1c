"""What the rules for a reported change share: whether it reaches a claim at all."""

from dataclasses import replace

from memlens_core.conflicts.owners import other_name, owner, same_owner
from memlens_core.conflicts.verdict import WEAK, Verdict
from memlens_core.reading.changes import CHANGES
from memlens_core.reading.claim import Claim, ReportedChange
from memlens_core.reading.wording import covered, distinctive, held, missing, size, without
from memlens_core.text import values


def reported(claim: Claim) -> ReportedChange | None:
    """Its change. `Turned off the digest` and `已經不用 Redis` end a thing as `removed` does."""
    if change := claim.change:
        named = change.new and change.new_values  # "upgraded to Node 22" is about Node
        return (
            replace(change, topic=change.topic + change.new)
            if named and not change.topic
            else change
        )
    if claim.holds or ("rule" in claim.cues and "now" not in claim.cues):
        return None
    if claim.verb == "active" and claim.cues.isdisjoint(("is", "not", "missed")):
        where = missing(claim.words, claim.subject + claim.value) if claim.value else ""
        return ReportedChange("gone", where, without("field", claim.value or claim.words))
    if claim.verb in ("uses", "takes", "has") and claim.cues & {"now", "already"}:
        return ReportedChange("quit", claim.subject, claim.value)
    return None


def unheard(old: Claim, new: Claim) -> ReportedChange | None:
    """The change that the new claim reports, if the old one stands and has not heard of it."""
    change = reported(new)
    if not change or old.change or not old.holds or old.passing or has_arrived(old, change):
        return None
    if old.line.is_title or new.line.is_title or "todo" in old.cues | new.cues:
        return None
    if old.line.text.startswith(("[x]", "[X]")):
        return None
    stative = {"switch"} & old.cues  # "capped at 50 MB" was not read as a change
    return None if (old.line_cues - stative) & {*CHANGES, "over", "past", "undo"} else change


def has_arrived(old: Claim, change: ReportedChange) -> bool:
    """The line already holds the new value."""
    named = bool(change.new) and not missing(change.new, old.whole)
    said = named or values.shared(old.values, change.new_values)
    return said and not values.mismatch(old.values, change.new_values)


def overtaken(old: Claim, new: Claim, why: str, matter: str, *, firm: bool = True) -> Verdict:
    """One cancelled lesson leaves the weekly lesson standing, and a trial may be taken back."""
    weekly = any(value.kind == "weekday" for value in old.values)
    one_off = "brief" in new.cues or (weekly and "once" in new.cues and "now" not in new.line_cues)
    one_off = one_off or ("habit" not in new.cues and any(v.kind == "times" for v in new.values))
    lasts = not (one_off or new.line.undone or "undo" in new.line_cues)
    verdict = Verdict("superseded", why, matter=matter)
    return verdict if firm and lasts else verdict.at_most(WEAK)


def lacking(old: Claim, content: str) -> str:
    """What neither the line nor its headings hold."""
    return without("sort", missing(without("sort", content), old.whole + old.around))


def mentions(old: Claim, thing: str) -> float:
    """How much of the thing the line holds, provided that the claim's own words hold some."""
    thing = without("sort", thing)
    if size(distinctive(held(thing, old.words))) < 1:
        return 0
    return 1 - size(distinctive(lacking(old, thing))) / size(thing)


def happened_to(old: Claim, new: Claim, change: ReportedChange) -> bool | None:
    """Whether the change happened to the claim's subject. None if the lines do not tell."""
    if named := without("sort", distinctive(change.topic)):
        absent = size(lacking(old, named))
        return True if not absent else None if absent <= size(named) / 2 else False
    return {"same": True, "other": False}.get(same_owner(old, new))


def is_theirs(old: Claim, new: Claim, change: ReportedChange) -> bool:
    """Whether the one who moved or resigned is the claim's own subject, and not their friend."""
    who = without("sort", distinctive(old.subject or old.topic)) or owner(old)
    if mover := distinctive(change.topic):
        named = covered(who, change.topic) == 1 or covered(mover, other_name(old)) == 1
        return named and size(missing(mover, old.everything)) < 1
    if "user" in change.topic.split() or "self" in new.cues:
        return "user" in old.everything.split()
    return not change.topic and covered(who, new.around) == 1
