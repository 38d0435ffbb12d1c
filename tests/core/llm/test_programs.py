"""Commands, and agents played by scripts. test_agents_real.py has the real ones."""

import json
import os
import re
import socket
import sys
import threading

import psutil
import pytest

from memlens.words import word
from memlens_core import MemlensError
from memlens_core.llm.agents import installed_agents
from memlens_core.llm.chat import RequestFailed, chat_model
from memlens_core.settings import Agent, Command, Settings
from transcripts import RUN_BY_PYTHON

posix = pytest.mark.skipif(os.name == "nt", reason="needs scripts and sessions")


def command(script, **more):
    return chat_model(Settings(chat=Command((sys.executable, "-c", script), **more)))


def test_a_command_gets_the_whole_prompt_as_utf8_in_an_empty_folder(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp950")
    slow = "import os, sys, time; time.sleep(0.3); print(os.listdir(), sys.stdin.read())"
    reply = command(slow).answer("- 小明", "简体 🐟" * 50_000)
    assert re.fullmatch(r"\[\] You are .*\n\n- 小明\n\n(简体 🐟){50000}\n", "".join(reply))


def test_a_command_need_not_read_the_prompt_or_print_good_utf8():
    script = r"import sys; sys.stdout.buffer.write(b'\xef\xbb\xbfOK \xff\r\n')"
    assert command(script).send("x" * 500_000) == "OK �"


def test_a_command_is_named_by_its_program_or_its_model():
    chosen = Command(("/opt/ask", "--api-key=sk-Zq81mTw0Lk29Xc47Vb55Nn3p"))
    model = chat_model(Settings(chat=chosen))
    assert (model.name, model.destination) == ("ask", "/opt/ask --api-key=••••••")
    assert command("", model="local-7b").name == "local-7b"


def test_a_failing_command_gives_the_end_of_its_stderr():
    script = "import sys; print('half'); sys.exit('noise ' * 999 + 'no credit, 密碼：hunter22')"
    with pytest.raises(RequestFailed) as error:
        command(script).send("?")
    assert word(error.value.message).endswith("noise no credit, 密碼：••••••")
    with pytest.raises(RequestFailed, match="empty"):
        command("print()").send("?")


def test_a_missing_program_would_fail_every_request(tmp_path):
    with pytest.raises(MemlensError, match="no_program") as error:
        chat_model(Settings(chat=Command((str(tmp_path / "absent"),)))).send("?")
    assert error.type is MemlensError


def test_a_command_has_a_deadline():
    with pytest.raises(RequestFailed, match="timeout"):
        command("import time; time.sleep(600)", timeout=0.2).send("?")


@posix
def test_cancelling_ends_even_a_child_that_left_the_group_and_will_not_be_asked():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        child = (
            "import os, signal, socket, time; signal.signal(signal.SIGTERM, signal.SIG_IGN);"
            f" line = socket.create_connection({listener.getsockname()}); time.sleep(600)"
        )
        parent = (
            f"import subprocess as s, sys; s.run([sys.executable, '-c', {child!r}],"
            " start_new_session=True, stdout=s.DEVNULL, stderr=s.DEVNULL)"
        )
        cancel, lines = threading.Event(), []

        def cancel_once_started():
            lines.append(listener.accept()[0])
            cancel.set()

        threading.Thread(target=cancel_once_started, daemon=True).start()
        before = psutil.Process().children()
        with pytest.raises(MemlensError, match="cancelled"):
            command(parent).send("?", cancel)
    with lines[0] as line:
        line.settimeout(60)
        assert line.recv(1) == b""
    assert psutil.Process().children() == before


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a program on an otherwise empty PATH; gives a function that reads its last call."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    call = tmp_path / "call.json"

    def install(name, output, status=0, version="OpenClaw 2026.10.1 (abc)"):
        text = output if isinstance(output, str) else json.dumps(output, indent=1)
        (tmp_path / "bin" / name).write_text(
            f"{RUN_BY_PYTHON}import json, os, sys\n"
            f"if '--version' in sys.argv: print({version!r}); sys.exit()\n"
            "seen = sys.argv[1:], sys.stdin.read(), dict(os.environ), os.listdir()\n"
            f"json.dump(seen, open({str(call)!r}, 'w'))\n"
            f"print('[plugins] a warning'); print({text!a}); sys.exit({status})\n"
        )
        (tmp_path / "bin" / name).chmod(0o755)
        return lambda: json.loads(call.read_text()) if call.exists() else None

    return install


def agent(name, model=""):
    return chat_model(Settings(chat=Agent(name, model)))


def result(**more):
    return {"is_error": False, "result": "Fish.", "stop_reason": "end_turn", "num_turns": 1} | more


@posix
def test_only_agents_that_can_be_confined_are_offered(install):
    assert installed_agents(Settings()) == {}
    last_call = [install(name, "") for name in ("claude", "codex", "claw")][-1]
    assert installed_agents(Settings()) == {"claude-code": "Claude Code"}
    assert list(installed_agents(Settings(openclaw=("claw",)))) == ["claude-code", "openclaw"]
    assert last_call() is None
    for name, words in (("codex", "its tools"), ("clade", "claude-code, openclaw")):
        with pytest.raises(MemlensError) as error:
            agent(name)
        assert words in word(error.value.message)


@posix
@pytest.mark.parametrize("output", [result(), [{"type": "system"}, result()]])
def test_claude_code(install, output):
    last_call, model = install("claude", output), agent("claude-code", "opus")
    assert (model.name, model.destination) == ("Claude Code (opus)", "Claude Code")
    assert model.send("/clear 晚餐") == "Fish."
    arguments, prompt, variables, folder = last_call()
    assert {"--safe-mode", "--tools=", "--no-session-persistence", "--model=opus"} < {*arguments}
    assert (prompt, folder) == ("Message:\n/clear 晚餐", [])
    assert variables["CLAUDE_CODE_DISABLE_ATTACHMENTS"] == "1"


@posix
def test_openclaw(install):
    last_call = install("openclaw", {"ok": True, "outputs": [{"text": "Fish."}]})
    assert agent("openclaw").send("晚餐") == "Fish."
    arguments, prompt, variables, _ = last_call()
    assert (arguments, prompt) == (["infer", "model", "run", "--local", "--json"], "晚餐")
    assert os.access(json.loads(variables["NODE_OPTIONS"].partition("--require ")[2]), os.R_OK)


@posix
def test_an_old_openclaw_is_told_nothing(install):
    last_call = install("openclaw", "", version="OpenClaw 2026.3.30")
    with pytest.raises(MemlensError, match="old_agent") as error:
        agent("openclaw").send("晚餐")
    assert (error.type, last_call()) == (MemlensError, None)


@posix
@pytest.mark.parametrize(
    ("name", "output", "status", "words"),
    [
        ("claude-code", result(is_error=True, result="Not logged in"), 1, "1: Not logged in"),
        ("claude-code", result(num_turns=2), 0, "ran out of tokens"),
        ("claude-code", "unknown option '--safe-mode'", 1, "unknown option"),
        ("openclaw", {"ok": False, "error": {"message": "No API key"}}, 1, "1: No API key"),
        ("openclaw", {"ok": True, "outputs": [{"text": ""}]}, 0, "no answer"),
    ],
)
def test_an_agents_failure_names_its_cause(install, name, output, status, words):
    install(name.removesuffix("-code"), output, status)
    with pytest.raises(RequestFailed) as error:
        agent(name).send("?")
    assert words in word(error.value.message)
