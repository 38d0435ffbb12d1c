"""The ways in which a later claim may pull against a standing one, whatever the two are about."""

from collections.abc import Iterator

from memlens_core.conflicts.matter import periods_differ, scoped, texts_differ
from memlens_core.reading import values
from memlens_core.reading.changes import CHANGES, ENDINGS
from memlens_core.reading.claim import Claim
from memlens_core.reading.sides import KINDS, flipped
from memlens_core.reading.wording import covered, distinctive, missing, rivals, size, without
from memlens_core.text import word_map

_ALIKE = {"host": "home", "job": "employer"}
_REPORTS = {"done", "did", "already", "once", "now"}
_UNFINISHED = {"not", "pending", "missed", "todo", "future"}
_MANY = ("likes", "eats", "has", "allergic_to", "speaks", "plays", "supports", "needs", "takes")
"""One can like or own any number of things."""


def slot(claim: Claim) -> str:
    """The attribute that it gives or changes."""
    attribute = claim.change.attribute if claim.change else claim.attribute
    return _ALIKE.get(attribute, attribute)


def tensions(old: Claim, new: Claim) -> Iterator[str]:
    """Most telling first."""
    change = new.change
    if is_open(old):
        mended = new.verb == "working" or bool(new.cues & _REPORTS)
        if new.holds and mended and not new.line_cues & _UNFINISHED and _is_same_month(old, new):
            yield "finishes"
        if "todo" in old.cues:
            return
    if old.holds and _ends(new) and "not" not in old.line_cues and not _is_anothers(old, new):
        yield "ends"
    if old.holds and new.holds and _figures_differ(old, new):
        moved = change or new.line_cues & {*CHANGES, "now"} or new.cues >= {"to", "did"}
        if moved or _is_stated(new):
            yield "new figure" if moved else "other figure"
    elif old.holds and new.holds and periods_differ(old, new):
        yield "new figure" if change or "now" in new.cues or old.topic else "other figure"
    elif old.holds and change and change.cue not in ENDINGS and _may_switch(old, new):
        yield "switches"
    occasion = new.passing or scoped(old, new) or "once" in new.line_cues or "done" in new.cues
    habitual = not occasion or "now" in new.line_cues
    sides = (side for side in old.sides if side.lstrip("-") not in KINDS)
    if (habitual or new.change) and any(flipped(side) in new.sides for side in sides):
        yield "other side"
    if habitual and old.holds != new.holds and not change and _is_same_deed(old, new):
        yield "denies"
    if old.holds and new.holds:
        yield from _alternatives(old, new)
    if "now" in new.cues and missing(new.words, old.everything):
        yield "from now on"


def _is_same_deed(old: Claim, new: Claim) -> bool:
    """The denial is of what the other says, and not of something else about the same person."""
    ours, theirs = (missing(c.words, c.subject) or c.words for c in (old, new))
    hidden = (old if old.holds else new).line_cues & {"not", "scope"}
    verbs = old.verb, new.verb
    if hidden or (any(verb in _MANY for verb in verbs) and not all(verbs) and "has" not in verbs):
        return False
    return min(covered(ours, new.whole), covered(theirs, old.everything)) >= 0.4


def _is_same_month(task: Claim, report: Claim) -> bool:
    """June's tablet is not ticked off by the one that was given in March."""
    return word_map("months").keys().isdisjoint(missing(task.words, report.whole).split())


def is_open(claim: Claim) -> bool:
    waiting = claim.line_cues & {"pending", "todo"} and "done" not in claim.line_cues
    lacking = claim.cues >= {"missed", "undated"}  # 未接入
    return bool(waiting) or lacking or (claim.verb == "working" and not claim.holds)


def _may_switch(old: Claim, new: Claim) -> bool:
    """A change that says nothing of what it changed, as in `改煎了鮭魚`, ends no taste or name."""
    return old.attribute != "name" and (old.verb != "likes" or "now" in new.line_cues)


def _ends(claim: Claim) -> bool:
    if claim.change:
        return claim.change.cue in ENDINGS
    over = claim.verb == "active" or bool(claim.cues & {"already", "now"})
    return not claim.holds and over and "missed" not in claim.cues


def _is_anothers(old: Claim, new: Claim) -> bool:
    """What a friend gives up, or what ends in one place only, is no loss to the old claim."""
    quitter = new.change.topic if new.change and new.change.cue == "quit" else ""
    if slot(new) == "employer" != slot(old) and old.words.startswith(quitter):
        return True  # one who resigns loses only the job
    stranger = distinctive(old.subject) and size(distinctive(missing(quitter, old.everything))) >= 1
    return bool(stranger) or ("scope" in new.cues and "now" not in new.cues)


def _is_stated(claim: Claim) -> bool:
    """It gives the figure as how things are, and not as a reading of the day."""
    dated = any(value.kind == "date" for value in claim.values)
    general = claim.topic or claim.verb or claim.cues & {"habit", "rule"} or dated
    return bool(general) and not claim.cues & {"did", "pending"}


def _figures_differ(old: Claim, new: Claim) -> bool:
    theirs = new.change.new_values if new.change and new.change.new_values else new.values
    clash = values.mismatch(old.values, theirs)
    if not clash or values.shared(clash[1:], old.line_values):
        return False
    return bool(new.change) or not values.shared(clash[:1], new.line_values)


def _describes(claim: Claim) -> bool:
    """`The landlord is away` gives no landlord, where `The landlord is Mr Patel` does."""
    said = claim.text.partition(" is ")[2]
    return claim.text.isascii() and bool(said) and not any(w[0].isupper() for w in said.split()[:2])


def _alternatives(old: Claim, new: Claim) -> Iterator[str]:
    """The new claim puts something else where the old one has its value."""
    value = new.change.new if new.change else new.value
    if new.change and slot(new) == "owner" and old.verb in ("has", "manages"):
        yield "same slot"
    bare = all(size(c.value) <= 2 and size(c.whole) <= size(c.words) + 2 for c in (old, new))
    same_key = bare and size(old.topic) >= 1.5 and covered(new.topic, old.topic) == 1
    if (slot(old) and slot(old) == slot(new)) or (same_key and not slot(old) and not new.verb):
        differ = texts_differ(old.value, value, old, new)
        if new.change and differ is not False:
            yield "same slot"
        elif differ and bool(old.values) == bool(new.values) and not _describes(new):
            yield "same slot" if slot(old) else "same key"
    ours, theirs = missing(old.words, new.whole), missing(new.words, old.whole + old.around)
    if rivals(ours) & rivals(theirs):
        yield "rival"
    if not (new.change or new.passing or _describes(new) or {old.verb, new.verb} & {*_MANY}):
        yield from _substitutions(old, new, missing(ours, new.around), theirs)


def _substitutions(old: Claim, new: Claim, ours: str, theirs: str) -> Iterator[str]:
    """One sentence twice, with a word or two exchanged: `window seats` and `aisle seats`."""
    ours, theirs = without("sort", ours), without("sort", theirs)
    exchanged = max(size(ours), size(theirs))
    alike = ours.isascii() == theirs.isascii() and bool(old.values) == bool(new.values)
    framed = old.subject == new.subject and size(old.words) - size(ours) >= 1
    if ours and theirs and exchanged <= 2 and alike and framed:
        bare = all(size(c.whole) <= size(c.words) + 2 for c in (old, new))
        alone = bare and exchanged <= 1.5 and old.verb == new.verb and size(old.words) >= 2
        yield "one word apart" if alone else "swaps a word"
