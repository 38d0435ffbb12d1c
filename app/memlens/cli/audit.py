"""audit."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from memlens import reports
from memlens.cli.check import show_finding
from memlens.cli.common import json_option, open_workbench, semantic_option, workspace_option
from memlens.cli.consent import agrees_to_send, yes_option
from memlens.cli.output import emit, show
from memlens.cli.usage import Command
from memlens.words import say
from memlens_core import MemlensError, Workbench
from memlens_core.values import AuditPlan, AuditStep, Finding, Mode, Packet


@click.command("audit", cls=Command)
@yes_option
@click.option("--packets", is_flag=True)
@click.option("--forget", is_flag=True)
@workspace_option
@semantic_option
@json_option
def audit_command(
    yes: bool, packets: bool, forget: bool, workspace: Path | None, semantic: Mode, as_json: bool
) -> int:
    if forget and (yes or packets):
        raise MemlensError("audit.forget_alone")
    bench = open_workbench(workspace, semantic)
    if forget:
        bench.audit.forget()
        emit({"forgotten": True}) if as_json else show(say("audit.forgotten"))
        return 0
    if packets:
        plan = bench.audit.plan()
        show_packets(plan.packets, as_json, plan.left_out)
        return 0
    name, _ = bench.audit.recipient
    plan = bench.audit.plan()
    if not plan.packets:
        show(say("audit.nothing_new", model=name), err=True)
    elif not agrees_to_send(bench, plan.packets, yes, plan.left_out):
        return 1
    listed: set[str] = set()

    def list_new() -> list[Finding]:
        found = bench.audit.findings()
        for finding in () if as_json else found:
            if finding.id not in listed:
                listed.add(finding.id)
                show_finding(bench, finding)
        return found

    steps = []
    for step in reported(bench, plan):
        steps.append(step)
        if step.stale:
            list_new()
    found, failed = list_new(), [step for step in steps if step.problem]
    unread = len(plan.packets) - len(steps) + len(failed)
    if as_json:
        counts = {"sent": len(steps), "failed": len(failed), "unsent": unread - len(failed)}
        rejected = sum(step.rejected for step in steps)
        emit(reports.check(found, bench.semantic.ready) | counts | {"rejected": rejected})
    elif found or not unread:
        show(say("audit.found" if found else "audit.none_found", count=len(found)), bold=True)
    if unread:
        show(say("audit.unread", count=unread), err=True, bold=True)
    return int(bool(unread))


def audit_beliefs(bench: Workbench, yes: bool) -> None:
    """`check --judge`."""
    name, _ = bench.audit.recipient
    plan = bench.audit.plan(diary=False)
    if not plan.packets:
        show(say("audit.no_beliefs_unread", model=name), err=True)
        return
    if not agrees_to_send(bench, plan.packets, yes, plan.left_out):
        return
    if sum(not step.problem for step in reported(bench, plan)) < len(plan.packets):
        show(say("audit.offline_stands"), err=True)


def reported(bench: Workbench, plan: AuditPlan) -> Iterator[AuditStep]:
    """Run it, and say on stderr what came of each packet."""
    total = len(plan.packets)
    try:
        _waiting(1, total)
        for step in bench.audit.run(plan):
            _waiting(0, 0)
            place = {"done": step.done, "total": total}
            if step.problem:
                show(say("audit.packet_failed", cause=step.problem, **place), err=True, fg="red")
            else:
                code = "audit.packet_partly" if step.rejected else "audit.packet_read"
                count = len(step.stale) + step.mapped
                show(say(code, count=count, rejected=step.rejected, **place), err=True)
            yield step
            _waiting(step.done + 1, total)
    except KeyboardInterrupt:
        _waiting(0, 0)
        show(say("audit.interrupted"), err=True)
        raise
    finally:
        _waiting(0, 0)


def _waiting(number: int, total: int) -> None:
    """In a terminal, a line that stays while a packet is out, and is wiped for any other number."""
    if sys.stderr.isatty():
        text = say("audit.waiting", done=number, total=total) if 0 < number <= total else ""
        click.echo(f"\r\x1b[K{text}", nl=False, err=True)


def show_packets(packets: Sequence[Packet], as_json: bool, left_out: int = 0) -> None:
    tokens = sum(packet.tokens for packet in packets)
    if as_json:
        listed = [
            {"id": p.id, "text": p.text, "locations": list(map(reports.location, p.locations))}
            for p in packets
        ]
        emit({"packets": listed, "tokens": tokens, "left_out": left_out})
        return
    for packet in packets:
        show(say("audit.packet", id=packet.id), bold=True)
        click.echo(f"{packet.text}\n")  # masked already, and not to be changed
    show(say("audit.would_send", count=len(packets), tokens=tokens), err=True)
