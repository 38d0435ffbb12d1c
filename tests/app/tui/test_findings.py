"""The review of findings: names, dates and dismissals."""

import subprocess

import pytest

from memlens.words import LANGUAGES, catalogue
from memlens_core.checks.runner import CHECKS
from workbench_driver import using

LINKS = {
    "MEMORY.md": "- See [[north]]\n- See [[south]]\n- Friday 2026-05-16\n",
    "USER.md": "- See [[west]]\n",
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_kind_has_a_name(language):
    kinds = {f"kind_{kind}" for check in CHECKS for kind in check.harm}
    assert kinds - catalogue(language, "ui").keys() == set()


async def test_a_group_is_dismissed_and_restored_at_once(write):
    async with using(write(LINKS)) as user:

        def kinds():
            return sorted(finding.kind for finding in user.app.bench.check())

        everything = kinds()
        await user.burst("enter", "t")
        while "[[north]]" not in user.pane("recall").split("▸")[1].split("\n")[0]:
            await user.press("next")
        await user.press("dismiss_group")
        assert ("dangling: 2 in MEMORY.md" in user.sees, "all 3" in user.sees) == (True, True)
        await user.press("enter")
        assert kinds() == ["dangling", "date"]
        await user.press("u")
        assert kinds() == everything
        await user.burst("dismiss_group", "all", "enter", "x")
        assert kinds() == []
        await user.burst("escape", "ctrl+p", "Bring back", "enter", "dangling: all", "enter")
        assert kinds() == ["dangling"] * 3


async def test_both_sides_are_shown_and_the_person_picks(write):
    files = {"MEMORY.md": "- Wiki port: 80\n- Be kind.\n", "USER.md": "- Wiki port: 81\n"}
    async with using(root := write(files)) as user:
        await user.burst("enter", "t")
        assert "[ ] MEMORY.md:1" in user.sees and "[ ] USER.md:1" in user.sees
        await user.press("keep_first", "keep_second", "f")
    assert (root / "MEMORY.md").read_text() == "- Wiki port: 81\n- Be kind.\n"
    assert (root / "USER.md").read_text() == files["USER.md"]


@pytest.mark.parametrize(("written", "doubted"), [("2026-01-05", True), ("2026-06-01", False)])
async def test_git_dates_a_belief_and_only_an_older_belief_is_doubted(write, written, doubted):
    root = write({"MEMORY.md": "- 小明喜歡牛肉。\n", "memory/2026-03-09.md": "- 小明不吃牛肉。\n"})
    git = ["git", "-C", root, "-c", "user.name=Agent", "-c", "user.email=agent@example.com"]
    for command in ["init"], ["add", "."], ["commit", "-m", "Notes", f"--date={written}T12:00"]:
        subprocess.run([*git, *command], check=True, capture_output=True)
    async with using(root) as user:
        await user.burst("enter", "t")
        assert f"MEMORY.md:1  belief · saved {written}" in user.sees
        assert ("likely the one out of date" in " ".join(user.pane("memory").split())) == doubted


async def test_the_twin_that_is_kept_is_no_surviving_copy(write):
    root = write({"MEMORY.md": "- The cat is fed at seven every evening.\n" * 2})
    async with using(root) as user:
        await user.press("enter", "t", "f")
        assert (user.on, "✓" in user.sees.split("\n")[1]) == ("ReviewScreen", True)
    assert (root / "MEMORY.md").read_text().count("cat") == 1


async def test_the_copy_of_a_wrong_side_is_offered_as_a_copy(write):
    notes = {"memory/2026-03-02.md": "- From the chat: Bob likes beef.\n"}
    truth = {"memory/2026-03-09.md": "- Bob does not eat beef.\n"}
    async with using(root := write({"MEMORY.md": "- Bob likes beef.\n"} | notes | truth)) as user:
        await user.burst("enter", "t")
        await user.press("space", "f")
        assert "contradiction" not in user.pane("memory")
        await user.press("f")
        assert "old words are gone" in user.sees
    assert "does not eat" in (root / "memory/2026-03-02.md").read_text()


async def test_the_cursor_stays_with_a_line_that_a_decision_moves(write):
    lines = "- The wiki port is 80.\n- The wiki is slow.\n- The wiki port is open.\n"
    async with using(root := write({"MEMORY.md": lines}), semantic="off") as user:
        await user.burst("ctrl+l", "The wiki port is 81 now, not 80", "enter")
        await user.press("down", "down", "d", "x", "f")
    assert (root / "MEMORY.md").read_text() == lines.replace("80", "81")


async def test_a_tick_asks_for_the_words_that_a_line_lacks(write):
    async with using(write({"MEMORY.md": "- See [[north]].\n"}), semantic="off") as user:
        await user.burst("enter", "t")
        await user.press("space")
        assert user.on == "Editor"


async def test_many_problems_take_a_line_each(write):
    files = {f"memory/a-long-name-{n}.md": f"- See [[gone{n}]]\n" for n in range(12)}
    async with using(write({"MEMORY.md": "- tea\n", **files}), size=(80, 24)) as user:
        assert user.pane("keyword").count("a-long-name-") >= 8
        assert "….md" not in user.sees and "…:1" in user.pane("keyword")


async def test_a_key_with_nothing_to_do_says_so(write):
    async with using(write(LINKS)) as user:
        await user.press("g", "space")
        assert not user.told  # in the box they are text
        await user.press("ctrl+u", "enter", "g")
        assert "can be asked" in user.told[-1]
        await user.press("t", "ctrl+l")
        assert user.told == ["^l has nothing to do here. F1 lists the keys that do."]
