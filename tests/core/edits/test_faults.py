"""Kills, full disks and rivals: no text is lost or torn, and the journal agrees with the files."""

import errno
import itertools
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import pytest

from faults import FORK, in_child, killed_at, opened
from memlens_core import MemlensError, limits
from memlens_core.edits.splice import Edit
from memlens_core.model import Span
from open_workbench import OpenWorkbench

OLD = {"a.md": "- a\n- old\n", "b.md": "- old\n- b\n"}
NEW = {name: text.replace("old", "new") for name, text in OLD.items()}
EDITS = [Edit(Span.at("a.md", 2), "replace", "- new"), Edit(Span.at("b.md", 1), "replace", "- new")]


def contents(root):
    return {file.name: file.read_text() for file in root.iterdir()}


@pytest.mark.parametrize("undoing", [False, True], ids=["edit", "undo"])
def test_a_kill_at_any_line_of_a_two_file_edit(write, undoing):
    root = write(OLD)
    bench, outcomes = opened(root), set()
    journal, change = bench.journal, bench.propose(EDITS)
    action = journal.undo if undoing else lambda: journal.apply(change)
    for step in itertools.count(1):
        write(OLD)
        journal.purge()
        if undoing:
            journal.apply(change)
        killed = killed_at(step, ("journal.py", "writing.py"), lambda: action)
        assert all(contents(root)[name] in (OLD[name], NEW[name]) for name in OLD)
        standing = [entry for entry in opened(root).journal.entries() if not entry.undone]
        assert contents(root) == (NEW if standing else OLD)
        outcomes.add((killed, bool(standing)))
        if not killed:
            break
    assert {(True, True), (True, False)} <= outcomes


def test_a_kill_during_indexing(write):
    root = write(OLD)
    for step in itertools.count(1, 9):
        write({"a.md": f"- marker{step}\n", "b.md": f"- marker{step} too\n"})
        killed = killed_at(step, ("index/index.py", "rows.py"), lambda: OpenWorkbench(root).refresh)
        hits = opened(root).search(f"marker{step}").keyword_chunks
        assert [hit.span.path for hit in hits] == ["a.md", "b.md"]
        if not killed:
            break
    assert step > 50


def test_when_the_second_write_fails_the_first_is_rolled_back(bench_of, monkeypatch):
    bench = bench_of(OLD)
    rename = Path.replace

    def full(staged, file):
        if file.name == "b.md":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return rename(staged, file)

    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(MemlensError, match="No space"):
        bench.replays.apply(bench.propose(EDITS), "")
    assert (contents(bench.root), bench.journal.entries()) == (OLD, [])


@pytest.mark.parametrize("room", [0, 100_000], ids=["for the journal", "for the file"])
def test_no_room_to_write(write, room):
    files = OLD | {"b.md": OLD["b.md"] + "- filler\n" * 20_000}
    root = write(files)

    def work():
        bench = opened(root)
        change = bench.propose(EDITS)
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        with pytest.raises(MemlensError, match="write_failed" if room else "store_failed"):
            bench.journal.apply(change)

    assert in_child(work) == 0
    assert (opened(root).journal.entries(), contents(root)) == ([], files)


def test_a_read_only_file_stops_the_whole_change(bench_of):
    bench = bench_of(OLD)
    (bench.root / "b.md").chmod(0o444)
    with pytest.raises(MemlensError, match="read_only"):
        bench.replays.apply(bench.propose(EDITS), "")
    assert contents(bench.root) == OLD


def test_with_no_data_folder_reading_works_and_editing_is_refused(cli, write, monkeypatch):
    root = write(OLD)
    (root.parent / "file").touch()
    monkeypatch.setenv("MEMLENS_HOME", str(root.parent / "file/home"))  # not even root can make it
    assert "a.md:2" in cli("search", "old", "-w", root).out
    refused = cli("fix", "a.md:2", "--delete", "-w", root)
    assert (refused.code, "MEMLENS_HOME" in refused.err, contents(root)) == (2, True, OLD)


def test_two_editors_and_an_appending_agent_lose_nothing(write):
    count = 12
    root = write({"a.md": "".join(f"- line {n}\n" for n in range(2 * count))})
    done = FORK.Event()

    def editor(first):
        bench = OpenWorkbench(root)
        for n in range(first, 2 * count, 2):
            bench.refresh()
            bench.replays.apply(
                bench.propose([Edit(Span.at("a.md", n + 1), "replace", f"- LINE {n}")]), ""
            )

    editors = [FORK.Process(target=editor, args=(first,)) for first in (0, 1)]
    for process in editors:
        process.start()
    appended = []
    while any(process.is_alive() for process in editors):
        appended.append(f"- agent {len(appended)}")
        with (root / "a.md").open("a") as file:
            file.write(appended[-1] + "\n")
        done.wait(0.03)
    assert [process.exitcode for process in editors] == [0, 0]
    expected = [f"- LINE {n}" for n in range(2 * count)] + appended
    assert sorted((root / "a.md").read_text().splitlines()) == sorted(expected)
    assert len(opened(root).journal.entries()) == 2 * count


def test_an_append_at_the_very_moment_of_the_rename_is_carried_over(bench_of, monkeypatch):
    bench = bench_of(OLD)
    rename = Path.replace

    def racing(staged, file):
        with file.open("a") as stream:
            stream.write("- late\n")
        return rename(staged, file)

    monkeypatch.setattr(Path, "replace", racing)
    bench.replays.apply(bench.propose(EDITS[:1]), "")
    assert contents(bench.root)["a.md"] == NEW["a.md"] + "- late\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
