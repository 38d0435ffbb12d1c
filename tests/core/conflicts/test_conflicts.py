import os
import random
import subprocess
from pathlib import Path

import pytest
import yaml

from memlens.words import use_language, word
from memlens_core.diagnosis.conflicts import pairs, shortlist
from memlens_core.model import Span, finding_id
from memlens_core.repair.splice import Edit
from open_workbench import OpenWorkbench

DATA = Path(__file__).parents[2] / "data"
NOTE = "memory/2026-03-09.md"


def cases(name):
    return yaml.safe_load((DATA / name).read_text("utf-8"))


def find(bench, *, hints=False):
    found = bench.check(weak=hints)
    return [finding for finding in found if finding.message.code.startswith("claims.")]


def fresh(root):
    bench = OpenWorkbench(root, semantic="off")
    bench.refresh()
    return bench


def places(finding):
    return list(map(str, finding.locations))


def test_the_sample_has_one_contradiction_until_both_copies_are_fixed(sample):
    bench = OpenWorkbench(sample)
    bench.refresh()
    finding, changed = find(bench, hints=True)
    assert (changed.kind, places(changed)[0]) == ("superseded", "MEMORY.md:18")
    assert (finding.kind, finding.severity) == ("contradiction", "error")
    assert places(finding) == ["MEMORY.md:7", f"{NOTE}:3", "memory/2026-03-02.md:3"]
    for path, left in ("MEMORY.md", 1), ("memory/2026-03-02.md", 0):
        text = (sample / path).read_text("utf-8")
        (sample / path).write_text(text.replace("小明喜歡牛肉", "小明不吃牛肉"), "utf-8")
        bench.refresh()
        assert [found.kind for found in find(bench)].count("contradiction") == left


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
    assert before.id == "contradiction-9f04c79aa3", "dismissals are stored under it"


def test_common_words_do_not_hide_a_conflict(bench_of):
    noise = "".join(f"- Priya likes dish{n}.\n- Guest{n} likes olives.\n" for n in range(60))
    files = {"MEMORY.md": f"- Priya likes olives.\n{noise}", NOTE: "- Priya hates olives."}
    assert [places(finding) for finding in find(bench_of(files))] == [["MEMORY.md:1", f"{NOTE}:1"]]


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


def test_a_record_is_never_stale(bench_of):
    files = {"memory/2026-01-05.md": "- Kiln uses Redis.", NOTE: "- Removed Redis from Kiln."}
    assert find(bench_of(files), hints=True) == []


def test_a_transcript_is_neither_stale_nor_evidence(bench_of):
    talk = "user: Priya hates olives.\n\nassistant: Priya hates olives.\n"
    assert find(bench_of({"MEMORY.md": "- Priya likes olives.", NOTE: talk}), hints=True) == []


def test_a_note_older_than_the_beliefs_own_stamp_is_no_evidence(bench_of):
    files = {"MEMORY.md": "- Wiki port: 80 (2026-04-01)", NOTE: "- Wiki port: 81"}
    assert find(bench_of(files)) == []


@pytest.mark.parametrize(
    ("change", "later", "severity"),
    [
        ("Wiki port: 81", "Wiki port: 80", "hint"),
        ("Changed the wiki port from 80 to 81.", "Changed the wiki port to 80.", "hint"),
        ("Changed the wiki port from 80 to 81.", "Wiki port: 80", "warning"),
    ],
)
def test_a_later_note_may_bear_a_belief_out(bench_of, change, later, severity):
    files = {"MEMORY.md": "- Wiki port: 80", NOTE: change, "memory/2026-04-01.md": later}
    assert [finding.severity for finding in find(bench_of(files), hints=True)] == [severity]


@pytest.mark.parametrize(
    ("files", "stale"),
    [
        (
            {"memory/wiki.md": "---\ndescription: The port is 80\n---\n## Hosting\n- Port: 81\n"},
            "memory/wiki.md:2",
        ),
        (
            {
                "MEMORY.md": "- [Weekly digest](memory/job_7.md) — goes to mail and Mattermost",
                "memory/job_7.md": "## Channels\n- Removed Mattermost.",
            },
            "MEMORY.md:1",
        ),
    ],
)
def test_a_summary_is_set_against_its_own_file(bench_of, files, stale):
    (finding,) = find(bench_of(files))
    assert stale in places(finding)[:2]


def commit(root, day):
    git = ["git", "-C", str(root), "-c", "user.name=a", "-c", "user.email=a@example.com"]
    env = {"PATH": os.environ["PATH"], "GIT_COMMITTER_DATE": f"{day}T12:00:00Z"}
    for args in ["init", "-q"], ["add", "."], ["commit", "-qm", day, "--date", f"{day}T12:00:00Z"]:
        subprocess.run(git + args, check=True, env=env)


