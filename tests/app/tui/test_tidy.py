"""The outline, and ranges in the source view, as a user works them."""

import pytest

from workbench_driver import using

HOBBIES = "".join(f"- Hobby number {n} takes up a whole evening\n" for n in range(80))
HEALTH = "".join(f"- Allergy number {n} is mild\n" for n in range(60))
FILES = {
    "AGENTS.md": "- Be brief.\n",
    "SOUL.md": "- Be kind.\n",
    "MEMORY.md": "## Trip\n- one\n- two\n- three\n- four\n",
    "USER.md": f"## Hobbies\n{HOBBIES}\n## Health\n{HEALTH}\n## To do\n- [x] Book the van\n",
}


def contents(root):
    return {f.relative_to(root).as_posix(): f.read_text("utf-8") for f in root.rglob("*.md")}


@pytest.mark.parametrize("size", [(80, 24), (170, 48)])
async def test_a_file_is_brought_under_its_limit_and_put_back(write, size):
    root = write(FILES)
    async with using(root, size, "off") as user:
        await user.press("enter", "tidy")
        assert "never load" in user.pane("meter")
        await user.press("y", "down", "down", "down", "M", "enter")
        assert "Every line loads" in user.pane("meter")
        assert ("→ hobbies.md" in user.pane("outline"), contents(root)) == (True, FILES)
        await user.press("f")
        assert "USER.md → memory/hobbies.md" in user.sees
        await user.press("y")
        assert "USER.md is within the limit" in user.sees
        assert "now load that did not" in user.pane("recall")
        assert HOBBIES in contents(root)["memory/hobbies.md"]
        assert "Book the van" in contents(root)["memory/user-archive.md"]
        await user.press("u", "y")
        assert contents(root) == FILES


async def test_marks_can_be_taken_back_and_are_not_dropped_unasked(write):
    root = write(FILES)
    async with using(root, semantic="off") as user:
        await user.press(
            "enter", "tidy", "down", "down", "down", "right", "down", "range", "down", "down"
        )
        await user.press("d")
        assert "3 to delete" in user.pane("meter")
        await user.press("x")
        assert "2 to delete" in user.pane("meter")
        await user.press("u", "escape", "n")
        assert "3 to delete" in user.pane("meter")
        write({"USER.md": f"Written meanwhile\n\n{FILES['USER.md']}"})
        await user.until(lambda: "Written meanwhile" in user.pane("outline"))
        assert "3 to delete" in user.pane("meter")
        await user.press("escape", "y")
        assert (user.on, "Hobby number 0" in contents(root)["USER.md"]) == ("MainScreen", True)


async def test_a_range_of_the_source_view_is_deleted_or_moved(write):
    root = write(FILES)
    async with using(root, semantic="off") as user:
        await user.type("two")
        await user.press("enter", "range", "down", "down", "up", "d", "y")
        assert contents(root)["MEMORY.md"] == "## Trip\n- one\n- four\n"
        await user.press("u", "y", "escape", "slash")
        await user.type("three")
        await user.press("enter", "shift+up", "shift+up", "M", "enter", "y")
        assert contents(root)["memory/trip.md"] == "## Trip\n- one\n- two\n- three\n"
        assert contents(root)["MEMORY.md"] == "## Trip\n- [trip](memory/trip.md) — Trip\n- four\n"


async def test_escape_ends_a_range(write):
    root = write(FILES)
    async with using(root, semantic="off") as user:
        await user.type("two")
        await user.press("enter", "range", "down", "escape", "d", "y")
        assert contents(root)["MEMORY.md"] == "## Trip\n- one\n- two\n- four\n"


async def test_what_follows_a_slash_is_a_query_even_in_a_range(write):
    async with using(write(FILES), semantic="off") as user:
        await user.type("two")
        await user.press("enter", "range", "down", "slash")
        await user.type("three")
        assert (user.on, user.app.focused.value) == ("MainScreen", "three")


async def test_the_problem_leads_to_the_outline_and_one_key_writes_and_one_undoes(write):
    async with using(root := write(FILES), (80, 24), "off") as user:
        await user.press("enter", "enter")
        assert user.on == "TidyScreen"
        await user.press("down", "down", "down", "d", "f")
        assert "Hobby number 20 " not in (root / "USER.md").read_text()
        await user.press("u")
    assert (root / "USER.md").read_text() == FILES["USER.md"]
