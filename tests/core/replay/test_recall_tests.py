import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from memlens_core import MemlensError
from memlens_core.edits.splice import Edit
from memlens_core.model import Span
from memlens_core.replay.recall_tests import FILE, RecallTest
from memlens_core.text.phrases import says

SUITE = "tests:\n  - query: 小明可以吃什麼？\n    must: [不吃牛肉]\n    must_not: [喜歡牛肉]\n"
FIXED = {"MEMORY.md": "- 小明不吃牛肉。\n", FILE: SUITE}


@pytest.mark.parametrize(
    ("text", "phrase", "said"),
    [
        ("听说小明喜欢牛肉面", "喜歡牛肉", True),
        ("小明**喜歡** 牛肉", "喜歡牛肉", True),
        ("小明特別喜歡牛肉", "喜歡牛肉", True),
        ("不，喜歡牛肉", "喜歡牛肉", True),
        ("小華不喜歡牛肉但小明喜歡牛肉", "喜歡牛肉", True),
        ("喜歡：牛肉", "喜歡牛肉", True),
        ("Ming LIKED ｂｅｅｆ", "likes beef", True),
        ("小明不喜歡牛肉", "喜歡牛肉", False),
        ("小明沒有特別喜歡牛肉", "喜歡牛肉", False),
        ("小明不再那麼喜歡牛肉", "喜歡牛肉", False),
        ("他喜歡。牛肉很貴", "喜歡牛肉", False),
        ("小明~~喜歡牛肉~~不吃牛肉", "喜歡牛肉", False),
        ("Ming doesn’t really like beef", "likes beef", False),
        ("Ming no longer likes beef", "likes beef", False),
        ("Ming dislikes beef", "likes beef", False),
        ("Port 80801", "port 8080", False),
    ],
)
def test_what_counts_as_saying_a_phrase(text, phrase, said):
    assert says(text, phrase) is said


def test_a_failure_names_the_line_that_brought_the_fact_back(cli, write):
    root = write(FIXED)
    assert cli("test", "-w", root).code == 0
    write({"memory/2026-04-01.md": "# 晚餐\n- 奶奶说小明喜欢牛肉，可以吃。\n"})
    result = cli("test", "-w", root, "--json")
    assert (result.code, result.json["passed"], result.json["failed"]) == (1, 0, 1)
    [failure] = result.json["results"][0]["failures"]
    assert failure["locations"] == [{"path": "memory/2026-04-01.md", "line": 2, "end_line": 2}]
    assert "memory/2026-04-01.md:2: error: “喜歡牛肉”" in cli("test", "-w", root).out


@pytest.mark.parametrize(
    "line", ["- ~~小明喜歡牛肉~~", "- 小明喜歡牛肉 <!-- status: superseded -->", "- 小明不喜歡牛肉"]
)
def test_a_superseded_or_negated_line_is_no_match(cli, write, line):
    root = write(FIXED | {"MEMORY.md": f"- 小明不吃牛肉。\n{line}\n"})
    assert "喜歡牛肉" in cli("prompt", "小明可以吃什麼？", "-w", root).out
    assert cli("test", "-w", root).code == 0


def test_a_missing_fact_fails_in_a_named_file(cli, write, tmp_path):
    (tmp_path / "own.yaml").write_text("tests:\n- {query: port, must: 8080}\n")
    result = cli("test", tmp_path / "own.yaml", "-w", write({"MEMORY.md": "The port is 9090"}))
    assert result.code == 1 and "own.yaml:2: error: “8080”" in result.out


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("tests:\n  - query: a\n    mustnot: [b]\n", 3),
        ("tests:\n  - query: a\n", 2),
        ("tests:\n  - query: a\n    must: [Locker: B12]\n", 3),
        ("tests:\n  - query: a\n    must: ['']\n", 3),
        ("tests:\n  - query: a: b\n", 2),
        ("- query: a\n", 1),
        ("[" * 5000, 1),
    ],
    ids=range(7),
)
def test_a_faulty_file_is_refused_with_its_line(cli, write, text, line):
    result = cli("test", "-w", write(FIXED | {FILE: text}))
    assert result.code == 2 and f"{FILE}:{line}:" in result.err


def test_no_file_is_no_pass(cli, bench_of):
    bench = bench_of({"MEMORY.md": "x"})
    assert bench.tests.load() == []
    assert cli("test", "-w", bench.root).code == 2


