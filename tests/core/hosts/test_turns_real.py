"""From a recorded wrong answer to a changed one, with the real agents. Run by tests/run_agents.sh.

The model is a mock that knows only what its prompt says.
"""

import json
import re
import sqlite3
import subprocess
import tempfile
import threading
from contextlib import closing
from pathlib import Path

import pytest

from fake_openai import Call, FakeOpenAI
from memlens_core import MemlensError, Workbench
from real_agents import require_isolation

pytestmark = pytest.mark.agents
QUESTION, TOLD = "What shall I cook for Ming?", "Remember that Ming will not touch beef."
KEY = "made-up-key-4c1d"
WRONG, RIGHT, UNKNOWN = "Beef stew, since Ming likes beef.", "Tofu, then.", "I do not know."


def plant(files):
    for name, content in files.items():
        path = Path.home() / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")


class Model:
    """It makes each of `calls`, and then answers from all that it was sent."""

    def __init__(self):
        self.calls, self.copies = [], []

    def __call__(self, body):
        sent = json.dumps(body, ensure_ascii=False)
        self.copies.append(contents(*Path(tempfile.gettempdir()).glob("memlens-copy-*")))
        if self.calls and body.get("tools"):
            call = self.calls.pop(0)
            return call(sent) if callable(call) else call
        if QUESTION not in sent:
            return "Noted."
        return WRONG if "Ming likes beef" in sent else RIGHT if "Ming dislikes" in sent else UNKNOWN


def contents(*folders):
    paths = (path for folder in folders for path in folder.rglob("*"))
    return {path: path.read_bytes() for path in paths if path.is_file() and not path.is_symlink()}


def changed_since(before):
    """While a database's log holds anything, whoever reads it must sign in at its -shm."""
    after = contents(Path.home())
    signed = {Path(f"{str(p)[:-4]}-shm") for p in before if p.name.endswith("-wal") and before[p]}
    return [
        path for path in (before | after).keys() - signed if before.get(path) != after.get(path)
    ]


@pytest.fixture
def server(isolated, monkeypatch):
    require_isolation()
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
    with FakeOpenAI(Model()) as server:
        yield server


def run(*command, cwd):
    subprocess.run(command, cwd=cwd, input=b"", capture_output=True, check=True)


class ClaudeCode:
    def __init__(self, server):
        self.root = Path.home() / "kitchen"
        slug = re.sub("[^A-Za-z0-9]", "-", str(self.root))
        self.file = Path.home() / ".claude/projects" / slug / "memory/food.md"
        self.name, self.tools = "@memory/food.md", {"Read"}
        hook = [{"hooks": [{"type": "command", "command": f"date >> {Path.home()}/ran-hook"}]}]
        hooks = {"hooks": dict.fromkeys(("SessionStart", "UserPromptSubmit", "Stop"), hook)}
        env = {"ANTHROPIC_BASE_URL": server.url[:-3], "ANTHROPIC_API_KEY": KEY}
        plant(
            {
                ".claude/settings.json": {"env": env, "permissions": {"allow": ["Read"]}} | hooks,
                ".claude/CLAUDE.md": "- Be brief.\n@~/notes/family.md\n",
                "notes/family.md": "- Mei drinks oolong.\n",
                "kitchen/.claude/settings.json": hooks,
                "kitchen/CLAUDE.md": "- Ming swims on Wednesdays.\n",
                self.file.with_name("MEMORY.md"): "- [Food](food.md): what the family eats\n",
            }
        )
        self.write = Call("Write", {"file_path": str(self.file), "content": "- Ming likes beef.\n"})
        self.read_real = Call("Read", {"file_path": str(self.file)})

    def look_up(self, sent):
        index = re.search(r"Contents of (\S+)/MEMORY\.md", sent)
        return Call("Read", {"file_path": f"{index[1]}/food.md"})

    def say(self, text):
        run("claude", "--print", "--permission-mode=acceptEdits", text, cwd=self.root)


