"""Codex, Gemini CLI, Hermes, nanobot and Letta Code, and telling all the hosts apart."""

import json
from pathlib import Path

import pytest

from memlens_core.hosts import agent_workspaces
from memlens_core.model import Span
from open_workbench import OpenWorkbench

ENTRIES = "Port is 7311.\n§\nTests take long.\n§\nUses zsh."


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def opened(folder):
    bench = OpenWorkbench(folder)
    bench.files.sync()
    return bench


def loaded(bench):
    return {file.path: file for file in bench.agent.always_loaded()}


def codes(bench):
    return [finding.message.code for finding in bench.host.findings(bench.index)]


@pytest.mark.parametrize(
    ("names", "host"),
    [
        ("SOUL.md MEMORY.md CLAUDE.md", "openclaw"),
        ("AGENTS.md USER.md MEMORY.md", "openclaw"),
        ("AGENTS.md MEMORY.md memory/2026-03-01.md", "openclaw"),
        ("SOUL.md IDENTITY.md memory/MEMORY.md", "openclaw"),
        ("CLAUDE.md AGENTS.md USER.md memory/a.md", "claude-code"),
        ("CLAUDE.md AGENTS.md GEMINI.md .codex/config.toml", "claude-code"),
        ("AGENTS.md .codex/config.toml .claude/settings.json memory/a.md", "codex"),
        ("AGENTS.override.md", "codex"),
        ("memory_summary.md MEMORY.md", "codex"),
        ("GEMINI.md AGENTS.md", "gemini"),
        ("SOUL.md memories/MEMORY.md", "hermes"),
        ("AGENTS.md SOUL.md USER.md memory/MEMORY.md", "nanobot"),
        ("system/persona.md notes.md", "letta"),
        ("AGENTS.md", ""),
        ("AGENTS.md memory/a.md", ""),
        ("MEMORY.md USER.md", ""),
        ("MEMORY.md memory/2026-03-02.md", ""),
        ("system/design.md memories/MEMORY.md", ""),
    ],
)
def test_a_folder_is_known_by_its_files(bench_of, names, host):
    bench = bench_of(dict.fromkeys(names.split(), "- a fact"))
    assert bench.agent.name == host
    assert bool(loaded(bench)) == bool(host)


@pytest.mark.parametrize(("folder", "host"), [(".codex", "codex"), (".claude", "claude-code")])
def test_a_lone_agents_md_belongs_to_the_agent_on_this_machine(write, monkeypatch, folder, host):
    (Path.home() / folder).mkdir()
    monkeypatch.chdir(root := write({"AGENTS.md": "Use tabs."}))
    assert opened(root).agent.name == host
    assert [path for _, path in agent_workspaces()] == [root]


@pytest.mark.parametrize("host", ["codex", "gemini", "hermes", "nanobot", "letta"])
@pytest.mark.parametrize("language", ["en", "zh-Hant"])
def test_any_host_can_be_named(write, cli, monkeypatch, host, language):
    root = write({"memlens.toml": f'host = "{host}"', "SOUL.md": "x"})
    assert cli("host", "status", "--json", "-w", root).json["host"] == host
    monkeypatch.setenv("MEMLENS_LANG", language)
    shown = cli("host", "status", "-w", root).out
    assert shown and "host." not in shown


def test_each_agents_own_folder_is_found_whatever_its_config_holds(tmp_path):
    project = put(tmp_path / "app", {"a.py": ""})
    home = put(
        Path.home(),
        {
            ".codex/AGENTS.md": "x",
            ".codex/config.toml": "[broken",
            ".gemini/projects.json": json.dumps({"projects": {str(project): "app"}}),
            ".gemini/settings.json": '{"context": []}',
            ".gemini/tmp/app/memory/MEMORY.md": "x",
            ".hermes/config.yaml": "memory: [",
            ".hermes/memories/USER.md": "x",
            ".hermes/profiles/work/memories/USER.md": "x",
            ".nanobot/config.json": '{"agents": {"defaults": {"workspace": "~/bot"}}}',
            "bot/SOUL.md": "x",
            ".letta/agents/a1/memory/system/style.md": "x",
        },
    )
    benches = {path: opened(path) for _, path in agent_workspaces()}
    assert {path: (b.agent.name, *loaded(b)) for path, b in benches.items()} == {
        home / ".codex": ("codex", "AGENTS.md"),
        project: ("gemini", "@memory/MEMORY.md"),
        home / ".hermes/memories": ("hermes", "USER.md"),
        home / ".hermes/profiles/work/memories": ("hermes", "USER.md"),
        home / "bot": ("nanobot", "SOUL.md"),
        home / ".letta/agents/a1/memory": ("letta", "system/style.md"),
    }


