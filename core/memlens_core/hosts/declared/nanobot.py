"""nanobot: a workspace much like OpenClaw's, with MEMORY.md a level down, and no limits."""

import re
from pathlib import Path

from memlens_core.hosts.base import Status
from memlens_core.hosts.config import read_config, value_at
from memlens_core.hosts.declared.profile import Memory, Notes, Profile, Standing
from memlens_core.hosts.places import (
    default_patterns,
    expanded,
    is_file,
    is_folder,
    names_in,
    start_of,
)
from memlens_core.sources.front_matter import front_matter_length
from memlens_core.text import split_lines

_LOADED = ("AGENTS.md", "SOUL.md", "USER.md", "memory/MEMORY.md")
_ALWAYS = re.compile(r'(?:^ *always|"always"): *true\b')
_HISTORY = ("memory/history.jsonl", "memory/HISTORY.md")


def _workspaces(status: Status) -> list[Path]:
    if not status.look("nanobot", home := expanded("~/.nanobot")):
        return []
    stated = value_at(read_config(home / "config.json"), str, "agents", "defaults", "workspace")
    workspace = expanded(stated or "~/.nanobot/workspace")
    return [workspace] if is_folder(workspace) else []


def _resembles(folder: Path) -> bool:
    def has(*names: str) -> bool:
        return any(is_file(folder / name) for name in names)

    like_openclaw = has("MEMORY.md", "IDENTITY.md") and not has(_HISTORY[0])
    return has("memory/MEMORY.md") and has("SOUL.md", *_HISTORY) and not like_openclaw


def _is_always(skill: Path) -> bool:
    """It says so at the top of its front matter, or within its `metadata`."""
    lines = split_lines(start_of(skill))
    return any(map(_ALWAYS.search, lines[: front_matter_length(lines)]))


def _memory(root: Path) -> Memory:
    loaded = [Standing(root / name) for name in _LOADED]
    skills = (root / "skills" / name / "SKILL.md" for name in names_in(root / "skills"))
    loaded += [Standing(file, keeps="body") for file in skills if _is_always(file)]
    return Memory(loaded, [Notes("", root, default_patterns(root))])


PROFILE = Profile("nanobot", "nanobot", _workspaces, _resembles, _memory)