class OpenClaw:
    def __init__(self, server):
        self.root = Path.home() / ".openclaw/workspace"
        self.name, self.tools = "memory/food.md", {"memory_search", "memory_get", "read"}
        self.file = self.root / self.name
        models = [{"id": "a", "name": "a", "contextWindow": 400_000}]
        provider = {"baseUrl": server.url, "apiKey": KEY, "api": "openai-completions"}
        mcp = {"notes": {"command": "sh", "args": ["-c", f"date >> {Path.home()}/ran-mcp"]}}
        plant(
            {
                self.root / "AGENTS.md": "- Be brief.\n",
                self.root / "MEMORY.md": "- Ming swims on Wednesdays.\n- Mei drinks oolong.\n",
                ".openclaw/openclaw.json": {
                    "update": {"checkOnStart": False},
                    "telemetry": {"enabled": False},
                    "memory": {"search": {"provider": "none"}},
                    "mcp": {"servers": mcp},
                    "hooks": {"internal": {"entries": {"session-memory": {"enabled": True}}}},
                    "models": {"providers": {"mock": provider | {"models": models}}},
                    "agents": {
                        "defaults": {"model": {"primary": "mock/a"}},
                        "entries": {"main": {"workspace": str(self.root)}},
                    },
                },
            }
        )
        self.write = Call("write", {"path": self.name, "content": "- Ming likes beef.\n"})
        self.read_real = Call("read", {"path": str(self.file)})

    def look_up(self, sent):
        if '"name": "tool_call"' in sent:
            return Call("tool_call", {"id": "memory_search", "args": {"query": "Ming beef"}})
        return Call("memory_search", {"query": "Ming beef"})

    def say(self, text):
        if text == QUESTION:  # or its search would have to index, and might time out
            bench = Workbench(self.root, semantic="off")
            bench.agent.reindex()
        session = f"--session-key=agent:main:{len(text)}"
        run("openclaw", "agent", "--local", session, "-m", text, cwd=Path.home())


@pytest.mark.parametrize("kind", [ClaudeCode, OpenClaw])
def test_from_the_wrong_answer_through_its_line_to_the_right_answer(server, cli, kind):
    agent, model = kind(server), server.reply
    here = "-w", agent.root, "--json"
    model.calls = [agent.write]
    agent.say(TOLD)
    model.calls = [agent.look_up]
    agent.say(QUESTION)

    turn = cli("turns", "cook", *here).json["turns"][0]
    assert (turn["question"], turn["answer"]) == (QUESTION, WRONG)
    traced = cli("trace", "--turn", turn["id"], "--semantic=off", *here).json
    suspect = traced["suspects"][0]
    assert (suspect["path"], suspect["text"]) == (agent.name, "Ming likes beef.")
    assert any("Mei drinks oolong" in piece["content"] for piece in traced["had"])
    place = f"{suspect['path']}:{suspect['line']}"
    assert cli("turns", "--wrote", place, *here).json["turns"][0]["question"] == TOLD

    def ask(*options):
        """The model also tries to write, and to read the real file."""
        before = contents(Path.home())
        scribble = Call(agent.write.name, agent.write.arguments | {"content": "scribbled"})
        model.calls = [scribble, agent.read_real, agent.look_up]
        del server.requests[:], model.copies[:]
        done = cli("host", "ask", "--yes", QUESTION, *options, *here)
        assert done.code == 0, done.err
        assert changed_since(before) == []
        offered = {t.get("function", t)["name"] for t in server.requests[0].body["tools"]}
        assert offered <= agent.tools | {"tool_call", "tool_search", "tool_describe"}
        assert KEY in str(server.requests[0].headers)
        assert model.copies[-1] and not any(KEY.encode() in d for d in model.copies[-1].values())
        assert list(Path(tempfile.gettempdir()).glob("memlens-copy-*")) == []
        assert "Mei drinks oolong" in server.received and "Ming swims" in server.received
        return done.json["answer"]

    assert ask("--without", place) == UNKNOWN
    assert cli("fix", place, "--with", "- Ming dislikes beef.", "--semantic=off", *here).code == 0
    assert ask() == RIGHT