def test_codex_shares_32_kib_among_the_projects_files(write):
    put(Path.home(), {".codex/AGENTS.md": "Not counted.\n" * 3000})
    line = "記" * 33 + "\n"  # 100 bytes
    files = {"AGENTS.md": line * 300, "s/AGENTS.override.md": line * 40, "s/AGENTS.md": "x"}
    bench = opened(write(files | {".git/HEAD": "", "s/README.md": "x"}) / "s")
    assert {path: file.cut for path, file in loaded(bench).items()} == {
        "@codex/AGENTS.md": (),
        "@project/AGENTS.md": (),
        "AGENTS.override.md": (Span("AGENTS.override.md", 28, 40),),
    }
    assert codes(bench) == ["host.truncated"]
    assert "README.md" not in bench.index.paths()


def test_codex_heeds_a_projects_settings_once_it_is_trusted(write):
    root = write({"AGENTS.md": "one\ntwo\n", ".codex/config.toml": "project_doc_max_bytes = 4"})
    assert not loaded(opened(root))["AGENTS.md"].cut
    put(Path.home(), {".codex/config.toml": f"projects.'{root}'.trust_level = 'trusted'"})
    assert loaded(opened(root))["AGENTS.md"].cut == (Span.at("AGENTS.md", 2),)


def test_codexs_summary_loads_if_switched_on_and_loses_its_middle():
    summary = {"memories/memory_summary.md": ("x" * 99 + "\n") * 120, "memories/MEMORY.md": "x"}
    home = put(Path.home() / ".codex", summary)
    assert loaded(bench := opened(home)) == {} and set(bench.index.paths()) == set(summary)
    put(home, {"config.toml": "features.memories = true"})
    [file] = loaded(opened(home)).values()
    assert [(span.line, span.end_line) for span in file.cut] == [(51, 70)]


def test_gemini_loads_from_the_repositorys_top_and_imports_within_it(write, tmp_path):
    put(tmp_path, {"GEMINI.md": "Above the repository.", "user/.gemini/GEMINI.md": "Be brief."})
    root = write(
        {
            ".git/HEAD": "",
            "GEMINI.md": "@a.md @../GEMINI.md `see @b.md too`",
            "a.md": "@GEMINI.md",
            "b.md": "x",
            "s/GEMINI.md": "x",
        }
    )
    names = ["@gemini/GEMINI.md", "@project/GEMINI.md", "@project/a.md", "GEMINI.md"]
    assert list(loaded(opened(root / "s"))) == names


def test_a_full_hermes_list_loads_whole_and_is_reported():
    home = put(Path.home() / ".hermes", {"SOUL.md": "x", "hermes-agent/README.md": "x"})
    put(home, {"memories/MEMORY.md": ENTRIES, "memories/USER.md": "記" * 1376})
    bench = opened(home / "memories")
    assert {path: (file.limit, file.cut) for path, file in loaded(bench).items()} == {
        "@hermes/SOUL.md": (None, ()),
        "MEMORY.md": (2200, ()),
        "USER.md": (1375, ()),
    }
    assert codes(bench) == ["host.full"]
    put(home, {"config.yaml": "memory:\n  user_char_limit: 2000\n  memory_enabled: false"})
    bench = opened(home)
    assert (list(loaded(bench)), codes(bench)) == (["SOUL.md", "memories/USER.md"], [])
    assert "hermes-agent/README.md" not in bench.index.paths()


@pytest.mark.parametrize(
    ("before", "lines", "after"),
    [
        ("a\n§\nb\n§\nc", "1", "b\n§\nc"),
        ("a\n§\nb\n§\nc", "3", "a\n§\nc"),
        ("a\n§\nb\n§\nc", "5", "a\n§\nb\n"),
        ("a\n§\nb\n§\nc", "3-4", "a\n§\nc"),
        ("a\n§\nb\n§\nc", "3-5", "a\n"),
        ("a\r\n§\r\nb\r\nmore\r\n", "3", "a\r\n§\r\nmore\r\n"),
    ],
)
def test_a_deleted_entry_takes_its_separator_and_comes_back_with_it(
    write, cli, before, lines, after
):
    root = put(write({}), {"MEMORY.md": before})
    cli("fix", f"MEMORY.md:{lines}", "--delete", "-w", root)
    assert (root / "MEMORY.md").read_bytes() == after.encode()
    cli("undo", "-w", root)
    assert (root / "MEMORY.md").read_bytes() == before.encode()


