"""How long listing, searching and tracing take on large transcripts of Claude Code and OpenClaw.

python benchmarks/turns.py [MEGABYTES]
"""

import datetime
import json
import os
import random
import re
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

import zstandard

from memlens_core import Workbench

_SESSION_TURNS = 60
_CALLS = 8
_WORDS = ("build", "deploy", "cache", "schema", "retry", "測試", "資料庫", "部署", "設定", "錯誤")
_START = datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC)
_PACKED_FROM = 1024


def _turns(session: int) -> Iterator[tuple[str, datetime.datetime, str, str, str]]:
    """As in real sessions, nearly all the bytes are what tools returned."""
    chance = random.Random(session)
    for turn in range(_SESSION_TURNS):
        question, answer, output = (" ".join(chance.choices(_WORDS, k=n)) for n in (20, 200, 700))
        at = _START + datetime.timedelta(days=session, minutes=turn)
        yield f"{session}-{turn}", at, question, answer, output


def _claude_code(home: Path, root: Path, session: int) -> int:
    """Records one session, and gives its size."""
    rows: list[dict[str, object]] = []
    for key, at, question, answer, output in _turns(session):
        common = {"uuid": key, "timestamp": at.isoformat(), "cwd": str(root), "type": "user"}
        result = {"content": [{"tool_use_id": "c", "content": output}]}
        said = {"content": [{"type": "text", "text": answer}]}
        rows += [common | {"message": {"content": question}}]
        rows += [common | {"message": result, "toolUseResult": {"stdout": output}}] * _CALLS
        rows += [common | {"type": "assistant", "message": said}]
    file = home / "projects" / re.sub("[^A-Za-z0-9]", "-", str(root)) / f"{session}.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    size = file.write_bytes(
        "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in rows).encode()
    )
    os.utime(file, (at.timestamp(),) * 2)
    return size


def _openclaw(home: Path, root: Path, session: int) -> int:
    """The same, with the size before its larger events are compressed."""
    rows, size = [], 0
    for key, at, question, answer, output in _turns(session):
        result = {"role": "toolResult", "toolName": "exec", "details": {"aggregated": output}}
        for message in (
            {"role": "user", "content": question},
            *[result | {"content": [{"type": "text", "text": output}]}] * _CALLS,
            {"role": "assistant", "content": [{"type": "text", "text": answer}]},
        ):
            event = {"type": "message", "id": key, "timestamp": at.isoformat(), "message": message}
            size += len(data := json.dumps(event, ensure_ascii=False).encode())
            packed = len(data) >= _PACKED_FROM
            stored = (None, zstandard.compress(data)) if packed else (data.decode(), None)
            rows.append((str(session), len(rows), at.timestamp() * 1000, *stored))
    (folder := home / "agents/main/agent").mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / "openclaw-agent.sqlite")) as db, db:
        db.execute(
            "CREATE TABLE IF NOT EXISTS transcript_events (session_id TEXT, seq INTEGER,"
            " created_at INTEGER, event_json TEXT, event_zstd BLOB, PRIMARY KEY (session_id, seq))"
        )
        db.executemany("INSERT INTO transcript_events VALUES (?, ?, ?, ?, ?)", rows)
    return size


def _time(label: str, work: Callable[[], object]) -> None:
    started = time.process_time()
    work()
    print(f"  {label}: {time.process_time() - started:.2f} s")


def measure(host: str, record: Callable[[Path, Path, int], int], megabytes: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        os.environ.update(CLAUDE_CONFIG_DIR=str(home), OPENCLAW_STATE_DIR=str(home))
        os.environ.update(MEMLENS_HOME=str(home / "own"))
        (root := home / "workspace").mkdir()
        (root / "AGENTS.md").write_text("- Retry the deploy once.\n", "utf-8")
        (root / "memlens.toml").write_text(f'host = "{host}"\n', "utf-8")
        size = count = 0
        while size < megabytes * 10**6:
            size += record(home, root, count)
            count += 1
        print(f"{host}: {size // 10**6} MB, {count * _SESSION_TURNS} turns; processor time")
        bench = Workbench(root, semantic="off")
        bench.refresh()
        _time("the newest 100", lambda: bench.turns.recent("", 100))
        _time("a first search of all", lambda: bench.turns.recent("nowhere"))
        _time("another search", lambda: bench.turns.recent("別處"))
        _time("a trace", lambda: bench.turns.trace(bench.turns.recent("", 1).turns[0].id))


if __name__ == "__main__":
    for name, recorder in (("claude-code", _claude_code), ("openclaw", _openclaw)):
        measure(name, recorder, int(sys.argv[1]) if sys.argv[1:] else 500)
