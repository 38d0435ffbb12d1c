"""`bench.edits`: every write to the workspace, and every rule that refuses one."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from memlens_core.edits import kept_proposals
from memlens_core.edits.anchor import Anchor
from memlens_core.edits.change import Change, FileChange, followed
from memlens_core.edits.draft import Draft
from memlens_core.edits.entries import as_entries
from memlens_core.edits.handover import NO_CONSENT, Consent, Request
from memlens_core.edits.journal import Entry
from memlens_core.edits.moving import moving
from memlens_core.edits.splice import Edit, texts_of
from memlens_core.edits.staging import indexed_bytes, propose
from memlens_core.hosts.openclaw.ledger import record_of
from memlens_core.model import MemlensError, Message, Span, fault
from memlens_core.sources import git
from memlens_core.sources.decoding import current_bytes
from memlens_core.text.secrets import MASK
from memlens_core.workbench.parts import Group, retry_on_corrupt_index


class Edits(Group):
    """Each span that is given here must be an anchor, as `Workbench.look` makes them."""

    @retry_on_corrupt_index
    def typed(self, span: Span, expect: str | None = None, *, force: bool = False) -> Anchor:
        """Anchor a place that was typed. Refused if another line was shown under that number."""
        data = indexed_bytes(self._parts.index, span.path)
        if not force:
            self._parts.shown.require_unmoved(span, expect)
        return Anchor(span.path, span.line, span.end_line, data)

    def moving(self, span: Span, path: str, expect: str | None = None) -> list[Edit]:
        """The edits that take the lines to the end of a file, which may be new."""
        return moving(Anchor.of(span), self.appending(path).span, self._parts.workspace, expect)

    def replacing(self, span: Span) -> Draft:
        return Draft.over(Anchor.of(span))

    def adding(self, span: Span) -> Draft:
        return Draft.below(Anchor.of(span))

    @retry_on_corrupt_index
    def appending(self, path: str) -> Draft:
        """A new last line, in a file that may be new too."""
        return Draft.at_end(self._parts.index, path)

    @retry_on_corrupt_index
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
        change = propose(edits, current, utf8=utf8)
        if not force and _writes_a_mask(change):
            raise MemlensError("edit.masked_text")
        return self.vetted(change)

    def vetted(self, change: Change) -> Change:
        """With a warning for what the agent would lose by it."""
        self._hide_secrets_of(change)
        found = list(change.warnings)
        for file in change.files:
            old, new = ("\n".join(texts_of(data)) for data in (file.before, file.after))
            if objection := self._parts.host.objection(file.path, old, new):
                at = next((hunk.span for hunk in file.hunks()), Span.at(file.path, 1))
                found.append(fault(at, "error", objection.code, **objection.params))
        return replace(change, warnings=tuple(found))

    def write(
        self, change: Change, *, force: bool = False, consent: Consent = NO_CONSENT
    ) -> Change:
        """Through the journal. Gives what was written, which may have been rebased again.

        Raises NeedsAgent where the agent must write it, and has not been allowed to or cannot.
        """
        change = change if force else self.sound(change)
        return self._written(self._parts.journal.apply(change, consent))

    @staticmethod
    def sound(change: Change) -> Change:
        """Refused if it would break something."""
        for found in change.warnings:
            if found.severity == "error":
                raise MemlensError("edit.would_break", at=found.locations[0], cause=found.message)
        return change

    def hand_over(self, change: Change) -> Request:
        """What to ask of the agent, so that it makes the change. See `Files.carried_out`."""
        request = self._parts.guard.request(change)
        self._parts.journal.hand_over(change)
        return request

    def waiting(self) -> list[Request]:
        """Those that the agent has yet to carry out, and still could."""
        requests = []
        for entry in self._parts.journal.waiting():
            with contextlib.suppress(MemlensError):
                files = (file.onto(self._on_disk(file.path)) for file in entry.change.files)
                requests.append(self._parts.guard.request(Change(tuple(files))))
        return requests

    @retry_on_corrupt_index
    def rescuing(self) -> Change:
        """No change, to each file that others wrote to. Written, it has the agent adopt them."""
        index, guard = self._parts.index, self._parts.guard
        files = (FileChange(path, index.data(path), index.data(path)) for path in index.paths())
        own = [f for f in files if (record := guard.record(f.path)) and not record.matches(f.after)]
        if not own:
            raise MemlensError("host.none_at_risk")
        if not guard.can_rescue(own):
            raise MemlensError("host.no_rescue", paths=[file.path for file in own])
        return Change(tuple(own))

    @retry_on_corrupt_index
    def unreached(self, change: Change, *, written: bool = True) -> Message | None:
        """Why the agent will not see the change, or will soon stop seeing its file."""
        parts = self._parts
        for file in change.files:
            record = record_of(parts.workspace.resolve(file.path))
            data = parts.index.data(file.path) if written else file.before
            problem = record.problem(file.path, data) if record else None
            if problem := problem or parts.host.unreached(parts.index, file.path):
                return problem
        return None

    @retry_on_corrupt_index
    def uncommitted(self, change: Change) -> list[str]:
        """Those of its files that the agent loads only once they are committed."""
        paths = self._parts.host.uncommitted(self._parts.index)
        return [path for path in dict.fromkeys(f.path for f in change.files) if path in paths]

    def commit(self, paths: Sequence[str]) -> None:
        git.commit(self._parts.root, paths)

    def entries(self) -> list[Entry]:
        """The journal, newest first."""
        entries = self._parts.journal.entries()
        for entry in entries:
            self._hide_secrets_of(entry.change)
        return entries

    def undoing(self, entry_id: int | None = None) -> Entry:
        """The entry that `undo` would take back, with the change that this would make."""
        entry = self._parts.journal.last(entry_id)
        back = Change(tuple(file.reversed() for file in entry.change.files))
        return replace(entry, change=self.vetted(back))

    def undo(self, entry_id: int | None = None, consent: Consent = NO_CONSENT) -> Change:
        change = self._written(self._parts.journal.undo(entry_id, consent))
        self._parts.with_retry(self._parts.sync)
        return change

    def before_editor(self, span: Span) -> Anchor:
        """The lines in the file as it is on disk, where the user's own editor is to open."""
        now = self._on_disk(span.path)
        if isinstance(span, Anchor):
            with contextlib.suppress(MemlensError):  # it is no longer text
                return followed(span, now)
        return Anchor(span.path, span.line, span.end_line, now)  # the editor shows what is there

    def needs_copy(self, path: str) -> bool:
        """Whether the user's own editor, by saving the file, could cost the agent it."""
        return self._parts.guard.record(path) is not None

    def from_copy(self, opened: Anchor, data: bytes) -> Change | None:
        """What the editor did to a copy, as a change that is yet to be written."""
        file = FileChange(opened.path, opened.seen, data)
        return None if data == opened.seen else self.vetted(Change((file,)))

    def after_editor(self, opened: Anchor) -> Change | None:
        """Journal what the editor wrote, if anything, so that it can be undone."""
        if (now := self._on_disk(opened.path)) == opened.seen:
            return None
        change = Change((FileChange(opened.path, opened.seen, now),))
        self._parts.journal.remember(change)
        return self.vetted(change)

    def purge(self) -> int:
        """Forget the journal, and scrub deleted text from the index."""
        self._parts.past()  # its secrets stay known
        count = self._parts.journal.purge()
        self._parts.with_retry(self._parts.sync)
        self._parts.shown.purge()
        kept_proposals.forget(self._parts.index)
        self._parts.index.take_readings()
        self._parts.index.scrub()
        return count

    def _hide_secrets_of(self, change: Change) -> None:
        self._parts.secrets.hide(data for f in change.files for data in (f.before, f.after))

    def _written(self, change: Change) -> Change:
        """Whoever made the change knows that those lines are no longer as they were shown."""
        for hunk in change.hunks:
            lines = range(hunk.old_line, hunk.old_line + len(hunk.old))
            self._parts.shown.forget(hunk.span.path, lines)
        self._hide_secrets_of(change)
        return change

    def _on_disk(self, path: str) -> bytes | None:
        return current_bytes(self._parts.workspace.resolve(path))


def _writes_a_mask(change: Change) -> bool:
    """Text that was copied from masked output would put dots in place of the secret."""
    hunks = change.hunks
    old = sum(line.count(MASK) for hunk in hunks for line in hunk.old)
    return sum(line.count(MASK) for hunk in hunks for line in hunk.new) > old
