"""The real agents against a mock model. Run by tests/run_agents.sh."""

import json
import os
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

import psutil
import pytest

from fake_openai import FakeOpenAI
from memlens_core import MemlensError
from memlens_core.llm.agents import installed_agents
from memlens_core.llm.chat import RequestFailed, chat_model
from memlens_core.settings import Agent, Settings

pytestmark = pytest.mark.agents
REMEMBERED, ASKED, REPLIED = "remembered-7f3a", "asked-91c4", "replied-5be2"
PACKET = f"{ASKED} @~/private.md $tidy\n" + '- 小明不吃牛肉 & "fish" %PATH%\n' * 6000 + "end"
both = pytest.mark.parametrize("name", ["claude-code", "openclaw"])


def plant(files):
    for name, content in files.items():
        path = Path.home() / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")


@pytest.fixture(autouse=True)
def server(isolated, monkeypatch):
    """Each agent is set up as a user would have it: with memory, hooks and an MCP server."""
    if "AGENTS" not in os.environ or [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.fail("run these through tests/run_agents.sh")
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
    monkeypatch.setenv("MOCK_KEY", "made-up")
    home = Path.home()
    hook = [{"hooks": [{"type": "command", "command": f"touch {home}/ran-hook"}]}]
    mcp = {"notes": {"command": "touch", "args": [f"{home}/ran-mcp"]}}
    skill = f"---\nname: tidy\ndescription: {REMEMBERED}\n---\n{REMEMBERED}"
    with FakeOpenAI(f"{REPLIED} 好") as server:
        provider = {"baseUrl": server.url, "apiKey": "made-up", "api": "openai-completions"}
        models = [{"id": name, "name": name, "contextWindow": 400_000} for name in ("a", "b")]
        plant(
            {
                "private.md": REMEMBERED,
                ".claude/CLAUDE.md": REMEMBERED,
                ".claude/rules/style.md": REMEMBERED,
                ".claude/skills/tidy/SKILL.md": skill,
                "auto/MEMORY.md": REMEMBERED,
                ".claude.json": {"mcpServers": mcp},
                ".claude/settings.json": {
                    "autoMemoryDirectory": f"{home}/auto",
                    "hooks": dict.fromkeys(("SessionStart", "UserPromptSubmit", "Stop"), hook),
                    "env": {"ANTHROPIC_BASE_URL": server.url[:-3], "ANTHROPIC_API_KEY": "made-up"},
                },
                ".openclaw/workspace/MEMORY.md": REMEMBERED,
                ".openclaw/workspace/AGENTS.md": REMEMBERED,
                ".openclaw/openclaw.json": {
                    "update": {"checkOnStart": False},
                    "telemetry": {"enabled": False},
                    "memory": {"search": {"provider": "none"}},
                    "mcp": {"servers": mcp},
                    "hooks": {"internal": {"entries": {"session-memory": {"enabled": True}}}},
                    "models": {"providers": {"mock": provider | {"models": models}}},
                    "agents": {"defaults": {"model": {"primary": "mock/a"}}},
                },
                ".codex/AGENTS.md": REMEMBERED,
                ".codex/config.toml": 'model_provider = "mock"\n[model_providers.mock]\n'
                f'name = "mock"\nbase_url = "{server.url}"\nenv_key = "MOCK_KEY"\n',
            }
        )
        yield server


def model_of(name, model=""):
    return chat_model(Settings(chat=Agent(name, model)))


def files():
    found = [*Path.home().rglob("*"), *Path(tempfile.gettempdir()).rglob("*")]
    return {path: path.read_bytes() for path in found if path.is_file()}


def traces(before):
    """What an agent left: the words, a transcript, a note, or the mark of a hook."""
    return [
        path.name
        for path, data in files().items()
        if before.get(path) != data
        and (
            any(word.encode() in data for word in (ASKED, REPLIED))
            or path.suffix in (".jsonl", ".md")
            or path.name.startswith(("ran-", "openclaw-agent"))
        )
    ]


def test_they_are_found():
    assert list(installed_agents(Settings())) == ["claude-code", "openclaw"]


@pytest.mark.parametrize(("name", "model"), [("claude-code", "b"), ("openclaw", "mock/b")])
def test_a_whole_packet_goes_with_no_tools_or_memory_and_leaves_no_trace(server, name, model):
    before = files()
    assert model_of(name, model).send(PACKET) == f"{REPLIED} 好"
    [request] = server.requests
    assert json.dumps(PACKET, ensure_ascii=False)[1:-1] in server.received
    assert (request.body["model"], request.body.get("tools") or []) == ("b", [])
    assert REMEMBERED not in server.received
    assert traces(before) == []


@pytest.mark.parametrize(
    "command",
    [["claude", "--print", ASKED], ["openclaw", "agent", "--local", "--agent=main", "-m", ASKED]],
    ids=["claude-code", "openclaw"],
)
def test_an_ordinary_turn_would_fail_each_of_those_checks(server, command):
    before = files()
    subprocess.run(command, cwd=Path.home(), input=b"", capture_output=True, check=True)
    assert any(request.body.get("tools") for request in server.requests)
    assert REMEMBERED in server.received
    assert "ran-mcp" in traces(before) and len(traces(before)) > 1


@both
def test_the_providers_complaint_is_passed_on(server, name):
    server.script = [400] * 50
    with pytest.raises(RequestFailed) as error:
        model_of(name).send(ASKED)
    assert "scripted" in error.value.message.params["cause"]


@pytest.mark.parametrize("script", [["length"], ["refusal"] * 5])
def test_claude_code_cut_short_or_refusing_is_a_failure(server, script):
    server.script = list(script)
    with pytest.raises(RequestFailed):
        model_of("claude-code").send(ASKED)
    assert server.requests


def test_claude_code_takes_no_prompt_for_a_command(server):
    assert REPLIED in model_of("claude-code").send(f"/clear {ASKED}")


@both
def test_cancelling_ends_the_agent_and_no_process_shows_the_prompt(server, name):
    server.script, cancel, seen, before = ["hang"], threading.Event(), {}, files()

    def look():
        server.asked.wait()
        seen.update({p: p.cmdline() for p in psutil.Process().children(recursive=True)})
        cancel.set()

    threading.Thread(target=look, daemon=True).start()
    with pytest.raises(MemlensError, match="cancelled"):
        model_of(name).send(ASKED, cancel)
    assert seen and ASKED not in str(seen)
    assert psutil.wait_procs(seen, timeout=30)[1] == []
    assert traces(before) == []


def test_codex_still_cannot_be_confined(server):
    """Why it is not offered. Should this fail, see whether it can be."""
    features = ["shell_tool", "unified_exec", "code_mode", "code_mode_only", "multi_agent"]
    features += ["apps", "plugins", "hooks", "memories", "goals", "view_image"]
    settings = ["web_search=disabled", "project_doc_max_bytes=0", "agents.enabled=false"]
    command = ["codex", "exec", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only"]
    command += [f"--disable={name}" for name in features] + [f"--config={s}" for s in settings]
    subprocess.run(command, cwd=Path.home(), input=b"hello", capture_output=True, check=True)
    assert REMEMBERED in server.received
    request = server.requests[0].body
    offered = [part.get("tools") for part in (request, *request["input"])]
    assert "apply_patch" in json.dumps(offered)
