"""Run a program that can be cancelled, ending nothing but it and what it started."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 5
_running: set[subprocess.Popen[str]] = set()


class Cancelled(Exception):
    pass


def run(
    command: Sequence[str],
    environment: Mapping[str, str],
    folder: Path,
    seconds: float,
    cancel: threading.Event | None,
    stdin: str = "",
) -> subprocess.CompletedProcess[str]:
    """Raises Cancelled, subprocess.TimeoutExpired, or OSError if it cannot start."""
    cancel = cancel or threading.Event()
    if cancel.is_set():
        raise Cancelled
    # A pipe of our own: `communicate` can stop feeding its own after the first time-out.
    source, sink = os.pipe()
    threading.Thread(target=_feed, args=(sink, stdin), daemon=True).start()
    try:
        child = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,  # a group of its own, and no access to our terminal
        )
    except ValueError as error:  # a NUL in an argument
        raise OSError(str(error)) from error
    finally:
        os.close(source)
    deadline = time.monotonic() + seconds
    _running.add(child)
    with child:
        try:
            while not cancel.is_set():
                with suppress(subprocess.TimeoutExpired):
                    out, err = child.communicate(timeout=_POLL_SECONDS)
                    return subprocess.CompletedProcess(command, child.returncode, out, err)
                if time.monotonic() > deadline:
                    raise subprocess.TimeoutExpired(command, seconds)
            raise Cancelled
        except BaseException:  # Ctrl+C too, which does not reach another session
            _end(child, lambda: child.communicate(timeout=_GRACE_SECONDS))
            raise
        finally:
            _running.discard(child)


def end_all() -> None:
    """For a signal handler: they are in sessions of their own, which a hang-up does not reach."""
    for child in list(_running):
        _end(child, partial(child.wait, _GRACE_SECONDS))


def _feed(sink: int, text: str) -> None:
    with suppress(OSError), os.fdopen(sink, "wb") as pipe:  # it need not read it all
        pipe.write(text.encode("utf-8", "replace"))


def _end(child: subprocess.Popen[str], wait: Callable[[], object]) -> None:
    """Its group holds the orphans, and its tree those that left the group.

    They get time to close their databases.
    """
    import psutil

    tree = []
    if child.poll() is None:
        with suppress(psutil.Error):
            root = psutil.Process(child.pid)
            tree = [root, *root.children(recursive=True)]

    def send(*, force: bool) -> None:
        for member in tree:
            with suppress(psutil.Error):
                (member.kill if force else member.terminate)()
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL if force else signal.SIGTERM)

    try:
        send(force=False)
        with suppress(subprocess.TimeoutExpired):
            wait()
    finally:
        send(force=True)
