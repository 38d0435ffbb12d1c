"""OpenClaw on a copy: the user's model and login, and none of their hooks, tools or channels.

`agent exec` keeps its sessions and index in the folder that it is given, and finds stored logins
where they are. So the agent's database, which holds them, is never copied.
"""

import json
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from memlens_core.hosts.asking import SECONDS, Asker, Copy
from memlens_core.hosts.openclaw.agent import Agent
from memlens_core.hosts.openclaw.config import expand, setting
from memlens_core.hosts.places import names_in, real
from memlens_core.llm import programs
from memlens_core.llm.agents import json_in, not_a_command
from memlens_core.llm.failures import RequestFailed
from memlens_core.model import MemlensError

_SECTIONS = ("models", "auth", "secrets", "env")
_LEFT_OUT = {
    *("workspace", "agentDir", "repoRoot", "store", "extraPaths"),  # places in the real state
    *("tools", "sandbox", "subagents", "heartbeat", "systemAgent", "default", "id"),
}
_TOOLS = {"allow": ["memory_search", "memory_get", "read"], "fs": {"workspaceOnly": True}}
_PRIVATE = re.compile("key|token|secret$|password|passphrase|^headers$|^env$|url$", re.I)
_OWN_RUNTIMES = {"auto", "openclaw", "pi"}


def asker(agent: Agent, command: Sequence[str]) -> Asker:
    if agent.problem:
        raise MemlensError(agent.problem.code, **agent.problem.params)
    if agent.march:
        raise MemlensError("turns.old_openclaw")
    if runtime := next(_foreign_runtimes(agent), None):
        raise MemlensError("turns.foreign_runtime", runtime=runtime)
    return Asker("OpenClaw", command, partial(_ask, agent, command))


def _ask(
    agent: Agent, command: Sequence[str], copy: Copy, question: str, cancel: threading.Event | None
) -> str:
    workspace, state = copy.folder(agent.workspace), copy.top / "state"
    for name in names_in(agent.workspace):
        copy.put(agent.workspace / name)
    state.mkdir()
    file = copy.top / "openclaw.json"
    variables = {
        "OPENCLAW_CONFIG_PATH": str(file),
        "OPENCLAW_WORKSPACE_DIR": str(workspace),
        "OPENCLAW_PROFILE": agent.profile or "default",
        "NO_COLOR": "1",
    }
    config = _without_keys(_config(agent, copy), agent, variables)

    def run(state: Path, *arguments: str, stdin: str = "") -> programs.Done:
        file.write_text(json.dumps(config), "utf-8")
        own = variables | {"OPENCLAW_STATE_DIR": str(state)}
        return programs.run([*command, *arguments], own, stdin, SECONDS, cancel, copy.top)

    if agent.searches:  # or its first search would have to index, and might time out
        with suppress(RequestFailed):
            run(state, "memory", "index", f"--agent={agent.id}")
    if logins := agent.entry.get("agentDir"):  # only `exec` reads there without writing
        config["agents"]["entries"][agent.id]["agentDir"] = logins
    options = f"--cwd={workspace}", f"--state-dir={state}", f"--config={file}", "--message-file=-"
    logins_in = state if _config_holds_keys(agent) else agent.state
    done = run(logins_in, "agent", "exec", *options, "--json", stdin=not_a_command(question))
    match json_in(done.stdout):
        case {"ok": True, "final": str(answer)}:
            return answer
        case {"error": {"message": str(cause)}}:
            raise programs.failure(done, cause)
    raise programs.failure(done)


