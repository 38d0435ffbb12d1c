"""Ranking, dismissals, the check command, blame and the judge."""

import json
import re
import sqlite3
import subprocess
from contextlib import closing

import pytest

from fake_openai import FakeOpenAI
from memlens_core import Workbench
from memlens_core.history.git import blame
from memlens_core.model import Finding, Message, Span, ignore_progress

MESSY = {
    "MEMORY.md": "- See [[nowhere]]\n- Friday 2026-05-16\n- Read PLAN.md\n",
    "memory/world.md": "---\nentities:\n  - id: entity:loom\n  - id: entity:loom\n---\n",
}
CLASH = {
    "MEMORY.md": "# 飲食\n- 小明喜歡牛肉。\n",
    "USER.md": "# 飲食\n- 小明不吃牛肉。(門禁密碼：hunter22)\n",
}


def kinds(findings):
    return [finding.kind for finding in findings]


def test_findings_come_worst_first_and_hints_on_request(bench_of):
    bench = bench_of(MESSY)
    assert kinds(bench.check()) == ["invalid", "date", "dangling", "orphan"]
    assert [f.severity for f in bench.check(weak=True)][4:] == ["hint"]


def test_a_dismissal_survives_moved_lines_and_a_new_index(bench_of, write):
    bench = bench_of(MESSY)
    ids = [finding.id for finding in bench.check()]
    for finding_id in ids:
        bench.diagnosis.dismiss(finding_id)
    bench.index.db.discard()
    bench = Workbench(write({"MEMORY.md": "# New\n\n" + MESSY["MEMORY.md"]}))
    bench.refresh()
    assert bench.check() == []
    assert [finding.id for finding in bench.diagnosis.dismissed()] == ids
    bench.diagnosis.restore(ids[1])
    assert [str(finding.locations[0]) for finding in bench.check()] == ["MEMORY.md:4"]


@pytest.mark.parametrize("newer", [False, True])
def test_an_unusable_store_is_a_finding(bench_of, newer):
    bench = bench_of(MESSY)
    bench.store.prefer("a", "b")
    if newer:
        with closing(sqlite3.connect(bench.store.path)) as db:
            db.execute("PRAGMA user_version = 99")
    else:
        bench.store.path.write_bytes(b"garbage" * 999)
    before = bench.store.path.read_bytes()
    codes = [finding.message.code for finding in bench.check()]
    assert len(codes) == 5 and "check.no_store" in codes
    assert bench.store.path.read_bytes() == before


def test_a_check_that_fails_hides_no_other(bench_of, monkeypatch):
    bench = bench_of(MESSY)
    monkeypatch.setattr(type(bench.host), "findings", lambda *_: 1 / 0)
    codes = [finding.message.code for finding in bench.check()]
    assert len(codes) == 5 and "check.failed" in codes


def test_secrets_are_masked_in_anyones_finding(bench_of, monkeypatch):
    bench = bench_of({"MEMORY.md": "Password: hunter22"})
    message = Message("x.y", inner=Message("x.z", values=["hunter22", "PIN: 4821"]))
    leaky = Finding("drift-1", "drift", "warning", message, (Span.at("MEMORY.md", 1),))
    monkeypatch.setattr(type(bench.host), "findings", lambda *_: [leaky])
    assert kinds(bench.check()) == ["secret", "drift"]
    assert not re.search("hunter22|4821", repr(bench.check()))


@pytest.mark.parametrize("language", ["en", "zh_Hant"])
def test_check_prints_lines_for_editors(cli, write, monkeypatch, language):
    monkeypatch.setenv("MEMLENS_LANG", language)
    root = write(MESSY | {"USER.md": "## Pets\n- Feed the cat at seven\n" * 2})
    result = cli("check", "-w", root)
    *lines, summary = result.out.splitlines()
    assert result.code == 1
    assert all(re.match(r"\S+:\d+: (error|warning|note): \S", line) for line in lines)
    assert any(line.startswith("USER.md:3: note:") for line in lines)
    assert re.findall(r"\d+", summary) == ["1", "4", "1"]


def test_dismiss_and_restore_from_the_command_line(cli, write):
    root = write(MESSY)
    error = cli("check", "-w", root, "--json").json["findings"][0]["id"]
    assert cli("check", "-w", root, "--dismiss", error).code == 0
    assert cli("check", "-w", root).code == 0
    assert error in cli("check", "-w", root, "--dismissed").out
    assert cli("check", "-w", root, "--restore", error).code == 0
    assert cli("check", "-w", root).code == 1
    assert cli("check", "-w", root, "--restore", error).code == 2
    assert cli("check", "-w", root, "--dismiss", "nonsense").code == 2


