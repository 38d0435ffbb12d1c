"""What a copy needs of OpenClaw's real state to reach its model: logins and installed plugins.

OpenClaw writes to any state that it opens, so memlens reads these for it, and only when it is
asked. A subscription is lent as its current token: renewed in a copy, it would end the real login.
"""

import time
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from memlens_core.hosts.config import value_at
from memlens_core.hosts.conversations import parsed
from memlens_core.hosts.openclaw import database
from memlens_core.hosts.openclaw.agent import Agent
from memlens_core.hosts.openclaw.config import expand
from memlens_core.hosts.openclaw.discovery import user_path
from memlens_core.hosts.places import is_file
from memlens_core.model import MemlensError

Table = dict[str, Any]
_SHARED = "SELECT value_json FROM config_machine_state WHERE state_key = ?"
_OWN = "SELECT store_json FROM auth_profile_store"
_MODES = {"api_key": "api-key", "token": "token", "oauth": "token"}


def with_logins(agent: Agent, providers: Sequence[str]) -> Table:
    """All of the config's. These get a stored login as their key; the first is the model's own."""
    stored, tables = (
        _profiles(agent),
        {**(value_at(agent.config, dict, "models", "providers") or {})},
    )
    for provider in providers:
        table = value_at(tables, dict, provider) or {}
        logins = _in_order(agent, provider, table, stored)
        if usable := next(filter(_is_current, logins), None):
            tables[provider] = table | {"apiKey": _secret(usable), "auth": _MODES[usable["type"]]}
        elif logins and provider == providers[0] and "apiKey" not in table:
            raise MemlensError("turns.login_expired", provider=provider)
    return tables


def plugins(agent: Agent, providers: Collection[str]) -> Iterator[tuple[str, str]]:
    """The name of each plugin that serves one, and its folder unless OpenClaw came with it."""
    for index in _shared(agent, "plugins.installedIndex"):
        for plugin in value_at(index, list, "index", "plugins") or ():
            match plugin:
                case {
                    "pluginId": str(name),
                    "rootDir": str(folder),
                    "enabled": True,
                    "contributions": {"providers": list(served)},
                } if any(provider in served for provider in providers):
                    yield name, "" if plugin.get("origin") == "bundled" else folder


def _profiles(agent: Agent) -> dict[str, Table]:
    """The agent's own come first. Before they had a place, the shared ones were those of `main`."""
    stated = value_at(agent.entry, str, "agentDir")
    own = user_path(expand(stated, agent.config)) if stated else agent.database.parent
    stores = _values(own / agent.database.name, _OWN) + (
        _shared(agent, "authProfiles.store")
        or _values(agent.state / "agents/main/agent" / agent.database.name, _OWN)
    )
    found: dict[str, Table] = {}
    for store in stores:
        for name, login in (value_at(store, dict, "profiles") or {}).items():
            if value_at(login, str, "type") in _MODES and _secret(login):
                found.setdefault(name, login)
    return found


def _in_order(agent: Agent, provider: str, table: Table, stored: dict[str, Table]) -> list[Table]:
    if (key := value_at(table, str, "apiKey")) in stored:  # it may only name a login
        return [stored[key]]
    if "apiKey" in table and table.get("auth") == "api-key":
        return []
    names = value_at(agent.config, list, "auth", "order", provider) or stored
    logins = (stored.get(str(name), {}) for name in names)
    return [login for login in logins if login.get("provider") == provider]


def _secret(login: Table) -> Any:
    """A text, or a table that says where it is kept."""
    return next(filter(None, map(login.get, ("keyRef", "tokenRef", "key", "token", "access"))), "")


def _is_current(login: Table) -> bool:
    return (value_at(login, int, "expires") or float("inf")) > time.time() * 1000


def _shared(agent: Agent, key: str) -> list[Any]:
    return _values(agent.state / "state/openclaw.sqlite", _SHARED, key)


def _values(path: Path, sql: str, *params: str) -> list[Any]:
    return [parsed(text) for (text,) in database.rows(path, sql, *params)] if is_file(path) else []
