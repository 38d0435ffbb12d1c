"""OpenClaw's record of the memory files that its tools wrote. A security control: only read.

If a file has another hash at the agent's next write, OpenClaw marks it untrusted for good, and
leaves it out of every later prompt.
"""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from memlens_core.hosts import database
from memlens_core.hosts.base import Status
from memlens_core.hosts.conversations import parsed
from memlens_core.hosts.openclaw.agent import Agent
from memlens_core.hosts.openclaw.discovery import agents
from memlens_core.hosts.places import is_file, real
from memlens_core.model import Message

_LOADING = re.compile(r"MEMORY\.md|memory\.md|(?:users/[\w-]+/)?USER\.md")
"""It records notes too, but one that is marked is still searched."""
_ROW = (
    "SELECT value_json FROM plugin_state_entries"
    " WHERE plugin_id = 'core:memory-artifact-provenance' AND entry_key = ?"
)


@dataclass(frozen=True, slots=True)
class Record:
    agent: Agent
    digest: str
    trusted: bool

    def matches(self, data: bytes | None) -> bool:
        return _digest((data or b"").decode("utf-8", "replace")) == self.digest

    def problem(self, path: str, data: bytes | None) -> Message | None:
        if not self.trusted:
            return Message("host.quarantined", path=path)
        return None if self.matches(data) else Message("host.at_risk", path=path)


def record_of(file: Path) -> Record | None:
    """Of any agent on this machine, since the file may be opened from another folder."""
    if not _LOADING.fullmatch(file.name):
        return None
    return next(filter(None, (record_in(agent, file) for agent in agents(Status()))), None)


def record_in(agent: Agent, file: Path) -> Record | None:
    file, root = real(file), agent.workspace
    name = file.relative_to(root).as_posix() if file.is_relative_to(root) else ""
    if not (_LOADING.fullmatch(name) and is_file(agent.shared_database)):
        return None
    folder = root.as_posix().lower() if os.name == "nt" else root.as_posix()
    for (row,) in database.rows(agent.shared_database, _ROW, f"{_digest(folder)}:{_digest(name)}"):
        match parsed(row):
            case {"fileHash": str(digest), "originClass": str(origin)}:
                return Record(agent, digest, origin == "agent")
    return None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
