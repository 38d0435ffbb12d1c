"""fix, undo, log and reattach."""

import contextlib
from datetime import datetime
from functools import partial
from pathlib import Path

import click

from memlens import reports
from memlens.cli.common import (
    json_option,
    open_workbench,
    semantic_option,
    unread_workbench,
    workspace_option,
)
from memlens.cli.consent import (
    after_write,
    applied,
    direct_option,
    show_request,
    written,
    yes_option,
)
from memlens.cli.output import advise, emit, excerpt, show, show_at, show_diff
from memlens.cli.usage import Command
from memlens.words import say, word
from memlens_core import MemlensError
from memlens_core.values import Because, Consent, Edit, Mode, Replay

_QUOTED = 200


@click.command("fix", cls=Command)
@click.argument("place", metavar="FILE:LINE[-LAST]")
@click.option("--with", "replacement", metavar="TEXT")
@click.option("--insert-after", metavar="TEXT")
@click.option("--delete", is_flag=True)
@click.option("--move-to", metavar="FILE")
@click.option("--because", type=click.Choice(["wrong", "changed"]))
@click.option("--copies", is_flag=True)
@click.option("--expect", metavar="OLD")
@click.option("--replay", "query", metavar="QUERY")
@click.option("--dry-run", is_flag=True)
@click.option("--force", is_flag=True)
@click.option("--utf8", is_flag=True)
@yes_option
@direct_option
@workspace_option
@semantic_option
@json_option
def fix_command(
    place: str,
    replacement: str | None,
    insert_after: str | None,
    delete: bool,
    move_to: str | None,
    because: Because | None,
    copies: bool,
    expect: str | None,
    query: str | None,
    dry_run: bool,
    force: bool,
    utf8: bool,
    yes: bool,
    direct: bool,
    workspace: Path | None,
    semantic: Mode,
    as_json: bool,
) -> None:
    if sum(text is not None for text in (replacement, insert_after, move_to)) + delete != 1:
        raise MemlensError("cli.one_action")
    bench = open_workbench(workspace, semantic)
    lines = bench.edits.typed(bench.files.place(place), expect, force=force)
    if move_to is not None:
        edits = bench.edits.moving(lines, bench.files.name_of(move_to), expect)
    elif replacement is not None:
        edits = [Edit(lines, "replace", replacement, expect)]
    else:
        edits = [Edit(lines, "delete" if delete else "insert_after", insert_after or "", expect)]
    change = bench.edits.propose(edits, utf8=utf8, force=force)
    if dry_run:
        replay = bench.replays.preview(change, query or "", because=because, copies=copies)
    else:

        def apply(consent: Consent) -> Replay:
            return bench.replays.apply(
                change, query or "", because=because, copies=copies, force=force, consent=consent
            )

        replay = applied(bench, apply, yes=yes, direct=direct, as_json=as_json)
    if as_json:
        emit(reports.fix(replay, written=not dry_run))
    else:
        show_replay(replay)
        show(say("cli.dry_run" if dry_run else "cli.saved"), dim=True)
        if replay.retractions and replay.ticked:
            advise("cli.add_copies" if dry_run else "cli.redo_copies", count=len(replay.ticked))
    if bench.agent.has_index:
        with contextlib.suppress(MemlensError):  # `host status` says why its index cannot be read
            for said, advice in bench.turns.old_conversations(replay):
                show(f"⚠ {say('turns.lingering')}: {said}\n  {word(advice)}", err=True)


@click.command("undo", cls=Command)
@click.argument("entry", type=click.IntRange(1, 2**62), required=False)
@yes_option
@direct_option
@workspace_option
@json_option
def undo_command(
    entry: int | None, yes: bool, direct: bool, workspace: Path | None, as_json: bool
) -> None:
    bench = open_workbench(workspace)
    undo = partial(bench.edits.undo, entry)
    after_write(bench, change := written(bench, undo, yes=yes, direct=direct, as_json=as_json))
    if as_json:
        emit({"diff": change.diff})
    else:
        show_diff(change.diff.split("\n")[:-1])
        advise("cli.after_undo")


@click.command("log", cls=Command)
@click.option("--purge", is_flag=True)
@workspace_option
@json_option
def log_command(purge: bool, workspace: Path | None, as_json: bool) -> None:
    bench = open_workbench(workspace)
    if purge:
        count = bench.edits.purge()
        if as_json:
            emit({"purged": count})
        else:
            show(say("cli.purged", count=count))
        return
    entries, waiting = bench.edits.entries(), bench.edits.waiting()
    if as_json:
        listed = [
            {"id": e.id, "at": e.at, "undone": e.undone, "diff": e.change.diff} for e in entries
        ]
        emit({"entries": listed, "requests": [request.text for request in waiting]})
        return
    for request in waiting:
        show(say("edit.waiting"), bold=True)
        show_request(f"{request.text}\n")
    for entry in entries:
        when = f"{datetime.fromisoformat(entry.at).astimezone():%Y-%m-%d %H:%M}"
        show(f"{entry.id}  {when}  {say('cli.undone') if entry.undone else ''}", bold=True)
        show_diff(entry.change.diff.split("\n"))
    if any(not entry.undone for entry in entries):
        advise("cli.after_log")
    if not (entries or waiting):
        show(say("cli.no_edits"))


@click.command("reattach", cls=Command)
@click.argument("old", metavar="OLD_DIR", type=click.Path(path_type=Path))
@workspace_option
def reattach_command(old: Path, workspace: Path | None) -> None:
    unread_workbench(workspace).files.reattach(old)
    show(say("cli.reattached", path=old))


def show_replay(replay: Replay) -> None:
    show_diff(replay.change.diff.split("\n")[:-1])
    for warning in replay.change.warnings:
        show(f"{warning.locations[0]}: {word(warning.message)}", fg="yellow", err=True)
    if replay.before.pack.query:
        parts = replay.differences
        show(say("cli.prompt_changed" if parts else "cli.prompt_same"), bold=True)
        for part in parts:
            show_diff([*(f"-{line}" for line in part.gone), *(f"+{line}" for line in part.come)])
    if replay.retractions or replay.unreached or replay.read:
        verdict = replay.verdict
        show(word(verdict.message), bold=True, fg="green" if verdict.tone == "good" else "yellow")
        _show_copies(replay)


def _show_copies(replay: Replay) -> None:
    history = [copy for copy in replay.copies if copy.is_history(replay.because)]
    recalled = replay.remains
    for copy in replay.copies:
        if copy not in history or copy in recalled:
            box = "[x]" if copy.is_ticked(replay.because) else "[ ]"
            role = say(f"replay.role_{copy.passage.role}")
            show_at(copy.span, f"{box} {role}: {excerpt(copy.source, _QUOTED)}")
    for edit in replay.named:
        show_at(edit.span, f"[ ] {excerpt(edit.old, _QUOTED)}")
    for passage in replay.related:
        show_at(passage.span, f"{say('replay.is_related')}: {excerpt(passage.text, _QUOTED)}")
    if history:
        show(say("replay.history", count=len(history)), dim=True)
