"""One history out of git, the journal and kept versions, as the command tells it."""

import os
import random
import shutil

import pytest

from memlens_core.history import commits, keeper
from open_workbench import OpenWorkbench
from repository import commit, git


@pytest.fixture
def told(cli, write):
    """Write these files, then give each change as its source, what it removed and what it added."""

    def told(files, *args):
        result = cli("history", *args, "-w", write(files), "--json")
        assert result.code == 0, result.err
        return [
            (c["source"], *([line["text"] for line in c[side]] for side in ("removed", "added")))
            for c in result.json["changes"]
        ]

    return told


def test_without_git_each_look_keeps_a_version(told, write):
    assert told({"MEMORY.md": "- tea\n"}) == []
    told({"MEMORY.md": "- coffee\n", "memory/pets.md": "- a cat\n"})
    (write({}) / "memory/pets.md").unlink()
    assert told({}) == [("seen", ["- a cat"], []), ("seen", ["- tea"], ["- coffee", "- a cat"])]


@pytest.mark.parametrize(
    "after",
    [
        "## A\n- the gate is green and\n  creaks\n- 門口有一棵樹\n- tea\n",
        "## A\n\n* tea\n\n* the gate is\n  green and creaks\n* 門口有\n  一棵樹\n\n---\n",
        "### A\r\n1. **tea**\r\n- the gate is green and creaks\r\n2. 門口有一棵樹",
        "## A\n- tea\n- the gate is green and creaks\n- 門口有一棵樹\n".encode("utf-16"),
    ],
    ids=["moved", "wrapped", "marked", "encoded"],
)
def test_layout_is_not_news(told, after):
    told({"MEMORY.md": "## A\n- tea\n- the gate is green and creaks\n- 門口有一棵樹\n"})
    assert told({"MEMORY.md": after}) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- [ ] call", "- [x] call"),
        ("- -18 °C", "- 18 °C"),
        ("- tea", "- ~~tea~~"),
        ("- C", "- C#"),
    ],
)
def test_a_small_change_of_sense_is_news(told, old, new):
    told({"MEMORY.md": f"one\ntwo\n{old}\n"})
    assert told({"MEMORY.md": f"one\ntwo\n{new}\n"}) == [("seen", [old], [new])]


def test_a_move_to_another_file_shows_only_when_asked_about(told, cli, write):
    told({"MEMORY.md": "- tea\n- figs\n"})
    assert told({"MEMORY.md": "- tea\n", "memory/old.md": "- figs\n"}) == []
    assert "MEMORY.md:2 → memory/old.md:1" in cli("history", "MEMORY.md", "-w", write({})).out


def test_an_edit_that_all_three_saw_is_told_once(told, cli, write):
    root = write({"MEMORY.md": "- tea\n- figs\n"})
    commit(root, "2026-01-05")
    cli("fix", "MEMORY.md:1", "--with", "- coffee", "-w", root)
    expected = [
        ("seen", ["- figs"], []),
        ("memlens", ["- tea"], ["- coffee"]),
        ("git", [], ["- tea", "- figs"]),
    ]
    assert told({"MEMORY.md": "- coffee\n"}) == expected
    seen = cli("history", "-w", root, "--json").json["changes"][0]["id"]
    commit(root)
    assert sorted(told({})) == sorted([("git", ["- figs"], []), *expected[1:]])
    assert cli("restore", seen, "-w", root).code == 0


def test_a_line_that_goes_and_comes_is_told_each_time(told, cli, write):
    root = write({"MEMORY.md": "- tea\n"})
    commit(root, "2020-01-01")
    commit(write({"MEMORY.md": ""}), "2020-02-01")
    commit(write({"MEMORY.md": "- tea\n"}), "2020-03-01")
    cli("fix", "MEMORY.md:1", "--delete", "-w", root)
    cli("undo", "-w", root)
    told({"MEMORY.md": ""})
    found = [(source, bool(added)) for source, _, added in told({"MEMORY.md": "- tea\n"})]
    sources = ["seen"] * 2 + ["memlens"] * 2 + ["git"] * 3
    assert found == list(zip(sources, [True, False] * 3 + [True], strict=True))


def test_what_was_never_committed_shows_at_first_sight(told, write):
    commit(write({"MEMORY.md": "- tea\n", "USER.md": "- Bo\n", "code.py": "1\n"}), "2020-01-01")
    (write({"code.py": "2\n"}) / "USER.md").unlink()
    assert told({"MEMORY.md": "- figs\n"})[0] == ("uncommitted", ["- tea", "- Bo"], ["- figs"])


@pytest.mark.parametrize("top", ["..", "memory"])
def test_a_repository_around_the_workspace_or_inside_it(told, write, top):
    root = write({"memory/a.md": "- tea\n", "../other.md": "- no memory\n"})
    commit(root / top, "2020-01-01")
    assert told({}, "memory/a.md") == told({}) == [("git", [], ["- tea"])]


