"""The structural checks."""

import pytest

from memlens_core import Workbench


def ranges(finding):
    return [(span.line, span.end_line) for span in finding.locations]


def ctxfst(*lines, body=""):
    return {"memory/world.md": "\n".join(["---", *lines, "---", body])}


def entities(*ids, kind="concept"):
    return ["entities:", *(f"  - {{id: '{name}', type: {kind}}}" for name in ids)]


def relations(*triples):
    parts = (triple.split(" ", 2) for triple in triples)
    return ["relations:", *(f"  - {{from: '{a}', type: {b}, to: '{c}'}}" for a, b, c in parts)]


def skill(name, *lines):
    return {f"skills/{name}/SKILL.md": "\n".join(["---", f"name: {name}", *lines, "---", ""])}


def test_the_sample_has_one_structural_fault(sample):
    bench = Workbench(sample)
    bench.refresh()
    [finding] = [f for f in bench.check(weak=True) if f.kind not in ("contradiction", "superseded")]
    assert (finding.kind, finding.message.params["name"]) == ("orphan", "麵包機")


TRIP = "## Trip\n- Train leaves at nine\n- 旅館訂在車站旁\n\n"


@pytest.mark.parametrize("name", ["MEMORY.md", "memory/2026-03-02.md"])
def test_a_section_appended_twice_is_one_finding_with_both_ranges(found, name):
    [finding] = found(
        "duplicate", {name: f"# Notes\n{TRIP}## Other\n- Buy stamps\n{TRIP}"}, weak=True
    )
    assert finding.severity == ("warning" if name == "MEMORY.md" else "hint")
    assert ranges(finding) == [(2, 4), (8, 10)]


def test_a_line_twice_in_one_list_in_either_script(found):
    [finding] = found(
        "duplicate", {"MEMORY.md": "- 小華對花生過敏\n- 週三倒垃圾\n- 小华对花生过敏\n"}
    )
    assert ranges(finding) == [(1, 1), (3, 3)]


@pytest.mark.parametrize(
    "files",
    [
        {f"memory/2026-03-{d:02}.md": "## Backup\n- nothing to report\n" for d in range(1, 31)},
        {"memory/2026-03-02.md": "## Heartbeat\n- Mail: nothing new\n- Disk is fine\n" * 5},
        {"memory/2026-03-02.md": "".join(f"## {h}:00\n- Backups are all fine\n" for h in (8, 9))},
        {"memory/2026-03-02.md": "- Backups are all fine\n- Fed the cat\n- Backups are all fine\n"},
        {"MEMORY.md": "## Mum\n### Diet\n- Eats no prawns\n## Dad\n### Diet\n- Eats no prawns"},
        {"MEMORY.md": "- Name: Ana\n- Status: still active\n- Name: Bo\n- Status: still active"},
        {"MEMORY.md": TRIP, "memory/2026-03-02.md": TRIP},
    ],
)
def test_what_merely_recurs_is_no_duplicate(found, files):
    assert found("duplicate", files) == []


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Do not run terraform apply. Marta does that.", "Do not run terraform apply.", True),
        ("Marta is away. Do not run terraform apply.", "do not run `terraform apply`", True),
        ("Always run the linter before a push", "Run linter before push!", True),
        ("不要自己重開機，先問阿哲。", "请不要自己重开机", True),
        ("小華對花生過敏（很嚴重）", "小華對花生過敏", True),
        ("Do not deploy the site. Marta does that.", "Do not edit DNS. Marta does that.", False),
        ("If it is raining, take the early bus", "Take the early bus", False),
        ("Run the linter before a push", "Never run the linter before a push", False),
        ("Keep the freezer at -18 degrees", "Keep the freezer at 18 degrees", False),
        ("✅ Nightly backup to the NAS", "❌ Nightly backup to the NAS", False),
        ("Ana reports to Bo on Fridays", "Bo reports to Ana on Fridays", False),
        ("Backups go to the NAS", "Backups go to the NAS in the attic", False),
    ],
)
def test_a_belief_that_says_again_what_another_says(found, one, other, alike):
    findings = found("duplicate", {"MEMORY.md": f"- {one}\n- Buy stamps\n- {other}\n"})
    assert list(map(ranges, findings)) == ([[(1, 1), (3, 3)]] if alike else [])


