"""`bench.replays`: make a change, and see whether it worked."""

from __future__ import annotations

import datetime
from dataclasses import replace

from memlens_core.edits.anchor import Anchor
from memlens_core.edits.change import Change
from memlens_core.edits.draft import Draft
from memlens_core.edits.handover import NO_CONSENT, Consent
from memlens_core.edits.proposal import Proposal, is_read, standing, unread_files
from memlens_core.index.index import parse
from memlens_core.model import MemlensError, Message
from memlens_core.replay import wording
from memlens_core.replay.copies import find_copies
from memlens_core.replay.outcome import Replay, ReplayOptions, Snapshot, cleared_by, followed_by
from memlens_core.replay.rewrites import rewrites
from memlens_core.search.keyword import keywords_of
from memlens_core.search.old_words.retraction import Because, Retraction
from memlens_core.workbench.edits import Edits
from memlens_core.workbench.parts import Group, retry_on_corrupt_index
from memlens_core.workbench.recall import Recall

_NO_FACT = ("dangling", "duplicate", "junk", "secret")
"""To clear such a finding takes no fact back."""


class Replays(Group):
    """A change is compared with a snapshot from before it, or continues an earlier replay."""

    @retry_on_corrupt_index
    def snapshot(self, query: str, options: ReplayOptions | None = None) -> Snapshot:
        options, recall = options or ReplayOptions(), Recall(self._parts)
        pack = recall.search(query)
        prompt = recall.assemble(pack, budget=options.budget, session=options.session)
        if not options.thorough:
            return Snapshot(options, pack, prompt)
        findings = self._parts.diagnosis.findings()
        return Snapshot(options, pack, prompt, findings, self._plan(options.session))

    def preview(
        self, change: Change, query: str, *, because: Because | None = None, copies: bool = False
    ) -> Replay:
        """The replay of a change that is not written. `copies` fixes the ticked ones too."""
        start = self._start(change, self.snapshot(query), because)
        replay = self._dry_run(change, start)
        if copies and replay.ticked:
            return self._dry_run(self._with_ticked(change, replay), start)
        return replay

    def apply(
        self,
        change: Change,
        before: Snapshot | Replay | str,
        *,
        because: Because | None = None,
        copies: bool = False,
        force: bool = False,
        consent: Consent = NO_CONSENT,
        needs_question: bool = False,
        proposal: Proposal | None = None,
    ) -> Replay:
        """Write the change, and replay. `proposal` is the one that it was made from."""
        before = self.snapshot(before) if isinstance(before, str) else before
        start = self._start(
            change, before, because or (proposal.because if proposal else None), proposal
        )
        if proposal:
            left = tuple(edit for edit in proposal.edits if not edit.ticked)
            start = start.reviewed(replace(proposal, edits=left))
        question = proposal.question if proposal else ""
        if copies:
            change = self._with_ticked(change, self.preview(change, "", because=because))
        written = Edits(self._parts).write(change, force=force, consent=consent)
        try:
            return self.after(written, start, needs_question=needs_question, question=question)
        except MemlensError as error:
            raise MemlensError("edit.saved_but", cause=error.message) from error

    def undo(self, entry_id: int, before: Snapshot, consent: Consent = NO_CONSENT) -> Replay:
        edits = Edits(self._parts)
        change = edits.undo(entry_id, consent)
        after = self.snapshot(before.pack.query, before.options)
        cleared = tuple(cleared_by(change, before, after))
        unreached = edits.unreached(change)
        return Replay(change, before, after, cleared=cleared, undone=True, unreached=unreached)

    def committed(self, replay: Replay) -> Replay:
        """Commit the fix's files, for an agent that loads from git, and replay."""
        edits = Edits(self._parts)
        edits.commit(edits.uncommitted(replay.change))
        return self.after(Change(()), replay)

    @retry_on_corrupt_index
    def after(
        self,
        change: Change,
        before: Snapshot | Replay,
        *,
        needs_question: bool = False,
        question: str = "",
    ) -> Replay:
        """Take in a change that has been written.

        If the user asked nothing, the replay asks the model's `question`, or else the subject.
        """
        start = before if isinstance(before, Replay) else self._start(change, before)
        if needs_question and (query := question or self.subject(start)):
            then = self._before(change, start.before, query)
            start = replace(start, before=then, after=then)
        self._parts.update([file.path for file in change.files])
        return self._continued(start, change, written=True)

    @retry_on_corrupt_index
    def asked(self, replay: Replay, query: str) -> Replay:
        """The same fix against another question."""
        before = self._before(replay.change, replay.before, query)
        after = self._recalling(replay.after, query)
        return self._with_copies_found(replace(replay, before=before, after=after))

    @retry_on_corrupt_index
    def reviewed(self, replay: Replay, proposal: Proposal) -> Replay:
        """As it stands with the model's reading, and without the lines that are ruled out."""
        return self._with_reading(replay.reviewed(proposal))

    def subject(self, replay: Replay) -> str:
        """What the fixed line is about, or nothing."""
        mask = self._parts.secrets.mask
        return wording.subject(replay.retractions[0], mask) if replay.retractions else ""

    @retry_on_corrupt_index
    def change_note(self, replay: Replay, today: datetime.date) -> Draft:
        """A dated line that says what changed: in today's note, if the agent keeps a diary."""
        edits, first = Edits(self._parts), replay.retractions[0]
        notes = [path for path in self._parts.index.paths() if path.startswith("memory/2")]
        draft = edits.appending(f"memory/{today}.md" if notes else first.old.span.path)
        return replace(
            draft, text=f"- {wording.change_note(first, today, self._parts.secrets.mask)}"
        )

    @retry_on_corrupt_index
    def _start(
        self,
        change: Change,
        before: Snapshot | Replay,
        because: Because | None = None,
        proposal: Proposal | None = None,
    ) -> Replay:
        """A fix of which this change is not written yet. A copy's edit takes back nothing new."""
        edits = proposal.ticked if proposal else []
        idle = {
            (p.span.path, p.text)
            for edit in edits
            if (edit.finding and edit.finding.kind in _NO_FACT)
            or edit.reason.code == "review.graph"
            for p in parse(edit.span.path, Anchor.of(edit.span).seen or b"").passages
            if p.span.overlaps(edit.span)
        }
        rarity = keywords_of(self._parts.index).weights
        pairs = ((a, b) for a, b in rewrites(change) if a and (a.span.path, a.text) not in idle)
        retractions = tuple(filter(None, (Retraction(a, b, rarity) for a, b in pairs)))
        if isinstance(before, Replay):
            is_new = any(edit.finding or not before.retractions for edit in edits)
            return replace(before, retractions=before.retractions + retractions * is_new)
        because = because or (retractions[0].because if retractions else "changed")
        return Replay(Change(()), before, before, retractions, because)

    def _with_ticked(self, change: Change, preview: Replay) -> Change:
        if not preview.ticked:
            return change
        contents = {file.path: file.after for file in change.files}
        edits = [copy.edit for copy in preview.ticked]
        return followed_by(change, Edits(self._parts).propose(edits, over=contents))

    def _before(self, change: Change, snapshot: Snapshot, query: str) -> Snapshot:
        """With what the query recalled before the change, which the index may hold by now."""
        index, old = self._parts.index, {file.path: file.before for file in change.files[::-1]}
        with index.dry_run({path: was for path, was in old.items() if was != index.data(path)}):
            return self._recalling(snapshot, query)

    def _recalling(self, snapshot: Snapshot, query: str) -> Snapshot:
        now = self.snapshot(query, replace(snapshot.options, thorough=False))
        return replace(snapshot, pack=now.pack, prompt=now.prompt)

    @retry_on_corrupt_index
    def _dry_run(self, change: Change, start: Replay) -> Replay:
        with self._parts.index.dry_run({file.path: file.after for file in change.files}):
            return self._continued(start, change, written=False)

    def _continued(self, replay: Replay, change: Change, *, written: bool) -> Replay:
        whole = followed_by(replay.change, change)
        passages = [new for _, new in rewrites(change) if new]
        self._parts.vectors.cover(passages)
        after = self.snapshot(replay.after.pack.query, replay.after.options)
        standing = {finding.id for finding in after.findings}
        cleared = (*replay.cleared, *cleared_by(change, replay.after, after))
        return self._with_copies_found(
            replace(
                replay,
                change=whole,
                unreached=Edits(self._parts).unreached(whole, written=written),
                after=after,
                settled=replay.settled | {(new.span.path, new.text) for new in passages},
                cleared=tuple(finding for finding in cleared if finding.id not in standing),
            )
        )

    def _with_copies_found(self, replay: Replay) -> Replay:
        parts = self._parts
        copies, related = parts.look(
            lambda: find_copies(parts.index, parts.vectors, replay.retractions, replay.settled)
        )
        lasting = (
            replace(copy, suggestion=None) if parts.host.regenerates(copy.span.path) else copy
            for copy in copies
        )
        return self._with_reading(replace(replay, copies=tuple(lasting), related=related))

    def _with_reading(self, replay: Replay) -> Replay:
        index = self._parts.index
        return replace(
            replay,
            named=tuple(standing(index, replay.named)),
            is_read=is_read(index, replay.read, replay.settled),
            unread_files=tuple(unread_files(index)),
        )

    def _plan(self, session: str | None) -> Message | None:
        from memlens_core.planner import DEFAULT_SESSION

        try:
            return self._parts.world.plan(session or DEFAULT_SESSION).summary
        except MemlensError:  # no goal
            return None
