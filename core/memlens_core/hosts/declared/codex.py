"""Codex: one AGENTS.md a folder, under one limit, and optional memories."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from memlens_core.hosts.base import Status
from memlens_core.hosts.config import merged, names_at, read_config, value_at
from memlens_core.hosts.declared import rollouts
from memlens_core.hosts.declared.profile import Memory, Notes, Profile, Standing
from memlens_core.hosts.places import (
    checkout,
    down_to,
    expanded,
    is_file,
    is_folder,
    repository,
    start_of,
)

_NAMES = ("AGENTS.override.md", "AGENTS.md")
_PROJECT_BYTES = 32 * 1024
_MEMORIES = ("memories", "memories_v2")
_SUMMARY = "memory_summary.md"
_SUMMARY_BYTES = 2500 * 4  # its limit is in tokens, each taken to be four bytes


def home() -> Path:
    return expanded(os.environ.get("CODEX_HOME") or "~/.codex")


def _workspaces(status: Status) -> list[Path]:
    found = status.look("codex", home())
    held = (*_NAMES, *(f"{folder}/{_SUMMARY}" for folder in _MEMORIES))
    return [home()] if found and any(is_file(home() / name) for name in held) else []


def _resembles(folder: Path) -> bool:
    configured = is_folder(folder / ".codex") and is_file(folder / "AGENTS.md")
    return configured or is_file(folder / _NAMES[0]) or is_file(folder / _SUMMARY)


def _trust(config: Any, project: Path) -> str | None:
    keys = map(str, (project, repository(project)))
    return next(
        filter(None, (value_at(config, str, "projects", k, "trust_level") for k in keys)), None
    )


def _config(project: Path | None) -> Any:
    """A project's own settings count only once the user has trusted it."""
    config = read_config(home() / "config.toml") or {}
    if project and _trust(config, project) == "trusted":
        for folder in down_to(project, checkout(project)):
            config = merged(config, read_config(folder / ".codex/config.toml") or {})
    return config


def _memory(root: Path) -> Memory:
    own = [home() / folder for folder in _MEMORIES]
    if is_file(root / _SUMMARY) and root not in own:  # a copy
        return Memory([_summary(root)], [Notes("", root)], None, _regenerated(root))
    project = None if root in (home(), *own) else root
    config = _config(project)
    memories = own[value_at(config, str, "memories", "version") == "v2"]
    loaded = []
    if value_at(config, bool, "features", "memories") and (
        value_at(config, bool, "memories", "use_memories") is not False
    ):
        loaded.append(_summary(memories))
    notes = [Notes("memory", memories)] if loaded or not project else []
    loaded += [Standing(home() / name) for name in _NAMES if start_of(home() / name).strip()][:1]
    if project:
        stated = value_at(config, int, "project_doc_max_bytes")
        limit = _PROJECT_BYTES if stated is None else stated
        names = (*_NAMES, *(names_at(config, "project_doc_fallback_filenames") or ()))
        markers = names_at(config, "project_root_markers")
        folders = down_to(root, checkout(root, [".git"] if markers is None else markers))
        for folder in folders if _trust(config, project) != "untrusted" else ():
            files = filter(is_file, (folder / name for name in names))
            loaded.append(Standing(next(files, folder / "AGENTS.md"), limit, "start"))
    top, sessions = project and (checkout(project) or project), home() / "sessions"
    recorded = partial(rollouts.conversations, sessions, project) if is_folder(home()) else None
    return Memory(loaded, notes, top, _regenerated(memories), recorded)


def _summary(memories: Path) -> Standing:
    return Standing(memories / _SUMMARY, _SUMMARY_BYTES, "ends", first_line="v1")


def _regenerated(memories: Path) -> list[Path]:
    """From its database."""
    return [memories / "raw_memories.md", memories / "rollout_summaries"]


PROFILE = Profile("codex", "Codex", _workspaces, _resembles, _memory, assistant=False)
