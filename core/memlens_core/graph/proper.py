"""Whether a word is a name by its looks alone."""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from memlens_core.graph.ids import name_key
from memlens_core.text import fold, has_cjk, stem, word_list, word_map

HAN = r"[^\W\x00-\u10ff]"
"""A character of an unspaced script. To list their ranges takes milliseconds in each pattern."""

_DERIVED = re.compile("...(?:.ed|able|ility|ment|ator|tion|ing|ness|less|ism|i[sz]er?)s?$")


Shape = Literal["known", "formed", "coined", "foreign", "capital", "plain"]
"""From the surest down: well known; built as a person's or a place's name is; with an inner capital
or a digit; with a capital, amid Chinese; with a capital; and an ordinary word."""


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


def is_ordinary(word: str) -> bool:
    """Common, or with the ending of a derived word."""
    lower = word.lower()
    return lower not in word_list("given_names") and (
        is_common(word) or bool(_DERIVED.search(lower))
    )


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
