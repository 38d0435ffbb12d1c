import pytest

from memlens_core.model import Span
from memlens_core.repair.splice import Edit

BEEF = "# 飲食\n- 家庭群確認：小明喜歡牛肉。\n"
NOTE = "memory/2026-03-02.md"


def fix(bench, line, text=None, path="MEMORY.md"):
    """The surviving copies, by place, with the fix suggested for each."""
    edit = Edit(Span.at(path, line), "delete" if text is None else "replace", text or "")
    return {str(c.span): c.suggestion for c in bench.preview(bench.propose([edit]), "").copies}


@pytest.mark.parametrize(
    ("copy", "suggestion"),
    [
        ("- 家庭群確認：小明喜歡牛肉。", "- 家庭群確認：小明不吃牛肉。"),
        ("- 整理訊息：小明喜歡牛肉，週末採買。", "- 整理訊息：小明不吃牛肉，週末採買。"),
        ("- 小明喜欢牛肉，周末买菜。", "- 小明不吃牛肉，周末买菜。"),
        ("- 小明很愛吃牛肉", None),
        ("- 小明喜歡牛肉，小華喜歡雞肉", "- 小明不吃牛肉，小華喜歡雞肉"),
    ],
)
def test_a_copy_is_listed_with_the_same_correction(bench_of, copy, suggestion):
    bench = bench_of({"MEMORY.md": BEEF, NOTE: copy})
    assert fix(bench, 2, "- 家庭群確認：小明不吃牛肉。") == {f"{NOTE}:1": suggestion}


@pytest.mark.parametrize("semantic", [False, True])
def test_lines_that_only_share_the_topic_are_no_copies(bench_of, request, semantic):
    if semantic:
        request.getfixturevalue("model")
    others = [
        "小明不吃牛肉",
        "小華喜歡牛肉",
        "小明喜歡鮭魚",
        "牛肉放冷凍庫",
        "小明喜歡牛肉嗎？",
        "~~小明喜歡牛肉~~",
        "家庭群確認：週六聚餐",
        "Ming does not eat beef",
    ]
    bench = bench_of({"MEMORY.md": BEEF, NOTE: "".join(f"- {line}\n" for line in others)})
    assert fix(bench, 2, "- 家庭群確認：小明不吃牛肉。") == {}
    assert fix(bench, 2) == {}


def test_a_fragment_is_a_copy_only_under_the_same_person(bench_of):
    note = "## 小明\n- 喜歡牛肉\n## 小華\n- 喜歡牛肉\n"
    bench = bench_of({"MEMORY.md": BEEF, NOTE: note})
    assert fix(bench, 2, "- 家庭群確認：小明不吃牛肉。") == {f"{NOTE}:2": "- 不吃牛肉"}


def test_a_deletion_lists_copies_and_suggests_nothing(bench_of):
    bench = bench_of({"MEMORY.md": BEEF, NOTE: "- 小明喜歡牛肉\n"})
    assert fix(bench, 2) == {f"{NOTE}:1": None}


def test_an_edit_that_only_adds_leaves_no_copies(bench_of):
    bench = bench_of({"MEMORY.md": "- 小明喜歡牛肉\n", NOTE: "- 小明喜歡牛肉\n"})
    assert fix(bench, 1, "- 小明喜歡牛肉，小華喜歡雞肉") == {}
    assert fix(bench, 1, "- **小明**喜歡牛肉。") == {}


def test_a_value_is_corrected_whole(bench_of):
    note = "- The proxy port is 80, set by Ana.\n- The proxy port is 8080.\n- Bought 80 stamps.\n"
    bench = bench_of({"MEMORY.md": "- Proxy port: 80\n", NOTE: note})
    assert fix(bench, 1, "- Proxy port: 443") == {
        f"{NOTE}:1": "- The proxy port is 443, set by Ana."
    }


def test_the_fix_is_written_in_the_script_of_the_copy(bench_of):
    bench = bench_of({"MEMORY.md": "- 阿嬤住在台南\n", NOTE: "- 阿嬷住在台南，每个月来一次\n"})
    assert fix(bench, 1, "- 阿嬤住在雲林") == {f"{NOTE}:1": "- 阿嬷住在云林，每个月来一次"}
    copies = fix(bench, 1, "- 阿嬷住在云林，每个月来一次", NOTE)
    assert copies == {"MEMORY.md:1": "- 阿嬤住在雲林"}


def test_ticking_a_task_lists_the_same_open_task(bench_of):
    note = "- [ ] Renew the passport\n- [x] Renew the passport\n- [ ] Renew the lease\n"
    bench = bench_of({"MEMORY.md": "- [ ] Renew the passport\n", NOTE: note})
    assert fix(bench, 1, "- [x] Renew the passport") == {f"{NOTE}:1": "- [x] Renew the passport"}


def test_a_chunks_context_and_a_field_are_copies(bench_of):
    ctxfst = """---
entities:
  - {id: entity:ming, name: 小明, type: person}
  - id: entity:beef
    name: 牛肉
    type: food
    pref: like
chunks:
  - id: food:beef
    entities: [entity:ming, entity:beef]
    context: "小明喜歡牛肉"
---
<Chunk id="food:beef">
週末採買。
</Chunk>
"""
    bench = bench_of({"MEMORY.md": BEEF, "food.ctxfst.md": ctxfst})
    assert fix(bench, 2, "- 家庭群確認：小明不吃牛肉。") == {
        "food.ctxfst.md:7": None,
        "food.ctxfst.md:11": '    context: "小明不吃牛肉"',
    }


def test_the_model_finds_a_copy_in_the_other_language(model, bench_of):
    note = "- The spare key is under the flowerpot.\n- The spare tyre is in the garage.\n"
    bench = bench_of({"MEMORY.md": "- 備用鑰匙放在花盆下面\n", NOTE: note})
    assert list(fix(bench, 1, "- 備用鑰匙放在管理室")) == [f"{NOTE}:1"]
