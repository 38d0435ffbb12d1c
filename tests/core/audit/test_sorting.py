"""The model's help with a fix."""

import json

import pytest

from fake_openai import FakeOpenAI
from memlens_core import MemlensError
from memlens_core.model import Span

FILES = {
    "MEMORY.md": (
        "# 飲食\n- 小明喜歡牛肉，平板密碼：hunter22\n- 小華喜歡牛肉。\n- 小明吃素。\n- 貓叫麻糬。\n"
    ),
    "memory/2026-03-02.md": "user: 小明喜歡牛肉\nassistant: 好的\n",
}
SPANS = [*(Span.at("MEMORY.md", n) for n in (2, 3, 4)), Span.at("memory/2026-03-02.md", 1)]


@pytest.fixture
def server(configure):
    with FakeOpenAI() as server:
        configure(server.config())
        yield server


def ruled(line, quote, verdict, fix=None, path="MEMORY.md"):
    return {"path": path, "line": line, "quote": quote, "verdict": verdict, "fix": fix}


def test_each_candidate_is_sorted_or_left_unsure(server, bench_of):
    bench = bench_of(FILES)
    lines = [
        ruled(2, "喜歡牛肉", "wrong", "小明不吃牛肉，平板密碼：••••••"),
        ruled(3, "小華喜歡", "Unrelated", "- 小華不吃牛肉。"),
        ruled(4, "小明吃葷", "right"),
        ruled(5, "貓叫麻糬", "wrong", "- 貓叫豆花。"),
        ruled(1, "小明喜歡牛肉", "wrong", "user: 小明不吃牛肉", "memory/2026-03-02.md"),
    ]
    server.reply = json.dumps({"lines": lines})
    question = bench.audit.question(SPANS, "小明不吃牛肉")
    assert not server.requests and "hunter22" not in question.text and "麻糬" not in question.text
    rulings = bench.audit.sort(question)
    assert server.requests[0].body["messages"][-1]["content"] == question.text
    assert [(r.stance, r.edit and r.edit.text) for r in rulings] == [
        ("wrong", "- 小明不吃牛肉，平板密碼：hunter22"),
        ("unrelated", None),
        ("unsure", None),
        ("wrong", None),
    ]
    assert "小明不吃牛肉" in bench.edits.propose([rulings[0].edit]).files[0].after.decode()


def test_the_old_secret_does_not_stand_in_for_a_new_one(server, bench_of):
    bench = bench_of(FILES)
    server.reply = json.dumps({"lines": [ruled(2, "平板密碼", "wrong", "- 新平板密碼：••••••")]})
    question = bench.audit.question(SPANS, "平板密碼：otter9137", was="平板密碼：hunter22")
    assert "otter9137" not in question.text and "hunter22" not in question.text
    assert bench.audit.sort(question)[0].edit is None


@pytest.mark.parametrize("reply", ["They are all wrong.", '{"lines": []}'])
def test_a_useless_reply_is_an_error(server, bench_of, reply):
    bench, server.reply = bench_of(FILES), reply
    with pytest.raises(MemlensError, match=r"audit\.un"):
        bench.audit.sort(bench.audit.question(SPANS, "小明不吃牛肉"))


def test_an_edit_is_anchored_to_the_text_that_the_model_saw(server, bench_of, write):
    bench = bench_of({"MEMORY.md": "# Lift\n- Status: on\n"})
    question = bench.audit.question([Span.at("MEMORY.md", 2)], "The lift is off")
    root = write({"MEMORY.md": "# Ramp\n- Status: on\n# Lift\n- Status: on\n"})
    bench.refresh()
    server.reply = json.dumps({"lines": [ruled(2, "Status: on", "wrong", "- Status: off")]})
    [ruling] = bench.audit.sort(question)
    assert ruling.edit.span.seen == b"# Lift\n- Status: on\n" != (root / "MEMORY.md").read_bytes()
