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

import tomlkit

from memlens_core import Workbench
from memlens_core.values import Mode
from memlens_core.workbench.machine import close_within, config_path

SAMPLES = {"zh": "sample_memory", "en": "sample_memory_en"}
_PAST = Path(__file__).with_name("sample_past")
"""The sample's conversations, and its files as they were before the agent last changed them."""


def sample_folder(sample: str = "zh") -> Path:
    """Inside the package in a wheel; at the top of the repository in an editable install."""
    packaged = Path(__file__).with_name(SAMPLES[sample])
    return packaged if packaged.is_dir() else Path(__file__).parents[2] / SAMPLES[sample]


@contextmanager
def scratch_bench(
    workspace: Path | None, mode: Mode, sample: str = "zh", before: Mapping[str, str] | None = None
) -> Iterator[Workbench]:
    """On a copy of that workspace, or else of a sample. Its index and store vanish with it.

    `before` holds the text that some of its files had earlier.
    """
    original = Workbench(workspace, semantic="off") if workspace else None
    files = _masked_files(original) if original else _files_in(sample_folder(sample))
    files |= {path: text.encode() for path, text in (before or {}).items() if path in files}
    with tempfile.TemporaryDirectory(prefix="memlens-", ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        root, home = scratch / "demo", scratch / "home"
        for folder in root, home:
            folder.mkdir()
        if config_path().is_file():
            shutil.copyfile(config_path(), home / config_path().name)
        with mock.patch.dict(os.environ, MEMLENS_HOME=str(home)):
            try:
                if original:
                    _lay_out_copy(root, files, original)
                else:
                    _lay_out_sample(root, files, _PAST / sample)
                yield _open(root, mode)
            finally:
                close_within(scratch)


def _lay_out_sample(root: Path, files: dict[str, bytes], past: Path) -> None:
    """memlens sees the earlier files first, and so has their history as it would any other."""
    _install_agent(root.with_name(".openclaw"), root, past)
    _write(root, files | _files_in(past))
    _open(root, "off").refresh()
    _write(root, files)


def _lay_out_copy(root: Path, files: dict[str, bytes], original: Workbench) -> None:
    """It has no host if that would bring in a real file, which is unmasked and could be edited."""
    _write(root, files)
    for host in original.settings.host, "none":
        settings = {"include": list(files), "budget": original.settings.budget, "host": host}
        _write(root, {"memlens.toml": tomlkit.dumps(settings).encode()})
        bench = _open(root, "off")
        bench.refresh()
        if all(bench.files.on_disk(path).is_relative_to(root) for path in bench.files.paths()):
            break


def _open(root: Path, mode: Mode) -> Workbench:
    """A workbench looks for its agent as it opens, and must not find the user's.

    The environment is then put back, since the user's agent may be the chat model.
    """
    others = {key: value for key, value in os.environ.items() if not key.startswith("OPENCLAW_")}
    homes = {"OPENCLAW_HOME": str(root.parent), "CLAUDE_CONFIG_DIR": str(root.with_name(".claude"))}
    with mock.patch.dict(os.environ, others | homes, clear=True):
        return Workbench(root, semantic=mode)


def _files_in(folder: Path) -> dict[str, bytes]:
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*.md")}


def _write(root: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)


def _masked_files(bench: Workbench) -> dict[str, bytes]:
    """Masked in the copy itself, so that no pane can show a secret."""
    bench.refresh()
    return {path: text.encode() for path, text in bench.files.masked_texts().items()}


def _install_agent(state: Path, root: Path, past: Path) -> None:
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
        for seq, line in enumerate((past / "conversations.jsonl").read_text("utf-8").splitlines()):
            event = json.loads(line)
            session = event["id"] if event["type"] == "session" else session
            at = datetime.fromisoformat(event["timestamp"]).timestamp() * 1000
            row = session, seq, line, at
            db.execute("INSERT INTO transcript_events VALUES (?, ?, ?, ?, NULL)", row)
