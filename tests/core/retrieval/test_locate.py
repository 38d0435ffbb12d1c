import pytest

from memlens.words import word
from memlens_core import Workbench
from memlens_core.retrieval.locate import without_request


def stances(bench, statement):
    return {str(suspect.hit.span): suspect.stance for suspect in bench.locate(statement)}


@pytest.mark.parametrize("semantic", [False, True])
def test_the_wrong_lines_come_first_and_the_right_one_is_marked(sample, request, semantic):
    if semantic:
        request.getfixturevalue("model")
    bench = Workbench(sample)
    bench.refresh()
    found = stances(bench, "小明其實不吃牛肉，幫我找到記錯的地方")
    wrong = [place for place, stance in found.items() if stance == "disagrees"]
    assert sorted(wrong) == ["MEMORY.md:7", "memory/2026-03-02.md:3"]
    assert list(found)[:2] == wrong
    assert found["memory/2026-03-09.md:3"] == "agrees"


@pytest.mark.parametrize(
    ("line", "statement", "reason"),
    [
        ("Priya likes olives.", "Priya can't stand olives, fix that", "says the opposite"),
        ("Wiki port: 8420", "the wiki port is 8460", "gives a different value"),
        ("Calendar sync: enabled", "calendar sync is off", "gives the opposite state"),
        ("Ironworks gym, $42 a month", "I quit Ironworks", "still speaks of what has ended"),
        ("[ ] 幫麻糬植入晶片", "麻糬的晶片已經植入完成", "still lists this as open"),
        ("朵朵的学校：青禾小学", "朵朵上的是云杉，不是青禾", "says what you say is wrong"),
    ],
)
def test_each_suspect_has_its_reason(bench_of, line, statement, reason):
    first = bench_of({"MEMORY.md": f"- Milk is on the list.\n- {line}\n"}).locate(statement)[0]
    assert (first.hit.span.line, first.stance, word(first.reason)) == (2, "disagrees", reason)


def test_someone_else_does_not_disagree(bench_of):
    bench = bench_of({"MEMORY.md": "## 小華\n- 喜歡牛肉\n## 小明\n- 喜歡牛肉\n"})
    found = stances(bench, "小明不吃牛肉")
    assert (found["MEMORY.md:4"], found["MEMORY.md:2"]) == ("disagrees", "related")


def test_a_line_that_reports_the_same_change_agrees(bench_of):
    files = {"MEMORY.md": "- Ledgerly uses Redis.\n- Removed Redis from Ledgerly.\n"}
    found = stances(bench_of(files), "Ledgerly doesn't use Redis")
    assert found == {"MEMORY.md:1": "disagrees", "MEMORY.md:2": "agrees"}


@pytest.mark.parametrize("statement", ["", "  ", "volcano tuba", "幫我找到記錯的地方", '"*(：|'])
def test_nonsense_has_no_suspects(model, sample, statement):
    bench = Workbench(sample)
    bench.refresh()
    assert bench.locate(statement) == []


def test_the_request_is_not_part_of_the_fact():
    assert without_request("小明不吃牛肉，帮我找到记错的地方") == "小明不吃牛肉"
    assert without_request("Please, Theo has an allergy. Fix that now!") == "Theo has an allergy"
    assert without_request("the prefix thatch") == "the prefix thatch"
