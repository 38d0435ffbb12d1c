"""Listing turns, what the agent had in one, and the turn that wrote a line."""

import json
import os
from pathlib import Path

import pytest

from fake_openclaw import FakeOpenClaw
from memlens_core import MemlensError, Workbench
from memlens_core.turns.complaints import is_complaint
from transcripts import START, Session, record_openclaw

FILES = {
    "CLAUDE.md": "# Family\n- Ming likes beef.\n- Ming swims on Wednesdays.\n",
    ".claude/rules/travel.md": "- Mei flies from Songshan airport.\n",
    "main.py": "print()\n",
}


@pytest.fixture
def bench(bench_of):
    return bench_of(FILES)


def questions(bench, *args, **options):
    return [turn.question for turn in bench.turns.recent(*args, **options).turns]


def had(bench, question):
    (turn,) = bench.turns.recent(question).turns
    return [(piece.how, piece.path) for piece in bench.turns.trace(turn.id).had.pieces]


def test_only_what_the_owner_typed_and_got_an_answer_to_is_a_turn(bench):
    session = Session(bench.root)
    session.asked("<ide_opened_file>a.py</ide_opened_file>小明吃什麼？").row("something-new")
    session.raw('[1]\n{"type": "user", "uuid": "x", "message": 7}\nnot json "uuid" "user"\n')
    session.asked("caveat", isMeta=True).said("Let me see.").read("CLAUDE.md").said("牛肉麵。")
    session.asked("a subagent's task", isSidechain=True).said("its report", isSidechain=True)
    session.asked("<command-name>/compact</command-name>").asked("summary", isCompactSummary=True)
    session.asked("again").said("API Error", isApiErrorMessage=True).raw('{"uuid":"y","type":"user')
    before = session.file.read_bytes()
    (turn,) = bench.turns.recent().turns
    assert (turn.question, turn.answer, turn.at) == (
        "小明吃什麼？",
        "Let me see.\n\n牛肉麵。",
        START,
    )
    assert bench.turns.trace(turn.id).turn == turn
    assert session.file.read_bytes() == before


def test_turns_are_newest_first_searchable_and_follow_the_file(bench):
    old = Session(bench.root, "old").asked("小明的晚餐").said("牛肉麵")
    Session(bench.root / "src", "sub", day=1).asked("Flights?").said("From Songshan.")
    Session(Path(f"{bench.root}-old"), "other", day=2).asked("Another project").said("Yes.")
    Session(bench.root, "fork").asked("小明的晚餐").said("牛肉麵")
    assert questions(bench) == ["Flights?", "小明的晚餐"]
    assert questions(bench, "牛肉面 晚餐") == ["小明的晚餐"]
    assert questions(bench, "SONGSHAN") == ["Flights?"] and questions(bench, "tofu") == []
    assert bench.turns.recent("", 1).more and not bench.turns.recent("", 2).more
    old.day = 3
    old.asked("不對，他不吃牛肉").said("了解。")
    assert questions(bench)[0] == "不對，他不吃牛肉"
    assert questions(bench, corrected=True) == ["小明的晚餐"]


def test_a_short_list_leaves_old_transcripts_unread_and_a_bad_one_hides_no_other(bench):
    session = Session(bench.root, day=9).asked("one").said("a").asked("two").said("b")
    (broken := session.file.with_name("broken.jsonl")).mkdir()
    os.utime(broken, (START.timestamp(),) * 2)
    assert bench.turns.recent("", 1).problems == []
    listed = bench.turns.recent()
    assert len(listed.turns) == 2 and [p.code for p in listed.problems] == ["turns.unreadable"]


@pytest.mark.parametrize(
    ("answer", "reply", "then", "corrects"),
    [
        ("Beef.", "No, he hates it.", "", True),
        ("Beef.", "Hmm, that’s wrong", "", True),
        ("牛肉。", "我不是跟你说过他不吃吗", "", True),
        ("Beef.", "He is vegetarian.", "My mistake! Tofu, then.", True),
        ("牛肉。", "不是 他吃素", "", True),
        ("牛肉。", "他吃素", "你说得对，改成豆腐。", True),
        ("牛肉。", "他吃牛肉对不对", "对。", False),
        ("Shall I order it?", "No, thanks.", "", False),
        ("Beef.", "No problem, go on.", "", False),
        ("牛肉。", "不錯，就這樣", "", False),
        ("Done.", "What is wrong with this test?", "", False),
    ],
)
def test_what_counts_as_a_correction(answer, reply, then, corrects):
    assert is_complaint(answer, reply, then) is corrects


