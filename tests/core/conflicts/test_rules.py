"""Each rule and each caveat has examples that it alone decides."""

import pkgutil

import pytest

from memlens_core.conflicts import dating, rules
from memlens_core.conflicts.caveats import CAVEATS
from memlens_core.conflicts.rules import RULES, compare
from memlens_core.conflicts.verdict import LIKELY
from memlens_core.reading.claims import claims
from memlens_core.reading.lines import Line

NOTE = "memory/2026-03-09.md"


def examples(kind):
    return [
        pytest.param(rule, *pair, id=f"{rule.__name__.rpartition('.')[2]}-{n}")
        for rule in RULES
        for n, pair in enumerate(getattr(rule, kind))
    ]


def pairs(belief, note):
    old = claims(Line("MEMORY.md", "bullet", belief))
    new = claims(Line(NOTE, "bullet", note, date="2026-03-09", logged=True))
    return [(a, b) for a in old for b in new if a.asserted and b.asserted]


def firm(check, belief, note):
    verdicts = (check(*pair) for pair in pairs(belief, note))
    return {verdict for verdict in verdicts if verdict and verdict.confidence >= LIKELY}


def test_every_module_is_a_listed_rule_with_a_reason_and_examples():
    modules = {f"{rules.__name__}.{found.name}" for found in pkgutil.iter_modules(rules.__path__)}
    assert {rule.__name__ for rule in RULES} == modules
    assert all(rule.__doc__ and rule.FINDS and rule.PASSES for rule in RULES)


@pytest.mark.parametrize(("rule", "belief", "note"), examples("FINDS"))
def test_what_a_rule_finds_no_other_does(rule, belief, note, monkeypatch):
    assert firm(compare, belief, note) == firm(rule.check, belief, note) != set()
    monkeypatch.setattr(rules, "RULES", [other for other in RULES if other is not rule])
    assert not firm(compare, belief, note)


@pytest.mark.parametrize(("rule", "belief", "note"), examples("PASSES"))
def test_a_rule_passes_its_look_alikes(rule, belief, note):
    assert not firm(rule.check, belief, note)


@pytest.mark.parametrize(
    ("belief", "note", "expected"),
    [
        ("Priya loves olives.", "Priya likes olives.", True),
        ("心跳間隔：30 分鐘", "心跳間隔：半小時", True),
        ("Wiki port: 81", "Changed the wiki port from 80 to 81.", True),
        ("Priya likes olives.", "Dev likes olives.", False),
        ("Backups run daily.", "Backups run weekly.", False),
    ],
)
def test_a_note_that_says_the_same_bears_a_belief_out(belief, note, expected):
    assert any(dating.bears_out(*pair) for pair in pairs(belief, note)) == expected


MISLEADING = {
    "in_prose": {
        "MEMORY.md": "- Kiln uses Redis.",
        NOTE: "**Workaround**\n- Removed Redis from Kiln.",
    },
    "not_later": {"MEMORY.md": "- Wiki port: 80", "memory/archive/setup.md": "- Wiki port: 81"},
    "other_subject": {
        "MEMORY.md": "## Tidepool\n- Cache host: heron",
        NOTE: "## Postbox\n- Cache host: wren",
    },
    "other_topic": {"MEMORY.md": "- Wiki port: 80", "memory/tutorial.md": "- Wiki port: 81"},
    "a_reading": {"memory/kiln.md": "- Stars: 120", NOTE: "## Kiln\n- Stars: 134"},
    "an_aside": {
        "MEMORY.md": "- Wiki timeout: 30 s",
        NOTE: "- Compared the upstream defaults (wiki timeout 60 s)",
    },
    "common_word": {
        "MEMORY.md": "- Write up each garden visit with weather, soil depth, seed names, "
        "harvest weights and whatever photos show pests near young plants.",
        NOTE: "- Deleted the photos.",
    },
}


@pytest.mark.parametrize("caveat", CAVEATS, ids=lambda caveat: caveat.__name__)
def test_a_caveat_turns_a_false_alarm_into_a_hint(bench_of, monkeypatch, caveat):
    def severities():
        found = bench_of(MISLEADING[caveat.__name__]).check(weak=True)
        return [f.severity for f in found if f.message.code.startswith("claims.")]

    assert severities() == ["hint"]
    bench_of({}).index.db.discard()  # it keeps what the code made of these lines
    monkeypatch.setattr(dating, "CAVEATS", [other for other in CAVEATS if other is not caveat])
    assert severities() == ["warning"]
