"""history and restore."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from memlens.cli.common import json_option, open_workbench, workspace_option
from memlens.cli.consent import (
    after_write,
    direct_option,
    written,
    yes_option,
)
from memlens.cli.output import emit, show, show_diff
from memlens.cli.usage import Command
from memlens.words import say, word
from memlens_core import Workbench
from memlens_core.values import Change, Consent, PastChange, PastLine, headings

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
    shown = changes if whole or as_json else changes[:_CHANGES]
    for change in reversed(shown):  # of two lines under one number, the later is the one meant
        was, now = zip(*change.moved, strict=True) if change.moved else ((), ())
        for line in *change.removed, *was, *change.added, *now:
            bench.shown.note_past(line.span, line.text)
    if as_json:
        emit({"changes": list(map(_report, changes))})
        return
    for change in shown:
        _show_change(change, None if whole else _LINES)
    if not whole and len(changes) > _CHANGES:
        show(say("history.more_changes", count=len(changes) - _CHANGES), dim=True)
    if any(change.removed or change.regrouped for change in changes):
        show(say("history.how_to_restore"), dim=True)
    elif not (changes or gaps):
        empty = "history.empty" if bench.settings.history else "history.off"
        show(say("history.no_match" if words else empty))


@click.command("restore", cls=Command)
@click.argument("change_id", metavar="ID")
@click.argument("place", metavar="[FILE[:LINE]]", required=False)
@click.option("--dry-run", is_flag=True)
@click.option("--force", is_flag=True)
@click.option("--utf8", is_flag=True)
@yes_option
@direct_option
@workspace_option
@json_option
def restore_command(
    change_id: str,
    place: str | None,
    dry_run: bool,
    force: bool,
    utf8: bool,
    yes: bool,
    direct: bool,
    workspace: Path | None,
    as_json: bool,
) -> None:
    bench = open_workbench(workspace)
    change = bench.history.restoring(change_id, *_parse(bench, place), utf8=utf8)
    if not dry_run:

        def write(consent: Consent) -> Change:
            return bench.edits.write(change, force=force, consent=consent)

        change = written(bench, write, yes=yes, direct=direct, as_json=as_json)
        after_write(bench, change)
    if as_json:
        emit({"diff": change.diff, "written": not dry_run})
        return
    show_diff(change.diff.split("\n")[:-1])
    show(say("cli.dry_run" if dry_run else "cli.saved"), dim=True)


def _parse(bench: Workbench, place: str | None) -> tuple[str | None, int | None]:
    if not place:
        return None, None
    match = re.fullmatch(r"(.+):(\d{1,9})", place, re.S)
    return bench.files.name_of(match[1] if match else place), int(match[2]) if match else None


def _report(change: PastChange) -> dict[str, Any]:
    def lines(side: Sequence[PastLine]) -> list[dict[str, Any]]:
        return [line._asdict() for line in side]

    return {
        "id": change.id,
        "at": change.at,
        "by": change.by,
        "source": change.source,
        "added": lines(change.added),
        "removed": lines(change.removed),
        "moved": [dict(zip(("from", "to"), lines(pair), strict=True)) for pair in change.moved],
    }


def _moved(change: PastChange, was: PastLine, now: PastLine) -> str:
    old, new = headings(change, was, now)
    return f"  {was.span} → {now.span}: {now.text}" + f"  ({old} → {new})" * (old != new)


def _show_change(change: PastChange, most: int | None) -> None:
    by = change.by if change.source == "git" else say(f"history.by_{change.source}")
    counts = f"+{len(change.added)} -{len(change.removed)}"
    show(f"{change.id}  {change.at[:16].replace('T', ' ')}  {by}  {counts}", bold=True)
    sides = {
        "red": [f"- {line.span}: {line.text}" for line in change.removed],
        "green": [f"+ {line.span}: {line.text}" for line in change.added],
        "cyan": [_moved(change, was, now) for was, now in change.moved],
    }
    for colour, lines in sides.items():
        for line in lines[:most]:
            show(line, fg=colour)
        if most and len(lines) > most:
            show(f"  {say('history.more_lines', count=len(lines) - most)}", dim=True)
    show()
