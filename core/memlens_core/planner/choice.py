"""The best next action, and why each other one lost."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

from memlens_core.model import Message, Relation, Span
from memlens_core.planner.domain import Condition, Domain, Skill
from memlens_core.planner.situation import Situation

ROUTES = ("causal", "indirect", "similar")
_WEIGHTS = {"REQUIRES": 1, "LEADS_TO": 1, "SIMILAR": 3}
_OTHER_WEIGHT = 2
_IGNORED = ("COMPLETED", "BLOCKED_BY", "RELATED_SKILL")
_CRITERIA = ("route", "cost", "distance", "effects", "name")


@dataclass(frozen=True, slots=True)
class Route:
    kind: str
    """One of ROUTES: that of its weakest link."""
    distance: int
    via: Relation | None
    """That link; on a causal route, the first one."""


@dataclass(frozen=True, slots=True)
class Candidate:
    skill: Skill
    route: Route | None
    adds: tuple[Condition, ...]
    missing: tuple[Condition, ...]
    reason: Message

    @property
    def span(self) -> Span:
        return self.skill.span


@dataclass(frozen=True, slots=True)
class Choice:
    winner: Candidate | None = None
    rejected: tuple[Candidate, ...] = ()
    """Those that could have run come first, in rank order."""


def routes_to(
    domain: Domain,
    situation: Situation,
    goals: Iterable[str],
    passable: Callable[[Skill], bool],
    horizon: int,
) -> dict[str, Route]:
    """Each skill's way to the nearest goal, found backwards. What already holds needs none.

    Causal routes are followed to their ends, and the others for `horizon` entities in all.
    """
    order = count()
    queue: list[tuple[bool, int, int, str, Route, Route | None]]
    queue = [(False, 0, next(order), goal, Route("causal", 0, None), None) for goal in goals]
    settled: set[str] = set()
    routes: dict[str, Route] = {}
    while queue:
        loose, _, _, node, route, by_effect = heappop(queue)
        if node in settled:
            continue
        if loose and (horizon := horizon - 1) < 0:
            break
        settled.add(node)
        if skill := domain.skill(node):
            routes.setdefault(skill.id, by_effect or route)
            if situation.bar(skill) or not passable(skill):
                continue
        for far, edge, causal in _links(domain, situation, node):
            produces = edge.type == "LEADS_TO" and edge.source == far and domain.skill(far)
            if far not in settled and (produces or far not in situation.facts):
                onward = _extended(route, edge, causal)
                # A skill is as near as the state that it produces.
                own = Route(route.kind, route.distance, route.via or edge) if produces else None
                entry = onward.kind != "causal", onward.distance, next(order), far, onward, own
                heappush(queue, entry)
    return routes


def _links(domain: Domain, situation: Situation, node: str) -> Iterator[tuple[str, Relation, bool]]:
    """Its neighbours, each with whether it comes before the node as a cause."""
    skill = domain.skill(node)
    for own in skill.ids if skill else (node,):
        imported = (edge for edge in situation.edges if own in (edge.source, edge.target))
        for edge in (*domain.outgoing(own), *domain.incoming(own), *imported):
            outward = edge.source == own
            causal = edge.type == ("REQUIRES" if outward else "LEADS_TO")
            # What a skill needs is no reason to run it, and neither is another skill's by-product.
            downstream = not causal and edge.type in ("REQUIRES", "LEADS_TO")
            if edge.negated or edge.type in _IGNORED or (downstream and domain.skill(edge.source)):
                continue
            yield edge.target if outward else edge.source, edge, causal


def _extended(route: Route, edge: Relation, causal: bool) -> Route:
    kind = "causal" if causal else "similar" if edge.type == "SIMILAR" else "indirect"
    distance = route.distance + _WEIGHTS.get(edge.type, _OTHER_WEIGHT)
    if ROUTES.index(kind) < ROUTES.index(route.kind):
        return Route(route.kind, distance, route.via)
    return Route(kind, distance, edge)


def choose(
    situation: Situation,
    skills: Iterable[Skill],
    routes: dict[str, Route],
    aside: Callable[[Skill], Message | None] = lambda skill: None,
    spoils: Callable[[Skill], bool] = lambda skill: False,
) -> Choice:
    """`aside` says why a skill is out of the running. `spoils` is slow, so only leaders face it."""
    facts = situation.facts

    def rank(skill: Skill) -> tuple[int, int, int, int, str]:
        route = routes.get(skill.id)
        kind, distance = (ROUTES.index(route.kind), route.distance) if route else (len(ROUTES), 0)
        return kind, skill.price, distance, -len(skill.adds(facts)), skill.id

    def candidate(skill: Skill, reason: Message) -> Candidate:
        route = routes.get(skill.id)
        return Candidate(skill, route, skill.adds(facts), skill.missing(facts), reason)

    def deciding(better: Skill, worse: Skill) -> str:
        pairs = zip(_CRITERIA, rank(better), rank(worse), strict=True)
        return next(criterion for criterion, ours, theirs in pairs if ours != theirs)

    ready: list[Skill] = []
    unfit: list[Candidate] = []
    for skill in sorted({skill.id: skill for skill in skills}.values(), key=rank):
        way = routes.get(skill.id)
        spent = _spent(situation, skill, wanted=way is not None and way.kind == "causal")
        if reason := spent or aside(skill) or _lacking(situation, skill):
            unfit.append(candidate(skill, reason))
        elif not ready and spoils(skill):
            unfit.append(candidate(skill, Message("world.dead_end")))
        else:
            ready.append(skill)
    if not ready:
        return Choice(None, tuple(unfit))
    best, *rest = ready
    won = f"world.won_{deciding(best, rest[0])}" if rest else "world.won_alone"
    losers = (candidate(s, Message(f"world.lost_{deciding(best, s)}", rival=best.id)) for s in rest)
    winner = candidate(best, Message(won, rival=rest[0].id if rest else ""))
    return Choice(winner, (*losers, *unfit))


def is_ready(situation: Situation, skill: Skill) -> bool:
    return not _spent(situation, skill) and not _lacking(situation, skill)


def _spent(situation: Situation, skill: Skill, wanted: bool = False) -> Message | None:
    """A skill that is itself required is `wanted`, even if its postconditions already hold."""
    if bar := situation.bar(skill):
        return bar
    if not skill.adds(situation.facts) and (
        skill.id in situation.facts or (skill.effects and not wanted)
    ):
        return Message("world.adds_nothing")
    return None


def _lacking(situation: Situation, skill: Skill) -> Message | None:
    missing = list(map(str, skill.missing(situation.facts)))
    return Message("world.lacks", states=missing) if missing else None
