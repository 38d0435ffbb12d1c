"""What a small host declares."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from memlens_core.hosts.base import Status
from memlens_core.hosts.conversations import Conversation


class Standing(NamedTuple):
    """A file that always loads, if it is there."""

    path: Path
    limit: int | None = None
    keeps: Literal["all", "body", "entries", "start", "ends"] = "all"
    """`body`: less front matter. `entries`: all, though at its limit in characters it is full.
    `start`: the bytes that earlier such files have left of the limit. `ends`: half from each."""
    first_line: str = ""
    """What the agent needs it to start with."""


class Notes(NamedTuple):
    """Memory that the agent reads when it chooses to. Outside the workspace it is `@name/…`."""

    name: str
    folder: Path
    patterns: tuple[str, ...] = ("**/*.md",)


@dataclass(frozen=True, slots=True)
class Memory:
    loaded: Sequence[Standing]
    """In the agent's order."""
    notes: Sequence[Notes] = ()
    project: Path | None = None
    regenerated: Sequence[Path] = ()
    """Files and folders that the agent makes afresh from elsewhere."""
    conversations: Callable[[], Iterable[Conversation]] | None = None
    """If an installed agent records any for this memory."""


@dataclass(frozen=True, slots=True)
class Profile:
    name: str
    """The value of the `host` setting. `host.NAME` words its summary."""
    label: str
    workspaces: Callable[[Status], Sequence[Path]]
    """The real paths where the agent on this machine may keep memory."""
    resembles: Callable[[Path], bool]
    """Whether a folder's own files give it away."""
    memory: Callable[[Path], Memory]
    assistant: bool = True
    """If not, it works in a project, which other agents may share."""
    loads_commits: bool = False
    """Whether it reads git's HEAD, and not the files."""
