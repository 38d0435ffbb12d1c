import json
import socket
import threading

import httpx
import pytest

from fake_openai import FakeOpenAI, Raw
from memlens.words import word
from memlens_core import MemlensError
from memlens_core.llm.chat import RequestFailed, chat_model
from memlens_core.llm.endpoint import retry_after
from memlens_core.settings import Endpoint, Settings


@pytest.fixture
def server():
    with FakeOpenAI("a long answer") as server:
        yield server


def model_at(server, **more):
    return chat_model(Settings(chat=server.endpoint(**more)))


def failure(server, *script, prompt="?", **more):
    server.script = list(script)
    with pytest.raises(MemlensError) as error:
        model_at(server, **more).send(prompt)
    return error.value


def stream(*events, end="data: [DONE]\n\n"):
    return Raw("".join(f"data: {json.dumps(event)}\r\n\r\n" for event in events) + end)


def delta(finish=None, **fields):
    return {"choices": [{"delta": fields, "finish_reason": finish}]}


def test_an_answer_streams_and_no_secret_is_sent(server, monkeypatch, bench_of, configure):
    monkeypatch.setenv("CHAT_KEY", "test-key")
    configure(f'[chat]\nurl = "{server.endpoint().url}"\nmodel = "m"\napi_key_env = "CHAT_KEY"')
    bench = bench_of({"TOOLS.md": "- NAS password: sunflower"})
    server.reply = "小明不吃牛肉，\n改排鮭魚。\x1b[2J\u2028"
    prompt = "- 小明不吃牛肉\n- 密碼：hunter22\n- | NAS | sunflower |"
    pieces = list(bench.chat.answer(prompt, "PIN: 4821 晚餐？"))
    assert len(pieces) > 2 and "".join(pieces) == "小明不吃牛肉，\n改排鮭魚。�[2J�"
    assert "小明不吃牛肉" in server.received and "晚餐" in server.received
    assert not any(secret in server.received for secret in ("hunter22", "4821", "sunflower"))
    assert server.requests[0].headers["Authorization"] == "Bearer test-key"


def test_a_prompt_that_was_shown_goes_as_it_stands(server):
    assert model_at(server).send("PIN: 4821\n") == "a long answer"
    assert server.requests[0].body["messages"] == [{"role": "user", "content": "PIN: 4821\n"}]


def test_closing_the_iterator_hangs_up(server):
    server.reply, server.pause = "word" * 5000, 0.01
    answer = model_at(server).answer("", "?")
    assert next(answer) == "word"
    answer.close()
    assert server.hung_up.wait(10)


@pytest.mark.parametrize(
    "content",
    ["Whole.", [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Whole."}]],
)
def test_a_server_that_does_not_stream(server, content):
    server.script = [json.dumps({"choices": [{"message": {"content": content}}]}).encode()]
    assert model_at(server).send("?") == "Whole."


def test_a_server_that_knows_no_stream_options_is_asked_without(server):
    server.script = [Raw('{"detail": [{"loc": ["body", "stream_options"]}]}', 422)]
    assert model_at(server).send("?") == "a long answer"
    assert ["stream_options" in request.body for request in server.requests] == [True, False]


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ('\n<think>Maybe {"a": 1}?</think>\n\nFish.', "Fish."),
        ("Maybe beef?\n</think>\nFish.", "Fish."),
        ('{"quote": "strip <think> and </think>"}', '{"quote": "strip <think> and </think>"}'),
        ("<b>Fish</b>", "<b>Fish</b>"),
    ],
)
def test_thoughts_are_left_out(server, reply, answer):
    server.reply = reply
    assert model_at(server).send("?") == answer


def test_thoughts_are_not_streamed(server):
    server.reply = "<think>Maybe beef?</think> Fish, then."
    assert "".join(model_at(server).answer("", "?")) == "Fish, then."


@pytest.mark.parametrize(
    ("mishap", "code", "words"),
    [
        ("cut", "cut_off", "hung up"),
        ("length", "length", "packet_tokens"),
        ("content_filter", "refused", "content_filter"),
        (stream(delta(refusal="I will "), delta("stop", refusal="not.")), "refused", "I will not."),
        (stream(delta(content="Fi"), {"error": {"message": "no memory"}}), "failed", "no memory"),
        (stream(delta(content="Fi"), end='error: {"message": "no slot"}\n'), "failed", "no slot"),
        (stream(end="event: error\ndata: overloaded\n\n"), "failed", "overloaded"),
        (b'{"error": "model is loading"}', "failed", "model is loading"),
        (stream(delta("stop", reasoning_content="Hm.", content=" \n")), "empty", "no answer"),
        (stream(delta("stop", content="<think>Still thinking")), "empty", "no answer"),
        (stream(delta("stop", content=7)), "malformed", "format"),
        (b"[1]", "malformed", "format"),
        (b"<html>", "malformed", "format"),
        (Raw('[{"error": {"message": "too long"}}]', 400), "status", "400: too long"),
    ],
)
def test_a_bad_reply_fails_that_request_and_names_its_cause(server, mishap, code, words):
    error = failure(server, mishap)
    assert (type(error), error.message.code) == (RequestFailed, f"endpoint.{code}")
    assert words in word(error.message)


@pytest.mark.parametrize(("status", "tries"), [(401, 1), (404, 1), (429, 3), (503, 3)])
def test_some_failures_would_fail_every_request(server, status, tries):
    error = failure(server, *[status] * 3)
    assert (type(error), len(server.requests)) == (MemlensError, tries)
    assert f"{status}: scripted" in word(error.message)


