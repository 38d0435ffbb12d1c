import asyncio
import datetime
import subprocess
import threading

import pytest

from fake_openai import FakeOpenAI
from fake_openclaw import FakeOpenClaw
from memlens.recording.director import settled
from memlens.tui.app import WorkbenchApp
from memlens.tui.panes.graph import graph_rows
from memlens.tui.picker import PickerApp
from memlens_core import Workbench
from workbench_driver import QUESTION, User, using

BEEF = {"MEMORY.md": "- 小明喜歡牛肉。\n", "memory/2026-03-09.md": "- 小明不吃牛肉。\n"}


async def fix_the_beef(user, query=QUESTION):
    await user.type(query)
    await user.press("enter", "e")
    await user.retype(5, "不吃牛肉。")
    await user.press("enter")


@pytest.mark.parametrize("semantic", ["off", "on"])
async def test_the_repair_loop(model, sample, semantic):
    async with using(sample, semantic=semantic) as user:
        assert "contradiction" in user.pane("keyword")
        await user.type(QUESTION)
        for pane in "keyword", "similar", "prompt", "source":
            assert any(
                "▸" in row and "確認：小明喜歡牛肉" in row for row in user.pane(pane).split("\n")
            )
        tree = [row.strip(" ▸▾⚠").split("  ")[0] for row in user.pane("graph").split("\n")]
        assert tree[:4] == ["小明", "contradiction", "⇢ likes 牛肉", "⇢ avoids 牛肉"]
        answer, flags = user.app.main.board.answer, user.app.main.board.flags
        assert str(graph_rows(answer, flags)[-1].text) == "⚠ Orphans, with no relation: 1"

        await user.press("enter", "e")
        await user.retype(5, "不吃牛肉。")
        assert "+ 家庭群確認：小明不吃牛肉。" in user.pane("diff")
        await user.press("enter")
        assert "survives at memory/" in user.sees
        assert "[x] 2026-03-02.md:3" in user.pane("memory")

        assert "cleared" not in user.pane("memory")
        await user.press("f")
        assert "✓ The old words are gone" in user.sees
        assert "cleared contradiction" in user.pane("memory")
        await user.press("pin", "escape")
        assert "喜歡牛肉" not in user.app.main.board.answer.prompt.whole
        assert "✓ tests 1/1" in user.sees

        with (sample / "MEMORY.md").open("a") as file:
            file.write("- 小明喜欢牛肉\n")
        await user.until(lambda: "✗ tests 0/1" in user.sees)


@pytest.mark.parametrize(
    ("stage", "size", "theme"),
    [
        *((stage, (170, 48), "dark") for stage in ("start", "asked", "editing", "saved", "fixed")),
        ("asked", (80, 24), "light"),
        ("saved", (80, 24), "dark"),
    ],
)
def test_each_stage_looks_as_it_did(snap_compare, sample, configure, stage, size, theme):
    async def reach(pilot):
        user = User(pilot)
        await settled(pilot)
        steps = {
            "start": lambda: user.press(),
            "begun": lambda: user.type(QUESTION[0]),  # which makes room in a small terminal
            "asked": lambda: user.type(QUESTION[1:]),
            "opened": lambda: user.press("enter", "e"),
            "editing": lambda: user.retype(5, "不吃牛肉。"),
            "saved": lambda: user.press("enter"),
            "fixed": lambda: user.press("f"),
        }
        for name in list(steps)[: list(steps).index(stage) + 1]:
            await steps[name]()

    configure(f'theme = "textual-{theme}"')
    app = WorkbenchApp(Workbench(sample, semantic="off"), "memory")
    assert snap_compare(app, terminal_size=size, run_before=reach)


async def test_on_a_small_screen_the_panes_are_tabs(sample):
    async with using(sample, (80, 24)) as user:
        await user.type(QUESTION)
        assert "Relevant Entities" not in user.sees
        await user.press("enter", "4")
        assert "▸ - 家庭群確認：小明喜歡牛肉。  MEMORY.md:7" in user.sees
        await user.pilot.click("#tab-graph")
        await user.press("zoom")
        assert "⚠ contradiction" in user.sees
        assert "## 飲食" not in user.sees


