"""Plan an audit, run it, and keep what holds."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from memlens_core.audit import graph_reading
from memlens_core.audit.graph_reading import GraphPacket
from memlens_core.audit.memory import CitedLine, Memory
from memlens_core.audit.packing import Packer
from memlens_core.audit.replies import DELETE, stale_beliefs
from memlens_core.audit.request import OVERHEAD, Packet, audit_request
from memlens_core.audit.rewriting import rewrite
from memlens_core.audit.stored_findings import ModelReport, StoredFindings, row_of
from memlens_core.edits.anchor import Anchor
from memlens_core.edits.proposal import ProposedEdit
from memlens_core.history.ages import Ages
from memlens_core.index import Graph, Index
from memlens_core.index.secrets import Secrets
from memlens_core.llm.chat import ChatModel, RequestFailed, chat_model
from memlens_core.model import Finding, MemlensError, Message, Span
from memlens_core.settings import Settings
from memlens_core.storage.store import AuditRead, Store

_MOST_FAILURES_IN_A_ROW = 3


@dataclass(frozen=True, slots=True)
class AuditPacket(Packet):
    own: list[CitedLine] = field(repr=False, compare=False)
    """The lines that count as read once it is answered."""


@dataclass(frozen=True, slots=True)
class AuditPlan:
    packets: tuple[AuditPacket | GraphPacket, ...]
    left_out: int = 0
    """Unread lines that are repeats, chat or far from every belief."""

    @property
    def tokens(self) -> int:
        return sum(packet.tokens for packet in self.packets)


@dataclass(frozen=True, slots=True)
class AuditStep:
    """What came of one packet."""

    done: int
    total: int
    stale: tuple[Span, ...] = ()
    """The beliefs that it showed to be out of date. Their findings are in `check` by now."""
    rejected: int = 0
    """Findings that did not pass verification."""
    problem: Message | None = None
    """Why it failed. Its lines are still unread."""
    mapped: int = 0
    """The entities and relations that it added to the graph."""


class Auditor:
    def __init__(
        self,
        index: Index,
        store: Store,
        secrets: Secrets,
        settings: Callable[[], Settings],
        ages: Ages,
        loaded: Callable[[], Collection[str]],
    ) -> None:
        self._secrets = secrets
        self._index = index
        self._store = store
        self._settings = settings
        self._ages, self._loaded = ages, loaded

    @property
    def model(self) -> ChatModel:
        """Raises MemlensError if none is configured."""
        return chat_model(self._settings())

    def plan(
        self, reader: str | None = None, largest: int | None = None, *, diary: bool = True
    ) -> AuditPlan:
        """All that the model of this name, or else the configured one, has yet to read.

        Without the `diary`, a record is sent only as one of the lines nearest to a belief.
        """
        memory = self.memory()
        if reader is None:
            reader = self.model.name if self._settings().chat else ""
        read = {row.key for row in self._store.audit_reads.rows(model=reader)}
        read -= {line.key for line in self._stored(memory).lapsed.values()}
        read |= set() if diary else {line.key for line in memory if not line.is_belief}
        size = self._settings().packet_tokens
        bundles = Packer(memory, min(size, largest or size) - OVERHEAD).unread(read, self._loaded())
        shown = {line for bundle in bundles for line in bundle.excerpt.lines}
        left_out = sum(line not in shown for bundle in bundles for line in bundle.own)
        packets = (AuditPacket(audit_request(b.excerpt), b.excerpt, b.own) for b in bundles)
        return AuditPlan(tuple(packets), left_out)

    def graph_packets(self) -> tuple[GraphPacket, ...]:
        """The lines whose entities and relations no model has read."""
        known, size = Graph(self._index).read_by_model(), self._settings().packet_tokens
        return tuple(graph_reading.packets(self.memory(), self._store, self._loaded(), known, size))

    def has_read(self) -> bool:
        read = {row.key for row in self._store.audit_reads.rows()}
        return bool(read) and all(line.key in read for line in self.memory() if line.is_belief)

    def run(self, plan: AuditPlan, cancel: threading.Event | None = None) -> Iterator[AuditStep]:
        """Each reply is kept as it comes, so a run that ends early goes on from the next plan.

        It ends early if it is cancelled, or once it is plain that the model cannot be had.
        """
        model, total, failures = self.model, len(plan.packets), 0
        for done, packet in enumerate(plan.packets, 1):
            if failures == _MOST_FAILURES_IN_A_ROW or (cancel and cancel.is_set()):
                return
            try:
                step = self.accept(packet, model.send(packet.text, cancel), model.name)
                failures = 0
            except MemlensError as error:
                if cancel and cancel.is_set():
                    return
                step = AuditStep(done, total, problem=error.message)
                alone = isinstance(error, RequestFailed)
                failures = failures + 1 if alone else _MOST_FAILURES_IN_A_ROW
            yield replace(step, done=done, total=total)

    def accept(self, packet: AuditPacket | GraphPacket, reply: str, reader: str) -> AuditStep:
        """Verify a reply and keep what holds. One that is of no use raises RequestFailed."""
        if isinstance(packet, GraphPacket):
            kept, rejected = graph_reading.accept(self._store, packet, reply, reader)
            self._index.take_readings({span.path for span in packet.locations})
            return AuditStep(1, 1, rejected=rejected, mapped=kept)
        excerpt = packet.excerpt
        found, rejected = stale_beliefs(excerpt.memory, reply)
        found = [c if excerpt.is_whole(c.stale) else replace(c, fix="") for c in found]
        own = set(packet.own)
        with self._store.transaction():
            for row, stale in self._stored(excerpt.memory).lapsed.items():
                if stale in own:
                    self._store.audit_findings.delete(id=row)
            self._store.audit_findings.put(*(row_of(reader, c) for c in found))
            self._store.audit_reads.put(*(AuditRead(reader, line.key) for line in own))
        return AuditStep(
            1, 1, tuple(dict.fromkeys(report.stale.span for report in found)), rejected
        )

    def review(self, found: list[Finding]) -> list[Finding]:
        """The checks' findings, with the models' joined to them. Sends nothing."""
        return self._stored(self.memory()).review(found)

    @staticmethod
    def found(finding: Finding) -> bool:
        """Whether a model made the finding, or confirmed it."""
        return finding.message.code == f"audit.{finding.kind}"

    def remedies(self, findings: Iterable[Finding]) -> dict[Finding, ProposedEdit]:
        """The model's wording of each stale line, with any secret in it put back."""
        if not (own := list(filter(self.found, findings))):
            return {}
        memory = self.memory()
        standing = self._stored(memory).standing
        fixes = ((finding, _remedy(memory, standing, finding)) for finding in own)
        return {finding: fix for finding, fix in fixes if fix}

    def memory(self) -> Memory:
        return self._index.derived(Memory, lambda: Memory(self._index, self._secrets, self._ages))

    def _stored(self, memory: Memory) -> StoredFindings:
        return StoredFindings(memory, self._store.audit_findings.rows())


def _remedy(
    memory: Memory, standing: Mapping[CitedLine, ModelReport], finding: Finding
) -> ProposedEdit | None:
    span = finding.locations[0]
    for line in (line for line in memory.within(span) if line in standing):
        model, fix = standing[line].model, standing[line].report.fix
        new = "" if fix == DELETE else rewrite(memory, line, fix)
        if new is not None:
            is_parent = any(other.parent is line for other in memory.file(span.path).values())
            anchor = Anchor(span.path, line.span.line, line.span.end_line, memory.data(span.path))
            reason, ticked = Message("review.worded_by", model=model), bool(new) or not is_parent
            return ProposedEdit(anchor, line.passage, new, reason, ticked, False, model, finding)
    return None
