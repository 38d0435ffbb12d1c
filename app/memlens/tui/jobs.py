"""Work that runs on a thread of its own, and only ever posts what happened."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass

from textual.message import Message as Event

from memlens_core import MemlensError
from memlens_core.values import Message


@dataclass
class Failed(Event):
    problem: Message


class Stopped(BaseException):
    """Unwinds a thread, past any library's `except Exception`, when the workbench closes."""


class Job:
    """Runs on its own thread, one run at a time. A burst of requests collapses to one more run."""

    def __init__(self, work: Callable[[], None], post: Callable[[Event], object]) -> None:
        self._work, self._post = work, post
        self._changed = threading.Condition()
        self._wanted = self._running = self._closed = False
        self._thread = threading.Thread(target=self._loop, daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        with self._changed:
            return self._wanted or self._running

    def request(self) -> None:
        with self._changed:
            self._wanted = True
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join(timeout=3)

    def _loop(self) -> None:
        while True:
            with self._changed:
                self._running = False
                self._changed.wait_for(lambda: self._wanted or self._closed)
                if self._closed:
                    return
                self._wanted, self._running = False, True
            try:
                self._work()
            except Stopped:
                pass
            except Exception as error:  # a failure in the background must not end the session
                self._post(Failed(problem_of(error)))


def problem_of(error: Exception) -> Message:
    if isinstance(error, MemlensError):
        return error.message
    return Message("cli.bug", cause=f"{type(error).__name__}: {error}")