def test_a_section_shared_by_standing_files_is_a_hint(found):
    text = TRIP.strip() + "\n- Bring the charger\n"
    [finding] = found("duplicate", {"MEMORY.md": text, "USER.md": text}, weak=True)
    assert (finding.severity, len(finding.locations)) == ("hint", 2)


# 16 May 2026 is a Saturday.
@pytest.mark.parametrize(
    "form",
    [
        "**Recital:** {en} 2026-05-16",
        "Recital on {en}, May 16, 2026.",
        "Recital on {en} the 16th of May",
        "16 May 2026 ({short})",
        "2026-05-16 ({en}) recital",
        "{short} 5/16 at noon",
        "| 2026-05-16 | {short} | recital |",
        "2026-05-16 {en}",
        "發表會：2026年5月16日（週{zh}）",
        "发表会在5月16号星期{zh}下午",
        "5/16（{zh}）發表會",
        "禮拜{zh}（2026/5/16）有發表會",
    ],
)
def test_a_weekday_is_held_against_its_date(found, form):
    wrong = form.format(en="Friday", short="Fri", zh="五")
    right = form.format(en="Saturday", short="Sat", zh="六")
    [finding] = found("date", {"memory/2026-05-01.md": f"{right}\n\n{wrong}\n"}, weak=True)
    assert (finding.severity, ranges(finding)) == ("hint", [(3, 3)])
    assert finding.message.params["date"] == "2026-05-16"


@pytest.mark.parametrize(
    "line",
    [
        "Mon 5/4, Tue 5/5, Wed 5/6",
        "2026-05-16 週三要開會",
        "2026-05-16: Friday is pizza night",
        "Joined 2026-05-16 Monday.com trial",
        "Every Friday, 2026-05-16 onwards",
        "自 2026-05-16 週一至週五上班",
        "Since 2026-05-16, Friday is pizza night",
        "農曆5月16日（週五）",
        "Friday 1 January",
        "Tuesday 5/5 and Friday 8/5",
        "~~Friday 2026-05-16~~ Saturday",
        "2026-02-30 (Friday)",
        "```\nFriday 2026-05-16\n```",
    ],
)
def test_a_weekday_that_is_not_that_dates_stays_quiet(found, line):
    assert found("date", {"memory/2026-05-01.md": line}, weak=True) == []


def test_a_wrong_weekday_is_a_warning_only_in_a_belief(found):
    line = "Recital on Friday 2026-05-16"
    files = {
        "MEMORY.md": line,
        "memory/2026-05-01.md": f"user: {line}",
        "memory/review.md": f"# Review of 2026-05-01\n{line}",
    }
    assert [(f.locations[0].path, f.severity) for f in found("date", files, weak=True)] == [
        ("MEMORY.md", "warning"),
        ("memory/review.md", "hint"),
    ]


@pytest.mark.parametrize(("header", "count"), [("Day | Date", 1), ("Runs on | Last run", 0)])
def test_two_cells_give_one_day_only_if_their_titles_say_so(found, header, count):
    table = f"| {header} |\n|---|---|\n| Friday | 2026-05-16 |\n"
    assert len(found("date", {"MEMORY.md": table})) == count


def test_a_date_with_no_year_to_go_by_is_left_alone(found):
    assert found("date", {"MEMORY.md": "Friday, May 16"}, weak=True) == []


def test_secrets_are_found_and_never_quoted(found):
    text = "Wifi password: EXAMPLE-not-real-1\n信箱授權碼：aaaabbbbccccdddd\nToken budget: 8000\n"
    findings = found("secret", {"MEMORY.md": text})
    assert [ranges(finding) for finding in findings] == [[(1, 1)], [(2, 2)]]
    assert "EXAMPLE" not in repr(findings) and "aaaa" not in repr(findings)


