"""What has happened since the user last looked, and what memory no longer holds."""

import pytest

from memlens_core import Workbench
from memlens_core.edits.splice import Edit

KITES, PORT, NEW_PORT = "- The kites are in the attic.\n", "- Port: 7410\n", "- Port: 7520\n"


@pytest.fixture
def look(write):
    """Each argument is one state of the files, which memlens sees. Gives a new workbench."""

    def look(*states):
        for state in states:
            root = write(state if isinstance(state, dict) else {"MEMORY.md": state})
            bench = Workbench(root, semantic="off")
            bench.refresh()
        return bench

    return look


def news(bench):
    return [(t.was and t.was.line.text, t.now and t.now.text) for t in bench.history.news()]


def gone(bench, query):
    return [removed_line.line.text for removed_line in bench.history.gone(query)]


@pytest.mark.parametrize(
    "states",
    [
        [KITES],
        [KITES + PORT, PORT + KITES],
        [KITES, "* The kites are\n  in the attic.\n"],
        [KITES, KITES + PORT, KITES],
        [PORT, NEW_PORT, PORT],
        [KITES + PORT, PORT, {"USER.md": KITES}],
        [KITES, {"memory/2026-03-02.md": PORT}],
        [KITES, f"# Home\n{KITES}"],
    ],
)
def test_what_is_no_news(look, states):
    assert news(look(*states)) == []


def test_a_line_is_not_taken_for_the_old_form_of_a_heading(look):
    bench = look(f"- Garden tools\n{PORT}", f"{PORT}## Garden tool list\n")
    assert news(bench) == [("- Garden tools", None)]


def test_several_steps_are_one_change_where_the_line_now_stands(look):
    moved = {"MEMORY.md": "", "USER.md": "* Port: 7600\n"}
    bench = look(PORT, NEW_PORT, "- Port: 7600\n", moved, {"USER.md": "# Me\n* Port: 7600\n"})
    (unseen,) = bench.history.news()
    assert (unseen.was.line.text, unseen.now) == ("- Port: 7410", ("USER.md", 2, "* Port: 7600"))


@pytest.mark.parametrize("count", [1, 2])
def test_what_happens_after_accepting_is_news_again(look, count):
    bench = look(PORT, NEW_PORT + KITES)
    bench.history.accept(bench.history.news()[:count])
    assert news(look(PORT + KITES)) == [
        ("- Port: 7520", "- Port: 7410"),
        *[(None, KITES.strip())] * (count == 1),
    ]


def test_accepting_all_that_was_shown_leaves_what_came_meanwhile(look):
    shown = look(PORT, NEW_PORT).history.news()
    bench = look(NEW_PORT + KITES)
    bench.history.accept(shown)
    assert news(bench) == [(None, KITES.strip())]


def test_the_users_own_edit_is_no_news_and_settles_its_line_until_undone(look):
    bench = look(PORT + KITES, NEW_PORT + KITES)
    edits = [Edit(bench.files.open("MEMORY.md").to(1, 2), "replace", "- Port: 80")]
    bench.edits.write(bench.edits.propose(edits))
    bench.refresh()
    assert news(bench) == []
    bench.edits.undo()
    assert news(bench) == [("- Port: 7410", "- Port: 7520")]


def test_taking_back_keeps_what_the_agent_wrote_meanwhile(look, write):
    bench = look(PORT, NEW_PORT)
    (unseen,) = bench.history.news()
    root = write({"MEMORY.md": f"{KITES}- tea\n{NEW_PORT}"})
    bench.edits.write(bench.history.taking_back(unseen))
    assert (root / "MEMORY.md").read_text("utf-8") == f"{KITES}- tea\n{PORT}"


def test_a_purge_forgets_the_news_and_hides_none_that_follows(look):
    bench = look(PORT, NEW_PORT, PORT + KITES)
    bench.history.accept(bench.history.news())
    bench.edits.purge()
    assert news(look(NEW_PORT + KITES)) == [("- Port: 7410", "- Port: 7520")]


def test_what_is_gone_is_found_as_search_would_find_it(look):
    bench = look(f"## Kites\n{KITES}- 小明對花生過敏\n{PORT}", NEW_PORT)
    assert gone(bench, "where is the kite?") == [KITES.strip()]
    assert gone(bench, "小明对什么过敏") == ["- 小明對花生過敏"]
    assert gone(bench, "port") == ["- Port: 7410"]
    assert gone(bench, "the boiler in the attic needs a new valve") == []


def test_what_still_stands_and_what_the_user_fixed_are_not_gone(look):
    bench = look(KITES + PORT, {"MEMORY.md": PORT, "USER.md": "- In the attic: kites, oars\n"})
    edits = [Edit(bench.files.open("MEMORY.md"), "replace", NEW_PORT)]
    bench.edits.write(bench.edits.propose(edits))
    bench.refresh()
    assert gone(bench, "kites") == gone(bench, "port") == []


def test_a_wrapped_paragraph_comes_back_whole(look):
    text = (
        "The boiler is serviced each autumn, before the first frost, by the firm\non the corner.\n"
    )
    bench = look(f"{text}\n{PORT}", PORT)
    change = bench.history.putting_back(bench.history.gone("corner"))
    assert change.files[0].after.decode() == f"{text}\n{PORT}"