async def test_memory_is_never_markup_or_an_escape(write):
    root = write({"[red]a.md": "- [x] boiler [/tmp/a] \x1b[31m[@click=app.quit]done\n"})
    async with using(root) as user:
        await user.type("boiler [/b]")
        assert "[x] boiler [/tmp/a] �[31m[@click" in user.pane("keyword")
        await user.press("enter", "why")
        assert "It is in the prompt" in user.sees
        await user.press("escape", "e")
        assert "\x1b" not in user.sees
        await user.type("!")
        await user.press("enter")
        assert "[red]a.md:1" in user.sees
        assert "Saved, and the prompt has changed" in user.sees  # nothing was taken away
    assert (root / "[red]a.md").read_text().endswith("\x1b[31m[@click=app.quit]done!\n")


async def test_in_locate_mode_enter_opens_the_review(write):
    async with using(write(BEEF)) as user:
        await user.press("ctrl+l")
        await user.type("小明其實不吃牛肉，幫我找到記錯的地方")
        rows = user.pane("keyword")
        assert (
            rows.index("✗ 小明喜歡牛肉")
            < rows.index("says the opposite")
            < rows.index("✓ 小明不吃牛肉")
        )
        await user.press("enter")
        assert "[x] MEMORY.md:1" in user.sees and "→ 小明不吃牛肉。" in user.sees
        await user.press("f")
        assert "✓ The old words are gone" in user.sees


async def test_identical_lines_open_to_each_copy_and_the_mouse_selects(write):
    root = write({f"memory/2026-04-0{day}.md": "- Backup check: fine\n" for day in (1, 2, 3)})
    async with using(root) as user:
        await user.type("backup")
        assert "×3" in user.pane("keyword")
        await user.press("enter", "right")
        await user.pilot.click("#keyword", offset=(9, 5))
        await user.press()
        assert str(user.app.main.board.selection) == "memory/2026-04-01.md:1"


async def test_add_delete_and_undo(write):
    root = write({"a.md": "- one\n  - [x] boiler\n"})
    async with using(root) as user:
        await user.type("boiler")
        await user.press("enter", "a")
        await user.type("flue")
        await user.press("enter", "escape")
        assert (root / "a.md").read_text() == "- one\n  - [x] boiler\n  - [ ] flue\n"
        await user.press("d", "y", "escape")
        assert (root / "a.md").read_text() == "- one\n  - [ ] flue\n"
        await user.press("u", "y")
        assert "Undone" in user.sees
    assert "boiler" in (root / "a.md").read_text()


async def test_with_nothing_selected_it_asks_for_the_file(write):
    root = write({})
    async with using(root) as user:
        await user.command("Add a line after")
        await user.type("MEMORY.md")
        await user.press("enter")
        await user.type("第一行")
        await user.press("enter")
    assert (root / "MEMORY.md").read_text() == "- 第一行\n"


async def test_unsaved_text_is_not_lost_by_leaving_or_by_a_rival(write):
    root = write({"a.md": "- boiler\n"})
    async with using(root) as user:
        await user.type("boiler")
        await user.press("enter", "e")
        await user.type(" mine")
        for way_out in "escape", "ctrl+q":
            await user.press(way_out)
            assert "not saved" in user.sees
            await user.press("enter")
        write({"a.md": "# Top\n- boiler theirs\n"})
        await user.press("enter")
        assert (user.on, "− boiler theirs" in user.pane("diff")) == ("Editor", True)
        assert "theirs" in (root / "a.md").read_text()
        await user.press("enter")
    assert (root / "a.md").read_text() == "# Top\n- boiler mine\n"


