"""`bench.edits`: every write to the workspace, and every rule that refuses one."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from memlens_core.model import MemlensError, Span
from memlens_core.repair.anchor import Anchor
from memlens_core.repair.change import Change, FileChange, followed
from memlens_core.repair.draft import Draft
from memlens_core.repair.entries import as_entries
from memlens_core.repair.journal import Entry
from memlens_core.repair.moving import moving
from memlens_core.repair.proposal import indexed_bytes, propose
from memlens_core.repair.splice import Edit
from memlens_core.sources.decoding import current_bytes
from memlens_core.text.secrets import MASK
from memlens_core.workbench.parts import Group, healing


class Edits(Group):
    """Each span that is given here must be an anchor, as `Workbench.look` makes them."""

    @healing
    def typed(self, span: Span, expect: str | None = None, *, force: bool = False) -> Anchor:
        """Anchor a place that was typed. Refused if another line was shown under that number."""
        data = indexed_bytes(self._parts.index, span.path)
        if not force:
            self._parts.shown.require_unmoved(span, expect)
        return Anchor(span.path, span.line, span.end_line, data)

    def moving(self, span: Span, path: str, expect: str | None = None) -> list[Edit]:
        """The edits that take the lines to the end of a file, which may be new."""
        return moving(Anchor.of(span), self.appending(path).span, expect)

    def replacing(self, span: Span) -> Draft:
        return Draft.over(Anchor.of(span))

    def adding(self, span: Span) -> Draft:
        return Draft.below(Anchor.of(span))

    @healing
    def appending(self, path: str) -> Draft:
        """A new last line, in a file that may be new too."""
        return Draft.at_end(self._parts.index, path)

    @healing
    def refreshed(self, draft: Draft) -> Draft:
        """The same text against the file as it is now, to be shown again after a refusal."""
        self._parts.sync()
        return draft.refreshed(self._parts.index)

    def propose(
        self,
        edits: Sequence[Edit],
        *,
        utf8: bool = False,
        force: bool = False,
        over: Mapping[str, bytes | None] | None = None,
    ) -> Change:
        """The edits as one change to the files as they are now. Nothing is written.

        `over` holds the files that an earlier change, not written yet, will have changed.
        """

        def current(path: str) -> bytes | None:
            return over[path] if over and path in over else self._on_disk(path)

        edits = as_entries(edits, self._parts.host.entry_lists())
        change = self._parts.masking.note(propose(edits, current, utf8=utf8))
        if not force and _writes_a_mask(change):
            raise MemlensError("edit.masked_text")
        mask = self._parts.masking.mask
        warnings = (replace(w, message=w.message.rewritten(mask)) for w in change.warnings)
        return replace(change, warnings=tuple(warnings))

    def write(self, change: Change, *, force: bool = False) -> Change:
        """Through the journal. Gives what was written, which may have been rebased again."""
        for fault in () if force else change.warnings:
            if fault.severity == "error":
                raise MemlensError("edit.would_break", at=fault.locations[0], cause=fault.message)
        return self._written(self._parts.journal.apply(change))

    def entries(self) -> list[Entry]:
        """The journal, newest first."""
        entries = self._parts.journal.entries()
        for entry in entries:
            self._parts.masking.note(entry.change)
        return entries

    def undoing(self, entry_id: int | None = None) -> Entry:
        """The entry that `undo` would take back, with the change that this would make."""
        entry = self._parts.journal.last(entry_id)
        back = Change(tuple(file.reversed() for file in entry.change.files))
        return replace(entry, change=self._parts.masking.note(back))

    def undo(self, entry_id: int | None = None) -> Change:
        change = self._written(self._parts.journal.undo(entry_id))
        self._parts.healed(self._parts.sync)
        return change

    def before_editor(self, span: Span) -> Anchor:
        """The lines in the file as it is on disk, where the user's own editor is to open."""
        now = self._on_disk(span.path)
        if isinstance(span, Anchor):
            with contextlib.suppress(MemlensError):  # it is no longer text
                return followed(span, now)
        return Anchor(span.path, span.line, span.end_line, now)  # the editor shows what is there

    def after_editor(self, opened: Anchor) -> Change | None:
        """Journal what the editor wrote, if anything, so that it can be undone."""
        if (now := self._on_disk(opened.path)) == opened.seen:
            return None
        change = Change((FileChange(opened.path, opened.seen, now),))
        self._parts.journal.remember(change)
        return self._parts.masking.note(change)

    def warm_up(self) -> None:
        """Pay now for what would slow the first write."""
        self._parts.store.warm_up()

    def purge(self) -> int:
        """Forget the journal, and scrub deleted text from the index."""
        count = self._parts.journal.purge()
        self._parts.healed(self._parts.sync)
        self._parts.shown.purge()
        self._parts.index.scrub()
        return count

    def _written(self, change: Change) -> Change:
        """Whoever made the change knows that those lines are no longer as they were shown."""
        for hunk in change.hunks:
            lines = range(hunk.old_line, hunk.old_line + len(hunk.old))
            self._parts.shown.forget(hunk.span.path, lines)
        return self._parts.masking.note(change)

    def _on_disk(self, path: str) -> bytes | None:
        return current_bytes(self._parts.workspace.resolve(path))


def _writes_a_mask(change: Change) -> bool:
    """Text that was copied from masked output would put dots in place of the secret."""
    hunks = change.hunks
    old = sum(line.count(MASK) for hunk in hunks for line in hunk.old)
    return sum(line.count(MASK) for hunk in hunks for line in hunk.new) > old
