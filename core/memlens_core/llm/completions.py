"""A chat completion from an OpenAI-compatible server: whole, or else an error."""

import json
import math
import re
import threading
from collections.abc import Generator, Iterable, Iterator
from typing import Any

import httpx

from memlens_core.llm.endpoint import complaint, post
from memlens_core.llm.failures import RequestFailed
from memlens_core.settings import Endpoint
from memlens_core.text import count_tokens

_SMALLEST_CONTEXT = 256
# Without `max_tokens`, some servers stop at 2,000.
_OPTIONS = {"stream_options": {"include_usage": True}, "stream": True, "max_tokens": 16_384}


def ask(
    endpoint: Endpoint, system: str, user: str, cancel: threading.Event | None
) -> Generator[str, None, None]:
    """Streamed if the server will: a gateway drops a connection that stays silent for minutes."""
    messages = [{"role": "system", "content": system}] if system else []
    messages.append({"role": "user", "content": user})
    options = dict(_OPTIONS)
    while True:
        try:
            return (yield from _reply(endpoint, {"messages": messages, **options}, cancel))
        except RequestFailed as error:
            problem = error.message
            if problem.code != "endpoint.status" or problem.params["status"] not in (400, 422):
                raise
            if not _without_refused(options, problem.params["cause"].lower()):
                raise


def _without_refused(options: dict[str, Any], cause: str) -> bool:
    """Take out the option that a strict server names. Gives whether there was one."""
    name = next((name for name in options if name in cause), None)
    if name is None and "max_tokens" in options and re.search("(completion|output).tokens", cause):
        name = "max_tokens"
    if name == "stream":
        options.pop("stream_options", None)
    return options.pop(name or "", None) is not None


def _reply(
    endpoint: Endpoint, body: dict[str, Any], cancel: threading.Event | None
) -> Generator[str, None, None]:
    url, taken, finish, refusal = endpoint.address, 0, None, ""
    with post(endpoint, "chat/completions", body, cancel) as response:
        try:
            for event in _events(response):
                if event is None:
                    finish = finish or "stop"
                    break
                choice = (event.get("choices") or [{}])[0]
                if error := event.get("error") or choice.get("error"):
                    raise RequestFailed(
                        "endpoint.failed", url=url, cause=complaint(endpoint, error)
                    )
                taken = int((event.get("usage") or {}).get("prompt_tokens") or taken)
                finish = choice.get("finish_reason") or finish
                message = choice.get("delta") or choice.get("message") or {}
                refusal += message.get("refusal") or ""
                yield _text(message.get("content"))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise RequestFailed("endpoint.malformed", url=url) from error
        if finish in (None, "error", "abort", "insufficient_system_resource"):
            raise RequestFailed("endpoint.cut_off", url=url)
    prompt = "".join(sent["content"] for sent in body["messages"])
    if _dropped(prompt, taken):  # first: a model that lost its instructions also rambles or refuses
        raise RequestFailed("endpoint.dropped", url=url, taken=taken, sent=count_tokens(prompt))
    if refusal or finish == "content_filter":
        cause = complaint(endpoint, refusal or finish)
        raise RequestFailed("endpoint.refused", model=endpoint.model, cause=cause)
    if finish == "length":
        raise RequestFailed("endpoint.length", model=endpoint.model)


def _dropped(prompt: str, taken: int) -> bool:
    """Ollama silently cuts a prompt to its context, or to half of that plus a few tokens.

    Tokenizers differ, so the count must be too low for any of them, or low and just such a size.
    """
    if taken < _SMALLEST_CONTEXT:  # no count, a dummy, or only what was not cached
        return False
    estimate = count_tokens(re.sub(r"(.)\1{2,}", r"\1", prompt))  # a ruled line is one token
    nearest_size = 1 << round(math.log2(taken))
    return taken < estimate * (1 if -1 <= taken - nearest_size <= 4 else 0.35)


def _events(response: httpx.Response) -> Iterator[Any]:
    """None marks the end. Some servers answer whole, whatever was asked."""
    if "event-stream" not in response.headers.get("Content-Type", ""):
        whole = json.loads(response.read())
        if not whole.keys() & {"choices", "error"}:
            raise ValueError("not a completion")
        yield from (whole, None)
        return
    failing = False
    for line in _lines(response.iter_bytes()):
        field, _, value = line.decode("utf-8", "replace").partition(":")
        value = value.strip()
        if field == "event":
            failing = value == "error"
        elif value and (field == "error" or (field == "data" and failing)):
            yield {"error": json.loads(value) if value.startswith("{") else value}
        elif value and field == "data":
            yield None if value == "[DONE]" else json.loads(value)


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """As bytes: text would also be split at a U+2028 within the JSON."""
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines
    yield rest


def _text(content: Any) -> str:
    """Content may be a list of parts, of which the model's thoughts are one."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part["type"] == "text")
    return "".join([content or ""])  # a TypeError for anything but text
