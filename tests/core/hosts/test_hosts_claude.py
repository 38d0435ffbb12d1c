"""Claude Code: instructions, imports and auto memory."""

import json
import re
from pathlib import Path

import pytest

from memlens_core.hosts import agent_workspaces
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


def test_imports_are_followed_and_dead_ones_reported(bench_of):
    put(Path.home(), {"shared/style.md": "Be brief.", "shared/other.md": "Not imported."})
    lines = [
        "See @docs/my\\ notes.md, and @package.json.",
        "請看 @~/shared/style.md，謝謝",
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


def test_imports_stop_after_five_hops(write, bench_of):
    bench = bench_of({"CLAUDE.md": "@1.md"} | {f"{n}.md": f"@{n + 1}.md" for n in range(1, 7)})
    assert list(loaded(bench))[-1] == "5.md"
    assert findings(bench) == [("truncated", "5.md:1")]
    write({"CLAUDE.md": "@1.md @5.md", "6.md": "The end."})
    bench.files.sync()
    assert list(loaded(bench))[-1] == "6.md"
    assert findings(bench) == []


def test_only_markdown_is_imported_from_outside(write):
    private = put(Path.home(), {"private.txt": "not memory"}) / "private.txt"
    root = write({"CLAUDE.md": "@~/private.txt\n@link.md"})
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


@pytest.mark.parametrize(("count", "cut"), [(100, (Span("MEMORY.md", 84, 101),)), (80, ())])
def test_chinese_meets_the_byte_limit_first(bench_of, count, cut):
    bench = bench_of({"MEMORY.md": "- [CI](ci.md)\n" + f"- {'記' * 100}\n" * count, "ci.md": "x"})
    file = loaded(bench)["MEMORY.md"]
    assert (file.limit, file.unit, file.cut) == (25_000, "bytes", cut)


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
