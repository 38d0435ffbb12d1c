"""check."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from memlens import reports
from memlens.cli.common import (
    ProgressBar,
    json_option,
    note_carried_out,
    open_workbench,
    semantic_option,
    unread_workbench,
    workspace_option,
)
from memlens.cli.output import advise, emit, excerpt, show, show_at
from memlens.cli.usage import Command
from memlens.words import say, word
from memlens_core import Workbench
from memlens_core.values import Finding, Mode, Span

_SEVERITIES = ("error", "warning", "hint")
_COLOURS = {"error": "red", "warning": "yellow"}
_MOST_PLACES = 10
_MOST_ALIKE = 5
_QUOTED = 120


@click.command("check", cls=Command)
@click.option("--all", "weak", is_flag=True)
@click.option("--propose", is_flag=True)
@click.option("--judge", is_flag=True)
@click.option("-y", "--yes", is_flag=True)
@click.option("--dismiss", metavar="ID", multiple=True)
@click.option("--restore", metavar="ID", multiple=True)
@click.option("--dismissed", is_flag=True)
@workspace_option
@semantic_option
@json_option
def check_command(
    weak: bool,
    propose: bool,
    judge: bool,
    yes: bool,
    dismiss: tuple[str, ...],
    restore: tuple[str, ...],
    dismissed: bool,
    workspace: Path | None,
    semantic: Mode,
    as_json: bool,
) -> int:
    if semantic == "on":
        bench = open_workbench(workspace, semantic)
    else:  # the embedding model is slow to load, and no check needs it
        bench = unread_workbench(workspace, semantic)
        bench.files.sync(ProgressBar())
        note_carried_out(bench)
    for name in dismiss:
        show(_dismiss(bench, name, weak), err=as_json)
    for name in restore:
        show(_restore(bench, name), err=as_json)
    triaged = bool(dismiss or restore)
    if judge:
        from memlens.cli.audit import audit_beliefs

        audit_beliefs(bench, yes)
    listed = bench.findings.dismissed() if dismissed else bench.check(weak=weak)
    if propose:
        from memlens.cli.correct import offer

        proposal = bench.proposals.of_findings(listed)
        worded = tuple(edit for edit in proposal.edits if edit.new is not None)
        offer(bench, replace(proposal, edits=worded), as_json)
        return 0
    if as_json:
        emit(reports.check(listed, bench.semantic.ready))
    elif dismissed and not listed:
        show(say("cli.none_dismissed"))
    elif judge or dismissed or not triaged:
        _show_list(bench, listed, whole=weak or dismissed)
        show(_summary(listed, whole=weak or dismissed), bold=True)
        if listed and not dismissed:
            advise("cli.after_findings")
        if not dismissed:
            advise("cli.after_check")
    return int(not (triaged or dismissed) and any(f.severity == "error" for f in listed))


def _dismiss(bench: Workbench, name: str, weak: bool) -> str:
    findings = bench.findings
    if not findings.is_group(name):
        findings.dismiss(name)
        return say("check.dismissed", id=name)
    done = findings.dismiss(*findings.group(name, findings.standing(weak=weak)))
    return say("check.dismissed_group", count=len(done), group=shlex.quote(name))


def _restore(bench: Workbench, name: str) -> str:
    findings = bench.findings
    if not findings.is_group(name):
        findings.restore(name)
        return say("check.restored", id=name)
    ids = findings.group(name, findings.dismissed())
    findings.restore(*ids)
    return say("check.restored_group", count=len(ids))


def _show_list(bench: Workbench, findings: Sequence[Finding], *, whole: bool) -> None:
    """Many warnings of one kind in one file have one cause, and must not bury the rest."""
    groups = [
        f"{f.kind}:{f.locations[0].path}" if f.severity != "error" else f.id for f in findings
    ]
    sizes, seen = Counter(groups), Counter[str]()
    for finding, group in zip(findings, groups, strict=True):
        seen[group] += 1
        more = sizes[group] - _MOST_ALIKE
        if whole or more < 2 or seen[group] <= _MOST_ALIKE:
            show_finding(bench, finding)
        elif seen[group] == _MOST_ALIKE + 1:
            note = say("check.more_alike", count=more, group=shlex.quote(group))
            show_at(finding.locations[0], f"note: {note}", dim=True)


def show_finding(bench: Workbench, finding: Finding) -> None:
    """The words error, warning and note are what editors look for, so they are not translated."""
    first, *others = finding.locations
    message = " ".join(word(finding.message).split())
    show_at(
        first, f"{finding.severity}: {message} [{finding.id}]", fg=_COLOURS.get(finding.severity)
    )
    for span in others[:_MOST_PLACES]:
        show_at(span, f"note: {_quoted(bench, span)}", dim=True)
    if more := others[_MOST_PLACES:]:
        show_at(more[0], f"note: {say('check.more_places', count=len(more))}", dim=True)


def _quoted(bench: Workbench, span: Span) -> str:
    if span.end_line > span.line:
        return say("check.also_lines", line=span.line, end_line=span.end_line)
    passage = bench.files.passage_at(span)
    return excerpt(passage.text, _QUOTED) if passage else say("check.also")


def _summary(findings: Sequence[Finding], *, whole: bool) -> str:
    counts = Counter[str](finding.severity for finding in findings)
    parts = [
        say(f"check.{severity}s", count=count)
        for severity in _SEVERITIES
        if (count := counts[severity])
    ]
    summary = say("check.summary", counts=parts) if parts else say("check.clean")
    return summary if whole else f"{summary} {say('check.unlisted')}"
