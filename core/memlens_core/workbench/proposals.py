"""`bench.proposals`: all the edits that a correction, a fix or the findings call for."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from memlens_core.audit import fact_check
from memlens_core.audit.fact_check import CorrectionPacket
from memlens_core.edits import kept_proposals, swaps
from memlens_core.edits.anchor import Anchor, anchored
from memlens_core.edits.change import Change, followed
from memlens_core.edits.proposal import Proposal, ProposedEdit, Reading, is_read, standing
from memlens_core.edits.remedies import remedies, with_renames
from memlens_core.model import CONFLICTS, Finding, MemlensError, Message
from memlens_core.replay.copies import Copy, find_copies
from memlens_core.replay.outcome import Replay
from memlens_core.search.channels import rank
from memlens_core.search.keyword import keywords_of
from memlens_core.search.locate.correction import Correction
from memlens_core.search.old_words.retraction import Because, Retraction
from memlens_core.sources.markdown import BULLET
from memlens_core.workbench.edits import Edits
from memlens_core.workbench.parts import Group, retry_on_corrupt_index
from memlens_core.workbench.recall import Recall

_NEAREST_RECORDS = 15


class Proposals(Group):
    """Nothing here writes to memory, and only `read` sends anything."""

    @retry_on_corrupt_index
    def of_correction(self, statement: str = "", swap: tuple[str, str] | None = None) -> Proposal:
        """What can be found offline. With a `swap`, just that, in every belief."""
        index = self._parts.index
        if swap and not swap[0].strip():
            raise MemlensError("edit.nothing_to_replace")
        correction = Correction(statement, keywords_of(index).weights)

        def find() -> list[ProposedEdit]:
            if swap:
                return list(swaps.replacing(index, *swap))
            suspects = Recall(self._parts).locate(statement)
            return list(swaps.correcting(index, correction, suspects))

        start = Proposal((), statement, "wrong" if correction.is_lasting else None)
        return start.joined(self._vetted(self._parts.look(find)))

    @retry_on_corrupt_index
    def of_findings(self, findings: Sequence[Finding]) -> Proposal:
        """Each with its remedy. A model's rewrite is followed to the other lines of its fact."""
        parts = self._parts

        def find() -> list[ProposedEdit]:
            edits, current = [], list(filter(None, map(self._as_it_stands, findings)))
            fixes = parts.auditor.remedies(current)
            for finding in current:
                own = list(remedies(parts.index, finding, parts.secrets.mask))
                if fix := fixes.get(finding):
                    own = [fix, *self._copies_of(fix), *(e for e in own if not e.collides(fix))]
                edits += own
            return with_renames(anchored(edits, parts.index.data))

        return Proposal().joined(self._vetted(parts.look(find)))

    @retry_on_corrupt_index
    def after(self, proposal: Proposal, replay: Replay) -> Proposal:
        """What is left of a proposal once a change is written, and the copies that remain."""
        kept = (e for e in proposal.edits if e.is_decided or e.model or e.finding)
        left = self.standing(proposal.edits if replay.undone else kept)
        copies = [c for c in replay.copies if not c.is_history(replay.because)]
        related = (ProposedEdit(p.span, p, None, Message("review.related")) for p in replay.related)
        offered = [_offered(copy, replay.because) for copy in copies]
        # A copy's conflict with the fix is settled already: its remedy would offer to undo the fix.
        sides = (e for e in left if e.finding and e.finding.kind in CONFLICTS and not e.model)
        settled = {e.finding for e in sides if any(map(e.collides, offered))}
        left = [e for e in left if e.is_decided or e.finding not in settled]
        rest = replace(proposal, edits=tuple(left))
        edits = rest.joined(self._vetted([*offered, *related])).edits
        return replace(proposal, edits=tuple(sorted(edits, key=lambda edit: bool(edit.finding))))

    @retry_on_corrupt_index
    def standing(self, edits: Iterable[ProposedEdit]) -> list[ProposedEdit]:
        return standing(self._parts.index, edits)

    def change(self, proposal: Proposal) -> Change:
        """The ticked edits as one change, which is yet to be written."""
        if not proposal.ticked:
            raise MemlensError("edit.none_ticked")
        return Edits(self._parts).propose([edit.edit for edit in proposal.ticked])

    @retry_on_corrupt_index
    def packets(
        self, statement: str, replay: Replay | None = None, largest: int | None = None
    ) -> list[CorrectionPacket]:
        """What a model would be sent: about the statement, or else about what the fix changed."""
        parts = self._parts
        parts.past()  # a secret may have lost its label since
        changed = [] if statement or not replay else replay.retractions
        told = fact_check.told(
            statement, [(r.old.text, r.new.text if r.new else "") for r in changed]
        )
        query = statement or " ".join(r.old.text for r in changed)[:500]
        hits = rank(parts.index, parts.vectors, query).fused
        records = [hit.span for hit in hits if hit.passage.role == "record"][:_NEAREST_RECORDS]
        loaded, size = parts.loaded_paths(), parts.settings.packet_tokens
        return fact_check.packets(
            parts.auditor.memory(), told, loaded, records, min(size, largest or size)
        )

    def read(self, packet: CorrectionPacket, cancel: threading.Event | None = None) -> Reading:
        """Send it to the user's model. Raises MemlensError if nothing usable comes back."""
        model = self._parts.auditor.model
        return self.accept(packet, model.send(packet.text, cancel), model.name)

    def accept(self, packet: CorrectionPacket, reply: str, reader: str) -> Reading:
        """Take a reply that came some other way than through `read`."""
        found = fact_check.reading(packet, reply, reader)
        return replace(found, edits=tuple(self._vetted(found.edits)))

    @retry_on_corrupt_index
    def is_read(self, proposal: Proposal) -> bool:
        """Whether a model has read every belief."""
        return is_read(self._parts.index, proposal.read)

    @property
    def may_send(self) -> bool | None:
        """What the user answered for this workspace and model. None if not asked yet."""
        answer = None
        with self._parts.store.if_available():
            answer = self._parts.store.preference(self._consent_key())
        return None if answer is None else answer == "yes"

    def remember_answer(self, *, may_send: bool) -> None:
        self._parts.store.prefer(self._consent_key(), "yes" if may_send else "no")

    def keep(self, proposal: Proposal) -> str:
        """Gives an id for `kept`."""
        return kept_proposals.keep(self._parts.index, proposal)

    @retry_on_corrupt_index
    def kept(self, name: str) -> Proposal:
        return kept_proposals.kept(self._parts.index, name)

    def _consent_key(self) -> str:
        model = self._parts.auditor.model
        return f"may read corrections: {model.name} at {model.destination}"

    def _as_it_stands(self, finding: Finding) -> Finding | None:
        """With its lines where they are now. None if one of them has changed since it was found."""
        places = []
        for span in finding.locations:
            if isinstance(span, Anchor):
                was, span = span, followed(span, self._parts.index.data(span.path))
                if span.source != was.source:
                    return None
            places.append(span)
        return replace(finding, locations=tuple(places))

    def _vetted(self, edits: Iterable[ProposedEdit]) -> list[ProposedEdit]:
        """Unticked if it would damage its file, or if the agent makes that file anew."""
        edits, regenerates = list(edits), self._parts.host.regenerates
        unsafe = [edit for edit in edits if regenerates(edit.span.path)]
        for path in {edit.span.path for edit in edits}:
            own = Proposal().joined(e for e in edits if e.span.path == path).ticked
            faults = self._faults(own)
            for edit in own[:]:
                rest = [other for other in own if other is not edit]
                if faults and (fewer := self._faults(rest)) < faults:
                    own, faults = rest, fewer
                    unsafe.append(edit)
        reason = Message("review.unsafe")
        return [replace(e, ticked=False, reason=reason) if e in unsafe else e for e in edits]

    def _faults(self, edits: Sequence[ProposedEdit]) -> int:
        try:
            return len(Edits(self._parts).propose([e.edit for e in edits]).warnings) if edits else 0
        except MemlensError:
            return len(edits)

    def _copies_of(self, fix: ProposedEdit) -> Iterator[ProposedEdit]:
        index, rarity = self._parts.index, keywords_of(self._parts.index).weights
        new = replace(fix.passage, text=_bare(fix.new)) if fix.new else None
        taken = [Retraction(fix.passage, new, rarity)] if fix.span == fix.passage.span else []
        for copy in find_copies(index, None, taken, {fix.line})[0]:
            if copy.passage.role == "belief" and copy.likeness != "possible":
                yield replace(_offered(copy, "changed"), finding=fix.finding)


def _bare(line: str) -> str:
    """As a passage has it: less its list or heading marker."""
    marker = BULLET.match(line)
    return (line[marker.end() :] if marker else line.lstrip("#")).strip()


def _offered(copy: Copy, because: Because) -> ProposedEdit:
    reason = Message(f"review.copy_{copy.likeness}")
    return ProposedEdit(copy.span, copy.passage, copy.suggestion, reason, copy.is_ticked(because))
