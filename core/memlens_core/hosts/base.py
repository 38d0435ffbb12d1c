"""What every host can be asked, and the values that it answers with."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from memlens_core.hosts.places import real
from memlens_core.index import Index
from memlens_core.model import (
    Finding,
    LoadedFile,
    MemlensError,
    Message,
    Progress,
    Span,
    ignore_progress,
)
from memlens_core.sources.rule_files import patterns_at_top, readers
from memlens_core.sources.workspace import Root

if TYPE_CHECKING:
    from memlens_core.hosts.asking import Asker
    from memlens_core.hosts.conversations import Conversation

UNLOADED = ("host.quarantined", "host.at_risk", "host.uncommitted")
"""The findings that say that the agent does not, or soon will not, load a file as it reads."""


@dataclass(frozen=True, slots=True)
class Place:
    """Somewhere that was looked at. `role` is worded by `host.place_ROLE`."""

    role: str
    path: Path
    found: bool


@dataclass(slots=True)
class Status:
    summary: Message = field(default_factory=lambda: Message("host.none"))
    workspaces: list[tuple[str, Path]] = field(default_factory=list)
    """Every agent workspace on the machine, with a label."""
    places: list[Place] = field(default_factory=list)
    problems: list[Message] = field(default_factory=list)

    def look(self, role: str, path: Path) -> bool:
        """Whether something is there, noting that it was looked for."""
        try:
            found = path.exists()
        except OSError:
            found = False
        if (place := Place(role, path, found)) not in self.places:
            self.places.append(place)
        return found


@dataclass(frozen=True, slots=True)
class Recalled:
    """Text that the agent holds, at the lines where it stood when the agent indexed it."""

    span: Span
    text: str
    score: float = 0.0


@dataclass(frozen=True, slots=True)
class Drift:
    path: str
    status: Literal["current", "changed", "unindexed", "deleted"]
    old: tuple[Recalled, ...] = ()
    """The lines that the agent would still recall, though the file no longer has them."""
    last_line: int = 1
    """Of a changed file, as it is now: the old text may have stood beyond its end."""


@dataclass(frozen=True, slots=True)
class Answer:
    """What the agent's own search found."""

    hits: tuple[Recalled, ...] = ()
    warning: str = ""


@dataclass(frozen=True, slots=True)
class ExtraLoad:
    """Lines that some turns get with no search."""

    span: Span
    when: Message


class Host:
    """No agent: a folder of Markdown."""

    name = ""
    label = ""
    """Of an agent that shares a project's instruction files with others."""
    searches = True
    """If not, it reads a topic file only where an always-loaded line points to it."""
    converses = False
    """Whether an installed agent stands behind it, with conversations to read."""
    can_be_asked = False
    has_index = False
    """Whether an agent keeps an index of this folder, so that `drift` has an answer."""
    is_assistant = False
    """If so, its memory talks of many projects, most of which are elsewhere."""
    project: Path | None = None
    """The code that the memory is about, if the agent ties the two together."""

    def roots(self) -> list[Root]:
        return []

    def status(self) -> Status:
        """What was found on the machine, and where it was looked for."""
        from memlens_core.hosts import survey

        return survey()

    def always_loaded(self, index: Index) -> tuple[LoadedFile, ...]:
        """In the host's order. `used` is a file's whole size, so it can exceed `limit`."""
        return ()

    def sometimes_loaded(self, index: Index) -> list[ExtraLoad]:
        return []

    def readers(self, index: Index, path: str) -> tuple[str, ...]:
        """The agents that load one of a project's instruction files."""
        if self.is_assistant and "/" not in path:
            return ()
        own = self.label and any(file.path == path for file in self.always_loaded(index))
        if not (agents := [*[self.label] * bool(own), *readers(path)]):
            return ()
        # Owners link the agents' names to one file.
        root = index.workspace.root
        linked = (name for name in patterns_at_top(root) if os.path.islink(root / name))  # noqa: PTH114
        links = (name for name in linked if real(root / name) == real(root / path))
        return tuple(
            dict.fromkeys([*agents, *(agent for name in links for agent in readers(name))])
        )

    def notebook(self, index: Index, *, shared: bool = False) -> str:
        """The nearest file with room for a line that must always load. A team has `shared` ones."""
        whole = [file.path for file in self.always_loaded(index) if not file.cut][::-1]
        for name in ("MEMORY.md", "CLAUDE.md", "AGENTS.md", "")[shared:]:
            if path := next((path for path in whole if path.endswith(name)), None):
                return path
        return "MEMORY.md" if index.workspace.would_list("MEMORY.md") else "AGENTS.md"

    def entry_lists(self) -> list[str]:
        """The files in which a line of `§` parts the entries."""
        return []

    def lock_of(self, path: str) -> Path | None:
        """The file that the agent locks while it rewrites this one."""
        return None

    def objection(self, path: str, before: str, after: str) -> Message | None:
        """What the agent would lose by this change to a file's text."""
        return None

    def regenerates(self, path: str) -> bool:
        """Whether the agent makes the file afresh from elsewhere, so that an edit is lost."""
        return False

    def unreached(self, index: Index, path: str) -> Message | None:
        """Why the agent will not see the file as it is indexed."""
        return None

    def uncommitted(self, index: Index) -> list[str]:
        """The files that differ from git's, if the agent loads from there."""
        return []

    def is_stray(self, path: str) -> bool:
        """Whether a file only lies beside the memory, neither loaded nor searched."""
        return False

    def total(self, index: Index) -> tuple[int, int] | None:
        """The characters loaded in all and their limit, if the host has one."""
        return None

    def findings(self, index: Index) -> list[Finding]:
        return []

    def drift(self, index: Index) -> list[Drift]:
        """Each file that the agent indexes. Raises if there is no index to compare with."""
        raise MemlensError("host.no_agent")

    def transcripts(self, query: str) -> list[Recalled]:
        """The best matches among the conversations that the agent has indexed."""
        return []

    def forgetting(self, transcript: Recalled) -> str:
        """The command that previews taking one of `transcripts` out of the agent's search."""
        raise MemlensError("host.no_agent")

    def conversations(self) -> Iterable[Conversation]:
        """All that the agent has recorded for this memory, in any order."""
        raise MemlensError("turns.no_transcripts")

    def asker(self) -> Asker:
        """Raises if the agent cannot be asked."""
        raise MemlensError("turns.cannot_ask")

    def cannot_verify(self) -> Message | None:
        """Why the agent's own commands cannot be run, if they cannot."""
        return Message("host.no_agent")

    def reindex(self, cancel: threading.Event | None = None) -> str:
        """Have the agent update its index, and give what it said."""
        raise MemlensError("host.no_agent")

    def search(self, query: str, cancel: threading.Event | None = None) -> Answer:
        """The agent's own search, leaving no recall record."""
        raise MemlensError("host.no_agent")

    def verify(
        self,
        query: str,
        cancel: threading.Event | None = None,
        progress: Progress = ignore_progress,
    ) -> Answer:
        """Reindex first, or the search would return the old text. Stages: reindex, search."""
        progress("reindex", 0, 2)
        self.reindex(cancel)
        progress("search", 1, 2)
        answer = self.search(query, cancel) if query.strip() else Answer()
        progress("search", 2, 2)
        return answer

    def promotable(self, spans: Iterable[Span]) -> list[Span]:
        """Those in notes that the agent could copy into its always-loaded memory."""
        return []

    def origin(self, index: Index, span: Span) -> Span | None:
        """The lines of the note that a promoted entry came from."""
        return None
