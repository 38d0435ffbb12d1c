"""A session as the planner sees it: what holds, and which skills are off the table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from memlens_core.model import Message, Relation
from memlens_core.planner.domain import Condition, Domain, Skill
from memlens_core.planner.session import Session


@dataclass(frozen=True, slots=True)
class Situation:
    facts: frozenset[str]
    """The active states, and the ids of the completed skills."""
    completed: frozenset[str] = frozenset()
    blocked: frozenset[str] = frozenset()
    """Failed with nothing missing. One that lacked a precondition is usable once that is met."""
    avoided: frozenset[str] = frozenset()
    edges: tuple[Relation, ...] = ()
    """The session's own. Each stands at the line of an end that memory knows."""

    @classmethod
    def of(cls, domain: Domain, session: Session, avoid: Iterable[str] = ()) -> Situation:
        def all_ids(nodes: Iterable[str]) -> frozenset[str]:
            skills = filter(None, map(domain.skill, nodes))
            return frozenset(node for skill in skills for node in skill.ids)

        completed = all_ids(session.completed_skills)
        blocked = all_ids(skill for skill, lacked in session.blocked.items() if not lacked)
        edges = tuple(
            Relation(source, kind.upper(), target, span, "session")
            for source, kind, target in session.subgraph
            if (span := domain.span(source) or domain.span(target))
        )
        facts = completed.union(session.active_states)
        return cls(facts, completed, blocked, all_ids(avoid), edges)

    def after(self, skill: Skill) -> Situation:
        return replace(self, facts=self.facts.union(skill.gives))

    def bar(self, skill: Skill) -> Message | None:
        """Why no plan may use this skill, whatever comes before it."""
        if skill.id in self.avoided:
            return Message("world.bar_avoided")
        if skill.id in self.blocked:
            return Message("world.bar_blocked")
        if skill.id in self.completed and not skill.idempotent:
            return Message("world.bar_completed")
        return None


def bearing_on(domain: Domain, situation: Situation, targets: Sequence[Condition]) -> list[Skill]:
    """The usable skills that give a target, or a precondition of another such skill."""
    skills: dict[str, Skill] = {}
    seen, pending = set(situation.facts), list(targets)
    for need in pending:
        if not need.negated and need.state not in seen:
            seen.add(need.state)
            for skill in domain.producers(need.state):
                if skill.id not in skills and not situation.bar(skill):
                    skills[skill.id] = skill
                    pending += skill.needs
    return list(skills.values())


def within_reach(skills: Iterable[Skill], facts: frozenset[str]) -> list[Skill]:
    """Those that could ever run, if no step shut another out."""
    askers: dict[str, list[Skill]] = {}
    waiting: dict[str, int] = {}
    reached: list[Skill] = []
    for skill in skills:
        missing = skill.missing(facts)
        waiting[skill.id] = len(missing)
        for need in missing:
            askers.setdefault(str(need), []).append(skill)
        if not missing:
            reached.append(skill)
    for skill in reached:
        for state in skill.gives:
            for asker in askers.pop(state, ()):
                waiting[asker.id] -= 1
                if not waiting[asker.id]:
                    reached.append(asker)
    return reached
