"""Why there is no plan, line by line."""

from collections.abc import Sequence
from dataclasses import dataclass

from memlens_core.model import Message, Span
from memlens_core.planner.domain import Condition, Domain, Skill
from memlens_core.planner.situation import Situation, bearing_on, within_reach


@dataclass(frozen=True, slots=True)
class Obstacle:
    condition: Condition
    needed_by: str
    reason: Message

    @property
    def span(self) -> Span | None:
        return self.condition.span


def obstacles(domain: Domain, situation: Situation, goal: str) -> list[Obstacle]:
    """The root causes: not every unmet precondition, but those at which the way back ends."""
    targets = domain.targets(goal)
    reached = within_reach(bearing_on(domain, situation, targets), situation.facts)
    possible = situation.facts.union(*(skill.gives for skill in reached))
    found: list[Obstacle] = []
    waits_for: dict[str, tuple[Condition, str]] = {}
    pending, seen = [(need, goal, "") for need in targets], set[str]()
    for need, owner, wanted in pending:
        if need.negated:
            if need.state in situation.facts:
                reason = Message("world.already_active", state=need.state, owner=owner)
                found.append(Obstacle(need, owner, reason))
        elif need.state not in possible:
            waits_for.setdefault(wanted, (need, owner))
            if need.state not in seen:
                seen.add(need.state)
                found += _unproduced(domain, situation, need, owner)
                for skill in domain.producers(need.state):
                    if not situation.bar(skill):
                        pending += [(further, skill.id, need.state) for further in skill.needs]
    return found or _cycle(waits_for) or _clashes(reached, targets, goal)


def _unproduced(
    domain: Domain, situation: Situation, need: Condition, owner: str
) -> list[Obstacle]:
    producers = domain.producers(need.state)
    if not producers:
        code = "world.goal_unproduced" if need.state == owner else "world.unproduced"
        return [Obstacle(need, owner, Message(code, state=need.state, owner=owner))]
    return [
        Obstacle(need, owner, Message("world.barred", state=need.state, skill=skill.id, why=why))
        for skill in producers
        if (why := situation.bar(skill))
    ]


def _cycle(waits_for: dict[str, tuple[Condition, str]]) -> list[Obstacle]:
    """With no dead end on the way back, following any unmet need must come round."""
    state, trail = "", dict[str, tuple[Condition, str]]()
    while state in waits_for and state not in trail:
        trail[state] = waits_for[state]
        state = trail[state][0].state
    if state not in trail:
        return []
    ring = list(trail.values())[list(trail).index(state) :]
    return [
        Obstacle(need, owner, Message("world.cycle", state=need.state, owner=owner))
        for need, owner in ring
    ]


def _clashes(skills: Sequence[Skill], targets: Sequence[Condition], goal: str) -> list[Obstacle]:
    """Each step could run, but not all in one order: the NOT preconditions are to blame."""
    givers: dict[str, list[str]] = {}
    for skill in skills:
        for state in skill.gives:
            givers.setdefault(state, []).append(skill.id)
    return [
        Obstacle(need, owner, Message("world.clash", state=need.state, owner=owner, skills=rivals))
        for owner, needs in [*((skill.id, skill.needs) for skill in skills), (goal, targets)]
        for need in needs
        if need.negated and (rivals := [s for s in givers.get(need.state, ()) if s != owner])
    ]
