import random
from pathlib import Path

import pytest
import yaml

from memlens.words import use_language, word
from memlens_core import Workbench
from memlens_core.diagnosis.conflicts import Conflicts, proposals, shortlist

DATA = Path(__file__).parents[2] / "data"
NOTE = "memory/2026-03-09.md"


def cases(name):
    return yaml.safe_load((DATA / name).read_text("utf-8"))


def find(bench, *, hints=False):
    found = Conflicts(bench.index, bench.vectors).find()
    return [finding for finding in found if hints or finding.severity != "hint"]


def places(finding):
    return list(map(str, finding.locations))


def test_the_sample_has_one_contradiction_until_both_copies_are_fixed(model, sample):
    bench = Workbench(sample)
    bench.refresh()
    (finding,) = find(bench, hints=True)
    assert (finding.kind, finding.severity) == ("contradiction", "error")
    assert places(finding) == ["MEMORY.md:7", f"{NOTE}:3", "memory/2026-03-02.md:3"]
    for path, left in ("MEMORY.md", 1), ("memory/2026-03-02.md", 0):
        text = (sample / path).read_text("utf-8")
        (sample / path).write_text(text.replace("小明喜歡牛肉", "小明不吃牛肉"), "utf-8")
        bench.refresh()
        assert len(find(bench)) == left


def test_the_user_and_the_agent_each_have_a_name(bench_of):
    files = {"USER.md": "Name: Lena", NOTE: "The user's name is Lina.", "IDENTITY.md": "Name: Pip"}
    (finding,) = find(bench_of(files), hints=True)
    assert (finding.kind, places(finding)) == ("contradiction", ["USER.md:1", f"{NOTE}:1"])


def test_a_replaced_part_supersedes_the_line_that_lists_it(bench_of):
    files = {"MEMORY.md": "後端：Django + SQLite + Nginx", NOTE: "資料庫已從 SQLite 換成 MariaDB"}
    (finding,) = find(bench_of(files))
    assert (finding.kind, finding.severity) == ("superseded", "warning")
    assert places(finding) == ["MEMORY.md:1", f"{NOTE}:1"]


def test_facts_about_one_person_can_all_hold(bench_of):
    text = "Noor works at Acme\nNoor runs Acme's book club\nNoor's sister works at Globex\n"
    assert find(bench_of({"MEMORY.md": text}), hints=True) == []


def test_a_log_that_was_true_on_its_day_is_only_a_hint(bench_of):
    files = {"memory/2026-01-05.md": "- Kiln uses Redis.", NOTE: "- Removed Redis from Kiln."}
    assert [finding.severity for finding in find(bench_of(files), hints=True)] == ["hint"]


@pytest.mark.parametrize(
    "line", ["- ~~Priya likes olives.~~", "- Priya likes olives. <!-- status: superseded -->"]
)
def test_a_line_marked_as_superseded_is_history(bench_of, line):
    assert find(bench_of({"MEMORY.md": line, NOTE: "- Priya hates olives."}), hints=True) == []


def test_files_named_for_two_people_do_not_clash(bench_of):
    files = {f"memory/{n}.md": f"## Coffee\n- Size: {s}\n" for n, s in [("ana", "S"), ("bo", "L")]}
    assert find(bench_of(files), hints=True) == []


def test_the_message_quotes_both_lines_with_their_dates(bench_of):
    (finding,) = find(bench_of({"MEMORY.md": "- Wiki port: 80", NOTE: "- Wiki port: 81"}))
    assert word(finding.message) == (
        "“Wiki port: 80” (MEMORY.md) and “Wiki port: 81” (2026-03-09) give one thing two values."
    )
    use_language("zh_Hant")
    assert "（2026-03-09）" in word(finding.message)


def test_copies_of_one_disagreement_make_one_finding(bench_of):
    notes = {f"memory/2026-03-{day}.md": "- Priya hates olives." for day in range(10, 20)}
    (finding,) = find(bench_of({"MEMORY.md": "- Priya likes olives.", **notes}))
    assert places(finding)[:2] == ["MEMORY.md:1", "memory/2026-03-10.md:1"]
    assert len(finding.locations) == 6


def test_the_id_survives_moved_lines(bench_of):
    (before,) = find(bench_of({"MEMORY.md": "- 小明喜歡牛肉", NOTE: "- 小明不吃牛肉"}))
    (after,) = find(bench_of({"MEMORY.md": "- 貓叫麻糬\n\n- 小明喜歡牛肉"}))
    assert (after.id, after.locations[0].line) == (before.id, 3)


