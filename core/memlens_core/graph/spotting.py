"""The words of one line that may be names, and what the line tells of each."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from memlens_core.graph.han_names import chinese_spots
from memlens_core.graph.proper import (
    HAN,
    Shape,
    Spot,
    is_common,
    is_ordinary,
    listed,
    well_known,
)
from memlens_core.text import fold, has_cjk, word_list, word_map

ENDS_LABEL = re.compile(r"\s*(?:$|[:：(（|—–]|- )")
_LONGEST_LINE = 2000
_CODE = re.compile(r"`([^`]*)`")
_ADDRESS = re.compile(r"\]\([^()\s]*\)|(?<![!-~])[!-~]*?(?:://|@|\w/\w+/|[~.]/)[!-~]*")
_LETTER = "A-Za-zÀ-ÖØ-öø-ž"
_WORDS = re.compile(
    rf"(?<![\w{_LETTER}./\\$#<-])[{_LETTER}][{_LETTER}0-9]*+(?:\.js|(?<=\d)\.\d++)?"
    r"(?:-[A-Za-z0-9]++(?:\.\d++)?)*+(?![\w\\=]|[./]\w|\(\))",
    re.ASCII,
)
_SLUG = re.compile(r"[a-z][a-z0-9]+(?:-[a-z][a-z0-9]*){0,3}")
_HUMP = re.compile(r"[A-Z][a-z]+")
_VERSIONED = re.compile(r"([A-Za-z]{3,})-?[A-Z]?\d.*")
_WORD_BEFORE = re.compile(r"\b[a-z]+,? $")
_WORD_AFTER = re.compile(r"['’]s\b| [a-z]")
_NUMBER_AFTER = re.compile(r" #?\d")
_AMID_CHINESE = re.compile(rf"{HAN}[ ，、]?$")
_GOES_ON_IN_CHINESE = re.compile(rf" ?{HAN}")
_BEFORE = re.compile(rf"([A-Za-z-]+|{HAN}{{2,3}})[ 「“\"]?$")
_AFTER = re.compile(rf"[ 」”\"]?([A-Za-z-]+|{HAN}{{1,3}})")
_NO_NAME = re.compile(
    r"[A-Za-z]{1,2}[-\d.]*|.*\d{3}.*|[A-Z][a-z\d][A-Z]"  # P1, ERR-20260309, B2B
    r"|.*-[a-z]+|[A-Z]{2,}[a-z]\d?|[a-z][A-Z]+"  # Linux-based, PDFs, IPv6, eSIM
    r"|[a-z]{2,}[A-Z][a-z]\w*|[a-z]{4,}[A-Z]+"  # a key in code, but not iCloud or macOS
)


class SpottedLine(NamedTuple):
    text: str
    """Less its addresses and its markup. The spots' offsets count in this."""
    spots: tuple[Spot, ...]
    unlike_names: tuple[str, ...]
    """The words that are in lower case, or in code."""


@lru_cache(maxsize=4096)
def spotted(written: str, titled: bool) -> SpottedLine:
    """In a title any word may have a capital."""
    written = written[:_LONGEST_LINE]
    text = _CODE.sub(lambda code: code[0] if _SLUG.fullmatch(code[1]) else "¶", written)
    if "/" in text or "@" in text or "](" in text:
        text = _ADDRESS.sub(" ¶ ", text)
    text = text.replace("**", "")
    unlike = [code.lower() for code in _CODE.findall(written) if not code.islower()]
    spots = list(chinese_spots(text)) if has_cjk(text) else []
    runs: list[list[re.Match[str]]] = []
    known = well_known()
    for word in _WORDS.finditer(text):
        start, end = word.span()
        lower = word[0].islower()
        if (
            runs
            and text[runs[-1][-1].end() : start] == " "
            and (not lower or f"{runs[-1][-1][0].lower()} {word[0]}" in known)
        ):
            runs[-1].append(word)
        elif not lower or (word[0] in known and has_cjk(text)):
            runs.append([word])
        elif text[start - 1 : start] == "`" and len(word[0]) > 3 and not is_common(word[0]):
            if "-" in word[0]:
                spots.append(Spot(word[0], start - 1, end + 1, "plain", True))
        else:
            unlike.append(word[0])
    for run in runs:
        spots += _Run(text, run, titled).spots()
    spots.sort(key=lambda spot: spot.start)
    return SpottedLine(text, tuple(s if s.type else _typed(s, text) for s in spots), tuple(unlike))


def _typed(spot: Spot, text: str) -> Spot:
    """By the noun beside it, as in `the Kiln project` or `my sister Odile`."""
    types = word_map("entity_types")
    after = fold(found[1]) if (found := _AFTER.match(text, spot.end)) else ""
    near = _BEFORE.search(text, max(spot.start - 16, 0), spot.start)
    before = fold(near[1]) if near else ""
    kind = types.get(before) or (types.get(before[-2:]) if has_cjk(before) else "")
    if kind == "person" and spot.shape != "plain" and not before.startswith(("contact", "famil")):
        return spot._replace(type=kind, marked=True)
    for noun in (after, after[:2], after[:1]) if has_cjk(after) else (after,):
        if noun in listed("people", "deed") and spot.name.istitle() and spot.shape != "plain":
            return spot._replace(type="person")
        if types.get(noun, "person") != "person" and not noun.endswith("s"):
            return spot._replace(type=types[noun])
    return spot


