"""`bench.replays`: make a change, and see whether it worked."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from memlens_core.model import MemlensError
from memlens_core.repair.change import Change
from memlens_core.repair.replay import Copy, Replay, ReplayOptions, Snapshot
from memlens_core.workbench.edits import Edits
from memlens_core.workbench.parts import Group, healing
from memlens_core.workbench.recall import Recall

if TYPE_CHECKING:
    from memlens_core.world import Plan


class Replays(Group):
    @healing
    def snapshot(self, query: str, options: ReplayOptions | None = None) -> Snapshot:
        options, recall = options or ReplayOptions(), Recall(self._parts)
        pack = recall.search(query)
        prompt = recall.assemble(pack, budget=options.budget, session=options.session)
        if not options.thorough:
            return Snapshot(options, pack, prompt)
        findings = self._parts.diagnosis.findings()
        return Snapshot(options, pack, prompt, findings, self._plan(options.session))

    @healing
    def preview(self, change: Change, query: str) -> Replay:
        """The replay of a change that is not written."""
        before = self.snapshot(query)
        with self._parts.index.pretending({file.path: file.after for file in change.files}):
            copies = self.copies(change)
            return Replay(change, before, self.snapshot(query), copies)

    def apply(self, change: Change, before: Snapshot | str, *, force: bool = False) -> Replay:
        """Write the change, and replay the query or snapshot."""
        before = self.snapshot(before) if isinstance(before, str) else before
        written = Edits(self._parts).write(change, force=force)
        try:
            return self.after(written, before)
        except MemlensError as error:
            raise MemlensError("edit.saved_but", cause=error.message) from error

    def undo(self, entry_id: int, before: Snapshot) -> Replay:
        replay = self.after(Edits(self._parts).undo(entry_id), before)
        return replace(replay, copies=(), undone=True)

    @healing
    def after(self, change: Change, before: Snapshot) -> Replay:
        """Take in a change that has been written, and compare with the snapshot from before."""
        self._parts.update([file.path for file in change.files])
        copies = self.copies(change)
        return Replay(change, before, self.snapshot(before.pack.query, before.options), copies)

    @healing
    def copies(self, change: Change) -> tuple[Copy, ...]:
        """The places, anchored, that still say what a written change took away."""
        from memlens_core.repair.rewrites import find_copies

        parts = self._parts
        return parts.look(lambda: find_copies(parts.index, parts.vectors, change))

    def _plan(self, session: str | None) -> Plan | None:
        from memlens_core.world import DEFAULT_SESSION

        try:
            return self._parts.world.plan(session or DEFAULT_SESSION)
        except MemlensError:  # no goal
            return None
