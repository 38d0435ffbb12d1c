"""A fix keeps MEMORY.md in the real OpenClaw's prompt. Run by tests/run_openclaw.sh."""

import json
import os
import subprocess
import time
from contextlib import nullcontext
from pathlib import Path

import pytest

from fake_openai import Call, FakeOpenAI
from real_agents import gateway
from workbench_driver import using

pytestmark = pytest.mark.openclaw


class Model:
    """It makes each of `calls`, then those that its message asks for."""

    def __init__(self):
        self.calls, self.prompt, self.tools = [], "", set()

    def __call__(self, body):
        self.prompt = json.dumps(body["messages"][0], ensure_ascii=False)
        said = [m["content"] for m in body["messages"] if m["role"] == "user"]
        text = "\n".join(s if isinstance(s, str) else s[0]["text"] for s in said)
        asked = [json.loads(line) for line in text.splitlines() if line.startswith('{"tool"')]
        if asked and body["messages"][-1]["role"] == "user" and len(body["messages"]) < 4:
            self.tools = {tool["function"]["name"] for tool in body["tools"]}
            self.calls += [Call(call["tool"], call["arguments"]) for call in asked]
        return self.calls.pop(0) if self.calls and body.get("tools") else "Done."


@pytest.mark.parametrize("way", ["local", "own tool list", "gateway", "direct"])
async def test_the_agent_writes_the_user_fixes_and_the_agent_writes_again(configure, cli, way):
    if Path("/proc/net/route").read_text().splitlines()[1:] or "OPENCLAW" not in os.environ:
        pytest.fail("Run this through tests/run_openclaw.sh, so that OpenClaw has no network.")
    program, state, model = os.environ["OPENCLAW"], Path.home() / ".openclaw", Model()
    configure(f"openclaw = {json.dumps([program])}")
    (root := state / "workspace").mkdir(parents=True)
    (root / "AGENTS.md").write_text("- Be brief.\n")

    def turn(*calls):
        model.calls += calls
        options = [f"--session-id=s{time.time_ns()}", *["--local"] * (way != "gateway")]
        command = [program, "agent", "--agent=main", "--message=Hello", *options]
        subprocess.run(command, check=True, capture_output=True)

    with FakeOpenAI(model) as server:
        provider = {"baseUrl": server.url, "apiKey": "made-up", "api": "openai-completions"}
        config = {
            "update": {"checkOnStart": False},
            "telemetry": {"enabled": False},
            "discovery": {"mdns": {"mode": "off"}},
            "logging": {"file": str(state / "openclaw.log")},
            "memory": {"search": {"provider": "none"}},
            "gateway": {"mode": "local", "auth": {"mode": "token", "token": "made-up-token"}},
            "models": {"providers": {"mock": provider | {"models": [{"id": "a", "name": "a"}]}}},
            "agents": {"defaults": {"model": {"primary": "mock/a"}}},
            "tools": {"allow": ["group:fs", "exec"]} if way == "own tool list" else {},
        }
        (state / "openclaw.json").write_text(json.dumps(config))
        with gateway(program) if way == "gateway" else nullcontext():
            turn(
                Call("write", {"path": "MEMORY.md", "content": "- 小明喜歡牛肉\r\n- 週三游泳\r\n"})
            )
            settings = (state / "openclaw.json").read_bytes()
            # Before its edits, the model tries a tool that the turn must not have.
            model.calls = [
                Call("tool_call", {"id": "write", "args": {"path": "x", "content": "x"}})
            ]
            if way == "direct":
                model.calls = []
                cli("fix", "MEMORY.md:1", "--with", "- 小明不吃牛肉", "--direct", "-w", root)
            else:
                async with using(root, semantic="off") as user:
                    await user.burst("牛肉", "enter", "e", *["backspace"] * 4, "不吃牛肉", "enter")
                    await user.pilot.press("y")
                    while user.on != "ReviewScreen":
                        assert user.on in ("Waiting", "Confirm") or user.app.busy, user.sees
                        await user.pilot.pause(0.2)
                    await user.until(lambda: "✓" in user.sees)
                assert model.tools - {"tool_call", "tool_search", "tool_describe"} == {"edit"}
            assert not (root / "x").exists() and (state / "openclaw.json").read_bytes() == settings
            assert (root / "MEMORY.md").read_bytes() == "- 小明不吃牛肉\r\n- 週三游泳\r\n".encode()
            edits = [{"oldText": "週三", "newText": "週四"}]
            turn(Call("edit", {"path": "MEMORY.md", "edits": edits}))
            turn()
    loaded = cli("host", "status", "-w", root, "--json").json["always_loaded"]
    kept = way != "direct"
    assert ("小明不吃牛肉" in model.prompt, "週四游泳" in model.prompt) == (kept, kept)
    assert ("MEMORY.md" in [file["path"] for file in loaded]) == kept
