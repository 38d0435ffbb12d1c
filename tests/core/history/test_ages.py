import shutil

import pytest

from memlens_core.history.ages import Ages
from memlens_core.history.keeper import keep_versions
from memlens_core.index import Index
from memlens_core.settings import Settings
from memlens_core.sources.git import last_changes, renames
from memlens_core.sources.workspace import Workspace
from memlens_core.storage.store import Store
from repository import commit, git


def ages(root, path="MEMORY.md", wait=True, **settings):
    """Each passage's age, as a new process finds it."""
    index = Index(Workspace(root, Settings(**settings)), store := Store(root))
    index.sync()
    keep_versions(index, store)
    known = Ages(index, store)
    return {p.text: known.of(p, wait=wait) for p in index.document(path).passages}


def seen_on(root):
    return Store(root).versions.changes.rows()[-1].at[:10], "seen"


def test_the_text_comes_before_git_and_git_before_sight(write):
    root = write({"MEMORY.md": "- tea (updated 2025-01-02)\n- 門是綠色的\n"})
    commit(root, "2026-03-02")
    ages(root)
    write({"MEMORY.md": "- figs\n- tea (updated 2025-01-02)\n- 門是綠色的\n- plums\n"})
    ages(root)
    commit(root, "2026-04-01")
    write({"MEMORY.md": "- 門是綠色的\n- figs\n- tea (updated 2025-01-02)\n- pears\n"})
    assert ages(root) == {
        "tea (updated 2025-01-02)": ("2025-01-02", "text"),
        "門是綠色的": ("2026-03-02", "git"),
        "figs": ("2026-04-01", "git"),
        "pears": seen_on(root),
    }


def test_a_line_of_the_first_sight_stays_undated_wherever_it_moves(write):
    root = write({"MEMORY.md": "- old\n- a long line\n", "USER.md": "- other\n"})
    assert set(ages(root).values()) == {None}
    write({"MEMORY.md": "- new\n* a long\n  line\n- old\n"})
    assert list(ages(root).values()) == [seen_on(root), None, None, None]
    day = seen_on(root)
    write({"MEMORY.md": "- a long line\n", "USER.md": "- other\n- old\n- new\n"})
    assert ages(root, "USER.md") == {"other": None, "old": None, "new": day}


def test_many_files_are_each_blamed_from_their_last_change(write):
    root = write({f"memory/topic {n}.md": f"- fact {n}\n" for n in range(12)})
    first = commit(root, "2026-03-02")
    write({"memory/topic 3.md": "- fact 3\n- later\n", "memory/主題.md": "- 最後\n"})
    second = commit(root, "2026-04-01")
    commit(root, "2026-05-01")
    starts = last_changes(root)
    assert [starts[root / f"memory/{name}.md"] for name in ("topic 2", "主題")] == [first, second]
    (index := Index(Workspace(root, Settings()), Store(root))).sync()
    known = Ages(index, Store(root))
    passages = [p for document in index.documents().values() for p in document.passages]
    assert known.learn(passages)
    assert {p.text: known.of(p, wait=False).date for p in passages} == {
        f"fact {n}": "2026-03-02" for n in range(12)
    } | dict.fromkeys(["later", "最後"], "2026-04-01")


def test_an_untracked_folder_in_a_repository_has_no_git_dates(write):
    root = write({})
    commit(root.parent, "2026-03-02")
    write({"MEMORY.md": "- tea\n"})
    assert ages(root) == {"tea": None}


def test_a_shallow_clone_does_not_date_what_is_older_than_itself(write, tmp_path):
    root = write({"MEMORY.md": "- tea\n"})
    commit(root, "2026-01-01"), commit(root, "2026-02-01")
    commit(write({"MEMORY.md": "- tea\n- figs\n"}), "2026-03-01")
    git(tmp_path, "clone", "--depth=2", root.as_uri(), "clone")
    assert ages(tmp_path / "clone") == {"tea": None, "figs": ("2026-03-01", "git")}


@pytest.fixture
def calls(tmp_path, monkeypatch):
    """The arguments of each run of git from here on."""
    log, spy = tmp_path / "calls", tmp_path / "bin/git"
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\necho "$@" >> "{log}"\nexec "{shutil.which("git")}" "$@"\n')
    spy.chmod(0o755)
    log.touch()
    monkeypatch.setenv("PATH", str(spy.parent), prepend=":")
    return log


def test_one_blame_for_a_file_and_commit_and_none_for_a_record(write, calls):
    root = write({"MEMORY.md": "- tea\n- figs\n", "memory/archive.md": "- rain\n"})
    commit(root, "2026-03-02")
    calls.write_text("")
    assert ages(root, wait=False)["tea"] is ages(root, "memory/archive.md")["rain"] is None
    assert calls.read_text() == ""
    assert ages(root)["tea"] == ages(root, wait=False)["tea"] == ("2026-03-02", "git")
    write({"MEMORY.md": "- new\n- tea\n"})
    assert ages(root)["tea"] == ("2026-03-02", "git")
    assert calls.read_text().count(" blame ") == 1


def test_renames_are_followed_to_the_end(write):
    root = write({"notes/a.md": "- tea\n", "notes/甲.md": "- figs\n"})
    commit(root)
    for old, new in ("a.md", "b.md"), ("b.md", "c d.md"), ("甲.md", "乙.md"), ("乙.md", "甲.md"):
        git(root / "notes", "mv", old, new)
        commit(root)
    assert renames(root / "notes") == {"a.md": "c d.md", "b.md": "c d.md", "乙.md": "甲.md"}
