"""A fix must reach every real copy, and never a true fact that only looks like one."""

import pytest

from memlens_core.edits.splice import Edit
from memlens_core.model import Span

PREFERENCE = """---
entities:
  - id: entity:小明
    name: 小明
    type: person
  - id: entity:牛肉
    name: 牛肉
    type: food
    pref: like
chunks:
  - id: chunk:diet
    entities: [entity:小明, entity:牛肉]
    context: "小明喜歡牛肉的記錄"
---
<Chunk id="chunk:diet">
家庭群確認：小明喜歡牛肉。
</Chunk>
"""


def copies(bench, path, line, text):
    return bench.replays.apply(
        bench.propose([Edit(Span.at(path, line), "replace", text)]), ""
    ).copies


@pytest.mark.parametrize(
    ("old", "new", "other"),
    [
        ("小明喜歡牛肉", "小明不吃牛肉", "小明的爸爸喜歡牛肉"),
        ("小明喜歡牛肉", "小明不吃牛肉", "小華喜歡牛肉，小明喜歡魚"),
        ("雅婷住在台中", "雅婷住在高雄", "雅婷的同事住在台中"),
        ("Alice likes coffee", "Alice dislikes coffee", "Alice's mother likes coffee"),
        ("The staging port is 8080", "The staging port is 9090", "The staging DB port is 8080"),
    ],
)
def test_a_fact_about_something_else_is_never_ticked_for_fixing(bench_of, old, new, other):
    note = f"- {other}\n- Noted: {old}\n"
    bench = bench_of({"MEMORY.md": f"- {old}\n", "memory/2026-03-02.md": note})
    found = copies(bench, "MEMORY.md", 1, f"- {new}")
    fixable = [copy.suggestion for copy in found if copy.is_ticked("wrong")]
    assert fixable == [f"- Noted: {new}"]


@pytest.mark.parametrize(
    ("line", "text", "others"),
    [(16, "家庭群確認：小明不吃牛肉。", [9, 13]), (9, "    pref: dislike", [13, 16])],
)
def test_body_context_and_field_are_copies_of_each_other(bench_of, line, text, others):
    found = copies(bench_of({"a.md": PREFERENCE}), "a.md", line, text)
    assert sorted(copy.span.line for copy in found) == others


def test_locate_does_not_blame_a_line_about_someone_else(bench_of):
    note = "- 小明的爸爸喜歡牛肉\n- 小華喜歡牛肉，小明喜歡魚\n"
    suspects = bench_of({"a.md": PREFERENCE, "b.md": note}).recall.locate("小明其實不吃牛肉")
    blamed = {str(suspect.hit.span) for suspect in suspects if suspect.stance == "disagrees"}
    assert {"a.md:9", "a.md:16"} <= blamed <= {"a.md:9", "a.md:13", "a.md:16"}
