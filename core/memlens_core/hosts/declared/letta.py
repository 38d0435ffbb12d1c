"""Letta Code: a git repository for each agent, of which the core files load whole."""

import os
from pathlib import Path

from memlens_core.hosts.base import Status
from memlens_core.hosts.declared.profile import Memory, Notes, Profile, Standing
from memlens_core.hosts.places import expanded, is_file, is_folder, names_in, real

_CORE = ("system/persona.md", "system/human.md")


def _workspaces(status: Status) -> list[Path]:
    status.look("letta", home := expanded(os.environ.get("LETTA_CONFIG_DIR") or "~/.letta"))
    # The agents that run without Letta's server are kept apart.
    local = expanded(os.environ.get("LETTA_LOCAL_BACKEND_DIR") or str(home / "lc-local-backend"))
    agents = (at / name for at in (home / "agents", local / "memfs") for name in names_in(at))
    return [real(agent / "memory") for agent in agents if is_folder(agent / "memory")]


def _resembles(folder: Path) -> bool:
    return any(is_file(folder / name) for name in _CORE)


def _memory(root: Path) -> Memory:
    """The newer layout has an index at the top, and its core files beside that."""
    core = sorted(root.glob("*.md" if is_file(root / "MEMORY.md") else "system/**/*.md"))
    return Memory([Standing(file, keeps="body") for file in core], [Notes("", root)])


PROFILE = Profile("letta", "Letta Code", _workspaces, _resembles, _memory, loads_commits=True)
