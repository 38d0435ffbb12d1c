"""test."""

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
from memlens.words import say
from memlens_core import MemlensError, proof
from memlens_core.index.vectors import Mode
from memlens_core.text.secrets import mask

_QUOTED = 200


@click.command("test")
@click.argument("file", type=click.Path(path_type=Path), required=False)
@workspace_option
@semantic_option
@json_option
def test_command(file: Path | None, workspace: Path | None, semantic: Mode, as_json: bool) -> int:
    """Run the recall tests in FILE, or in memlens.tests.yaml. Exits 1 on a failure."""
    bench = open_workbench(workspace, semantic)
    if not file and not (bench.root / proof.FILE).exists():
        raise MemlensError("proof.no_file", path=bench.root / proof.FILE)
    report = proof.run(bench, proof.load(bench, file))
    counts = {"passed": report.passed, "failed": report.failed}
    if as_json:
        results = list(map(_result, report.results))
        emit({"semantic": bench.vectors.ready, **counts, "results": results})
    else:
        for result in report.results:
            _show_result(result)
        show(say("proof.summary", **counts), bold=True)
    return int(report.failed > 0)


def _result(result: proof.Result) -> reports.Json:
    failures = [
        {
            "rule": failure.rule,
            "phrase": failure.phrase,
            "locations": [reports.location(line.span) for line in failure.lines if line.span],
        }
        for failure in result.failures
    ]
    return {"query": result.test.query, "passed": result.passed, "failures": failures}


def _show_result(result: proof.Result) -> None:
    test = result.test
    show(f"{'✓' if result.passed else '✗'} {test.query}", fg="green" if result.passed else "red")
    for failure in result.failures:
        if not failure.lines:
            show(f"{test.span}: error: {say('proof.missing', phrase=failure.phrase)}")
        for line in failure.lines:
            text = mask(line.text).strip()[:_QUOTED]
            problem = say("proof.returned", phrase=failure.phrase, text=text)
            show(f"{line.span or test.span}: error: {problem}")
