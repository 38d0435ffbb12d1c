"""Find OpenClaw's state folders. Their configs are read only if there are any."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from memlens_core.hosts.base import Status
from memlens_core.hosts.places import is_folder, names_in

if TYPE_CHECKING:
    from memlens_core.hosts.openclaw.agent import Agent

_SIGNS = {"AGENTS.md", "USER.md", "TOOLS.md", "HEARTBEAT.md", "BOOTSTRAP.md", ".openclaw"}
_DAILY = re.compile(r"\d{4}-\d\d-\d\d.*\.md")


def has_persona(folder: Path) -> bool:
    return not {"SOUL.md", "IDENTITY.md"}.isdisjoint(names_in(folder))


def resembles(folder: Path) -> bool:
    """Whether it has memory and two more signs of a workspace. Any agent may have left one."""
    names = set(names_in(folder))
    diary = any(_DAILY.match(name) for name in names_in(folder / "memory"))
    memory = "MEMORY.md" in names or is_folder(folder / "memory")
    return memory and len(names & _SIGNS) + (diary and "MEMORY.md" in names) >= 2


def home() -> Path:
    return Path(os.path.expanduser(_variable("HOME") or "~")).absolute()  # noqa: PTH111


def user_path(text: str, base: Path | None = None) -> Path:
    """`~` is OpenClaw's home, and so is the start of a relative path unless there is a `base`."""
    text = text.replace("\0", "").strip()
    if text == "~" or text.startswith(("~/", "~\\")):
        base, text = home(), text[2:]
    return Path(os.path.normpath((base or home()) / text))


def from_environment(name: str) -> Path | None:
    return user_path(value, Path.cwd()) if (value := _variable(name)) else None


def agents(status: Status) -> Iterator[Agent]:
    """Those whose workspace exists, the active profile's first."""
    profiles = {"": home() / ".openclaw"} | {
        name.removeprefix(".openclaw-"): home() / name
        for name in names_in(home())
        if name.startswith(".openclaw-") and is_folder(home() / name)
    }
    active = from_environment("STATE_DIR") or profiles.get(_variable("PROFILE"), profiles[""])
    states = {active: ""} | {folder: profile for profile, folder in profiles.items()}
    for state, profile in states.items():
        config = from_environment("CONFIG_PATH") if state == active else None
        if status.look("openclaw", state) or config:
            from memlens_core.hosts.openclaw.agent import roster

            workspace = from_environment("WORKSPACE_DIR") if state == active else None
            for agent in roster(
                state, profile, config or state / "openclaw.json", workspace, status
            ):
                if status.look("workspace", agent.workspace) and is_folder(agent.workspace):
                    yield agent


def _variable(name: str) -> str:
    return os.environ.get(f"OPENCLAW_{name}", "").strip()
