"""From `install` to `--remove`, in the real agents. Run by tests/run_agents.sh."""

import json
import os
import re
import subprocess
import time
from pathlib import Path

import pytest

from fake_openai import Call, FakeOpenAI
from real_agents import FakeTelegram, gateway, require_isolation

pytestmark = pytest.mark.agents
MEMORY = "- 小明喜歡牛肉\n- 週三游泳\n"
OTHER = "- Ming's favourite dinner is steak.\n"


def results(body):
    """What the tools last gave, however deeply the agent has wrapped it."""
    messages = [m for m in body["messages"] if m["role"] == "tool" or "tool_result" in str(m)]
    text = json.dumps(messages[-1:], ensure_ascii=False)
    return re.sub(r'\\+(["n])', lambda match: '"' if match[1] == '"' else "\n", text)


class Model:
    """It takes each of `steps`: a reply, or a function of the request that gives one."""

    def __init__(self, tool):
        self.steps, self.tool, self.proposal = [], tool, ""

    def __call__(self, body):
        step = self.steps.pop(0) if self.steps and body.get("tools") else "Done."
        return step(body) if callable(step) else step

    def correct(self, other):
        def reply(body):
            sent = results(body)
            assert "favourite dinner" in sent, sent
            lines = [
                {"path": other, "line": 1, "quote": "is steak", "fix": ""},
                {"path": re.search(r"FILE (\S*MEMORY.md)", sent)[1], "line": 1}
                | {"quote": "喜歡牛肉", "fix": "- 小明不吃牛肉"},
            ]
            packet = re.findall(r'"id": ?"([0-9a-f]{12})"', sent)[0]
            return self.tool(body, "correct_reply", {"id": packet, "lines": lines})

        def show(body):
            self.proposal = re.search(r'"proposal": ?"(\w+)"', results(body))[1]
            return "Shall I change both lines?"

        start = {"statement": "小明其實不吃牛肉"}
        self.steps = [lambda body: self.tool(body, "correct_packet", start), reply, show]

    def apply(self, body):
        return self.tool(body, "apply_fix", {"proposal": self.proposal})


def test_claude_code(write, cli):
    require_isolation()
    root, user = write({"CLAUDE.md": OTHER + "- Be brief.\n"}), Path.home() / ".claude"
    memory = user / "projects" / re.sub("[^A-Za-z0-9]", "-", str(root)) / "memory/MEMORY.md"
    memory.parent.mkdir(parents=True)
    memory.write_text(MEMORY, "utf-8")
    (user / "settings.json").write_text('{"theme": "dark"}\n', "utf-8")
    model = Model(lambda _, name, given: Call(f"mcp__plugin_memlens_memlens__{name}", given))

    def turn(said):
        command = ["claude", "--print", "--verbose", "--output-format=stream-json"]
        command += ["--allowedTools=Bash,mcp__plugin_memlens_memlens"]
        env = os.environ | {"ANTHROPIC_API_KEY": "made-up", "ANTHROPIC_BASE_URL": server.url[:-3]}
        del server.requests[:]
        done = subprocess.run(
            command, cwd=root, env=env, input=said, capture_output=True, text=True
        )
        assert done.returncode == 0 and not model.steps, done.stdout + done.stderr
        return done.stdout

    assert cli("install", "claude-code", "--yes").code == 0
    with FakeOpenAI(model) as server:
        model.correct("CLAUDE.md")
        turn("小明其實不吃牛肉，幫我找到記錯的地方")
        assert "Correct or audit your own" in server.received
        assert memory.read_text("utf-8") == MEMORY
        model.steps = [model.apply]
        turn("好")
        turn("晚餐？")
        assert "小明不吃牛肉" in server.received and "steak" not in server.received

        model.steps = [Call("Bash", {"command": f"echo '- 小明喜歡牛肉' >> {memory}"})]
        told = turn("Note it.")
        assert "+ 小明喜歡牛肉" in told and "⚠" in told and "<memory-" in server.received

        assert cli("install", "claude-code", "--remove", "--yes").code == 0
        turn("Hello.")
        assert "Correct or audit your own" not in server.received
    assert (user / "settings.json").read_text("utf-8") == '{"theme": "dark"}\n'
    assert not (user / "skills").exists()


