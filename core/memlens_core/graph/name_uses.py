"""What one file shows of each name in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from memlens_core.graph.ids import name_key
from memlens_core.graph.names import trimmed
from memlens_core.graph.proper import Spot, could_be_person, well_known
from memlens_core.graph.recurring_names import NameUse, commonest
from memlens_core.graph.spotting import ENDS_LABEL, SpottedLine, spotted
from memlens_core.model import Document, Passage
from memlens_core.text import fold, has_cjk, word_map

_KEY = re.compile(r"\W*(\w[\w ]*?)\s*[:：]\s*")
_BRACKETED = re.compile(r" ?[(（]([^()（）]{2,30})[)）]")
_NICKNAME = re.compile(r" ?[(（](?:小名|[昵暱][称稱]|外[号號]|nickname)[:： ]*(\w{2,16})[)）]")
_ALSO_CALLED = re.compile(r",? ?[(（，]?(?:aka|also known as|又[叫名称稱]|[简簡][称稱]) ?")


def name_uses(document: Document) -> list[NameUse]:
    places: dict[str, list[tuple[int, Spot]]] = defaultdict(list)
    unlike: Counter[str] = Counter()
    means: dict[str, str] = {}
    for passage in document.passages:
        if passage.kind in ("code", "meta", "field"):
            continue
        line = spotted(passage.text, passage.kind in ("heading", "label"))
        unlike.update(line.unlike_names)
        spots = [_labelled(spot, line, passage) for spot in line.spots]
        for alias, meant in _aliases(line):
            means[name_key(alias.name)] = name_key(meant.name)
            spots += [spot for spot in (alias, meant) if spot not in line.spots]
        for spot in spots:
            places[name_key(spot.name)].append((passage.span.line, spot))
    found = []
    for key, own in places.items():
        lines, uses = zip(*own, strict=True)
        name = commonest(spot.name for spot in uses)
        counts = len(uses), sum(spot.marked for spot in uses), unlike[key]
        shape, kind = commonest(s.shape for s in uses), commonest(s.type for s in uses)
        known = well_known().get(fold(name))
        meant_key = known.key if known else means.get(key, key)
        other = meant_key if meant_key != key else None
        found.append(NameUse(document.path, lines[0], key, name, shape, *counts, kind, other))
    return _with_first_names(found)


def _labelled(spot: Spot, line: SpottedLine, passage: Passage) -> Spot:
    """`Project: Kiln` tells a type, and so does `Kiln: …` in a list headed `Projects`."""
    if spot.type or not ENDS_LABEL.match(line.text, spot.end):
        return spot
    if key := _KEY.fullmatch(line.text, 0, spot.start):
        kind = _kind_named(key[1])
    elif passage.context and not trimmed(line.text[: spot.start]) and spot.shape != "plain":
        kind = _kind_named(passage.context[-1])
    else:
        return spot
    if not kind or (kind == "person" and not could_be_person(spot.name)):
        return spot
    return spot._replace(type=kind, marked=True)


def _kind_named(title: str) -> str:
    """By its last word, as in `Active projects` or `重要專案`."""
    words = fold(trimmed(title))
    last = words[-2:] if has_cjk(words) else words.rpartition(" ")[2]
    return word_map("entity_types").get(last, "")


def _aliases(line: SpottedLine) -> Iterator[tuple[Spot, Spot]]:
    """Each second name with its first: `小明 (Ming)`, `Ming（小明）`, `Kiln, aka Potter`."""
    for spot in line.spots:
        if nickname := _NICKNAME.match(line.text, spot.end):
            yield Spot(nickname[1], *nickname.span(1), "formed", True, spot.type), spot
        if not (aside := _BRACKETED.match(line.text, spot.end)):
            continue
        pair = spot.name, aside[1]
        if sum(map(has_cjk, pair)) == 1 and all(map(could_be_person, pair)):
            other = Spot(aside[1], *aside.span(1), "formed", True, "person")
            other = next((s for s in line.spots if s.name == other.name), other)
            yield (other, spot) if has_cjk(spot.name) else (spot, other)
    for one, other in pairwise(line.spots):
        if _ALSO_CALLED.fullmatch(line.text, one.end, other.start):
            yield other, one


def _with_first_names(found: list[NameUse]) -> list[NameUse]:
    """Each full name lays claim to its first, even in a file that never has that alone."""
    alone = {s.key: s for s in found}
    claims = []
    for full in found:
        if full.type == "person" and " " in full.name:
            first = full.name.split()[0]
            unseen = full._replace(key=name_key(first), name=first, seen=0, marked=0, unlike=0)
            claims.append(alone.pop(unseen.key, unseen)._replace(means=full.key))
    return [*alone.values(), *claims]
