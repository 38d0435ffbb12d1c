"""correct and apply: a proposal, and its ticked edits as one change."""

import sys
from pathlib import Path

import click

from memlens import reports
from memlens.cli.audit import show_packets
from memlens.cli.common import (
    json_option,
    open_workbench,
    semantic_option,
    workspace_option,
)
from memlens.cli.consent import agrees, agrees_to_send, applied, direct_option, yes_option
from memlens.cli.edit import show_replay
from memlens.cli.output import advise, emit, excerpt, show, show_at, show_diff
from memlens.cli.usage import Command
from memlens.words import say
from memlens_core import MemlensError, Workbench
from memlens_core.values import Consent, Mode, Proposal, Replay

_QUOTED = 200


@click.command("correct", cls=Command)
@click.argument("statement", required=False, default="")
@click.option("--replace", "swap", nargs=2, metavar="OLD NEW")
@yes_option
@click.option("--packets", is_flag=True)
@workspace_option
@semantic_option
@json_option
def correct_command(
    statement: str,
    swap: tuple[str, str] | None,
    yes: bool,
    packets: bool,
    workspace: Path | None,
    semantic: Mode,
    as_json: bool,
) -> int:
    if not (statement.strip() or (swap and not packets)):
        raise MemlensError("cli.nothing_to_correct")
    bench = open_workbench(workspace, semantic)
    if packets:
        show_packets(bench.proposals.packets(statement), as_json)
        return 0
    proposal, failed = bench.proposals.of_correction(statement, swap), False
    if statement.strip() and bench.chat.chosen:
        proposal, failed = _with_the_model(bench, proposal, yes)
    offer(bench, proposal, as_json)
    return int(failed)


def _with_the_model(bench: Workbench, proposal: Proposal, yes: bool) -> tuple[Proposal, bool]:
    """With what it finds, and whether any packet went unread."""
    packets = bench.proposals.packets(proposal.statement)
    for done, packet in enumerate(packets if agrees_to_send(bench, packets, yes) else (), 1):
        try:
            proposal = proposal.with_reading(bench.proposals.read(packet))
        except MemlensError as error:
            place = {"done": done, "total": len(packets)}
            show(say("audit.packet_failed", cause=error.message, **place), err=True, fg="red")
            return proposal, True
    return proposal, False


def offer(bench: Workbench, proposal: Proposal, as_json: bool) -> None:
    """Show it, and keep it for `apply`. In a terminal, offer to apply it at once."""
    name, is_read = bench.proposals.keep(proposal), bench.proposals.is_read(proposal)
    if as_json:
        emit(reports.proposal(name, proposal, is_read=is_read))
        return
    for edit in proposal.edits:
        box = " ✎ " if edit.new is None else "[x]" if edit.ticked else "[ ]"
        show_at(edit.span, f"{box} {reports.reason(edit)}", bold=edit.ticked)
        if edit.new is None:
            show(f"  {excerpt(edit.old, _QUOTED)}", dim=True)
        else:
            sides = ("-", edit.old), ("+", edit.new)
            show_diff(f"{sign}{line}" for sign, text in sides if text for line in text.split("\n"))
    count = len(proposal.ticked)
    show(say("review.summary", count=count, total=len(proposal.edits)), bold=True)
    if proposal.statement:
        show(say("review.all_read" if is_read else "review.not_read"), dim=True)
    if count and sys.stdin.isatty() and agrees(say("cli.confirm_apply", count=count)):
        _apply(bench, proposal, yes=False, direct=False, as_json=False)
    elif any(edit.new is not None for edit in proposal.edits):
        advise("cli.after_proposal", id=name)


@click.command("apply", cls=Command)
@click.argument("proposal")
@click.option("--only", metavar="FILE:LINE", multiple=True)
@click.option("--force", is_flag=True)
@yes_option
@direct_option
@workspace_option
@semantic_option
@json_option
def apply_command(
    proposal: str,
    only: tuple[str, ...],
    force: bool,
    yes: bool,
    direct: bool,
    workspace: Path | None,
    semantic: Mode,
    as_json: bool,
) -> None:
    bench = open_workbench(workspace, semantic)
    kept = bench.proposals.kept(proposal)
    if only:
        kept = kept.only([bench.files.place(place) for place in only])
    _apply(bench, kept, yes=yes, direct=direct, as_json=as_json, force=force)


def _apply(
    bench: Workbench,
    proposal: Proposal,
    *,
    yes: bool,
    direct: bool,
    as_json: bool,
    force: bool = False,
) -> None:
    change = bench.proposals.change(proposal)

    def apply(consent: Consent) -> Replay:
        return bench.replays.apply(
            change, proposal.question, force=force, consent=consent, proposal=proposal
        )

    replay = applied(bench, apply, yes=yes, direct=direct, as_json=as_json)
    if as_json:
        emit(reports.fix(replay, written=True))
    else:
        show_replay(replay)
        show(say("cli.saved"), dim=True)
