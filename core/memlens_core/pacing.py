"""Long work in the background can stand aside for the user.

Threads share the interpreter, and a search gives it up at every row that it reads. Beside a busy
thread it takes several times as long.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_pause: ContextVar[Callable[[], None] | None] = ContextVar("pause", default=None)


@contextmanager
def paced(pause: Callable[[], None]) -> Iterator[None]:
    """Within the block, this thread calls `pause` often. It may hold locks, so `pause` must end."""
    token = _pause.set(pause)
    try:
        yield
    finally:
        _pause.reset(token)


def yield_to_user() -> None:
    """For every loop that runs longer than a keystroke may take."""
    if pause := _pause.get():
        pause()