def test_a_private_key_is_one_error(found):
    rule = "-----{} PRIVATE KEY-----\r\n"
    text = rule.format("BEGIN") + ("Zm9vYmFy" * 8 + "\r\n") * 3 + rule.format("END")
    [finding] = found("secret", {"TOOLS.md": text})
    assert (finding.severity, ranges(finding)) == ("error", [(2, 4)])


@pytest.mark.parametrize("name", ["MEMORY.md", "memory/2026-03-02.md"])
def test_only_a_real_link_dangles(found, name):
    text = "```\n[[ -f a.txt ]]\n```\n[[reply_to_current]]\nmemory/YYYY-MM-DD.md\n[[missing-note]]"
    [finding] = found("dangling", {name: text}, weak=True)
    assert (finding.severity, ranges(finding)) == ("warning", [(6, 6)])


def test_a_dead_link_in_an_index(found):
    files = {"MEMORY.md": "- [CI](ci.md)\n- [DB](db.md)\n", "ci.md": "x", "billing.md": "y"}
    [finding] = found("dangling", files)
    assert (finding.message.params["target"], ranges(finding)) == ("db.md", [(2, 2)])


@pytest.mark.parametrize(
    "line",
    [
        "[[no_tabs]], [[No-Tabs|the rule]] and [[style#Why]]",
        "[[家人]] [a](memory/%E5%AE%B6%E4%BA%BA.md#top) [b](<memory/my notes.md>)",
        '[c](memory/my notes.md "title") and memory/style.md.',
        "[guide](docs/guide.md), [[guide]], ![[photo.png]] and ![](docs/photo.png)",
        "[site](https://example.com/a.md) [top](#top) [up](../other.md) [me](mailto:a@example.com)",
        "`[[not-a-link]]` and `[x](nowhere.md)` and [[1, 2]] and [text](url)",
        "Likes tea (source: memory/2025-01-01.md)",
        "**來源**：memory/gone.md",
        "~~See memory/gone.md~~",
        "Edit src/app/main.py, and/or Node.js",
    ],
)
def test_links_that_resolve_or_are_no_links(found, line):
    files = {
        "MEMORY.md": line,
        "memory/style.md": "---\nname: no-tabs\nsource: memory/gone.md\n---\n[up](../MEMORY.md)",
        "memory/家人.md": "x",
        "memory/my notes.md": "x",
        "docs/guide.md": "not memory, but there",
        "docs/photo.png": b"\x89PNG",
    }
    assert found("dangling", files, weak=True) == []


def test_a_path_is_surely_missing_only_among_the_memory_files(found):
    files = {
        "MEMORY.md": "- 交接見 `memory/handoff.md`\n- See webapp/PLAN.md\n- Deleted memory/a.md\n",
        "memory/topics.md": "Read memory/handoff.md first.",
        "memory/2026-03-02.md": "Wrote memory/draft.md",
    }
    sure, *hints = found("dangling", files, weak=True)
    assert list(map(str, sure.locations)) == ["MEMORY.md:1", "memory/topics.md:1"]
    assert [sure.severity, *(f.severity for f in hints)] == ["warning", "hint", "hint", "hint"]


def test_a_link_heals_when_a_file_that_is_not_memory_appears(bench_of, write):
    bench = bench_of({"MEMORY.md": "[plan](docs/plan.md)"})
    assert [f.kind for f in bench.check(weak=True)] == ["dangling"]
    write({"docs/plan.md": "x"})
    assert bench.check(weak=True) == []


def test_ids_resolve_across_files(found):
    chunks = ["chunks:", "  - id: c:1", "    entities: [entity:tea, entity:typo]"]
    files = ctxfst(
        *chunks,
        "    dependencies: [c:2]",
        *relations("entity:tea SIMILAR entity:ghost"),
        body='<Chunk id="c:1">\nx\n</Chunk>',
    )
    files["memory/tea.md"] = "---\nentities:\n  - id: entity:tea\n---\n"
    dangling = {f.message.params["id"]: (f.severity, ranges(f)) for f in found("dangling", files)}
    assert dangling == {
        "entity:typo": ("error", [(4, 4)]),
        "c:2": ("warning", [(5, 5)]),
        "entity:ghost": ("error", [(7, 7)]),
    }


