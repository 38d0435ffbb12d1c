"""The verdict claims only what was checked."""

import datetime

import pytest

from memlens.words import word
from memlens_core.edits.proposal import Proposal
from memlens_core.edits.splice import Edit
from memlens_core.model import Span
from memlens_core.replay.outcome import ReplayOptions

SOUL = {"SOUL.md": "# Soul\nBe brief.\n"}
PORT = SOUL | {"MEMORY.md": "- The relay listens on port 7410.\n- Bins go out on Monday.\n"}
NEW_PORT = "- The relay listens on port 7520."
NOTE = "memory/2026-03-02.md"


def fixed(bench, text, before, line=1, path="MEMORY.md"):
    edit = Edit(Span.at(path, line), "replace" if text else "delete", text)
    return bench.replays.apply(bench.propose([edit]), before)


def verdict(replay):
    return replay.verdict.message.code.removeprefix("replay.verdict_")


@pytest.mark.parametrize(
    ("others", "expected", "remains"),
    [
        ({}, "gone", []),
        ({"USER.md": "- Relay port: 7410"}, "survives", ["USER.md:1"]),
        ({"USER.md": "- The relay listens on port 7410."}, "survives", ["USER.md:1"]),
        ({"USER.md": "- The firewall lets 7410 through"}, "survives", ["USER.md:1"]),
        ({NOTE: "- The relay listens on port 7410."}, "replay.both", [f"{NOTE}:1"]),
        ({NOTE: "user: the relay listens on port 7410"}, "replay.both", [f"{NOTE}:1"]),
    ],
)
def test_the_verdict_says_what_remains(bench_of, others, expected, remains):
    replay = fixed(bench_of(PORT | others), NEW_PORT, "Which port is the relay on?")
    assert (verdict(replay), [str(copy.span) for copy in replay.remains]) == (expected, remains)


def test_history_outside_the_prompt_is_still_mentioned(bench_of):
    bench = bench_of(PORT | {NOTE: "- The relay listens on port 7410."})
    said = word(fixed(bench, NEW_PORT, "bins").verdict.message)
    assert f"history at {NOTE}:1 has them, outside" in said


def test_a_file_that_cannot_be_read_is_named(bench_of):
    replay = fixed(bench_of(PORT | {"USER.md": b"\x89PNG\r\n\x1a\n\0\0"}), NEW_PORT, "")
    assert (replay.verdict.tone, "USER.md" in word(replay.verdict.message)) == ("warn", True)


def test_an_addition_fixes_nothing(bench_of):
    text = "- The relay listens on port 7410. It is in the shed."
    assert verdict(fixed(bench_of(PORT), text, "relay")) == "added"


def test_the_old_number_in_other_words_remains(cli, write):
    team = {
        "IDENTITY.md": "- Coordinates an 11-person team\n",
        "USER.md": "- Runs a team of 11 agents\n",
    }
    edit = "IDENTITY.md:1", "--with", "- Coordinates a 20-person team", "-w", write(SOUL | team)
    done = cli("fix", *edit, "--replay", "How big is the team?", "--dry-run", "--json").json
    assert done["remains"] == [{"path": "USER.md", "line": 1, "end_line": 1}]
    assert "survives at USER.md:1" in cli("fix", *edit).out


def test_a_fix_goes_on_through_its_copies_and_what_is_ruled_out_stays_out(bench_of):
    bench = bench_of(PORT | {"USER.md": "- Relay port: 7410\n- The firewall lets 7410 through\n"})
    replay = fixed(bench, NEW_PORT, "relay port?")
    copy, other = replay.copies
    ruled = Proposal(ruled_out=frozenset([other.line]))
    replay = bench.replays.apply(bench.edits.propose([copy.edit]), replay.reviewed(ruled))
    assert (verdict(replay), replay.copies) == ("gone", ())
    assert [str(hunk.span) for hunk in replay.change.hunks] == ["MEMORY.md:1", "USER.md:1"]


def test_a_finding_is_cleared_only_by_a_change_to_its_own_lines(bench_of):
    lines = (
        "- Dana likes olives.\n- Dana hates olives.\n- Bins go out on Monday.\n- See [[shed]].\n"
    )
    bench = bench_of({"MEMORY.md": lines})
    before = bench.replays.snapshot("", ReplayOptions(thorough=True))
    assert {finding.kind for finding in before.findings} == {"contradiction", "dangling"}
    (bench.root / "shed.md").write_text("The shed is locked.\n")
    bench.refresh()
    replay = fixed(bench, "", before)
    assert [finding.kind for finding in replay.cleared] == ["contradiction"]
    assert replay.after.findings == []


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        (
            "## Dana\n- Timezone: Asia/Taipei",
            "- Timezone: Europe/Paris",
            "Dana Timezone",
        ),
        (
            "\n- The relay port is 7410.",
            "- The relay port is 7520.",
            "The relay port",
        ),
        ("\n- 默认模型: acme/alpha-1", "- 默认模型: zeta/beta-2", "默认模型"),
        ("\n- 小明喜歡牛肉", "- 小明不吃牛肉", "小明"),
    ],
)
def test_the_subject_gives_no_value_away(bench_of, old, new, question):
    bench = bench_of(SOUL | {"MEMORY.md": old})
    replay = fixed(bench, new, "", line=2)
    assert bench.replays.subject(replay) == question
    asked = bench.replays.asked(replay, question)
    assert old.rpartition("- ")[2] in asked.before.prompt.rendered
    assert new[2:] in asked.after.prompt.rendered
    assert verdict(asked) == "gone"


def test_the_note_of_a_change_is_no_copy_and_raises_nothing(bench_of):
    bench = bench_of(PORT | {NOTE: "- Dug the pond.\n"})
    replay = fixed(bench, NEW_PORT, "relay port?")
    draft = bench.replays.change_note(replay, datetime.date(2026, 4, 1))
    replay = bench.replays.apply(bench.edits.propose([draft.edit]), replay)
    assert (bench.root / "memory/2026-04-01.md").read_text() == (
        "- Changed on 2026-04-01: ~~The relay listens on port 7410.~~"
        " → The relay listens on port 7520.\n"
    )
    assert (verdict(replay), bench.check()) == ("gone", [])
    assert bench.tests.run([bench.tests.suggest(replay)]).passed == 1


def test_of_repeated_lines_only_those_that_went_are_in_the_difference(bench_of):
    bench = bench_of(SOUL | {"MEMORY.md": "- Bins: Monday\n- n/a\n- Gym: Friday\n- n/a\n"})
    change = bench.propose([Edit(Span.at("MEMORY.md", 4), "delete")])
    (part,) = bench.replays.preview(change, "zzz").differences
    assert (part.gone, part.come) == (["- n/a"], [])


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [("小明住台北。", "小明住台中。", "變更"), ("小明在学校。", "小明在医院。", "变更")],
)
def test_a_note_is_simplified_only_beside_a_line_that_is(bench_of, old, new, says):
    bench = bench_of({"MEMORY.md": f"- {old}\n"})
    note = bench.replays.change_note(fixed(bench, f"- {new}", "小明"), datetime.date(2026, 4, 1))
    assert says in note.text


def test_a_made_up_question_has_only_the_lines_own_words(bench_of):
    bench = bench_of({"MEMORY.md": "- 王小明住在台南。\n"})
    change = bench.edits.propose(
        [Edit(bench.files.open("MEMORY.md").to(1), "replace", "- 王小明住在高雄。")]
    )
    assert bench.replays.apply(change, "", needs_question=True).after.pack.query == "王小明住在"
