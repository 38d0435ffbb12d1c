import os
import subprocess

import pytest

from memlens.words import use_language, word
from memlens_core.edits.splice import Edit
from memlens_core.model import Span, finding_id
from open_workbench import OpenWorkbench

NOTE = "memory/2026-03-09.md"


def find(bench, *, hints=False):
    found = bench.check(weak=hints)
    return [finding for finding in found if finding.message.code.startswith("contradiction.")]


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


@pytest.mark.parametrize(
    ("profile", "path", "line", "clashes"),
    [
        ("", "MEMORY.md", "My name is Pip.", False),
        ("", "IDENTITY.md", "My name is Pip.", False),
        ("生日：3月2日", "MEMORY.md", "我的生日：2月1日", False),
        ("Likes puns.", "SOUL.md", "I don't like puns.", False),
        ("Likes olives.", NOTE, "I don't like olives.", True),
        ("My timezone is Asia/Taipei.", NOTE, "The user's timezone is Europe/Paris.", True),
    ],
)
def test_the_agent_also_says_i(bench_of, profile, path, line, clashes):
    files = {"USER.md": f"- Name: Lena\n- {profile}", path: line}
    assert len(find(bench_of(files), hints=True)) == clashes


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


@pytest.mark.parametrize(
    ("belief", "note", "kind"),
    [
        ("- Mum is allergic to figs.", "- Mum is not allergic to figs.", "contradiction"),
        ("## 小恩\n- 能吃辣", "- 小恩不能吃辣", "contradiction"),
        ("- Always sign commits.", "- Never sign commits.", "contradiction"),
        ("- 小恩的學校：青禾國小", "- 小恩就讀雲杉國小", "contradiction"),
        ("- Fax relay: enabled", "- The fax relay is off.", "contradiction"),
        ("## Kelly\n- Lives in Leeds", "- Kelly moved to York.", "superseded"),
        ("| 工作 | 時間 |\n|---|---|\n| 澆花 | 07:00 |", "- 把澆花改到晚上六點", "superseded"),
    ],
)
def test_two_edges_that_cannot_both_hold(bench_of, belief, note, kind):
    (finding,) = find(bench_of({"MEMORY.md": belief, NOTE: note}))
    assert (finding.kind, places(finding)[1]) == (kind, f"{NOTE}:1")


def test_a_value_appended_to_its_own_section_is_a_conflict(bench_of):
    files = {"MEMORY.md": "## Dana\n- Timezone: Asia/Taipei\n- Timezone: Europe/Paris"}
    assert list(map(places, find(bench_of(files)))) == [["MEMORY.md:2", "MEMORY.md:3"]]


TABLE = "| Item | Was | Is |\n|---|---|---|\n| Revenue | {} | 7% |"
FORM = "# {}\n## Visit log\n- Visits: {}"
RANGE = "| Market | Stake |\n|---|---|\n| Calm | {} |"


@pytest.mark.parametrize(
    "files",
    [
        {"MEMORY.md": "- Ana likes figs.", NOTE: "- Maybe Ana does not like figs."},
        {"MEMORY.md": "- Ana likes figs.", NOTE: "- Ana does not like figs on toast."},
        {"MEMORY.md": "- Backup: 30 minutes", NOTE: "- 備份：半小時"},
        {"MEMORY.md": "Updated: 2026-01-02", "USER.md": "Updated: 2026-01-09"},
        {"MEMORY.md": TABLE.format(31), NOTE: TABLE.format(45)},
        {"memory/one.md": RANGE.format("30%"), "memory/other.md": RANGE.format("50%")},
        {"MEMORY.md": "## Wiki\n- Port: 80\n## Blog\n- Port: 81", NOTE: "- Port: 81"},
        {"IDENTITY.md": "- Name: Pip", NOTE: "# Monday\n## Setup\n- Name: Lena"},
        {"USER.md": "- Name: Lena\n## Odile\n- Age: 7", "MEMORY.md": "## Lena\n- Age: 41"},
        {"USER.md": "- Name: Lena", NOTE: "**After:**\n- Name: Monthly report"},
        {"USER.md": "## Okafors\n- Name: Ana\n- Age: 5\n- Name: Bo\n- Age: 7"},
        {"memory/ana.md": FORM.format("Ana", 38), "memory/bo.md": FORM.format("Bo", 8)},
        {"USER.md": "- Wiki port (live): 80", "TOOLS.md": "- **Wiki port (staging)**: 81"},
        {"USER.md": "- 生日（農曆）：3月5日", "MEMORY.md": "- 生日：4月9日"},
    ],
    ids=[
        "hedged",
        "scoped",
        "same",
        "stamps",
        "data",
        "topics",
        "whose",
        "headed",
        "kin",
        "labelled",
        "forms",
        "profiles",
        "qualified",
        "one qualified",
    ],
)
def test_what_only_looks_like_a_conflict(bench_of, files):
    assert find(bench_of(files), hints=True) == []


@pytest.mark.parametrize(
    "files",
    [
        {
            "memory/family.md": "## 小明\n- 生日：3月5日",
            "memory/school.md": "## 小明\n- 生日：4月9日",
        },
        {"memory/hosts.md": "## Wiki\n- Port: 80", "MEMORY.md": "## Wiki\n- Port: 81"},
        {"USER.md": "- Wiki port (live): 80", "MEMORY.md": "- Wiki port (Live): 81"},
        {"TOOLS.md": "- Wiki port (2026-01-04): 80", "MEMORY.md": "- Wiki port: 81"},
    ],
)
def test_what_still_is_one(bench_of, files):
    assert len(find(bench_of(files))) == 1


def test_a_record_is_never_stale(bench_of):
    files = {"memory/2026-01-05.md": "- Kiln uses Redis.", NOTE: "- Removed Redis from Kiln."}
    assert find(bench_of(files), hints=True) == []


def test_a_transcript_is_neither_stale_nor_evidence(bench_of):
    talk = "user: Priya hates olives.\n\nassistant: Priya hates olives.\n"
    assert find(bench_of({"MEMORY.md": "- Priya likes olives.", NOTE: talk}), hints=True) == []


def test_a_note_older_than_the_beliefs_own_stamp_is_no_evidence(bench_of):
    files = {"MEMORY.md": "- Wiki port: 80 (2026-04-01)", NOTE: "- Wiki port: 81"}
    assert find(bench_of(files)) == []


@pytest.mark.parametrize("later", ["Wiki port: 80", "Changed the wiki port to 80."])
def test_a_later_note_bears_a_belief_out(bench_of, later):
    files = {"MEMORY.md": "- Wiki port: 80", NOTE: "Wiki port: 81"}
    assert len(find(bench_of(files))) == 1
    assert find(bench_of({"memory/2026-04-01.md": later})) == []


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
    assert find(fresh(root)) == []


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
