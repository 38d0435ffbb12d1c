"""The flows that write: each asks what it must, writes through the journal and gives a Replay."""

from __future__ import annotations

import asyncio
import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from textual.app import SuspendNotSupported

from memlens.tui.panes.diff import diff_rows
from memlens.tui.panes.hits import finding_row
from memlens.tui.screens.dialogs import Confirm, Pick
from memlens.tui.screens.editor import Editor
from memlens.words import say
from memlens_core import MemlensError
from memlens_core.model import Span
from memlens_core.repair.change import Change, FileChange
from memlens_core.repair.draft import Draft
from memlens_core.repair.replay import Replay, Snapshot
from memlens_core.repair.splice import Edit
from memlens_core.repair.writing import current_bytes

if TYPE_CHECKING:
    from memlens.tui.app import WorkbenchApp


class Repairs:
    def __init__(self, app: WorkbenchApp) -> None:
        self._app = app
        self._bench = app.bench
        self._early: tuple[str, asyncio.Task[Snapshot]] | None = None

    async def edit(self, span: Span) -> Replay | None:
        return await self._compose(Draft.replacing(self._bench.index, span))

    async def add(self, span: Span | None) -> Replay | None:
        index = self._bench.index
        if span:
            return await self._compose(Draft.after(index, span))
        paths = sorted(index.paths(), key=lambda path: (path != "MEMORY.md", "/" in path))
        path = await self._app.push_screen_wait(Pick(say("ui.which_file"), paths, new=True))
        return await self._compose(Draft.at_end(index, path)) if path else None

    async def delete(self, span: Span, question: str = "ui.confirm_delete") -> Replay | None:
        return await self.confirmed([Edit(span, "delete")], say(question), say("ui.delete"))

    async def write(self, edits: Sequence[Edit]) -> Replay | None:
        """As one change, whose diff the user has already seen."""
        return await self._save(await self._app.in_thread(self._bench.propose, edits))

    async def confirmed(self, edits: Sequence[Edit], question: str, yes: str) -> Replay | None:
        """Show the diff, and write it if the user agrees."""
        change = await self._app.in_thread(self._bench.propose, edits)
        agreed = await self._ask(Confirm(question, yes, diff_rows(change)))
        return await self._save(change) if agreed else None

    async def undo(self) -> Replay | None:
        entry = await self._app.in_thread(self._bench.journal.last)
        rows = diff_rows(Change(tuple(file.reversed() for file in entry.change.files)))
        if not await self._ask(Confirm(say("ui.confirm_undo"), say("ui.undo"), rows)):
            return None
        before = await self._before()
        change = await self._app.in_thread(self._bench.journal.undo, entry.id)
        replay = await self._app.in_thread(self._bench.replay, change, before)
        return replace(replay, copies=(), undone=True)

    async def outside(self, span: Span) -> Replay | None:
        """In the user's own editor."""
        file, before = self._bench.workspace.resolve(span.path), await self._before()
        old = current_bytes(file)
        command = editor_command(file, span.line)
        try:
            with self._app.suspend():
                problem = _run(command)
        except SuspendNotSupported as error:
            raise MemlensError("ui.no_suspend") from error
        if problem:
            raise MemlensError("ui.editor_failed", command=command[0], cause=problem)
        if (new := current_bytes(file)) == old:
            return None
        change = Change((FileChange(span.path, old, new),))
        await self._app.in_thread(self._bench.journal.remember, change)
        return await self._app.in_thread(self._bench.replay, change, before)

    async def _compose(self, draft: Draft) -> Replay | None:
        """The "before" of the replay is worked out while the user types."""
        self._early = early = self._bench.index.version, asyncio.create_task(self._snapshot())
        try:
            return await self._app.push_screen_wait(Editor(self._app, draft, self._save))
        finally:
            self._early = None
            early[1].cancel()

    async def _ask(self, dialog: Confirm) -> bool:
        return bool(await self._app.push_screen_wait(dialog))

    async def _save(self, change: Change) -> Replay | None:
        if change.warnings:
            rows = list(map(finding_row, change.warnings))
            if not await self._ask(Confirm(say("ui.breaks"), say("ui.save_anyway"), rows, True)):
                return None
        return await self._app.in_thread(self._bench.apply, change, await self._before())

    async def _before(self) -> Snapshot:
        if self._early and self._early[0] == self._bench.index.version:
            return await self._early[1]
        return await self._snapshot()

    async def _snapshot(self) -> Snapshot:
        question = self._app.engine.question
        await self._app.in_thread(self._bench.store.warm_up)
        return await self._app.in_thread(self._bench.snapshot, question.text, question.options)


def _run(command: list[str]) -> str:
    """Never raises: Textual does not resume if an error leaves `suspend()`."""
    try:
        subprocess.run(command, check=False)
    except OSError as error:
        return error.strerror or str(error)
    return ""


def editor_command(file: Path, line: int) -> list[str]:
    default = "notepad" if os.name == "nt" else "vi"
    named = os.environ.get("VISUAL") or os.environ.get("EDITOR") or default
    try:
        command = shlex.split(named, posix=os.name != "nt") or [default]
    except ValueError as error:
        raise MemlensError("ui.editor_failed", command=named, cause=error) from error
    program = Path(command[0]).stem.lower()
    if program in ("code", "codium", "cursor", "code-insiders"):
        return [*command, "--wait", "--goto", f"{file}:{line}"]
    if program in ("subl", "zed"):
        return [*command, "--wait", f"{file}:{line}"]
    return [*command, str(file)] if program == "notepad" else [*command, f"+{line}", str(file)]
