"""The flows that write: each asks what it must, writes through the journal and gives a Replay."""

from __future__ import annotations

import asyncio
import datetime
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from memlens.tui.consent import HandedOver, committed, consented
from memlens.tui.engine import Engine
from memlens.tui.external import edit_outside
from memlens.tui.panes.diff import diff_rows, every_line
from memlens.tui.panes.hits import finding_row
from memlens.tui.screens.dialogs import Confirm, Pick, Report
from memlens.tui.screens.editor import Editor, discard_dialog
from memlens.tui.shell import Shell
from memlens.words import say, word
from memlens_core import MemlensError
from memlens_core.values import (
    Anchor,
    Change,
    Consent,
    Draft,
    Edit,
    Proposal,
    Replay,
    Snapshot,
    Span,
    scratch_folder,
)


class Repairs:
    def __init__(self, app: Shell[Any], engine: Engine, following: Replay | None = None) -> None:
        """With `following`, each edit goes on with that fix instead of starting one."""
        self._following = following
        self._app, self._engine, self._bench = app, engine, engine.bench
        self._early: tuple[str, asyncio.Task[Snapshot]] | None = None

    async def edit(self, span: Span) -> Replay | None:
        return await self._compose(self._bench.edits.replacing(span))

    async def add(self, span: Span | None) -> Replay | None:
        if span:
            return await self._compose(self._bench.edits.adding(span))
        paths = sorted(self._bench.files.paths(), key=lambda p: (p != "MEMORY.md", "/" in p))
        path = await self._app.push_screen_wait(Pick(say("ui.which_file"), paths, new=True))
        return await self._compose(self._bench.edits.appending(path)) if path else None

    async def note_change(self, replay: Replay) -> Replay | None:
        return await self._compose(self._bench.replays.change_note(replay, datetime.date.today()))

    async def delete(self, span: Span) -> Replay | None:
        with self._ahead():
            return await self.confirmed(
                [Edit(span, "delete")], say("ui.confirm_delete"), say("ui.delete")
            )

    async def propose(self, proposal: Proposal) -> Replay | None:
        """Its ticked edits, as one change."""
        change = await self._app.in_thread(self._bench.proposals.change, proposal)
        return await self._save(change, proposal)

    async def confirmed(self, edits: Sequence[Edit], question: str, yes: str) -> Replay | None:
        """Show the diff, and write it if the user agrees."""
        return await self.apply(lambda: self._bench.edits.propose(edits), question, yes)

    async def apply(
        self, make: Callable[[], Change], question: str = "", yes: str = ""
    ) -> Replay | None:
        """With a question, the diff is shown first."""
        change = await self._app.in_thread(make)
        agreed = not question or await self._ask(Confirm(question, yes, diff_rows(change)))
        return await self._save(change) if agreed else None

    async def undo(self, of: Change | None = None) -> Replay | None:
        """It asks first, unless the last edit is the end of the change `of`, which is in view."""
        entry = await self._app.in_thread(self._bench.edits.undoing)
        question = Confirm(say("ui.confirm_undo"), say("ui.undo"), diff_rows(entry.change))
        with self._ahead():
            undone = {(file.path, file.before) for file in entry.change.files}
            is_in_view = of and undone <= {(file.path, file.after) for file in of.files}
            if not (is_in_view or await self._ask(question)):
                return None
            before = await self._before()
        undo = partial(self._bench.replays.undo, entry.id, before)
        return await consented(self._app, self._bench, undo)

    async def outside(self, span: Span) -> Replay | None:
        """In the user's own editor."""
        before = await self._before()
        opened = self._bench.edits.before_editor(span)
        if self._bench.edits.needs_copy(span.path):
            return await self._on_a_copy(opened)
        edit_outside(self._app, self._bench.files.on_disk(span.path), opened.line)
        self._app.typeahead.forget()  # it was meant for the editor
        if change := await self._app.in_thread(self._bench.edits.after_editor, opened):
            after = self._bench.replays.after
            replay = await self._app.in_thread(
                after, change, before, needs_question=self._has_no_question
            )
            return await committed(self._app, self._bench, replay)
        return None

    async def _on_a_copy(self, opened: Anchor) -> Replay | None:
        """What was typed there is written, handed over, or dropped on the user's word."""
        with scratch_folder() as folder:
            copy = folder / opened.path.rpartition("/")[2]
            copy.write_bytes(opened.seen or b"")
            edit_outside(self._app, copy, opened.line)
            change = self._bench.edits.from_copy(opened, copy.read_bytes())
        self._app.typeahead.forget()
        while change:
            try:
                if replay := await self._save(change):
                    return replay
            except HandedOver:
                raise
            except MemlensError as error:
                await self._app.push_screen_wait(Report(word(error.message), every_line(change)))
            if await self._ask(discard_dialog()):
                break
        return None

    async def _compose(self, draft: Draft) -> Replay | None:
        with self._ahead():
            return await self._app.push_screen_wait(Editor(self._bench, draft, self._save))

    @contextmanager
    def _ahead(self) -> Iterator[None]:
        """What the replay needs of the present is worked out while the user types or reads."""
        if self._following:
            yield
            return
        self._early = early = (
            self._bench.files.version,
            asyncio.create_task(self._snapshot()),
        )
        try:
            yield
        finally:
            self._early = None
            early[1].cancel()

    async def _ask(self, dialog: Confirm) -> bool:
        return bool(await self._app.push_screen_wait(dialog))

    async def _save(self, change: Change, proposal: Proposal | None = None) -> Replay | None:
        if change.warnings:
            rows = list(map(finding_row, change.warnings))
            if not await self._ask(Confirm(say("ui.breaks"), say("ui.save_anyway"), rows, True)):
                return None
        before, force = self._following or await self._before(), bool(change.warnings)
        needs_question = self._has_no_question

        def apply(consent: Consent) -> Replay:
            return self._bench.replays.apply(
                change,
                before,
                force=force,
                consent=consent,
                needs_question=needs_question,
                proposal=proposal,
            )

        return await consented(self._app, self._bench, apply)

    @property
    def _has_no_question(self) -> bool:
        """A correction is not what anybody asks an agent."""
        typed = self._engine.question
        return not self._following and (typed.locating or not typed.text)

    async def _before(self) -> Snapshot:
        if self._early and self._early[0] == self._bench.files.version:
            return await self._early[1]
        return await self._snapshot()

    async def _snapshot(self) -> Snapshot:
        question, replays = self._engine.question, self._bench.replays
        return await self._app.in_thread(replays.snapshot, question.text, question.options)
