"""How long listing, searching and tracing take on large Claude Code transcripts.

python benchmarks/turns.py [MEGABYTES]
"""

import datetime
import json
import os
import random
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from memlens_core import Workbench

_SESSION_TURNS = 60
_CALLS = 8
_WORDS = ("build", "deploy", "cache", "schema", "retry", "測試", "資料庫", "部署", "設定", "錯誤")


def _rows(session: int, root: Path) -> Iterator[dict[str, object]]:
    """As in real sessions, nearly all the bytes are what tools returned."""
    chance, start = random.Random(session), datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC)
    for turn in range(_SESSION_TURNS):
        at = start + datetime.timedelta(days=session, minutes=turn)
        common = {"uuid": f"{session}-{turn}", "timestamp": at.isoformat(), "cwd": str(root)}
        question, answer, output = (" ".join(chance.choices(_WORDS, k=n)) for n in (20, 200, 700))
        yield common | {"type": "user", "message": {"content": question}}
        for _ in range(_CALLS):
            result = {"content": [{"tool_use_id": "c", "content": output}]}
            yield common | {"type": "user", "message": result, "toolUseResult": {"stdout": output}}
        said = {"content": [{"type": "text", "text": answer}]}
        yield common | {"type": "assistant", "message": said}


def _time(label: str, work: Callable[[], object]) -> None:
    started = time.process_time()
    work()
    print(f"{label}: {time.process_time() - started:.2f} s")


def main(megabytes: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        os.environ.update(CLAUDE_CONFIG_DIR=str(home / "claude"), MEMLENS_HOME=str(home / "own"))
        (root := home / "project").mkdir()
        (root / "CLAUDE.md").write_text("- Retry the deploy once.\n", "utf-8")
        sessions = home / "claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(root))
        sessions.mkdir(parents=True)
        size = count = 0
        while size < megabytes * 10**6:
            rows = (json.dumps(row, ensure_ascii=False) + "\n" for row in _rows(count, root))
            size += (file := sessions / f"{count}.jsonl").write_bytes("".join(rows).encode())
            count += 1
            ended = datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC).timestamp() + count * 86400
            os.utime(file, (ended - 1, ended - 1))
        print(f"{size // 10**6} MB, {count * _SESSION_TURNS} turns; processor time")
        bench = Workbench(root, semantic="off")
        bench.refresh()
        _time("the newest 100", lambda: bench.turns.recent("", 100))
        _time("a first search of all", lambda: bench.turns.recent("nowhere"))
        _time("another search", lambda: bench.turns.recent("別處"))
        _time("a trace", lambda: bench.turns.trace(bench.turns.recent("", 1).turns[0].id))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