def test_a_file_that_only_leaves_or_enters_view_has_not_changed(told, write, configure):
    root = write({"MEMORY.md": "- tea\n", "private.md": "- figs\n"})
    commit(root, "2020-01-01")
    told({})
    configure('exclude = ["private.md"]')
    assert told({}) == [("git", [], ["- tea"])]
    assert OpenWorkbench(root).store.versions.changes.rows() == []


def test_grep_folds_as_search_does(told):
    told({"MEMORY.md": "- 小明喜歡牛肉\n- Flies **Kites** in Genève\n- tea\n"})
    for words in "喜欢牛肉", "牛肉 小明":
        assert told({"MEMORY.md": ""}, "--grep", words) == [("seen", ["- 小明喜歡牛肉"], [])]
    for words in "ＫＩＴＥＳ", "flying kite geneve":
        assert told({}, "--grep", words) == [("seen", ["- Flies **Kites** in Genève"], [])]
    assert told({}, "--grep", ".*") == []


def test_the_story_of_a_line_crosses_wordings_and_files(told):
    told({"MEMORY.md": "- tea\n"})
    told({"MEMORY.md": "- tea\n- Relay port: 80\n- Relay host: pi\n"})
    told({"MEMORY.md": "- Relay host: nas\n- Relay port: 81\n"})
    assert told({"MEMORY.md": "", "TOOLS.md": "# Tools\n* Relay port: 81\n"}, "TOOLS.md:2") == [
        ("seen", [], []),
        ("seen", ["- Relay port: 80"], ["- Relay port: 81"]),
        ("seen", [], ["- Relay port: 80"]),
    ]


def test_twins_have_stories_of_their_own(told):
    told({"MEMORY.md": "## Bo\n- likes tea\n## Al\n"})
    assert told({"MEMORY.md": "## Bo\n- likes tea\n## Al\n- likes tea\n"}, "MEMORY.md:2") == []
    assert told({}, "MEMORY.md:4") == [("seen", [], ["- likes tea"])]


@pytest.mark.parametrize("place", ["nothing.md", "MEMORY.md:9", "MEMORY.md:2", "../x.md"])
def test_a_bad_place_is_refused(cli, write, place):
    refused = cli("history", place, "-w", write({"MEMORY.md": "- tea\n\n"}))
    assert (refused.code, place in refused.err) == (2, True)


@pytest.mark.parametrize("source", ["git", "seen"])
def test_a_secret_that_stands_only_in_old_versions_is_masked(cli, write, source):
    root = write({"TOOLS.md": "- Password:\n  - tiger88leaf\n", "MEMORY.md": "- try tiger88leaf\n"})
    for files in {}, {"TOOLS.md": ""}, {"MEMORY.md": ""}:
        commit(write(files)) if source == "git" else cli("index", "-w", write(files))
    last = cli("history", "-w", root, "--json").json["changes"][0]["id"]
    for command in ["history"], ["history", "MEMORY.md"], ["restore", last, "--dry-run"]:
        for form in [], ["--json"]:
            out = cli(*command, *form, "-w", root).out
            assert "try •" in out and "tiger" not in out
    cli("restore", last, "-w", root)
    assert (root / "MEMORY.md").read_text() == "- try tiger88leaf\n"


def test_purge_forgets_the_versions_and_leaves_no_trace(told, cli, write):
    told({"MEMORY.md": "- tea\n"})
    assert told({"MEMORY.md": "- figs\n"})
    store = OpenWorkbench(write({})).store
    old = store.versions.changes.rows()[0].before
    cli("log", "--purge", "-w", write({}))
    assert told({}) == []
    assert old.encode() not in store.path.read_bytes()
    assert told({"MEMORY.md": ""}) == [("seen", ["- figs"], [])]


def test_switched_off_nothing_is_kept_but_own_edits_still_show(told, cli, write, configure):
    configure("history = false")
    told({"MEMORY.md": "- tea\n"})
    assert told({"MEMORY.md": "- figs\n"}) == []
    assert not OpenWorkbench(write({})).store.path.exists()
    cli("fix", "MEMORY.md:1", "--delete", "-w", write({}))
    assert told({}) == [("memlens", ["- figs"], [])]


def test_versions_stay_within_their_size_and_beliefs_outlast_a_log(told, write, monkeypatch):
    monkeypatch.setattr(keeper, "LIMIT", 100_000)
    told({"MEMORY.md": "- tea\n"})
    told({"MEMORY.md": "- figs\n"})
    bench, noise = OpenWorkbench(write({})), random.Random(1)
    for _ in range(40):
        write({"memory/2026-03-02.md": noise.randbytes(9000).hex("\n", 30)})
        bench.files.sync()
    assert bench.store.path.stat().st_size < 250_000
    assert 3 < len(told({}, "memory/2026-03-02.md")) < 12
    assert told({}, "MEMORY.md") == [("seen", ["- tea"], ["- figs"])]


