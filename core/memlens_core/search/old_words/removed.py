"""Which words an edit removed: values, names and phrases, found by comparing the two lines."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memlens_core.graph.lexer import CONTENT, aligned, roles, tokens
from memlens_core.graph.spotting import spotted
from memlens_core.graph.statements import clauses, sentences, split_key
from memlens_core.model import Edge, Passage
from memlens_core.search.old_words.rewording import swaps
from memlens_core.text import content_terms, has_cjk, values
from memlens_core.text.phrases import readable, says, units
from memlens_core.text.values import Value

_CODE = re.compile(r"[A-Za-z\d~.]\w*(?:[-_./:@]+\w+)+|[A-Za-z]+\d\w*|\w*[a-z][A-Z]\w+", re.ASCII)
_HYPHENATED = re.compile(r"[A-Za-z]+-[a-z]+|\d+-[a-z]+|e\.g|i\.e")
_PHRASE_WORDS, _PHRASE_CHARACTERS = 3, 5
_LONG_FIGURE = 4
_LONGEST_LINE = 4000


class OldWords(NamedTuple):
    text: str
    is_distinctive: bool
    """It means one thing anywhere. Other words count only beside the same subject."""
    figure: Value | None = None
    replacement: str = ""
    statement: str = ""
    """Its clause, with the key if the clause says little alone."""
    sentence: str = ""


def figures_in(text: str) -> list[Value]:
    return [value for value in values.values(aligned(text)) if value.kind != "onset"]


def old_words(old: Passage, new: Passage | None, edges: Sequence[Edge]) -> list[OldWords]:
    """`edges` are those that the old line stated, and the new one does not."""
    before, after = (readable(side.text[:_LONGEST_LINE]) if side else "" for side in (old, new))
    changes = [(swap.start, swap.start + len(swap.was), swap.now) for swap in swaps(before, after)]
    ticked = before.startswith("[ ]") and not after.startswith("[ ]")
    key, found, at = split_key(before)[0], [], 0
    tastes = [edge.object for edge in edges if not edge.key]
    for sentence in sentences(before):
        at = before.index(sentence, at)
        for start, end in clauses(sentence):
            clause = sentence[start:end].strip(" |[]*-")
            if not units(clause) or (says(after, clause) and not ticked):
                continue
            if not new and (clause == key or (tastes and not any(t in clause for t in tastes))):
                continue
            cuts = [
                (a - at, b - at, now) for a, b, now in changes if a < at + end and b > at + start
            ]
            stretches = [(max(a, start), min(b, end), now) for a, b, now in cuts if new]
            own = [w for cut in stretches for w in _removed(sentence, *cut, after)]
            if not own and (not new or ticked or edges or not _is_kept(clause, after)):
                whole = clause.removeprefix(old.subject).strip() if old.subject else clause
                own = [OldWords(whole or clause, False)]
                own += [] if new or tastes else _within(sentence, start, end, "")
            whole_row = old.kind == "row"
            said = len(content_terms(clause)) > len(content_terms(own[0].text)) + 1 if own else True
            statement = sentence if whole_row else clause if said or tastes else f"{key} {clause}"
            found += [w._replace(statement=statement, sentence=f"{key} {sentence}") for w in own]
    return list({words.text: words for words in reversed(found)}.values())[::-1]


def _is_kept(clause: str, after: str) -> bool:
    """The new line has all its words, and no denial that it lacked."""
    denies = "not" in roles(tokens(aligned(after))) - roles(tokens(aligned(clause)))
    return not denies and {u.key for u in units(clause)} <= {u.key for u in units(after)}


def _removed(text: str, start: int, end: int, now: str, after: str) -> Iterator[OldWords]:
    """What stands for one stretch that gave way to `now`."""
    replacement = now if roles(tokens(aligned(now))) & {*CONTENT, "state"} and now[1:] else ""
    found = [w._replace(replacement=replacement) for w in _within(text, start, end, after)]
    yield from found
    stretch = text[start:end].strip()
    if any(w.figure or stretch in w.text for w in found) or _is_long(stretch):
        return
    if not roles(tokens(aligned(stretch))) & {*CONTENT, "state", "done", "pending"}:
        return
    # One Chinese character is half a word, whose other half is on one side of it.
    halves = (text[max(start - 1, 0) : end], text[start : end + 1])
    for words in halves if len(stretch) == 1 and has_cjk(stretch) else [stretch]:
        if len(words.strip()) > 1 and not says(after, words):
            yield OldWords(words, False, replacement=replacement)


def _within(text: str, start: int, end: int, after: str) -> Iterator[OldWords]:
    """The figures, names and phrases that reach into the stretch, less those that `after` keeps."""
    # A path or a list, and also each of its parts.
    matches = (*_CODE.finditer(text), *_CODE.finditer(text.replace("/", " ")))
    codes = [m for m in matches if m.start() < end and m.end() > start]
    names = [m[0] for m in codes if re.search("[A-Za-z]", m[0]) and not _HYPHENATED.fullmatch(m[0])]
    for value in figures_in(text):
        written = text[value.start : value.end]
        if (
            value.start < end
            and value.end > start
            and not values.shared([value], figures_in(after))
        ):
            is_long = value.kind == "number" and len(value.figure) >= _LONG_FIGURE
            yield OldWords(written, is_long and not re.fullmatch(r"20\d\d", written), value)
    # A person is still there when a fact is no longer theirs, as is what a long stretch mentions.
    if after and not _is_long(text[start:end]):
        spots = (s for s in spotted(text, False).spots if s.marked and s.type != "person")
        names += [spot.name for spot in spots if spot.name in text[start:end]]
    for words in (*names, *_phrases(text[start:end])):
        if not says(after, words):
            yield OldWords(words, True)


def _phrases(text: str) -> Iterator[str]:
    """Each shortest run of words that is too long to recur by chance."""
    found = [unit for unit in units(text) if content_terms(text[unit.start : unit.end])]
    for at, first in enumerate(found):
        runs = (text[first.start : last.end] for last in found[at : at + _PHRASE_CHARACTERS])
        if phrase := next(filter(_is_long, runs), None):
            yield phrase


def _is_long(text: str) -> bool:
    words = [text[u.start : u.end] for u in units(text) if content_terms(text[u.start : u.end])]
    characters = sum(map(has_cjk, words))
    return characters / _PHRASE_CHARACTERS + (len(words) - characters) / _PHRASE_WORDS >= 1