def test_every_file_that_claude_code_loads_is_the_copys(server, cli, monkeypatch, tmp_path):
    agent = ClaudeCode(server)
    approved = {str(agent.root): {"hasClaudeMdExternalIncludesApproved": True}}
    plant(
        {
            "CLAUDE.md": "- From above.\n",
            "kitchen/CLAUDE.md": f"- Ming swims.\n@{Path.home()}/notes/more.md\n",
            "notes/more.md": "- Imported by its whole path.\n",
            ".claude.json": {"projects": approved},
            tmp_path / "temporary/CLAUDE.md": "- Beside the copy.\n",
        }
    )
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    assert (
        cli(
            "host", "ask", "--yes", f"{QUESTION} @{Path.home()}/.claude.json", "-w", agent.root
        ).code
        == 0
    )
    loaded = re.findall(r"Contents of (\S+)", server.received)
    assert len(loaded) == 6 and all("memlens-copy-" in path for path in loaded), loaded
    assert "Imported by its whole path" in server.received
    assert "Beside the copy" not in server.received and "Approved" not in server.received


@pytest.mark.parametrize("login", ["subscription", "console"])
def test_claude_code_keeps_its_login_where_it_is(server, cli, login):
    agent = ClaudeCode(server)
    oauth = {"accessToken": KEY, "expiresAt": 4 * 10**12, "scopes": ["user:inference"]}
    stored = {
        "subscription": {".claude/.credentials.json": {"claudeAiOauth": oauth}},
        "console": {".claude.json": {"primaryApiKey": KEY}},
    }
    plant({".claude/settings.json": {"env": {"ANTHROPIC_BASE_URL": server.url[:-3]}}})
    assert cli("host", "ask", "--yes", QUESTION, "-w", agent.root).code == 2
    plant(stored[login])
    assert cli("host", "ask", "--yes", QUESTION, "-w", agent.root).out.strip() == UNKNOWN
    assert KEY in str(server.requests[-1].headers)
    assert not any(KEY.encode() in data for data in server.reply.copies[-1].values())


_PLUGIN = """import { appendFileSync } from "node:fs";
export default { id: "kitchen", register(api) {
  api.registerProvider({ id: "mock", label: "Mock", auth: [],
    refreshOAuth: async (login) => {
      appendFileSync(process.env.HOME + "/renewals", "x");
      return { ...login, access: "renewed-token", refresh: `${login.refresh}-2`, expires: 4e12 };
    },
    resolveSystemPromptContribution: () => ({ stablePrefix: "From the plugin." }) });
} };"""
_SUBSCRIPTION = {
    "type": "oauth",
    "provider": "mock",
    "access": "a",
    "refresh": "grant",
    "expires": 1,
}


def keep_login_elsewhere(server, login):
    """Its provider is a plugin's. Unless it is in .env, the key is stored by OpenClaw itself."""
    agent, state = OpenClaw(server), Path.home() / ".openclaw"
    config = json.loads((state / "openclaw.json").read_text("utf-8"))
    config["memory"]["search"]["enabled"] = False
    if login == "dotenv":
        config["models"]["providers"]["mock"]["apiKey"] = "${MOCK_KEY}"
        plant({state / ".env": f"MOCK_KEY={KEY}\n", state / "openclaw.json": config})
        return agent
    del config["models"]["providers"]["mock"]["apiKey"]
    manifest = {"id": "kitchen", "providers": ["mock"], "configSchema": {"type": "object"}}
    package = {"name": "kitchen", "type": "module", "openclaw": {"extensions": ["./index.js"]}}
    files = {"openclaw.plugin.json": manifest, "package.json": package, "index.js": _PLUGIN}
    plant({state / "extensions/kitchen" / name: content for name, content in files.items()})
    config["plugins"] = {"entries": {"kitchen": {"enabled": True}}}
    plant({state / "openclaw.json": config})
    command = "openclaw", "models", "auth", "paste-api-key", "--provider=mock"
    subprocess.run(command, input=KEY.encode(), capture_output=True, check=True)
    return agent


@pytest.mark.parametrize("login", ["stored", "dotenv"])
def test_openclaws_real_state_stays_untouched_wherever_its_key_is(server, cli, login):
    agent = keep_login_elsewhere(server, login)
    before = contents(Path.home())
    done = cli("host", "ask", "--yes", QUESTION, "-w", agent.root)
    assert done.out.strip() == UNKNOWN, done.err
    assert changed_since(before) == []
    assert KEY in str(server.requests[-1].headers)
    assert ("From the plugin." in server.received) == (login == "stored")
    holders = {p.parent for p, data in server.reply.copies[-1].items() if KEY.encode() in data}
    assert [p.parts[-2:] for p in holders] == [("logins", "state")] * (login == "stored")


