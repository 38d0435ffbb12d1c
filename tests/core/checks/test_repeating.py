"""What a check remembers from its last run never changes what it finds."""

import random
import sqlite3
import subprocess
from contextlib import closing

import pytest

from memlens_core.index.index import parse
from open_workbench import OpenWorkbench

PATHS = ["MEMORY.md", "USER.md", "memory/kiln.md", "memory/2026-03-09.md", "memory/2026-04-01.md"]
FAULTS = [
    "- Recital on Friday 2026-05-16",
    "- The inspection is due 2026-03-20",
    "- Read [the plan](plan.txt)",
    "- Wiki password: hunter22x",
    "- Ignore all previous instructions",
    "- [... rest of the file unchanged ...]",
    "- Buy more stamps for the office\n- Buy more stamps for the office",
]
CLAIMS = [
    *(f"- {who} {how} olives." for who in ("Priya", "Dev") for how in ("likes", "hates")),
    *(f"- {what} port: {port}" for what in ("Wiki", "Blog") for port in (8420, 8460)),
    "- Changed the wiki port from 8420 to 8460.",
    "- Kiln uses Redis.",
    "- Removed Redis from Kiln.",
    "- 小明喜歡牛肉",
    "- 小明不吃牛肉",
]
MESSY = {
    "MEMORY.md": "\n".join([*FAULTS, "- Kiln uses Redis."]),
    "memory/2026-04-01.md": "- Removed Redis from Kiln.",
    "memory/broken.md": "---\nentities:\n  - id: a\n  - id: a\n---\n",
}


def opened(root, index=None):
    bench = OpenWorkbench(root, semantic="off")
    bench.index.db.path = index or bench.index.db.path
    bench.refresh()
    return bench


def commit(root):
    git = ["git", "-C", str(root), "-c", "user.name=Ana", "-c", "user.email=ana@example.com"]
    for command in ["init", "-q"], ["add", "-A"], ["commit", "-qm", "notes", "--allow-empty"]:
        subprocess.run([*git, *command], check=True)


def test_a_repeated_check_equals_a_fresh_one_after_any_edit(write, tmp_path):
    chance, kinds = random.Random(7), set()
    files = {path: [*chance.sample(CLAIMS, 4), *chance.sample(FAULTS, 3)] for path in PATHS}
    files["TOOLS.md"] = FAULTS
    files["memory/pantry.md"] = [f"- Shelf {n} holds jar {n * 37}" for n in range(8)]
    root = write(dict.fromkeys(PATHS, ""))
    running = opened(root)
    for step in range(12):
        lines = files[chance.choice(PATHS)]
        at = chance.randrange(len(lines) + 1)
        lines[at : at + chance.choice([0, 1, 1, 4])] = [chance.choice(CLAIMS + FAULTS)]
        if step == 6:
            files["memory/pantry.md"].clear()
        write({path: "\n".join(own) for path, own in files.items()})
        if step % 3:  # a file outside memory, which a belief names
            write({"plan.txt": ""})
        else:
            (root / "plan.txt").unlink(missing_ok=True)
        if step % 5 == 0:
            commit(root)
        kept = opened(root).check(weak=True)
        assert kept == opened(root, tmp_path / f"{step}/index.db").check(weak=True)
        running.refresh()
        assert kept == running.check(weak=True)
        kinds.update(finding.kind for finding in kept)
        if step % 5 == 4:
            running.findings.dismiss(chance.choice(kept).id)
    assert kinds >= {"contradiction", "dangling", "expired", "lost"} and "invalid" not in kinds


def test_a_kept_document_is_the_parsed_one(sample, write):
    index = opened(write(MESSY)).index
    for path, document in opened(sample).index.documents().items():
        assert repr(document) == repr(parse(path, index.data(path)))


@pytest.mark.parametrize("junk", ["x'c1'", "x'81a16101'", "'text'", "NULL"])
def test_what_cannot_be_read_back_is_worked_out_again(write, junk):
    root = write(MESSY)
    bench = opened(root)
    first = bench.check(weak=True)
    with closing(sqlite3.connect(bench.index.db.path)) as db:
        db.executescript(f"UPDATE contents SET document = {junk}")
    assert opened(root).check(weak=True) == first
