"""`invalid`: things that require each other, so that none can come first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from memlens_core.checks.check import Check, of_the_text
from memlens_core.index import Graph, Index
from memlens_core.model import Finding, Message, Relation, finding_id

_MOST_NAMED = 8


def find(index: Index) -> list[Finding]:
    edges = [r for r in Graph(index).declared_relations() if r.type == "REQUIRES" and not r.negated]
    component = _components(edges)
    knots: dict[str, list[Relation]] = defaultdict(list)
    for edge in edges:
        if component[edge.source] == component[edge.target]:
            knots[component[edge.source]].append(edge)
    return list(map(_finding, knots.values()))


def _finding(knot: list[Relation]) -> Finding:
    ids = sorted({edge.source for edge in knot})
    named = ids if len(ids) <= _MOST_NAMED else [*ids[:_MOST_NAMED], "…"]
    message = Message("check.cycle", ids=named, count=len(ids))
    spans = tuple(dict.fromkeys(edge.span for edge in knot))
    return Finding(finding_id("invalid", "cycle", *ids), "invalid", "error", message, spans)


def _components(edges: list[Relation]) -> dict[str, str]:
    """Each node's strongly connected component, by Kosaraju's two passes."""
    forward: dict[str, list[str]] = {}
    backward: dict[str, list[str]] = {}
    for edge in edges:
        forward.setdefault(edge.source, []).append(edge.target)
        backward.setdefault(edge.target, []).append(edge.source)
    finished = list(_postorder(forward, forward, set()))
    seen: set[str] = set()
    return {node: root for root in finished[::-1] for node in _postorder([root], backward, seen)}


def _postorder(
    roots: Iterable[str], onward: Mapping[str, list[str]], seen: set[str]
) -> Iterator[str]:
    """Without recursion, since a chain can be thousands long."""
    stack = [("", iter(roots))]
    while stack:
        following = next((node for node in stack[-1][1] if node not in seen), None)
        if following is not None:
            seen.add(following)
            stack.append((following, iter(onward.get(following, ()))))
        else:
            node, _ = stack.pop()
            if stack:
                yield node


CHECK = Check("cycles", {"invalid": 0.6}, ("check.cycle",), of_the_text(find))
