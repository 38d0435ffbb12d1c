"""A program as the model: the prompt goes to its stdin, and the reply is its stdout."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

from memlens_core import process
from memlens_core.llm.failures import RequestFailed, quoted
from memlens_core.model import MemlensError
from memlens_core.settings import Command, config_path

Done = subprocess.CompletedProcess[str]
Ask = Callable[[str, threading.Event | None], str]


def pieces(
    ask: Ask, system: str, user: str, cancel: threading.Event | None
) -> Generator[str, None, None]:
    """A program takes one text, and its reply is known to be good only once it has ended."""
    yield ask(f"{system}\n\n{user}" if system else user, cancel)


def ask(chosen: Command, prompt: str, cancel: threading.Event | None) -> str:
    utf8 = {"PYTHONIOENCODING": "utf-8"}  # on Windows a script would use the local code page
    done = run(chosen.command, utf8, prompt, chosen.timeout, cancel)
    if done.returncode:
        raise failure(done)
    return done.stdout.removeprefix("\ufeff")


def find(command: Sequence[str]) -> Path | None:
    name = command[0] if command else ""
    found = "\0" not in name and shutil.which(os.path.expanduser(name))  # noqa: PTH111 - keeps ./
    return Path(found).absolute() if found else None


def run(
    command: Sequence[str],
    variables: Mapping[str, str],
    prompt: str,
    seconds: float,
    cancel: threading.Event | None,
    within: Path | None = None,
) -> Done:
    """By default in an empty folder: the current one may be a stranger's, with its own settings."""
    name = command[0]
    if not (program := find(command)):
        raise MemlensError("endpoint.no_program", command=name, config=config_path())
    arguments = [str(program), *command[1:]]
    try:
        empty = partial(tempfile.TemporaryDirectory, prefix="memlens-", ignore_cleanup_errors=True)
        with nullcontext(str(within)) if within else empty() as folder:
            environment = {**os.environ, **variables, "PWD": folder}
            return process.run(arguments, environment, Path(folder), seconds, cancel, prompt)
    except process.Cancelled:
        raise MemlensError("endpoint.cancelled") from None
    except subprocess.TimeoutExpired as error:
        raise RequestFailed("endpoint.timeout", url=name, seconds=seconds) from error
    except OSError as error:
        raise MemlensError("endpoint.cannot_start", command=name, cause=str(error)) from error


def json_in(output: str) -> Iterator[Any]:
    """Each document that begins a line. Warnings may stand between them."""
    for start in re.finditer(r"^[{\[]", output, re.MULTILINE):
        with suppress(ValueError, RecursionError):
            yield json.JSONDecoder().raw_decode(output, start.start())[0]


def failure(done: Done, cause: str = "") -> RequestFailed:
    words = quoted(cause) if cause else quoted(done.stderr.strip() or done.stdout, tail=True)
    name = Path(done.args[0]).name
    return RequestFailed("endpoint.exited", command=name, status=done.returncode, cause=words)