def test_a_workspace_larger_than_the_limit_keeps_its_beliefs(told, write, monkeypatch):
    monkeypatch.setattr(keeper, "LIMIT", 100_000)
    noise = random.Random(1)
    notes = {
        f"memory/2026-03-{n:02}.md": noise.randbytes(20_000).hex("\n", 99) for n in range(1, 29)
    }
    told(notes | {"MEMORY.md": "- tea\n"})
    assert OpenWorkbench(write({})).store.path.stat().st_size < 250_000
    assert told({"MEMORY.md": "", "memory/2026-03-01.md": "- rain\n"}) == [("seen", ["- tea"], [])]


def test_git_runs_nothing_that_the_repository_configures(told, write, tmp_path):
    root = write({"MEMORY.md": "- tea\n", ".gitattributes": "* diff=x filter=x\n"})
    commit(root, "2020-01-01")
    signed = git(root, "cat-file", "commit", "HEAD").replace("\n\n", "\ngpgsig -----BEGIN PGP\n\n")
    (tmp_path / "signed").write_text(signed.replace("PGP", "PGP SIGNATURE-----") + "\n")
    name = git(root, "hash-object", "-w", "-t", "commit", tmp_path / "signed")
    git(root, "update-ref", "HEAD", name)
    program = tmp_path / "program"
    program.write_text(f'#!/bin/sh\ntouch "{tmp_path}/ran"\n')
    program.chmod(0o755)
    keys = "core.fsmonitor core.pager diff.external diff.x.textconv filter.x.clean gpg.program"
    for key in keys.split():
        git(root, "config", key, program)
    for key in "log.showSignature", "log.follow", "color.ui":
        git(root, "config", key, "true")
    write({"MEMORY.md": "- figs\n"})
    before = {file: file.read_bytes() for file in root.rglob("*") if file.is_file()}
    assert [source for source, *_ in told({})] == ["uncommitted", "git"]
    assert not (tmp_path / "ran").exists()
    assert before == {file: file.read_bytes() for file in root.rglob("*") if file.is_file()}


def test_what_git_cannot_give_is_said(cli, write, monkeypatch):
    root = write({"MEMORY.md": "- tea\n", "USER.md": "- Bo\n"})
    commit(root, "2020-01-01")
    blob = git(root, "rev-parse", "HEAD:USER.md")
    os.remove(root / ".git/objects" / blob[:2] / blob[2:])  # noqa: PTH107
    monkeypatch.setattr(commits, "COMMITS", 1)
    result = cli("history", "-w", root)
    assert "- tea" in result.out and "1 version" in result.err and "oldest" in result.err


def test_with_no_git_installed_versions_are_still_kept(told, write, monkeypatch):
    commit(write({"MEMORY.md": "- tea\n"}))
    monkeypatch.setenv("PATH", "")
    told({})
    assert told({"MEMORY.md": ""}) == [("seen", ["- tea"], [])]


def test_reattaching_joins_the_versions_of_both_places(told, cli, write):
    told({"MEMORY.md": "- one\n"})
    told({"MEMORY.md": "- two\n"})
    old = write({})
    new = shutil.move(old, old.with_name("moved"))
    for text in "- three\n", "- four\n":
        (new / "MEMORY.md").write_text(text)
        cli("index", "-w", new)
    assert cli("reattach", old, "-w", new).code == 0
    changes = cli("history", "-w", new, "--json").json["changes"]
    assert [c["removed"][0]["text"] for c in changes] == ["- three", "- two", "- one"]
    assert cli("reattach", new, "-w", new).code == 2


def test_a_removed_line_reaches_no_prompt_finding_or_packet(told, cli, write):
    told({"MEMORY.md": "".join(f"- Kite {n} hangs in the shed\n" for n in range(9))})
    root = write({"MEMORY.md": "- The shed is locked\n"})
    assert "lost" in cli("check", "-w", root).out
    for command in ["prompt", "shed"], ["search", "shed"], ["check"], ["audit", "--packets"]:
        assert "hangs" not in cli(*command, "-w", root, "--json").out


def test_a_repository_that_git_refuses_is_not_called_unchanged(cli, write):
    root = write({"MEMORY.md": "- tea\n"})
    commit(root)
    git(root, "config", "core.repositoryFormatVersion", "99")
    listed = cli("history", "-w", root)
    assert "git will not read" in listed.err and "99" in listed.err and not listed.out