async def test_conversion_is_offered_for_text_that_the_encoding_cannot_hold(write):
    root = write({"a.md": "- 小明喜歡牛肉，不吃香菜\n".encode("big5")})
    async with using(root) as user:
        await user.type("牛肉")
        await user.press("enter", "e")
        await user.type("🐟")
        await user.press("enter")
        assert "Convert the whole file to UTF-8?" in user.sees
        await user.press("y")
    assert (root / "a.md").read_text() == "- 小明喜歡牛肉，不吃香菜🐟\n"


async def test_an_edit_that_breaks_structure_warns_first(sample):
    before = (sample / "memory/kitchen.ctxfst.md").read_bytes()
    async with using(sample) as user:
        await user.type("aliases salmon")
        await user.command("Open a file")
        await user.type("kitchen")
        await user.press("enter", "end", "d", "y")
        assert "would damage" in user.sees
        await user.press("enter")
    assert (sample / "memory/kitchen.ctxfst.md").read_bytes() == before


async def test_the_selection_follows_its_line_through_an_outside_change(write):
    root = write({"a.md": "- boiler one\n- boiler two\n"})
    async with using(root) as user:
        await user.type("boiler")
        await user.press("down")
        write({"a.md": "- new\n- boiler one\n- boiler two\n"})
        await user.until(lambda: "- new" in user.pane("source"))
        assert user.app.main.board.selection.line == 3


async def test_triage(write):
    root = write(BEEF)
    git = ["git", "-C", root, "-c", "user.name=Agent", "-c", "user.email=agent@example.com"]
    for command in ["init", "-q"], ["add", "."], ["commit", "-qm", "Notes"]:
        subprocess.run([*git, *command], check=True)
    async with using(root) as user:
        await user.press("enter", "t")
        assert all(text in user.sees for text in ("· saved 20", "2026-03-09.md:1"))
        await user.press("s", "f", "escape")
        marker = f"<!-- observed: {datetime.date.today()} | status: superseded -->"
        assert (root / "MEMORY.md").read_text() == f"- 小明喜歡牛肉。 {marker}\n"
        assert (user.on, "not audited" in user.sees) == ("MainScreen", True)
        await user.press("u", "y", "escape", "t", "d", "f", "escape")
        assert (root / "MEMORY.md").read_text() == ""
        await user.press("u", "y", "escape", "t", "x", "escape")
        assert "not audited" in user.sees
    assert (root / "MEMORY.md").read_text() == BEEF["MEMORY.md"]


async def test_the_plan_view(sample):
    async with using(sample) as user:
        await user.press("enter", "plan", "slash", "enter")
        assert "Step 1: plan-menu" in user.pane("plan")
        await user.press("y")
        assert "Step 1: check-pantry" in user.pane("plan")
        assert "Active States" in user.pane("prompt")
        await user.press("y", "exclamation_mark")
        assert "Step 1: market-run" in user.pane("plan")
        await user.press("home", "down", "down", "e", "ctrl+u")
        await user.type("preconditions: [state:car-free]")
        await user.press("enter")
        assert "market-run → cook-dinner" in user.pane("recall")
        await user.press("escape")
        assert "state:car-free" in user.pane("plan")
        await user.press("escape")
        assert "COMPLETED plan-menu" in user.pane("graph")


async def test_the_answers_before_and_after(write, configure):
    def reply(body):
        return "排牛肉麵" if "喜歡牛肉" in body["messages"][0]["content"] else "排鮭魚"

    root = write({"a.md": "- 小明喜歡牛肉。\n- 小明的 Wifi password: EXAMPLE-not-real-1\n"})
    with FakeOpenAI(reply) as server:
        configure(server.config())
        async with using(root) as user:
            await fix_the_beef(user, "小明喜歡吃什麼")
            assert not server.requests
            await user.press("ask")
            await user.until(
                lambda: "排牛肉麵" in user.pane("before") and "排鮭魚" in user.pane("after")
            )
        assert "password" in server.received
        assert "EXAMPLE-not-real-1" not in server.received


async def test_with_no_endpoint_no_answer_is_invented(write):
    async with using(write(BEEF)) as user:
        await fix_the_beef(user, "小明")
        await user.press("ask")
        assert "Which model?" in user.sees
        await user.press("escape")
        assert "Its answer" not in user.sees


