"""Finding OpenClaw, and what it always loads."""

import json
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from fake_openclaw import FakeOpenClaw
from memlens_core.hosts import agent_workspaces, survey
from memlens_core.hosts.openclaw.extra_loads import at_startup
from memlens_core.model import Span
from open_workbench import OpenWorkbench


def at_home(files):
    for name, text in files.items():
        (Path.home() / name).parent.mkdir(parents=True, exist_ok=True)
        (Path.home() / name).write_text(text, "utf-8")


def found():
    return {label: path.relative_to(Path.home()).as_posix() for label, path in agent_workspaces()}


def facts(count):
    return "".join(f"- fact {number:04} about the house\n" for number in range(1, count + 1))


def loaded(bench):
    return {file.path: file for file in bench.host.always_loaded(bench.index)}


@pytest.mark.parametrize(
    ("origin", "kept"), [(None, [1, 5]), ("git@Example.com:me/app.git", [1, 2, 3, 5])]
)
def test_an_entry_of_another_project_takes_room_but_does_not_load(bench_of, origin, kept):
    lines = [
        "- For all.",
        "- For the app. <!-- project: EXAMPLE.com/me/app -->",
        "  It goes on.",
        "- For two. <!-- project: example.com/me/app; example.com/me/lib -->",
        "## Next",
    ]
    git = {".git/config": f'[remote "origin"]\n\turl = {origin}\n'} if origin else {}
    file = loaded(bench_of({"SOUL.md": "x", "MEMORY.md": "\n".join(lines)} | git))["MEMORY.md"]
    assert [line.span.line for line in file.lines] == kept
    assert (file.used, file.cut) == (len("\n".join(lines)), ())


def test_status_lists_the_entries_that_a_trigger_loads(write, cli):
    root = write({"SOUL.md": "x", "MEMORY.md": "- Plain.\n- Use ssh. <!-- trigger: git, push -->"})
    [entry] = cli("host", "status", "--json", "-w", root).json["sometimes_loaded"]
    assert (entry["path"], entry["line"]) == ("MEMORY.md", 2)
    assert (
        "MEMORY.md:2: when a message is about “git, push”" in cli("host", "status", "-w", root).out
    )


@pytest.mark.parametrize("active", [True, False])
def test_a_trigger_loads_a_line_that_the_cut_loses_if_active_memory_is_on(write, cli, active):
    filler = "- A line of no interest.\n"
    memory = filler * 700 + "- Use ssh. <!-- trigger: push -->\n" + filler * 700
    plugins = {"entries": {"active-memory": {"enabled": active, "config": {"agents": ["main"]}}}}
    FakeOpenClaw(root := write({"MEMORY.md": memory}), config={"plugins": plugins})
    why = cli("why", "dinner", "MEMORY.md:701", "--semantic=off", "-w", root).out
    assert ("when a message is about “push”" in why, "never load" in why) == (active, not active)
    assert (
        "The exception is MEMORY.md:701" in " ".join(cli("check", "-w", root).out.split())
    ) == active


def test_a_new_session_starts_with_the_top_of_two_days_notes(bench_of):
    names = [f"memory/2026-03-0{day}.md" for day in ("3", "2", "2-trip", "1")]
    index = bench_of(dict.fromkeys(names, ("x" * 99 + "\n") * 20)).index

    def spans(**options):
        return [extra_load.span for extra_load in at_startup(index, options, date(2026, 3, 3))]

    assert spans() == [Span(names[0], 1, 12), Span(names[1], 1, 12), Span(names[2], 1, 2)]
    assert spans(dailyMemoryDays=1, maxFileChars=250) == [Span(names[0], 1, 3)]
    assert spans(enabled=False) == []


@pytest.mark.parametrize(("value", "host"), [("none", ""), ("claude-code", "claude-code")])
def test_the_setting_overrules_the_files(bench_of, value, host):
    assert bench_of({"SOUL.md": "kind", "memlens.toml": f'host = "{value}"'}).host.name == host


def test_an_unknown_host_is_refused(write, cli):
    result = cli("index", "-w", write({"memlens.toml": 'host = "clawd"'}))
    assert result.code == 2
    assert "clawd" in result.err and "claude-code" in result.err


def test_with_no_agent_nothing_of_a_host_is_imported(write):
    code = "import sys, memlens_core; memlens_core.Workbench(sys.argv[1]); print(*sys.modules)"
    run = [sys.executable, "-c", code, write({"MEMORY.md": "- a fact"})]
    modules = set(subprocess.run(run, capture_output=True, text=True, check=True).stdout.split())
    assert "memlens_core.hosts" in modules
    assert not modules & {"json5", "memlens_core.hosts.openclaw.agent"}


