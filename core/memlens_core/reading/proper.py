"""Whether a word is a name by its looks alone. The dictionaries load only when a file is read."""

import gzip
import json
import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib.resources import files

from memlens_core.text import fold, has_cjk, stem, word_list, word_map

_HAN = re.compile("[\u4e00-\u9fff]{2,}")
_ENDINGS = ("s", "es", "d", "ed", "ly", "ing")
_EVERYDAY = 100_000
"""A count in the dictionary that about a thousand words pass."""
_PREFIX = re.compile("^(?:re|un|pre|sub|de|auto|multi|non)(?=[a-z]{4})")
_DERIVED = re.compile("(?:[a-z]{4}ed|able|ility|ment|ator|tion|ing|ness|less)s?$")
_NOUNS = {"n", "nr", "ns", "nz", "ng", "nrt", "j", "ag", "o", "e", "x", "g"}
"""The segmenter's tags for a character that is no verb, number or particle."""


@cache
def _english() -> Mapping[str, int]:
    """pyspellchecker's word counts. Its own loader takes three times as long, on every edit."""
    packed = files("spellchecker").joinpath("resources/en.json.gz").read_bytes()
    counts: dict[str, int] = json.loads(gzip.decompress(packed))
    return counts


@cache
def _common_stems() -> frozenset[str]:
    return frozenset(map(stem, word_list("generic") | word_list("not_names") | word_list("stop")))


def is_common(word: str) -> bool:
    """A word that names nothing, however it is written."""
    return stem(fold(word)) in _common_stems() or fold(word).rstrip("s") in word_list("not_names")


@lru_cache(maxsize=50_000)
def is_coined(word: str) -> bool:
    """No dictionary has it: `Faxline`, but neither `Telegram` nor `Hosted`."""
    lower = word.lower()
    forms = lower, lower.removesuffix("s"), _PREFIX.sub("", lower)
    humped = re.search("[a-z][A-Z]", word) is not None
    known = _DERIVED.search(lower) or any(form in _english() for form in forms)
    return not is_common(word) and (humped or not known)


def is_everyday(word: str) -> bool:
    """`Open` or `Write`: with a capital it is a button or a step, far more often than a name."""
    return _english().get(word.lower(), 0) > _EVERYDAY


def could_be_person(name: str) -> bool:
    """The dictionary lists given names too, but they do not inflect as its other words do."""
    if word_map("people").get(fold(name)) == "kin":
        return True
    if has_cjk(name):
        return _chinese_person(fold(name)) or any(new == name for new, _ in new_words(name))
    words = name.split()
    return len(words) < 4 and all(w.istitle() and w.isalpha() and not _inflects(w) for w in words)


def _inflects(word: str) -> bool:
    lower = word.lower()
    bases = (lower.removesuffix(ending) for ending in _ENDINGS if lower.endswith(ending))
    forms = (*bases, *(lower + ending for ending in _ENDINGS), lower[:-1] + "ies")
    return is_common(word) or (not is_coined(word) and any(form in _english() for form in forms))


def _chinese_person(name: str) -> bool:
    """小明, 王老師 or 陳美玲."""
    import rjieba

    part = word_map("people").get
    if not 1 < len(name) < 5 or is_common(name):
        return False
    if part(name[0]) == "before":
        return len(name) == 2
    if part(name[0]) != "surname":
        return False
    return part(name[1:]) == "title" or (len(name) == 3 and rjieba.tag(name)[-1][1] == "nr")


def new_words(text: str) -> Iterator[tuple[str, int]]:
    """Chinese names and where they end: people's, and words that the segmenter does not know.

    Its own tags for names are no use: it takes 日志 for a place and 索引 for a person.
    """
    import rjieba

    from memlens_core.reading.lexer import aligned

    for run in _HAN.finditer(aligned(text)):
        at = run.start()
        for word in rjieba.cut(run[0], True):
            at += len(word)
            if len(word) > 1 and _is_new(word):
                yield text[at - len(word) : at], at


@lru_cache(maxsize=50_000)
def _is_new(word: str) -> bool:
    import rjieba

    if _chinese_person(word):
        return True
    if len(word) > 3 or len(rjieba.cut(word, False)) < len(word) or is_common(word):
        return False
    tags = [rjieba.tag(character)[0][1] for character in word]
    return tags[-1] in _NOUNS and tags[0] in {*_NOUNS, "v"}
