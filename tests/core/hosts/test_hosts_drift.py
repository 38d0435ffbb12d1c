"""OpenClaw's index, and its own reindex and search."""

import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

from fake_openclaw import FakeOpenClaw
from memlens.words import word
from memlens_core import MemlensError
from memlens_core.hosts.openclaw import command
from memlens_core.hosts.openclaw.tables import read_tables
from memlens_core.model import Span
from open_workbench import OpenWorkbench

FILES = {
    "MEMORY.md": "# Family\n- Ming likes beef.\n- Hua swims.\n",
    "SOUL.md": "Be kind.\n",
    "memory/2026-03-02.md": "- 小明喜歡牛肉。\n",
}
both_schemas = pytest.mark.parametrize("agent", ["today", "march"], indirect=True)


@pytest.fixture
def agent(request, write, configure):
    agent = FakeOpenClaw(write(FILES), getattr(request, "param", "today")).index()
    configure(agent.setting)
    return agent


def statuses(bench):
    bench.files.sync()
    return {file.path: file.status for file in bench.host.drift(bench.index)}


@both_schemas
def test_drift_names_each_status_and_the_old_text(agent, write, cli):
    assert cli("host", "drift").code == 0
    write(
        {"MEMORY.md": "# Family\n- Ming likes beef. No more!\n- Hua swims.\n", "memory/b.md": "x"}
    )
    (agent.workspace / "memory/2026-03-02.md").unlink()
    result = cli("host", "drift", "--json")
    files = [
        (f["path"], f["status"], [(o["line"], o["text"]) for o in f["old"]])
        for f in result.json["files"]
    ]
    assert result.code == 1
    assert files == [
        ("MEMORY.md", "changed", [(2, "- Ming likes beef.")]),
        ("memory/2026-03-02.md", "deleted", [(1, "- 小明喜歡牛肉。")]),
        ("memory/b.md", "unindexed", []),
    ]
    assert "still recalled MEMORY.md:2: - Ming likes beef." in cli("host", "drift").out
    findings = [f for f in cli("check", "--json").json["findings"] if f["kind"] == "drift"]
    assert {(f["locations"][0]["path"], f["locations"][0]["line"]) for f in findings} == {
        ("MEMORY.md", 2),
        ("memory/2026-03-02.md", 1),
        ("memory/b.md", 1),
    }


def test_a_finding_stays_within_a_file_that_shrank(agent, bench_of):
    bench = bench_of({"MEMORY.md": "# Family\n"})
    (finding,) = bench.host.findings(bench.index)
    assert finding.locations == (Span.at("MEMORY.md", 1),)


def test_odd_files_are_no_drift(agent, write):
    root = write(
        {
            "memory/bom.md": b"\xef\xbb\xbf- a\r\n",
            "memory/big5.md": "- 小明喜歡牛肉\n".encode("big5"),
            "memory/.hidden/a.md": "- hidden from memlens",
            "memory/left-out.md": "- excluded",
            "memory/SHOUT.MD": "- not indexed by the agent",
            "elsewhere/target.txt": "- behind a link",
            "memlens.toml": 'exclude = ["memory/left-out.md"]',
        }
    )
    (root / "memory/link.md").symlink_to(root / "elsewhere/target.txt")
    agent.index().add_transcript("chat", "User: hello")
    found = statuses(OpenWorkbench(root))
    assert set(found.values()) == {"current"}
    assert len(found) == 6


def test_extra_paths_drift_under_their_memory_paths(write):
    (shared := Path.home() / "shared/deep").mkdir(parents=True)
    (shared / "a.md").write_text("- old")
    config = {"memory": {"search": {"extraPaths": ["~/shared/deep", "~/shared"]}}}
    bench = OpenWorkbench(FakeOpenClaw(write({}), config=config).index(shared / "a.md").workspace)
    (shared / "a.md").write_text("- new")
    (shared / "b.md").write_text("- newer")
    assert statuses(bench) == {"@shared/deep/a.md": "changed", "@shared/deep/b.md": "unindexed"}


@both_schemas
def test_reading_changes_and_adds_nothing(agent, cli):
    def state():
        return {file: file.read_bytes() for file in agent.state.rglob("*") if file.is_file()}

    before = state()
    assert [cli(*args).code for args in (["host", "drift"], ["host", "status"])] == [0, 0]
    OpenWorkbench(agent.workspace).host.transcripts("beef")
    assert state() == before


def test_the_index_is_read_while_it_is_written(agent):
    bench = OpenWorkbench(agent.workspace)
    with closing(sqlite3.connect(agent.database)) as writer:
        writer.execute("DELETE FROM memory_index_sources WHERE path = 'MEMORY.md'")
        assert statuses(bench)["MEMORY.md"] == "current"
        writer.commit()
        assert statuses(bench)["MEMORY.md"] == "unindexed"


def test_a_write_that_begins_during_a_read_repeats_it(agent):
    with closing(sqlite3.connect(agent.database)) as writer:

        def count(tables):
            with writer:
                writer.execute("DELETE FROM memory_index_sources")
            return tables.rows("SELECT count(*) FROM {files}")

        assert read_tables(agent.database, count) == [(0,)]