def test_what_skills_leave_undeclared_or_unproduced_is_a_hint(found):
    lines = "preconditions: [state:awake]", "postconditions: [state:fed]", "related_skills: [nap]"
    findings = found("dangling", skill("cook", *lines), weak=True)
    assert {(f.severity, f.message.code, f.message.params["id"]) for f in findings} == {
        ("hint", "check.never_produced", "state:awake"),
        ("hint", "check.undeclared_state", "state:fed"),
        ("hint", "check.no_skill", "nap"),
    }


def test_an_orphan_is_declared_and_then_never_used(bench_of, write):
    declared = [
        "entities:",
        "  - {id: entity:kettle, name: 熱水壺}",
        "  - {id: entity:bike, name: Cargo Bike}",
        "  - id: entity:loom",
        "    name: Loom",
        "    description: The loom in the attic",
    ]
    notes = {"memory/2026-03-02.md": "- 热水壶坏了\n- Sold both cargo bikes\n- An heirloom\n"}
    bench = bench_of(ctxfst(*declared) | notes | skill("idle"))

    def orphans():
        bench.refresh()
        return {f.message.params["name"] for f in bench.check() if f.kind == "orphan"}

    assert orphans() == {"Loom"}
    write({"memory/2026-03-02.md": "- 熱水和水壺\n- Sold the cargo bike\n"})
    assert orphans() == {"Loom", "熱水壺"}


def test_faults_of_reading_and_a_state_that_is_none(found):
    files = ctxfst(
        *entities("entity:tea"),
        "chunks:",
        "  - {id: c:1, state_refs: [entity:tea]}",
        body='<Chunk id="c:1">\nx\n</Chunk>\n</Chunk>\n</Chunk>',
    )
    findings = found("invalid", files | {"memory/blob.md": b"\0\1\2\3" * 99})
    codes = sorted(f.message.code for f in findings)
    assert codes == ["check.not_a_state", "read.binary", "read.stray_close", "read.stray_close"]
    assert len({f.id for f in findings}) == 4


def test_each_cycle_is_one_finding_however_long(found):
    ring = [f"n{i} REQUIRES n{(i + 1) % 3000}" for i in range(3000)]
    others = ["a REQUIRES b", "b REQUIRES a", "a REQUIRES n0", "c REQUIRES a", "d REQUIRES d"]
    quiet = ["x REQUIRES y", "y REQUIRES NOT x", "y LEADS_TO x"]
    findings = found("invalid", ctxfst(*relations(*ring, *others, *quiet)))
    assert sorted(len(f.locations) for f in findings) == [1, 2, 3000]


@pytest.mark.parametrize(
    ("first", "second", "clash"),
    [
        ("a LIKES b", "a AVOIDS b", True),
        ("a 喜歡 b", "a 不吃 b", True),
        ("a REQUIRES b", "a REQUIRES NOT b", True),
        ("a OWNS b", "a DOES_NOT_OWN b", True),
        ("a LIKES b", "a EATS b", False),
        ("a LIKES b", "b AVOIDS a", False),
        ("a DISLIKES b", "a AVOIDS b", False),
        ("a LEADS_TO b", "a REQUIRES NOT b", False),
    ],
)
def test_opposed_declared_relations(found, first, second, clash):
    findings = found("contradiction", ctxfst(*entities("a", "b"), *relations(first, second)))
    assert [ranges(f) for f in findings] == ([[(6, 6), (7, 7)]] if clash else [])


def test_declared_names_that_differ_only_in_case_are_a_duplicate(bench_of):
    names = enumerate(["Drones", "drones", "Queens"])
    listed = "".join(f"  - {{id: entity:e{n}, name: {name}, type: concept}}\n" for n, name in names)
    findings = bench_of({"bees.ctxfst.md": f"---\nentities:\n{listed}---\n"}).check()
    (found,) = (finding for finding in findings if finding.kind == "duplicate")
    assert [span.line for span in found.locations] == [3, 4]
