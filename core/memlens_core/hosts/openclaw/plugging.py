"""Have OpenClaw switch the plugin on, and post a command's output to the owner's chat each day."""

import json
from collections.abc import Mapping, Sequence

from memlens_core.hosts.config import value_at
from memlens_core.hosts.openclaw.agent import Agent
from memlens_core.hosts.openclaw.command import Command, failure
from memlens_core.llm.programs import json_in

_ENTRY = ("plugins", "entries", "memlens")
_NAME = "memlens digest"
_EACH_MORNING = "0 8 * * *"


def enable(agent: Agent, program: Sequence[str]) -> None:
    """Unless its settings name a plugin, the gateway runs none of its hooks."""
    if not value_at(agent.config, bool, *_ENTRY, "enabled"):
        _run(Command(agent, program, None), "config set", f"{'.'.join(_ENTRY)}.enabled", "true")


def disable(agent: Agent, program: Sequence[str]) -> None:
    """With each table that holds nothing else."""
    keys = list(_ENTRY)
    if value_at(agent.config, dict, *keys) is not None:
        while keys[1:] and len(value_at(agent.config, dict, *keys[:-1]) or ()) == 1:
            keys.pop()
        _run(Command(agent, program, None), "config unset", ".".join(keys))


def owners_chat(agent: Agent) -> str | None:
    """As `CHANNEL:ID`. Never the chat that was last used, which may be a group."""
    owners = value_at(agent.config, list, "commands", "ownerAllowFrom") or []
    return next((own for own in owners if isinstance(own, str) and ":" in own[1:-1]), None)


def schedule(
    agent: Agent, program: Sequence[str], job: Sequence[str], variables: Mapping[str, str], to: str
) -> None:
    """In place of any that this agent has."""
    command, (channel, _, target) = Command(agent, program, None), to.partition(":")
    earlier = _jobs(command, f"{_NAME} ({agent.id})")
    options = (
        *(f"--name={_NAME} ({agent.id})", f"--agent={agent.id}", f"--cron={_EACH_MORNING}"),
        *(f"--command-argv={json.dumps(job)}", "--announce", f"--channel={channel}"),
        *(f"--command-env={name}={value}" for name, value in variables.items()),
    )
    _run(command, "cron add", *options, f"--to={target}")
    for name in earlier:
        _run(command, "cron rm", name)


def unschedule(agent: Agent, program: Sequence[str]) -> None:
    """Those of every agent."""
    command = Command(agent, program, None)
    for name in _jobs(command, f"{_NAME} ("):
        _run(command, "cron rm", name)


def _jobs(command: Command, named: str) -> list[str]:
    listing = next(json_in(_run(command, "cron list", "--all", "--json")), None)
    jobs = value_at(listing, list, "jobs") or []
    return [str(job["id"]) for job in jobs if (value_at(job, str, "name") or "").startswith(named)]


def _run(command: Command, action: str, *options: str) -> str:
    if (done := command.run_once(action, options, {})).returncode:
        raise failure(action, done)
    return done.stdout
