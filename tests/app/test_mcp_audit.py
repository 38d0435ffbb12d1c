"""An agent audits its own memory, through the SDK's own client over stdio."""

import os
import sys

from mcp import Client, StdioServerParameters

NOTE = "memory/2026-05-01.md"
FILES = {
    "MEMORY.md": "- Grandpa walks to the park.\n- NAS password: Otter91cloud\n",
    NOTE: "- Grandpa cannot leave his wheelchair.\n",
}


def finding(quote):
    evidence = [{"path": NOTE, "line": 1, "quote": "wheelchair"}]
    return {"stale": {"path": "MEMORY.md", "line": 1, "quote": quote}, "evidence": evidence}


async def test_packets_go_out_and_replies_are_verified(write):
    args = ["-m", "memlens", "mcp", "-w", str(write(FILES)), "--allow-audit"]
    server = StdioServerParameters(command=sys.executable, args=args, env=dict(os.environ))
    async with Client(server) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            return None if result.is_error else result.structured_content

        packet = await call("audit_packet")
        assert "wheelchair" in packet["text"] and "Otter91" not in packet["text"]
        assert await call("audit_reply", id="other", findings=[]) is None
        assert await call("audit_reply", id=packet["id"], findings=[finding("flies")]) is None
        assert await call("audit_packet") == packet
        both = [finding("flies"), finding("walks")]
        kept = await call("audit_reply", id=packet["id"], findings=both)
        assert (len(kept["findings"]), kept["rejected"]) == (1, 1)
        assert kept["findings"][0] in (await call("check"))["findings"]
        last = await call("audit_packet")
        assert last["remaining"] == 0 and last["edits"] and last["proposal"]
