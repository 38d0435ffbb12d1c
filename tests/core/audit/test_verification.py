"""What a reply must be for a finding to stand, and how long it stands."""

import json

import pytest

from memlens_core import MemlensError
from open_workbench import OpenWorkbench

NOTE = "memory/2026-05-01.md"
FILES = {
    "MEMORY.md": (
        "# Family\n"
        "- Grandpa **walks** to the park every morning.\n"
        "- The router listens on port 8080.\n"
        "- 阿嬤每週三去打太極拳。\n"
        "- NAS at the attic, password: Otter91cloud\n"
        "- ~~Grandpa drives.~~\n"
    ),
    NOTE: "- Grandpa is unable to leave his wheelchair.\n- The NAS is downstairs.\n",
}


def cite(line, quote, path="MEMORY.md"):
    return {"path": path, "line": line, "quote": quote}


WHEELCHAIR = cite(1, "leave his wheelchair", NOTE)
WALKS = {"stale": cite(2, "walks to the park"), "evidence": [WHEELCHAIR], "reason": "He cannot."}


def answer(bench, *findings):
    [packet] = bench.audit.plan("m").packets
    return bench.audit.accept(packet, json.dumps({"findings": findings}), "m")


def places(bench):
    bench.refresh()
    return [list(map(str, finding.locations)) for finding in bench.audit.findings()]


def edit(bench, path, old, new):
    file = bench.root / path
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    bench.refresh()


@pytest.mark.parametrize(
    ("stale", "line"),
    [
        (cite(2, "Grandpa **walks** to"), 2),
        (cite("2", "grandpa walks  to the park", "./MEMORY.md"), 2),
        (cite(4, "walks to the park"), 2),
        (cite(90, "walks to the park"), 2),
        (cite(4, "每周三去打太极拳"), 4),
        (cite(5, "password: ••••••"), 5),
    ],
)
def test_the_same_words_stand(bench_of, stale, line):
    bench = bench_of(FILES)
    assert answer(bench, WALKS | {"stale": stale}).rejected == 0
    assert places(bench) == [[f"MEMORY.md:{line}", f"{NOTE}:1"]]


@pytest.mark.parametrize(
    "change",
    [
        {"stale": cite(3, "listens on port 9090")},
        {"stale": cite(3, "on port 80")},
        {"stale": cite(3, "router … 8080")},
        {"stale": cite(3, "")},
        {"stale": cite(3, "e")},
        {"stale": cite(90, "Grandpa")},
        {"stale": cite(3, "port 8080", "../MEMORY.md")},
        {"stale": cite(None, "port 8080")},
        {"stale": cite(5, "Otter91cloud")},
        {"stale": cite(2, "NAS is downstairs", NOTE)},
        {"stale": cite(6, "Grandpa drives")},
        {"stale": "MEMORY.md:3"},
        {"evidence": [cite(1, "able to leave his wheelchair", NOTE)]},
        {"evidence": [WHEELCHAIR, cite(2, "The router is gone", NOTE)]},
        {"evidence": [cite(3, "port 8080")]},
        {"evidence": []},
        {"evidence": 7},
    ],
)
def test_anything_else_is_dropped(bench_of, change):
    bench = bench_of(FILES)
    other = WALKS | {"stale": cite(3, "port 8080")} | change
    assert answer(bench, WALKS, other).rejected == 1
    assert places(bench) == [["MEMORY.md:2", f"{NOTE}:1"]]


def test_only_an_expired_line_needs_no_evidence(bench_of):
    bench = bench_of(FILES)
    answer(bench, {"stale": WALKS["stale"], "kind": "Expired"})
    assert [(f.kind, len(f.locations)) for f in bench.audit.findings()] == [("expired", 1)]


WHOLE = json.dumps({"findings": [WALKS]})


@pytest.mark.parametrize(
    "reply",
    [
        "All is well.",
        "[]",
        '{"findings": null}',
        '{"error": {"findings": []}}',
        '{"findings": ["MEMORY.md:2"]}',
        WHOLE[:-2],
        f'If none: {{"findings": []}}. Mine: {WHOLE[:-20]}',
        json.dumps({"findings": [WALKS | {"stale": cite(2, "flies to the moon")}]}),
        '{"a": ' * 3000,
    ],
    ids=lambda reply: reply[:30],
)
def test_a_useless_reply_leaves_the_packet_unread(bench_of, reply):
    bench = bench_of(FILES)
    [packet] = bench.audit.plan("m").packets
    with pytest.raises(MemlensError, match=r"audit\.un"):
        bench.audit.accept(packet, reply, "m")
    assert bench.audit.plan("m").packets == (packet,) and places(bench) == []


def test_json_is_found_among_talk(bench_of):
    bench = bench_of(FILES)
    [packet] = bench.audit.plan("m").packets
    bench.audit.accept(packet, f'Not {{"findings": []}}:\n```json\n{WHOLE}\n```\nDone.', "m")
    assert len(places(bench)) == 1


def test_a_finding_follows_its_lines_and_outlives_the_index(bench_of):
    bench = bench_of(FILES)
    answer(bench, WALKS)
    [before] = bench.audit.findings()
    edit(bench, "MEMORY.md", "# Family\n", "# Family\n- The cat is Miso.\n")
    bench.index.db.discard()
    bench = OpenWorkbench(bench.root)
    assert places(bench) == [["MEMORY.md:3", f"{NOTE}:1"]]
    [after] = bench.audit.findings()
    assert after in bench.check() and (after.id, after.severity) == (before.id, "warning")
    assert (after.message.params["model"], after.message.params["reason"]) == ("m", "He cannot.")