@pytest.mark.parametrize(
    ("before", "line", "text", "after"),
    [
        ("a\n§\nb", 3, "new", "a\n§\nb\n§\nnew"),
        ("a\r\n§\r\nb", 1, "new", "a\r\n§\r\nnew\r\n§\r\nb"),
        ("a\n§\nb", 2, "new", "a\n§\nnew\n§\nb"),
        ("a\n§\nb", 0, "new", "new\n§\na\n§\nb"),
        ("only", 1, "new", "only\n§\nnew"),
        ("a", 1, "§\nnew", "a\n§\nnew"),
        ("a\nmore", 1, "new", "a\nnew\nmore"),
        ("a\n§\nb", 1, "  new", "a\n  new\n§\nb"),
    ],
)
def test_a_line_added_for_hermes_is_an_entry_of_its_own(write, cli, before, line, text, after):
    root = put(write({}), {"MEMORY.md": before, "USER.md": ENTRIES, "SOUL.md": "Kind."})
    for name in (f"MEMORY.md:{line}", "SOUL.md:1"):
        assert cli("fix", name, "--insert-after", text, "-w", root).code == 0
    assert (root / "MEMORY.md").read_bytes() == after.encode()
    assert (root / "SOUL.md").read_bytes() == f"Kind.\n{text}".encode()


def test_nanobot_has_no_limit(bench_of):
    bench = bench_of({"SOUL.md": "x", "memory/MEMORY.md": "- a fact\n" * 4000, "TOOLS.md": "x"})
    assert (list(loaded(bench)), codes(bench)) == (["SOUL.md", "memory/MEMORY.md"], [])


def test_letta_loads_the_core_files_of_either_layout():
    files = {"system/a/b.md": "---\ndescription: d\n---\nBody.", "style.md": "x", "notes/c.md": "x"}
    root = put(Path.home() / ".letta/agents/a1/memory", files)
    [file] = loaded(opened(root)).values()
    assert [(line.text, line.span) for line in file.lines] == [
        ("Body.", Span.at("system/a/b.md", 4))
    ]
    assert list(loaded(opened(put(root, {"MEMORY.md": "x"})))) == ["MEMORY.md", "style.md"]


@pytest.mark.parametrize("sign", ["CLAUDE.md", "GEMINI.md", "SOUL.md", "MEMORY.md", "notes.md"])
def test_a_memory_bank_and_memsearchs_notes_are_memory_with_any_host(bench_of, sign):
    files = dict.fromkeys([sign, "memory-bank/a.md", ".memsearch/memory/2026-03-01.md"], "- x")
    assert set(bench_of(files).index.paths()) == set(files)


def test_codex_merges_settings_deeply_and_skips_an_untrusted_project(write):
    root = write({"AGENTS.md": "- Ours.\n", ".codex/config.toml": "features.undo = false\n"})
    config = 'features.memories = true\nmemories.version = "v2"\nprojects.{}.trust_level = "{}"\n'
    for trust, own in ("trusted", ["AGENTS.md"]), ("untrusted", []):
        files = {"config.toml": config.format(json.dumps(str(root)), trust)}
        put(Path.home() / ".codex", files | {"memories_v2/memory_summary.md": "v1\n- Known.\n"})
        assert list(loaded(opened(root))) == ["@memory/memory_summary.md", *own]


def test_geminis_settings_may_have_comments(write):
    settings = '{\n  // ours\n  "context": {"fileName": "TEAM.md"}\n}'
    root = write({".gemini/settings.json": settings, "TEAM.md": "- Ours.\n"})
    assert list(loaded(opened(root))) == ["TEAM.md"]


def test_nanobot_loads_the_skills_that_say_always(write):
    fronts = {"a": "always: true", "b": 'metadata: {"nanobot":{"always":true}}', "c": "always: no"}
    skills = {f"skills/{n}/SKILL.md": f"---\n{front}\n---\nDo it.\n" for n, front in fronts.items()}
    root = write(skills | {"SOUL.md": "Kind.\n", "memory/MEMORY.md": "- Known.\n"})
    assert list(loaded(opened(root)))[2:] == ["skills/a/SKILL.md", "skills/b/SKILL.md"]


def test_lettas_home_can_move_and_its_local_agents_have_the_newer_layout(tmp_path, monkeypatch):
    monkeypatch.setenv("LETTA_CONFIG_DIR", str(tmp_path / "letta"))
    root = put(tmp_path / "letta/lc-local-backend/memfs/a/memory", {"MEMORY.md": "- Known.\n"})
    assert root in [path for _, path in agent_workspaces()]
    assert list(loaded(opened(root))) == ["MEMORY.md"]
