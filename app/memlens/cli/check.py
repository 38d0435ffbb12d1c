"""check."""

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
from memlens.words import word
from memlens_core.index.vectors import Mode


@click.command("check")
@click.option("--all", "weak", is_flag=True, help="Weak suspicions too.")
@workspace_option
@semantic_option
@json_option
def check_command(weak: bool, workspace: Path | None, semantic: Mode, as_json: bool) -> int:
    """List what is wrong with the memory. Exits 1 on errors."""
    bench = open_workbench(workspace, semantic)
    findings = bench.check(weak=weak)
    if as_json:
        emit(reports.check(findings, bench.vectors.ready))
    else:
        for finding in findings:
            show(f"{finding.locations[0]}: {finding.severity}: {word(finding.message)}")
    return int(any(finding.severity == "error" for finding in findings))