def test_profiles_rosters_includes_and_variables(monkeypatch):
    monkeypatch.setenv("KITCHEN", "kitchen")
    at_home(
        {
            ".openclaw/openclaw.json": "// mine\n{agents: {$include: './more/agents.json5'},}",
            ".openclaw/more/agents.json5": """{entries: {
                boss: {default: true}, cook: {workspace: "~/${KITCHEN}"}, "Night Owl": {}, gone: {},
            }}""",
            ".openclaw/workspace/SOUL.md": "",
            ".openclaw/workspace-night-owl/SOUL.md": "",
            "kitchen/SOUL.md": "",
            ".openclaw-work/workspace/SOUL.md": "",
            ".openclaw-old/openclaw.json": '{"agents": {"list": [{"id": "a"}, {"id": "b"}]}}',
            ".openclaw/workspace-old/SOUL.md": "",
            ".openclaw-old/workspace-b/SOUL.md": "",
        }
    )
    assert found() == {
        "OpenClaw · boss": ".openclaw/workspace",
        "OpenClaw · cook": "kitchen",
        "OpenClaw · night-owl": ".openclaw/workspace-night-owl",
        "OpenClaw · old · a": ".openclaw/workspace-old",
        "OpenClaw · old · b": ".openclaw-old/workspace-b",
        "OpenClaw · work · main": ".openclaw-work/workspace",
    }
    assert [p.path.name for p in survey().places if p.role == "workspace" and not p.found] == [
        "workspace-gone"
    ]


def test_the_environment_moves_state_config_and_workspace(monkeypatch):
    shared = {"agents": {"defaults": {"workspace": "~/all"}, "entries": {"a": {}, "b": {}}}}
    at_home({"state/workspace/x": "", "desk/x": "", "all/b/x": "", "c.json": json.dumps(shared)})
    assert found() == {}
    monkeypatch.setenv("OPENCLAW_STATE_DIR", "~/state")
    assert found() == {"OpenClaw · main": "state/workspace"}
    monkeypatch.setenv("OPENCLAW_WORKSPACE_DIR", "~/desk")
    assert found() == {"OpenClaw · main": "desk"}
    monkeypatch.setenv("OPENCLAW_CONFIG_PATH", "~/c.json")
    assert found() == {"OpenClaw · b": "all/b"}


@pytest.mark.parametrize(
    "config", ["{agents: ", "[]", "", '{"$include": "openclaw.json"}', '{"$include": "gone"}']
)
def test_a_broken_config_is_reported_and_the_defaults_hold(cli, config):
    at_home({".openclaw/openclaw.json": config, ".openclaw/workspace/MEMORY.md": "- a fact"})
    status = cli("host", "status", "--json")
    assert (status.code, status.json["host"]) == (0, "openclaw")
    assert "openclaw.json cannot be read" in status.json["problems"][0]
    assert "openclaw.json cannot be read" in cli("check").out


def test_values_of_the_wrong_kind_are_ignored(write, bench_of):
    search = {"extraPaths": [3, None, {"path": 1}, "", "a\0b"], "enabled": "yes"}
    FakeOpenClaw(
        write({}), config={"memory": {"search": search}}, defaults={"bootstrapMaxChars": "x"}
    )
    assert loaded(bench_of({"MEMORY.md": "- a fact"}))["MEMORY.md"].limit == 20_000


def test_status_says_where_it_looked_when_there_is_nothing(cli, monkeypatch):
    monkeypatch.chdir(Path.home())
    result = cli("host", "status")
    assert result.code == 0
    assert f"{Path.home() / '.openclaw'} (not found)" in result.out
    assert f"{Path.home() / '.claude'} (not found)" in result.out


def test_extra_paths_become_narrow_roots(write, bench_of):
    names = "team/run/a.md", "team/ops/b.md", "team/c.md", "team/run/d.txt", "one.md", "other.md"
    at_home(dict.fromkeys(names, "- shared"))
    extra = [{"path": "~/team", "pattern": "{run,ops}/**"}, "~/one.md", "docs", "~/missing"]
    FakeOpenClaw(write({}), config={"memory": {"search": {"extraPaths": extra}}})
    bench = bench_of(dict.fromkeys(["MEMORY.md", "docs/x.md", "cloned/README.md"], "- own"))
    assert bench.index.paths() == [
        "@team/ops/b.md",
        "@team/run/a.md",
        "@user/one.md",
        "MEMORY.md",
        "docs/x.md",
    ]