@pytest.mark.parametrize(
    ("old", "new", "must", "must_not"),
    [
        (
            "家庭群確認：小明喜歡牛肉。",
            "家庭群確認：小明不吃牛肉。",
            "小明不吃牛肉",
            "小明喜歡牛肉",
        ),
        ("小明喜歡牛肉", "小明不喜歡牛肉", "小明不喜歡牛肉", "小明喜歡牛肉"),
        ("**Locker**: B12", "**Locker**: C47", "Locker: C47", "Locker: B12"),
        (
            "Mia said so, Ming likes beef.",
            "Mia said so, Ming avoids beef.",
            "Ming avoids beef",
            "Ming likes beef",
        ),
        ("美玲在家庭群確認：小明喜歡牛肉。", None, None, "小明喜歡牛肉"),
        ("小明喜歡牛肉", "~~小明喜歡牛肉~~", None, "小明喜歡牛肉"),
        ("小明喜歡牛肉", "小明喜歡牛肉，也喜歡鮭魚", "也喜歡鮭魚", None),
        ("Locker password: hunter22", "Locker password: hunter33", None, None),
    ],
)
def test_the_suggested_phrases(bench_of, old, new, must, must_not):
    bench, query = bench_of({"MEMORY.md": f"- {old}\n"}), "小明 Ming locker"
    edit = Edit(Span.at("MEMORY.md", 1), "replace" if new else "delete", f"- {new}")
    test = bench.tests.suggest(bench.replays.apply(bench.propose([edit]), query))
    assert (test.must, test.must_not) == ((must,) if must else (), (must_not,) if must_not else ())
    assert bench.tests.run([test]).passed == 1
    bench.edits.undo()
    assert bench.tests.run([test]).failed == bool(must or must_not)


NEW = RecallTest("Where: #1?", ("Locker: C47", "no"), ("8080", "a, b"))


@pytest.mark.parametrize(
    "before",
    [
        None,
        "",
        "# mine",
        "tests:  # mine\n",
        "tests: []  # mine\n",
        "tests: [{query: a, must: [b]}]  # mine\n",
        "---\n# mine\r\ntests:\r\n- query: a  # why\r\n  must:\r\n    - b\r\n# the end",
        "\ufeff" + SUITE + "\n# mine\n",
    ],
)
def test_pinning_keeps_the_file_and_can_be_undone(bench_of, before):
    bench = bench_of({"MEMORY.md": "x"} | ({} if before is None else {FILE: before}))
    file, tests = bench.root / FILE, bench.tests.load()
    bench.tests.pin(NEW)
    assert bench.tests.load() == [*tests, NEW]
    assert file.read_bytes().count(b"# ") == (before or "").count("# ")
    assert "[" in (before or "") or file.read_bytes().startswith((before or "").encode())
    with pytest.raises(MemlensError, match="pinned_already"):
        bench.tests.pin(NEW)
    bench.edits.undo()
    assert (file.read_bytes().decode() if file.exists() else None) == before


def test_a_file_that_cannot_take_a_test_is_left_alone(bench_of):
    bench = bench_of(FIXED | {FILE: SUITE + "...\n"})
    with pytest.raises(MemlensError, match="cannot_pin"):
        bench.tests.pin(NEW)
    assert bench.journal.entries() == []


@hypothesis_settings(max_examples=25)
@given(st.text("a字 :#-,[]{}'\"\\?&*!|>%@\n\t\x1b\u2028", max_size=8))
def test_any_text_survives_pinning(bench_of, text):
    bench = bench_of(FIXED)
    test = RecallTest(f"{text}q", (f"p{text}",))
    bench.tests.pin(test)
    assert bench.tests.load()[-1] == test


@pytest.mark.parametrize(
    ("path", "line", "passes"),
    [
        ("USER.md", "Runs a team of 11 agents", False),
        ("USER.md", "Runs a team of 20 agents", True),
        ("USER.md", "Wakes at 11", True),
        ("memory/2026-03-03.md", "Runs a team of 11 agents", True),
    ],
)
def test_a_pinned_fix_catches_the_old_value_in_other_words(bench_of, write, path, line, passes):
    old = "- Coordinates an 11-person team\n"
    bench = bench_of({"SOUL.md": "Be brief.", "IDENTITY.md": old, "memory/2026-03-02.md": old})
    edit = Edit(Span.at("IDENTITY.md", 1), "replace", "- Coordinates a 20-person team")
    replay = bench.replays.apply(bench.propose([edit]), "How big is the team?")
    bench.tests.pin(bench.tests.suggest(replay))
    assert bench.tests.run(bench.tests.load()).passed == 1
    write({path: f"- {line}\n"})
    bench.refresh()
    assert bench.tests.run(bench.tests.load()).passed == passes