def test_an_unknown_or_damaged_index_is_explained(agent, cli):
    with closing(sqlite3.connect(agent.database)) as db:
        db.execute("ALTER TABLE memory_index_chunks RENAME TO memory_v3")
    for phrase in "no memory tables that memlens knows", "Do not delete it":
        result = cli("host", "drift")
        assert result.code == 2 and phrase in result.err
        assert phrase in cli("check").out and phrase in cli("host", "status").out
        agent.database.write_bytes(b"not a database" * 100)


def test_a_copy_has_no_index_and_nor_has_an_agent_that_does_not_search(write, cli):
    root = write(FILES)
    for phrase in "No OpenClaw agent", "switched off":
        for args in ["drift"], ["reindex"], ["search", "beef"]:
            result = cli("host", *args, "-w", root)
            assert result.code == 2 and phrase in result.err
        FakeOpenClaw(root, config={"memory": {"search": {"enabled": False}}})


@both_schemas
def test_transcripts_match_in_chinese_and_english(agent):
    host = OpenWorkbench(agent.workspace).host
    agent.add_transcript("a", "User: 小明最近不吃牛肉了\nAssistant: 好的")
    agent.add_transcript("b", "User: the families were swimming, 天氣很好，明天見")

    def found(query):
        return [Path(hit.span.path).stem for hit in host.transcripts(query)]

    assert found("小明可以吃牛肉吗") == ["a"]
    assert found("family swim") == ["b"]
    assert found("volcano") == found("") == found('" OR *') == []
    agent.add_transcript("c", "User: 晚餐吃牛肉麵")
    assert found("小明 牛肉") == ["a", "c"]


@both_schemas
def test_verify_reindexes_then_searches_without_a_trace(agent, bench_of):
    bench = bench_of({"MEMORY.md": "- Ming avoids beef.\n"})
    assert statuses(bench)["MEMORY.md"] == "changed"
    assert bench.host.cannot_verify() is None
    stages = []
    answer = bench.host.verify("--force beef", threading.Event(), lambda s, *_: stages.append(s))
    assert [(h.span, h.text) for h in answer.hits] == [
        (Span.at("MEMORY.md", 1), "- Ming avoids beef.")
    ]
    assert stages == ["reindex", "search", "search"]
    assert agent.recalls == []
    assert bench.host.findings(bench.index) == []


def test_search_warns_of_drift_until_a_reindex(agent, write, cli):
    agent.add_transcript("a", "User: 小明不吃牛肉")
    write({"memory/2026-03-02.md": "- 小明避免牛肉。\n"})
    before = cli("host", "search", "牛肉", "--json").json
    assert (before["hits"][0]["text"], before["hits"][0]["promotable"]) == (
        "- 小明喜歡牛肉。",
        True,
    )
    assert [hit["text"] for hit in before["transcripts"]] == ["User: 小明不吃牛肉"]
    assert "behind" in before["warnings"][0]
    assert cli("host", "reindex").code == 0
    after = cli("host", "search", "牛肉")
    assert "小明避免牛肉" in after.out and "could promote" in after.out
    assert "behind" not in after.err


def test_a_profile_runs_in_its_own_state(agent, tmp_path):
    (other := tmp_path / "other").mkdir()
    work = FakeOpenClaw(other, profile="work")
    OpenWorkbench(other).host.verify("")
    assert (work.calls, agent.calls) == ([["memory", "index", "--agent=main"]], [])


@pytest.mark.parametrize(
    ("how", "cause"), [("fail", "No API key found"), ("babble", "Memory search disabled")]
)
def test_a_failure_is_reported_with_its_cause(agent, cli, how, cause):
    agent.misbehave(how)
    result = cli("host", "search", "beef")
    assert result.code == 2 and cause in result.err


def test_a_passing_lock_is_waited_out(agent, cli):
    agent.misbehave("locked")
    assert cli("host", "reindex").code == 0
    assert [call[1] for call in agent.calls] == ["index", "index"]


def test_a_missing_program_is_named(agent, configure, cli):
    configure('openclaw = ["no-such-openclaw"]')
    assert "no-such-openclaw" in word(OpenWorkbench(agent.workspace).host.cannot_verify())
    result = cli("host", "reindex")
    assert result.code == 2 and "config.toml" in result.err


def running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def test_cancelling_ends_its_own_children_and_no_other(agent):
    agent.misbehave("hang")
    cancel = threading.Event()

    def cancel_once_it_hangs():
        while not agent.hanging:
            time.sleep(0.02)
        cancel.set()

    threading.Thread(target=cancel_once_it_hangs, daemon=True).start()
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        with pytest.raises(MemlensError, match=r"endpoint\.cancelled"):
            OpenWorkbench(agent.workspace).host.verify("beef", cancel)
        assert other.poll() is None
        other.communicate(b"\n")
    assert not running(agent.hanging)
    assert len(agent.calls) == 1


def test_a_time_out_is_reported(agent, cli, monkeypatch):
    agent.misbehave("hang")
    monkeypatch.setitem(command.TIMEOUTS, "memory index", 0.2)
    result = cli("host", "reindex")
    assert result.code == 2 and "did not finish in 0.2 seconds" in result.err
