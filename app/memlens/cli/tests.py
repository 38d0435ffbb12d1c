"""test."""

from pathlib import Path

import click

from memlens import reports
from memlens.cli.common import json_option, open_workbench, semantic_option, workspace_option
from memlens.cli.output import emit, excerpt, show, show_at
from memlens.cli.usage import Command
from memlens.words import say
from memlens_core import MemlensError
from memlens_core.values import Mode, Result

_QUOTED = 200


@click.command("test", cls=Command)
@click.argument("file", type=click.Path(path_type=Path), required=False)
@workspace_option
@semantic_option
@json_option
def test_command(file: Path | None, workspace: Path | None, semantic: Mode, as_json: bool) -> int:
    bench = open_workbench(workspace, semantic)
    if not file and not bench.tests.file.exists():
        raise MemlensError("proof.no_file", path=bench.tests.file)
    report = bench.tests.run(bench.tests.load(file))
    counts = {"passed": report.passed, "failed": report.failed}
    if as_json:
        results = list(map(_result, report.results))
        emit({"semantic": bench.semantic.ready, **counts, "results": results})
    else:
        for result in report.results:
            _show_result(result)
        show(say("proof.summary", **counts), bold=True)
    return int(report.failed > 0)


def _result(result: Result) -> reports.Json:
    failures = [
        {
            "rule": failure.rule,
            "phrase": failure.phrase,
            "locations": [reports.location(line.span) for line in failure.lines if line.span],
        }
        for failure in result.failures
    ]
    return {"query": result.test.query, "passed": result.passed, "failures": failures}


def _show_result(result: Result) -> None:
    test = result.test
    show(f"{'✓' if result.passed else '✗'} {test.query}", fg="green" if result.passed else "red")
    for failure in result.failures:
        if not failure.lines:
            show(f"{test.span}: error: {say('proof.missing', phrase=failure.phrase)}")
        for line in failure.lines:
            text = excerpt(line.text, _QUOTED)
            problem = say("proof.returned", phrase=failure.phrase, text=text)
            if span := line.span or test.span:
                show_at(span, f"error: {problem}")
