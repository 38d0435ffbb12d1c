"""`contradiction`: declared relations between the same two entities that cannot both hold."""

from collections import defaultdict
from functools import lru_cache

from memlens_core.checks.check import Check, of_the_text
from memlens_core.index import Graph, Index
from memlens_core.model import Finding, Message, Relation, finding_id
from memlens_core.text import gist, terms, word_map


def find(index: Index) -> list[Finding]:
    graph = Graph(index)
    pairs: dict[tuple[str, str], list[Relation]] = defaultdict(list)
    for relation in graph.declared_relations():
        if relation.fields.get("status") != "superseded":
            pairs[relation.source, relation.target].append(relation)
    found = []
    for ends, relations in pairs.items():
        sides: dict[str, dict[bool, Relation]] = defaultdict(dict)
        for relation in reversed(relations) if len(relations) > 1 else ():
            for topic, positive in _stances(relation.type, relation.negated):
                sides[topic][positive] = relation
        if clash := next((side for side in sides.values() if len(side) == 2), None):
            first, second = sorted(clash.values(), key=lambda relation: relation.span)
            source, target = (e.name if (e := graph.declared().get(end)) else end for end in ends)
            types = {"first": _written(first), "second": _written(second)}
            found.append(
                Finding(
                    finding_id("contradiction", *ends, *sorted(types.values())),
                    "contradiction",
                    "error",
                    Message("check.opposed", source=source, target=target, **types),
                    tuple(dict.fromkeys((first.span, second.span))),
                )
            )
    return found


def _written(relation: Relation) -> str:
    return f"{relation.type} NOT" if relation.negated else relation.type


@lru_cache(maxsize=1024)
def _stances(relation_type: str, negated: bool) -> tuple[tuple[str, bool], ...]:
    """The topics that a type speaks to, each with whether it says yes."""
    sides, name = word_map("relation_sides"), gist(relation_type)
    if name not in sides:
        negations = (word for word, side in sides.items() if side == "not")
        prefixes = (f"{word} " if word.isascii() else word for word in negations)
        if prefix := max(filter(name.startswith, prefixes), key=len, default=""):
            name, negated = name.removeprefix(prefix), not negated
    own = " ".join(terms(name)), not negated
    side = sides.get(name) or sides.get(f"{name}s", "")
    # Not to like a thing sides with avoiding it. Not to need one is no conflict with it.
    if side[:1] in ("+", "-") and (not negated or side == "+taste"):
        return own, (f"±{side[1:]}", side[0] == "+" and not negated)
    return (own,)


CHECK = Check("relations", {"contradiction": 1.0}, ("check.opposed",), of_the_text(find))
