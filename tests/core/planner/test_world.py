import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import memlens_core.planner
from memlens.words import LANGUAGES, catalogue
from memlens_core.storage.store import SessionRow
from open_workbench import OpenWorkbench

LAUNDRY = """\
---
entities:
  - id: entity:wash
    name: 洗衣服
    type: skill
    aliases: [Wash]
    preconditions:
      - state:sorted
      - NOT state:raining
    postconditions: [state:washed]
  - id: entity:dry
    name: 晾衣服
    type: skill
    preconditions: [state:washed]
    postconditions: [state:dry]
  - {id: state:sorted, name: 分類完成, type: state}
  - {id: state:raining, name: Raining, type: state}
  - {id: state:washed, name: 洗好了, type: state}
  - {id: state:dry, name: 乾了, type: goal}
---
"""
FILES = {"memory/laundry.ctxfst.md": LAUNDRY, "MEMORY.md": "- 週六做家事\n"}


@pytest.fixture
def bench(bench_of):
    return bench_of(FILES)


@pytest.fixture
def state(cli, bench):
    return lambda *args: cli("state", *args, "-w", bench.root, "--json")


def section(bench, label, query, session):
    return [line.text for line in bench.prompt(query, session=session).blocks.get(label, [])]


def test_preconditions_with_not(state):
    check = state("precheck", "洗衣服")
    assert (check.code, check.json["ok"], check.json["missing"]) == (1, False, ["state:sorted"])
    assert check.json["locations"][0]["line"] == 8
    state("set", "分类完成")
    assert state("precheck", "wash").code == 0
    state("set", "raining")
    assert state("precheck", "entity:wash").json["missing"] == ["NOT state:raining"]
    assert state("unset", "Raining").json["active_states"] == ["state:sorted"]


def test_failure_applies_nothing_and_success_clears_the_block(state):
    failed = state("apply-failure", "wash").json
    assert (failed["active_states"], failed["completed_skills"]) == ([], [])
    assert failed["blocked_by"] == ["entity:wash"]
    done = state("apply-success", "wash")
    assert done.json["active_states"] == ["state:washed"]
    assert (done.json["completed_skills"], done.json["blocked_by"]) == (["entity:wash"], [])
    assert "lacked state:sorted" in done.err
    assert [(e["kind"], e["states"]) for e in state("show").json["events"]] == [
        ("failure", ["state:sorted"]),
        ("success", ["state:washed"]),
    ]
    assert state("reset").json["completed_skills"] == []


def test_edges_belong_to_one_session_and_outlive_the_index(bench):
    bench.world.apply_failure("a", "dry")
    bench.world.apply_success("b", "wash")
    bench.world.apply_failure("b", "dry")
    bench.index.db.discard()
    again = OpenWorkbench(bench.root)
    again.refresh()

    def edges(session):
        return [(e.source, e.type, e.target, e.span.line) for e in again.world.edges(session)]

    assert edges("a") == [("entity:dry", "BLOCKED_BY", "state:washed", 11)]
    assert edges("b") == [
        ("session:b", "COMPLETED", "entity:wash", 3),
        ("entity:dry", "BLOCKED_BY", "session:b", 11),
    ]
    assert edges("c") == []
    assert again.world.sessions() == ["a", "b"]


def test_states_and_goals(bench):
    bench.world.set_state("s", "sorted")
    assert [(s.name, s.span.line) for s in bench.world.states("s") if s.active] == [
        ("分類完成", 16)
    ]
    assert [goal.id for goal in bench.world.goals("s")] == ["state:dry", "state:washed"]


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (("set", "state:sortd"), "Did you mean state:sorted?"),
        (("goal", "洗好啦"), "Did you mean state:washed?"),
        (("apply-success", "wosh"), "Did you mean entity:wash?"),
        (("apply-success", "state:sorted"), "no skill"),
        (("precheck", "\udcff%'"), "no skill or entity"),
        (("set", "sorted", "--session", " "), "needs a name"),
    ],
)
def test_refusals_store_nothing(state, bench, args, said):
    result = state(*args)
    assert (result.code, result.out) == (2, "")
    assert said in result.err
    assert not bench.store.sessions.rows()


def test_a_shared_name_is_settled_by_kind_or_refused(state, write):
    assert state("goal", "dry").json["goal"] == "state:dry"
    assert state("precheck", "dry").json["missing"] == ["state:washed"]
    assert state("apply-failure", "dry").json["blocked_by"] == ["entity:dry"]
    write({"memory/b.md": "---\nentities: [{id: state:wet, name: Raining, type: state}]\n---\n"})
    assert "could be state:raining, state:wet" in state("set", "raining").err


def test_reading_stores_no_session(state, cli, bench):
    state("show"), state("precheck", "wash"), state("export")
    assert cli("plan", "--goal", "乾了", "-w", bench.root).code == 1
    assert section(bench, "Missing Preconditions", "洗衣服", "new")
    assert not bench.store.sessions.rows()


def test_with_no_session_the_store_is_not_opened(bench):
    bench.store.path.write_bytes(b"not a database" * 100)
    assert section(bench, "Missing Preconditions", "怎麼洗衣服", None) == [
        "- 洗衣服 (entity:wash) requires 分類完成 (state:sorted)"
    ]


