"""The copy and its life, with a stand-in program. test_turns_real.py runs the real ones."""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from fake_openclaw import FakeOpenClaw
from memlens_core import Workbench
from memlens_core.hosts.claude import asking
from transcripts import install_claude

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a Unix script")
MEMORY = "- Ming likes beef.\n- Ming swims.\n"


def test_the_line_is_left_out_of_the_copy_alone_and_the_copy_is_removed(write, cli, monkeypatch):
    root, asked = write({"CLAUDE.md": MEMORY}), install_claude(monkeypatch)
    done = cli("host", "ask", "--yes", "Dinner?", "--without", "CLAUDE.md:1", "-w", root, "--json")
    assert done.json["answer"] == "I have: - Ming swims." and "cost of one turn" in done.err
    assert (root / "CLAUDE.md").read_text("utf-8") == MEMORY
    assert "memlens-copy-" in asked.read_text() and not Path(asked.read_text()).exists()
    assert cli("host", "ask", "--yes", "Please fail", "-w", root).code == 2
    assert not Path(asked.read_text()).exists()


def test_it_asks_first_and_a_script_must_say_yes(write, cli, monkeypatch):
    root, asked = write({"CLAUDE.md": MEMORY}), install_claude(monkeypatch)
    assert cli("host", "ask", "Dinner?", "-w", root).code == 2 and not asked.exists()
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("click.termui.visible_prompt_func", lambda _: "n")
    assert cli("host", "ask", "Dinner?", "-w", root).code == 1 and not asked.exists()
    assert cli("host", "ask", "Dinner?", "--yes", "-w", root).code == 0 and asked.exists()


def test_an_agent_that_takes_too_long_is_stopped(write, cli, monkeypatch):
    install_claude(monkeypatch)
    monkeypatch.setattr(asking, "SECONDS", 0.2)
    done = cli("host", "ask", "--yes", "Think slowly", "-w", write({"CLAUDE.md": MEMORY}))
    assert "Claude Code did not answer" in done.err


def test_what_cannot_be_asked_says_why(write, cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "Only an installed" in cli("host", "ask", "--yes", "Hi", "-w", write({"a.md": "x"})).err
    assert "was not found" in cli("host", "ask", "--yes", "Hi", "-w", write({"CLAUDE.md": "x"})).err


def test_openclaw_is_not_asked_if_another_program_would_run_the_turn(write, cli, configure):
    defaults = {"model": "a/b", "models": {"a/*": {"agentRuntime": {"id": "claude-cli"}}}}
    agent = FakeOpenClaw(write({"MEMORY.md": MEMORY}), defaults=defaults)
    configure(agent.setting)
    assert "claude-cli" in cli("host", "ask", "--yes", "Dinner?").err


_LOOKS_FOR_LOGIN = """import json, os, pathlib, sys
state = pathlib.Path(os.environ["OPENCLAW_STATE_DIR"])
if "exec" in sys.argv:
    copied = sorted(path.name for path in pathlib.Path.cwd().rglob("*.sqlite"))
    with open(pathlib.Path.home() / "looked", "a") as log:
        print(state.name, *copied, *(a for a in sys.argv if a.startswith("--model")), file=log)
    missing = {"error": {"message": "No API key found for provider mock."}}
    print(json.dumps({"ok": True, "final": "Tofu."} if state.name in sys.stdin.read() else missing))
"""
_KEY = {"models": {"providers": {"mock": {"apiKey": "made-up"}}}}
_NO_EMBEDDER = {"memory": {"search": {"provider": "none"}}}
_SUBSCRIPTION = {"auth": {"profiles": {"own": {"provider": "mock", "mode": "oauth"}}}}
_BACKUP = "logins openclaw.sqlite --model=mock/a"


@pytest.mark.parametrize(
    ("config", "login_in", "looked"),
    [
        (_KEY | _NO_EMBEDDER, "state", ["state"]),
        (_KEY, "logins", [_BACKUP]),
        ({}, "logins", [_BACKUP]),
        ({}, ".openclaw", [_BACKUP, ".openclaw openclaw.sqlite"]),
        (_KEY | _NO_EMBEDDER | _SUBSCRIPTION, ".openclaw", [".openclaw"]),
        (_SUBSCRIPTION, "nowhere", [".openclaw"]),
    ],
)
def test_where_openclaw_looks_for_a_login(write, cli, configure, config, login_in, looked):
    defaults = {"model": "quick", "models": {"mock/a": {"alias": "quick"}}}
    agent = FakeOpenClaw(write({"MEMORY.md": MEMORY}), config=config, defaults=defaults)
    agent.index()
    (agent.state / "state").mkdir()
    with closing(sqlite3.connect(agent.state / "state/openclaw.sqlite")) as db:
        db.execute("CREATE TABLE anything (at_all)")
    configure(f"openclaw = {json.dumps([sys.executable, '-c', _LOOKS_FOR_LOGIN])}")
    done = cli("host", "ask", "--yes", f"Your login is in {login_in}")
    assert (Path.home() / "looked").read_text().splitlines() == looked
    assert "no login to mock" in done.err if login_in == "nowhere" else done.out == "Tofu.\n"


def test_the_next_start_sweeps_the_copy_of_a_killed_run(write, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    killed = (
        "import os; from memlens_core.storage.scratch import scratch_folder\n"
        "with scratch_folder() as top: (top / 'MEMORY.md').write_text('x'); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", killed], env=os.environ | {"TMPDIR": str(temporary)})
    (left,) = temporary.iterdir()
    assert left.stat().st_mode & 0o077 == 0
    (in_use := temporary / f"memlens-copy-{os.getpid()}-x").mkdir()
    Workbench(write({}))
    assert list(temporary.iterdir()) == [in_use]