def test_secrets_are_masked_everywhere(bench, write, cli):
    write({"CLAUDE.md": "- The router password: Zx81-quartz-92\n"})
    session = Session(bench.root).asked("My password: hunter-4417-ab  And the router?")
    session.loaded("CLAUDE.md").said("The router takes Zx81-quartz-92, not hunter-4417-ab.")
    listed = cli("turns", "-w", bench.root, "--json")
    write({"CLAUDE.md": "- Nothing.\n"})
    traced = cli("trace", "--turn", listed.json["turns"][0]["id"], "-w", bench.root, "--json")
    for done in listed, traced:
        assert "router" in done.out and "quartz" not in done.out and "hunter" not in done.out


def test_it_had_what_came_earlier_unless_that_was_rewound_or_summarised(bench):
    rules, loaded = ".claude/rules/travel.md", ("loaded", "CLAUDE.md")
    session = Session(bench.root).asked("first").loaded("CLAUDE.md").said("a")
    fork = session.last
    session.asked("second").read(rules).read("main.py").said("b").asked("third").said("c")
    session.asked("rewound", parentUuid=fork).said("d").asked("fifth").read(rules).said("e")
    session.row("system", subtype="compact_boundary").asked("sixth").loaded("CLAUDE.md").said("f")
    assert had(bench, "first") == had(bench, "rewound") == had(bench, "sixth") == [loaded]
    assert had(bench, "third") == had(bench, "fifth") == [loaded, ("read", rules)]


def test_lines_that_a_command_printed_count_as_had(bench):
    output = ".claude/rules/travel.md:1:- Mei flies from Songshan airport.\nmain.py:1:print()"
    session = Session(bench.root).asked("Which one?").loaded("CLAUDE.md")
    session.called("Bash", {"command": "grep -rn Mei ."}, {}, output).said("Songshan airport.")
    source = bench.turns.trace(bench.turns.recent().turns[0].id).trace.sources[0]
    assert (str(source.hit.span), source.how) == (".claude/rules/travel.md:1", "searched")


def test_the_author_of_a_line_is_the_turn_that_added_it(bench, cli):
    session = Session(bench.root).asked("Ming had beef once.").said("I see.").asked("Note that.")
    session.edited("CLAUDE.md", "+- Ming likes beef.").said("Noted.").asked("Tidy up.")
    session.edited("CLAUDE.md", "-  - Ming likes beef.", "+- Ming likes beef.")
    session.edited("other.md", "+- Ming likes beef.", "+- Ming swims on Wednesdays.").said("Done.")

    def authors(place):
        found = cli("turns", "--wrote", place, "-w", bench.root, "--json").json["turns"]
        return [turn["question"] for turn in found]

    assert authors("CLAUDE.md:2") == ["Note that.", "Ming had beef once."]
    assert authors("CLAUDE.md:3") == []
    assert "past the end" in cli("turns", "--wrote", "CLAUDE.md:9", "-w", bench.root).err


def test_a_plain_folder_has_no_turns(bench_of):
    with pytest.raises(MemlensError, match="paste the answer"):
        bench_of({"notes.md": "- x\n"}).turns.recent()


def said(text):
    return {"role": "assistant", "content": [{"type": "text", "text": text}]}


def searched(*results):
    found = {"content": [{"type": "text", "text": json.dumps({"results": results})}]}
    details = {"toolName": "memory_search", "input": {"query": "dinner"}, "result": found}
    return {"role": "custom", "customType": "openclaw.nested-tool.v1", "details": details}


@pytest.fixture
def openclaw(write):
    files = {
        "MEMORY.md": "- Ming likes beef.\n",
        "memory/pets.md": "# Pets\n- Mochi eats salmon.\n",
    }
    return FakeOpenClaw(write(files)).index()


