"""LightRAG's untyped, undirected edges as typed, directed relations."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from memlens_core.convert.lightrag.sidecar import SentEdge
from memlens_core.convert.lightrag.store import Item
from memlens_core.convert.pages import Link, Record, filled
from memlens_core.sources.ctxfst import relation_type
from memlens_core.sources.schema import FALLBACK, MAPPING
from memlens_core.text import fold


class Edges:
    def __init__(self, overrides: Mapping[str, str], known: Iterable[Link]) -> None:
        """`known` are the relations whose direction an author gave."""
        rules = {**MAPPING, **overrides}.items()
        self._types = {_word(keyword): relation_type(kind) for keyword, kind in rules}
        self._known: dict[frozenset[str], list[Link]] = defaultdict(list)
        self._requires: dict[str, set[str]] = defaultdict(set)
        for link in known:
            self._known[frozenset((link.source, link.target))].append(link)
            if link.type == "REQUIRES" and not link.negated:
                self._requires[link.source].add(link.target)

    def relations(
        self, edge: Item, ids: Mapping[str, str], sent: SentEdge | None
    ) -> Iterator[Record]:
        """One for each type that the edge's keywords map to, less what it was `sent` with."""
        keywords, parts = edge.keywords, edge.values("description")
        if sent:
            old = set(map(str.casefold, sent.keywords))
            keywords = [word for word in keywords if word.casefold() not in old]
            parts = list(filter(None, (p.replace(sent.description, "").strip() for p in parts)))
            if not (keywords or parts or edge.extras):
                return
        details = filled(
            keywords=keywords,
            description="\n".join(parts),
            weight=_weight(edge),
            attributes=edge.extras,
        )
        known = self._known.get(frozenset(ids[name] for name in edge.names), [])
        if known and not keywords:
            yield known[0].record() | details
            return
        mapped = {self._types[_word(word)]: word for word in keywords if _word(word) in self._types}
        if edge.names[0] == edge.names[1]:
            mapped.pop("REQUIRES", None)
        for kind, word in (mapped or {FALLBACK: ""}).items():
            if link := next((k for k in known if k.type == kind and not k.negated), None):
                yield link.record() | details
            else:
                source, target = (ids[name] for name in _in_order_named(edge))
                if kind == "REQUIRES":
                    source, target = self._dependency(source, target, _word(word) == "CONTAINS")
                guess = Link(source, kind, target, negated=False)
                yield guess.record() | {"direction": "guessed"} | details

    def _dependency(self, first: str, second: str, contains: bool) -> tuple[str, str]:
        """A part requires what contains it, and a guess that closes a cycle is the wrong guess."""
        source, target = (second, first) if contains else (first, second)
        reached, pending = {target}, [target]
        while pending and source not in reached:
            onward = self._requires[pending.pop()] - reached
            reached |= onward
            pending += onward
        if source in reached:
            source, target = target, source
        self._requires[source].add(target)
        return source, target


def _word(keyword: str) -> str:
    return relation_type(fold(keyword).strip())


def _in_order_named(edge: Item) -> list[str]:
    text = fold(edge.data.get("description", ""))
    shorter, longer = sorted(edge.names, key=len)
    places = {
        longer: text.find(fold(longer)),
        shorter: text.replace(fold(longer), "\0" * len(fold(longer))).find(fold(shorter)),
    }
    return sorted(edge.names, key=lambda name: places[name] if places[name] >= 0 else len(text))


def _weight(edge: Item) -> float | None:
    try:
        weight = float(edge.data.get("weight", ""))
    except ValueError:
        return None
    return weight if math.isfinite(weight) else None
