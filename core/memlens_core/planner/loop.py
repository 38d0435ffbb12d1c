"""Plan, take the first step, and plan again, on a copy of the session."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from memlens_core.planner.domain import Domain, Skill
from memlens_core.planner.plans import Plan, make_plan
from memlens_core.planner.situation import Situation


@dataclass(frozen=True, slots=True)
class Round:
    plan: Plan
    chosen: Skill | None = None
    """None in the last round, where the goal is reached or no plan is left."""
    failed: bool = False


def walk(
    domain: Domain,
    situation: Situation,
    goal: str,
    first: Skill | None,
    cheapest: bool,
    failing: Collection[str],
) -> Iterator[Round]:
    """It ends, because each round either blocks a skill or leaves a shorter plan."""
    while (plan := make_plan(domain, situation, goal, first, cheapest)).steps:
        skill, first = plan.steps[0].skill, None
        yield Round(plan, skill, skill.id in failing)
        if skill.id in failing:
            situation = replace(situation, blocked=situation.blocked.union(skill.ids))
        else:
            done = situation.completed.union(skill.ids)
            situation = replace(situation.after(skill), completed=done)
    yield Round(plan)
