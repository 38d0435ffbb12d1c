"""From an answer to the line behind it."""

import pytest

from transcripts import Session

MEMORY = """# Family
- Ming likes beef.
- Ming swims on Wednesdays.
- 小美的牙醫在台中，每半年回診一次。
- The staging database listens on port 5433.
"""


@pytest.fixture
def root(write):
    return write({"CLAUDE.md": MEMORY, "sub/CLAUDE.md": "- Mochi sees the vet in March.\n"})


@pytest.fixture
def trace(root, cli):
    def trace(question, answer, *options, then=None):
        Session(root).asked(question).loaded("CLAUDE.md").said(answer)
        if then:
            (root / "CLAUDE.md").write_text(then, "utf-8")
        turn = cli("turns", "-w", root, "--json").json["turns"][0]
        return cli("trace", "--turn", turn["id"], *options, "-w", root, "--json").json

    return trace


def lines(traced):
    return [suspect["line"] for suspect in traced["suspects"] if suspect["likely"]]


@pytest.mark.parametrize(
    ("question", "answer", "line"),
    [
        ("What shall I cook for Ming?", "Sure! Beef stew: Ming loves beef. Enjoy.", 2),
        ("Is Ming free midweek?", "He goes swimming every Wednesday.", 3),
        ("小美要去哪裡看牙？", "好的。她的牙医在台中，记得先预约。", 4),
        ("How do I connect?", "Staging is on port **5433**:\n\n- run `psql`", 5),
    ],
)
def test_the_line_behind_the_answer_comes_first(trace, question, answer, line):
    assert lines(trace(question, answer))[0] == line


def test_meaning_crosses_languages(trace, model):
    assert (
        lines(trace("Where?", "Mei's dentist is in Taichung; she goes every six months."))[0] == 4
    )


def test_the_owners_correction_puts_the_wrong_part_first(root, trace, cli):
    traced = trace("Plans?", "Stew, as Ming loves beef. He swims on Wednesdays.")
    assert lines(traced) == [3, 2] and "Other sentences" in traced["verdict"]
    Session(root).raw('{"type": "user", "uuid": "n", "message": {"content": "No, not beef!"}}\n')
    assert lines(cli("trace", "--turn", traced["turn"]["id"], "-w", root, "--json").json) == [2, 3]


def test_one_sentence_can_be_traced_alone(trace):
    answer = "Ming likes beef. He swims on Wednesdays, though."
    assert lines(trace("Plans?", answer, "--sentence", "SWIMS")) == [3]


@pytest.mark.parametrize(
    "answer", ["Ming should try the violin.", "Mochi sees the vet in March.", "…"]
)
def test_memory_is_not_blamed_for_the_questions_words_or_a_line_it_never_had(trace, answer):
    traced = trace("Any ideas for Ming?", answer)
    assert traced["suspects"] == [] and "cause is unknown" in traced["verdict"]


def test_a_line_that_has_moved_is_followed(trace):
    assert lines(trace("Dinner?", "Ming likes beef.", then=f"- New.\n\n{MEMORY}"))[0] == 4


def test_a_line_that_has_changed_is_named_but_leads_to_no_other(trace):
    traced = trace("And Ming?", "He likes beef.", then=MEMORY.replace("likes beef", "eats tofu"))
    assert lines(traced) == [] and traced["gone"][0]["text"] == "Ming likes beef."
    assert "since been changed" in traced["verdict"]


def test_a_pasted_answer_needs_no_agent(write, cli):
    root = write({"notes.md": MEMORY})
    long = "Here is a thought. " * 200 + "Use port 5433 for the staging database."
    assert lines(cli("trace", "--answer", long, "-w", root, "--json").json) == [5]
    assert "cause is unknown" in cli("trace", "--answer", "Paris is in France.", "-w", root).out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "either"),
        (("--turn", "x", "--answer", "y"), "either"),
        (("--turn", "nope"), "no turn"),
        (("--answer", " "), "empty"),
        (("--answer", "Beef.", "--sentence", "tofu"), "No sentence"),
    ],
)
def test_bad_input_is_refused(root, cli, options, cause):
    done = cli("trace", *options, "-w", root)
    assert done.code == 2 and cause in done.err
