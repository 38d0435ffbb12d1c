"""`memlens audit` and `check --judge`."""

import io
import json
import threading

import pytest

from fake_openai import FakeOpenAI

NOTE = "memory/2026-05-01.md"
FILES = {
    "MEMORY.md": "- Grandpa walks to the park.\n- NAS password: Otter91cloud\n",
    NOTE: "- Grandpa cannot leave his wheelchair.\n",
}
CLASH = {
    "MEMORY.md": "- 小明喜歡牛肉。\n- 貓叫麻糬。\n",
    "USER.md": "- 小明不喜歡牛肉。\n",
}
MANY = {f"memory/topic-{n}.md": f"- Part {n} is {'very ' * 150}large.\n" for n in range(30)}


def reply(stale, path, evidence):
    finding = {
        "stale": {"path": "MEMORY.md", "line": 1, "quote": stale},
        "evidence": [{"path": path, "line": 1, "quote": evidence}],
        "reason": "Things changed.",
    }
    return json.dumps({"findings": [finding]})


@pytest.fixture
def server(configure):
    with FakeOpenAI(reply("walks", NOTE, "wheelchair")) as server:
        configure(server.config() + "packet_tokens = 2000\n")
        yield server


def conflicts(result):
    return [f for f in result.json["findings"] if f["kind"] in ("contradiction", "superseded")]


def test_it_sends_what_it_showed_and_only_once(cli, write, server):
    root = write(FILES)
    [packet] = cli("audit", "-w", root, "--packets", "--json").json["packets"]
    assert packet["text"] in cli("audit", "-w", root, "--packets").out and not server.requests
    result = cli("audit", "-w", root, "--yes")
    assert result.code == 0 and server.url in result.err
    assert result.out.startswith("MEMORY.md:1: warning:") and "fake: Things changed." in result.out
    assert [m["content"] for m in server.requests[0].body["messages"]] == [packet["text"]]

    again = cli("audit", "-w", root, "--json").json
    assert (again["sent"], again["failed"], len(server.requests)) == (0, 0, 1)
    assert again["findings"] == conflicts(cli("check", "-w", root, "--json")) != []
    assert (root / "MEMORY.md").read_text() == FILES["MEMORY.md"]

    cli("check", "-w", root, "--dismiss", again["findings"][0]["id"])
    assert cli("audit", "-w", root, "--forget").code == 0
    again = cli("audit", "-w", root, "--yes", "--json").json
    assert (again["sent"], again["findings"]) == (1, [])


@pytest.mark.parametrize(("typed", "sent"), [("y\n", 1), ("\n", 0)])
def test_in_a_terminal_it_asks(cli, write, server, monkeypatch, typed, sent):
    terminal = io.StringIO(typed)
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)
    assert cli("audit", "-w", write(FILES)).code == 1 - sent and len(server.requests) == sent


def test_with_no_terminal_it_needs_yes(cli, write, server):
    result = cli("audit", "-w", write(FILES))
    assert result.code == 2 and "--yes" in result.err and not server.requests


@pytest.mark.parametrize("args", [("audit", "--yes"), ("check", "--judge", "--yes")])
def test_it_needs_a_model(cli, write, args):
    result = cli(*args, "-w", write(CLASH))
    assert result.code == 2 and "[chat]" in result.err


def test_a_failed_packet_is_no_clean_bill_and_goes_again(cli, write, server):
    root, server.reply, server.script = write(MANY), '{"findings": []}', [None, "cut"]
    result = cli("audit", "-w", root, "--yes")
    assert result.code == 1 and "Packet 2 of" in result.err and "no belief" not in result.out
    again = cli("audit", "-w", root, "--yes", "--json").json
    assert (again["sent"], again["failed"]) == (1, 0)


@pytest.mark.parametrize(("script", "sent"), [([], 3), ([401], 1)])
def test_it_gives_up_on_a_model_that_keeps_failing(cli, write, server, script, sent):
    server.reply, server.script = "I would rather not.", script
    result = cli("audit", "-w", write(MANY), "--yes", "--json").json
    assert (result["sent"], result["failed"]) == (sent, sent) and result["unsent"] > 0


def test_a_cancelled_run_keeps_what_it_has(bench_of, server):
    bench, cancel, server.reply = bench_of(MANY), threading.Event(), '{"findings": []}'
    plan = bench.audit.plan()
    steps = bench.audit.run(plan, cancel)
    assert next(steps).problem is None
    cancel.set()
    assert list(steps) == [] and len(server.requests) == 1
    assert 0 < bench.audit.plan().tokens < plan.tokens


def test_the_judge_asks_first_and_its_silence_hides_no_plain_contradiction(cli, write, server):
    root, server.reply = write(CLASH), '{"findings": []}'
    assert cli("check", "-w", root, "--judge").code == 2 and not server.requests
    result = cli("check", "-w", root, "--judge", "--yes", "--json")
    assert len(conflicts(result)) == 1 and server.url in result.err
    assert "小明喜歡牛肉" in server.received


@pytest.mark.parametrize("args", [("audit", "--yes"), ("check", "--judge", "--yes")])
def test_a_confirmed_pair_keeps_its_id(cli, write, server, args):
    root, server.reply = write(CLASH), reply("喜歡牛肉", "USER.md", "不喜歡牛肉")
    [offline] = conflicts(cli("check", "-w", root, "--json"))
    cli(*args, "-w", root)
    [confirmed] = conflicts(cli("check", "-w", root, "--all", "--json"))
    assert confirmed["id"] == offline["id"] and "Things changed." in confirmed["message"]


@pytest.mark.parametrize("text", ["I cannot say.", reply("討厭牛肉", "USER.md", "不喜歡牛肉")])
def test_a_failing_judge_leaves_the_offline_result(cli, write, server, text):
    root, server.reply = write(CLASH), text
    offline = conflicts(cli("check", "-w", root, "--json"))
    result = cli("check", "-w", root, "--judge", "--yes", "--json")
    assert conflicts(result) == offline and "offline result stands" in result.err
