"""`bench.asking`: the user's own agent, asked on a throw-away copy of memory. It costs money."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

from memlens_core.edits.change import Change
from memlens_core.edits.splice import Edit
from memlens_core.model import MemlensError, Message, Span
from memlens_core.settings import Settings
from memlens_core.sources.decoding import read_bytes
from memlens_core.sources.workspace import Workspace
from memlens_core.workbench.edits import Edits
from memlens_core.workbench.parts import Group

Contents = Mapping[str, bytes | None]
"""Memory files that are to be otherwise in the copy. None leaves one out."""


class Asking(Group):
    def agent(self) -> str:
        """Its name. Raises if it cannot be asked."""
        return self._parts.host.asker().label

    def before(self, change: Change) -> Contents:
        return {file.path: file.before for file in reversed(change.files)}

    def without(self, spans: Sequence[Span]) -> Contents:
        """As if the anchored lines had been deleted."""
        change = Edits(self._parts).propose([Edit(span, "delete") for span in spans])
        return {file.path: file.after for file in change.files}

    def ask(
        self, question: str, contents: Contents | None = None, cancel: threading.Event | None = None
    ) -> str:
        if not question.strip():
            raise MemlensError("turns.no_question")
        parts, asker = self._parts, self._parts.host.asker()
        files = self._memory()
        for path, data in (contents or {}).items():
            file = parts.workspace.resolve(path)
            files.pop(file, None)
            files |= {} if data is None else {file: data}
        return asker.ask(question, files, cancel)

    def caveat(self, question: str) -> Message | None:
        """Why the agent itself might answer otherwise than it does on a copy."""
        try:
            found = {hit.span.path for hit in self._parts.host.transcripts(question)}
        except MemlensError:  # `host status` says why its index cannot be read
            return None
        return Message("turns.not_in_copy", count=len(found)) if found else None

    def _memory(self) -> dict[Path, bytes]:
        """With the files that memlens was told to exclude, since the agent has those too."""
        parts = self._parts
        whole = Workspace(parts.root, Settings(include=parts.settings.include), parts.host.roots)
        files = {}
        for file in map(Path, whole.listing().files.values()):
            try:
                files[file] = read_bytes(file)
            except MemlensError:  # one bad file does not hide the others; `check` reports it
                continue
        return files
