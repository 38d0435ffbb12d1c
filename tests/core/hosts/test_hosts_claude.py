"""Claude Code: instructions, imports and auto memory."""

import json
import re
from pathlib import Path, PurePosixPath

import pytest

import layouts
from memlens_core.hosts import agent_workspaces
from memlens_core.hosts.claude.discovery import slug
from memlens_core.model import Span
from open_workbench import OpenWorkbench


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def memory_of(project):
    return Path.home() / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(project)) / "memory"


def opened(folder):
    bench = OpenWorkbench(folder)
    bench.files.sync()
    return bench


def loaded(bench):
    return {file.path: file for file in bench.host.always_loaded(bench.index)}


def findings(bench):
    return [(f.kind, str(f.locations[0])) for f in bench.host.findings(bench.index)]


def approve_outside_imports(project):
    answers = {project.as_posix(): {"hasClaudeMdExternalIncludesApproved": True}}
    put(Path.home(), {".claude.json": json.dumps({"projects": answers})})


@pytest.mark.parametrize("name", layouts.KNOWN)
def test_it_loads_what_the_real_program_does(name, tmp_path, monkeypatch):
    layout = layouts.KNOWN[name]
    for variable, value in layout.env.items():
        monkeypatch.setenv(variable, value.replace("BASE", str(tmp_path)))
    expected = [layout.path(tmp_path, path) for path in layout.loads.split()]
    assert list(layouts.loaded_by_memlens(layout.make(tmp_path))) == expected


def test_a_long_slug_ends_in_a_hash():
    assert slug(PurePosixPath("/" + "a" * 199)) == "-" + "a" * 199
    assert slug(PurePosixPath("/" + "a" * 200 + "😀")) == f"-{'a' * 199}-v5ieum"


def test_only_a_comment_that_is_a_block_of_its_own_is_left_out(bench_of):
    text = "<!-- a -->\n\n- b\n  <!-- c -->\n\n<!-- d\n--> e\n\nf <!-- g -->\n"
    lines = loaded(bench_of({"CLAUDE.md": text}))["CLAUDE.md"].lines
    kept = {line.span.line: line.text for line in lines if line.text}
    assert kept == {3: "- b", 4: "  <!-- c -->", 7: " e", 9: "f <!-- g -->"}


def test_an_import_that_only_looks_like_one_is_reported(bench_of):
    put(Path.home(), {"far.md": "x"})
    text = "@a.md。然後\n\n@筆記.md\n\n@b.mdx\n\n@~/far.md\n\n- Write `see @path.md` to import"
    bench = bench_of({"CLAUDE.md": text, "a.md": "x", "筆記.md": "x", "b.mdx": "x"})
    reasons = [
        f.message.code.removeprefix("host.import_") for f in bench.host.findings(bench.index)
    ]
    assert reasons == ["unread", "unread", "not_text", "unapproved"]


def test_a_project_with_checked_in_memory_leaves_its_other_markdown_out(bench_of):
    memory = {".claude/memory/MEMORY.md": "- [CI](ci.md)", ".claude/memory/ci.md": "Slow."}
    assert set(bench_of(memory | {"Packages/lib/README.md": "x"}).index.paths()) == set(memory)


def test_a_project_loads_the_users_files_its_own_and_its_auto_memory(write, tmp_path):
    user = {"CLAUDE.md": "Be brief.", "rules/tone.md": "No emoji.", "plans/a.md": "not memory"}
    put(Path.home() / ".claude", user)
    put(tmp_path, {"CLAUDE.md": "For every project."})
    root = write(
        {
            "CLAUDE.md": "<!-- for people\n@gone.md -->\nUse tabs.\n",
            "CLAUDE.local.md": "Port 8000.",
            ".claude/rules/deep/ci.md": "---\ndescription: x\n---\nRun CI.",
            ".claude/rules/api.md": "---\npaths:\n  - src/**\n---\nValidate.",
            "src/CLAUDE.md": "Read on demand.",
            "README.md": "Not memory.",
        }
    )
    put(memory_of(root), {"MEMORY.md": "- [CI](ci.md)", "ci.md": "CI is slow."})
    bench = opened(root)
    files = loaded(bench)
    assert list(files) == [
        "@claude/CLAUDE.md",
        "@claude/rules/tone.md",
        f"@{tmp_path.name}/CLAUDE.md",
        "CLAUDE.md",
        ".claude/rules/deep/ci.md",
        "CLAUDE.local.md",
        "@memory/MEMORY.md",
    ]
    assert [(line.text, line.span.line) for line in files["CLAUDE.md"].lines] == [("Use tabs.", 3)]
    on_demand = {".claude/rules/api.md", "src/CLAUDE.md", "@memory/ci.md"}
    assert set(bench.index.paths()) == files.keys() | on_demand
    assert findings(bench) == []


