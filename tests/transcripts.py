"""Write transcripts as the real agents do. tests/core/hosts/test_turns_real.py reads real ones."""

import datetime
import json
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import zstandard

START = datetime.datetime(2021, 3, 4, 10, tzinfo=datetime.UTC)


class Session:
    """One of Claude Code's. Each call adds a row, a second after the last."""

    def __init__(self, project, name="s1", day=0):
        slug = re.sub("[^A-Za-z0-9]", "-", str(project))
        self.file = Path.home() / ".claude/projects" / slug / f"{name}.jsonl"
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.project, self.name, self.day, self.count = project, name, day, 0

    def row(self, kind, **fields):
        at = START + datetime.timedelta(self.day, self.count)
        row = {"parentUuid": self.last, "type": kind, "uuid": f"{self.name}-{self.count}"}
        row |= {"timestamp": at.isoformat(), "cwd": str(self.project)} | fields
        self.count += 1
        return self.raw(json.dumps(row, ensure_ascii=False) + "\n")

    @property
    def last(self):
        return f"{self.name}-{self.count - 1}" if self.count else None

    def raw(self, text):
        with self.file.open("a", encoding="utf-8") as file:
            file.write(text)
        return self

    def asked(self, text, **fields):
        return self.row("user", message={"role": "user", "content": text}, **fields)

    def said(self, text, **fields):
        message = {"role": "assistant", "content": [{"type": "text", "text": text}]}
        return self.row("assistant", message=message, **fields)

    def loaded(self, *names):
        files = [self.project / name for name in names]
        files = [{"path": str(file), "content": file.read_text("utf-8")} for file in files]
        return self.row("attachment", attachment={"type": "instructions", "files": files})

    def called(self, tool, given, result, output=""):
        call = {"type": "tool_use", "id": f"c{self.count}", "name": tool, "input": given}
        self.row("assistant", message={"role": "assistant", "content": [call]})
        block = {"tool_use_id": call["id"], "type": "tool_result", "content": output}
        return self.row("user", message={"role": "user", "content": [block]}, toolUseResult=result)

    def ran(self, command, output=""):
        return self.called("Bash", {"command": command}, {}, output)

    def read(self, name):
        file = self.project / name
        result = {"filePath": str(file), "content": file.read_text("utf-8"), "startLine": 1}
        return self.called("Read", {}, {"type": "text", "file": result})

    def edited(self, name, *patch):
        result = {"filePath": str(self.project / name), "structuredPatch": [{"lines": patch}]}
        return self.called("Edit", {}, result)


def record_openclaw(database, session, messages):
    """Into an agent's database. As OpenClaw does, it compresses the larger events."""
    with closing(sqlite3.connect(database)) as db, db:
        db.execute(
            "CREATE TABLE IF NOT EXISTS transcript_events (session_id, seq, event_json,"
            " created_at, event_zstd, PRIMARY KEY (session_id, seq))"
        )
        for seq, message in enumerate(messages):
            at = START + datetime.timedelta(seconds=seq)
            event = {"type": "message", "id": f"{session}{seq}", "timestamp": at.isoformat()}
            text = json.dumps(event | {"parentId": f"{session}{seq - 1}", "message": message})
            packed = zstandard.compress(text.encode()) if len(text) > 300 else None
            row = session, seq, None if packed else text, at.timestamp() * 1000, packed
            db.execute("INSERT INTO transcript_events VALUES (?, ?, ?, ?, ?)", row)


def record_codex(project, name, *items):
    """Each item is a role and its text, or the payload of a row."""
    file = Path.home() / f".codex/sessions/2021/03/04/rollout-{name}.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    rows = [{"type": "session_meta", "payload": {"cwd": str(project)}}]
    for item in items:
        if isinstance(item, tuple):
            kind = "output_text" if item[0] == "assistant" else "input_text"
            item = {
                "type": "message",
                "role": item[0],
                "content": [{"type": kind, "text": item[1]}],
            }
        at = START + datetime.timedelta(seconds=len(rows))
        rows.append({"timestamp": at.isoformat(), "type": "response_item", "payload": item})
    file.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


def record_hermes(home, prompt, messages):
    with closing(sqlite3.connect(home / "state.db")) as db, db:
        db.execute("CREATE TABLE sessions (id, system_prompt)")
        db.execute(
            "CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content,"
            " tool_call_id, tool_calls, timestamp, active DEFAULT 1, compacted DEFAULT 0)"
        )
        db.execute("INSERT INTO sessions VALUES ('s', ?)", [prompt])
        for second, message in enumerate(messages):
            row = message | {"session_id": "s", "timestamp": START.timestamp() + second}
            marks = ", ".join("?" * len(row))
            db.execute(f"INSERT INTO messages ({', '.join(row)}) VALUES ({marks})", [*row.values()])


RUN_BY_PYTHON = f'#!/bin/sh\n"exec" "{sys.executable}" "$0" "$@"\n'
"""The start of a script. A #! line of its own could not name a path with a space."""
_STAND_IN = """
import json, os, pathlib, sys, time
question, memory = sys.stdin.read(), pathlib.Path("CLAUDE.md").read_text("utf-8")
pathlib.Path.home().joinpath("asked").write_text(os.getcwd())
if "slowly" in question:
    time.sleep(600)
print(json.dumps({"is_error": "fail" in question, "result": f"I have: {memory}"}))
"""


def install_claude(monkeypatch):
    """A stand-in that recites its CLAUDE.md. Gives the file in which it notes its folder."""
    program = Path.home() / "bin/claude"
    program.parent.mkdir()
    program.write_text(RUN_BY_PYTHON + _STAND_IN, "utf-8")
    program.chmod(0o700)
    monkeypatch.setenv("PATH", str(program.parent))
    return Path.home() / "asked"
