"""In the workbench, a write that the agent must make, or that must be committed."""

import pytest

from fake_openclaw import FakeOpenClaw, obey
from repository import commit, git
from workbench_driver import using

BEEF = "- Ming likes beef.\n"
EDIT = ("beef", "enter", "e", *["backspace"] * 5, "tofu.", "enter")


@pytest.fixture
def agent(write, configure):
    agent = FakeOpenClaw(write({"SOUL.md": "Be brief.\n"})).write("MEMORY.md", BEEF)
    configure(agent.setting)
    return agent


def memory(agent):
    return (agent.workspace / "MEMORY.md").read_text()


async def test_a_fix_and_its_undo_go_through_the_agent(agent):
    async with using(agent.workspace, (80, 24)) as user:
        await user.burst(*EDIT)
        assert "one turn" in user.sees
        await user.press("n")
        assert (user.on, agent.calls) == ("Editor", [])
        await user.press("enter", "y")
        await user.until(lambda: user.on == "ReviewScreen")
        assert memory(agent) == "- Ming likes tofu.\n"
        await user.press("u", "y", "y")
        await user.until(lambda: "Undone" in user.sees)
    assert (memory(agent), agent.trusts("MEMORY.md")) == (BEEF, True)


async def test_with_no_turn_to_be_had_the_request_is_shown_and_noticed(agent, configure):
    configure('openclaw = ["/nonexistent"]')
    async with using(agent.workspace) as user:
        await user.burst(*EDIT)
        assert "was not found" in user.sees and '"oldText"' in user.sees
        await user.press("escape")
        assert (user.on, memory(agent)) == ("MainScreen", BEEF)
        obey(agent.state, agent.workspace, user.app.clipboard)
        await user.until(lambda: any("has made the change" in told for told in user.told))


async def test_the_users_editor_works_on_a_copy(agent, monkeypatch):
    def editor(app, file, line):
        assert file.parent != agent.workspace
        file.write_text("- Ming likes tofu.\n")

    monkeypatch.setattr("memlens.tui.repairs.edit_outside", editor)
    async with using(agent.workspace) as user:
        await user.burst("beef", "enter", "outside")
        await user.press("y")
        await user.until(lambda: user.on == "ReviewScreen")
    assert (memory(agent), agent.trusts("MEMORY.md")) == ("- Ming likes tofu.\n", True)


async def test_a_rescue_shows_every_line_before_it_takes_a_yes(agent, cli, write):
    cli("index", "-w", agent.workspace)
    write({"MEMORY.md": BEEF + "".join(f"- Note {n}.\n" for n in range(40))})
    async with using(agent.workspace, (80, 24)) as user:
        await user.press("enter", "enter")
        seen = ""
        while user.on == "Confirm":
            seen += user.sees
            await user.press("y")
        await user.until(lambda: user.on == "ReviewScreen")
    assert all(f"Note {n}." in seen for n in range(40)) and agent.trusts("MEMORY.md")


async def test_letta_is_offered_the_commit(write):
    root = write({"system/human.md": BEEF, "notes.md": "- tea\n"})
    commit(root)
    git(root, "config", "user.name", "a"), git(root, "config", "user.email", "a@example.com")
    write({"notes.md": "- figs\n"})
    async with using(root) as user:
        await user.burst(*EDIT)
        assert "Commit system/human.md" in user.sees
        await user.press("y")
        assert user.on == "ReviewScreen" and "will not reach" not in user.sees
        assert "tofu" in user.app.bench.agent.always_loaded()[0].lines[0].text
    assert "tea" in git(root, "show", "HEAD:notes.md")


@pytest.mark.parametrize("size", [(80, 24), (170, 48)])
async def test_a_secret_shows_only_in_the_editor(write, size):
    root = write(
        {"MEMORY.md": "- NAS password: Zq7vTr9xKp2w\n", "USER.md": "- NAS: Zq7vTr9xKp2w\n"}
    )
    async with using(root, size) as user:
        for keys in (), ("NAS",), ("enter", "5"), ("4",), ("t",), ("escape", "d"):
            await user.burst(*keys)
            assert "Zq7v" not in user.sees and "Kp2w" not in user.sees
        await user.press("n", "e")
        assert "Zq7vTr9xKp2w" in user.sees
