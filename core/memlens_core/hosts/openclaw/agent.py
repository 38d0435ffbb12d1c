"""One agent, as its config describes it, in today's spelling or that of March 2026."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memlens_core.hosts.base import Status
from memlens_core.hosts.config import value_at
from memlens_core.hosts.openclaw.config import expand, read_config
from memlens_core.hosts.openclaw.discovery import home, user_path
from memlens_core.hosts.openclaw.releases import MARCH, TODAY, Release
from memlens_core.hosts.places import is_file, is_folder, real
from memlens_core.model import MemlensError, Message


@dataclass(frozen=True, slots=True)
class Agent:
    id: str
    profile: str
    state: Path
    config_path: Path
    config: dict[str, Any]
    entry: dict[str, Any]
    home: Path
    """Its workspace as OpenClaw spells it, which the paths in its index are relative to."""
    problem: Message | None = None

    @property
    def workspace(self) -> Path:
        return real(self.home)

    @property
    def label(self) -> str:
        return " · ".join(filter(None, ("OpenClaw", self.profile, self.id)))

    @property
    def database(self) -> Path:
        """Looked for each time, since a reindex may create it."""
        stated = next(filter(None, (value_at(t, str, "store", "path") for t in self._search)), None)
        march = self.state / "memory" / f"{self.id}.sqlite"
        if stated:
            march = user_path(expand(stated, self.config).replace("{agentId}", self.id))
        return march if is_file(march) and not is_file(self._database) else self._database

    @property
    def shared_database(self) -> Path:
        return self.state / "state/openclaw.sqlite"

    @property
    def release(self) -> Release:
        return TODAY if self.database == self._database else MARCH

    def variables(self, state: Path, config: Path, workspace: Path) -> dict[str, str]:
        """With which OpenClaw runs as this agent, on these folders."""
        return {
            "OPENCLAW_STATE_DIR": str(state),
            "OPENCLAW_CONFIG_PATH": str(config),
            "OPENCLAW_WORKSPACE_DIR": str(workspace),
            "OPENCLAW_PROFILE": self.profile or "default",
            "NO_COLOR": "1",
        }

    @property
    def searches(self) -> bool:
        stated = (value_at(table, bool, "enabled") for table in self._search)
        return next((value for value in stated if value is not None), True)

    @property
    def dreams(self) -> bool:
        plugin = value_at(self.config, dict, "plugins", "entries", "memory-core")
        stated = value_at(plugin, bool, "config", "dreaming", "enabled")
        return self.release.dreams if stated is None else stated

    @property
    def defaults(self) -> dict[str, Any]:
        return value_at(self.config, dict, "agents", "defaults") or {}

    def option(self, key: str) -> Any:
        """The agent's own value, or else the default for all agents."""
        return self.entry.get(key) or self.defaults.get(key)

    def extra_paths(self) -> Iterator[tuple[Path, str]]:
        """Each file or folder, with the glob that narrows it, if any."""
        for table in reversed(self._search):
            for item in value_at(table, list, "extraPaths") or ():
                path = item if isinstance(item, str) else value_at(item, str, "path")
                if path and path.strip():
                    pattern = value_at(item, str, "pattern") or ""
                    yield user_path(expand(path, self.config), self.home), pattern

    @property
    def _database(self) -> Path:
        return self.state / "agents" / self.id / "agent" / "openclaw-agent.sqlite"

    @property
    def _search(self) -> list[object]:
        """The tables of search settings, the most specific first."""
        return [
            value_at(self.entry, dict, "memory", "search"),
            value_at(self.entry, dict, "memorySearch"),
            value_at(self.config, dict, "memory", "search"),
            value_at(self.config, dict, "agents", "defaults", "memorySearch"),
        ]


def roster(
    state: Path, profile: str, config_path: Path, default: Path | None, status: Status
) -> Iterator[Agent]:
    """With a config that cannot be read, the one agent that OpenClaw has by default."""
    config: dict[str, Any] = {}
    problem = None
    if status.look("config", config_path):
        try:
            config = read_config(config_path)
        except MemlensError as error:
            status.problems.append(problem := error.message)

    def workspace_in(table: object) -> Path | None:
        text = (value_at(table, str, "workspace") or "").strip()
        return user_path(expand(text, config)) if text else None

    entries = _entries(config)
    shared = workspace_in(value_at(config, dict, "agents", "defaults"))
    owner = _owner(config, entries)
    for name, entry in entries.items():
        # Today's place first, then where the March release would have it.
        if stated := workspace_in(entry) or (name == owner and (shared or default)):
            places = [stated]
        elif name == owner:
            places = [state / "workspace"]
            places += [home() / ".openclaw" / f"workspace-{profile}"] if profile else []
        else:
            places = [*([shared / name] if shared else []), state / f"workspace-{name}"]
        workspace = next(filter(is_folder, places), places[0])
        yield Agent(name, profile, state, config_path, config, entry, workspace, problem)


def _entries(config: dict[str, Any]) -> dict[str, dict[str, Any]]:
    listed = value_at(config, list, "agents", "list") or ()
    named = value_at(config, dict, "agents", "entries") or {
        value_at(entry, str, "id") or "": entry for entry in listed
    }
    entries: dict[str, dict[str, Any]] = {
        re.sub("[^a-z0-9_-]+", "-", name.lower()).strip("-")[:64] or "main": entry
        for name, entry in named.items()
        if isinstance(entry, dict)
    }
    return entries or {"main": {}}


def _owner(config: dict[str, Any], entries: dict[str, dict[str, Any]]) -> str | None:
    """The agent that gets the default workspace."""
    marked = [name for name, entry in entries.items() if entry.get("default") is True]
    first_wins = len(entries) == 1 or not value_at(config, dict, "agents", "entries")
    return next(iter(marked or (entries if first_wins else ())), None)
