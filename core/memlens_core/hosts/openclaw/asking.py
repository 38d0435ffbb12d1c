"""OpenClaw on a copy: the user's model and login, and none of their hooks, tools or channels.

`agent exec` keeps its sessions and index in --state-dir, and finds logins in OPENCLAW_STATE_DIR.
It writes to both, so the latter is the real state only for a login that cannot be lent.
"""

import json
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from memlens_core.hosts.asking import SECONDS, Asker, MemoryCopy
from memlens_core.hosts.config import value_at
from memlens_core.hosts.openclaw import scratch_state as scratch_state
from memlens_core.hosts.openclaw.agent import Agent
from memlens_core.hosts.openclaw.command import NO_DREAMING
from memlens_core.hosts.openclaw.config import expand
from memlens_core.hosts.places import names_in, real
from memlens_core.llm import programs
from memlens_core.llm.agents import not_a_command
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
_NO_LOGIN = re.compile("No (API key|credentials) found|Auth profile .* is not configured")


def asker(agent: Agent, command: Sequence[str]) -> Asker:
    require_own_runtime(agent)
    return Asker("OpenClaw", command, partial(_ask, agent, command))


def require_own_runtime(agent: Agent) -> None:
    """Raises unless the tools of a turn can be limited."""
    if agent.problem:
        raise MemlensError(agent.problem.code, **agent.problem.params)
    if not agent.release.has_sessions:
        raise MemlensError("turns.old_openclaw")
    if runtime := next(_foreign_runtimes(agent), None):
        raise MemlensError("turns.foreign_runtime", runtime=runtime)


def _ask(
    agent: Agent,
    command: Sequence[str],
    copy: MemoryCopy,
    question: str,
    cancel: threading.Event | None,
) -> str:
    workspace, state = (
        copy.folder(agent.workspace),
        scratch_state.empty_state(agent, copy.top / "state"),
    )
    for name in names_in(agent.workspace):
        copy.put(agent.workspace / name)
    file = copy.top / "openclaw.json"
    variables = {"OPENCLAW_AGENT_DIR": ""}
    config = _without_keys(_config(agent, copy), agent, variables)

    def run(logins: Path, *arguments: str, stdin: str = "") -> programs.Done:
        if logins == agent.state and (folder := agent.entry.get("agentDir")):
            config["agents"]["entries"][agent.id]["agentDir"] = folder
        file.write_text(json.dumps(config), "utf-8")
        own = variables | agent.variables(logins, file, workspace)
        return programs.run([*command, *arguments], own, stdin, SECONDS, cancel, copy.top)

    if agent.searches:  # or its first search would have to index, and might time out
        with suppress(RequestFailed):
            run(state, "memory", "index", f"--agent={agent.id}")
    options = f"--cwd={workspace}", f"--state-dir={state}", f"--config={file}", "--message-file=-"
    for logins, model in _attempts(agent, state, copy.top / "logins"):
        arguments = "agent", "exec", *options, *model, "--json"
        done = run(logins, *arguments, stdin=not_a_command(question))
        match next(programs.json_in(done.stdout), None):
            case {"ok": True, "final": str(answer)}:
                return answer
            case {"error": {"message": str(cause)}} if _NO_LOGIN.search(cause):
                continue
            case {"error": {"message": str(cause)}}:
                raise programs.failure(done, cause)
        raise programs.failure(done)
    raise MemlensError("turns.no_login", provider=_providers(agent)[0])


def _attempts(agent: Agent, state: Path, spare: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each folder in which to look for a login, the real one last, with the options for it."""
    declared = (value_at(agent.config, dict, "auth", "profiles") or {}).values()
    stored = {value_at(login, str, "provider") for login in declared}
    if not stored.intersection(_providers(agent)) and _config_holds_keys(agent):
        yield state, []
    elif all(value_at(login, str, "mode") != "oauth" for login in declared):
        # A stated model has no fallback, which would hide that its own login is elsewhere.
        yield (
            scratch_state.shared_logins(agent, spare),
            [f"--model={m}" for m in _models(agent)[:1]],
        )
    yield agent.state, []


def _config_holds_keys(agent: Agent) -> bool:
    needed = set(_providers(agent))
    remote = _search_setting(agent, dict, "remote") or {}
    if agent.searches and "apiKey" not in remote:
        needed |= {_embedder(agent)} - {"none", "local"}
    tables = (value_at(agent.config, dict, "models", "providers", name) for name in needed)
    return all(table and table.get("apiKey") for table in tables)


def _config(agent: Agent, copy: MemoryCopy) -> dict[str, Any]:
    """Written out afresh: laid over the user's own, its list of tools would only be longer."""
    extra = [
        {"path": str(copy.of(real(path))), **({"pattern": pattern} if pattern else {})}
        for path, pattern in agent.extra_paths()
    ]
    search = _kept(value_at(agent.config, dict, "memory", "search") or {}) | {"extraPaths": extra}
    defaults = _kept(agent.defaults)
    entry = _kept(agent.entry) | {"workspace": str(copy.of(agent.workspace))}
    providers = [*_providers(agent), _embedder(agent)]
    installed = dict(scratch_state.plugins(agent, providers))
    # A plugin that it came with has its provider's name, or the first word of it.
    usual = (name for provider in providers for name in (provider, provider.partition("-")[0]))
    return {name: agent.config[name] for name in _SECTIONS if name in agent.config} | {
        "agents": {"defaults": defaults | {"skipBootstrap": True}, "entries": {agent.id: entry}},
        "memory": {"search": search},
        "tools": _TOOLS,
        "hooks": {"enabled": False, "internal": {"enabled": False}},
        "plugins": {
            "allow": sorted({"memory-core", *usual, *installed}),
            "load": {"paths": list(filter(None, installed.values()))},
            **NO_DREAMING,
        },
        "logging": {"file": str(copy.top / "openclaw.log")},
        "update": {"checkOnStart": False},
        "telemetry": {"enabled": False},
    }


def _embedder(agent: Agent) -> str:
    return _search_setting(agent, str, "provider") or "openai"


def _search_setting(agent: Agent, kind: type, key: str) -> Any:
    path = "memory", "search", key
    return value_at(agent.entry, kind, *path) or value_at(agent.config, kind, *path)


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
    fallbacks = value_at(stated, list, "fallbacks") or ()
    named = stated, value_at(stated, str, "primary"), *fallbacks
    known = value_at(agent.defaults, dict, "models") or {}
    aliases = {value_at(table, str, "alias"): model for model, table in known.items()}
    written = (expand(model, agent.config) for model in named if isinstance(model, str))
    return [aliases.get(model, model) for model in written]


def _providers(agent: Agent) -> list[str]:
    """That of its own model comes first."""
    return [model.partition("/")[0] for model in _models(agent)] or ["openai", "anthropic"]


def _foreign_runtimes(agent: Agent) -> Iterator[str]:
    """Another program that would run the turn, with tools that OpenClaw's config cannot forbid."""
    if value_at(agent.entry, str, "runtime", "type") == "acp":
        yield "acp"
    policies = [value_at(t, dict, "models") or {} for t in (agent.entry, agent.defaults)]
    providers = value_at(agent.config, dict, "models", "providers") or {}
    for model in _models(agent):
        provider = model.partition("/")[0]
        tables = [policy.get(name) for policy in policies for name in (model, f"{provider}/*")]
        tables += providers.get(provider), *(value_at(providers, list, provider, "models") or ())
        stated = {value_at(table, str, "agentRuntime", "id") or "auto" for table in tables}
        yield from sorted(stated - _OWN_RUNTIMES)
        if provider.endswith("-cli"):
            yield provider
