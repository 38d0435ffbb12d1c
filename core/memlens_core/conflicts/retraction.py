"""What an edit took back, and whether another line still says it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from memlens_core.conflicts.agreement import affirms, is_lasting, is_telling, says
from memlens_core.conflicts.owners import is_kin, same_owner
from memlens_core.conflicts.scopes import scopes
from memlens_core.conflicts.weighted import Rarity, Weighted
from memlens_core.model import Passage
from memlens_core.reading.claim import Claim
from memlens_core.reading.lines import line_of
from memlens_core.reading.said import asserted
from memlens_core.reading.statements import split_key
from memlens_core.reading.wording import covered, distinctive, missing, words_in
from memlens_core.text import gist, has_cjk, plain, squeezed, terms, values
from memlens_core.text.tokens import term_set

Because = Literal["changed", "wrong"]
"""The fact has changed, or it was never true."""
Likeness = Literal["same", "likely", "possible"]
"""The same fact of the same subject; the old value on the same matter; a line worth a look."""

_NO_FACT = ("heading", "label")
_TRANSLATION = 0.8
"""The cosine from which two lines with no words in common say one thing."""
_MOST, _SOME = 0.6, 0.2
_KEY = 0.3
_SHORTEST_QUOTE = 4
_SMALL_NUMBER = 2


class Retraction:
    def __init__(self, old: Passage, new: Passage | None, rarity: Rarity) -> None:
        """`new` stands in the place of `old`, unless that was deleted."""
        new = None if new and new.superseded else new
        self.old, self.new = old, new
        was, now = (asserted(line_of(side)) if side else [] for side in (old, new))
        self.claims = _unsaid(was, now)
        self._news = _unsaid(now, was)
        before, after = scopes(old.text), scopes(new.text if new else "")
        self._is_ending = not new or bool(after.ended and not before.ended)
        kept = () if self._is_ending else after.asserted_values
        self.old_values = [v for v in before.asserted_values if not values.shared([v], kept)]
        self._new_values = [v for v in kept if not values.shared([v], before.asserted_values)]
        figures = terms(" ".join(before.text[v.start : v.end] for v in before.asserted_values))
        self._whole = Weighted(before.stated, rarity)
        self._old_words = Weighted(before.stated, rarity, {*terms(after.text), *figures})
        self._new_words = Weighted(after.stated, rarity, terms(old.text))
        self._matter = Weighted(before.stated, rarity, {*self._old_words, *figures})
        self._key = Weighted(split_key(plain(old.text))[0], rarity)

    def __bool__(self) -> bool:
        """False for a heading, and for an edit that only adds to a line or restyles it."""
        if self.old.kind in _NO_FACT or self.old.superseded:
            return False
        if self.claims or self.old_values or not self.new:
            return True
        return bool(self._old_words) and _squeezed(self.old.text) not in _squeezed(self.new.text)

    @property
    def because(self) -> Because:
        return "wrong" if any(map(is_lasting, self.claims)) else "changed"

    @property
    def old_terms(self) -> list[str]:
        """Those that any line with the old value has, if the edit put another in its place."""
        if self._is_ending:
            return []
        text = scopes(self.old.text).text
        figures = (value.figure or text[value.start : value.end] for value in self.old_values)
        return [*self._old_words] or terms(next(figures, ""))

    def likeness(
        self, passage: Passage, said: Sequence[Claim], cosine: float = 0
    ) -> Likeness | None:
        """`said` is what the passage asserts, and `cosine` how near it is to the old line."""
        if passage.superseded or passage.kind in _NO_FACT:
            return None
        found = self._likeness(passage, said, cosine)
        return None if found and self._is_told_by(passage, said) else found

    def _likeness(self, passage: Passage, said: Sequence[Claim], cosine: float) -> Likeness | None:
        telling = filter(is_telling, self.claims)
        repeats = [(ours, theirs) for theirs in telling for ours in said if says(ours, theirs)]
        if any(_is_of_the_same_one(*pair) for pair in repeats) or self._is_quoted_by(passage, said):
            return "same"
        if any(_is_another(ours, theirs) for ours in said for theirs in self.claims):
            return None
        if self._is_translated_by(passage, said, cosine):
            return "likely"
        if self.claims and all(claim.verb and is_lasting(claim) for claim in self.claims):
            return "likely" if repeats else None  # the words alone match any taste of anyone
        found = (self._by_its_words if self._is_ending else self._by_its_value)(passage)
        return found or ("possible" if repeats else None)

    def overlap(self, passage: Passage) -> float:
        """How much of the old line it has, in its own words or its headings: 1 is plenty."""
        known = _known_terms(passage)
        return self._whole.share(known) + _KEY * self._key.share(known) + self._has_old(passage)

    def is_all_of(self, said: Sequence[Claim]) -> bool:
        """Whether a line says all of it and nothing else, so that it can go too."""
        known = "".join(claim.whole + claim.around for claim in self.claims)
        if not said or _unsaid(said, self.claims) or _unsaid(self.claims, said):
            return False
        return not missing(said[0].whole, known)

    def _is_told_by(self, passage: Passage, said: Sequence[Claim]) -> bool:
        """A line that says the new thing is no copy, whatever else it has."""
        own = scopes(passage.text)
        if self._is_ending:
            return all(map(affirms, self.claims)) and self._whole.share(terms(own.ended)) > 0
        if any(says(ours, theirs) for theirs in self._news if is_telling(theirs) for ours in said):
            return True
        if self._new_values:
            return values.shared(self._new_values, own.asserted_values)
        by_verb = any(claim.verb for claim in self.claims)
        return not by_verb and self._new_words.share(terms(passage.text)) == 1

    def _is_quoted_by(self, passage: Passage, said: Sequence[Claim]) -> bool:
        """In code, an id or a chunk's `context`, where little is read, the very words count."""
        text, was = _squeezed(passage.text), _squeezed(self.old.text)
        if passage.kind == "field" and self.claims and all(map(affirms, said)):
            return any(claim.subject and _squeezed(claim.text) in text for claim in self.claims)
        unread = not (said and any(map(is_telling, self.claims)))
        same_place = passage.context[-1:] == self.old.context[-1:] or not passage.subject
        return unread and same_place and len(was) >= _SHORTEST_QUOTE and was == text

    def _is_translated_by(self, passage: Passage, said: Sequence[Claim], cosine: float) -> bool:
        if has_cjk(passage.text) == has_cjk(self.old.text) or cosine < _TRANSLATION:
            return False
        return len(self.claims) == 1 and any(
            affirms(ours) == affirms(theirs) and not values.mismatch(ours.values, theirs.values)
            for ours in said
            for theirs in self.claims
        )

    def _by_its_words(self, passage: Passage) -> Likeness | None:
        """For a line that was deleted or ended, no one part is known to be the wrong one."""
        own, known = scopes(passage.text), _known_terms(passage)
        stated, keyed = self._whole.share(term_set(own.stated)), self._key.share(known) > 0
        clash = values.mismatch(self.old_values, own.asserted_values)
        if passage.role == "belief":
            return "possible" if stated and (keyed or not clash) else None
        return "likely" if stated >= _MOST and not clash and (keyed or not self._key) else None

    def _by_its_value(self, passage: Passage) -> Likeness | None:
        if not self._has_old(passage):
            return None
        shared = self._matter.share(_known_terms(passage))
        # A note puts things in its own words, and to count it as history does no harm.
        enough = shared >= _SOME if passage.role == "belief" else shared > 0
        if enough and not _has_another_subject(passage, self.old):
            return "likely"
        small = not self._old_words and all(
            len(v.figure) in range(1, _SMALL_NUMBER + 1) for v in self.old_values
        )
        return "possible" if shared or not small else None

    def _has_old(self, passage: Passage) -> bool:
        """Whether it has the value that the edit replaced."""
        own = scopes(passage.text)
        if self._is_ending or values.shared(self.old_values, own.asserted_values):
            return not self._is_ending
        another = values.mismatch(self.old_values, own.asserted_values)
        return not another and self._old_words.share(term_set(own.stated)) >= _MOST


