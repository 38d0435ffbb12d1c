"""install, the hook and the digest. tests/core/hosts/test_plugins_real.py runs the real agents."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from fake_openai import FakeOpenAI
from memlens.plugins.hook import respond
from memlens.tui.picker import PickerApp
from memlens.tui.row_list import RowList
from memlens_core.storage.store import Store
from transcripts import Session
from workbench_driver import using

unix = pytest.mark.skipif(sys.platform == "win32", reason="the hook's command is for a Unix shell")
FACTS = "- Ming likes beef.\n- Ana keeps bees.\n"


@pytest.fixture
def root(write):
    (Path.home() / ".claude").mkdir()
    return write({"CLAUDE.md": FACTS, "README.md": "Hello.\n"})


@pytest.fixture
def hook(root, tmp_path):
    def hook(path=None, **more):
        event = {"hook_event_name": "PostToolUse" if path else "SessionStart", "cwd": str(root)}
        return respond(event | {"tool_input": {"file_path": str(path)}} | more, tmp_path / "notes")

    assert hook() == {}
    return hook


def test_a_write_is_told_in_one_line_and_once(root, write, hook):
    write({"CLAUDE.md": FACTS.replace("bees", "hens") + "- Tea is at four.\n"})
    assert hook("a.sh", silent=True) == {}
    told = "memlens: CLAUDE.md ~ Ana keeps bees. → Ana keeps hens. (and 1 more)"
    assert hook(root / "AGENTS.md") == {"systemMessage": told}
    assert hook(root / "AGENTS.md") == {}


def test_a_secret_a_returned_fact_and_a_loss_are_told_to_the_model_as_data(root, write, cli, hook):
    many = "".join(
        f"- The {thing} is in the shed.\n"
        for thing in ["axe", "saw", "rake", "hoe", "pump", "net", "oar", "kite", "sled", "tent"]
    )
    cli("fix", "CLAUDE.md:1", "--with", "- Ming hates beef.", "--semantic=off", "-w", root)
    assert hook("a.py") == {}
    write({"CLAUDE.md": FACTS + "- NAS password: Otter91cloud\n", "AGENTS.md": many})
    reply = hook("a.py")
    context = reply["hookSpecificOutput"]["additionalContext"]
    assert reply["systemMessage"].count("⚠") == 2 and "Otter91" not in str(reply)
    assert context.index("<memory-") < context.index("⚠") < context.index("</memory-")
    write({"AGENTS.md": "- Be brief.\n"})
    assert "⚠ AGENTS.md:1" in hook("a.py")["systemMessage"]


def test_each_line_past_the_limit_is_told(root, hook):
    index = Session(root).file.parent / "memory/MEMORY.md"
    index.parent.mkdir()
    for count in 200, 201, 202:
        index.write_text("".join(f"- Fact {n}.\n" for n in range(count)), "utf-8")
        assert (f"MEMORY.md:{count} lies past" in hook(index)["systemMessage"]) == (count > 200)


def test_a_folder_that_is_no_agents_is_not_read(write, tmp_path):
    root = write({"notes.md": FACTS})
    respond({"hook_event_name": "SessionStart", "cwd": str(root)}, tmp_path / "notes")
    assert not Store(root).path.exists()


@unix
@pytest.mark.parametrize("mishap", ["none", "missing", "locked", "damaged", "nonsense"])
def test_the_installed_hook_never_fails(root, write, cli, hook, mishap):
    cli("install", "claude-code", "--yes")
    hooks = json.loads((Path.home() / ".claude/skills/memlens/hooks/hooks.json").read_bytes())
    command = hooks["hooks"]["PostToolUse"][0]["hooks"][0]["command"]
    cli("index", "--semantic=off", "-w", root)
    write(
        {"CLAUDE.md": FACTS + "- NAS password: Otter91cloud\n", "memlens/__init__.py": "print(1)"}
    )
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(root)})
    if mishap == "damaged":
        Store(root).path.write_bytes(b"no database" * 100)
    with closing(sqlite3.connect(Store(root).path, isolation_level=None)) as db:
        if mishap == "locked":
            db.execute("BEGIN EXCLUSIVE")
        command = command.replace(sys.executable, "/gone") if mishap == "missing" else command
        given = "{" if mishap == "nonsense" else event
        done = subprocess.run(
            command, shell=True, cwd=root, input=given, capture_output=True, text=True
        )
    assert (done.returncode, done.stderr) == (0, "")
    assert not done.stdout or "systemMessage" in json.loads(done.stdout)
    assert "secret" in done.stdout or mishap != "none"


def test_a_write_elsewhere_imports_nothing_of_the_core(root, hook, tmp_path):
    event = {"hook_event_name": "PostToolUse", "cwd": str(root)}
    event["tool_input"] = {"file_path": str(root / "README.md")}
    command = [sys.executable, "-Ximporttime", "-m", "memlens.plugins.hook", tmp_path / "notes"]
    done = subprocess.run(command, input=json.dumps(event), capture_output=True, text=True)
    assert "memlens.plugins" in done.stderr and "memlens_core" not in done.stderr


def test_install_asks_and_removes_only_its_own(root, cli):
    folder = Path.home() / ".claude/skills/memlens"
    asked = cli("install", "claude-code")
    assert asked.code == 2 and str(folder) in asked.out and not folder.exists()
    assert cli("install", "openclaw", "--yes").code == 2
    for _ in range(2):
        assert cli("install", "claude-code", "--yes").code == 0
    assert cli("install", "claude-code", "--remove", "--yes").code == 0
    assert list((Path.home() / ".claude").iterdir()) == []
    folder.mkdir(parents=True)
    assert cli("install", "claude-code", "--yes").code == 2
    assert cli("install", "claude-code", "--remove", "--yes").code == 0 and folder.exists()


async def test_the_workbench_offers_it_once_and_installs_it(root):
    for offered in True, False:
        async with using(root, offers_plugin=True) as user:
            await user.until(lambda: user.app.main.board.checked)
            assert any("inside Claude" in n.message for n in user.app._notifications) == offered
    async with using(root, offers_plugin=True) as user:
        await user.press("ctrl+p")
        await user.type("connect")
        await user.press("enter")
        assert "skills/memlens" in user.sees.replace("\n", "") or "plugin" in user.sees
        await user.press("y")
    assert (Path.home() / ".claude/skills/memlens/.mcp.json").exists()


def test_the_digest_covers_the_machine_and_tells_each_thing_once(write, cli):
    base = write({"a/CLAUDE.md": FACTS, "b/CLAUDE.md": FACTS, "c/CLAUDE.md": FACTS})
    for name in "abc":
        (folder := Session(base / name).file.parent / "memory").mkdir()
        (folder / "MEMORY.md").write_text("- Tea is at four.\n", "utf-8")
    write({"b/memlens.tests.yaml": "tests:\n- query: Ana\n  must: [bees]\n"})
    quiet = cli("digest", "--semantic=off")
    assert (quiet.code, quiet.out + quiet.err) == (0, "")
    write({"a/CLAUDE.md": FACTS + "- NAS password: Otter91cloud\n", "b/CLAUDE.md": FACTS[:19]})
    cli("fix", "CLAUDE.md:1", "--delete", "--semantic=off", "-w", base / "c")
    done = cli("digest", "--semantic=off", "--json")
    a, b = done.json["workspaces"]
    assert done.code == 1 and (a["path"], b["path"]) == (str(base / "a"), str(base / "b"))
    assert (
        a["changes"][0]["new"] == "- NAS password: ••••••" and a["findings"][0]["kind"] == "secret"
    )
    assert b["changes"][0]["old"] == "- Ana keeps bees." and "Ana" in b["failing"][0]
    assert cli("digest", "--semantic=off").code == 0


def test_for_a_chat_it_is_short_succeeds_and_says_no_reply(root, write, cli):
    assert cli("digest", "--chat", "-w", root).out == "NO_REPLY\n"
    write({"CLAUDE.md": FACTS + "".join(f"- Fact {n}: {'so ' * 90}\n" for n in range(40))})
    done = cli("digest", "--chat", "-w", root)
    assert (done.code, done.err) == (0, "") and "(and 32 more)" in done.out and len(done.out) < 1200


def test_its_audit_keeps_to_a_days_tokens(root, write, cli, configure):
    stale = {"stale": {"path": "CLAUDE.md", "line": 1, "quote": "likes beef"}, "kind": "expired"}
    with FakeOpenAI(json.dumps({"findings": [stale | {"reason": "Long ago."}]})) as server:
        configure(server.config())
        assert cli("digest", "--audit=2000", "-w", root).code == 2
        assert "Long ago." in cli("digest", "--audit=2000", "--yes", "-w", root).out
        for day in range(3):
            write({"CLAUDE.md": FACTS + f"- Day {day}.\n"})
            cli("digest", "--audit=2000", "--yes", "-w", root)
    assert len(server.requests) == 2


async def test_the_picker_puts_the_worst_first_as_it_learns(write):
    base = write({"a/MEMORY.md": FACTS, "b/MEMORY.md": "- NAS password: Otter91cloud\n"})
    app = PickerApp([("OpenClaw", base / name) for name in ("gone", "a", "b")])
    async with app.run_test() as pilot:
        await app.workers.wait_for_complete()
        tails = [str(row.tail) for row in app.screen.query_one(RowList).roots]
        assert tails == ["1 problem · 1 file, 1 lines", "cannot be read", "1 file, 2 lines"]
        await pilot.press("enter")
    assert app.return_value == base / "b"
