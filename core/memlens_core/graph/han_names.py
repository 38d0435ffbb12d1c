"""Chinese names. With no spaces to go by, one is marked where it starts and ends at an edge."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from memlens_core.graph.lexer import aligned
from memlens_core.graph.proper import HAN, Spot, chinese_person, is_common, listed, well_known
from memlens_core.text import has_cjk, word_list, word_map

_TICKER = r" ?\((?:[036]\d{5}|0\d{4}|\d{4}\.(?:hk|tw))\b"


class _Patterns(NamedTuple):
    """For folded text. The last three test an edge; each other finds a name as its group."""

    ended: re.Pattern[str]
    known: re.Pattern[str]
    listed_firm: re.Pattern[str]
    quoted: re.Pattern[str]
    relative: re.Pattern[str]
    speaker: re.Pattern[str]
    opening: re.Pattern[str]
    closing: re.Pattern[str]
    closing_place: re.Pattern[str]


def _either(words: Iterable[str]) -> str:
    return "|".join(sorted(filter(has_cjk, words), key=lambda word: (-len(word), word)))


@cache
def _patterns() -> _Patterns:
    edges = "".join(sorted(word_list("name_edges")))
    kinds = word_map("entity_types")
    nouns = _either(noun for noun, kind in kinds.items() if kind != "person")
    deeds = _either(listed("people", "deed"))
    firsts = _either(listed("people", "before") | listed("people", "surname"))
    people = _either(listed("entity_types", "person") | listed("people", "kin"))
    quoted = f'[「『“"]({HAN}{{2,8}})[」』”"]'
    inner = f"{HAN[:-1]}{edges}]"
    opens, closes = f"(?<!{inner})(?<!\\d)", f"(?!{inner})"
    patterns = (
        f"{opens}({inner}{{2,4}}?({_either(word_map('name_endings'))})){closes}",
        f"({_either(well_known())})(?!时间)",
        f"{opens}({inner}{{3,5}})(?={_TICKER})",
        f"《([^《》]{{2,16}})》|{quoted}(?={nouns})|(?:{nouns}|名叫|名为)[: ]*{quoted}",
        f"(?:{people})(?:叫|: ?)((?:{firsts}){inner}{{1,2}})(?!{HAN})",
        f"{opens}((?:{firsts}){inner}{{1,2}}?)(?={deeds})",
        f"(?:^|[\\W\\d_a-z{edges}]|{people})$",
        f"{deeds}|{closes}",
        f"[省市县]?+(?![)·-]?{inner}|[a-z])",
    )
    return _Patterns(*map(re.compile, patterns))


def chinese_spots(text: str) -> Iterator[Spot]:
    taken: set[int] = set()
    for spot in _candidates(aligned(text)):
        if taken.isdisjoint(range(spot.start, spot.end)) and not is_common(spot.name):
            taken.update(range(spot.start, spot.end))
            yield spot._replace(name=text[spot.start : spot.end])


def _candidates(folded: str) -> Iterator[Spot]:
    """Where two overlap, the first holds."""
    patterns, endings = _patterns(), word_map("name_endings")

    def opens(found: re.Match[str]) -> bool:
        return bool(patterns.opening.search(folded[max(found.start() - 3, 0) : found.start()]))

    for found in patterns.quoted.finditer(folded):
        group = found.lastindex or 1
        yield Spot(found[group], *found.span(group), "formed", True)
    for found in patterns.relative.finditer(folded):
        yield Spot(found[1], *found.span(1), "formed", True, "person")
    for found in patterns.ended.finditer(folded):
        body = found[1].removesuffix(found[2])
        generic = body in endings or any(map(is_common, (body, body[:2], body[-2:])))
        if not generic and found[1] not in well_known():
            yield Spot(found[1], *found.span(), "formed", True, endings[found[2]])
    for found in patterns.listed_firm.finditer(folded):
        if found[1] not in well_known():
            yield Spot(found[1], *found.span(), "formed", True, "organization")
    for found in patterns.known.finditer(folded):
        kind = well_known()[found[1]].type
        if kind == "place":  # firms and branches are named after their towns
            marked = opens(found) and bool(patterns.closing_place.match(folded, found.end()))
        else:
            marked = len(found[1]) > 2 or opens(found)
        yield Spot(found[1], *found.span(), "known", marked, kind)
    for found in chinese_person().finditer(folded):
        closed = patterns.closing.match(folded, found.end())
        marked = closed is not None and (opens(found) or bool(closed[0] and found[0][2:]))
        yield Spot(found[0], *found.span(), "formed", marked, "person")
    for found in patterns.speaker.finditer(folded):
        yield Spot(found[1], *found.span(), "plain", True, "person")