def _config(agent: Agent, copy: Copy) -> dict[str, Any]:
    """Written out afresh: laid over the user's own, its list of tools would only be longer."""
    extra = [
        {"path": str(copy.of(real(path))), **({"pattern": pattern} if pattern else {})}
        for path, pattern in agent.extra_paths()
    ]
    search = _kept(setting(agent.config, "memory.search", dict) or {}) | {"extraPaths": extra}
    defaults = _kept(_defaults(agent))
    entry = _kept(agent.entry) | {"workspace": str(copy.of(agent.workspace))}
    return {name: agent.config[name] for name in _SECTIONS if name in agent.config} | {
        "agents": {"defaults": defaults | {"skipBootstrap": True}, "entries": {agent.id: entry}},
        "memory": {"search": search},
        "tools": _TOOLS,
        "hooks": {"enabled": False, "internal": {"enabled": False}},
        "plugins": {
            "allow": sorted({"memory-core", *_providers(agent), search.get("provider", "openai")}),
            "entries": {"memory-core": {"config": {"dreaming": {"enabled": False}}}},
        },
        "logging": {"file": str(copy.top / "openclaw.log")},
        "update": {"checkOnStart": False},
        "telemetry": {"enabled": False},
    }


def _kept(table: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _kept(value) if key in ("memory", "search") and isinstance(value, dict) else value
        for key, value in table.items()
        if key not in _LEFT_OUT
    }


def _without_keys(value: Any, agent: Agent, variables: dict[str, str], hide: bool = False) -> Any:
    """Each text that may be a key goes into `variables`, and its name takes its place."""
    if isinstance(value, dict):
        if {"source", "id"} <= value.keys():  # it only says where a key is kept
            return value
        return {
            key: _without_keys(item, agent, variables, hide or bool(_PRIVATE.search(key)))
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_without_keys(item, agent, variables, hide) for item in value]
    if not (hide and isinstance(value, str) and value) or "${" in expand(value, agent.config):
        return value
    name = f"MEMLENS_VALUE_{len(variables)}"
    variables[name] = expand(value, agent.config)
    return f"${{{name}}}"


def _models(agent: Agent) -> list[str]:
    """As `provider/model`: the agent's own, and those that it falls back on."""
    stated = agent.option("model")
    fallbacks = setting(stated, "fallbacks", list) or ()
    named = stated, setting(stated, "primary", str), *fallbacks
    return [expand(model, agent.config) for model in named if isinstance(model, str)]


def _config_holds_keys(agent: Agent) -> bool:
    """If so, it need not open its real state, where it would note each config that it has read."""
    providers = setting(agent.config, "models.providers", dict) or {}
    tables = [providers.get(model.partition("/")[0]) for model in _models(agent)] or [None]
    search = setting(agent.entry, "memory.search", dict) or {}
    search = (setting(agent.config, "memory.search", dict) or {}) | search
    if agent.searches and search.get("provider") != "none":
        tables.append(search.get("remote"))
    stated = (setting(table, key, str) for table in tables for key in ("apiKey", "baseUrl"))
    written = all(text and "${" not in expand(text, agent.config) for text in stated)
    return written and not setting(agent.config, "auth.profiles", dict)  # a key may name one


def _providers(agent: Agent) -> set[str]:
    """A provider's plugin has its name, or the first word of it."""
    names = {model.partition("/")[0] for model in _models(agent)} or {"openai", "anthropic"}
    return names | {name.partition("-")[0] for name in names}


def _foreign_runtimes(agent: Agent) -> Iterator[str]:
    """Another program that would run the turn, with tools that OpenClaw's config cannot forbid."""
    if setting(agent.entry, "runtime.type", str) == "acp":
        yield "acp"
    policies = [setting(t, "models", dict) or {} for t in (agent.entry, _defaults(agent))]
    providers = setting(agent.config, "models.providers", dict) or {}
    for model in _models(agent):
        provider = model.partition("/")[0]
        tables = [policy.get(name) for policy in policies for name in (model, f"{provider}/*")]
        tables += providers.get(provider), *(setting(providers.get(provider), "models", list) or ())
        stated = {setting(table, "agentRuntime.id", str) or "auto" for table in tables}
        yield from sorted(stated - _OWN_RUNTIMES)
        if provider.endswith("-cli"):
            yield provider


def _defaults(agent: Agent) -> dict[str, Any]:
    return setting(agent.config, "agents.defaults", dict) or {}
