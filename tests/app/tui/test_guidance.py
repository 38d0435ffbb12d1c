"""What the main screen tells a user who has not read the manual."""

import re

import pytest

from memlens.tui.keys import actions_of
from workbench_driver import using

TASTES = "- Ada likes beef.\n- Ada does not eat beef.\n"
AGENT = {"SOUL.md": "Be kind.\n", "AGENTS.md": "Read your notes.\n"}


def key_bar(user):
    return user.sees.rstrip().split("\n")[-1]


@pytest.mark.parametrize(
    ("files", "sentence"),
    [
        ({"MEMORY.md": "- Ada likes tea.\n"}, "No problem is known. Type a question"),
        ({"notes.md": TASTES}, "One problem needs a look. Press Enter to see it."),
        ({"MEMORY.md": TASTES, **AGENT}, "One problem, in what your agent always reads."),
        ({"notes.txt": "nothing"}, "There is no Markdown here yet."),
    ],
)
async def test_the_opening_screen_says_how_the_memory_is(write, files, sentence):
    async with using(write(files), (80, 24) if "notes.md" in files else (170, 48), "off") as user:
        assert sentence in user.sees
        await user.type("beef")
        assert sentence not in user.sees
        await user.press("escape")
        assert sentence in user.sees


async def test_the_key_bar_follows_the_task(write):
    async with using(
        write({"MEMORY.md": TASTES + "- Bram plays chess.\n"}), (80, 24), "off"
    ) as user:
        assert "^t wrong answer" in key_bar(user) and "^r audit" in key_bar(user)
        await user.burst("chess", "enter")
        assert "e edit" in key_bar(user)
        assert "t problems" not in key_bar(user) and "undo" not in key_bar(user)
        await user.burst("escape", "beef", "enter")
        assert "t problems" in key_bar(user)
        await user.press("d", "y")
        assert "esc back" in key_bar(user)
        await user.press("escape")
        assert "u undo" in key_bar(user)
        await user.press("5", "down", "range")
        assert "M move" in key_bar(user)


async def test_similar_sets_apart_what_keyword_missed(model, write):
    root = write({"MEMORY.md": "- The dentist is on Friday.\n- 星期五要去看牙醫。\n"})
    async with using(root, semantic="on") as user:
        await user.type("when is the dentist")
        marks = {row[8:].strip(): row[2] for row in user.pane("similar").split("\n")}
        assert (marks["The dentist is on Friday."], marks["星期五要去看牙醫。"]) == (" ", "+")


async def test_a_chosen_theme_is_remembered(write, configure):
    root = write({"MEMORY.md": "- Ada likes tea.\n"})
    configure('[keys]\nedit = "f8"\n')
    async with using(root, semantic="off") as user:
        await user.command("theme")
        await user.burst("textual-light", "enter")
    async with using(root, semantic="off") as user:
        assert (user.app.theme, user.app.remapped) == ("textual-light", {"edit": "f8"})


async def test_a_key_for_an_action_that_is_gone_is_a_notice(write, configure):
    configure('[keys]\njudge = "f7"\nwhy = "w"\n')
    async with using(write({"a.md": "- boiler\n"}), semantic="off") as user:
        assert user.told == ["Your config gives a key to judge, which memlens no longer has."]
        await user.burst("boiler", "enter", "w")
        assert "It is in the prompt" in user.sees


async def test_a_wide_key_bar_still_has_six_keys(write):
    async with using(write({"MEMORY.md": TASTES}), semantic="off") as user:
        await user.burst("beef", "enter")
        assert len(re.split(" {2,}", key_bar(user).strip())) == 6
        await user.press("t", "space")
        assert len(re.split(" {2,}", key_bar(user).strip())) == 6


@pytest.mark.parametrize("declared", [False, True])
async def test_the_planner_shows_only_beside_a_graph(write, declared):
    graph = "---\nentities:\n  - {id: 'state:fed', name: fed, type: state}\nchunks: []\n---\n"
    files = {"a.md": "- boiler\n"} | ({"b.ctxfst.md": graph} if declared else {})
    async with using(write(files), semantic="off") as user:
        assert ("plan" in dict(actions_of(user.app.screen))) == declared
