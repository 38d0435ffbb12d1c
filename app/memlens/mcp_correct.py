"""A correction over MCP: the agent itself is the model, and its replies are verified.

The docstrings here are read by the agent's model, so they are not translated.
"""

import json
from typing import Any

from memlens import reports
from memlens.mcp_audit import LARGEST, READER
from memlens.reports import Json
from memlens_core import MemlensError, Workbench
from memlens_core.values import CorrectionPacket, Proposal

_MOST_OPEN = 20


class CorrectionTools:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._open: dict[str, tuple[Proposal, list[CorrectionPacket]]] = {}

    def correct_packet(self, statement: str) -> Json:
        """The user has corrected a fact: give what is true, and get your memory to read against it.

        Do as the packet's `text` says, and give your answer to correct_reply.
        """
        proposals = self._bench.proposals
        packets = proposals.packets(statement, largest=LARGEST)
        return self._next(proposals.of_correction(statement), packets)

    def correct_reply(
        self, id: str, lines: list[dict[str, Any]], never_true: bool = False, question: str = ""
    ) -> Json:
        """Answer a packet. Each quote is checked, and no memory changes.

        Gives the next packet, or at the end the `proposal` to show to the user.
        """
        if id not in self._open:
            raise MemlensError("proof.no_correction", id=id)
        proposal, (packet, *rest) = self._open[id]
        reply = json.dumps({"lines": lines, "never_true": never_true, "question": question})
        reading = self._bench.proposals.accept(packet, reply, READER)
        del self._open[id]
        return self._next(proposal.with_reading(reading), rest)

    def _next(self, proposal: Proposal, packets: list[CorrectionPacket]) -> Json:
        if not packets:
            return reports.offered(self._bench, proposal)
        self._open[packets[0].id] = proposal, packets
        self._open = dict([*self._open.items()][-_MOST_OPEN:])
        return {"id": packets[0].id, "remaining": len(packets), "text": packets[0].text}
