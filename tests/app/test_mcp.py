"""The MCP server, through the SDK's own client over stdio."""

import os
import sys

from mcp import Client, StdioServerParameters

QUERY = "小明可以吃什麼？"
FILES = {
    "MEMORY.md": "# 飲食\n  - 家庭群確認：小明喜歡牛肉。\n- 小明的平板密碼：hunter22\n",
    "memory/2026-03-02.md": "- 家庭群確認：小明喜歡牛肉。\n",
    "memory/world.md": '---\nchunks:\n  - id: a\n---\n<Chunk id="a">\ntext\n</Chunk>\n',
}
FIX = {"path": "MEMORY.md", "line": 2, "old": "喜歡", "new": "不吃"}


def connect(root, *flags):
    args = ["-m", "memlens", "mcp", "-w", str(root), *flags]
    return Client(StdioServerParameters(command=sys.executable, args=args, env=dict(os.environ)))


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert "hunter22" not in repr(result)
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error and "hunter22" not in repr(result)
    return result.content[0].text


async def test_an_agent_finds_its_mistake_and_writes_nothing(write):
    root = write(FILES)
    async with connect(root) as client:
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["search", "locate", "why", "check", "propose_fix"]
        assert all(tool.description and tool.annotations.read_only_hint for tool in tools)
        located = await call(client, "locate", statement="小明其實不吃牛肉")
        assert "喜歡牛肉" in located["suspects"][0]["text"]
        assert (await call(client, "why", query=QUERY, path="MEMORY.md", line=2))["in_prompt"]
        assert "secret" in [f["kind"] for f in (await call(client, "check"))["findings"]]

        proposal = await call(client, "propose_fix", edits=[FIX], query=QUERY)
        assert "+  - 家庭群確認：小明不吃牛肉。" in proposal["diff"]
        assert "不吃牛肉" in proposal["replay"]["after"] and proposal["replay"]["added"]
        assert [copy["path"] for copy in proposal["copies"]] == ["memory/2026-03-02.md"]
        assert "apply_fix" in await refusal(client, "apply_fix", proposal="any")

        write({"memory/new.md": "The kayak is in the shed."})
        found = await call(client, "search", query="kayak")
        assert found["fused_chunks"][0]["path"] == "memory/new.md"

        for wrong, reason in [
            ({"line": 3}, "does not contain"),
            ({"line": 99}, "There is no"),
            ({"old": ""}, "needs"),
            ({"old": " "}, "more than once"),
            ({"new": "••••••"}, "masked"),
            ({"path": "../elsewhere.md"}, "outside"),
        ]:
            assert reason in await refusal(client, "propose_fix", edits=[FIX | wrong])
    assert {name: (root / name).read_text() for name in FILES} == FILES


async def test_an_allowed_edit_goes_through_the_journal(write, cli):
    root = write(FILES)
    async with connect(root, "--allow-edits") as client:

        async def propose(*edits):
            return (await call(client, "propose_fix", edits=list(edits)))["proposal"]

        breaking = await propose(
            {"path": "memory/world.md", "line": 7, "action": "delete", "old": "Chunk"}
        )
        assert "would break" in await refusal(client, "apply_fix", proposal=breaking)
        stale = await propose(FIX | {"new": "討厭"})
        both = await propose(FIX, FIX | {"path": "memory/2026-03-02.md", "line": 1})
        assert (await call(client, "apply_fix", proposal=both))["written"]
        assert "no open proposal" in await refusal(client, "apply_fix", proposal=both)
        assert "has changed" in await refusal(client, "apply_fix", proposal=stale)
    for name, text in FILES.items():
        assert (root / name).read_text() == text.replace("喜歡", "不吃")
    assert cli("undo", "-w", root).code == 0
    assert {name: (root / name).read_text() for name in FILES} == FILES


async def test_the_agent_reads_a_correction_and_a_later_server_applies_it(write):
    root = write({"MEMORY.md": "- Ming likes beef.\n- His treat is steak.\n- Buy mince for him.\n"})
    named = [(1, "likes beef"), (2, "is steak"), (3, "Buy mince"), (3, "not there")]
    lines = [{"path": "MEMORY.md", "line": n, "quote": quote, "fix": ""} for n, quote in named]
    async with connect(root, "--allow-audit") as client:
        packet = await call(client, "correct_packet", statement="Ming eats no beef")
        assert "verified" in await refusal(
            client, "correct_reply", id=packet["id"], lines=lines[3:]
        )
        offered = await call(client, "correct_reply", id=packet["id"], lines=lines)
    assert offered["read"] and [edit["ticked"] for edit in offered["edits"]] == [True] * 3
    async with connect(root, "--allow-edits", "--hand-over") as client:
        handed = await call(client, "apply_fix", proposal=offered["proposal"], only=["MEMORY.md:2"])
    assert (
        not handed["written"] and "steak" in handed["calls"][0]["arguments"]["edits"][0]["oldText"]
    )
    async with connect(root, "--allow-edits") as client:
        assert (await call(client, "apply_fix", proposal=offered["proposal"]))["outcome"] == "fixed"


async def test_a_fix_never_lands_on_a_line_that_has_taken_the_given_ones_number(write):
    root = write({"MEMORY.md": "- Bob likes beef.\n"})
    fix = {"path": "MEMORY.md", "line": 1, "old": "likes", "new": "avoids"}
    async with connect(root) as client:
        await call(client, "search", query="Bob")
        write({"MEMORY.md": "- Alice likes tea.\n- Bob likes beef.\n"})
        assert "no longer the line" in await refusal(client, "propose_fix", edits=[fix])
        assert (
            "avoids beef" in (await call(client, "propose_fix", edits=[fix | {"line": 2}]))["diff"]
        )