def test_openclaws_turns_with_their_searches_and_writes(openclaw, write, cli):
    stamp = (
        'Conversation info: ⟦openclaw:ctx⟧\n```json\n{"id": 1}\n```\n\n[Thu 2021-03-04 10:00 UTC] '
    )
    call = {"type": "toolCall", "id": "c", "name": "write", "arguments": {"path": "memory/pets.md"}}
    patch = {"patch": "--- a\n+++ a\n@@ -0,0 +1 @@\n+- Mochi eats salmon.\n"}
    note = {"path": "memory/pets.md", "startLine": 1, "snippet": "# Pets\n- Mochi eats salmon."}
    note["snippet"] += "\n\nSource: memory/pets.md#L1-L2"
    old = {"source": "sessions", "path": "sessions/x", "snippet": "Assistant: The vet is Dr Lin."}
    messages = [
        {"role": "user", "content": f"{stamp}The cat had salmon once."},
        {"role": "assistant", "content": [call]},
        {"role": "toolResult", "toolCallId": "c", "toolName": "write", "details": patch},
        said("[[reply_to_current]] Noted."),
        {"role": "user", "content": "heartbeat"},
        said("HEARTBEAT_OK"),
        {"role": "user", "content": "What is for dinner?"},
        searched(note, old),
        {"role": "something-new"},
        said("Mochi eats salmon. The vet is Dr Lin."),
    ]
    record_openclaw(openclaw.database, "s", messages)
    before = openclaw.database.read_bytes()
    asked, told = cli("turns", "--json").json["turns"]
    assert (told["question"], told["answer"]) == ("The cat had salmon once.", "Noted.")
    traced = cli("trace", "--turn", asked["id"], "--sentence", "mochi", "--json").json
    assert [(s["path"], s["line"], s["how"]) for s in traced["suspects"]] == [
        ("memory/pets.md", 2, "searched")
    ]
    assert "Source:" not in str(traced["had"])
    assert "earlier conversation" in cli("trace", "--turn", asked["id"], "--sentence", "vet").out
    assert cli("turns", "--wrote", "memory/pets.md:2", "--json").json["turns"][0] == told
    entry = "- Mochi eats salmon. [score=0.9 recalls=3 avg=0.8 source=memory/pets.md:2-2]"
    write({"MEMORY.md": f"<!-- openclaw-memory-promotion:k -->\n{entry}\n"})
    assert cli("turns", "--wrote", "MEMORY.md:2", "--json").json["turns"][0] == told
    assert openclaw.database.read_bytes() == before


@pytest.mark.parametrize(
    "stored",
    [
        "[Telegram Mei (@mei) id:7 +2m 2021-03-04 10:00 GMT+8] 晚餐：牛肉？\n[message_id: 4]",
        "[message_id: om_4]\nMei: 晚餐：牛肉？",
        "System: [2021-03-04 10:00:00 GMT] Exec failed\nSystem: twice\n\n晚餐：牛肉？",
    ],
)
def test_what_openclaw_adds_to_a_message_is_not_the_question(openclaw, cli, stored):
    messages = [{"role": "user", "content": stored}, said("<think>Hm.</think><final>好</final>")]
    record_openclaw(openclaw.database, "s", messages)
    (turn,) = cli("turns", "--json").json["turns"]
    assert (turn["question"], turn["answer"]) == ("晚餐：牛肉？", "好")


def test_openclaws_loaded_files_are_rebuilt_as_they_were_before_a_fix(openclaw, cli):
    messages = [{"role": "user", "content": "Dinner?"}, said("Ming likes beef, so stew.")]
    record_openclaw(openclaw.database, "s", messages)
    openclaw.add_transcript("wrong", "User: Dinner?\nAssistant: Ming likes beef. Make stew.")
    openclaw.add_transcript("right", "User: Ming does not like beef.\nAssistant: Noted.")
    fixed = cli("fix", "MEMORY.md:1", "--with", "- Ming does not like beef.", "--json")
    assert "forget --session wrong" in fixed.err and "--session right" not in fixed.err
    bench = Workbench(openclaw.workspace, semantic="off")
    bench.refresh()
    traced = bench.turns.trace(bench.turns.recent().turns[0].id)
    (piece,) = traced.had.pieces
    assert piece.inferred and [line.text for line in piece.lines] == ["- Ming likes beef."]
    assert traced.trace.verdict.code == "turns.from_gone"


def test_reading_a_database_whose_log_is_empty_writes_nothing_beside_it(openclaw, cli):
    record_openclaw(openclaw.database, "s", [{"role": "user", "content": "Dinner?"}, said("Stew.")])
    Path(f"{openclaw.database}-wal").touch()  # as a turn of the real one leaves it
    before = sorted(openclaw.database.parent.iterdir())
    assert len(cli("turns", "--json").json["turns"]) == 1
    assert sorted(openclaw.database.parent.iterdir()) == before
