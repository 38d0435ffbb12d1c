"""The prompt's sections that follow a session. The prompt is never translated."""

from collections.abc import Iterable, Iterator
from itertools import islice

from memlens_core.model import ContextPack, PromptLine, Section
from memlens_core.planner.choice import choose, is_ready, routes_to
from memlens_core.planner.domain import Condition, Domain, Skill
from memlens_core.planner.plans import Plan, make_plan
from memlens_core.planner.session import Session
from memlens_core.planner.situation import Situation

_MOST_STATES = 30
_MOST_MISSING = 12
_MOST_ACTIONS = 3
_MOST_WEIGHED = 200


def world_sections(
    domain: Domain, pack: ContextPack, session: Session, avoid: Iterable[str] = ()
) -> list[Section]:
    situation = Situation.of(domain, session, avoid)
    asked = [match.entity.id for match in pack.matched_entities if not match.entity.inferred]
    plan = make_plan(domain, situation, session.goal, None, False) if session.goal else None
    if plan and plan.status == "reached":
        plan = None
    missing = dict.fromkeys(_missing(domain, session, situation, asked, plan))
    active = [
        PromptLine(f"- {_label(domain, state)}", domain.span(state))
        for state in session.active_states[-_MOST_STATES:]
    ]
    skills = _toward_goal(situation, plan) if plan else _nearby(domain, session, situation, asked)
    actions = [_action(domain, situation, skill, plan) for skill in skills[:_MOST_ACTIONS]]
    sections = [
        Section("Missing Preconditions", 100, tuple(missing)[:_MOST_MISSING]),
        Section("Active States", 90, tuple(active)),
        Section("Suggested Next Actions", 40, tuple(actions)),
    ]
    return [section for section in sections if section.lines]


def _label(domain: Domain, node: str) -> str:
    name = domain.name(node)
    return " ".join((node if name == node else f"{name} ({node})").split())


def _missing(
    domain: Domain, session: Session, situation: Situation, asked: list[str], plan: Plan | None
) -> Iterator[PromptLine]:
    def line(owner: str, need: Condition) -> PromptLine:
        state = ("NOT " if need.negated else "") + _label(domain, need.state)
        return PromptLine(f"- {_label(domain, owner)} requires {state}", need.span)

    for node in (*asked, *session.blocked):
        skill = domain.skill(node)
        owner = skill.ids[0] if skill else node
        if owner in situation.blocked:
            failed = f"- {_label(domain, owner)} is blocked: its last run failed"
            yield PromptLine(failed, domain.span(owner))
        if owner not in situation.facts:
            unmet = (need for need in domain.needs(owner) if not need.holds(situation.facts))
            yield from (line(owner, need) for need in unmet)
    for obstacle in plan.obstacles if plan else ():
        need = obstacle.condition
        if need.state != obstacle.needed_by and not need.holds(situation.facts):
            yield line(obstacle.needed_by, need)


def _toward_goal(situation: Situation, plan: Plan) -> list[Skill]:
    """The winner, and the plan's first step if that is another."""
    winner = [plan.next.winner.skill] if plan.next.winner else []
    return list(dict.fromkeys([*winner, *(step.skill for step in plan.steps[:1])]))


def _nearby(
    domain: Domain, session: Session, situation: Situation, asked: list[str]
) -> list[Skill]:
    """With no goal: what leads to the entities asked about, then what the active states allow."""
    open_ends = [node for node in asked if node not in situation.facts]
    routes = routes_to(domain, situation, open_ends, lambda skill: True, horizon=0)
    skills = [
        skill for skill in map(domain.skill, routes) if skill and (skill.needs or skill.effects)
    ]
    latest = reversed((*session.completed_skills, *session.active_states))
    skills += islice(
        (skill for state in latest for skill in domain.consumers(state)), _MOST_WEIGHED
    )
    choice = choose(situation, (skill for skill in skills if is_ready(situation, skill)), routes)
    ranked = [candidate.skill for candidate in (choice.winner, *choice.rejected) if candidate]
    ids = {skill.id for skill in ranked}
    return [skill for skill in ranked if skill.id == skill.ids[0] or skill.ids[0] not in ids]


def _action(domain: Domain, situation: Situation, skill: Skill, plan: Plan | None) -> PromptLine:
    adds = ", ".join(domain.name(effect.state) for effect in skill.adds(situation.facts))
    notes = [f"cost {skill.cost}", adds and f"adds {adds}"]
    if plan:
        notes.append(f"toward {domain.name(plan.goal)}")
    about = " ".join("; ".join(filter(None, notes)).split())
    return PromptLine(f"- {_label(domain, skill.id)}: {about}", skill.span)
