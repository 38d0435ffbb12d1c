import json

import pytest

TEA = """\
---
entities:
  - {id: entity:kettle, name: Kettle, type: skill, cost: low, postconditions: [state:hot]}
  - {id: entity:stove, name: Stove, type: skill, cost: high, postconditions: [state:hot]}
  - {id: entity:brew, name: Brew, type: skill,
     preconditions: [state:hot], postconditions: [state:tea]}
  - {id: entity:shop, name: Shop, type: skill, postconditions: [state:stocked]}
  - {id: state:hot, name: Hot, type: state}
  - {id: state:stocked, name: Stocked, type: state}
  - {id: state:tea, name: Tea, type: goal}
---
"""


@pytest.fixture
def bench(bench_of):
    bench = bench_of({"tea.ctxfst.md": TEA})
    bench.world.set_goal("default", "Tea")
    return bench


@pytest.mark.parametrize(
    ("failing", "choices", "status"),
    [
        ([], ["kettle", "brew"], "reached"),
        (["Kettle"], ["kettle", "stove", "brew"], "reached"),
        (["Kettle", "Stove"], ["kettle", "stove"], "impossible"),
    ],
)
def test_the_loop_plans_again_and_stores_nothing(bench, cli, write, failing, choices, status):
    before = bench.world.session("default"), bench.world.events("default")
    args = ["plan", "--loop", *(f"--fail={skill}" for skill in failing), "-w", write({})]
    result = cli(*args, "--json")
    *rounds, last = result.json["rounds"]
    assert [turn["choice"] for turn in rounds] == [f"entity:{name}" for name in choices]
    assert (last["status"], result.code) == (status, int(status != "reached"))
    assert cli(*args).out.count("It fails") == len(failing)
    assert (bench.world.session("default"), bench.world.events("default")) == before


def test_the_prompt_does_not_suggest_an_avoided_skill(bench):
    pack = bench.search("tea")
    for avoid, suggested in ((), True), (["entity:kettle"], False):
        prompt = bench.recall.assemble(pack, session="default", avoid=avoid)
        actions = prompt.blocks["Suggested Next Actions"]
        assert any("Kettle" in line.text for line in actions) == suggested


def test_an_imported_subgraph_gives_routes(bench, tmp_path):
    def route():
        choice = bench.world.plan("default").next
        return next(c.route for c in choice.rejected if c.skill.id == "entity:shop")

    assert route() is None
    edge = {"source": "state:stocked", "relation": "EVIDENCE", "target": "state:tea"}
    state = {"goal": "state:tea", "active_states": [], "current_subgraph": {"edges": [edge, 7]}}
    (file := tmp_path / "world-state.json").write_text(json.dumps(state))
    bench.world.import_file("default", file)
    assert route().via.type == "EVIDENCE"
