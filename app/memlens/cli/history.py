"""history and restore."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from memlens.cli.common import json_option, open_workbench, workspace_option
from memlens.cli.output import emit, show, show_diff
from memlens.cli.usage import Command
from memlens.words import say, word
from memlens_core import Workbench
from memlens_core.values import PastChange, PastLine

_CHANGES = 20
_LINES = 10


@click.command("history", cls=Command)
@click.argument("place", metavar="[FILE[:LINE]]", required=False)
@click.option("--grep", "words", metavar="TEXT", default="")
@click.option("--all", "whole", is_flag=True)
@workspace_option
@json_option
def history_command(
    place: str | None, words: str, whole: bool, workspace: Path | None, as_json: bool
) -> None:
    bench = open_workbench(workspace)
    changes, gaps = bench.history.changes(*_parse(bench, place), words=words)
    for gap in gaps:
        show(word(gap), fg="yellow", err=True)
    if as_json:
        emit({"changes": [_report(bench, change) for change in changes]})
        return
    for change in changes if whole else changes[:_CHANGES]:
        _show_change(change, None if whole else _LINES)
    if not whole and len(changes) > _CHANGES:
        show(say("history.more_changes", count=len(changes) - _CHANGES), dim=True)
    if any(change.removed for change in changes):
        show(say("history.how_to_restore"), dim=True)
    elif not changes:
        empty = "history.empty" if bench.settings.history else "history.off"
        show(say("history.no_match" if words else empty))


@click.command("restore", cls=Command)
@click.argument("change_id", metavar="ID")
@click.argument("place", metavar="[FILE[:LINE]]", required=False)
@click.option("--dry-run", is_flag=True)
@click.option("--force", is_flag=True)
@click.option("--utf8", is_flag=True)
@workspace_option
@json_option
def restore_command(
    change_id: str,
    place: str | None,
    dry_run: bool,
    force: bool,
    utf8: bool,
    workspace: Path | None,
    as_json: bool,
) -> None:
    bench = open_workbench(workspace)
    change = bench.history.restoring(change_id, *_parse(bench, place), utf8=utf8)
    if not dry_run:
        change = bench.edits.write(change, force=force)
        bench.files.sync()
    if as_json:
        emit({"diff": bench.mask(change.diff), "written": not dry_run})
        return
    show_diff(change.diff.split("\n")[:-1])
    show(say("cli.dry_run" if dry_run else "cli.saved"), dim=True)


def _parse(bench: Workbench, place: str | None) -> tuple[str | None, int | None]:
    if not place:
        return None, None
    match = re.fullmatch(r"(.+):(\d{1,9})", place, re.S)
    return bench.files.name_of(match[1] if match else place), int(match[2]) if match else None


def _report(bench: Workbench, change: PastChange) -> dict[str, Any]:
    def lines(side: Sequence[PastLine]) -> list[dict[str, Any]]:
        texts = bench.mask("".join(f"{line.text}\n" for line in side)).split("\n")
        return [line._asdict() | {"text": text} for line, text in zip(side, texts, strict=False)]

    return {
        "id": change.id,
        "at": change.at,
        "by": change.by,
        "source": change.source,
        "added": lines(change.added),
        "removed": lines(change.removed),
        "moved": [dict(zip(("from", "to"), lines(pair), strict=True)) for pair in change.moved],
    }


def _show_change(change: PastChange, most: int | None) -> None:
    by = change.by if change.source == "git" else say(f"history.by_{change.source}")
    counts = f"+{len(change.added)} -{len(change.removed)}"
    show(f"{change.id}  {change.at[:16].replace('T', ' ')}  {by}  {counts}", bold=True)
    sides = {
        "red": [f"- {line.span}: {line.text}" for line in change.removed],
        "green": [f"+ {line.span}: {line.text}" for line in change.added],
        "cyan": [f"  {was.span} → {now.span}: {now.text}" for was, now in change.moved],
    }
    for colour, lines in sides.items():
        for line in lines[:most]:
            show(line, fg=colour)
        if most and len(lines) > most:
            show(f"  {say('history.more_lines', count=len(lines) - most)}", dim=True)
    show()
