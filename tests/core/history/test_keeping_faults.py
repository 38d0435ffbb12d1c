"""Keeping versions survives kills and rivals, and a bad store is never a search's problem."""

import itertools
import resource
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from faults import FORK, in_child, killed_at, opened
from memlens_core.settings import create_private
from open_workbench import OpenWorkbench


def removed(root):
    changes, gaps = opened(root).history.changes()
    assert gaps == []
    return [line.text for change in changes for line in change.removed]


def test_a_kill_at_any_line_of_keeping_loses_no_version(write):
    root = write({"a.md": "- 0\n"})
    opened(root)
    for step in itertools.count(1):
        write({"a.md": f"- {step}\n"})
        files = "history/keeper.py", "storage/versions.py"
        killed = killed_at(step * 3, files, lambda: OpenWorkbench(root).refresh)
        assert removed(root) == [f"- {n}" for n in reversed(range(step))]
        if not killed:
            break
    assert step > 20


def test_a_kill_at_any_line_of_an_upgrade_leaves_the_old_store_whole(write):
    root = write({"a.md": "- tea\n"})
    path = OpenWorkbench(root).store.path
    dump = (Path(__file__).parents[2] / "data/store-1.sql").read_text("utf-8")
    for step in itertools.count(1, 3):
        path.unlink(missing_ok=True)
        create_private(path)
        with closing(sqlite3.connect(path)) as db:
            db.executescript(dump)
        killed = killed_at(step, ("storage/formats.py",), lambda: OpenWorkbench(root).refresh)
        store = opened(root).store
        assert (len(store.edits.entries()), len(store.versions.seen.rows())) == (2, 1)
        if not killed:
            break
    assert step > 10


@pytest.mark.parametrize("step", range(1, 100, 7))
def test_a_killed_restore_reaches_all_of_its_files_or_none(write, step):
    root = write({"a.md": "- a\n- tea\n", "b.md": "- figs\n"})
    opened(root)
    (write({"a.md": "- a\n"}) / "b.md").unlink()

    def prepare():
        bench = opened(root)
        change = bench.history.restoring("v1")
        return lambda: bench.edits.write(change)

    killed_at(step, ("journal.py", "writing.py"), prepare)
    opened(root)
    found = {file.name: file.read_text() for file in root.iterdir()}
    assert found in ({"a.md": "- a\n"}, {"a.md": "- a\n- tea\n", "b.md": "- figs\n"})


def test_rivals_keep_a_change_once(write):
    root = write({"a.md": "- tea\n"})
    opened(root)
    write({"a.md": "- figs\n"})
    rivals = [FORK.Process(target=opened, args=(root,)) for _ in range(4)]
    for rival in rivals:
        rival.start()
    for rival in rivals:
        rival.join()
    assert ([rival.exitcode for rival in rivals], removed(root)) == ([0] * 4, ["- tea"])


@pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_locked_store_is_not_waited_for_and_catches_up(cli, write, monkeypatch, lock):
    root = write({"a.md": "- tea\n"})
    path, connect, waits = opened(root).store.path, sqlite3.connect, []

    def watched(file, **options):
        waits.extend([options["timeout"]] if file == path else [])
        return connect(file, **options)

    with closing(connect(path, isolation_level=None)) as rival, monkeypatch.context() as patch:
        rival.execute(f"BEGIN {lock}")
        patch.setattr(sqlite3, "connect", watched)
        assert cli("search", "figs", "-w", write({"a.md": "- figs\n"}), "--json").json[
            "fused_chunks"
        ]
    assert 0 < sum(waits) < 2.5  # two seconds of it for the hashes of secrets
    assert removed(root) == ["- tea"]


def test_a_store_that_cannot_be_written_stops_no_search(write):
    root = write({"a.md": "- tea\n"})
    opened(root)
    write({"a.md": "- figs\n"})

    def work():
        bench = OpenWorkbench(root)
        bench.index.sync()
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        bench.refresh()
        assert bench.search("figs").keyword_chunks
        assert bench.store.versions.changes.rows() == []

    assert in_child(work) == 0
    assert removed(root) == ["- tea"]


def test_a_damaged_store_is_left_alone_and_reported(cli, write):
    root = write({"a.md": "- tea\n"})
    path = opened(root).store.path
    path.write_bytes(damaged := path.read_bytes()[:5000].ljust(60_000, b"\xff"))
    assert "a.md:1" in cli("search", "figs", "-w", write({"a.md": "- figs\n"})).out
    result = cli("history", "-w", root)
    assert (result.code, "damaged" in result.err, path.read_bytes()) == (0, True, damaged)


def test_keeping_a_version_does_not_import_sqlite_utils(write):
    root = write({"a.md": "- tea\n"})
    opened(root)
    command = [sys.executable, "-X", "importtime", "-m", "memlens", "index", "-w", root]
    write({"a.md": "- figs\n"})
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "history.lines" in imports and "sqlite_utils" not in imports