def test_files_load_in_order_with_a_span_for_each_line(bench_of):
    names = "MEMORY.md", "USER.md", "TOOLS.md", "IDENTITY.md", "SOUL.md", "AGENTS.md"
    bench = bench_of({name: f"# {name}\r\n\r\n- 🍜\r\n" for name in names})
    files = loaded(bench)
    assert list(files) == ["AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "MEMORY.md"]
    user = files["USER.md"]
    assert [(line.text, line.span.line) for line in user.lines] == [
        ("# USER.md", 1),
        ("", 2),
        ("- 🍜", 3),
    ]
    assert (user.used, user.limit, user.cut) == (17, 4000, ())
    assert bench.host.total(bench.index) == (sum(file.used for file in files.values()), 60_000)
    assert bench.host.findings(bench.index) == []


def test_a_long_file_loses_its_middle(bench_of, cli):
    bench = bench_of({"SOUL.md": "kind", "MEMORY.md": facts(1000)})
    (cut,) = loaded(bench)["MEMORY.md"].cut
    assert (cut.line, cut.end_line) == (533, 823)
    (finding,) = bench.host.findings(bench.index)
    assert (finding.kind, finding.locations) == ("truncated", (cut,))
    whole = bench.prompt("volcano").whole
    assert "fact 0532" in whole and "fact 0824" in whole and "fact 0700" not in whole
    assert "never loaded" in cli("why", "volcano", "MEMORY.md:700", "-w", bench.root).out


def test_agents_md_keeps_the_rules_of_its_middle(bench_of):
    text = "just prose here\n" * 1000 + "\n嚴禁刪除備份\n\n" + "just prose here\n" * 1000
    file = loaded(bench_of({"SOUL.md": "kind", "AGENTS.md": text}))["AGENTS.md"]
    assert ("嚴禁刪除備份", Span.at("AGENTS.md", 1002)) in [(x.text, x.span) for x in file.lines]
    assert [(span.line, span.end_line) for span in file.cut] == [(563, 1000), (1004, 1816)]


def test_configured_limits_can_crowd_a_file_out(write, bench_of):
    FakeOpenClaw(write({}), defaults={"bootstrapMaxChars": 500, "bootstrapTotalMaxChars": 900})
    bench = bench_of({"AGENTS.md": facts(17), "SOUL.md": facts(50), "MEMORY.md": facts(2)})
    files = loaded(bench)
    assert [file.limit for file in files.values()] == [500, 425, 0]
    assert (files["MEMORY.md"].lines, files["MEMORY.md"].cut) == ((), (Span("MEMORY.md", 1, 2),))
    assert "host.crowded_out" in [f.message.code for f in bench.host.findings(bench.index)]


def test_injection_can_be_switched_off(write, bench_of):
    FakeOpenClaw(write({}), defaults={"contextInjection": "never"})
    assert loaded(bench_of({"MEMORY.md": facts(2)})) == {}


def test_the_march_release_has_other_files_and_limits(write, bench_of):
    FakeOpenClaw(write({}), "march").index()
    bench = bench_of({"memory.md": facts(1000), "TOOLS.md": "a saw", "USER.md": facts(200)})
    files = loaded(bench)
    assert list(files) == ["TOOLS.md", "USER.md", "memory.md"]
    assert (files["USER.md"].cut, files["memory.md"].cut) == ((), (Span("memory.md", 501, 858),))
    assert bench.host.total(bench.index)[1] == 150_000


def test_a_dry_run_shows_in_what_is_loaded(write, cli):
    root = write({"SOUL.md": "kind", "MEMORY.md": "- likes beef\n"})
    args = "--with", "- likes fish", "--replay", "volcano", "--dry-run", "--json"
    replay = cli("fix", "MEMORY.md:1", *args, "-w", root).json["replay"]
    assert "likes beef" in replay["before"]
    assert "likes fish" in replay["after"] and "beef" not in replay["after"]


PROMOTED = """## Promoted From Short-Term Memory (2026-04-20)

<!-- openclaw-memory-promotion:memory:memory/2026-03-02.md:4:5 -->
- Ming likes beef. [score=0.812 signals=3 recalls=3 avg=0.640 source=memory/2026-03-02.md:4-5]
- Written by hand.
<!-- openclaw-memory-promotion:memory:claim:5f2a -->
- Hua swims. Source: memory/2026-03-05-pool.md#L2-L2 <!-- importance: 5 -->
<!-- openclaw-memory-promotion:memory:memory/2026-03-09.md:7:7 -->
- Tidied, with its score removed.
"""


def test_a_promoted_line_is_dated_by_its_origin_and_leads_to_it(bench_of):
    bench = bench_of({"SOUL.md": "kind", "MEMORY.md": PROMOTED})
    spans = [Span.at("MEMORY.md", line) for line in (4, 5, 7, 9)]
    assert [bench.index.passage_at(span).date for span in spans[:2]] == ["2026-03-02", "2026-04-20"]
    assert [bench.host.origin(bench.index, span) for span in spans] == [
        Span("memory/2026-03-02.md", 4, 5),
        None,
        Span("memory/2026-03-05-pool.md", 2, 2),
        Span("memory/2026-03-09.md", 7, 7),
    ]
    assert bench.host.origin(bench.index, Span("MEMORY.md", 5, 6)) is None


def test_only_dated_notes_can_be_promoted_and_only_while_it_dreams(write):
    notes = ["memory/2026-03-02.md", "memory/trips/2026-03-02-kyoto.md"]
    others = ["MEMORY.md", "memory/food.md", "memory/dreaming/deep/2026-03-02.md"]
    spans = [Span.at(path, 1) for path in notes + others]
    root = write({})
    FakeOpenClaw(root)
    assert [span.path for span in OpenWorkbench(root).host.promotable(spans)] == notes
    off = {"entries": {"memory-core": {"config": {"dreaming": {"enabled": False}}}}}
    FakeOpenClaw(root, config={"plugins": off})
    assert OpenWorkbench(root).host.promotable(spans) == []
