"""The options that commands share, and how they open a workspace."""

import sys
import time
from pathlib import Path

import click

from memlens.cli.output import show, speak_of
from memlens.words import say, word
from memlens_core import MemlensError, Workbench
from memlens_core.values import Mode
from memlens_core.workbench.machine import candidate_workspaces

workspace_option = click.option(
    "-w", "--workspace", type=click.Path(file_okay=False, path_type=Path), metavar="DIR"
)
json_option = click.option("--json", "as_json", is_flag=True)
semantic_option = click.option(
    "--semantic", type=click.Choice(["on", "off", "auto"]), default="auto"
)
session_option = click.option("--session", metavar="NAME")
_SILENT_SECONDS = 0.5


def find_workspace(given: Path | None) -> Path:
    if given:
        return given
    found = candidate_workspaces()
    if not found and any(Path.cwd().glob("*.md")):
        return Path.cwd()
    if len(found) > 1:
        raise MemlensError("cli.several_workspaces", paths=[path for _, path in found])
    if not found:
        raise MemlensError("cli.no_workspace")
    label, path = found[0]
    if label:
        show(say("cli.using", path=path), err=True)
    return path


def unread_workbench(workspace: Path | None, semantic: Mode = "off") -> Workbench:
    bench = Workbench(find_workspace(workspace), semantic=semantic)
    speak_of(bench)
    return bench


def open_workbench(workspace: Path | None, semantic: Mode = "off") -> Workbench:
    """With its index up to date."""
    bench = unread_workbench(workspace, semantic)
    bench.refresh(ProgressBar())
    note_carried_out(bench)
    note_fuzzy_only(bench)
    if bench.semantic.ready:  # an embedding server may yet fail on the query
        click.get_current_context().call_on_close(lambda: note_fuzzy_only(bench))
    return bench


def note_carried_out(bench: Workbench) -> None:
    if paths := bench.files.carried_out():
        show(say("edit.carried_out", paths=paths), fg="green", err=True)


def note_fuzzy_only(bench: Workbench) -> None:
    reason = bench.semantic.reason
    if reason and bench.semantic.mode != "off":
        show(say("semantic.fuzzy_only", reason=word(reason)), err=True)


class ProgressBar:
    """On stderr, once the work has taken a moment. In a pipe, a line now and then."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _SILENT_SECONDS
        self._drawn = False

    def __call__(self, stage: str, done: int, total: int) -> None:
        terminal = sys.stderr.isatty()
        if done >= total:
            if self._drawn and terminal:
                click.echo("\r\x1b[K", nl=False, err=True)
        elif time.monotonic() >= self._due:
            self._due, self._drawn = time.monotonic() + (0.1 if terminal else 5), True
            bar = ("█" * (24 * done // total)).ljust(24, "░")
            line = f"{say(f'cli.stage_{stage}')} {bar} {100 * done // total}%"
            click.echo(f"\r{line}\x1b[K" if terminal else line, nl=not terminal, err=True)
