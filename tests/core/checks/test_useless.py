"""Memory that can never help, and the instruction files of a project's other agents."""

import pytest

from transcripts import Session

BRIEF = {"CLAUDE.md": "- Be brief.\n"}
RULES = """# Rules
- Install with pnpm.
- Format first.
- Use port 7410.
- Name tests well.
- Be brief.
"""


def places(findings):
    return [str(span) for finding in findings for span in finding.locations]


def apply_findings(cli, root):
    proposal = cli("check", "--propose", "-w", root, "--json").json["proposal"]
    done = cli("apply", proposal, "--semantic=off", "-w", root)
    assert done.code == 0, done.err


def test_each_instruction_file_is_memory_and_says_who_loads_it(write, cli):
    agents = {
        "CLAUDE.md": ["Claude Code", "Gemini CLI"],
        "app/AGENTS.md": ["Codex", "Cursor", "Copilot", "Cline", "Windsurf"],
        ".cursor/rules/a.mdc": ["Cursor"],
        ".github/instructions/a.instructions.md": ["Copilot"],
        ".clinerules/a.md": ["Cline"],
        ".windsurf/rules/a.md": ["Windsurf"],
        ".claude/agent-memory/reviewer/MEMORY.md": ["Claude Code · reviewer"],
    }
    others = ("README.md", ".clinerules/hooks/run", ".claude/worktrees/w/CLAUDE.md")
    root = write({name: f"- Cents in {name}.\n" for name in (*agents, *others)})
    (root / "GEMINI.md").symlink_to("CLAUDE.md")
    status = cli("host", "status", "-w", root, "--json").json
    assert {own["path"]: own["agents"] for own in status["instructions"]} == agents
    assert [file["path"] for file in status["always_loaded"]] == ["CLAUDE.md"]
    hits = cli("search", "cents", "--semantic=off", "-w", root, "--json").json["keyword_chunks"]
    assert {hit["path"] for hit in hits} == agents.keys()


def test_a_fix_reaches_the_twins(write, cli):
    root = write(dict.fromkeys(("CLAUDE.md", "AGENTS.md", ".cursorrules"), RULES))
    fix = "fix", "CLAUDE.md:4", "--with", "- Use port 7520.", "--semantic=off"
    copies = cli(*fix, "-w", root, "--json").json["copies"]
    assert {copy["path"] for copy in copies} == {"AGENTS.md", ".cursorrules"}


@pytest.mark.parametrize(
    ("twin", "expected"),
    [
        (RULES.replace("7410", "7520"), ["AGENTS.md:4", "CLAUDE.md:4"]),
        (RULES + "- Sign commits.\n", ["AGENTS.md:7"]),
        (RULES.replace("Rules", "Guide").replace("first", "**first**"), []),
        (f"<!-- generated -->\n---\npaths:\n  - src/**\n---\n{RULES}", []),
        (RULES.replace("Format first", "Run `/format` first"), []),
        (RULES + "## For Codex\n- Ask for the network.\n", []),
        ("- Install with pnpm.\n- Something else.\n", []),
    ],
)
def test_twins_that_have_drifted(found, twin, expected):
    files = {"CLAUDE.md": RULES, "AGENTS.md": twin, "app/AGENTS.md": RULES + "- Its own.\n"}
    assert places(found("drift", files)) == expected


@pytest.mark.parametrize(("text", "count"), [("AGENTS.md", 1), ("@AGENTS.md", 0), ("Hello", 0)])
def test_a_link_that_was_checked_out_as_text(found, text, count):
    assert len(found("invalid", {"CLAUDE.md": text, "AGENTS.md": RULES})) == count


@pytest.mark.parametrize(
    ("name", "front", "is_dead"),
    [
        (".claude/rules/a.md", 'paths:\n  - "billing/*.py"  # money\n  - docs/**', True),
        (".claude/rules/a.md", "paths: [docs/**, '**/*.{ts,py}']", False),
        (".claude/rules/a.md", "paths: *.PY", False),
        (".claude/rules/a.md", "paths: billing/**", False),
        (".claude/rules/a.md", "paths: dist/**/*.js", False),
        (".claude/rules/a.md", "paths: app/[id]/*.ts", False),
        (".claude/rules/a.md", "globs: *.rs", False),
        ("server/.claude/rules/a.md", "paths: billing/*.py", False),
        (".cursor/rules/a.mdc", "globs: web/**/*.py, *.go\nalwaysApply: false", True),
        (".cursor/rules/a.mdc", "globs: .py", True),
        (".cursor/rules/a.mdc", "globs: app/**/*.rb", False),
        (".cursor/rules/a.mdc", "globs: *.rs\nalwaysApply: true", False),
        (".cursor/rules/a.mdc", "globs:\nalwaysApply: false", False),
        (".github/instructions/a.instructions.md", 'applyTo: "billing/*.py"', False),
        (".github/instructions/a.instructions.md", 'applyTo: "web/**"', True),
    ],
)
def test_a_rule_whose_paths_match_nothing(bench_of, name, front, is_dead):
    files = BRIEF | {name: f"---\n{front}\n---\n- Whole cents.\n", "server/billing/tax.py": ""}
    assert places(bench_of(files).check()) == [f"{name}:2"] * is_dead


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("Rates are in `tax_table.py`.", 1),
        ("Rates are in `billing/old/rates.py`.", 1),
        ("Each package has a `main.py`.", 0),
        ("Use snake case, as in `tax_table.py`.", 0),
        ("Module X is written to `billing/X.py`.", 0),
        ("The gateway has `gateway/rates.py`.", 0),
        ("Rates are in `TaxTable.java`.", 0),
    ],
)
def test_a_source_file_that_the_project_has_nowhere(found, line, count):
    files = {"a/billing/x.txt": "", "one.py": "", "two.py": ""}
    text = (
        f"# Code\n- See `one.py` and `two.py`.\n- {line}\n# Backend\n- It has `their_rates.py`.\n"
    )
    assert len(found("dangling", files | {"CLAUDE.md": text})) == count


