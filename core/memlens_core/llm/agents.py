"""Installed agents as plain models: no tools, no hooks, no memory loaded and no record left.

An agent is listed only if tests/core/llm/test_agents_real.py shows all of that for it.
"""

import json
import os
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memlens_core.llm import programs
from memlens_core.llm.failures import RequestFailed
from memlens_core.model import MemlensError
from memlens_core.settings import Agent, Settings, config_path

CLAUDE_CODE_ONCE = (
    "--print",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
    "--output-format=json",
)
"""One turn that leaves no transcript, with none of the user's servers or commands."""
_CLAUDE_CODE = (
    *CLAUDE_CODE_ONCE,
    "--safe-mode",  # no memory, hooks, plugins or MCP servers; unlike --bare, it keeps the login
    "--tools=",
    "--system-prompt=Do as the message asks.",
)
_CLAUDE_CODE_VARIABLES = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # or an @path in a line of memory would send that file
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
}
_OPENCLAW = ("infer", "model", "run", "--local", "--json")
_OLDEST_OPENCLAW = (2026, 9)
"""The first that was seen to run this as a bare completion, and not as a turn of the agent."""


@dataclass(frozen=True, slots=True)
class KnownAgent:
    label: str
    command: Callable[[Settings], Sequence[str]]
    ask: Callable[[Sequence[str], Agent, str, threading.Event | None], str]


def _ask_claude_code(
    command: Sequence[str], chosen: Agent, prompt: str, cancel: threading.Event | None
) -> str:
    arguments = [*command, *_CLAUDE_CODE, *_model_option(chosen)]
    prompt = not_a_command(prompt)
    done = programs.run(arguments, _CLAUDE_CODE_VARIABLES, prompt, chosen.timeout, cancel)
    result = claude_result(done)
    # Out of tokens, it goes on in a further turn, and gives only that turn's text.
    if result.get("stop_reason") == "max_tokens" or result.get("num_turns", 1) != 1:
        raise RequestFailed("endpoint.length", model="Claude Code")
    return str(result["result"])


def not_a_command(prompt: str) -> str:
    return f"Message:\n{prompt}" if prompt.lstrip().startswith("/") else prompt


def claude_result(done: programs.Done) -> dict[str, Any]:
    """What `--output-format=json` gave, if the run succeeded."""
    result: Any = next(programs.json_in(done.stdout), None)
    if isinstance(result, list) and result:  # every event, if the user has set `verbose`
        result = result[-1]
    match result:
        case {"is_error": False, "result": str()} if not done.returncode:
            return dict(result)
        case {"result": str(cause)}:
            raise programs.failure(done, cause)
    raise programs.failure(done)


def _ask_openclaw(
    command: Sequence[str], chosen: Agent, prompt: str, cancel: threading.Event | None
) -> str:
    done = programs.run([*command, "--version"], {}, "", chosen.timeout, cancel)
    if not (version := openclaw_version(done.stdout)):
        raise programs.failure(done)
    if version < _OLDEST_OPENCLAW:
        found, oldest = (".".join(map(str, parts)) for parts in (version, _OLDEST_OPENCLAW))
        raise MemlensError("endpoint.old_agent", agent="OpenClaw", found=found, oldest=oldest)
    arguments = [*command, *_OPENCLAW, *_model_option(chosen)]
    done = programs.run(arguments, on_stdin("--prompt"), prompt, chosen.timeout, cancel)
    match next(programs.json_in(done.stdout), None):
        case {"ok": True, "outputs": [{"text": str(text)}]} if not done.returncode:
            return text
        case {"error": {"message": str(cause)}}:
            raise programs.failure(done, cause)
    raise programs.failure(done)


def openclaw_version(output: str) -> tuple[int, ...]:
    """The year, the month and the rest, from what `--version` printed."""
    found = re.search(r"20\d\d(?:\.\d+)+", output)
    return tuple(map(int, found[0].split("."))) if found else ()


def on_stdin(option: str) -> dict[str, str]:
    """The variables with which OpenClaw takes that option's value from stdin."""
    script = json.dumps(str(Path(__file__).with_name("openclaw_stdin.cjs")), ensure_ascii=False)
    return {
        "NODE_OPTIONS": f"{os.environ.get('NODE_OPTIONS', '')} --require {script}",
        "MEMLENS_STDIN_OPTION": option,
        # Either would have it start itself again, with the value as a real argument.
        "OPENCLAW_NO_RESPAWN": "1",
        "NODE_DISABLE_COMPILE_CACHE": "1",
    }


def _model_option(chosen: Agent) -> list[str]:
    return [f"--model={chosen.model}"] if chosen.model else []


_AGENTS = {
    "claude-code": KnownAgent("Claude Code", lambda _: ("claude",), _ask_claude_code),
    "openclaw": KnownAgent(
        "OpenClaw", lambda settings: settings.openclaw or ("openclaw",), _ask_openclaw
    ),
}


def known_agent(name: str) -> KnownAgent:
    if name == "codex":
        raise MemlensError("endpoint.codex", config=config_path())
    if name not in _AGENTS:
        raise MemlensError("endpoint.no_agent", name=name, known=[*_AGENTS], config=config_path())
    return _AGENTS[name]


def installed_agents(settings: Settings) -> dict[str, str]:
    """The label of each, by its name in the config. Starts none of them."""
    return {name: a.label for name, a in _AGENTS.items() if programs.find(a.command(settings))}
