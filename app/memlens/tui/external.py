"""The user's own editor."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path, PureWindowsPath
from typing import Any

from textual.app import App, SuspendNotSupported

from memlens_core import MemlensError

_CMD_SYNTAX = frozenset('&|<>^%!"')
"""A batch file is run by cmd.exe, which would act on these in a file's name."""


def edit_outside(app: App[Any], file: Path, line: int) -> None:
    program, *arguments = editor_command(file, line)
    program = shutil.which(program) or program  # on Windows, `code` is really `code.cmd`
    if program.lower().endswith((".cmd", ".bat")) and _CMD_SYNTAX.intersection(str(file)):
        raise MemlensError("ui.editor_unsafe", command=program, path=file)
    failure = None
    try:
        with app.suspend():  # Textual does not resume if an error leaves this block
            try:
                subprocess.run([program, *arguments], check=False)
            except OSError as error:
                failure = error.strerror or str(error)
    except SuspendNotSupported as error:
        raise MemlensError("ui.no_suspend") from error
    if failure:
        raise MemlensError("ui.editor_failed", command=program, cause=failure)


def editor_command(file: Path, line: int, *, windows: bool = os.name == "nt") -> list[str]:
    named = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    command = _words(named, windows) or ["notepad" if windows else "vi"]
    program = PureWindowsPath(command[0]).stem.lower()  # it splits at either kind of slash
    if program in ("code", "codium", "cursor", "code-insiders"):
        return [*command, "--wait", "--goto", f"{file}:{line}"]
    if program in ("subl", "zed"):
        return [*command, "--wait", f"{file}:{line}"]
    if program == "notepad++":
        return [*command, f"-n{line}", str(file)]
    return [*command, str(file)] if program == "notepad" else [*command, f"+{line}", str(file)]


def _words(command: str, windows: bool) -> list[str]:
    if shutil.which(command):  # a path with spaces, and no quotes
        return [command]
    try:
        # On Windows a backslash is part of a path, never an escape.
        lexer = shlex.shlex(command, posix=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        lexer.escape = "" if windows else "\\"
        return list(lexer)
    except ValueError as error:
        raise MemlensError("ui.editor_failed", command=command, cause=error) from error
