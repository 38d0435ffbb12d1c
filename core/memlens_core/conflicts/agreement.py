"""Whether one claim says what another says. To agree is a promise, so any doubt is a no."""

from memlens_core.conflicts.owners import is_kin, same_owner
from memlens_core.reading.changes import ENDINGS
from memlens_core.reading.claim import Claim
from memlens_core.reading.clauses import lex
from memlens_core.reading.lexer import Token
from memlens_core.reading.statements import LONGEST_LINE, split_key
from memlens_core.reading.wording import covered, distinctive, missing, size, without
from memlens_core.text import plain, stem, values, word_list

_AWAITED = frozenset({"future", "pending", "todo", "overdue"})
_HAPPENED = frozenset({"done", "did", "already"})
_QUALIFIERS = ("once", "brief", "scope", "habit", "done", "pending")
_LIMITS = ("over", "under", "<", ">", "≤", "≥")
_IN_USE = {"", "active", "uses", "has", "runs_on"}
"""To remove a thing, to turn it off and not to use it all say that it is not in use."""
_LASTING = ("likes", "prefers", "eats", "allergic_to", "birthday")
_FRAGMENT = 3
"""A clause with more words of its own than this is about something of its own."""


def affirms(claim: Claim) -> bool:
    """Whether its matter stands. What `was removed` does not, and what `was not removed` does."""
    if claim.change:
        return claim.change.cue not in ENDINGS
    return claim.holds or not claim.cues.isdisjoint(ENDINGS)


def present_values(claim: Claim) -> tuple[values.Value, ...]:
    """Less those that it reports as left behind, as in `from 7 to 30`."""
    left = claim.change.old_values if claim.change else ()
    return tuple(value for value in claim.values if value not in left)


def is_telling(claim: Claim) -> bool:
    """It says something of its matter, and does more than name it."""
    predicated = claim.verb or claim.change or claim.value or claim.values or not claim.holds
    stated = predicated or claim.cues & {"is", *_HAPPENED, *_AWAITED} or size(claim.words) > 2
    return bool(stated and claim.words)


def is_lasting(claim: Claim) -> bool:
    """Tastes, allergies and birthdays seldom change, so a wrong one was most likely never true."""
    return claim.verb in _LASTING or claim.attribute in _LASTING


def says(line: Claim, claim: Claim) -> bool:
    """Whether the line asserts all that the claim does, of the same subject and the same time."""
    if affirms(line) != affirms(claim) or not _same_verb(line, claim):
        return False
    figures = present_values(line) or [v for v in line.line_values if v.kind == "date"]
    if not all(values.shared([value], figures) for value in present_values(claim)):
        return False
    checks = _same_words, _same_time, _same_subject, _same_object
    return all(check(line, claim) for check in checks)


def _ends(claim: Claim) -> bool:
    return not affirms(claim) and bool(claim.change or claim.verb)


def _present_words(claim: Claim) -> str:
    change = claim.change
    left = change.old if change and change.cue not in ENDINGS else ""
    return missing(claim.words, left) if left else claim.words


def _same_words(line: Claim, claim: Claim) -> bool:
    """A heading may name the subject, but the clause itself must say the rest."""
    if claim.change and _ends(claim):
        subject, rest = claim.change.topic, claim.change.old
    elif claim.subject and "state" in claim.cues:
        subject, rest = claim.subject, ""  # the reason and the remedy are comment
    else:
        subject = claim.subject or claim.topic
        rest = missing(_present_words(claim), subject)
    own = _present_words(line)
    extra = size(missing(own, claim.whole))
    has_own = distinctive(line.subject + missing(line.topic, claim.words + claim.whole))
    fragment = not has_own and extra <= _FRAGMENT
    named = own + line.around if fragment else own
    if not (_holds(own, rest) and _holds(named, subject)):
        return False
    loose = affirms(claim) and not (line.verb or line.change) and extra > _FRAGMENT + 1
    return not loose and bool(covered(claim.words, own) or claim.values)


def _holds(content: str, wanted: str) -> bool:
    """`the backup job` is `the backup`, but `the cron job` is not just anything."""
    return not missing(without("sort", wanted) or wanted, content)


def _same_verb(line: Claim, claim: Claim) -> bool:
    verbs = {line.verb, claim.verb}
    if not affirms(claim) and _ends(line) != _ends(claim):
        return False
    if len(verbs) == 1 or verbs == {"likes", "prefers"}:
        return True
    stateless = "state" not in line.cues and "state" not in claim.cues
    return verbs <= _IN_USE and (stateless or not affirms(claim))


def _same_time(line: Claim, claim: Claim) -> bool:
    if bool(line.cues & _AWAITED) != bool(claim.cues & _AWAITED):
        return False
    lasting = line.change or "state" in line.cues
    if "was" in line.cues and not (lasting or claim.cues & {"was", *_HAPPENED}):
        return False
    ours, theirs = _qualifiers(line), _qualifiers(claim)
    if "state" in claim.cues:
        theirs = frozenset(pair for pair in theirs if pair[0] != "scope")
    if any(role == "done" for role, _ in ours):
        ours |= {("done", "")}  # what is `paid` is `done`, but not the other way round
    # A note may add the day on which a thing happened, or how often it does.
    return theirs <= ours and all(role in ("once", "habit", "done") for role, _ in ours - theirs)


def _qualifiers(claim: Claim) -> frozenset[tuple[str, str]]:
    """The words that say when or how far a clause holds: `tomorrow`, `unless`, `over`, `sent`."""
    key = split_key(plain(claim.line.text[:LONGEST_LINE]))[0] if claim.topic else ""
    found = (
        t for t in lex(f"{key} {claim.text}")[0] if t.role in _QUALIFIERS or t.sense in _LIMITS
    )
    return frozenset((token.role, _sense(token)) for token in found)


def _sense(token: Token) -> str:
    return "" if token.sense in word_list("finished") else stem(token.sense)


def _same_subject(line: Claim, claim: Claim) -> bool:
    if is_kin(line, claim):
        return False
    if line.subject and claim.subject and not (line.change or claim.change):
        # `Ana is above Bo` holds every word of `Bo is above Ana`.
        return covered(claim.subject, line.subject + line.around) >= 0.5
    named = distinctive(claim.subject or claim.topic or claim.words)
    return same_owner(line, claim) != "other" or covered(named, line.whole) == 1


def _same_object(line: Claim, claim: Claim) -> bool:
    if line.verb and claim.verb and "state" not in line.cues:
        # To like 牛肉麵 is not to like 牛肉.
        return not distinctive(missing(line.value, claim.everything + claim.whole))
    if line.verb or line.change or claim.change or line.topic:
        return True
    ours, theirs = (dict.fromkeys(side.words.split()) for side in (line, claim))
    return [word for word in ours if word in theirs] == [word for word in theirs if word in ours]
