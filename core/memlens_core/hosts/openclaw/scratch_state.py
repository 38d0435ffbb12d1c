"""What a copy needs of OpenClaw's real state to reach its model: logins and installed plugins.

memlens never reads a login. A subscription that is renewed in a copy would end the real login, and
OpenClaw has no switch against renewal. But `agent exec` passes over each subscription in the
database that agents share. So only that one is lent, to that command alone, and never an agent's.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from memlens_core.hosts import database
from memlens_core.hosts.config import value_at
from memlens_core.hosts.conversations import parsed
from memlens_core.hosts.openclaw.agent import Agent
from memlens_core.hosts.places import is_file

_SHARED = "state/openclaw.sqlite"
_PLUGINS = "SELECT value_json FROM config_machine_state WHERE state_key = 'plugins.installedIndex'"


def empty_state(agent: Agent, folder: Path) -> Path:
    folder.mkdir()
    with suppress(OSError):  # a link holds no key; Windows may refuse to make one
        (folder / ".env").symlink_to(agent.state / ".env")
    return folder


def shared_logins(agent: Agent, folder: Path) -> Path:
    """A state folder that holds a backup of the shared database."""
    (empty_state(agent, folder) / _SHARED).parent.mkdir()
    if is_file(agent.shared_database):
        database.back_up(agent.shared_database, folder / _SHARED)
    return folder


def plugins(agent: Agent, providers: Collection[str]) -> Iterator[tuple[str, str]]:
    """The name of each plugin that serves one, and its folder unless OpenClaw came with it."""
    shared = agent.shared_database
    for (index,) in database.rows(shared, _PLUGINS) if is_file(shared) else ():
        for plugin in value_at(parsed(index), list, "index", "plugins") or ():
            match plugin:
                case {
                    "pluginId": str(name),
                    "rootDir": str(folder),
                    "enabled": True,
                    "contributions": {"providers": list(served)},
                } if any(provider in served for provider in providers):
                    yield name, "" if plugin.get("origin") == "bundled" else folder
