"""What the main screen tells a user who has not read the manual."""

import pytest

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
        assert "^t wrong answer" in key_bar(user) and "^r check it all" in key_bar(user)
        await user.burst("chess", "enter")
        assert "e edit" in key_bar(user)
        assert "review problems" not in key_bar(user) and "undo" not in key_bar(user)
        await user.burst("escape", "beef", "enter")
        assert "t review problems" in key_bar(user)
        await user.press("d", "y")
        assert "esc back" in key_bar(user)
        await user.press("escape")
        assert "u undo" in key_bar(user)
        await user.press("5", "down", "v")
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