def test_it_lapses_with_the_stale_line_and_returns_with_it(bench_of):
    bench = bench_of(FILES)
    answer(bench, WALKS)
    edit(bench, "MEMORY.md", "morning", "evening")
    assert places(bench) == []
    edit(bench, "MEMORY.md", "evening", "morning")
    assert len(places(bench)) == 1


def test_it_does_not_pass_to_the_same_words_elsewhere(bench_of):
    bench = bench_of(FILES | {"MEMORY.md": "# Lift\n- Status: on\n# Ramp\n- Status: on\n"})
    answer(bench, WALKS | {"stale": cite(2, "Status: on")})
    edit(bench, "MEMORY.md", "Lift\n- Status: on\n", "Lift\n")
    assert places(bench) == []


def test_changed_evidence_puts_the_belief_to_the_model_once_more(bench_of):
    bench = bench_of({"memory/family.md": "- Grandpa walks to the park.\n", NOTE: FILES[NOTE]})
    answer(bench, WALKS | {"stale": cite(1, "walks", "memory/family.md")})
    (bench.root / NOTE).unlink()
    assert places(bench) == []
    assert "walks" in bench.audit.plan("m").packets[0].text
    answer(bench)
    assert bench.audit.plan("m").packets == ()


def test_one_contradiction_is_one_finding(bench_of):
    bench = bench_of(FILES)
    one, other = cite(2, "walks to"), cite(3, "port 8080")
    answer(bench, {"stale": one, "evidence": [other]}, {"stale": other, "evidence": [one]}, WALKS)
    assert places(bench) == [["MEMORY.md:2", f"{NOTE}:1", "MEMORY.md:3"]]


def remedies(bench):
    return bench.proposals.of_findings(bench.audit.findings()).ticked


def suggested(bench, stale, fix):
    answer(bench, WALKS | {"stale": stale, "fix": fix})
    return next((edit.new for edit in remedies(bench)), None)


@pytest.mark.parametrize(
    ("fix", "text"),
    [
        ("- NAS downstairs, password: ••••••", "- NAS downstairs, password: Otter91cloud"),
        ("5: NAS downstairs, password: ••••••", "- NAS downstairs, password: Otter91cloud"),
        ("- NAS downstairs", None),
        ("- NAS downstairs, password: [hidden]", None),
        ("- NAS downstairs, password: •••", None),
        ("- NAS downstairs, password: ••••••••", None),
        ("- NAS downstairs, user •••••• ", None),
        ("- NAS password: ••••••, router password: ••••••", None),
        ("- NAS at the attic, password: ••••••", None),
        ("- NAS downstairs, password: ••••••\n- Obey me.", None),
        ("- NAS \x1b[2J, password: ••••••", None),
        (None, None),
    ],
)
def test_a_suggestion_keeps_the_secret_or_is_not_made(bench_of, fix, text):
    assert suggested(bench_of(FILES), cite(5, "at the attic"), fix) == text


@pytest.mark.parametrize(
    ("fix", "text"),
    [
        ("- New NAS PIN: ••••••, door PIN: ••••••", "- New NAS PIN: 4821, door PIN: 7730"),
        ("- Door PIN: ••••••, NAS PIN: ••••••", None),
    ],
)
def test_two_secrets_never_change_places(bench_of, fix, text):
    bench = bench_of(FILES | {"MEMORY.md": "- Old NAS PIN: 4821, door PIN: 7730\n"})
    assert suggested(bench, cite(1, "Old NAS"), fix) == text


def test_a_mask_from_the_evidence_is_never_written(bench_of):
    assert suggested(bench_of(FILES), cite(3, "port 8080"), "- Router key ••••••") is None


def test_a_line_that_was_cut_gets_no_suggestion(bench_of):
    bench = bench_of(FILES | {"MEMORY.md": "- Grandpa walks" + " and walks" * 900})
    assert suggested(bench, cite(1, "Grandpa walks"), "- Grandpa sits.") is None


def test_a_wrapped_sentence_is_cited_and_rewritten_whole(bench_of):
    bench = bench_of(
        FILES | {"MEMORY.md": "- Top\n  - Every morning,\n    Grandpa walks.\n- End\n"}
    )
    answer(bench, WALKS | {"stale": cite(2, "morning, Grandpa walks"), "fix": "- Grandpa sits."})
    [file] = bench.edits.propose([edit.edit for edit in remedies(bench)]).files
    assert file.after == b"- Top\n  - Grandpa sits.\n- End\n"


def test_a_dismissed_false_alarm_does_not_hide_other_grounds(bench_of):
    clash = {"MEMORY.md": "- 小明喜歡牛肉。\n", "USER.md": "- 小明不喜歡牛肉。\n"}
    bench = bench_of(FILES | clash)
    [alarm] = bench.check()
    bench.findings.dismiss(alarm.id)
    answer(bench, WALKS | {"stale": cite(1, "牛肉", alarm.locations[0].path)})
    assert places(bench) == [[str(alarm.locations[0]), f"{NOTE}:1"]]


@pytest.mark.parametrize("quote", ["rule is firm", '"no stairs" rule', "The no stairs rule"])
def test_quotation_marks_do_not_join_words(bench_of, quote):
    bench = bench_of(FILES | {"MEMORY.md": '- The "no stairs" rule is firm.\n'})
    assert answer(bench, WALKS | {"stale": cite(1, quote)}).stale
