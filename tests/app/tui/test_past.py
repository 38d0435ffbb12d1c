"""The news, a line's story, and getting back what is gone."""

from memlens_core import Workbench
from repository import commit
from workbench_driver import using

KITES = "- The kites are kept in the attic.\n"
BEFORE = f"# Memory\n\n## Home\n{KITES}- 小明對花生過敏\n\n## Work\n- Relay port: 7410\n"
AFTER = "# Memory\n\n## Work\n- Relay port: 7520\n- Dana runs the standup.\n"


def rewritten(write, before=BEFORE, after=AFTER):
    Workbench(write({"MEMORY.md": before}), semantic="off").refresh()
    return write({"MEMORY.md": after})


def memory(root):
    return (root / "MEMORY.md").read_text("utf-8")


async def test_the_news_is_accepted_edited_and_taken_back(write):
    root = rewritten(write)
    async with using(root, (80, 24)) as user:
        assert "Since you last looked  1 added · 1 changed · 2 removed" in user.sees
        await user.press("ctrl+n")
        assert "− Relay port: 7410" in user.pane("step")
        await user.press("ctrl+y")
        assert memory(root) == AFTER.replace("7520", "7410")
        await user.press("e")
        await user.retype(1, " on Fridays.")
        await user.press("enter", "y")
        assert "kites" not in user.pane("changes")
        await user.press("u")
        assert "▸ − The kites" in user.pane("changes")
        await user.press("ctrl+y", "accept_all")
        assert "nothing left to review" in user.sees
        await user.press("escape")
        assert "Since you last looked" not in user.sees
    assert memory(root) == (
        f"# Memory\n\n## Home\n{KITES}\n"
        "## Work\n- Relay port: 7410\n- Dana runs the standup on Fridays.\n"
    )


async def test_keys_typed_ahead_take_nothing_back(write):
    root = rewritten(write)
    async with using(root) as user:
        await user.burst("ctrl+n", "ctrl+y")
        assert (user.on, memory(root)) == ("NewsScreen", AFTER)


async def test_a_query_finds_what_is_gone_and_one_key_puts_it_back(write):
    commit(write({"MEMORY.md": BEFORE}), "2026-01-05")
    root = write({"MEMORY.md": AFTER})
    commit(root, "2026-02-06")
    async with using(root, (80, 24)) as user:
        await user.type("where are the kites?")
        assert "attic" in user.pane("gone")
        assert "removed on 2026-02-06" in user.pane("gone")
        assert "attic" not in user.app.main.board.answer.prompt.whole
        await user.press("enter", "6", "d")
        assert user.on == "MainScreen"  # the selection is in another pane
        await user.press("ctrl+y")
        assert (user.on, f"## Home\n{KITES}" in memory(root)) == ("ReviewScreen", True)
        await user.press("escape")
        assert "No longer in memory" not in user.sees
        await user.press("u", "y", "escape")
        assert memory(root) == AFTER
        assert "removed on 2026-02-06" in user.pane("gone")


async def test_it_is_put_back_from_the_query_box_but_never_unseen(write):
    root = rewritten(write)
    async with using(root) as user:
        await user.burst("花生", "ctrl+y")
        assert memory(root) == AFTER
        await user.press("ctrl+y")
        assert "## Home\n- 小明對花生過敏\n" in memory(root)


async def test_another_than_the_first_can_be_chosen(write):
    oars = "- The oars are kept in the shed.\n"
    root = rewritten(write, f"{KITES}{oars}- tea\n", "- tea\n")
    async with using(root) as user:
        await user.type("kept")
        await user.press("enter", "6", "down", "enter")
        assert "− The oars" in user.pane("report")
        await user.press("escape", "ctrl+y")
        assert memory(root) == f"{oars}- tea\n"


async def test_a_line_tells_its_story(write):
    commit(write({"MEMORY.md": "- Relay port: 7410\n"}), "2026-01-05", "Bo")
    root = write({"MEMORY.md": "- Relay port: 7520\n"})
    commit(root, "2026-02-06", "Cy")
    async with using(root) as user:
        await user.type("7520")
        await user.press("enter", "l")
        told = " ".join(user.pane("report").split())
        assert told.index("2026-02-06 00:30 Changed committed by Cy") < told.index(
            "2026-01-05 00:30 Added committed by Bo"
        )
        assert "− Relay port: 7410 + Relay port: 7520" in told


async def test_triage_puts_back_one_lost_belief_or_all(write):
    things = "kites", "oars", "maps", "tents", "lamps", "ropes", "skis"
    destinations = "".join(f"- Shelf {n} holds the {thing}.\n" for n, thing in enumerate(things))
    root = rewritten(write, f"## Shed\n{destinations}", "## Shed\n")
    async with using(root) as user:
        await user.press("enter", "t", "down", "down", "ctrl+y")
        assert memory(root) == "## Shed\n- Shelf 1 holds the oars.\n"
        assert "▸ − Shelf 2" in user.pane("memory")
        await user.press("put_back_all")
        assert memory(root) == f"## Shed\n{destinations}"