def test_a_folder_of_notes_is_not_narrowed_by_a_settings_folder(bench_of):
    bench = bench_of({".claude/settings.local.json": "{}", "a.md": "x", "deep/b.md": "y"})
    assert bench.index.paths() == ["a.md", "deep/b.md"]


def test_projects_are_found_from_their_memory_folders(tmp_path, monkeypatch):
    project = put(tmp_path / "我的 專案/my-app.v2", {"CLAUDE.md": "Use tabs."})
    moved = memory_of(tmp_path / "moved")
    for memory in memory_of(project), moved:
        put(memory, {"MEMORY.md": "- a fact"})
    memory_of(tmp_path / "empty").mkdir(parents=True)
    monkeypatch.chdir(Path.home())
    assert {path for _, path in agent_workspaces()} == {project, moved}
    assert list(loaded(opened(memory_of(project)))) == ["@project/CLAUDE.md", "MEMORY.md"]
    assert list(loaded(opened(moved))) == ["MEMORY.md"]


def test_the_users_own_file_is_a_workspace_if_there_is_no_other(monkeypatch):
    user = put(Path.home() / "config", {"CLAUDE.md": "Be brief.", "plugins/x/README.md": "no"})
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(user))
    monkeypatch.chdir(Path.home())
    assert [path for _, path in agent_workspaces()] == [user]
    assert opened(user).index.paths() == ["CLAUDE.md"]


def test_worktrees_share_their_repositorys_memory(tmp_path):
    main = put(tmp_path / "main", {".git/HEAD": ""})
    tree = put(tmp_path / "tree", {".git": f"gitdir: {main}/.git/worktrees/t\n", "CLAUDE.md": "x"})
    put(memory_of(main), {"MEMORY.md": "- a fact"})
    assert "@memory/MEMORY.md" in loaded(opened(tree))


def test_settings_move_auto_memory_or_switch_it_off(write):
    put(Path.home(), {"notes/MEMORY.md": "- a fact"})
    moved = json.dumps({"autoMemoryDirectory": "~/notes"})
    root = write({"CLAUDE.md": "x", ".claude/settings.json": moved})
    assert list(loaded(opened(root))) == ["CLAUDE.md"]
    put(Path.home(), {".claude/settings.json": moved})
    write({".claude/settings.local.json": "{broken"})
    assert list(loaded(opened(root))) == ["CLAUDE.md", "@memory/MEMORY.md"]
    write({".claude/settings.local.json": '{"autoMemoryEnabled": false}'})
    assert list(loaded(opened(root))) == ["CLAUDE.md"]


def test_imports_are_followed_and_dead_ones_reported(write, bench_of):
    approve_outside_imports(write({}))
    put(Path.home(), {"shared/style.md": "Be brief.", "shared/other.md": "Not imported."})
    lines = [
        "See @docs/my\\ notes.md, and @package.json.",
        "請看 @~/shared/style.md ，謝謝",
        "Ask @alice or bob@example.md about @types/node, `@code.md` and @docs/",
        "```\n@fenced.md\n```",
        "@docs/gone.md",
    ]
    bench = bench_of(
        {"CLAUDE.md": "\n".join(lines), "docs/my notes.md": "@../CLAUDE.md", "package.json": "{}"}
    )
    names = ["CLAUDE.md", "docs/my notes.md", "package.json", "@shared/style.md"]
    assert list(loaded(bench)) == names
    assert set(bench.index.paths()) == set(names)
    assert findings(bench) == [("dangling", "CLAUDE.md:7")]


def test_imports_stop_after_four_hops(write, bench_of):
    bench = bench_of({"CLAUDE.md": "@1.md"} | {f"{n}.md": f"@{n + 1}.md" for n in range(1, 6)})
    assert findings(bench) == [("truncated", "4.md:1")]
    write({"CLAUDE.md": "@1.md @5.md", "5.md": "The end."})
    bench.files.sync()
    assert list(loaded(bench))[-1] == "5.md"
    assert findings(bench) == []


def test_only_markdown_is_imported_from_outside(write):
    private = put(Path.home(), {"private.txt": "not memory"}) / "private.txt"
    root = write({"CLAUDE.md": "@~/private.txt\n@link.md"})
    approve_outside_imports(root)
    (root / "link.md").symlink_to(private)
    bench = opened(root)
    assert bench.index.paths() == ["CLAUDE.md"]
    assert findings(bench) == [("invalid", "CLAUDE.md:1"), ("invalid", "CLAUDE.md:2")]


