"""The chat model that the user chose: a server, an installed agent or a command."""

import shlex
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from memlens_core.llm import programs
from memlens_core.llm.agents import known_agent
from memlens_core.llm.failures import RequestFailed
from memlens_core.model import MemlensError
from memlens_core.settings import Agent, Command, Endpoint, Settings, config_path
from memlens_core.text import printable
from memlens_core.text.secrets import mask

__all__ = ["ChatModel", "RequestFailed", "chat_model"]

_ASSISTANT = (
    "You are a personal assistant. Your memory follows. Answer the user briefly, in the user's"
    " language, from that memory. If it does not say, say so.\n\n"
)
_THINK, _THOUGHT = "<think>", "</think>"

_Cancel = threading.Event | None
_Pieces = Generator[str, None, None]


@dataclass(frozen=True, slots=True)
class ChatModel:
    """A reply that is cut short, refused or empty raises RequestFailed."""

    name: str
    """Shown with what it says."""
    destination: str
    """To whom the text goes."""
    _ask: Callable[[str, str, _Cancel], _Pieces]

    def send(self, masked: str, cancel: _Cancel = None) -> str:
        """The reply to a prompt that the user has been shown, and so is sent as it stands."""
        # Some chat templates open the thoughts themselves, so that only their end is seen.
        whole = "".join(["\n", *self._reply("", masked, cancel)])
        if reply := whole.split(f"\n{_THOUGHT}", 1)[-1].strip():
            return reply
        raise RequestFailed("endpoint.empty", model=self.name)

    def answer(self, masked_prompt: str, masked_query: str, cancel: _Cancel = None) -> _Pieces:
        """What an assistant with that memory would say. Closing the iterator hangs up."""
        return self._reply(_ASSISTANT + printable(masked_prompt), printable(masked_query), cancel)

    def _reply(self, system: str, user: str, cancel: _Cancel) -> _Pieces:
        empty = True
        with closing(self._ask(system, user, cancel)) as pieces:
            for piece in _after_thoughts(pieces):
                empty = False
                yield printable(piece.replace("\r", ""))
        if empty:
            raise RequestFailed("endpoint.empty", model=self.name)


def chat_model(settings: Settings) -> ChatModel:
    """Sends nothing and starts nothing."""
    match chosen := settings.chat:
        case Endpoint():
            from memlens_core.llm import completions  # httpx is slow to import

            return ChatModel(chosen.model, chosen.address, partial(completions.ask, chosen))
        case Agent():
            agent = known_agent(chosen.agent)
            name = f"{agent.label} ({chosen.model})" if chosen.model else agent.label
            ask = partial(agent.ask, agent.command(settings), chosen)
            return ChatModel(name, agent.label, partial(programs.pieces, ask))
        case Command():
            name = chosen.model or Path(chosen.command[0]).name
            line = printable(mask(shlex.join(chosen.command)))
            return ChatModel(name, line, partial(programs.pieces, partial(programs.ask, chosen)))
    raise MemlensError("endpoint.no_chat", config=config_path())


def _after_thoughts(pieces: Iterable[str]) -> Iterator[str]:
    """Holds the start back until it is plain that it is neither blank nor `<think>…</think>`."""
    pieces, held = iter(pieces), ""
    for piece in pieces:
        held = (held + piece).lstrip()
        while held.startswith(_THINK) and _THOUGHT in held:
            held = held.partition(_THOUGHT)[2].lstrip()
        if not _THINK.startswith(held[: len(_THINK)]):
            yield held
            yield from filter(None, pieces)
