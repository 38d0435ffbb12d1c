"""From one key to a cleaned workspace."""

import json
import sys
import threading

import pytest

from fake_openai import FakeOpenAI
from memlens_core.settings import Agent, Endpoint, load_settings
from workbench_driver import using

NOTE = "memory/2026-05-01.md"
FILES = {
    "MEMORY.md": "# Home\n- Grandpa walks to the park every morning.\n- Password: Otter91cloud\n",
    NOTE: "- The wheelchair is now the only way that he gets about.\n",
}
REPLY = json.dumps(
    {
        "findings": [
            {
                "stale": {"path": "MEMORY.md", "line": 2, "quote": "walks to the park"},
                "evidence": [{"path": NOTE, "line": 1, "quote": "wheelchair"}],
                "reason": "He no longer walks.",
                "kind": "superseded",
                "fix": "Grandpa uses a wheelchair.",
            }
        ]
    }
)
NOTHING = '{"findings": [], "entities": []}'


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """The only programs that are installed."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return tmp_path / "bin"


async def test_from_one_key_to_a_cleaned_workspace(write, configure):
    command = [sys.executable, "-c", f"import sys; sys.stdin.buffer.read(); print({REPLY!r})"]
    configure(f"[chat]\ncommand = {json.dumps(command)}")
    root = write(FILES)
    async with using(root) as user:
        await user.burst("park", "ctrl+r")
        assert "2 packets of memory" in user.sees
        await user.press("y")
        await user.until(lambda: "finds 1 belief out of date" in user.sees)
        assert "✗ The graph was not read" in user.sees  # the reply was only an audit's
        while "Grandpa walks" not in str(user.app.main.board.pane("keyword").row.text):
            await user.press("down")
        await user.burst("t", "f")  # typed before the rewrite could be read
        assert (root / "MEMORY.md").read_text() == FILES["MEMORY.md"]
        assert all(text in user.sees for text in ("He no longer walks.", "[x] MEMORY.md:2"))
        assert "→ Grandpa uses a wheelchair." in user.pane("memory")

        write({"MEMORY.md": "- Written meanwhile.\n" + FILES["MEMORY.md"]})
        await user.press("f")
        assert "✓" in user.sees.split("\n")[1]
        await user.press("escape")
        assert "Grandpa walks" not in user.sees
    fixed = FILES["MEMORY.md"].replace("walks to the park every morning", "uses a wheelchair")
    assert (root / "MEMORY.md").read_text() == f"- Written meanwhile.\n{fixed}"


async def test_a_server_is_named_and_remembered_and_nothing_goes_unasked(write):
    with FakeOpenAI(NOTHING) as server:
        async with using(write(FILES)) as user:
            await user.burst("ctrl+r", "enter", "nonsense", "enter", "enter", "enter")
            assert (user.on, "Give the server's address" in user.sees) == ("ServerForm", True)
            await user.burst("down", "ctrl+u", server.url, "enter", "fake", "enter", "enter", "y")
            assert (user.on, server.requests) == ("Confirm", [])
            await user.burst("up", "right", "end")
            assert "Password: ••••••" in user.sees
            await user.press("y")
            await user.until(lambda: "found no belief out of date" in user.sees)
            await user.press("ctrl+r")
            assert "Nothing to send" in user.told[-1]
        assert ("wheelchair" in server.received, "Otter91" in server.received) == (True, False)
        assert isinstance(chat := load_settings().chat, Endpoint)
        assert chat.url == server.url


async def test_an_installed_agent_is_offered_and_its_failure_is_not_a_clean_result(write, programs):
    (programs / "claude").write_text("#!/bin/sh\necho Not logged in >&2\nexit 1\n")
    (programs / "claude").chmod(0o755)
    async with using(write(FILES)) as user:
        await user.press("ctrl+r")
        assert "▸ Claude Code" in user.sees
        await user.press("enter", "y")
        await user.until(lambda: "^r resume" in user.sees)
        assert ("Not logged in" in user.sees, "no belief" in user.sees) == (True, False)
    assert load_settings().chat == Agent("claude-code")


async def test_findings_arrive_in_triage_and_a_stopped_audit_resumes(write, configure):
    turn = threading.Semaphore(0)
    topics = {
        f"topic-{n}.md": "".join(f"- Shelf {n}-{k} holds crate {k * 7}.\n" for k in range(150))
        for n in range(3)
    }

    def reply(body):
        turn.acquire()
        return REPLY if "Grandpa walks" in json.dumps(body) else NOTHING

    with FakeOpenAI(reply) as server:
        configure(server.config(timeout=120) + "packet_tokens = 4000\n")
        async with using(write(FILES | topics)) as user:
            audit = user.app.bench.audit
            total = len(audit.with_graph(audit.plan()).packets)
            await user.press("ctrl+r", "y", "t")
            assert (user.on, "He no longer" in user.sees) == ("ReviewScreen", False)
            turn.release()
            await user.until(lambda: "He no longer" in user.sees)
            await user.until(lambda: len(server.requests) == 2)
            await user.press("escape")
            assert f"packet 2 of {total}" in user.sees
            await user.press("ctrl+r")
            await user.until(lambda: "^r resume" in user.sees)
            turn.release(99)
            await user.press("ctrl+r", "y")
            await user.until(lambda: "finds 1 belief" in user.sees)
        assert server.received.count("Grandpa walks") == 2  # for the audit, and for the graph


def wrong(path, quote, fix):
    return {"path": path, "line": 1, "quote": quote, "reason": "So.", "fix": fix}


STANDUP = {
    "MEMORY.md": "- The standup is on Tuesday.\n",
    "USER.md": "- Keep Tuesday morning free for the standup.\n",
    NOTE: "- Went to the Tuesday standup.\n",
}
READ = json.dumps(
    {
        "lines": [
            wrong("MEMORY.md", "on Tuesday", "The standup is on Friday."),
            wrong("USER.md", "Keep Tuesday", "Keep Friday morning free for the standup."),
            wrong(NOTE, "Went to", "Went to the Friday standup."),
        ]
    }
)


def texts(root):
    return {path: (root / path).read_text() for path in STANDUP}


async def test_a_correction_asks_once_and_one_key_fixes_every_line(write, configure):
    root = write(STANDUP)
    with FakeOpenAI(READ) as server:
        configure(server.config())
        async with using(root) as user:
            await user.burst("ctrl+l", "The standup is on Friday now", "enter")
            assert (user.on, "tokens" in user.sees, server.requests) == ("Confirm", True, [])
            await user.burst("y", "f")  # typed before the model's ticks could be read
            await user.until(lambda: "has read the beliefs" in user.sees)
            assert texts(root) == STANDUP
            assert "[x] USER.md:1" in user.sees and "[ ] 2026-05-01.md:1" in user.sees
            await user.pilot.pause(0.5)
            await user.press("f")
            assert "✓ Fixed" in user.sees
            fixed = {path: text.replace("Tuesday", "Friday") for path, text in STANDUP.items()}
            assert texts(root) == fixed | {NOTE: STANDUP[NOTE]}
            await user.press("u")
            assert (texts(root), "[x] USER.md:1" in user.sees) == (STANDUP, True)
        async with using(root) as user:
            await user.burst("ctrl+l", "The standup is on Friday now", "enter")
            await user.until(lambda: "has read the beliefs" in user.sees)


async def test_a_no_is_remembered_and_the_literal_edits_stand(write, configure):
    root = write(STANDUP)
    with FakeOpenAI(READ) as server:
        configure(server.config())
        async with using(root) as user:
            await user.burst("ctrl+l", "The standup is on Friday now", "enter")
            await user.press("n", "escape", "slash", "enter")
            assert (user.on, server.requests) == ("ReviewScreen", [])
            await user.press("f")
    assert texts(root)["MEMORY.md"] == "- The standup is on Friday.\n"


async def test_after_a_hand_edit_a_useless_reply_is_no_clean_reading(write, configure):
    root = write(STANDUP)
    with FakeOpenAI("No idea.") as server:
        configure(server.config())
        async with using(root) as user:
            await user.burst("standup is on", "enter", "e", *["backspace"] * 8, "Friday.", "enter")
            assert server.requests == []
            await user.press("m", "y")
            await user.until(lambda: "did not read every belief" in user.sees)
            assert "Fixed" not in user.sees
            server.reply = READ
            await user.press("m")
            await user.until(lambda: "has read the beliefs" in user.sees)
            await user.pilot.pause(0.5)
            await user.press("f")
            assert "✓ Fixed" in user.sees
    assert texts(root)["USER.md"] == STANDUP["USER.md"].replace("Tuesday", "Friday")
    assert texts(root)[NOTE] == STANDUP[NOTE]