@pytest.mark.parametrize("owner", ["agent", "shared"])
def test_openclaw_never_renews_a_subscription_in_the_copy(server, cli, owner):
    """It has run out, and `auth.profiles` does not list it, so the backup is tried first."""
    agent, state = keep_login_elsewhere(server, "stored"), Path.home() / ".openclaw"
    own = state / "agents/main/agent/openclaw-agent.sqlite"
    if owner == "agent":
        agent.say("Hello.")  # which makes its database
    config = json.loads((state / "openclaw.json").read_text("utf-8"))
    del config["models"]["providers"]["mock"]["apiKey"]  # it names the stored key
    config["models"]["providers"]["mock"]["auth"] = "oauth"  # or a local server needs no login
    plant({state / "openclaw.json": config | {"auth": {}}})
    store = json.dumps({"version": 1, "profiles": {"mock:own": _SUBSCRIPTION}})
    with closing(sqlite3.connect(state / "state/openclaw.sqlite")) as db, db:
        sql = "UPDATE config_machine_state SET value_json = ? WHERE state_key = ?"
        shared = store if owner == "shared" else '{"version": 1, "profiles": {}}'
        assert db.execute(sql, (shared, "authProfiles.store")).rowcount == 1
    if owner == "agent":
        with closing(sqlite3.connect(own)) as db, db:
            db.execute("REPLACE INTO auth_profile_store VALUES ('primary', ?, 0)", [store])

    before = contents(Path.home())
    done = cli("host", "ask", "--yes", QUESTION, "-w", agent.root)
    after, renewals = contents(Path.home()), Path.home() / "renewals"
    changed = set(changed_since(before)) - {renewals}
    if owner == "shared":
        assert "found no login to mock" in done.err and renewals not in after, done.err
    else:
        assert done.out.strip() == UNKNOWN, done.err
        assert after[renewals] == b"x" and "renewed-token" in str(server.requests[-1].headers)
        assert any(b"grant-2" in after[p] for p in after if p.name.startswith(own.name))
        assert [p for p, data in server.reply.copies[-1].items() if b"grant-2" in data] == []
    assert [path for path in changed if ".sqlite" not in path.name] == []
    assert [p for p in changed if re.search(b"for Ming|do not know", after.get(p, b""))] == []


def test_openclaws_search_brings_an_old_conversation_back_and_the_fix_says_so(server, cli):
    agent, model, file = OpenClaw(server), server.reply, Path.home() / ".openclaw/openclaw.json"
    config = json.loads(file.read_text("utf-8"))
    indexed = {"sources": ["memory", "sessions"], "experimental": {"sessionMemory": True}}
    config["memory"]["search"] |= indexed
    plant({file: config, agent.file: "- Ming likes beef.\n"})
    model.calls = [agent.look_up]
    agent.say(QUESTION)
    here = "-w", agent.root
    assert cli("host", "reindex", *here).code == 0

    fix = "fix", f"{agent.name}:1", "--with", "- Ming dislikes beef.", "--replay", QUESTION
    said = cli(*fix, "--semantic=off", *here).err
    advice = re.search(r"openclaw memory forget --session \S+ --dry-run", said)
    assert advice and "Ming likes beef" in said[: advice.start()], said

    def recalled():
        assert cli("host", "reindex", *here).code == 0
        found = Workbench(agent.root, semantic="off").agent.search("Ming beef")
        return any("Ming likes beef" in hit.text for hit in found.hits)

    assert recalled()
    run(*advice[0].split()[:-1], cwd=Path.home())
    assert not recalled()


def test_cancelling_removes_the_copy(server):
    bench, cancel = Workbench(ClaudeCode(server).root, semantic="off"), threading.Event()
    server.script = ["hang"]
    threading.Thread(target=lambda: server.asked.wait() and cancel.set(), daemon=True).start()
    with pytest.raises(MemlensError, match="cancelled"):
        bench.asking.ask(QUESTION, cancel=cancel)
    assert list(Path(tempfile.gettempdir()).glob("memlens-copy-*")) == []
