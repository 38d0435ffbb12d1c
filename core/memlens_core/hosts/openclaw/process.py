"""Run a program that can be cancelled, ending nothing but it and what it started."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from memlens_core.model import MemlensError

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 5


def run(
    command: Sequence[str],
    environment: Mapping[str, str],
    folder: Path,
    seconds: float,
    cancel: threading.Event | None,
) -> subprocess.CompletedProcess[str]:
    """Raises `host.cancelled`, `host.cannot_start`, or subprocess.TimeoutExpired."""
    cancel = cancel or threading.Event()
    if cancel.is_set():
        raise MemlensError("host.cancelled")
    try:
        child = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,  # a group of its own, and no access to our terminal
        )
    except (OSError, ValueError) as error:
        raise MemlensError("host.cannot_start", command=command[0], cause=str(error)) from error
    deadline = time.monotonic() + seconds
    with child:
        try:
            while not cancel.is_set():
                with suppress(subprocess.TimeoutExpired):
                    out, err = child.communicate(timeout=_POLL_SECONDS)
                    return subprocess.CompletedProcess(command, child.returncode, out, err)
                if time.monotonic() > deadline:
                    raise subprocess.TimeoutExpired(command, seconds)
            raise MemlensError("host.cancelled")
        except BaseException:  # Ctrl+C too, which does not reach another session
            _end(child)
            raise


def _end(child: subprocess.Popen[str]) -> None:
    """It gets time to close its database. OpenClaw's launcher does its work in a child."""
    if sys.platform == "win32":
        tree = ["taskkill", "/T", "/F", "/PID", str(child.pid)]
        subprocess.run(tree, capture_output=True, check=False)
        return
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGTERM)
        try:
            child.communicate(timeout=_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
