"""check."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from memlens import reports
from memlens.cli.common import (
    emit,
    json_option,
    open_workbench,
    semantic_option,
    show,
    workspace_option,
)
from memlens.words import say, word
from memlens_core import Workbench
from memlens_core.index.vectors import Mode
from memlens_core.model import Finding

_COLOURS = {"error": "red", "warning": "yellow"}
_MOST_PLACES = 10


@click.command("check")
@click.option("--all", "weak", is_flag=True, help="Weak suspicions too.")
@click.option("--judge", is_flag=True, help="Send suspected conflicts to your chat endpoint.")
@click.option("--dismiss", metavar="ID", multiple=True, help="Stop reporting this finding.")
@click.option("--restore", metavar="ID", multiple=True, help="Report a dismissed finding again.")
@click.option("--dismissed", is_flag=True, help="List the dismissed findings instead.")
@workspace_option
@semantic_option
@json_option
def check_command(
    weak: bool,
    judge: bool,
    dismiss: tuple[str, ...],
    restore: tuple[str, ...],
    dismissed: bool,
    workspace: Path | None,
    semantic: Mode,
    as_json: bool,
) -> int:
    """List what is wrong with the memory. Exits 1 on errors."""
    bench = open_workbench(workspace, semantic)
    for finding_id in dismiss:
        bench.diagnosis.dismiss(finding_id)
        show(say("check.dismissed", id=finding_id), err=as_json)
    for finding_id in restore:
        bench.diagnosis.restore(finding_id)
        show(say("check.restored", id=finding_id), err=as_json)
    triaged = bool(dismiss or restore)
    if judge:
        _hold_hearing(bench)
    found = bench.diagnosis.dismissed() if dismissed else bench.check(weak=True)
    listed = [finding for finding in found if weak or dismissed or finding.severity != "hint"]
    if as_json:
        emit(reports.check(listed, bench.vectors.ready))
    elif judge or dismissed or not triaged:
        for finding in listed:
            _show_finding(finding)
        show(_summary(listed, len(found) - len(listed)), bold=True)
    return int(not (triaged or dismissed) and any(f.severity == "error" for f in listed))


def _hold_hearing(bench: Workbench) -> None:
    hearing = bench.diagnosis.judge.prepare()
    if not hearing.pairs:
        show(say("check.nothing_to_judge", cached=hearing.cached), err=True)
        return
    to = hearing.endpoint
    show(say("check.will_send", count=len(hearing.pairs), model=to.model, url=to.url), err=True)
    quiet = not sys.stderr.isatty()
    with click.progressbar(length=len(hearing.pairs), file=sys.stderr, hidden=quiet) as bar:
        outcome = bench.diagnosis.judge.run(hearing, lambda _, done, __: bar.update(done - bar.pos))
    show(say("check.judged", count=outcome.judged), err=True)
    if outcome.problem:
        show(say("check.unjudged", count=outcome.unjudged, cause=outcome.problem), err=True)
    if hearing.deferred:
        show(say("check.deferred", count=hearing.deferred), err=True)


def _show_finding(finding: Finding) -> None:
    """The words error, warning and note are what editors look for, so they are not translated."""
    first, *others = finding.locations
    message = " ".join(word(finding.message).split())
    line = f"{first}: {finding.severity}: {message} [{finding.id}]"
    show(line, fg=_COLOURS.get(finding.severity))
    for span in others[:_MOST_PLACES]:
        code = "check.also_lines" if span.end_line > span.line else "check.also"
        show(f"{span}: note: {say(code, line=span.line, end_line=span.end_line)}", dim=True)
    if more := others[_MOST_PLACES:]:
        show(f"{more[0]}: note: {say('check.more_places', count=len(more))}", dim=True)


def _summary(findings: Sequence[Finding], unlisted: int) -> str:
    counts = Counter(finding.severity for finding in findings)
    parts = [say(f"check.{severity}s", count=count) for severity, count in counts.items()]
    summary = say("check.summary", counts=parts) if parts else say("check.clean")
    return f"{summary} {say('check.unlisted', count=unlisted)}" if unlisted else summary
