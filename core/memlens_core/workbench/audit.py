"""`bench.audit`: the owner's model finds stale beliefs.

Only `run` sends anything, and nothing here writes to memory.
"""

import datetime
import threading
from collections.abc import Iterator
from dataclasses import replace

from memlens_core.audit import AuditPacket, AuditPlan, AuditStep
from memlens_core.audit.graph_reading import GraphPacket
from memlens_core.model import Finding, Message
from memlens_core.settings import Agent
from memlens_core.storage.store import machine_store
from memlens_core.workbench.parts import Group, retry_on_corrupt_index

_SPENT = "tokens audited unattended"


class Audit(Group):
    @property
    def recipient(self) -> tuple[str, str | Message]:
        """The model's name, and to whom the text goes. Raises MemlensError if none is chosen."""
        model = self._parts.auditor.model
        is_agent = isinstance(self._parts.settings.chat, Agent)
        return model.name, Message("audit.its_provider") if is_agent else model.destination

    @retry_on_corrupt_index
    def plan(
        self, reader: str | None = None, largest: int | None = None, *, diary: bool = True
    ) -> AuditPlan:
        """As `Auditor.plan`."""
        self._parts.past()  # a secret may have lost its label since
        return self._parts.auditor.plan(reader, largest, diary=diary)

    @retry_on_corrupt_index
    def with_graph(self, plan: AuditPlan | None = None) -> AuditPlan:
        """The plan, followed by the lines whose entities and relations no model has read."""
        self._parts.past()
        plan = plan or AuditPlan(())
        return replace(plan, packets=plan.packets + self._parts.auditor.graph_packets())

    @property
    def has_read(self) -> bool:
        """Whether a model has read every belief as it now stands."""
        with self._parts.store.if_available():
            return self._parts.with_retry(self._parts.auditor.has_read)
        return False

    def run(self, plan: AuditPlan, cancel: threading.Event | None = None) -> Iterator[AuditStep]:
        return self._parts.auditor.run(plan, cancel)

    def within(self, tokens: int) -> list[Message]:
        """Audit what is unread, with what is left of a day's tokens for the whole machine.

        Gives why any packet failed.
        """
        store, today = machine_store(), datetime.date.today().isoformat()
        problems: list[Message] = []
        for packet in self.plan(largest=tokens).packets:
            with store.transaction():
                day, _, spent = (store.preference(_SPENT) or "").partition(" ")
                total = packet.tokens + (int(spent) if day == today else 0)
                if problems or total > tokens:
                    break
                store.prefer(_SPENT, f"{today} {total}")
            problems += [step.problem for step in self.run(AuditPlan((packet,))) if step.problem]
        return problems

    def accept(self, packet: AuditPacket | GraphPacket, reply: str, reader: str) -> AuditStep:
        """Take a reply that came some other way than through `run`."""
        return self._parts.auditor.accept(packet, reply, reader)

    @retry_on_corrupt_index
    def findings(self) -> list[Finding]:
        """Those of `check` that a model made or confirmed."""
        return list(filter(self._parts.auditor.found, self._parts.diagnosis.findings()))

    def forget(self) -> None:
        """Drop all that models have found, and the record of what they have read."""
        self._parts.store.forget_readings()
        self._parts.with_retry(self._parts.index.take_readings)