class _Run:
    """Neighbouring words with capitals, which may hold several names or none."""

    def __init__(self, text: str, found: list[re.Match[str]], titled: bool) -> None:
        self.text, self.found = text, found
        self.words = [word[0] for word in found]
        start, end = found[0].start(), found[-1].end()
        before = _WORD_BEFORE.search(text, max(start - 24, 0), start)
        after = _WORD_AFTER.match(text, end)
        in_chinese = _AMID_CHINESE.search(text, max(start - 2, 0), start)
        self.amid = bool(before or in_chinese) and not titled
        self.is_foreign = bool(in_chinese or _GOES_ON_IN_CHINESE.match(text, end))
        self.in_prose = bool(before or after or self.is_foreign or text.strip() == self.words[0])

    def spots(self) -> Iterator[Spot]:
        at = 0
        while at < len(self.words):
            spot = self._by_ending(at) or self._known(at) or self._person(at) or self._other(at)
            if spot:
                yield spot
            at += spot.name.count(" ") + 1 if spot else 1

    def _spot(self, at: int, count: int, shape: Shape, marked: bool, kind: str = "") -> Spot:
        start, end = self.found[at].start(), self.found[at + count - 1].end()
        return Spot(self.text[start:end], start, end, shape, marked, kind)

    def _by_ending(self, at: int) -> Spot | None:
        """`Elm Street`, `Tidewater Labs`."""
        words = self.words[at:]
        kind = word_map("name_endings").get(words[-1].lower(), "code")
        if kind == "code" or not 1 < len(words) < 5 or any(map(_is_filler, words[:-1])):
            return None
        proper = not is_ordinary(words[0])
        if not proper and not (self.amid and at == 0):
            return None
        return self._spot(at, len(words), "formed" if proper else "plain", True, kind)

    def _known(self, at: int) -> Spot | None:
        for count in range(min(3, len(self.words) - at), 0, -1):
            name = fold(" ".join(self.words[at : at + count]))
            if known := well_known().get(name):
                marked = not self._in_longer_name(at, count, known.type)
                return self._spot(at, count, "known", marked, known.type)
        family = _VERSIONED.fullmatch(self.words[at])  # GPT-5, Qwen3
        known = well_known().get(family[1].lower()) if family else None
        if known and known.type == "model":
            return self._spot(at, 1, "formed", True, "model")
        return None

    def _in_longer_name(self, at: int, count: int, kind: str) -> bool:
        """`Linux` in `Alpine Linux`, or `Denver` in `Denver Water`."""
        if kind == "place" and any(word.istitle() for word in self.words[at + count :][:1]):
            return True
        before = self.words[at - 1] if at else ""
        named = before.istitle() and before.lower() not in well_known()
        return named and not _is_filler(before) and not _is_deed(before)

    def _person(self, at: int) -> Spot | None:
        first, *rest = self.words[at:]
        honoured = first.lower() in listed("people", "honorific")
        if not first.istitle() or not (honoured or first.lower() in word_list("given_names")):
            return None
        others = list(takewhile(_could_be_surname, rest[:2]))
        if proper := len(list(takewhile(lambda word: not is_ordinary(word), others))):
            return self._spot(at, 1 + proper, "formed", True, "person")
        if others and (honoured or (self.amid and len(rest) == 1)):  # Ann Baker, or Ann Monday
            return self._spot(at, 2, "formed" if honoured else "plain", True, "person")
        if honoured or is_common(first):
            return None
        return self._spot(at, 1, "formed", self.in_prose, "person")

    def _other(self, at: int) -> Spot | None:
        first = self.words[at]
        if _is_filler(first):
            return None
        words = [first]
        for word in self.words[at + 1 :]:
            if _is_filler(word) or word.lower() in well_known() or not word.istitle():
                break
            words.append(word)
        if not first.istitle() or not first.isalpha():
            shape = _shape_of_compound(first)
            return self._spot(at, 1, shape, self.in_prose) if shape else None
        amid = self.amid if at == 0 else at == 1 and _is_deed(self.words[0])
        if len(words) > 1 and at == 0 and not amid:
            return None  # its first word may only open the sentence
        if not is_ordinary(first) and len(words) == 1:
            if self.is_foreign and len(self.words) == 1:
                return self._spot(at, 1, "foreign", True)
            return self._spot(at, 1, "capital", amid and at + 1 == len(self.words))
        if len(words) > 3 or _is_deed(first):
            return None
        numbered = _NUMBER_AFTER.match(self.text, self.found[at + len(words) - 1].end())  # Tier 2
        whole = len(words) == len(self.words) or len(words) > 1
        return self._spot(at, len(words), "plain", amid and whole and not numbered)


def _could_be_surname(word: str) -> bool:
    plain = word[0].isupper() and word.replace("-", "").isalpha() and not word.isupper()
    return plain and not _is_filler(word) and word.lower() not in well_known()


def _is_deed(word: str) -> bool:
    """`Hosted`: with a capital it is a button or a step, far more often than a name."""
    return word[3:].endswith(("ed", "ing", "ly"))


def _shape_of_compound(word: str) -> Shape | None:
    """Of a word with a digit, a hyphen or an inner capital: `ESP32`, but not `Top10`."""
    if all(map(is_ordinary, re.findall("[A-Za-z]{3,}", word))):
        return None
    humps = _HUMP.findall(word)
    last = humps[-1].lower() if len(humps) > 1 else ""
    if word.isupper() or not listed("name_endings", "code").isdisjoint((last, last[:-1])):
        return "plain"
    return "coined"


@lru_cache(maxsize=50_000)
def _is_filler(word: str) -> bool:
    """Whatever its capitals, it is no part of a name."""
    plural = word.endswith("s") and word[:-1].lower() in well_known()
    if plural or _NO_NAME.fullmatch(word) or is_common(word):
        return True
    return word.isupper() and word.isalpha() and word.lower() not in well_known()
