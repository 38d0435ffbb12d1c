"""Whether a word is a name by its looks alone."""

import gzip
import re
from bisect import bisect_left
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple

from memlens_core.reading.ids import name_key
from memlens_core.text import fold, has_cjk, stem, word_list, word_map

HAN = r"[^\W\x00-\u10ff]"
"""A character of an unspaced script. To list their ranges takes milliseconds in each pattern."""

_PREFIX = re.compile("^(?:re|un|pre|sub|de|auto|multi|non)(?=[a-z]{4})")
_DERIVED = re.compile("...(?:.ed|able|ility|ment|ator|tion|ing|ness|less|ism|i[sz]er?)s?$")
_ENDINGS = ("s", "es", "d", "ed", "ly", "ing", "er")
_ENTRY = re.compile(rb'"([^"\n]+)": ?(\d+)')
_BLOCK = 1024
_RARE = 20_000


Shape = Literal["known", "formed", "coined", "rare", "joined", "plain"]
"""From the surest down: well known; built as a person's or a place's name is; in no dictionary; in
it, but with no inflections; words run together, as in code too; and any other word."""


class Spot(NamedTuple):
    name: str
    start: int
    end: int
    shape: Shape
    marked: bool
    """It stands where only a name would be so written."""
    type: str = ""


class Known(NamedTuple):
    type: str
    key: str
    """That of its first name, which all its names share."""


@cache
def _dictionary() -> tuple[bytes, list[bytes]]:
    """pyspellchecker's sorted word counts, and the first word of each block of them.

    To parse the file would take longer than all the rest of a reindex, so it is searched as it is.
    """
    package = find_spec("spellchecker")
    assert package and package.origin
    data = gzip.decompress((Path(package.origin).parent / "resources/en.json.gz").read_bytes())
    firsts = (_ENTRY.search(data, at) for at in range(0, len(data), _BLOCK))
    return data, [first[1] for first in firsts if first]


@lru_cache(maxsize=50_000)
def frequency(lower: str) -> int:
    """The word's count in the English dictionary, in which about a thousand pass 100,000."""
    data, firsts = _dictionary()
    word = lower.encode(errors="replace")
    block = bisect_left(firsts, word)
    at = data.find(b'"%s"' % word, max(block - 1, 0) * _BLOCK, (block + 1) * _BLOCK)
    return int(entry[2]) if at >= 0 and (entry := _ENTRY.match(data, at)) else 0


@cache
def well_known() -> dict[str, Known]:
    """By folded name."""
    groups = ((entry.split(" = "), kind) for entry, kind in word_map("well_known").items())
    return {name: Known(kind, name_key(names[0])) for names, kind in groups for name in names}


@cache
def listed(name: str, label: str) -> frozenset[str]:
    return frozenset(word for word, own in word_map(name).items() if own == label)


@cache
def _common_stems() -> frozenset[str]:
    return frozenset(map(stem, word_list("generic") | word_list("not_names") | word_list("stop")))


@lru_cache(maxsize=50_000)
def is_common(word: str) -> bool:
    """A word that names nothing, however it is written."""
    return stem(fold(word)) in _common_stems() or fold(word).rstrip("s") in word_list("not_names")


@lru_cache(maxsize=50_000)
def is_coined(word: str) -> bool:
    """No dictionary has it: `Faxline`, but neither `Telegram` nor `Hosted`."""
    lower = word.lower()
    forms = lower, lower.removesuffix("s"), _PREFIX.sub("", lower)
    humped = re.search("[a-z][A-Z]", word) is not None
    return not is_common(word) and (
        humped or not (_DERIVED.search(lower) or any(map(frequency, forms)))
    )


@lru_cache(maxsize=50_000)
def is_ordinary(word: str) -> bool:
    """The dictionary lists people and towns too, but they do not inflect as its other words do."""
    lower = word.lower()
    if lower in word_list("given_names") or is_coined(word):
        return False
    bases = (lower.removesuffix(ending) for ending in _ENDINGS if lower[3:].endswith(ending))
    forms = (*bases, *(lower + ending for ending in _ENDINGS), lower[:-1] + "ies")
    rare = 0 < frequency(lower) < _RARE and not _DERIVED.search(lower)
    return is_common(word) or not rare or any(map(frequency, forms))


def could_be_person(name: str) -> bool:
    if fold(name) in listed("people", "kin"):
        return True
    if has_cjk(name):
        folded = fold(name)
        familiar = len(folded) == 2 and (  # 志明, 豆豆, 阿分
            word_list("given_names").issuperset(folded)
            or folded[0] in (folded[1], *listed("people", "before"))
        )
        return bool(familiar or chinese_person().fullmatch(folded)) and not is_common(name)
    words = name.split()
    plain = all(w.istitle() and w.isalpha() and not is_ordinary(w) for w in words)
    return plain and len(words) < 4 and fold(name) not in well_known()


@cache
def chinese_person() -> re.Pattern[str]:
    """王老師, 陳美玲 or 小明, in folded text."""
    parts = listed("people", "before"), listed("people", "surname"), word_list("given_names")
    before, surname, given = ("".join(sorted(filter(has_cjk, part))) for part in parts)
    title = "|".join(sorted(listed("people", "title")))
    return re.compile(f"[{surname}](?:{title}|[{given}]{{2}})|[{before}][{surname}{given}]")
