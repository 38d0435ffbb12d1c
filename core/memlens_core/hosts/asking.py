"""Put a question to the real agent, which is shown a copy of memory and can only read."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from memlens_core.hosts.places import real
from memlens_core.llm import programs
from memlens_core.llm.failures import RequestFailed
from memlens_core.model import MemlensError
from memlens_core.storage.scratch import scratch_folder

SECONDS = 600


@dataclass(frozen=True, slots=True)
class MemoryCopy:
    """Each file stands below `top` at its own whole path, so that relative links still hold."""

    top: Path
    files: Mapping[Path, bytes]
    """By real path."""

    def of(self, path: Path) -> Path:
        drive = "".join(filter(str.isalnum, path.drive))
        return self.top.joinpath("files", drive, *path.parts[1:])

    def folder(self, path: Path) -> Path:
        self.of(path).mkdir(parents=True, exist_ok=True)
        return self.of(path)

    def put(self, path: Path, data: bytes | None = None) -> None:
        """A link to a memory file becomes a file. Anything else is left out."""
        if real(path) in self.files:
            self.folder(path.parent)
            self.of(path).write_bytes(self.files[real(path)] if data is None else data)


@dataclass(frozen=True, slots=True)
class Asker:
    label: str
    command: Sequence[str]
    run: Callable[[MemoryCopy, str, threading.Event | None], str]

    def __post_init__(self) -> None:
        if not programs.find(self.command):
            raise MemlensError("turns.no_program", agent=self.label, command=self.command[:1])

    def ask(
        self, question: str, files: Mapping[Path, bytes], cancel: threading.Event | None
    ) -> str:
        try:
            with scratch_folder() as top:
                copy = MemoryCopy(top, files)
                for path in files:
                    copy.put(path)
                return self.run(copy, question, cancel).strip()
        except RequestFailed as error:
            if error.message.code == "endpoint.timeout":  # whose advice is for the chat model
                raise MemlensError("turns.timed_out", agent=self.label, seconds=SECONDS) from error
            raise
        except OSError as error:
            raise MemlensError("turns.no_copy", cause=str(error)) from error
