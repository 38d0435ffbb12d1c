"""A tidying writes three files, two of them new. Whatever stops it, every line stands somewhere."""

import errno
import itertools
import os
from pathlib import Path

import pytest

from faults import killed_at, opened
from memlens_core import MemlensError

OLD = {
    "AGENTS.md": "- Be brief.\n",
    "SOUL.md": "- Be kind.\n",
    "USER.md": "## Garden\n- leeks\n\n## Done\n- [x] van\n\n## Work\n- nights\n",
}


def contents(root):
    files = (file for file in root.rglob("*") if file.is_file())
    return {file.relative_to(root).as_posix(): file.read_text("utf-8") for file in files}


def forecast(bench):
    user = bench.files.open("USER.md")
    marks = bench.tidy.moving(user.to(1, 2), "garden"), bench.tidy.archiving(user.to(4, 5))
    return bench.tidy.forecast(marks)


@pytest.mark.parametrize("undoing", [False, True], ids=["tidy", "undo"])
def test_a_kill_at_any_line(write, undoing):
    root = write(OLD)
    bench = opened(root)
    change = forecast(bench).change
    new = OLD | {file.path: file.after.decode() for file in change.files}
    outcomes = set()
    action = bench.journal.undo if undoing else lambda: bench.journal.apply(change)
    for step in itertools.count(1, 3):
        for file in root.glob("memory/*"):
            file.unlink()
        write(OLD)
        bench.journal.purge()
        if undoing:
            bench.journal.apply(change)
        killed = killed_at(step, ("journal.py", "writing.py"), lambda: action)
        texts = "".join(text for name, text in contents(root).items() if name.endswith(".md"))
        assert ("- leeks" in texts, "- [x] van" in texts) == (True, True)
        standing = [entry for entry in opened(root).journal.entries() if not entry.undone]
        assert contents(root) == (new if standing else OLD)
        outcomes.add((killed, bool(standing)))
        if not killed:
            break
    assert {(True, True), (True, False)} <= outcomes


def test_a_full_disk_at_the_last_file_takes_the_new_ones_away(bench_of, monkeypatch):
    bench, rename = bench_of(OLD), Path.replace

    def full(staged, file):
        if file.name == "USER.md":
            assert (bench.root / "memory/garden.md").exists()
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return rename(staged, file)

    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(MemlensError, match="No space"):
        bench.tidy.apply(forecast(bench), bench.replays.snapshot(""))
    assert (contents(bench.root), bench.journal.entries()) == (OLD, [])


@pytest.mark.parametrize(
    "meanwhile",
    [
        {"memory/garden.md": "- the agent's own\n"},
        {"USER.md": OLD["USER.md"].replace("leeks", "taro")},
    ],
    ids=["the topic file appears", "a moved line is rewritten"],
)
def test_a_collision_after_the_preview_writes_nothing(bench_of, write, meanwhile):
    bench = bench_of(OLD)
    effect = forecast(bench)
    write(meanwhile)
    with pytest.raises(MemlensError, match="changed"):
        bench.tidy.apply(effect, bench.replays.snapshot(""))
    assert contents(bench.root) == OLD | meanwhile


def test_what_the_agent_appends_after_the_preview_is_kept(bench_of, write):
    bench = bench_of(OLD)
    effect = forecast(bench)
    write({"USER.md": OLD["USER.md"] + "- and Sundays\n"})
    bench.tidy.apply(effect, bench.replays.snapshot(""))
    assert contents(bench.root)["USER.md"].endswith("## Work\n- nights\n- and Sundays\n")
    assert "leeks" not in contents(bench.root)["USER.md"]
