"""A scratch copy of memory, so that a demo or a recording never changes the real one."""

import json
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from unittest import mock

from memlens_core import Workbench
from memlens_core.values import Mode
from memlens_core.workbench.machine import close_within, config_path

_PAST = Path(__file__).with_name("sample_past")
"""The sample's conversations, and its files as they were before the agent last changed them."""


def sample_folder() -> Path:
    """Inside the package in a wheel; at the top of the repository in an editable install."""
    packaged = Path(__file__).with_name("sample_memory")
    return packaged if packaged.is_dir() else Path(__file__).parents[2] / "sample_memory"


@contextmanager
def scratch_bench(workspace: Path | None, mode: Mode) -> Iterator[Workbench]:
    """On a copy of that workspace, or else of the sample. Its index and store vanish with it."""
    files = _masked_files(workspace) if workspace else _files_in(sample_folder())
    with tempfile.TemporaryDirectory(prefix="memlens-", ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        root, home = scratch / "demo", scratch / "home"
        for folder in root, home:
            folder.mkdir()
        if config_path().is_file():
            shutil.copyfile(config_path(), home / config_path().name)
        with mock.patch.dict(os.environ, MEMLENS_HOME=str(home)):
            try:
                if not workspace:
                    _install_agent(scratch / ".openclaw", root)
                    _write(root, files | _files_in(_PAST))
                    _open(root, "off").refresh()
                _write(root, files)
                yield _open(root, mode)
            finally:
                close_within(scratch)


def _open(root: Path, mode: Mode) -> Workbench:
    """A workbench looks for its agent as it opens, and must not find the user's.

    The environment is then put back, since the user's agent may be the chat model.
    """
    others = {key: value for key, value in os.environ.items() if not key.startswith("OPENCLAW_")}
    with mock.patch.dict(os.environ, others, clear=True, OPENCLAW_HOME=str(root.parent)):
        return Workbench(root, semantic=mode)


def _files_in(folder: Path) -> dict[str, bytes]:
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*.md")}


def _write(root: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)


def _masked_files(workspace: Path) -> dict[str, bytes]:
    """Masked in the copy itself, so that no pane can show a secret."""
    bench = Workbench(workspace, semantic="off")
    bench.refresh()
    files = {path: text.encode() for path, text in bench.files.masked_texts().items()}
    settings = {
        "include": list(files),
        "budget": bench.settings.budget,
        "host": bench.settings.host,
    }
    lines = (
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items()
    )
    return files | {"memlens.toml": "".join(lines).encode()}


def _install_agent(state: Path, root: Path) -> None:
    """OpenClaw's state folder, for an agent that has the sample's conversations and no index."""
    config = {
        "agents": {"defaults": {"workspace": str(root)}},
        "memory": {"search": {"enabled": False}},
    }
    _write(state, {"openclaw.json": json.dumps(config).encode()})
    (folder := state / "agents/main/agent").mkdir(parents=True)
    with closing(sqlite3.connect(folder / "openclaw-agent.sqlite")) as db, db:
        db.executescript((_PAST / "agent.sql").read_text("utf-8"))
        session = ""
        for seq, line in enumerate((_PAST / "conversations.jsonl").read_text("utf-8").splitlines()):
            event = json.loads(line)
            session = event["id"] if event["type"] == "session" else session
            at = datetime.fromisoformat(event["timestamp"]).timestamp() * 1000
            row = session, seq, line, at
            db.execute("INSERT INTO transcript_events VALUES (?, ?, ?, ?, NULL)", row)