def test_a_linked_claude_md_loads_under_its_targets_name(write):
    root = write({"AGENTS.md": "Use tabs."})
    (root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert list(loaded(opened(root))) == ["AGENTS.md"]


def test_files_linked_from_elsewhere_load(write):
    dotfiles = put(Path.home() / "dotfiles", {"user.md": "Be brief.", "team.md": "Use tabs."})
    (Path.home() / ".claude").mkdir()
    (Path.home() / ".claude/CLAUDE.md").symlink_to(dotfiles / "user.md")
    root = write({})
    (root / "CLAUDE.md").symlink_to(dotfiles / "team.md")
    texts = {path: file.lines[0].text for path, file in loaded(opened(root)).items()}
    assert texts == {"@dotfiles/user.md": "Be brief.", "CLAUDE.md": "Use tabs."}


def test_a_rule_on_line_205_is_a_hit_that_never_loads(bench_of, cli):
    lines = ["- [CI](ci.md)", *(f"- note {n}" for n in range(2, 205)), "- Never deploy on Friday"]
    bench = bench_of({"MEMORY.md": "\n".join(lines), "ci.md": "CI is slow."})
    file = loaded(bench)["MEMORY.md"]
    assert (file.used, file.limit, file.unit) == (205, 200, "lines")
    assert file.cut == (Span("MEMORY.md", 201, 205),)
    assert bench.search("deploy Friday").fused_chunks[0].span.overlaps(file.cut[0])
    assert findings(bench) == [("truncated", "MEMORY.md:201")]
    assert "never loaded" in cli("why", "deploy", "MEMORY.md:205", "-w", bench.root).out


@pytest.mark.parametrize(("sign", "cut"), [("記", ()), ("😀", (Span("MEMORY.md", 104, 151),))])
def test_the_limit_is_in_utf16_units(bench_of, sign, cut):
    bench = bench_of({"MEMORY.md": "- [CI](ci.md)\n" + f"- {sign * 120}\n" * 150, "ci.md": "x"})
    assert loaded(bench)["MEMORY.md"].cut == cut


def test_front_matter_and_comment_blocks_do_not_count(bench_of):
    start = "---\nname: x\n---\n\n<!-- a\nb -->\n\n- [CI](ci.md)\n"
    file = loaded(bench_of({"MEMORY.md": start + "- note\n" * 200, "ci.md": "x"}))["MEMORY.md"]
    assert (file.used, file.cut) == (201, (Span("MEMORY.md", 208, 208),))


def test_a_dead_index_link_dangles_and_an_unlinked_topic_is_an_orphan(bench_of):
    bench = bench_of(
        {"MEMORY.md": "- [CI](ci.md)\n- [DB](db.md)\n", "ci.md": "Slow.", "billing.md": "Monthly."}
    )
    found = [(finding.kind, str(finding.locations[0])) for finding in bench.check()]
    assert sorted(found) == [("dangling", "MEMORY.md:2"), ("orphan", "billing.md:1")]


def test_a_topic_is_reached_by_any_chain_of_links(write):
    root = write({"CLAUDE.md": "x"})
    topics = {
        "MEMORY.md": "- [a](my%20notes.md#top)\n- [[release-rules]]\n- 詳見ci.md。另見 `筆記.md`",
        "my notes.md": "See [more](deep/more.md).",
        "deep/more.md": "x",
        "feedback_1.md": "---\nname: release_rules\n---\nx",
        "ci.md": "x",
        "筆記.md": "x",
        "island.md": "[[reef]]",
        "reef.md": "[[island]]",
    }
    put(memory_of(root), topics)
    assert findings(opened(root)) == [
        ("orphan", "@memory/island.md:1"),
        ("orphan", "@memory/reef.md:1"),
    ]


def test_auto_memory_can_be_fixed_from_its_project(write, cli):
    root = write({"CLAUDE.md": "x"})
    memory = put(memory_of(root), {"MEMORY.md": "- Port 8000\n"})
    args = "--with", "- Port 9000", "--replay", "volcano", "--json", "-w", root
    assert "Port 9000" in cli("fix", "@memory/MEMORY.md:1", *args).json["replay"]["after"]
    assert (memory / "MEMORY.md").read_text() == "- Port 9000\n"
    assert (
        "@memory/MEMORY.md: 1 of 200 lines, 199 to spare" in cli("host", "status", "-w", root).out
    )
