"""state and plan."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from memlens import plan_words
from memlens.cli.common import json_option, open_workbench, workspace_option
from memlens.cli.output import emit, show
from memlens.cli.usage import Command, Group
from memlens.reports import Json, location
from memlens.words import say, word
from memlens_core.values import DEFAULT_SESSION, Span

if TYPE_CHECKING:
    from memlens_core.values import Candidate, Plan, Round, Session, World

_RECENT_EVENTS = 10
_file = click.Path(dir_okay=False, path_type=Path)


def _shared_options(command: Callable[..., object]) -> Callable[..., object]:
    session_option = click.option("--session", metavar="NAME", default=DEFAULT_SESSION)
    return session_option(workspace_option(json_option(command)))


state_command = Group("state")


@state_command.command("show")
@_shared_options
def _show_state(session: str, workspace: Path | None, as_json: bool) -> None:
    world = open_workbench(workspace).world
    current, events = world.session(session), world.events(session)
    if as_json:
        log = [
            {"at": e.at, "kind": e.kind, "subject": e.subject, "states": e.states} for e in events
        ]
        emit(_session_report(current) | {"events": log})
        return
    _print(plan_words.session_lines(world, current))
    if events:
        title = plan_words.Line(say("world.title_events"), depth=1, role="heading")
        _print([title, *map(plan_words.event_line, events[-_RECENT_EVENTS:])])


@state_command.command("goal")
@click.argument("goal", metavar="ID")
@_shared_options
def _goal(goal: str, session: str, workspace: Path | None, as_json: bool) -> None:
    world = open_workbench(workspace).world
    _report(world, world.set_goal(session, goal), as_json)


@state_command.command("set")
@click.argument("state", metavar="ID")
@_shared_options
def _set(state: str, session: str, workspace: Path | None, as_json: bool) -> None:
    world = open_workbench(workspace).world
    _report(world, world.set_state(session, state), as_json)


@state_command.command("unset")
@click.argument("state", metavar="ID")
@_shared_options
def _unset(state: str, session: str, workspace: Path | None, as_json: bool) -> None:
    world = open_workbench(workspace).world
    _report(world, world.unset_state(session, state), as_json)


@state_command.command("precheck")
@click.argument("skill", metavar="ID")
@_shared_options
def _precheck(skill: str, session: str, workspace: Path | None, as_json: bool) -> int:
    check = open_workbench(workspace).world.precheck(session, skill)
    if as_json:
        places = [_place(need.span) for need in check.missing]
        emit({"ok": check.ok, "missing": list(map(str, check.missing)), "locations": places})
    else:
        _print(plan_words.precheck_lines(check))
    return 0 if check.ok else 1


@state_command.command("apply-success")
@click.argument("skill", metavar="ID")
@_shared_options
def _succeed(skill: str, session: str, workspace: Path | None, as_json: bool) -> None:
    world = open_workbench(workspace).world
    found = world.skill(skill)
    missing = world.precheck(session, found.id).missing
    _report(world, world.apply_success(session, found.id), as_json)
    if missing:
        show(say("world.succeeded_anyway", skill=found.id, states=missing), err=True)


@state_command.command("apply-failure")
@click.argument("skill", metavar="ID")
@_shared_options
def _fail(skill: str, session: str, workspace: Path | None, as_json: bool) -> None:
    world = open_workbench(workspace).world
    _report(world, world.apply_failure(session, skill), as_json)


@state_command.command("reset")
@_shared_options
def _reset(session: str, workspace: Path | None, as_json: bool) -> None:
    world = open_workbench(workspace).world
    _report(world, world.reset(session), as_json)


@state_command.command("import")
@click.argument("file", type=_file)
@_shared_options
def _import(file: Path, session: str, workspace: Path | None, as_json: bool) -> None:
    world = open_workbench(workspace).world
    _report(world, world.import_file(session, file), as_json)


@state_command.command("export")
@click.argument("file", type=_file, required=False)
@_shared_options
def _export(file: Path | None, session: str, workspace: Path | None, as_json: bool) -> None:
    world = open_workbench(workspace).world
    if file is None:
        emit(world.session(session).document())
        return
    exported = world.export_file(session, file)
    if as_json:
        emit(_session_report(exported))
    else:
        show(say("world.exported", path=file))


@click.command("plan", cls=Command)
@click.option("--goal", metavar="ID")
@click.option("--avoid", metavar="SKILL", multiple=True)
@click.option("--first", metavar="SKILL")
@click.option("--cheapest", is_flag=True)
@click.option("--loop", is_flag=True)
@click.option("--fail", metavar="SKILL", multiple=True)
@_shared_options
def plan_command(
    goal: str | None,
    avoid: tuple[str, ...],
    first: str | None,
    cheapest: bool,
    loop: bool,
    fail: tuple[str, ...],
    session: str,
    workspace: Path | None,
    as_json: bool,
) -> int:
    world = open_workbench(workspace).world
    if loop or fail:
        return _loop(world.loop(session, goal, avoid, first, cheapest, fail), as_json)
    plan = world.plan(session, goal, avoid, first, cheapest)
    if as_json:
        emit(plan_report(plan))
    else:
        _print(plan_words.plan_lines(plan))
    return 1 if plan.skills is None else 0


def _loop(rounds: list[Round], as_json: bool) -> int:
    if as_json:
        reports = [
            plan_report(r.plan) | {"choice": r.chosen and r.chosen.id, "failed": r.failed}
            for r in rounds
        ]
        emit({"goal": rounds[-1].plan.goal, "status": rounds[-1].plan.status, "rounds": reports})
    else:
        _print(plan_words.loop_lines(rounds))
    return 1 if rounds[-1].plan.skills is None else 0


def plan_report(plan: Plan) -> Json:
    steps = [
        {
            "skill": step.skill.id,
            "cost": step.skill.cost,
            "preconditions_matched": list(map(str, step.met)),
            "postconditions_added": list(map(str, step.added)),
        }
        | location(step.span)
        for step in plan.steps
    ]
    alternatives = [
        {"plan": [s.id for s in other.skills], "cost": other.cost, "reason": word(other.reason)}
        for other in plan.alternatives
    ]
    obstacles = [
        {"condition": str(o.condition), "needed_by": o.needed_by, "reason": word(o.reason)}
        | _place(o.span)
        for o in plan.obstacles
    ]
    winner = plan.next.winner
    causes = [f"{word(o.reason)} ({o.span})" if o.span else word(o.reason) for o in plan.obstacles]
    return {
        "goal": plan.goal,
        "status": plan.status,
        "plan": plan.skills,
        "cost": None if plan.skills is None else plan.cost,
        "steps": steps,
        "alternatives": alternatives,
        "alternatives_complete": plan.alternatives_complete,
        "obstacles": obstacles,
        "next": {
            "winner": winner and _candidate_report(winner),
            "rejected": list(map(_candidate_report, plan.next.rejected)),
        },
        "summary": " ".join([word(plan.summary), *causes[:3]]),
    }


def _candidate_report(candidate: Candidate) -> Json:
    route = candidate.route
    return {
        "skill": candidate.skill.id,
        "reason": word(candidate.reason),
        "cost": candidate.skill.cost,
        "route": route and route.kind,
        "distance": route and route.distance,
        "relation": route and route.via and route.via.type,
    } | location(candidate.span)


def _place(span: Span | None) -> Json:
    return location(span) if span else {"path": None, "line": None, "end_line": None}


def _session_report(session: Session) -> Json:
    return {
        "session": session.name,
        "goal": session.goal,
        "active_states": session.active_states,
        "completed_skills": session.completed_skills,
        "blocked_by": session.blocked_by,
    }


def _report(world: World, session: Session, as_json: bool) -> None:
    if as_json:
        emit(_session_report(session))
    else:
        _print(plan_words.session_lines(world, session))


def _print(lines: Iterable[plan_words.Line]) -> None:
    for number, line in enumerate(lines):
        if number and not line.depth:
            show()
        show("  " * line.depth + line.text, bold=line.role == "heading", nl=line.span is None)
        if line.span:
            show(f"  {line.span}", dim=True)
