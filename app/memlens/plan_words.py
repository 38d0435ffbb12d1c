"""A plan, a precondition check or a session as lines of text, each leading to its source."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from memlens.words import relation_name, say, word
from memlens_core.values import Span, printable

if TYPE_CHECKING:
    from memlens_core.values import Candidate, Event, Plan, Precheck, Round, Session, State, World

_MOST_LISTED = 10


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    span: Span | None = None
    depth: int = 0
    role: Literal["heading", "step", "detail", "problem"] = "detail"
    skill: str | None = None
    """The id of the skill that the line is about, for acting on a selected line."""


def plan_lines(plan: Plan) -> list[Line]:
    return [*trace_lines(plan), *alternative_lines(plan), *next_lines(plan)]


def loop_lines(rounds: list[Round]) -> Iterator[Line]:
    """For each round the plan, the weighing of the next action, and what came of the step."""
    for number, turn in enumerate(rounds, 1):
        plan, skill = turn.plan, turn.chosen
        if skill is None:
            yield from trace_lines(plan)
            return
        route = " → ".join(plan.skills or ())
        yield Line(say("world.round", number=number, route=route), role="heading")
        yield from (replace(line, depth=line.depth + 1) for line in next_lines(plan))
        outcome = say("world.round_failed" if turn.failed else "world.round_ran", skill=skill.id)
        yield Line(outcome, skill.span, 1, "problem" if turn.failed else "step")
        for effect in () if turn.failed else plan.steps[0].added:
            yield Line(say("world.post", state=effect), effect.span, 2)


def trace_lines(plan: Plan) -> list[Line]:
    """The summary, then the steps, or else what stands in the way."""
    lines = [Line(word(plan.summary), plan.goal_span, role="heading")]
    for number, step in enumerate(plan.steps, 1):
        skill = step.skill.id
        title = say("world.step", number=number, skill=skill, cost=_cost(step.skill.cost))
        lines.append(Line(title, step.span, 1, "step", skill))
        for need in step.met:
            lines.append(Line(say("world.pre_met", state=need), need.span, 2, skill=skill))
        for effect in step.added:
            code = "world.post_goal" if effect.state == plan.goal else "world.post"
            lines.append(Line(say(code, state=effect), effect.span, 2, skill=skill))
    return lines + _capped([Line(word(o.reason), o.span, 1, "problem") for o in plan.obstacles])


def alternative_lines(plan: Plan) -> list[Line]:
    if not plan.steps:
        return []
    lines = [Line(say("world.alternatives"), role="heading")]
    for other in plan.alternatives:
        route = " → ".join(skill.id for skill in other.skills)
        differing = next((s for s in other.skills if s.id not in (plan.skills or ())), None)
        text = say("world.alternative", route=route, reason=other.reason)
        lines.append(Line(text, differing.span if differing else None, 1))
    if not plan.alternatives_complete:
        lines.append(Line(say("world.alternatives_limit"), depth=1))
    elif not plan.alternatives:
        lines.append(Line(say("world.none"), depth=1))
    return lines


def next_lines(plan: Plan) -> list[Line]:
    winner, rejected = plan.next.winner, plan.next.rejected
    if not winner and not rejected:
        return []
    lines = [Line(say("world.next"), role="heading")]
    lines += _candidate(winner, "world.winner") if winner else [Line(say("world.none"), depth=1)]
    if winner and plan.steps and winner.skill != (opening := plan.steps[0].skill):
        lines.append(Line(say("world.plan_differs", skill=opening.id), opening.span, 2))
    for candidate in rejected[:_MOST_LISTED]:
        lines += _candidate(candidate, "world.loser")
    return lines + _more(len(rejected))


def precheck_lines(check: Precheck) -> list[Line]:
    verdict = say("world.precheck_ok" if check.ok else "world.precheck_failed", skill=check.id)
    return [
        Line(verdict, role="heading"),
        *(Line(say("world.pre_met", state=need), need.span, 1) for need in check.met),
        *(Line(say("world.pre_missing", state=n), n.span, 1, "problem") for n in check.missing),
    ]


def session_lines(world: World, session: Session) -> list[Line]:
    groups = {
        "goal": [session.goal] if session.goal else [],
        "active_states": session.active_states,
        "completed_skills": session.completed_skills,
        "blocked_by": session.blocked_by,
    }
    lines = [Line(say("world.session", name=session.name), role="heading")]
    for title, ids in groups.items():
        lines.append(Line(say(f"world.title_{title}"), depth=1, role="heading"))
        lines += [Line(label(state), state.span, 2) for state in world.describe(session, ids)]
        if not ids:
            lines.append(Line(say("world.none"), depth=2))
    return lines


def label(state: State) -> str:
    if state.span is None:
        return say("world.not_in_memory", id=state.id)
    return printable(state.id if state.name == state.id else f"{state.name} ({state.id})")


def event_line(event: Event) -> Line:
    what = say(f"world.event_{event.kind}", subject=event.subject or say("world.none"))
    if event.states:
        what = say(f"world.event_{event.kind}_states", what=what, states=event.states)
    return Line(f"{event.at[:19].replace('T', ' ')}  {what}", depth=2)


def _cost(cost: str) -> str:
    return say(f"world.cost_{cost}")


def _candidate(candidate: Candidate, code: str) -> Iterator[Line]:
    skill, route = candidate.skill, candidate.route
    text = say(code, skill=skill.id, reason=candidate.reason)
    yield Line(text, skill.span, 1, "step", skill.id)
    if route:
        via = route.via
        link = say("world.is_goal")
        if via:
            link = f"{via.source} {relation_name(via.type)} {via.target}"
        kind = say(f"world.route_{route.kind}")
        text = say("world.route", cost=_cost(skill.cost), n=route.distance, kind=kind, via=link)
        yield Line(text, via.span if via else skill.span, 2, skill=skill.id)


def _capped(lines: list[Line]) -> list[Line]:
    return lines[:_MOST_LISTED] + _more(len(lines))


def _more(total: int) -> list[Line]:
    hidden = total - _MOST_LISTED
    return [Line(say("world.more", count=hidden), depth=1)] if hidden > 0 else []
