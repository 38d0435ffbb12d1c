"""The agent writes while a screen is open. Each edit still falls on the text that was shown."""

import pytest

from workbench_driver import using

ALLERGY, BEEF, INSERTED = (
    "- Bob is allergic to peanuts.\n",
    "- Bob likes beef.\n",
    "- Bob cycles.\n",
)
NOTE = {"memory/2026-03-09.md": "- Bob dislikes beef.\n"}
FIX_ELSEWHERE = ("Confirmed", "enter", "e", *["backspace"] * 11, "dislikes beef.", "enter")


@pytest.mark.parametrize(
    ("opening", "keys", "becomes"),
    [
        (("likes beef", "enter"), ("d", "y"), ""),
        (("likes beef", "enter"), ("e", "!", "enter"), "- Bob likes beef.!\n"),
        (("likes beef", "enter"), ("a", "x", "enter"), f"{BEEF}- x\n"),
        (("enter", "t"), ("keep_second", "f"), "- Bob dislikes beef.\n"),
        (("enter", "t"), ("d", "f"), ""),
        (("enter", "t"), ("e", "!", "enter", "f"), "- Bob dislikes beef.!\n"),
        (("enter", "t"), ("s", "f"), "- Bob likes beef. <!-- observed"),
        (FIX_ELSEWHERE, ("d", "f"), ""),
        (FIX_ELSEWHERE, ("e", "!", "enter", "f"), "- Bob dislikes beef.!\n"),
        (FIX_ELSEWHERE, ("f",), "- Bob dislikes beef.\n"),
    ],
)
async def test_a_line_inserted_above_does_not_shift_the_edit(write, opening, keys, becomes):
    other = {"USER.md": "- Confirmed: Bob likes beef.\n"} if opening is FIX_ELSEWHERE else NOTE
    root = write({"MEMORY.md": ALLERGY + BEEF} | other)
    async with using(root) as user:
        await user.burst(*opening)
        write({"MEMORY.md": INSERTED + ALLERGY + BEEF})
        user.app.bench.files.sync()  # the index is now ahead of the screen
        await user.press(*keys)
    kept, rest = (root / "MEMORY.md").read_text().split(ALLERGY)
    assert (kept, rest.partition(": 20")[0]) == (INSERTED, becomes)


async def test_a_line_that_was_rewritten_meanwhile_is_not_deleted(write):
    root = write({"MEMORY.md": BEEF} | NOTE)
    async with using(root) as user:
        await user.burst("enter", "t")
        write({"MEMORY.md": ALLERGY})
        user.app.bench.files.sync()
        await user.press("keep_second", "f")
        assert (user.on, len(user.told)) == ("ReviewScreen", 1)
    assert (root / "MEMORY.md").read_text() == ALLERGY
