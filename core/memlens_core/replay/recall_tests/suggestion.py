"""The recall test that would keep an edit in place."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from memlens_core.model import Passage
from memlens_core.replay.outcome import Replay
from memlens_core.replay.recall_tests.file import RecallTest
from memlens_core.replay.rewrites import rewrites
from memlens_core.text.diff import blocks
from memlens_core.text.phrases import Unit, readable, says, units
from memlens_core.text.secrets import MASK

_AROUND = 6
_LONGEST = 16
_SHORTEST = 3
_MOST_PHRASES = 3


def suggest(replay: Replay, mask: Callable[[str], str]) -> RecallTest:
    """Short phrases, so that a copy within another sentence is caught, and the old statement."""
    query = replay.after.pack.query
    changed = [(r.old, r.new) for r in replay.retractions] or rewrites(replay.change)
    pairs = [(_said(old, mask), _said(new, mask)) for old, new in changed]
    written = "\n".join(new for _, new in pairs)
    recalled = [line.text for line in replay.after.prompt.lines]
    must: list[str] = []
    must_not: list[str] = []
    for old, new in pairs:
        must_not += [p for p in _phrases(old, new, query) if not says(written, p)][:1]
        fresh = (p for p in _phrases(new, old, query) if not says(old, p))
        must += [p for p in fresh if any(says(line, p) for line in recalled)][:1]
    # History stays, so a phrase of it would fail the test for ever.
    history = [copy.passage.text for copy in replay.copies if copy.is_history(replay.because)]
    must_not = [p for p in must_not if not any(says(text, p) for text in history)]
    test = RecallTest(query, _distinct(must), _distinct(must_not))
    was, now = (" ".join(side.split()) for side in pairs[0]) if replay.retractions else ("", "")
    if not units(was) or MASK in was + now:
        return test
    subject = replay.retractions[0].old.subject
    about = "" if subject in was else subject
    return replace(
        test, was=was, now=now if units(now) else "", about=about, because=replay.because
    )


def _said(passage: Passage | None, mask: Callable[[str], str]) -> str:
    """Masked, since the tests file is likely to be committed."""
    if passage is None or passage.superseded or passage.kind == "meta":
        return ""
    return readable(mask(passage.text))


def _phrases(text: str, other: str, query: str) -> list[str]:
    """Pieces of the text around where it differs; first those that speak to the query."""
    own, asked = units(text), {unit.key for unit in units(query)}

    def worth(piece: list[Unit]) -> tuple[int, int]:
        return len(asked & {unit.key for unit in piece}), len(piece)

    pieces = sorted(_pieces(own, units(other)), key=worth, reverse=True)
    phrases = (text[piece[0].start : piece[-1].end] for piece in pieces)
    return [phrase for phrase in phrases if MASK not in phrase and "\n" not in phrase]


def _pieces(own: list[Unit], other: list[Unit]) -> Iterator[list[Unit]]:
    for a, b, _, _ in blocks([u.key for u in own], [u.key for u in other]) if own else ():
        # Where the other side only added words, the words on either hand stand for the place.
        changed = range(a, b) if b > a else range(max(0, a - 1), min(len(own), a + 1))
        for clause, group in groupby(changed, key=lambda n: own[n].clause):
            numbers = list(group)
            near = range(max(0, numbers[0] - _AROUND), min(len(own), numbers[-1] + 1 + _AROUND))
            kept = [n for n in near if own[n].clause == clause][:_LONGEST]
            start, stop = kept[0], kept[-1] + 1
            if len(kept) < _SHORTEST or not any(own[n].key.isalpha() for n in kept):
                start, stop = _with_neighbour(own, start, stop)
            yield own[start:stop]


def _with_neighbour(own: list[Unit], start: int, stop: int) -> tuple[int, int]:
    """A bare value could turn up anywhere, so it takes its key along: the clause before."""
    if start:
        before = range(max(0, start - _AROUND), start)
        return next(n for n in before if own[n].clause == own[start - 1].clause), stop
    after = [n for n in range(stop, len(own))[:_AROUND] if own[n].clause == own[stop].clause]
    return start, after[-1] + 1 if after else stop


def _distinct(phrases: list[str]) -> tuple[str, ...]:
    """Less any that a shorter one covers."""
    kept: list[str] = []
    for phrase in sorted(phrases, key=len):
        if not any(says(phrase, shorter) for shorter in kept):
            kept.append(phrase)
    return tuple(kept[:_MOST_PHRASES])