def test_git_tells_which_of_two_beliefs_is_older_and_the_id_stays(write):
    root = write({"MEMORY.md": "- Be kind.\n", "TOOLS.md": "- Wiki port: 80\n"})
    commit(root, "2026-01-05")
    write({"MEMORY.md": "- Be kind.\n- Wiki port: 81\n"})
    commit(root, "2026-02-06")
    (finding,) = find(fresh(root))
    assert places(finding) == ["TOOLS.md:1", "MEMORY.md:2"]
    assert word(finding.message).endswith("2026-01-05, so it is likely the one out of date.")
    lines = "MEMORY.md", "Wiki port: 81", "TOOLS.md", "Wiki port: 80"
    assert finding.id == finding_id("contradiction", *lines)


def test_a_belief_edited_after_a_note_stands_but_an_import_dates_nothing(write):
    root = write({"MEMORY.md": "- Be kind.\n- Wiki port: 80\n", NOTE: "- Wiki port: 81"})
    commit(root, "2026-04-01")
    assert [finding.severity for finding in find(fresh(root), hints=True)] == ["warning"]
    write({"MEMORY.md": "- Be kind.\n- Wiki port: 82\n"})
    commit(root, "2026-05-01")
    assert [finding.severity for finding in find(fresh(root), hints=True)] == ["hint"]


@pytest.mark.parametrize("in_git", [False, True])
def test_a_fix_is_not_overturned_by_the_notes_that_came_before_it(write, in_git):
    notes = {f"memory/2021-03-0{day}.md": "- Relay port: 7410\n" for day in (1, 2)}
    root = write({"MEMORY.md": "- Relay port: 7410\n", **notes})
    if in_git:
        commit(root, "2021-04-01")
    bench = fresh(root)
    bench.replays.apply(
        bench.propose([Edit(Span.at("MEMORY.md", 1), "replace", "- Relay port: 7520")]), ""
    )
    assert find(bench) == find(fresh(root)) == []
    assert [finding.severity for finding in find(bench, hints=True)] == ["hint"]


def test_a_repeated_call_equals_a_fresh_one(bench_of, write, monkeypatch):
    monkeypatch.setattr(pairs, "_MOST_PARTNERS", 3)  # so that claims crowd each other out
    monkeypatch.setattr(shortlist, "_LATEST", 10)  # and lines leave the shortlist and return
    monkeypatch.setattr(shortlist, "_MENTIONS", 1)
    texts = [text for case in cases("conflicts.yaml")[:16] for text in case["files"].values()]
    paths = ["MEMORY.md", "USER.md", "TOOLS.md", NOTE, "memory/2026-04-01.md"]
    chance = random.Random(4)
    bench, seen = bench_of({}), set()
    for _ in range(25):
        root = write({chance.choice(paths): "\n".join(chance.sample(texts, 10))})
        if chance.random() < 0.2:
            (root / chance.choice(paths)).unlink(missing_ok=True)
        bench.refresh()
        found = find(bench, hints=True)
        assert set(found) == set(find(fresh(root), hints=True))
        seen.update(finding.id for finding in found)
    assert len(seen) > 10


def outcome(root, case):
    """Whether the labelled pair is found, and then every finding."""
    for path, text in case["files"].items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, "utf-8")
    pair = {case["wrong"], case["against"]} if "wrong" in case else set()
    found = find(fresh(root), hints=True)
    raised = [set(places(finding)) for finding in found if finding.severity != "hint"]
    verdict = "quiet" if not pair else "found" if any(pair <= at for at in raised) else "missed"
    alarms = ["false alarm" for at in raised if not at & pair]
    whys = (f.message.params.get("why", f.message).code.removeprefix("claims.") for f in found)
    each = (f"{f.severity} {why} {places(f)[0]}" for f, why in zip(found, whys, strict=True))
    return ", ".join([*(alarms if alarms and not pair else [verdict, *alarms]), *each])


@pytest.mark.parametrize("name", ["conflicts", "conflicts-more", "conflicts-short"])
def test_each_labelled_case_has_its_recorded_outcome(tmp_path, name):
    """After a change that is meant, set RECORD_OUTCOMES=1 and read the diff."""
    recorded = DATA / f"{name}.outcomes.yaml"
    found = {case["id"]: outcome(tmp_path / case["id"], case) for case in cases(f"{name}.yaml")}
    if os.environ.get("RECORD_OUTCOMES"):
        recorded.write_text(yaml.safe_dump(found, sort_keys=False, width=200), "utf-8")
    assert found == cases(recorded.name)