def test_common_words_do_not_hide_a_conflict(bench_of):
    noise = "".join(f"- Priya likes dish{n}.\n- Guest{n} likes olives.\n" for n in range(60))
    files = {"MEMORY.md": f"- Priya likes olives.\n{noise}", NOTE: "- Priya hates olives."}
    assert [places(finding) for finding in find(bench_of(files))] == [["MEMORY.md:1", f"{NOTE}:1"]]


def test_the_model_proposes_what_no_rule_can_read(model, bench_of):
    files = {
        "MEMORY.md": "- The whole family drives to church together on Sunday mornings.",
        NOTE: "- 從今天起全家星期天早上走路去教堂",
    }
    (hint,) = find(bench_of(files), hints=True)
    assert (hint.severity, places(hint)) == ("hint", ["MEMORY.md:1", f"{NOTE}:1"])


def test_a_repeated_call_equals_a_fresh_one(model, bench_of, write, monkeypatch):
    monkeypatch.setattr(proposals, "_MOST_PAIRS", 6)  # so that terms turn common and rare again
    monkeypatch.setattr(shortlist, "_LATEST", 10)  # and lines leave the shortlist and return
    monkeypatch.setattr(shortlist, "_MENTIONS", 1)
    texts = [text for case in cases("conflicts.yaml")[:16] for text in case["files"].values()]
    paths = ["MEMORY.md", "USER.md", "TOOLS.md", NOTE, "memory/2026-04-01.md"]
    chance = random.Random(4)
    bench = bench_of({})
    kept, seen = Conflicts(bench.index, bench.vectors), set()
    for _ in range(25):
        root = write({chance.choice(paths): "\n".join(chance.sample(texts, 10))})
        if chance.random() < 0.2:
            (root / chance.choice(paths)).unlink(missing_ok=True)
        bench.sync()
        kept.find()  # before the new lines have vectors
        bench.refresh()
        found = kept.find()
        assert found == find(bench, hints=True)
        seen.update(finding.id for finding in found)
    assert len(seen) > 10


def test_weak_signs_add_up_to_a_warning_that_ranks_below_a_rule(bench_of):
    files = {
        "MEMORY.md": "## 房租\n- 每月 18,000 元\n## 口味\n- 小明喜歡牛肉",
        NOTE: "- 房租從下個月起漲到 19,500\n- 小明不吃牛肉",
    }
    taste, rent = find(bench_of(files))
    assert (rent.severity, places(rent)) == ("warning", ["MEMORY.md:2", f"{NOTE}:1"])
    assert rent.confidence < taste.confidence


def test_a_note_that_confirms_one_line_does_not_supersede_its_neighbour(bench_of):
    files = {
        "USER.md": "- 公司：晴川設計\n- 職位：設計師",
        NOTE: "- 使用者跳槽到晴川設計，今天入職",
    }
    assert find(bench_of(files)) == []


def test_a_heading_can_give_a_second_name(bench_of):
    files = {"MEMORY.md": "## 凱莉（Kelly）\n- Lives in Leeds", NOTE: "- Kelly moved to York."}
    assert [finding.kind for finding in find(bench_of(files))] == ["superseded"]


def test_an_old_change_is_found_under_many_later_mentions(bench_of, monkeypatch):
    monkeypatch.setattr(shortlist, "_LATEST", 5)
    later = "".join(f"- Looked at Redis key k{n}.\n" for n in range(40))
    files = {"MEMORY.md": "- Kiln uses Redis.", NOTE: "- Removed Redis from Kiln."}
    (finding,) = find(bench_of({**files, "memory/2026-05-01.md": later}))
    assert places(finding) == ["MEMORY.md:1", f"{NOTE}:1"]


@pytest.mark.parametrize(
    ("name", "least", "most_alarms"),
    [("conflicts.yaml", 45, 0), ("conflicts-more.yaml", 99, 2), ("conflicts-short.yaml", 160, 2)],
)
def test_the_labelled_cases(tmp_path, name, least, most_alarms):
    found, alarms = 0, []
    for case in cases(name):
        root = tmp_path / case["id"]
        for path, text in case["files"].items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text, "utf-8")
        bench = Workbench(root, semantic="off")
        bench.refresh()
        pair = {case["wrong"], case["against"]} if "wrong" in case else set()
        groups = [set(places(finding)) for finding in find(bench)]
        found += any(pair and pair <= group for group in groups)
        alarms += [case["id"] for group in groups if not group & pair]
    assert len(alarms) <= most_alarms, alarms
    assert found >= least