async def test_verifying_with_the_agent(write, configure):
    root = write(BEEF)
    agent = FakeOpenClaw(root).index()
    configure(agent.setting)
    async with using(root) as user:
        await fix_the_beef(user, "小明")
        assert "still recalled: - 小明喜歡牛肉" in user.pane("recall")
        await user.press("verify")
        assert ("cost money" in user.sees, agent.calls) == (True, [])
        await user.press("y")
        assert "index matches all 2 files" in user.pane("recall")
        assert "Your agent's own search" in user.pane("recall")
        agent.misbehave("hang")
        await user.pilot.press("verify")
        await user.pilot.pause(0.2)
        await user.press("escape")
        assert "Cancelled" in user.pane("recall")


async def test_lines_that_never_load_are_marked(write):
    filler = "".join(f"- filler number {n} for the middle of the file\n" for n in range(300))
    root = write({"SOUL.md": "x", "MEMORY.md": f"{filler}{filler}- the boiler code\n{filler}"})
    async with using(root) as user:
        await user.type("boiler")
        assert all("⊘" in user.pane(name) for name in ("keyword", "similar", "prompt", "source"))


async def test_the_results_become_a_ctxfst_draft(sample, tmp_path):
    async with using(sample) as user:
        await user.type("小明")
        await user.command("CtxFST draft")
        await user.press("enter")
    assert any(
        "小明" in file.read_text() for file in (tmp_path / "user/memlens-draft").rglob("*.md")
    )


async def test_the_model_is_offered_once_and_a_failed_download_says_why(
    write, configure, monkeypatch
):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    root = write(BEEF)
    async with using(root) as user:
        assert "480 MB" in user.sees
    configure('model = "example/not-cached"')
    async with using(root) as user:
        await user.type("小明")
        await user.press("f3")
        assert "fuzzy only: example/not-cached could not be" in user.pane("similar")
    async with using(root) as user:
        assert "Search by meaning" not in user.sees


async def test_keys_can_be_remapped_and_help_shows_them(write, configure):
    configure('[keys]\nedit = "f8"')
    async with using(write(BEEF)) as user:
        await user.type("小明")
        await user.press("enter", "f1")
        assert ("BM25" in user.sees, "f8      Edit the selected line" in user.sees) == (True, True)
        await user.press("escape", "f8")
        assert user.on == "Editor"


async def test_the_picker(tmp_path):
    app = PickerApp([("OpenClaw", tmp_path / "a"), ("Claude Code", tmp_path / "b")])
    async with app.run_test() as pilot:
        await pilot.press("down", "enter")
        while app.return_code is None:
            await asyncio.sleep(0.01)
    assert app.return_value == tmp_path / "b"


async def test_a_quoted_line_is_selected_before_a_conflict(write):
    root = write(
        {"MEMORY.md": "- Alice likes tea.\n- Alice lives in Paris.\n- Alice dislikes tea.\n"}
    )
    async with using(root) as user:
        await user.type("Alice")
        assert user.app.main.board.selection.line in (1, 3)
        await user.type(" lives in Paris")
        assert user.app.main.board.selection.line == 2


async def test_a_copy_that_was_left_alone_stays_listed(write):
    notes = {f"memory/2026-03-0{day}.md": f"- 第{day}次說：小明喜歡牛肉。\n" for day in (1, 2)}
    async with using(write(notes | {"MEMORY.md": "- 家庭群確認：小明喜歡牛肉。\n"})) as user:
        await fix_the_beef(user, "家庭群確認")
        await user.press("space", "f")
        assert "survives at memory/" in user.sees
        await user.press("space", "f")
        assert "✓ The old words are gone" in user.sees


async def test_keeping_one_side_spares_what_else_the_other_line_says(write):
    root = write(BEEF | {"MEMORY.md": "- 小明喜歡牛肉，小華對花生過敏。\n"})
    async with using(root) as user:
        await user.press("enter", "t", "keep_second", "f")
    assert (root / "MEMORY.md").read_text() == "- 小明不吃牛肉，小華對花生過敏。\n"