def test_merge_markers_but_not_a_heading_or_an_example(found):
    conflict = "<<<<<<< HEAD\n- With Petra.\n=======\n- In the shed.\n>>>>>>> origin/main\n"
    files = {"MEMORY.md": f"Home\n=======\n\n{conflict}", "memory/git.md": f"```\n{conflict}```\n"}
    (finding,) = found("invalid", files)
    assert (str(finding.locations[0]), finding.locations[0].end_line) == ("MEMORY.md:4", 8)


@pytest.mark.parametrize(
    "copy",
    [
        "CLAUDE.sync-conflict-20260102-030405-ABCDEFG.md",
        "CLAUDE (Ana's conflicted copy 2026-01-02).md",
    ],
)
def test_a_sync_services_copy(found, copy):
    (finding,) = found("invalid", BRIEF | {copy: "- Be long.\n", "CLAUDE (old).md": ""})
    assert (finding.message.params["copy"], places([finding])) == (copy, ["CLAUDE.md:1"])


def test_dreamings_scaffolding_goes_in_one_review(write, cli):
    def promoted(*entries):
        return "## Promoted From Short-Term Memory (2026-11-03)\n" + "".join(
            f"<!-- openclaw-memory-promotion:memory:memory/a.md:{len(text)}:{end} -->\n"
            f"- {text} [score=0.840 recalls=0 avg=0.620 source=memory/a.md:1-{end}]\n"
            for text, end in entries
        )

    facts = (
        ("User: I moved to Tainan.", 1),
        ("All 220 are sorted. Layout:", 1),
        ("## Bees - They stand behind the orchard.", 2),
    )
    junk = (
        ("Candidate: One moment. - confidence: 0.00 - evidence: memory/.dreams/a.txt:1-1", 1),
        ('User: Conversation info (untrusted metadata): { "message_id": "881" }', 1),
        ("## Bees", 1),
        ("**目前狀態**：", 1),
    )
    root = write({"SOUL.md": "- Be kind.\n", "MEMORY.md": promoted(*junk[:2], *facts, *junk[2:])})
    apply_findings(cli, root)
    assert (root / "MEMORY.md").read_text("utf-8") == promoted(*facts)


def remember(session, files):
    (folder := session.file.parent / "memory").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.mark.parametrize("has_new_memory", [False, True])
def test_memory_that_a_move_left_behind_is_brought_along(write, cli, has_new_memory):
    root = write(BRIEF)
    was = root.parent / "old" / root.name
    files = {
        "MEMORY.md": "- [Glaze](glaze.md)\n",
        "glaze.md": "---\nname: glaze\n---\n\nIn grams.\n",
    }
    old = remember(Session(was).asked("Unit?").said("Grams."), files)
    new = Session(root).asked("Hello.").said("Hello.")
    if has_new_memory:
        remember(new, {"MEMORY.md": "- Kiln.\n"})
    was.mkdir(parents=True)
    assert cli("check", "-w", root, "--json").json["findings"] == []
    was.rmdir()
    assert str(was) in cli("host", "status", "-w", root, "--json").json["problems"][0]
    apply_findings(cli, root)
    brought = {file.name: file.read_text("utf-8") for file in new.file.parent.glob("memory/*")}
    assert brought == files | {"MEMORY.md": "- Kiln.\n" * has_new_memory + files["MEMORY.md"]}
    assert (old / "glaze.md").exists() and not cli("check", "-w", root, "--json").json["findings"]


def test_two_chinese_names_share_a_memory_but_not_their_turns(write, cli):
    base = write({"陶藝/CLAUDE.md": "- Be brief.\n", "烘焙/CLAUDE.md": "- Be brief.\n"})
    Session(base / "陶藝", "a").asked("Kiln?").said("Hot.")
    assert cli("check", "-w", base / "陶藝", "--json").json["findings"] == []
    Session(base / "烘焙", "b").asked("Oven?").said("Warm.")
    here = "-w", base / "陶藝", "--json"
    assert "烘焙" in cli("check", *here).json["findings"][0]["message"]
    assert [turn["question"] for turn in cli("turns", *here).json["turns"]] == ["Kiln?"]


def test_a_subagents_store_in_a_subfolder_unless_that_has_its_own_agents(found):
    stores = {f"{at}.claude/agent-memory/rev/MEMORY.md": f"- In {at}.\n" for at in ("", "a/", "b/")}
    findings = found("orphan", BRIEF | stores | {"b/.claude/agents/rev.md": ""})
    assert places(findings) == list(
        map("{}.claude/agent-memory/rev/MEMORY.md:1".format, ("a/", ""))
    )
