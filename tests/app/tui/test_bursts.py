"""Keys that arrive in one read, as over SSH."""

import random
import threading

import pytest

from memlens.tui.app import WorkbenchApp
from memlens.tui.screens.main import MainScreen
from memlens_core import Workbench
from workbench_driver import QUESTION, using

BEEF = {
    "MEMORY.md": "- 小明喜歡牛肉。\n- 小華對花生過敏。\n",
    "USER.md": "- 家庭群說：小明喜歡牛肉。\n",
    "memory/2026-03-09.md": "- 小明不吃牛肉。\n",
}
EDIT = ("enter", "e", *["backspace"] * 5, "不吃牛肉。", "enter")


def files_of(root):
    return {str(f.relative_to(root).as_posix()): f.read_text("utf-8") for f in root.rglob("*.md")}


async def test_the_whole_story_in_one_burst_before_the_first_index(sample):
    before = files_of(sample)
    async with using(sample, semantic="off", settle=False) as user:
        await user.burst(QUESTION, *EDIT, "f")
        assert "✓ The old words are gone" in user.sees
    changed = {path for path, text in files_of(sample).items() if text != before[path]}
    assert changed == {"MEMORY.md", "memory/2026-03-02.md"}
    assert "家庭群確認：小明不吃牛肉。" in files_of(sample)["MEMORY.md"]


@pytest.mark.parametrize(
    ("keys", "ends_on"),
    [
        (("escape", "tidy", "down"), "TidyScreen"),
        (("escape", "escape", "escape"), "MainScreen"),
        (("f1", "escape", "f1", "enter", "escape", "replay"), "ReviewScreen"),
    ],
)
async def test_each_key_goes_to_the_screen_that_the_last_one_left(write, keys, ends_on):
    async with using(write(BEEF)) as user:
        await user.burst("小明喜歡牛肉", *EDIT)
        assert user.on == "ReviewScreen"
        await user.burst(*keys)
        assert user.on == ends_on


async def test_enter_twice_leaves_the_replay_view_and_edits_the_line(write):
    async with using(write({"a.md": "- boiler\n"})) as user:
        await user.burst("boiler", "enter", "e", "left", "end", "!", "enter")
        await user.burst("enter", "enter")
        assert (user.on, len(user.app.screen_stack)) == ("Editor", 2)


@pytest.mark.parametrize(
    ("keys", "ends_on"),
    [
        (("d", "q"), "Confirm"),
        (("d", "escape"), "MainScreen"),
        (("d", "n"), "MainScreen"),
        (("d", "y", "escape"), "Confirm"),
        (("t", "2", "f"), "ReviewScreen"),
        (("d", "d", "enter", "y"), "Confirm"),
    ],
)
async def test_a_key_typed_ahead_can_refuse_a_deletion_but_not_agree(write, keys, ends_on):
    root = write(BEEF)
    async with using(root) as user:
        await user.burst("enter", *keys)
        assert (user.on, files_of(root)) == (ends_on, BEEF)
        if ends_on == "Confirm":
            await user.press("y")
            assert files_of(root) != BEEF


async def test_after_a_refusal_the_text_typed_ahead_is_not_taken_for_commands(write):
    async with using(write({"a.md": "- boiler\n"})) as user:
        await user.burst("zzz", "enter", "e", "quiet", "enter")
        assert (user.told, user.app.is_running) == (["No line is selected."], True)
        await user.press("f1")
        assert user.on == "Report"


async def test_enter_typed_ahead_does_not_overwrite_a_rivals_line(write):
    root = write({"a.md": "- boiler\n"})
    async with using(root) as user:
        await user.burst("boiler", "enter", "e", " mine")
        write({"a.md": "- boiler theirs\n"})
        await user.burst("enter", "enter")
        assert (user.on, files_of(root)) == ("Editor", {"a.md": "- boiler theirs\n"})


@pytest.mark.parametrize("sentence", ["and what about coffee", "eggs too", "even so"])
async def test_a_second_question_in_the_same_burst_saves_nothing(write, sentence):
    root = write({"a.md": "- tea\n"})
    async with using(root) as user:
        await user.burst("tea", "enter", sentence, "enter")
        assert (user.on, files_of(root)) == ("Editor", {"a.md": "- tea\n"})


async def test_the_palette_takes_a_burst(write):
    async with using(write(BEEF)) as user:
        await user.burst("ctrl+p", "every problem", "enter")
        assert user.on == "ReviewScreen"


@pytest.mark.parametrize("seed", range(3))
async def test_a_monkey_breaks_nothing_and_deletes_nothing_unasked(write, seed):
    chance = random.Random(seed)
    keys = [*"eadutlmM12345nxsfyg小", *["enter", "escape"] * 5, "space", "tab", "down", "f1"]
    root = write(BEEF)
    async with using(root, (80, 24)) as user:
        await user.burst("小明喜歡牛肉", *EDIT)
        for _ in range(10):
            lines = sum(text.count("\n") for text in files_of(root).values())
            await user.burst(*chance.choices(keys, k=chance.randint(2, 8)))
            assert sum(text.count("\n") for text in files_of(root).values()) >= lines
            assert not [told for told in user.told if "Unexpected" in told]
            if user.on == "Confirm":
                await user.press(chance.choice("yn"))
        while user.on != "MainScreen":
            await user.press("y" if user.on == "Confirm" else "escape")
        await user.press("f1")
        assert user.on == "Report"


async def test_until_the_check_ends_nothing_says_that_all_is_well(write, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(Workbench, "check", lambda *_, **__: release.wait() and [])
    async with using(write(BEEF), settle=False) as user:
        try:
            while "Files 3" not in user.sees:
                await user.pilot.pause(0.02)
            assert "Problems …" in user.sees
            assert "Checking…" in user.sees.split("\n")[0]
        finally:
            release.set()
        await user.until(lambda: "not audited" in user.sees)


async def test_after_a_deletion_nothing_is_selected_for_a_second_one(write):
    root = write({"a.md": "- boiler one\n- kettle\n", "b.md": "- boiler two\n"})
    async with using(root) as user:
        await user.type("boiler one")
        await user.press("enter", "d", "y", "escape", "d")
        assert (user.on, user.told) == ("MainScreen", ["No line is selected."])
        assert ("kettle" in user.pane("source"), "▸" in user.sees) == (True, False)
        await user.press("down")
        assert str(user.app.main.board.selection) == "b.md:1"


def test_a_crash_is_raised_and_prints_no_memory(write, monkeypatch, capfd):
    monkeypatch.setattr(MainScreen, "on_answered", lambda self, event: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        WorkbenchApp(Workbench(write(BEEF))).run(headless=True)
    assert capfd.readouterr() == ("", "")
