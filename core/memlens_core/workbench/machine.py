"""What is asked before a workspace is open: where memory is, and what the user has set."""

import signal
from pathlib import Path

from memlens_core.hosts import agent_workspaces, survey
from memlens_core.index.database import close_within
from memlens_core.settings import config_path, create_private, hook_notes, load_settings
from memlens_core.sources.workspace import holds_memory
from memlens_core.storage.config import remember_theme
from memlens_core.storage.scratch import sweep
from memlens_core.storage.store import machine_store

__all__ = [
    "agent_workspaces",
    "candidate_workspaces",
    "clean_up_on_signals",
    "close_within",
    "config_path",
    "create_private",
    "hook_notes",
    "is_first_time",
    "load_settings",
    "remember_theme",
    "survey",
]


def clean_up_on_signals() -> None:
    """A closed terminal must leave no agent running, and no copy of memory."""

    def end(number: int, _: object) -> None:
        from memlens_core.process import end_all

        end_all()
        sweep(own=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    for name in "SIGHUP", "SIGTERM":
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, end)


def is_first_time(occasion: str) -> bool:
    """On this machine. It is true once."""
    with (store := machine_store()).if_available():
        if not store.preference(occasion):
            store.prefer(occasion, "done")
            return True
    return False


def candidate_workspaces() -> list[tuple[str, Path]]:
    """Where to look when no folder is named. An agent's own workspace has a label."""
    here = Path.cwd()
    for folder in (here, *here.parents):  # within a workspace's notes, it is still that workspace
        if folder.name == "memory" and (folder.parent / "MEMORY.md").exists():
            return [("", folder.parent)]
    if holds_memory(here) or (here / "memlens.toml").exists() or any(here.glob("*.ctxfst.md")):
        return [("", here)]
    found = agent_workspaces()
    return [(label, path) for label, path in found if path == here] or found
