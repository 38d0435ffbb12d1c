"""The options and output that commands share."""

import json
import re
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from memlens.words import say, word
from memlens_core import MemlensError, Workbench
from memlens_core.hosts import agent_workspaces
from memlens_core.index.vectors import Mode
from memlens_core.model import Span
from memlens_core.sources.workspace import holds_memory
from memlens_core.text import printable

workspace_option = click.option(
    "-w",
    "--workspace",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The memory folder. Default: this folder if it holds memory, else your agent's.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
semantic_option = click.option(
    "--semantic",
    type=click.Choice(["on", "off", "auto"]),
    default="auto",
    help="on: fetch the model and wait for vectors. auto (default): use it if it is ready.",
)
session_option = click.option("--session", metavar="NAME", help="The world-state session.")
_SILENT_SECONDS = 0.5


def candidate_workspaces() -> list[tuple[str, Path]]:
    """Where to look when no folder is named."""
    here = Path.cwd()
    for folder in (here, *here.parents):  # within a workspace's notes, it is still that workspace
        if folder.name == "memory" and (folder.parent / "MEMORY.md").exists():
            return [("", folder.parent)]
    if holds_memory(here) or (here / "memlens.toml").exists() or any(here.glob("*.ctxfst.md")):
        return [("", here)]
    found = agent_workspaces()
    return [(label, path) for label, path in found if path == here] or found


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
        click.echo(say("cli.using", path=path), err=True)
    return path


def open_workbench(workspace: Path | None, semantic: Mode = "off") -> Workbench:
    """With its index up to date."""
    bench = Workbench(find_workspace(workspace), semantic=semantic)
    bench.refresh(ProgressBar())
    note_fuzzy_only(bench)
    return bench


def note_fuzzy_only(bench: Workbench) -> None:
    reason = bench.vectors.reason
    if reason and bench.vectors.mode != "off":
        click.echo(say("semantic.fuzzy_only", reason=word(reason)), err=True)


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


def parse_place(bench: Workbench, place: str) -> Span:
    match = re.fullmatch(r"(.+):(\d{1,9})", place, re.S)
    if not match:
        raise MemlensError("cli.bad_place", place=place)
    return Span.at(bench.workspace.name_of(match[1]), int(match[2]))


def emit(document: Mapping[str, Any]) -> None:
    """One JSON document on one line, with nothing in it that a terminal would act on."""
    text = json.dumps(document, ensure_ascii=False)
    unsafe = "[\x7f-\x9f\u2028\u2029\ud800-\udfff]"
    click.echo(re.sub(unsafe, lambda match: f"\\u{ord(match[0]):04x}", text))


def show(text: str = "", **style: Any) -> None:
    """Print text that may have come from memory. Terminals get shared, so secrets are masked."""
    from memlens_core.text.secrets import mask

    click.secho(mask(printable(text)), **style)
