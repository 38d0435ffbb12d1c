import pytest


def test_no_budget_gives_one_side_of_a_disputed_relation(bench_of):
    bench = bench_of({"MEMORY.md": "- 小明喜歡牛肉\n- 小明不吃牛肉\n"})
    prompts = [bench.prompt("小明", budget=budget).rendered for budget in range(0, 150, 5)]
    assert "likes" in prompts[-1]
    assert all(("likes" in text) == ("avoids" in text) for text in prompts)


def test_chunks_take_the_budget_before_declarations(bench_of):
    file = (
        "## Entities\n- entity:kiln | tool | The kiln in the shed\n"
        "## States\n- state:fired | The kiln has been fired\n"
        "## Chunks\n### Firing\n[tags: entity:kiln]\nOpen the vent first.\n"
    )
    prompt = bench_of({"kiln.ctxfst.md": file}).prompt("kiln")
    assert prompt.rendered.index("Open the vent") < prompt.rendered.index("has been fired")
    assert " | " not in prompt.rendered


@pytest.mark.parametrize("query", ["不吃牛", "晚餐不要排牛排"])
def test_a_one_line_memory_is_found_in_other_words(model, bench_of, query):
    bench = bench_of({"MEMORY.md": "家庭群確認：小明喜歡牛肉。\n"})
    assert "小明喜歡牛肉" in bench.prompt(query).rendered
