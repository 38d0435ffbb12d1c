import subprocess

from memlens_core.sources.git import blame, head


def git(root, *args):
    subprocess.run(["git", "-C", root, *args], check=True, capture_output=True)


def commit(root, author, date):
    git(root, "add", ".")
    who = "-c", f"user.name={author}", "-c", "user.email=a@example.com"
    git(root, *who, "commit", "-m", "note", "--date", f"{date}T00:30:00+08:00")


def test_blame_dates_each_committed_line_as_its_author_saw_the_day(write):
    root = write({"-記憶.md": "one\r\ntwo\r\n"})
    file = root / "-記憶.md"
    assert blame(file) == []
    git(root, "init")
    commit(root, "美玲", "2026-03-02")
    file.write_bytes(b"one\r\nTWO\r\n")
    commit(root, "Bo", "2026-04-01")
    file.write_bytes(b"new\r\none\r\nTWO\r\n")
    assert blame(file) == [(b"one\r", "2026-03-02"), (b"TWO\r", "2026-04-01")]


def test_blame_runs_nothing_that_the_repository_configures(write, tmp_path):
    root = write({"MEMORY.md": "one\n", ".gitattributes": "* diff=x filter=x\n"})
    git(root, "init")
    commit(root, "Bo", "2026-04-01")
    for key in "core.fsmonitor", "diff.x.textconv", "filter.x.clean", "core.pager":
        git(root, "config", key, f"touch {tmp_path}/ran; cat")
    write({"MEMORY.md": "one\ntwo\n"})
    before = {file: file.read_bytes() for file in root.rglob("*") if file.is_file()}
    assert blame(root / "MEMORY.md") == [(b"one", "2026-04-01")]
    assert not (tmp_path / "ran").exists()
    assert before == {file: file.read_bytes() for file in root.rglob("*") if file.is_file()}


def test_the_head_follows_commits_branches_and_packing(write):
    root = write({"MEMORY.md": "one\n"})
    git(root, "init")
    assert head(root) is None
    commit(root, "Bo", "2026-04-01")
    first = head(root)
    git(root, "branch", "earlier")
    write({"MEMORY.md": "two\n"})
    commit(root, "Bo", "2026-04-02")
    assert (second := head(root)) not in (None, first)
    git(root, "checkout", "earlier")
    assert head(root) == first
    git(root, "pack-refs", "--all")
    git(root, "checkout", "-")
    assert head(root) == second
    git(root, "checkout", first)
    assert head(root) == first
