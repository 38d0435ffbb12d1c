"""A program as the model: the prompt goes to its stdin, and the reply is its stdout."""

import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Generator, Mapping, Sequence
from pathlib import Path

from memlens_core import process
from memlens_core.llm.failures import RequestFailed, quoted
from memlens_core.model import MemlensError
from memlens_core.settings import Command, config_path


def ask(
    chosen: Command, system: str, user: str, cancel: threading.Event | None
) -> Generator[str, None, None]:
    # Python on Windows would read its pipes in the local code page.
    environment = {**os.environ, "PYTHONIOENCODING": "utf-8"}
    with tempfile.TemporaryDirectory(prefix="memlens-", ignore_cleanup_errors=True) as folder:
        prompt = f"{system}\n\n{user}" if system else user
        done = run(chosen.command, prompt, Path(folder), environment, chosen.timeout, cancel)
    if done.returncode:
        raise failure(done)
    yield done.stdout.removeprefix("\ufeff")


def run(
    command: Sequence[str],
    prompt: str,
    folder: Path,
    environment: Mapping[str, str],
    seconds: float,
    cancel: threading.Event | None,
) -> subprocess.CompletedProcess[str]:
    name = command[0]
    if not (program := shutil.which(os.path.expanduser(name))):  # noqa: PTH111 - keeps "./"
        raise MemlensError("endpoint.no_program", command=name, config=config_path())
    arguments = [str(Path(program).absolute()), *command[1:]]
    try:
        return process.run(arguments, environment, folder, seconds, cancel, prompt)
    except process.Cancelled:
        raise MemlensError("endpoint.cancelled") from None
    except subprocess.TimeoutExpired as error:
        raise RequestFailed("endpoint.timeout", url=name, seconds=seconds) from error
    except OSError as error:
        raise MemlensError("endpoint.cannot_start", command=name, cause=str(error)) from error


def failure(done: subprocess.CompletedProcess[str], cause: str = "") -> RequestFailed:
    words = quoted(cause) if cause else quoted(done.stderr.strip() or done.stdout, tail=True)
    name = Path(done.args[0]).name
    return RequestFailed("endpoint.exited", command=name, status=done.returncode, cause=words)
