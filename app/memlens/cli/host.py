"""host status, drift, reindex and search."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from memlens import reports
from memlens.cli.common import json_option, open_workbench, workspace_option
from memlens.cli.consent import (
    written,
)
from memlens.cli.output import emit, excerpt, masked, show, show_at
from memlens.cli.turns import ask_command
from memlens.cli.usage import Group
from memlens.words import say, word
from memlens_core import MemlensError, Workbench
from memlens_core.values import Change, Consent, Drift, Recalled, Span, Status, content_terms, marks
from memlens_core.workbench.machine import candidate_workspaces, survey

_OLD_LINES = 10
_WIDTH = 300


host_command = Group("host")


host_command.add_command(ask_command)


@host_command.command("status")
@workspace_option
@json_option
def status_command(workspace: Path | None, as_json: bool) -> None:
    found = [workspace] if workspace else [path for _, path in candidate_workspaces()]
    bench = open_workbench(found[0]) if len(found) == 1 else None
    status = bench.agent.status() if bench else survey()
    if as_json:
        emit(_status_report(bench, status))
        return
    if bench:
        show(f"{bench.root}: {word(status.summary)}", bold=True)
        _show_loaded(bench)
        if readers := bench.agent.readers():
            show(say("host.readers"), bold=True)
        for name, agents in readers.items():
            show(f"  {name}: {', '.join(agents)}")
    show(say("host.workspaces" if status.workspaces else "host.no_workspaces"), bold=True)
    for label, path in status.workspaces:
        show(f"  {path}  ({label})")
    if status.workspaces and not bench:
        show(say("host.choose"))
    show(say("host.looked"), bold=True)
    for place in status.places:
        line = f"{say(f'host.place_{place.role}')}: {place.path}"
        show(f"  ✓ {line}" if place.found else f"  ✗ {line} ({say('host.not_found')})")
    for problem in status.problems:
        show(f"⚠ {word(problem)}")


@host_command.command("rescue")
@workspace_option
def rescue_command(workspace: Path | None) -> None:
    bench = open_workbench(workspace)
    change = bench.edits.rescuing()
    if not sys.stdin.isatty():
        raise MemlensError("host.rescue_needs_terminal")

    def write(consent: Consent) -> Change:
        return bench.edits.write(change, consent=consent)

    written(bench, write, yes=False, direct=False, as_json=False)
    bench.files.sync()
    cause = bench.edits.unreached(change)
    show(word(cause) if cause else say("host.rescued"))


@host_command.command("drift")
@workspace_option
@json_option
def drift_command(workspace: Path | None, as_json: bool) -> int:
    bench = open_workbench(workspace)
    return _report_drift(bench.agent.drift(), as_json)


@host_command.command("reindex")
@workspace_option
@json_option
def reindex_command(workspace: Path | None, as_json: bool) -> int:
    bench = _ready(workspace, "reindex")
    show(bench.agent.reindex(), dim=True, err=True)
    bench.files.sync()
    return _report_drift(bench.agent.drift(), as_json)


@host_command.command("search")
@click.argument("query")
@workspace_option
@json_option
def search_command(query: str, workspace: Path | None, as_json: bool) -> None:
    bench = _ready(workspace, "search")
    agent = bench.agent
    answer = agent.search(query)
    warnings = [answer.warning] if answer.warning else []
    transcripts: list[Recalled] = []
    try:
        transcripts = agent.transcripts(query)
        if behind := sum(file.status != "current" for file in agent.drift()):
            warnings.append(say("host.behind", count=behind))
    except MemlensError as error:
        warnings.append(word(error.message))
    notes = agent.promotable(hit.span for hit in answer.hits)
    traced = [(hit, hit.span in notes, agent.origin(hit.span)) for hit in answer.hits]
    if as_json:
        hits = [
            _scored(hit) | {"promotable": note, "origin": origin and reports.location(origin)}
            for hit, note, origin in traced
        ]
        said = list(map(_scored, transcripts))
        emit({"query": query, "hits": hits, "transcripts": said, "warnings": warnings})
        return
    for hit, note, origin in traced:
        _show_hit(hit, query, note, origin)
    if not answer.hits:
        show(say("host.no_hits"))
    if transcripts:
        show(say("host.transcripts"), bold=True)
    for hit in transcripts:
        _show_hit(hit, query)
    for warning in warnings:
        show(f"⚠ {warning}", err=True)


def _ready(workspace: Path | None, stage: str) -> Workbench:
    bench = open_workbench(workspace)
    if reason := bench.agent.cannot_verify():
        raise MemlensError(reason.code, **reason.params)
    if sys.stderr.isatty():
        show(say(f"host.stage_{stage}"), err=True)
    return bench


def _scored(hit: Recalled) -> reports.Json:
    return reports.location(hit.span) | {"text": hit.text, "score": round(hit.score, 4)}


def _show_hit(hit: Recalled, query: str, note: bool = False, origin: Span | None = None) -> None:
    """A chunk can be long, so show the part around its longest match."""
    text = " ".join(masked(hit.text).split())
    at = max(marks(text, content_terms(query)), key=lambda m: m[1] - m[0], default=(0, 0))[0]
    start = max(min(at - _WIDTH // 3, len(text) - _WIDTH), 0)
    show_at(hit.span, f"{'…' if start else ''}{text[start : start + _WIDTH]}")
    facts = (
        f"{hit.score:.2f}",
        say("host.promotable") if note else "",
        say("host.promoted", origin=origin) if origin else "",
    )
    show("    " + " · ".join(filter(None, facts)), dim=True)


def _report_drift(files: Sequence[Drift], as_json: bool) -> int:
    behind = [file for file in files if file.status != "current"]
    if as_json:
        listed = [
            {
                "path": file.path,
                "status": file.status,
                "old": [reports.location(line.span) | {"text": line.text} for line in file.old],
            }
            for file in files
        ]
        emit({"files": listed})
        return int(bool(behind))
    for file in behind:
        show(f"{say(f'host.status_{file.status}')}  {file.path}")
        for line in file.old[:_OLD_LINES]:
            show(f"    {say('host.still_recalled')} {line.span}: {excerpt(line.text, _WIDTH)}")
        if len(file.old) > _OLD_LINES:
            show(f"    … +{len(file.old) - _OLD_LINES}")
    show(say("host.behind", count=len(behind)) if behind else say("host.in_step", count=len(files)))
    return int(bool(behind))


def _status_report(bench: Workbench | None, status: Status) -> reports.Json:
    loaded = bench.agent.always_loaded() if bench else ()
    total = bench.agent.total() if bench else None
    return {
        "workspace": str(bench.root) if bench else None,
        "host": (bench.agent.name or None) if bench else None,
        "always_loaded": [
            {"path": file.path, "used": file.used, "limit": file.limit, "unit": file.unit}
            for file in loaded
        ],
        "sometimes_loaded": [
            reports.location(extra_load.span) | {"when": word(extra_load.when)}
            for extra_load in (bench.agent.sometimes_loaded() if bench else ())
        ],
        "instructions": [
            {"path": path, "agents": agents}
            for path, agents in (bench.agent.readers() if bench else {}).items()
        ],
        "total": total and {"used": total[0], "limit": total[1]},
        "workspaces": [{"label": label, "path": str(path)} for label, path in status.workspaces],
        "looked": [{"role": p.role, "path": str(p.path), "found": p.found} for p in status.places],
        "problems": list(map(word, status.problems)),
    }


def _show_loaded(bench: Workbench) -> None:
    files = bench.agent.always_loaded()
    if not files:
        return
    show(say("host.loaded"), bold=True)
    for file in files:
        show(f"  {file.path}: {usage(file.used, file.limit, file.unit)}")
    if total := bench.agent.total():
        show(f"  {say('host.total')}: {usage(*total)}")
    if extra_loads := bench.agent.sometimes_loaded():
        show(say("host.sometimes"), bold=True)
    for extra_load in extra_loads:
        show(f"  {extra_load.span}: {word(extra_load.when)}")


def usage(used: int, limit: int | None, unit: str = "characters") -> str:
    """A size against its limit, with the headroom."""
    unit = say(f"why.unit_{unit}")
    if limit is None:
        return say("host.usage_unlimited", used=used, unit=unit)
    code = "host.usage" if used <= limit else "host.usage_over"
    return say(code, used=used, limit=limit, unit=unit, room=abs(limit - used))
