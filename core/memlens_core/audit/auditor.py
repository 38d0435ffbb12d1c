"""Plan an audit, run it, and keep what holds."""

from __future__ import annotations

import hashlib
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from memlens_core.audit import sorting
from memlens_core.audit.memory import Memory
from memlens_core.audit.packing import Bundle, Packer
from memlens_core.audit.replies import stale_beliefs
from memlens_core.audit.request import OVERHEAD, audit_request
from memlens_core.audit.rewriting import rewrite
from memlens_core.audit.verdicts import StoredVerdicts, row_of
from memlens_core.edits.splice import Edit
from memlens_core.history.ages import Ages
from memlens_core.index import Index
from memlens_core.index.secrets import Secrets
from memlens_core.llm.chat import ChatModel, RequestFailed, chat_model
from memlens_core.model import Finding, MemlensError, Message, Span
from memlens_core.settings import Settings
from memlens_core.storage.store import AuditRead, Store
from memlens_core.text import count_tokens

_MOST_FAILURES_IN_A_ROW = 3


@dataclass(frozen=True, slots=True)
class Packet:
    id: str
    text: str
    """Exactly what is sent."""
    locations: tuple[Span, ...]
    _bundle: Bundle = field(repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class AuditPlan:
    packets: tuple[Packet, ...]
    left_out: int
    """Unread lines that are repeats, chat or far from every belief."""

    @property
    def tokens(self) -> int:
        return sum(count_tokens(packet.text) for packet in self.packets)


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


class Auditor:
    def __init__(
        self,
        index: Index,
        store: Store,
        secrets: Secrets,
        settings: Callable[[], Settings],
        ages: Ages,
    ) -> None:
        self._secrets = secrets
        self._index = index
        self._store = store
        self._settings = settings
        self._ages = ages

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
        memory = self._memory()
        if reader is None:
            reader = self.model.name if self._settings().chat else ""
        read = {row.key for row in self._store.audit_reads.rows(model=reader)}
        read -= {line.key for line in self._verdicts(memory).lapsed.values()}
        read |= set() if diary else {line.key for line in memory if not line.is_belief}
        size = self._settings().packet_tokens
        bundles = Packer(memory, min(size, largest or size) - OVERHEAD).unread(read)
        shown = {line for bundle in bundles for line in bundle.excerpt.lines}
        left_out = sum(line not in shown for bundle in bundles for line in bundle.own)
        return _plan(bundles, left_out)

    def has_read(self) -> bool:
        read = {row.key for row in self._store.audit_reads.rows()}
        return bool(read) and all(line.key in read for line in self._memory() if line.is_belief)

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

    def accept(self, packet: Packet, reply: str, reader: str) -> AuditStep:
        """Verify a reply and keep what holds. One that is of no use raises RequestFailed."""
        bundle = packet._bundle
        excerpt = bundle.excerpt
        found, rejected = stale_beliefs(excerpt.memory, reply)
        found = [c if excerpt.is_whole(c.stale) else replace(c, fix="") for c in found]
        own = set(bundle.own)
        with self._store.transaction():
            for row, stale in self._verdicts(excerpt.memory).lapsed.items():
                if stale in own:
                    self._store.audit_findings.delete(id=row)
            self._store.audit_findings.put(*(row_of(reader, c) for c in found))
            self._store.audit_reads.put(*(AuditRead(reader, line.key) for line in own))
        return AuditStep(
            1, 1, tuple(dict.fromkeys(report.stale.span for report in found)), rejected
        )

    def review(self, found: list[Finding]) -> list[Finding]:
        """The checks' findings, with the models' joined to them. Sends nothing."""
        return self._verdicts(self._memory()).review(found)

    @staticmethod
    def found(finding: Finding) -> bool:
        """Whether a model made the finding, or confirmed it."""
        return finding.message.code == f"audit.{finding.kind}"

    def suggestion(self, finding: Finding) -> Edit | None:
        """The model's wording of the stale line, with any secret in it put back."""
        if not self.found(finding):
            return None
        memory = self._memory()
        standing = self._verdicts(memory).standing
        for line in memory.within(finding.locations[0]):
            if line in standing and line.span == finding.locations[0]:
                return rewrite(memory, line, standing[line].report.fix)
        return None

    def forget(self) -> None:
        """Drop every model's findings, and the record of what each has read."""
        with self._store.transaction():
            self._store.audit_findings.delete()
            self._store.audit_reads.delete()

    def question(self, candidates: Sequence[Span], truth: str, was: str = "") -> sorting.Question:
        """For the owner's correction, or for an edit from `was` to `truth`. Sends nothing."""
        size = self._settings().packet_tokens
        with self._index.db.transaction():
            memory = self._memory()
            seen = {span.path: self._index.data(span.path) for span in candidates}
        return sorting.question(memory, candidates, seen, truth, was, size)

    def sort(
        self, question: sorting.Question, cancel: threading.Event | None = None
    ) -> list[sorting.Ruling]:
        if not question.candidates:
            return []
        return sorting.rulings(question, self.model.send(question.text, cancel))

    def _memory(self) -> Memory:
        return self._index.derived(Memory, lambda: Memory(self._index, self._secrets, self._ages))

    def _verdicts(self, memory: Memory) -> StoredVerdicts:
        return StoredVerdicts(memory, self._store.audit_findings.rows())


def _plan(bundles: list[Bundle], left_out: int) -> AuditPlan:
    return AuditPlan(tuple(map(_packet, bundles)), left_out)


def _packet(bundle: Bundle) -> Packet:
    text = audit_request(bundle.excerpt)
    locations = tuple(line.span for line in bundle.excerpt.ordered())
    return Packet(hashlib.sha256(text.encode()).hexdigest()[:12], text, locations, bundle)
