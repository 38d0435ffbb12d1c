"""A stand-in for OpenClaw: its state folder, its index in both schemas, and its program.

    agent = FakeOpenClaw(workspace)   # under $HOME, which every test has to itself
    agent.index()
    configure(agent.setting)          # makes memlens run this file as `openclaw`

Like the real program, it searches the text as last indexed, and records each search unless the
config switches dreaming off.
"""

import hashlib
import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

TABLES = {"today": ("memory_index_sources", "memory_index_chunks"), "march": ("files", "chunks")}
VERSIONS = {"today": "2026.9.6", "march": "2026.3.30"}


def build_index(database, workspace, schema="today", extra=()):
    """Index the workspace's memory, and the `extra` files, a chunk to a file."""
    files, chunks = TABLES[schema]
    own = ["MEMORY.md", "USER.md" if schema == "today" else "memory.md"]
    listed = (file for file in sorted(workspace.glob("*")) if file.name in own)  # in their own case
    found = [*listed, *workspace.glob("memory/**/*.md"), *extra]
    database.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(database)) as db, db:
        db.executescript(f"""
            PRAGMA journal_mode = {"wal" if schema == "today" else "delete"};
            CREATE TABLE IF NOT EXISTS {files} (path, source, hash, mtime, size);
            CREATE TABLE IF NOT EXISTS {chunks}
                (id, path, source, start_line, end_line, hash, model, text, embedding, updated_at);
            DELETE FROM {files} WHERE source = 'memory';
            DELETE FROM {chunks} WHERE source = 'memory';
        """)
        for file in found:
            if file.is_file() and not file.is_symlink():
                text = file.read_bytes().decode("utf-8", "replace")
                name = os.path.relpath(file, workspace).replace(os.sep, "/")
                _insert(db, schema, name, "memory", text)


def _insert(db, schema, path, source, text):
    files, chunks = TABLES[schema]
    digest = hashlib.sha256(text.encode()).hexdigest()
    db.execute(f"INSERT INTO {files} VALUES (?, ?, ?, 0, ?)", (path, source, digest, len(text)))
    db.execute(
        f"INSERT INTO {chunks} VALUES (?, ?, ?, 1, ?, ?, 'none', ?, '[]', 0)",
        (path, path, source, text.count("\n") + 1, digest, text),
    )


def _database(state, agent, schema):
    if schema == "today":
        return state / "agents" / agent / "agent/openclaw-agent.sqlite"
    return state / "memory" / f"{agent}.sqlite"


def _sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


def _ledger(state):
    (state / "state").mkdir(exist_ok=True)
    db = sqlite3.connect(state / "state/openclaw.sqlite", isolation_level=None)
    db.execute(
        "CREATE TABLE IF NOT EXISTS plugin_state_entries (plugin_id, entry_key UNIQUE, value_json)"
    )
    return closing(db)


def _ledger_key(workspace, name):
    folder = workspace.as_posix().lower() if os.name == "nt" else workspace.as_posix()
    return f"{_sha(folder)}:{_sha(name)}"


def _ledger_row(state, workspace, name):
    with _ledger(state) as db:
        sql = "SELECT value_json FROM plugin_state_entries WHERE entry_key = ?"
        return next(
            (json.loads(r) for (r,) in db.execute(sql, [_ledger_key(workspace, name)])), None
        )


def _write(state, workspace, name, text, origin="agent"):
    file, row = workspace / name, _ledger_row(state, workspace, name)
    before = file.read_bytes().decode() if file.exists() else ""
    if row and (row["originClass"], row["fileHash"]) != ("agent", _sha(before)):
        origin = "untrusted"
    value = json.dumps({"fileHash": _sha(text), "originClass": origin})
    with _ledger(state) as db:
        row = "core:memory-artifact-provenance", _ledger_key(workspace, name), value
        db.execute("REPLACE INTO plugin_state_entries VALUES (?, ?, ?)", row)
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(text.encode())


def edited(text, edits):
    """As `edit` has it: each old text must stand once, and no two may overlap."""
    places = sorted((text.index(edit["oldText"]), n) for n, edit in enumerate(edits))
    limit = len(text)
    assert all(text.count(edit["oldText"]) == 1 for edit in edits)
    for start, n in reversed(places):
        end = start + len(edits[n]["oldText"])
        assert end <= limit
        text, limit = text[:start] + edits[n]["newText"] + text[end:], start
    return text


def obey(state, workspace, request, extra=""):
    for line in request.splitlines():
        if line.startswith("{"):
            given = json.loads(line)["arguments"]
            text = given.get("content") or edited(
                (workspace / given["path"]).read_text("utf-8"), given["edits"]
            )
            _write(state, workspace, given["path"], text + extra)


