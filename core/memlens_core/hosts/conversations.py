"""What an agent's transcripts record, whichever agent wrote them. They are only ever read."""

from __future__ import annotations

import datetime
import json
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal

from memlens_core.model import MemlensError

How = Literal["loaded", "searched", "read"]


@dataclass(frozen=True, slots=True)
class Seen:
    """Text that reached the model."""

    how: How
    file: Path | None
    """None for a command's output, a whole system prompt, or a piece of another conversation."""
    text: str
    line: int = 1
    query: str = ""
    recalled: bool = False
    """It is a piece of an earlier conversation, which the agent's search brought back."""


@dataclass(frozen=True, slots=True)
class Written:
    file: Path
    added: frozenset[str]
    """Its new lines, stripped."""


@dataclass(frozen=True, slots=True)
class Call:
    """The use of a tool that does more than read."""

    tool: str
    text: str
    """A shell's command, or any other tool's arguments."""
    is_shell: bool

    def __str__(self) -> str:
        return self.text if self.is_shell else f"{self.tool}: {self.text}"


@dataclass(eq=False, slots=True)
class Exchange:
    """One message of the owner's, and all that the agent did about it."""

    key: str
    at: datetime.datetime
    question: str
    earlier: Exchange | None = None
    """The one that it follows. After a rewind, that is not the one before it in the file."""
    said: list[str] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    seen: list[Seen] = field(default_factory=list)
    written: list[Written] = field(default_factory=list)
    forgot_at: int | None = None
    """How much of `seen` there was when a summary took the place of the conversation."""
    summarised: bool = False
    """Whether that came after its answer, and so bears only on later exchanges."""

    @property
    def answer(self) -> str:
        return "\n\n".join(self.said)

    def say(self, text: str) -> None:
        if text.strip():
            self.said.append(text.strip())
            self.summarised = False

    def call(self, tool: str, given: Mapping[str, Any]) -> None:
        command = given.get("command") or given.get("cmd")
        if isinstance(command, list) and command:  # such as bash, -lc and the line itself
            command = (
                command[-1] if command[1:2] in (["-c"], ["-lc"]) else shlex.join(map(str, command))
            )
        text = command or " ".join(str(value) for value in given.values())
        self.calls.append(Call(tool, str(text), bool(command)))

    def forget(self) -> None:
        self.forgot_at, self.summarised = len(self.seen), True

    def context(self) -> list[Seen]:
        """All that the model still had when it answered, oldest first."""
        parts: list[list[Seen]] = []
        for exchange in self.thread():
            if exchange is self and self.summarised:
                parts.append(self.seen[: self.forgot_at])
                continue
            parts.append(exchange.seen[exchange.forgot_at :])
            if exchange.forgot_at is not None:
                break
        return [seen for part in reversed(parts) for seen in part]

    def thread(self) -> Iterator[Exchange]:
        """Itself, and back to the start of the conversation."""
        exchange: Exchange | None = self
        while exchange:
            yield exchange
            exchange = exchange.earlier


@dataclass(frozen=True, slots=True)
class Conversation:
    id: str
    changed: float
    """Seconds since 1970. Nothing in it is later."""
    size: int
    """In any unit. With `changed`, it tells whether to read it again."""
    read: Callable[[bool], list[Exchange]]
    """With False it may leave out what was seen, which is most of a transcript."""


def rows_of(file: Path, wanted: Callable[[bytes], bool] = bool) -> Iterator[Any]:
    """The rows of a file of JSON lines."""
    try:
        with file.open("rb", buffering=2**20) as rows:
            yield from map(parsed, filter(wanted, rows))
    except OSError as error:
        raise MemlensError("turns.unreadable", path=file, cause=error.strerror) from error


def of_file(file: Path, read: Callable[[Path, float, bool], list[Exchange]]) -> list[Conversation]:
    """None if the file has just gone."""
    try:
        status = file.stat()
    except OSError:
        return []
    reader = partial(read, file, status.st_mtime)
    return [Conversation(file.stem, status.st_mtime, status.st_size, reader)]


def parsed(row: str | bytes) -> Any:
    """None for a row that is half written, or no JSON."""
    try:
        return json.loads(row)
    except (ValueError, RecursionError):
        return None


def moment(stamp: object, otherwise: float) -> datetime.datetime:
    try:
        return datetime.datetime.fromisoformat(str(stamp)).astimezone(datetime.UTC)
    except (ValueError, OverflowError):
        return datetime.datetime.fromtimestamp(otherwise, datetime.UTC)


def texts(content: object) -> list[str]:
    """A message's content is a text, or a list of blocks of which some are."""
    if isinstance(content, str):
        return [content]
    blocks = content if isinstance(content, list) else []
    kinds = ("text", "input_text", "output_text")
    found = (b.get("text") for b in blocks if isinstance(b, dict) and b.get("type") in kinds)
    return [text for text in found if isinstance(text, str)]


def added_by(patch: Iterable[object]) -> frozenset[str]:
    """Of a diff's lines. One that was only moved or indented is not new."""
    lines = [line for line in patch if isinstance(line, str)]
    gone, new = ({line[1:].strip() for line in lines if line.startswith(sign)} for sign in "-+")
    return frozenset(new - gone)
