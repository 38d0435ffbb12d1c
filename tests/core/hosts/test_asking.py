"""The copy and its life, with a stand-in program. test_turns_real.py runs the real ones."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from fake_openclaw import FakeOpenClaw
from memlens_core import Workbench
from memlens_core.hosts.claude import asking
from transcripts import install_claude, store_login

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a Unix script")
MEMORY = "- Ming likes beef.\n- Ming swims.\n"


def test_the_line_is_left_out_of_the_copy_alone_and_the_copy_is_removed(write, cli, monkeypatch):
    root, asked = write({"CLAUDE.md": MEMORY}), install_claude(monkeypatch)
    done = cli("host", "ask", "Dinner?", "--without", "CLAUDE.md:1", "-w", root, "--json")
    assert done.json["answer"] == "I have: - Ming swims." and "cost of one turn" in done.err
    assert (root / "CLAUDE.md").read_text("utf-8") == MEMORY
    assert "memlens-copy-" in asked.read_text() and not Path(asked.read_text()).exists()
    assert cli("host", "ask", "Please fail", "-w", root).code == 2
    assert not Path(asked.read_text()).exists()


def test_at_a_terminal_it_asks_first(write, cli, monkeypatch):
    root, asked = write({"CLAUDE.md": MEMORY}), install_claude(monkeypatch)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("click.termui.visible_prompt_func", lambda _: "n")
    assert cli("host", "ask", "Dinner?", "-w", root).code == 1 and not asked.exists()
    assert cli("host", "ask", "Dinner?", "--yes", "-w", root).code == 0 and asked.exists()


def test_an_agent_that_takes_too_long_is_stopped(write, cli, monkeypatch):
    install_claude(monkeypatch)
    monkeypatch.setattr(asking, "SECONDS", 0.2)
    done = cli("host", "ask", "Think slowly", "-w", write({"CLAUDE.md": MEMORY}))
    assert "Claude Code did not answer" in done.err


def test_what_cannot_be_asked_says_why(write, cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "Only an installed" in cli("host", "ask", "Hi", "-w", write({"a.md": "x"})).err
    assert "was not found" in cli("host", "ask", "Hi", "-w", write({"CLAUDE.md": "x"})).err


def test_openclaw_is_not_asked_if_another_program_would_run_the_turn(write, cli, configure):
    defaults = {"model": "a/b", "models": {"a/*": {"agentRuntime": {"id": "claude-cli"}}}}
    agent = FakeOpenClaw(write({"MEMORY.md": MEMORY}), defaults=defaults)
    configure(agent.setting)
    assert "claude-cli" in cli("host", "ask", "Dinner?").err


def test_a_subscription_is_lent_as_its_token_and_never_renewed(write, cli, configure):
    defaults = {"model": "quick", "models": {"mock/a": {"alias": "quick"}}}
    agent = FakeOpenClaw(write({"MEMORY.md": MEMORY}), defaults=defaults)
    recite = """import json, os, sys
config = open(os.environ["OPENCLAW_CONFIG_PATH"]).read()
assert "current" not in config and "renewing" not in config + str(os.environ)
name = json.loads(config)["models"]["providers"]["mock"]["apiKey"].strip("${}")
print(json.dumps({"ok": True, "final": os.environ[name]}))"""
    configure(f"openclaw = {json.dumps([sys.executable, '-c', recite])}")
    login = {"provider": "mock", "access": "current", "refresh": "renewing"}
    store_login(agent.state, **login, expires=10**14)
    assert cli("host", "ask", "Dinner?").out.strip() == "current"
    store_login(agent.state, **login, expires=1)
    assert "has run out" in cli("host", "ask", "Dinner?").err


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
