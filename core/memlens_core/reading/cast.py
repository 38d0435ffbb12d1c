"""The names that recur. One file gives sightings; only the whole workspace can judge them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memlens_core.model import Document, Entity, Passage, Span
from memlens_core.reading.ids import INFERRED, name_key
from memlens_core.reading.proper import is_coined, is_common, is_everyday, new_words
from memlens_core.text import CJK, fold, has_cjk, word_map

_LONGEST_LINE = 2000
_CODE = re.compile(r"`([^`]*)`")
_ADDRESS = re.compile(r"\]\([^()\s]*\)|(?<![!-~])[!-~]*?(?:://|@|\w/\w+/|[~.]/)[!-~]*")
_WORD = r"[A-Za-z][A-Za-z0-9]*+(?:\.js)?(?:-[A-Za-z0-9]++(?:\.\d++)?)*+"
_WORDS = re.compile(rf"(?<![\w./\\$#<-]){_WORD}(?![\w\\=]|[./]\w|\(\))", re.ASCII)
_SLUG = re.compile(r"[a-z][a-z0-9]+(?:-[a-z][a-z0-9]*){0,3}")
_AMID = re.compile(rf"(?:\b[a-z]+,? |[{CJK}][ ，、]?)$")
_GOES_ON = re.compile(rf" ?[{CJK}]|['’]s\b| [a-z]")
_NEXT = re.compile(rf" ?([A-Za-z]+|[{CJK}]{{1,3}})")
_ACRONYM = re.compile(r"[A-Z]+|[A-Z][a-z][A-Z]")
_NO_NAME = re.compile(
    r"[A-Za-z]{1,2}[-\d.]*|.*\d{3}.*"  # P1, ERR-20260309
    r"|.*-[a-z]+|[A-Z]+s"  # Linux-based, PDFs
    r"|[a-z]{2,}[A-Z][a-z]\w*|[a-z]{4,}[A-Z]+"  # a key in code, but not iCloud or macOS
)


class Sighting(NamedTuple):
    """How one file uses one name."""

    path: str
    line: int
    key: str
    name: str
    coined: bool
    seen: int
    """Times that it is written as a name might be, if only because it opens a line."""
    marked: int
    """Those of them in which only a name would be so written."""
    lower: int
    """Times that it is written as a common word."""
    type: str


class _Use(NamedTuple):
    name: str
    coined: bool
    marked: bool
    type: str = ""


def sightings(document: Document) -> list[Sighting]:
    uses: dict[str, list[tuple[int, _Use]]] = defaultdict(list)
    lower: Counter[str] = Counter()
    for passage in document.passages:
        if passage.kind not in ("code", "meta", "field"):
            for use in _uses(passage, lower):
                uses[name_key(use.name)].append((passage.span.line, use))
    found = []
    for key, places in uses.items():
        lines, own = zip(*places, strict=True)
        name, kind = _commonest(use.name for use in own), _commonest(use.type for use in own)
        counts = len(own), sum(use.marked for use in own), lower[key]
        coined = all(use.coined for use in own)
        found.append(Sighting(document.path, lines[0], key, name, coined, *counts, kind))
    return found


def judge(found: Sequence[Sighting]) -> Entity | None:
    """The entity that these sightings of one name show, if they show one."""
    marked = sum(s.marked for s in found)
    lower = sum(s.lower for s in found)
    files = sum(s.marked > 0 for s in found)
    name = _commonest(s.name for s in found for _ in range(s.seen))
    kind = _commonest(s.type for s in found)
    typed = bool(kind) and sum(s.type == kind for s in found) >= max(2, len(found) / 5)
    if _ACRONYM.fullmatch(name):
        real = typed  # most are a trade's terms
    elif has_cjk(name) or name.islower():
        real = files >= 3
    elif all(s.coined for s in found):
        real = marked >= (1 if len(found) > 2 else 2 if len(found) > 1 else 3) and marked > lower
    else:
        real = marked >= max(2 if files > 1 else 3, lower, sum(s.seen for s in found) / 10)
    if not real:
        return None
    first = min(found, key=lambda s: ("/" in s.path, s.path))
    span = Span.at(first.path, first.line)
    return Entity(INFERRED + first.key, name, kind if typed else "thing", span, inferred=True)


def recurring(found: Iterable[Sighting]) -> dict[str, Entity]:
    """By name key."""
    groups: dict[str, list[Sighting]] = defaultdict(list)
    for sighting in found:
        groups[sighting.key].append(sighting)
    return {key: entity for key, group in groups.items() if (entity := judge(group))}


def _commonest(values: Iterable[str]) -> str:
    counts = Counter(filter(None, values))
    return max(counts, key=counts.__getitem__, default="")


def _uses(passage: Passage, lower: Counter[str]) -> Iterator[_Use]:
    text = passage.text[:_LONGEST_LINE]
    for code in _CODE.findall(text):
        if _SLUG.fullmatch(code) and ("-" in code or is_coined(code)) and len(code) > 3:
            yield _Use(code, True, True)
    text = _ADDRESS.sub(" ¶ ", _CODE.sub("¶", text)).replace("**", "")
    if has_cjk(text):
        for word, end in new_words(text):
            yield _Use(word, True, True, _type_after(text, end))
    for run in _capitalised(text, lower):
        yield from _names_in(run, text, titled=passage.kind in ("heading", "label"))


def _capitalised(text: str, lower: Counter[str]) -> list[list[re.Match[str]]]:
    """Runs of words with capitals. The other words are counted."""
    runs: list[list[re.Match[str]]] = []
    for word in _WORDS.finditer(text):
        if word[0].islower():
            lower[word[0]] += 1
        elif runs and text[runs[-1][-1].end() : word.start()] == " ":
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _names_in(run: list[re.Match[str]], text: str, *, titled: bool) -> Iterator[_Use]:
    """Amid a sentence the whole run is a name. Elsewhere, only its coined words surely are."""
    amid = _AMID.search(text[max(run[0].start() - 20, 0) : run[0].start()]) is not None
    whole = len(run) == 1 and not text[: run[0].start()].strip() and not text[run[0].end() :]
    words = list(run)
    while words and _is_filler(words[-1][0]) and not (amid and _completes(words)):
        words.pop()
    while words and _is_filler(words[0][0]):
        words.pop(0)
    if not words:
        return
    if 1 < len(words) < 4 and not any(_is_filler(word[0]) for word in words[:-1]):
        name = text[words[0].start() : words[-1].end()]
        yield _Use(name, False, amid and not titled, _type_after(text, words[-1].end()))
        if amid and not titled:
            return
    for word in words:
        if not _is_filler(word[0]):
            coined = any(map(_is_coined_part, word[0].split("-")))
            in_prose = amid or _GOES_ON.match(text, word.end()) is not None
            surname = len(words) > 1 and word is words[-1] and word[0].istitle()
            if coined:
                marked = whole or (in_prose and not (surname and not _is_deed(words[-2][0])))
            else:
                marked = amid and len(words) == 1 and word is run[0] and not titled
                marked = marked and not (_is_deed(word[0]) or is_everyday(word[0]))
            if coined or "-" not in word[0]:
                yield _Use(word[0], coined, marked, _type_after(text, word.end()))


def _completes(words: list[re.Match[str]]) -> bool:
    """The plain last word of `Home Assistant` or `Raspberry Pi`, but not of `Telegram Bot`."""
    first, last = words[0][0], words[-1][0]
    plain = last.istitle() and last.isalpha() and fold(last) not in word_map("entity_types")
    return len(words) == 2 and plain and not _is_filler(first) and not is_coined(first)


def _is_deed(word: str) -> bool:
    return word.endswith(("ed", "ing")) and len(word) > 4


def _is_coined_part(part: str) -> bool:
    return len(part) > 2 and part[0].isalpha() and is_coined(part)


def _is_filler(word: str) -> bool:
    """Whatever its capitals, it is no part of a name."""
    if _NO_NAME.fullmatch(word) or is_common(word):
        return True
    return word.isupper() and not any(map(_is_coined_part, word.split("-")))


def _type_after(text: str, end: int) -> str:
    after = fold(found[1]) if (found := _NEXT.match(text, end)) else ""
    starts = (after[:3], after[:2], after[:1]) if has_cjk(after) else (after,)
    return next(filter(None, map(word_map("entity_types").get, starts)), "")
