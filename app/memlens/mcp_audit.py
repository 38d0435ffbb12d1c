"""The audit over MCP: the agent itself is the model, and its replies are verified like any other.

The docstrings here are read by the agent's model, so they are not translated.
"""

import json
from typing import Any

from memlens import reports
from memlens.reports import Json
from memlens_core import MemlensError, Workbench
from memlens_core.values import AuditPacket, GraphPacket

INSTRUCTIONS = """
When the user asks you to audit your memory, call audit_packet, answer it with audit_reply, and go \
on until none remains. For a correction, correct_packet and correct_reply find more than locate. \
Then show the user the proposal; change nothing unasked."""
READER = "agent (MCP)"
LARGEST = 12_000
"""Tokens. Agents cut or refuse a long tool result, and their count runs above this estimate."""


class AuditTools:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._waiting: dict[str, AuditPacket | GraphPacket] = {}

    def audit_packet(self) -> Json:
        """Audit your memory for stale beliefs: get the next packet of it to read.

        Do as its `text` says, and give your findings to audit_reply. `remaining` counts this
        packet too. With no `id`, all has been read, and the `proposal` mends what was found.
        """
        packets = self._bench.audit.plan(READER, LARGEST).packets
        if not packets:
            proposal = self._bench.proposals.of_findings(self._bench.audit.findings())
            return {"remaining": 0} | (
                reports.offered(self._bench, proposal) if proposal.edits else {}
            )
        first = self._waiting[packets[0].id] = packets[0]
        return {"id": first.id, "remaining": len(packets), "text": first.text}

    def audit_reply(self, id: str, findings: list[dict[str, Any]]) -> Json:
        """Answer a packet with the `findings` list that it asks for, which may be empty.

        Each quote is checked, and the findings that hold are kept for the user. No memory changes.
        """
        if id not in self._waiting:
            raise MemlensError("audit.no_packet", id=id)
        reply = json.dumps({"findings": findings})
        step = self._bench.audit.accept(self._waiting[id], reply, READER)
        del self._waiting[id]
        found = [f for f in self._bench.audit.findings() if f.locations[0] in step.stale]
        return {"findings": list(map(reports.finding, found)), "rejected": step.rejected}
