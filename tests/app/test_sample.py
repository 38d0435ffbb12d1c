from pathlib import Path

import pytest

from memlens.sample import scratch_bench
from memlens_core.text import has_cjk


def test_the_sample_has_a_past_and_an_agent_of_its_own(monkeypatch):
    (state := Path.home() / ".openclaw").mkdir()
    (state / "openclaw.json").write_text("{")
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(state))
    with scratch_bench(None, "off") as bench:
        bench.refresh()
        wrong = bench.turns.recent(corrected=True).turns
        sources = [bench.turns.trace(turn.id).trace.sources[0] for turn in wrong]
        assert [(str(s.hit.span), s.likely) for s in sources] == [("MEMORY.md:7", True)]
        assert "家庭群" in bench.turns.author(sources[0].hit.span)[0].question
        assert [finding.kind for finding in bench.check()][:2] == ["contradiction", "superseded"]
        assert sorted(bool(unseen.now) for unseen in bench.history.news()) == [False, True]
        (lost,) = bench.history.gone("盤尼西林")
        assert "阿嬤" in lost.line.text


@pytest.mark.parametrize(
    ("own", "outside"),
    [("CLAUDE.md", ".claude/CLAUDE.md"), ("AGENTS.md", ".codex/AGENTS.md")],
)
def test_a_copy_holds_no_real_file(write, own, outside):
    (file := Path.home() / outside).parent.mkdir()
    file.write_text("- Wifi password: EXAMPLE-not-real-1\n")
    with scratch_bench(write({own: "- Be brief.\n"}), "off") as bench:
        bench.refresh()
        texts = "".join(passage.text for passage in bench.files.passages())
        assert ("password" in texts, "EXAMPLE" in texts) == (True, False)
        assert file not in map(bench.files.on_disk, bench.files.paths())


@pytest.mark.parametrize("sample", ["en", "zh"])
def test_a_sample_has_the_story_in_its_own_language(sample):
    with scratch_bench(None, "off", sample) as bench:
        bench.refresh()
        assert {has_cjk(turn.question) for turn in bench.turns.recent().turns} == {sample == "zh"}
        wrong = bench.turns.recent(corrected=True).turns[0]
        assert str(bench.turns.trace(wrong.id).trace.sources[0].hit.span) == "MEMORY.md:7"
        assert str(bench.check()[0].locations[0]) == "MEMORY.md:7"
