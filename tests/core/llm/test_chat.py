import pytest

from fake_openai import FakeOpenAI
from memlens_core import MemlensError
from memlens_core.llm.chat import stream_answer


def test_an_answer_streams_and_no_secret_is_sent(monkeypatch):
    monkeypatch.setenv("CHAT_KEY", "test-key")
    with FakeOpenAI("小明不吃牛肉，\n改排鮭魚。\x1b[2J\u2028") as server:
        endpoint = server.endpoint(api_key_env="CHAT_KEY")
        prompt = "- 小明不吃牛肉\n- 密碼：hunter22\n- | NAS | sunflower |"
        pieces = list(stream_answer(endpoint, prompt, "PIN: 4821 晚餐？", {"sunflower"}))
    assert len(pieces) > 2 and "".join(pieces) == "小明不吃牛肉，\n改排鮭魚。�[2J�"
    assert "小明不吃牛肉" in server.received and "晚餐" in server.received
    assert not any(secret in server.received for secret in ("hunter22", "4821", "sunflower"))
    assert server.requests[0].headers["Authorization"] == "Bearer test-key"


def test_closing_the_iterator_hangs_up():
    with FakeOpenAI("word" * 5000, pause=0.01) as server:
        answer = stream_answer(server.endpoint(), "", "?")
        assert next(answer) == "word"
        answer.close()
        assert server.hung_up.wait(10)


def test_a_server_that_does_not_stream():
    with FakeOpenAI() as server:
        server.script = [b'{"choices": [{"message": {"content": "Whole."}}]}']
        assert list(stream_answer(server.endpoint(), "", "?")) == ["Whole."]


@pytest.mark.parametrize(
    ("mishap", "code"),
    [("cut", "endpoint.cut_off"), (401, "endpoint.status"), (b"[1]", "endpoint.malformed")],
)
def test_a_failure_names_its_cause(mishap, code):
    with FakeOpenAI("a long answer") as server, pytest.raises(MemlensError) as error:
        server.script = [mishap]
        list(stream_answer(server.endpoint(), "", "?"))
    assert error.value.message.code == code
