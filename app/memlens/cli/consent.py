"""What a command asks before it sends memory, spends a turn or commits."""

import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import click

from memlens.cli.output import emit, masked, show, show_diff
from memlens.words import say, word
from memlens_core import MemlensError, Workbench
from memlens_core.values import (
    COMMIT_MESSAGE,
    Change,
    Consent,
    Message,
    NeedsAgent,
    Outgoing,
    Replay,
)

T = TypeVar("T")
yes_option = click.option("-y", "--yes", is_flag=True)
direct_option = click.option("--direct", is_flag=True)


def agrees(question: str) -> bool:
    if not sys.stdin.isatty():
        raise MemlensError("cli.needs_yes")
    return click.confirm(masked(question), err=True)


def agrees_to_send(
    bench: Workbench, packets: Sequence[Outgoing], yes: bool, left_out: int = 0
) -> bool:
    """Say how much goes to whom, and ask."""
    (model, to), tokens = bench.audit.recipient, sum(packet.tokens for packet in packets)
    show(say("audit.will_send", count=len(packets), tokens=tokens, model=model, to=to), err=True)
    if left_out:
        show(say("audit.left_out", count=left_out), err=True)
    return yes or agrees(say("audit.confirm"))


def written(
    bench: Workbench, write: Callable[[Consent], T], *, yes: bool, direct: bool, as_json: bool
) -> T:
    """Do a write, with the agent's help where it would otherwise lose the file."""
    terminal = sys.stdin.isatty()
    # Only a person can vouch for what others wrote to a file, so --yes never rescues one.
    consent = Consent(rescue=None if terminal and not direct else False)
    while True:
        try:
            return write(consent)
        except NeedsAgent as need:
            if direct:
                show(say("edit.direct_cost", paths=need.paths), fg="yellow", err=True)
                consent = Consent(direct=True)
            elif need.cause or not (yes or terminal):
                raise _handed_over(bench, need, as_json) from need
            elif need.rescues:
                show_diff(need.shown.diff.split("\n")[:-1], err=True)
                agreed = agrees(say("edit.confirm_rescue", paths=need.paths))
                if not agreed and not (need.change.hunks and agrees(say("edit.confirm_anyway"))):
                    raise click.exceptions.Exit(1) from need
                consent = Consent(turn=agreed, rescue=agreed)
            elif yes or agrees(say("edit.confirm_turn", paths=need.paths)):
                consent = replace(consent, turn=True)
            else:
                raise _handed_over(bench, need, as_json) from need
            if consent.turn:
                show(say("edit.agent_at_work"), dim=True, err=True)


def applied(
    bench: Workbench, apply: Callable[[Consent], Replay], *, yes: bool, direct: bool, as_json: bool
) -> Replay:
    """Written, and then committed if the agent needs that and the user agrees."""
    replay = written(bench, apply, yes=yes, direct=direct, as_json=as_json)
    return bench.replays.committed(replay) if agrees_to_commit(bench, replay.change) else replay


def agrees_to_commit(bench: Workbench, change: Change) -> bool:
    """For an agent that loads from git. With no terminal, the command is shown."""
    if not (paths := bench.edits.uncommitted(change)):
        return False
    if sys.stdin.isatty():
        return agrees(say("edit.confirm_commit", paths=paths))
    git = shlex.join(["git", "-C", str(bench.root)])
    files = shlex.join(["--", *paths])
    command = f"{git} add {files} && {git} commit -m {shlex.quote(COMMIT_MESSAGE)} {files}"
    show(say("edit.how_to_commit", command=command), err=True)
    return False


def after_write(bench: Workbench, change: Change) -> None:
    """For a change that has no replay: see that it reaches the agent, or say why not."""
    bench.files.sync()
    if agrees_to_commit(bench, change):
        bench.edits.commit(bench.edits.uncommitted(change))
    if cause := bench.edits.unreached(change):
        show(say("replay.verdict_unreached", cause=cause), fg="yellow", err=True)


def show_request(text: str) -> None:
    show(text)
    if masked(text) != text:
        show(word(Message("edit.request_masked")), fg="yellow", err=True)


def _handed_over(bench: Workbench, need: NeedsAgent, as_json: bool) -> MemlensError:
    cause = need.cause or Message("edit.needs_yes")
    try:
        request = bench.edits.hand_over(need.change).text
    except MemlensError:  # the agent could not make it either
        return MemlensError("edit.only_direct", need=need.message, cause=cause)
    emit({"written": False, "request": request}) if as_json else show_request(request)
    return MemlensError("edit.paste_or_direct", need=need.message, cause=cause)
