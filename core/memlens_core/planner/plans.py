"""The best plan for a goal, with its trace, its alternatives and the next action."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from memlens_core.model import Message, Span
from memlens_core.planner.choice import Choice, choose, routes_to
from memlens_core.planner.domain import Condition, Domain, Skill
from memlens_core.planner.obstacles import Obstacle, obstacles
from memlens_core.planner.search import Effort, LimitReached, Search
from memlens_core.planner.situation import Situation, bearing_on, within_reach

EFFORT = 1_500_000
_MOST_ALTERNATIVES = 3
_HORIZON, _FAR_HORIZON = 40, 400
"""Entities to look at off the causal routes: more with no plan, when one may lead to the winner."""
_DOMINANT = 1_000_000
Status = Literal["found", "reached", "impossible", "limit"]


@dataclass(frozen=True, slots=True)
class Step:
    skill: Skill
    added: tuple[Condition, ...]
    """Only the states that did not hold before."""

    @property
    def met(self) -> tuple[Condition, ...]:
        return self.skill.needs

    @property
    def span(self) -> Span:
        return self.skill.span


@dataclass(frozen=True, slots=True)
class Alternative:
    skills: tuple[Skill, ...]
    reason: Message

    @property
    def cost(self) -> int:
        return _cost(self.skills)


@dataclass(frozen=True, slots=True)
class Plan:
    goal: str
    goal_span: Span | None
    status: Status
    steps: tuple[Step, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    alternatives_complete: bool = True
    """False if the search for them hit the limit."""
    obstacles: tuple[Obstacle, ...] = ()
    next: Choice = Choice()  # noqa: RUF009 - it is frozen

    @property
    def skills(self) -> tuple[str, ...] | None:
        """Empty if the goal is already reached; None if no plan was found."""
        solved = self.status in ("found", "reached")
        return tuple(step.skill.id for step in self.steps) if solved else None

    @property
    def cost(self) -> int:
        return _cost([step.skill for step in self.steps])

    @property
    def summary(self) -> Message:
        route = " → ".join(self.skills or ())
        params = {"goal": self.goal, "count": len(self.steps), "cost": self.cost, "route": route}
        return Message(f"world.plan_{self.status}", **params)


def _cost(skills: Sequence[Skill]) -> int:
    return sum(skill.price for skill in skills)


@lru_cache(maxsize=8)  # the prompt asks again at every keystroke
def make_plan(
    domain: Domain, situation: Situation, goal: str, first: Skill | None, cheapest: bool
) -> Plan:
    return _Planner(domain, situation, goal, first, cheapest).plan()


class _Planner:
    def __init__(
        self, domain: Domain, situation: Situation, goal: str, first: Skill | None, cheapest: bool
    ) -> None:
        if first:  # asking for a blocked skill is asking to retry it
            situation = replace(situation, blocked=situation.blocked.difference(first.ids))
        self._domain, self._situation, self._goal = domain, situation, goal
        self._first, self._cheapest = first, cheapest
        self._targets = domain.targets(goal)
        self._opening = (first,) if first else ()
        self._start = situation.after(first) if first else situation
        self._usable = within_reach(bearing_on(domain, situation, self._targets), self._start.facts)
        self._effort = Effort(EFFORT)

    def plan(self) -> Plan:
        situation, first = self._situation, self._first
        plan = Plan(self._goal, self._domain.span(self._goal), "reached")
        if self._goal in situation.facts or all(t.holds(situation.facts) for t in self._targets):
            return plan
        if first and (refusals := self._refusals(first)):
            return replace(plan, status="impossible", obstacles=refusals)
        try:
            search = self._search(self._start)
            rest = search.best()
        except LimitReached:
            return replace(plan, status="limit", next=self._next(None))
        if rest is None:
            found = tuple(obstacles(self._domain, self._start, self._goal))
            return replace(plan, status="impossible", obstacles=found, next=self._next(None))
        best, steps = (*self._opening, *rest), []
        for skill in best:
            steps.append(Step(skill, skill.adds(situation.facts)))
            situation = situation.after(skill)
        plan = replace(plan, status="found", steps=tuple(steps), next=self._next(best))
        alternatives, complete = self._alternatives(search, best)
        return replace(plan, alternatives=alternatives, alternatives_complete=complete)

    def _weight(self, skill: Skill) -> int:
        """One number for both criteria, the second deciding only a tie in the first."""
        return skill.price * _DOMINANT + 1 if self._cheapest else _DOMINANT + skill.price

    def _search(self, start: Situation) -> Search:
        return Search(self._usable, start.facts, self._targets, self._weight, self._effort)

    def _refusals(self, first: Skill) -> tuple[Obstacle, ...]:
        if why := self._situation.bar(first):
            reason = Message("world.first_barred", skill=first.id, why=why)
            return (Obstacle(Condition(first.id, first.span), first.id, reason),)
        return tuple(
            Obstacle(need, first.id, Message("world.first_lacks", skill=first.id, state=str(need)))
            for need in first.missing(self._situation.facts)
        )

    def _alternatives(
        self, search: Search, best: tuple[Skill, ...]
    ) -> tuple[tuple[Alternative, ...], bool]:
        """The best plan without each of this one's skills."""
        found: dict[frozenset[str], tuple[Skill, ...]] = {}
        complete = True
        try:
            for skill in best[len(self._opening) :]:
                if rest := search.best(without=skill.ids):
                    other = (*self._opening, *rest)
                    found.setdefault(frozenset(step.id for step in other), other)
        except LimitReached:
            complete = False
        ranked = sorted(found.values(), key=lambda other: sum(map(self._weight, other)))
        kept = ranked[:_MOST_ALTERNATIVES]
        return tuple(Alternative(other, self._why_worse(other, best)) for other in kept), complete

    def _why_worse(self, other: Sequence[Skill], best: Sequence[Skill]) -> Message:
        gaps = [("longer", len(other) - len(best)), ("costlier", _cost(other) - _cost(best))]
        for name, gap in reversed(gaps) if self._cheapest else gaps:
            if gap:
                return Message(f"world.alternative_{name}", count=gap)
        return Message("world.alternative_equal")

    def _next(self, best: tuple[Skill, ...] | None) -> Choice:
        domain, first = self._domain, self._first
        usable = {skill.id for skill in self._usable}
        # While there is a plan, a route through a skill that can never run is no route.
        routes = routes_to(
            domain,
            self._situation,
            [self._goal],
            passable=lambda skill: not best or skill.id in usable,
            horizon=_HORIZON if best else _FAR_HORIZON,
        )

        def aside(skill: Skill) -> Message | None:
            if first:
                return None if skill == first else Message("world.lost_forced", rival=first.id)
            if skill.id != skill.ids[0] and skill.id not in usable:
                return Message("world.stands_for", skill=skill.ids[0])
            return None if skill.id in routes else Message("world.no_route")

        def spoils(skill: Skill) -> bool:
            return best is not None and skill != best[0] and self._spoils(skill)

        skills = filter(None, (first, *map(domain.skill, routes), *domain.few_skills))
        choice = choose(self._situation, skills, routes, aside, spoils)
        if first and choice.winner:
            return replace(
                choice, winner=replace(choice.winner, reason=Message("world.won_forced"))
            )
        return choice

    def _spoils(self, skill: Skill) -> bool:
        """Whether it adds a state that a later NOT precondition cannot do without."""
        needs = (*self._targets, *(need for other in self._usable for need in other.needs))
        if not any(need.negated and need.state in skill.gives for need in needs):
            return False
        try:
            return self._search(self._situation.after(skill)).best() is None
        except LimitReached:
            return True