class FakeOpenClaw:
    def __init__(self, workspace, schema="today", *, profile="", config=None, defaults=None):
        """`defaults` goes under `agents.defaults`, and `config` at the top of openclaw.json."""
        self.workspace, self.schema = workspace, schema
        self.state = Path.home() / (f".openclaw-{profile}" if profile else ".openclaw")
        self.state.mkdir(exist_ok=True)
        self.database = _database(self.state, "main", schema)
        agents = {"defaults": {"workspace": str(workspace), **(defaults or {})}}
        (self.state / "openclaw.json").write_text(json.dumps({"agents": agents, **(config or {})}))
        self.command = [sys.executable, __file__, schema]
        self.setting = f"openclaw = {json.dumps(self.command)}\n"

    def index(self, *extra):
        build_index(self.database, self.workspace, self.schema, extra)
        return self

    def add_transcript(self, name, text):
        with closing(sqlite3.connect(self.database)) as db, db:
            _insert(db, self.schema, f"sessions/main/{name}.jsonl", "sessions", text)

    def write(self, name, text, origin="agent"):
        """As its own tools do."""
        _write(self.state, self.workspace, name, text, origin)
        return self

    def trusts(self, name):
        """Whether the file would still load after one more write."""
        row = _ledger_row(self.state, self.workspace, name)
        now = _sha((self.workspace / name).read_bytes().decode())
        return (row["originClass"], row["fileHash"]) == ("agent", now)

    def misbehave(self, how):
        """`fail`, `babble`, be `locked` once, or `hang` in a child, whose pid is `hanging`.

        In a turn it may also `stray` from its edits. With `gateway`, one is running.
        """
        (self.state / "misbehave").write_text(how)

    @property
    def hanging(self):
        return next(iter(self._log("hanging")), None)

    @property
    def calls(self):
        """The arguments of each run."""
        return self._log("calls")

    @property
    def recalls(self):
        """The queries that left a record."""
        return self._log("recalls")

    def _log(self, name):
        file = self.state / name
        return list(map(json.loads, file.read_text().splitlines())) if file.exists() else []


def _main(schema, *args):
    state = Path(os.environ["OPENCLAW_STATE_DIR"])

    def log(name, value):
        with (state / name).open("a") as file:
            file.write(json.dumps(value) + "\n")

    def fail(message):
        print(json.dumps({"ok": False, "error": {"type": "cli_error", "message": message}}))
        sys.exit(1)

    log("calls", args)
    if args == ("--version",):
        return print(f"OpenClaw {VERSIONS[schema]}")
    how = (state / "misbehave").read_text() if (state / "misbehave").exists() else ""
    if how == "fail":
        fail("No API key found for provider openai")
    if how == "locked":
        (state / "misbehave").unlink()
        fail("Timed out waiting for memory workspace lock at memory-core (held by 1)")
    if how == "babble":
        return print("Memory search disabled.")
    if how == "hang":
        log("hanging", subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]).pid)
        time.sleep(60)

    workspace = Path(os.environ["OPENCLAW_WORKSPACE_DIR"])
    if args[0] == "agent" and how == "gateway":
        fail("A Gateway is running for this state directory")
    if args[0] == "agent":
        request = sys.stdin.buffer.read().decode()
        return obey(state, workspace, request, "- and more\n" * (how == "stray"))
    if args[0] == "cron":
        if args[1] == "add":
            (state / "job").write_bytes(sys.stdin.buffer.read())
        elif args[1] == "run":
            obey(state, workspace, (state / "job").read_text("utf-8"))
        else:
            (state / "job").unlink()
        return print('{"id": "job"}')

    config_path = Path(os.environ["OPENCLAW_CONFIG_PATH"])
    config = own = json.loads(config_path.read_text())
    if "$include" in own:
        included = Path(own["$include"])
        roots = os.environ.get("OPENCLAW_INCLUDE_ROOTS", "").split(os.pathsep)
        if schema == "march" or str(included.parent) not in roots:
            fail("Include path escapes config directory")
        config = json.loads(included.read_text()) | own
    options = dict(arg.split("=", 1) for arg in args[2:] if "=" in arg)
    database = _database(state, options["--agent"], schema)
    if args[1] == "index":
        build_index(database, Path(config["agents"]["defaults"]["workspace"]), schema)
        return print(f"Memory index updated ({options['--agent']}).")

    plugin = config.get("plugins", {}).get("entries", {}).get("memory-core", {})
    if schema == "today" and plugin.get("config", {}).get("dreaming", {}).get("enabled", True):
        log("recalls", options["--query"])
    with closing(sqlite3.connect(database)) as db:
        rows = db.execute(
            f"SELECT path, start_line, end_line, text, source FROM {TABLES[schema][1]}"
        ).fetchall()
    words = options["--query"].lower().split()
    results = [
        dict(
            zip(("path", "startLine", "endLine", "snippet", "source"), row, strict=True), score=0.6
        )
        for row in rows
        if any(word in row[3].lower() for word in words)
    ]
    print("[plugins] loaded")
    return print(json.dumps({"results": results}, indent=2))


if __name__ == "__main__":
    _main(*sys.argv[1:])