async def test_typing_goes_on_during_a_slow_search_and_the_last_query_wins(write, monkeypatch):
    async with using(write({"a.md": "- boiler\n- kettle\n"})) as user:
        release, asked, search = threading.Event(), [], user.app.bench.recall.search
        monkeypatch.setattr(
            user.app.bench.recall,
            "search",
            lambda q, *rest: asked.append(q) or (release.wait() and search(q, *rest)),
        )
        await user.pilot.press(*"boiler", *["backspace"] * 6, *"kettle")
        assert "❯ kettle" in user.sees
        release.set()
        await user.until(lambda: "kettle" in user.pane("keyword"))
        assert (asked, "boiler" in user.pane("keyword")) == (["b", "kettle"], False)


PORT = {
    "SOUL.md": "Be brief.\n",
    "MEMORY.md": "- Relay port: 7410\n",
    "TOOLS.md": "- The firewall lets 7410 through\n",
    **{f"memory/2026-03-{day:02}.md": "- Relay port: 7410\n" for day in range(1, 13)},
}


async def correct_the_port(user):
    await user.press("ctrl+l")
    await user.type("the relay port is 7520 now, not 7410")
    await user.press("enter", "f")


async def test_a_changed_fact_leaves_its_history_and_is_replayed_against_a_question(write):
    root = write(PORT)
    async with using(root) as user:
        await correct_the_port(user)
        assert "❯ Relay port" in user.sees
        assert "survives at TOOLS.md:1" in user.sees
        assert "12 lines of history" in user.pane("memory")
        assert user.pane("recall").count("could promote") == 1
        await user.press("dismiss_group")
        assert "Dated history" in user.sees
        assert "Fixed" not in user.sees
        await user.press("slash")
        await user.type("Which port?")
        await user.press("enter", "a", "enter", "pin")
        assert "❯ Which port?" in user.sees
        assert "It passes" in user.pane("memory")
    assert all((root / name).read_text() == PORT[name] for name in PORT if name != "MEMORY.md")
    [note] = [file for file in (root / "memory").iterdir() if f"memory/{file.name}" not in PORT]
    assert "~~Relay port: 7410~~ → Relay port: 7520" in note.read_text()


async def test_a_fact_that_was_never_true_is_fixed_in_its_notes_too(write):
    root = write(PORT)
    async with using(root, (80, 24)) as user:
        await correct_the_port(user)
        await user.press("because", "f")
    assert {file.read_text() for file in (root / "memory").iterdir()} == {"- Relay port: 7520\n"}


async def test_a_hit_gives_its_role_and_heading_and_the_scores_when_zoomed(sample):
    async with using(sample) as user:
        await user.type("喜歡牛肉")
        assert "MEMORY.md:7 · belief · 飲食" in user.pane("keyword")
        assert "2026-03-02.md:3 · record" in user.pane("keyword")
        assert "fuzzy" not in user.pane("keyword").lower()
        await user.press("enter", "zoom")
        assert "fuzzy 1.0" in user.pane("keyword").lower()


async def test_for_an_agent_that_does_not_search_the_prompt_shows_the_way_to_the_topic(write):
    root = write(
        {
            "CLAUDE.md": "- [Deploys](docs/deploy.md) — how we ship\n",
            "memlens.toml": 'include = ["docs"]',
        }
    )
    write(
        {
            "docs/deploy.md": "- Releases go out on Tuesdays\n",
            "docs/rota.md": "- Releases on Tuesdays\n",
        }
    )
    async with using(root) as user:
        await user.type("Tuesdays releases")
        shown = " ".join(user.pane("prompt").split())
        assert (
            shown.index("how we ship") < shown.index("leads to deploy.md") < shown.index("go out")
        )
        assert "No always-loaded line points to rota.md" in shown
        assert "Supporting Chunks" not in shown