def test_a_server_that_is_not_there():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://me:hunter22@127.0.0.1:{unused.getsockname()[1]}/v1"
        model = chat_model(Settings(chat=Endpoint(url, "fake")))
        with pytest.raises(MemlensError, match="unreachable") as error:
            model.send("?")
    assert error.type is MemlensError
    assert "hunter22" not in model.destination + word(error.value.message)


def test_the_servers_words_are_masked_printable_and_short(server, monkeypatch):
    monkeypatch.setenv("CHAT_KEY", "sunflower")
    body = "Who is sunflower?\n\x1b[2J 密碼：hunter22 " + "and so on " * 20_000
    cause = failure(server, Raw(body, 401), api_key_env="CHAT_KEY").message.params["cause"]
    assert cause.startswith("Who is •") and len(cause) < 500 and cause.isprintable()
    assert "hunter22" not in cause


@pytest.mark.parametrize("script", [["hang"], [], [504]], ids=["silent", "trickling", "gateway"])
def test_the_timeout_is_a_deadline_and_nothing_is_sent_twice(server, script):
    server.reply, server.pause = "word" * 100_000, 0.01
    error = failure(server, *script, timeout=60 if script == [504] else 1)
    assert isinstance(error, RequestFailed) and len(server.requests) <= 1
    assert error.message.code == ("endpoint.status" if script == [504] else "endpoint.timeout")


@pytest.mark.parametrize("mishap", ["hang", Raw("", 429, headers={"Retry-After": "500"})])
def test_cancelling_ends_a_wait(server, mishap):
    server.script, cancel = [mishap], threading.Event()
    threading.Thread(target=lambda: server.asked.wait() and cancel.set(), daemon=True).start()
    with pytest.raises(MemlensError, match="cancelled") as error:
        model_at(server, timeout=600).send("?", cancel)
    assert (error.type, len(server.requests)) == (MemlensError, 1)


def test_a_busy_server_is_asked_again_unless_it_wants_longer_than_there_is(server):
    server.script = [429, 503]
    assert model_at(server).send("?") == "a long answer"
    error = failure(server, Raw("Come back tomorrow", 429, headers={"Retry-After": "86400"}))
    assert "tomorrow" in word(error.message) and len(server.requests) == 4


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "20"}, 20),
        ({"Retry-After": "1.5"}, 1.5),
        ({"Retry-After": "2", "retry-after-ms": "1250"}, 1.25),
        ({"Retry-After": "Thu, 01 Jan 1970 00:02:00 GMT"}, 30),
        ({"Retry-After": "Thu Jan  1 00:02:00 1970"}, 30),
        ({"Retry-After": "Thu, 01 Jan 1970 00:01:00 GMT"}, 0),
        *(({"Retry-After": odd}, 0) for odd in ("-3", "nan", "inf", "soon", "")),
    ],
)
def test_retry_after(headers, seconds):
    assert retry_after(httpx.Headers(headers), now=90) == seconds


@pytest.mark.parametrize(
    ("prompt", "taken", "dropped"),
    [
        ("the boiler was mended " * 5000, 3000, True),
        ("the boiler was mended " * 900, 4096, True),
        ("the boiler was mended " * 900, 2050, True),
        ("the boiler was mended " * 900, 3600, False),
        ("小明今天不吃牛肉" * 1000, 4500, False),
        (("-" * 200 + "\nboiler\n") * 200, 700, False),
        ("the boiler was mended " * 900, 1, False),
    ],
    ids=["far", "context", "half", "thrifty", "thrifty-chinese", "ruled", "dummy"],
)
def test_a_prompt_that_was_dropped_in_silence(server, prompt, taken, dropped):
    finish = "length" if taken == 4096 else "stop"
    reply = stream(delta(finish, content="OK"), {"choices": [], "usage": {"prompt_tokens": taken}})
    if dropped:
        assert "OLLAMA_CONTEXT_LENGTH" in word(failure(server, reply, prompt=prompt).message)
    else:
        server.script = [reply]
        assert model_at(server).send(prompt) == "OK"


@pytest.mark.parametrize("name", ["HTTP_PROXY", "ALL_PROXY"])
def test_a_server_on_this_machine_is_never_reached_through_a_proxy(server, monkeypatch, name):
    for bypass in "no_proxy", "NO_PROXY":
        monkeypatch.delenv(bypass)
    with FakeOpenAI() as proxy:
        scheme = "http" if name == "HTTP_PROXY" else "socks5"
        monkeypatch.setenv(name, proxy.url.replace("http", scheme).removesuffix("/v1"))
        assert model_at(server).send("?") == "a long answer"
    assert not proxy.requests


@pytest.mark.parametrize(
    ("said", "dropped"),
    [
        ("Unsupported parameter: 'max_tokens'", {"max_tokens"}),
        ("This model allows at most 4096 completion tokens", {"max_tokens"}),
        ("Streaming is not supported", {"stream", "stream_options"}),
    ],
)
def test_an_option_that_the_server_refuses_is_left_out(server, said, dropped):
    server.script = [Raw(json.dumps({"error": {"message": said}}), 400, "application/json")]
    assert model_at(server).send("?") == "a long answer"
    first, second = (request.body for request in server.requests)
    assert first["max_tokens"] > 2000 and first.keys() - second.keys() == dropped


def test_a_reply_that_the_server_gave_up_on_is_no_reply(server):
    cut = stream(delta(content="half"), delta("insufficient_system_resource"))
    assert failure(server, cut).message.code == "endpoint.cut_off"


def test_a_routers_error_gives_its_providers_words(server):
    error = {"error": {"message": "Provider returned error", "metadata": {"raw": "over quota"}}}
    assert "over quota" in str(failure(server, Raw(json.dumps(error), 400, "application/json")))
