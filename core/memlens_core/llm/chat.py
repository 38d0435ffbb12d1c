"""Ask the chat endpoint that the user configured. Secrets are masked in all that is sent."""

import json
from collections.abc import Collection, Generator, Iterable, Iterator
from typing import Any

from memlens_core.model import MemlensError
from memlens_core.settings import Endpoint, Settings, config_path
from memlens_core.text import printable
from memlens_core.text.secrets import mask

_ASSISTANT = (
    "You are a personal assistant. Your memory follows. Answer the user briefly, in the user's"
    " language, from that memory. If it does not say, say so.\n\n"
)


def chat_endpoint(settings: Settings) -> Endpoint:
    if settings.chat is None:
        raise MemlensError("proof.no_chat", config=config_path())
    return settings.chat


def stream_answer(
    endpoint: Endpoint, prompt_text: str, query: str, secrets: Collection[str] = ()
) -> Generator[str, None, None]:
    """The answer to a query under a prompt, piece by piece. Closing the iterator hangs up.

    `secrets` are values to hide even where no label gives them away.
    """
    return _ask(endpoint, _ASSISTANT + prompt_text, query, secrets, stream=True)


def complete(endpoint: Endpoint, system: str, user: str) -> str:
    return "".join(_ask(endpoint, system, user, (), stream=False))


def _ask(
    endpoint: Endpoint, system: str, user: str, secrets: Collection[str], *, stream: bool
) -> Generator[str, None, None]:
    from memlens_core.llm.endpoint import post  # httpx is slow to import

    messages = [
        {"role": role, "content": printable(mask(text, secrets))}
        for role, text in (("system", system), ("user", user))
    ]
    with post(endpoint, "chat/completions", {"messages": messages, "stream": stream}) as response:
        try:
            # Some servers answer whole, whatever was asked.
            if "event-stream" in response.headers.get("Content-Type", ""):
                yield from _pieces(_lines(response.iter_bytes()))
            else:
                yield _text(json.loads(response.read())["choices"][0]["message"])
        except EOFError as error:
            raise MemlensError("proof.cut_off", url=endpoint.url) from error
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise MemlensError("endpoint.malformed", url=endpoint.url) from error


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """As bytes: text would also be split at a U+2028 within the JSON."""
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines
    yield rest


def _pieces(lines: Iterable[bytes]) -> Iterator[str]:
    finished = False
    for line in lines:
        data = line[5:].strip() if line.startswith(b"data:") else b""
        if data == b"[DONE]":
            return
        for choice in json.loads(data)["choices"][:1] if data else ():
            finished = finished or bool(choice.get("finish_reason"))
            if piece := _text(choice.get("delta") or {}):
                yield piece
    if not finished:
        raise EOFError


def _text(message: Any) -> str:
    return printable((message.get("content") or "").replace("\r", ""))