@pytest.mark.parametrize("goal", ["乾了", None])
def test_the_same_question_gets_a_new_answer_after_each_step(bench, goal):
    def suggested():
        lines = section(bench, "Suggested Next Actions", "下一步該做什麼？", "s")
        return [line.split()[1] for line in lines]

    bench.world.set_goal("s", goal)
    assert suggested() == []
    bench.world.set_state("s", "sorted")
    assert suggested() == ["洗衣服"]
    bench.world.apply_success("s", "wash")
    assert suggested() == ["晾衣服"]
    assert section(bench, "Missing Preconditions", "晾衣服", "s") == []
    assert len(section(bench, "Active States", "晾衣服", "s")) == 2
    bench.world.apply_success("s", "dry")
    assert suggested() == []
    assert all(line.span for line in bench.prompt("晾衣服", session="s").lines)


def test_import_and_export_keep_unknown_fields(state, tmp_path):
    run = {"skill": "entity:wash", "timestamp": "t", "result": "success", "summary": "好", "by": 1}
    written = {
        "session_id": "abc",
        "goal": "state:dry",
        "active_states": ["state:washed", "state:forgotten"],
        "completed_skills": [run, {"skill": "entity:dry", "result": "failed"}],
        "current_subgraph": {"nodes": ["\ud800"]},
    }
    file = tmp_path / "world-state.json"
    file.write_text(json.dumps(written), "utf-8-sig")
    imported = state("import", file).json
    assert (imported["completed_skills"], imported["blocked_by"]) == (
        ["entity:wash"],
        ["entity:dry"],
    )
    state("unset", "state:forgotten")
    assert state("export", file).code == 0
    exported = json.loads(file.read_bytes())
    assert exported.items() >= (written | {"active_states": ["state:washed"]}).items()
    state("import", file, "--session", "copy")
    assert state("export", "--session", "copy").json == exported


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# Notes",
        "[]",
        '{"name": "package"}',
        '{"active_states": "x"}',
        '{"active_states": ["\\ud800"]}',
        '{"active_states": [], "goal": 3}',
        '{"active_states": [], "completed_skills": [{"skill": "x", "result": []}]}',
        pytest.param("[" * 100_000, id="deep"),
    ],
)
def test_other_files_are_neither_imported_nor_overwritten(state, tmp_path, text):
    state("set", "sorted")
    file = tmp_path / "other.json"
    file.write_text(text)
    assert (state("import", file).code, state("export", file).code) == (2, 2)
    assert file.read_text() == text
    assert state("show").json["active_states"] == ["state:sorted"]


def test_the_stored_format_opens_and_a_damaged_session_can_be_reset(state, bench):
    stored = (
        '{"session_id": "old", "goal": "state:dry", "active_states": ["state:sorted"],'
        ' "completed_skills": [], "blocked_by": ["entity:dry"],'
        ' "blocked_on": {"entity:dry": ["state:washed"]}}'
    )
    bench.store.sessions.put(SessionRow("old", stored), SessionRow("default", "{"))
    assert bench.world.plan("old").skills == ("entity:wash", "entity:dry")
    assert "state reset" in state("show").err
    assert (state("reset").code, state("show").code) == (0, 0)


def test_two_processes_lose_no_update(bench_of):
    states = [f"{side}{n}" for side in "ab" for n in range(25)]
    bench = bench_of({"skills/x/SKILL.md": f"---\nname: x\npostconditions: {states}\n---\n"})
    script = (
        "import sys; from memlens_core import Workbench\n"
        "bench = Workbench(sys.argv[1]); bench.refresh(); world = bench.world\n"
        "for n in range(25): world.set_state('s', f'{sys.argv[2]}{n}')"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, bench.root, s]) for s in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert sorted(bench.world.session("s").active_states) == sorted(states)
    assert len(bench.world.events("s")) == 50


def test_plan_command(cli, sample):
    def plan(*args):
        return cli("plan", "--goal", "開飯", "-w", sample, *args)

    report = plan("--json").json
    assert report["plan"] == ["plan-menu", "check-pantry", "order-groceries", "cook-dinner"]
    assert report["steps"][1]["preconditions_matched"] == ["state:menu-planned"]
    assert report["steps"][1]["postconditions_added"] == ["state:pantry-checked"]
    assert report["alternatives"][0]["reason"] == "costs 1 more"
    assert report["next"]["winner"]["skill"] == "plan-menu"
    assert "post + state:dinner-served ← GOAL  skills/cook-dinner/SKILL.md:" in plan().out
    stuck = plan("--avoid", "order-groceries", "--avoid", "market-run", "--json")
    assert (stuck.code, stuck.json["plan"]) == (1, None)
    assert stuck.json["obstacles"][0]["path"] == "skills/cook-dinner/SKILL.md"
    assert "state:dinner-served" in cli("plan", "-w", sample).err


def test_the_commands_speak_chinese(cli, bench, monkeypatch):
    monkeypatch.setenv("MEMLENS_LANG", "zh_TW")
    for args in ("goal", "乾了"), ("apply-failure", "wash"), ("set", "sorted"):
        assert cli("state", *args, "-w", bench.root).code == 0
    assert "entity:wash 失敗，缺少 state:sorted" in cli("state", "show", "-w", bench.root).out
    assert "最佳計畫（2 步，成本 4）" in cli("plan", "-w", bench.root).out


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_code_is_worded(language):
    sources = Path(memlens_core.planner.__file__).parent.glob("*.py")
    codes = {c for file in sources for c in re.findall(r'"world\.(\w+)"', file.read_text("utf-8"))}
    assert codes
    assert codes <= catalogue(language, "world").keys()
