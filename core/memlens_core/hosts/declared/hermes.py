"""Hermes: two short lists of entries, which load whole and refuse to grow past their limits."""

import os
import re
import sys
from functools import partial
from pathlib import Path

from memlens_core.hosts.base import Status
from memlens_core.hosts.config import read_config, value_at
from memlens_core.hosts.declared import hermes_sessions
from memlens_core.hosts.declared.profile import Memory, Notes, Profile, Standing
from memlens_core.hosts.places import expanded, is_file, is_folder, names_in, real, start_of

_LISTS = {
    "MEMORY.md": ("memory_enabled", "memory_char_limit", 2200),
    "USER.md": ("user_profile_enabled", "user_char_limit", 1375),
}
_SEPARATOR = re.compile(r"\n§\r?\n")


def _workspaces(status: Status) -> list[Path]:
    local = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    usual = f"{local}/hermes" if sys.platform == "win32" else "~/.hermes"
    home = expanded(os.environ.get("HERMES_HOME") or usual)
    if not status.look("hermes", home):
        return []
    homes = [home, *(home / "profiles" / name for name in names_in(home / "profiles"))]
    return [real(at / "memories") for at in homes if is_folder(at / "memories")]


def _resembles(folder: Path) -> bool:
    if any(is_file(folder / "memories" / name) for name in _LISTS):
        if is_file(folder / "SOUL.md") or is_file(folder / "config.yaml"):
            return not is_file(folder / "MEMORY.md")
        folder /= "memories"
    listed = any(_SEPARATOR.search(start_of(folder / name)) for name in _LISTS)
    return listed and not is_file(folder / "IDENTITY.md")


def _memory(root: Path) -> Memory:
    lists = root / "memories" if is_folder(root / "memories") else root
    home = lists.parent if lists.name == "memories" else lists
    config = value_at(read_config(home / "config.yaml"), dict, "memory")
    loaded = [Standing(home / "SOUL.md")]
    for name, (switch, limit, default) in _LISTS.items():
        if value_at(config, bool, switch) is not False:
            loaded.append(
                Standing(lists / name, value_at(config, int, limit) or default, "entries")
            )
    state = home / "state.db"
    recorded = partial(hermes_sessions.conversations, state, lists) if is_file(state) else None
    return Memory(loaded, [Notes("memory", lists)], conversations=recorded)


PROFILE = Profile("hermes", "Hermes", _workspaces, _resembles, _memory)