def _unsaid(claims: Sequence[Claim], others: Sequence[Claim]) -> list[Claim]:
    """Those that none of the others says."""
    kept = {gist(other.text) for other in others if not other.line.text.startswith("[")}
    return [c for c in claims if gist(c.text) not in kept and not any(says(o, c) for o in others)]


def _known_terms(passage: Passage) -> frozenset[str]:
    around = " ".join((*passage.context[-2:], *passage.columns))
    return term_set(scopes(passage.text).stated) | term_set(around)


@lru_cache(maxsize=2048)
def _squeezed(text: str) -> str:
    return squeezed(plain(text))


def _is_another(ours: Claim, theirs: Claim) -> bool:
    """The same thing, said of someone else."""
    alike = (bool(theirs.topic) and ours.topic == theirs.topic) or (
        bool(theirs.verb) and ours.verb == theirs.verb
    )
    return is_kin(ours, theirs) or (alike and same_owner(ours, theirs) == "other")


def _has_another_subject(one: Passage, other: Passage) -> bool:
    """A belief's heading files it under something that the other line never mentions."""
    if one.role != "belief" or line_of(one).profile or gist(one.subject) in gist(one.text):
        return False
    known = words_in(" ".join((other.text, other.subject, *other.context)))
    return bool(missing(distinctive(words_in(one.subject)), known))


def _is_of_the_same_one(ours: Claim, theirs: Claim) -> bool:
    """`Port: 80` is another port under another heading, as `the staging DB port` may be."""
    if missing(ours.topic, theirs.everything + theirs.whole):
        return False
    if ours.verb and distinctive(ours.subject) and covered(ours.subject, theirs.subject) == 1:
        return True
    return _knows(ours, theirs) and _knows(theirs, ours) and same_owner(ours, theirs) != "other"


def _knows(one: Claim, other: Claim) -> bool:
    """Whether one line names or inherits the subject that the other has from its headings."""
    if other.line.profile or (other.subject and other.verb):
        return True
    return not missing(distinctive(words_in(other.line.subject)), one.everything + one.whole)