def test_an_append_that_opened_the_file_just_before_the_rename_is_kept(bench_of, monkeypatch):
    bench = bench_of(OLD)
    rename = Path.replace

    def append(stream):
        with stream:
            stream.write("- late\n")

    def racing(staged, file):
        threading.Timer(0.2, append, [file.open("a")]).start()
        return rename(staged, file)

    monkeypatch.setattr(Path, "replace", racing)
    bench.replays.apply(bench.propose(EDITS[:1]), "")
    assert contents(bench.root)["a.md"] == NEW["a.md"] + "- late\n"


def test_a_file_renamed_while_open_is_not_made_again(bench_of):
    bench = bench_of(OLD)
    change = bench.propose(EDITS)
    (bench.root / "b.md").rename(bench.root / "c.md")
    with pytest.raises(MemlensError, match="changed"):
        bench.replays.apply(change, "")
    assert contents(bench.root) == {"a.md": OLD["a.md"], "c.md": OLD["b.md"]}
    bench.refresh()
    assert bench.index.paths() == ["a.md", "c.md"]


@pytest.mark.parametrize("damage", ["garbage", "torn", "outdated", "table"])
def test_a_bad_index_rebuilds_itself(cli, write, damage):
    root = write(OLD)
    assert in_child(lambda: opened(root).index.scrub()) == 0
    path = OpenWorkbench(root).index.db.path
    data = path.read_bytes()
    if damage in ("garbage", "torn"):
        path.write_bytes((data[:8192] if damage == "torn" else b"").ljust(len(data), b"\xff"))
    else:
        db = sqlite3.connect(path)
        db.executescript("DROP TABLE terms;" + "PRAGMA user_version = 1;" * (damage == "outdated"))
        db.close()
    assert "a.md:2" in cli("search", "old", "-w", root).out


@pytest.mark.parametrize("damage", ["damaged", "newer"])
def test_a_bad_store_is_kept_and_reported(cli, write, damage):
    root = write(OLD)
    cli("fix", "a.md:1", "--delete", "-w", root)
    path = OpenWorkbench(root).store.path
    if damage == "damaged":
        path.write_bytes(b"not a database" * 100)
    else:
        sqlite3.connect(path, isolation_level=None).execute("PRAGMA user_version = 99")
    data = path.read_bytes()
    for command in ["undo"], ["log"], ["fix", "b.md:1", "--delete"]:
        refused = cli(*command, "-w", root)
        assert (refused.code, damage in refused.err) == (2, True)
    assert cli("search", "old", "-w", root).code == 0
    assert (path.read_bytes(), contents(root)["b.md"]) == (data, OLD["b.md"])


def test_a_moved_workspace_can_be_reattached(cli, write):
    old = write(OLD)
    cli("fix", "a.md:1", "--delete", "-w", old)
    new = Path(shutil.move(old, old.with_name("moved")))
    assert cli("undo", "-w", new).code == 2
    assert cli("reattach", old, "-w", new).code == cli("undo", "-w", new).code == 0
    assert contents(new) == OLD


def test_hostile_files_under_a_cap_on_memory_and_processor_time(write):
    long = limits.LINE_CHARACTERS - 10
    scraps = (
        "[",
        "[[a",
        "*",
        " ",
        "<!--",
        "`",
        "|",
        "|-",
        "a:",
        "小明不",
        "~~",
        "<chunk ",
        "1",
        "a/",
    )
    files = {f"line{n}.md": f"x{(scrap * long)[:long]}x\n" for n, scrap in enumerate(scraps)}
    files |= {f"start{n}.md": f"- {(scrap * long)[:long]}x\n" for n, scrap in enumerate(scraps)}
    files["deep.md"] = "".join(" " * n + "- item\n" for n in range(1500))
    root = write(files | {"good.md": "- the boiler is new\n"})
    with (root / "huge.md").open("wb") as huge:
        huge.truncate(2**33)

    def capped():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    for args, expected in (["search", "boiler"], "good.md:1"), (["check"], "huge.md:1"):
        command = [sys.executable, "-m", "memlens", *args, "-w", root]
        assert (
            expected
            in subprocess.run(command, capture_output=True, text=True, preexec_fn=capped).stdout
        )


@pytest.mark.skipif(os.name == "nt", reason="the swap itself fails there")
def test_a_program_that_holds_the_file_open_is_named_and_loses_nothing(cli, write, monkeypatch):
    monkeypatch.setattr("memlens_core.storage.writing._WRITER_SECONDS", 0.1)
    root = write(OLD)
    with (root / "a.md").open("a") as agent:
        refused = cli("fix", "a.md:2", "--with", "- new", "-w", root)
        agent.write("- next\n")
    assert (refused.code, f"process {os.getpid()}" in refused.err) == (2, True)
    assert contents(root)["a.md"] == OLD["a.md"] + "- next\n"


def test_a_kill_and_then_an_append_leave_no_move_half_done(write):
    root, outcomes = write({}), set()

    def prepare():
        bench = opened(root)
        edits = bench.edits.moving(bench.edits.typed(Span.at("a.md", 2)), "b.md")
        return partial(bench.journal.apply, bench.edits.propose(edits))

    for step in itertools.count(1, 2):
        write({"a.md": "## Bo\n- moves\n- stays\n"})
        (root / "b.md").unlink(missing_ok=True)
        OpenWorkbench(root).journal.purge()
        killed = killed_at(step, ("writing.py",), prepare)
        for file in root.glob("*.md"):
            file.write_text(file.read_text() + "- appended\n")
        entries = opened(root).journal.entries()
        holders = [name for name, text in contents(root).items() if "moves" in text]
        assert holders == (["b.md"] if entries else ["a.md"])
        assert all(text.endswith("- appended\n") for text in contents(root).values())
        outcomes.add(bool(entries))
        if not killed:
            break
    assert outcomes == {True, False}