def git(root, *args):
    subprocess.run(["git", "-C", root, *args], check=True, capture_output=True)


def commit(root, author, date):
    git(root, "add", ".")
    who = "-c", f"user.name={author}", "-c", "user.email=a@example.com"
    git(root, *who, "commit", "-m", "note", "--date", f"{date}T00:30:00+08:00")


def test_blame_follows_a_line_that_has_moved(write):
    root = write({"-記憶.md": "one\r\ntwo\r\n"})
    file = root / "-記憶.md"
    assert blame(file, 1) is None
    git(root, "init")
    commit(root, "美玲", "2026-03-02")
    file.write_bytes(b"one\r\nTWO\r\n")
    commit(root, "Bo", "2026-04-01")
    file.write_bytes(b"new\r\none\r\nTWO\r\n")
    answers = [blame(file, line) for line in (1, 2, 3, 4)]
    assert answers == [None, ("美玲", "2026-03-02"), ("Bo", "2026-04-01"), None]


def test_blame_runs_nothing_that_the_repository_configures(write, tmp_path):
    root = write({"MEMORY.md": "one\n", ".gitattributes": "* diff=x filter=x\n"})
    git(root, "init")
    commit(root, "Bo", "2026-04-01")
    for key in "core.fsmonitor", "diff.x.textconv", "filter.x.clean", "core.pager":
        git(root, "config", key, f"touch {tmp_path}/ran; cat")
    write({"MEMORY.md": "one\ntwo\n"})
    before = {file: file.read_bytes() for file in root.rglob("*") if file.is_file()}
    assert blame(root / "MEMORY.md", 1) == ("Bo", "2026-04-01")
    assert not (tmp_path / "ran").exists()
    assert before == {file: file.read_bytes() for file in root.rglob("*") if file.is_file()}


@pytest.fixture
def judge(configure):
    with FakeOpenAI() as server:
        configure(server.config(timeout=0.3))
        yield server


def verdict(word):
    answer = json.dumps({"verdict": word, "reason": "Because."})
    return f'<think>{{"a": 1}}</think>```json\n{answer}\n```'


def conflicts(result):
    return [f for f in result.json["findings"] if f["kind"] in ("contradiction", "superseded")]


def test_the_judge_demotes_until_a_line_changes(cli, write, judge):
    root, judge.reply = write(CLASH), verdict("compatible")
    assert conflicts(cli("check", "-w", root, "--json")) and not judge.requests
    result = cli("check", "-w", root, "--judge", "--json")
    assert conflicts(result) == [] and judge.url in result.err
    assert "小明喜歡牛肉" in judge.received and "hunter22" not in judge.received

    write({"MEMORY.md": "\n\n" + CLASH["MEMORY.md"]})
    [demoted] = conflicts(cli("check", "-w", root, "--all", "--judge", "--json"))
    assert "judge (fake)" in demoted["message"] and len(judge.requests) == 1
    assert conflicts(cli("check", "-w", root, "--json")) == []
    write({"MEMORY.md": "# 飲食\n- 小明很喜歡牛肉。\n"})
    assert conflicts(cli("check", "-w", root, "--json"))


def test_the_judge_promotes_a_hint_and_sends_what_it_announced(bench_of, judge):
    bench = bench_of({"MEMORY.md": "- Keep it short\n- Explain every step\n"})
    spans = Span.at("MEMORY.md", 1), Span.at("MEMORY.md", 2)
    hint = Finding("contradiction-1", "contradiction", "hint", Message("x.y"), spans, 0.3)
    reviewer = type(bench.diagnosis.judge)(bench.index, lambda: [hint])
    judge.reply = verdict("contradiction")
    hearing = reviewer.prepare()
    assert not judge.requests
    assert reviewer.run(hearing, ignore_progress).judged == 1
    assert [r.body["messages"][1]["content"] for r in judge.requests] == [*hearing.pairs.values()]
    [promoted] = reviewer.reviewed([hint])
    assert (promoted.id, promoted.severity) == (hint.id, "warning")


@pytest.mark.parametrize("script", [[429] * 3, ["hang"] * 3, [b"<html>"], [b'{"choices": []}'], []])
def test_a_failing_judge_leaves_the_offline_result(cli, write, judge, script):
    root, judge.reply, judge.script = write(CLASH), "I cannot say.", script
    offline = cli("check", "-w", root, "--json")
    result = cli("check", "-w", root, "--judge", "--json")
    assert (result.code, result.json) == (offline.code, offline.json)
    assert "offline result stands" in result.err


def test_the_judge_needs_an_endpoint(cli, write):
    result = cli("check", "-w", write(CLASH), "--judge")
    assert result.code == 2 and "[chat]" in result.err