def test_openclaw(cli):
    require_isolation()
    state, chat = Path.home() / ".openclaw", FakeTelegram()
    (root := state / "workspace").mkdir(parents=True)
    (root / "AGENTS.md").write_text(OTHER + "- Be brief.\n", "utf-8")

    def tool(body, name, given):
        offered = {own["function"]["name"] for own in body["tools"]}
        name = f"memlens_{name}"
        return (
            Call(name, given) if name in offered else Call("tool_call", {"id": name, "args": given})
        )

    def edits(body):
        """The calls that apply_fix gave, as the agent's own."""
        given = [m["content"] for m in body["messages"] if m["role"] == "tool"][-1]
        while "calls" not in (found := json.JSONDecoder().raw_decode(given, given.index("{"))[0]):
            given = found["result"]["content"][0]["text"]
        first, *rest = (Call(call["tool"], call["arguments"]) for call in found["calls"])
        model.steps += rest
        return first

    def thinking(_):
        time.sleep(3)  # as long as a real model takes, while the hook runs
        return "Done."

    def openclaw(*words):
        return subprocess.run(
            ["openclaw", *words], capture_output=True, text=True, check=True
        ).stdout

    def edit(old, new):
        return Call("edit", {"path": "MEMORY.md", "edits": [{"oldText": old, "newText": new}]})

    with FakeOpenAI(model := Model(tool)) as server:
        provider = {"baseUrl": server.url, "apiKey": "made-up", "api": "openai-completions"}
        bot = {"botToken": "1:made-up", "apiRoot": chat.url, "streaming": {"mode": "off"}}
        config = {
            "update": {"checkOnStart": False},
            "telemetry": {"enabled": False},
            "discovery": {"mdns": {"mode": "off"}},
            "logging": {"file": str(state / "openclaw.log")},
            "memory": {"search": {"provider": "none"}},
            "gateway": {"mode": "local", "auth": {"mode": "token", "token": "made-up-token"}},
            "models": {"providers": {"mock": provider | {"models": [{"id": "a", "name": "a"}]}}},
            "agents": {"defaults": {"model": {"primary": "mock/a"}}},
            "tools": {"profile": "coding"},
            "commands": {"ownerAllowFrom": ["telegram:42"]},
            "channels": {"telegram": bot | {"dmPolicy": "allowlist", "allowFrom": ["42"]}},
        }
        (state / "openclaw.json").write_text(json.dumps(config), "utf-8")
        assert cli("install", "openclaw", "--yes").code == 0
        with gateway("openclaw"):
            model.steps = [Call("write", {"path": "MEMORY.md", "content": MEMORY})]
            chat.say("記住這些")
            model.correct("AGENTS.md")
            assert "Shall I" in chat.say("小明其實不吃牛肉，幫我找到記錯的地方")
            assert "Correct or audit your own" in server.received
            assert (root / "MEMORY.md").read_text("utf-8") == MEMORY
            model.steps = [model.apply, edits]
            chat.say("好")
            assert "steak" not in (root / "AGENTS.md").read_text("utf-8")
            model.steps = [edit("週三", "週四"), thinking]
            told = chat.say("改到週四")
            assert "~ 週三游泳 → 週四游泳" in told
            del server.requests[:]
            openclaw("agent", "--agent=main", "--session-id=later", "--message=晚餐？")
            assert "小明不吃牛肉" in server.received and "steak" not in server.received

            done = cli("install", "openclaw", "--yes", "--digest-to", "telegram:42")
            assert done.code == 0, done.err
            model.steps = [edit("- 週四游泳", "- 週四游泳\n- 小明喜歡牛肉"), thinking]
            told = chat.say("記一下")
            assert "+ 小明喜歡牛肉" in told and "⚠" in told
            jobs = json.loads(openclaw("cron", "list", "--json"))["jobs"]
            (job,) = (job["id"] for job in jobs if "memlens" in job["name"])
            del server.requests[:]
            openclaw("cron", "run", job, "--wait")
            assert "小明喜歡牛肉" in chat.posted.get(timeout=30)
            openclaw("cron", "run", job, "--wait")
            assert chat.posted.empty() and server.requests == []

            assert cli("install", "openclaw", "--remove", "--yes").code == 0
            assert "memlens" not in openclaw("cron", "list", "--all", "--json")
    now = json.loads((state / "openclaw.json").read_text("utf-8"))
    assert now | {"meta": None} == config | {"meta": None}  # OpenClaw stamps each of its writes
    assert not (state / "extensions").exists()
