"""From the agent's wrong answer to its new one, by keys."""

import json
import re
import sys
from pathlib import Path

import pytest
from textual.events import Paste

from fake_openai import FakeOpenAI
from transcripts import Session, install_claude
from workbench_driver import using

unix = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a Unix script")


@pytest.fixture
def root(write):
    root = write({"CLAUDE.md": "# Family\n- Ming swims on Wednesdays.\n- Ming likes beef.\n"})
    told = Session(root, "told").asked("Ming had beef once.")
    told.edited("CLAUDE.md", "+- Ming likes beef.").said("Noted.")
    session = Session(root, day=1).asked("What shall I cook for Ming?").loaded("CLAUDE.md")
    session.said("Stew, as Ming likes beef. Eat early, since he swims on Wednesday evenings.")
    session.asked("No, he hates it.").said("Sorry.")
    return root


async def test_pick_a_turn_trace_a_sentence_and_find_who_wrote_the_line(root):
    async with using(root) as user:
        await user.press("ctrl+t")
        assert "✗ What shall I cook" in user.pane("turns") and "Stew" in user.pane("exchange")
        await user.press("only_corrected")
        assert "Sorry" not in user.pane("turns") and "he hates it" in user.pane("exchange")
        await user.press("enter")
        assert "came from CLAUDE.md:3" in " ".join(user.pane("keyword").split())
        assert "what the agent had" in user.sees and "Ming likes beef" in user.pane("prompt")
        await user.press("author")
        assert "Ming had beef once" in user.pane("turns") and "wrote it" in user.sees
        await user.press("escape", "2", "down", "down", "enter")
        assert str(user.app.main.board.selection) == "CLAUDE.md:2"
        await user.press("slash")
        await user.type("beef")
        assert "came from" not in user.sees and "what the agent had" not in user.sees


async def test_a_pasted_answer_keeps_all_its_lines(write):
    async with using(write({"notes.md": "- Mei drinks oolong.\n- Ming likes beef.\n"})) as user:
        await user.press("ctrl+t")
        assert "paste the answer" in " ".join(user.pane("turns").split())
        user.app.post_message(Paste("Here you are.\n\nMing likes beef."))
        await user.press("enter")
        assert "came from notes.md:2" in user.pane("keyword")


@unix
async def test_the_agent_is_asked_without_the_line_and_then_before_and_after(root, monkeypatch):
    asked = install_claude(monkeypatch)

    async def answers():
        await user.until(lambda: all("I have" in user.pane(side) for side in ("before", "after")))
        return ["likes beef" in user.pane(side) for side in ("before", "after")]

    async with using(root, size=(80, 24)) as user:
        await user.press("ctrl+t")
        await user.burst("cook", "enter")
        await user.press("g", "n")
        assert not asked.exists()
        await user.press("g", "y")
        assert await answers() == [True, False]
        assert "likes beef" in (root / "CLAUDE.md").read_text("utf-8")
        await user.press("escape", "e")
        await user.retype(len("likes beef."), "eats tofu.")
        await user.press("enter", "g", "y")
        assert await answers() == [True, False] and "eats tofu" in user.pane("after")
        assert "last changed" not in user.pane("after") and "Fixed" not in user.sees
        await user.press("y")
        assert "Fixed. The agent's answer has changed" in user.sees
        await user.press("slash")
        await user.burst("and lunch", "enter")
        await user.until(lambda: "last changed" in " ".join(user.pane("after").split()))


@unix
async def test_cancelling_ends_the_agent_and_removes_its_copy(root, monkeypatch):
    asked = install_claude(monkeypatch)
    async with using(root) as user:
        await user.type("beef slowly")
        await user.press("enter", "g", "y")
        await user.until(lambda: asked.exists() and asked.read_text())
        await user.press("escape")
        await user.until(lambda: not Path(asked.read_text()).exists())
        assert "ancelled" in user.pane("before")


async def test_what_was_never_saved_is_added_from_its_trace(root):
    Session(root, "new", day=2).asked("Remember that Mei flies from Songshan.").said("Saved.")
    async with using(root) as user:
        await user.press("ctrl+t", "enter")
        assert "saved nothing" in " ".join(user.pane("keyword").split())
        await user.press("enter")
        assert "+ - Mei flies from Songshan" in user.sees
        await user.press("f")
        assert "Songshan" in user.app.main.bench.files.open("@memory/MEMORY.md").source


async def test_the_model_is_asked_before_it_reads_a_cause_or_marks_turns(root, configure):
    def reply(body):
        if "Which are corrections" in str(body):
            return '{"corrected": []}'
        line = re.search(r"(\d+) had CLAUDE.md: Ming swims", str(body))[1]
        named = {"line": line, "quote": "Ming swims", "turn": "Eat early", "against": True}
        return json.dumps({"causes": [named]})

    with FakeOpenAI(reply) as server:
        configure(server.config())
        async with using(root) as user:
            await user.press("ctrl+t", "enter", "m")
            assert "tokens of your" in user.sees and server.requests == []
            await user.press("y")
            await user.until(lambda: "Memory is fine" in user.pane("keyword"))
            assert str(user.app.main.board.selection) == "CLAUDE.md:2"
            await user.press("ctrl+t", "ctrl+r", "y")
            await user.until(lambda: "✗ What" not in user.sees and "What shall" in user.sees)
