"""index, search, prompt, locate and why."""

import dataclasses
import sys
from collections.abc import Callable
from pathlib import Path

import click

from memlens import reports
from memlens.cli.common import (
    ProgressBar,
    json_option,
    note_fuzzy_only,
    open_workbench,
    semantic_option,
    session_option,
    unread_workbench,
    workspace_option,
)
from memlens.cli.output import advise, emit, excerpt, show, show_at
from memlens.cli.usage import Command
from memlens.words import say, word
from memlens_core import MemlensError, Workbench
from memlens_core.values import ContextPack, Hit, Mode, Prompt

stdin_option = click.option("--stdin", is_flag=True)
budget_option = click.option("--budget", type=click.IntRange(min=0), metavar="N")
_LISTED = 10


@click.command("index", cls=Command)
@click.option("--force", is_flag=True)
@workspace_option
@semantic_option
@json_option
def index_command(force: bool, workspace: Path | None, semantic: Mode, as_json: bool) -> None:
    bench = unread_workbench(workspace, semantic)
    report = dataclasses.asdict(bench.refresh(ProgressBar(), force=force))
    note_fuzzy_only(bench)
    for finding in bench.files.skipped:
        show(f"{finding.locations[0]}: {word(finding.message)}", err=True)
    if as_json:
        emit(report | {"semantic": bench.semantic.ready})
    else:
        show(say("cli.indexed", **report))


@click.command("search", cls=Command)
@click.argument("query", required=False)
@stdin_option
@workspace_option
@semantic_option
@json_option
def search_command(
    query: str | None, stdin: bool, workspace: Path | None, semantic: Mode, as_json: bool
) -> None:
    _require_one(query, stdin)
    bench = open_workbench(workspace, semantic)
    if query is None:
        _answer_lines(lambda line: reports.search(bench, line))
    elif as_json:
        emit(reports.search(bench, query))
    else:
        _show_pack(bench, bench.search(query))


@click.command("locate", cls=Command)
@click.argument("statement", required=False)
@stdin_option
@workspace_option
@semantic_option
@json_option
def locate_command(
    statement: str | None, stdin: bool, workspace: Path | None, semantic: Mode, as_json: bool
) -> None:
    _require_one(statement, stdin)
    bench = open_workbench(workspace, semantic)
    if statement is None:
        _answer_lines(lambda line: reports.locate(bench, line))
    elif as_json:
        emit(reports.locate(bench, statement))
    elif suspects := bench.recall.locate(statement):
        agreeing = [suspect for suspect in suspects if suspect.stance == "agrees"]
        for suspect in [s for s in suspects if s not in agreeing][:_LISTED] + agreeing:
            stance = f"{say(f'cli.stance_{suspect.stance}')}: {word(suspect.reason)}"
            _show_hit(
                bench,
                dataclasses.replace(suspect.hit, copies=()) if suspect.folded else suspect.hit,
                stance,
            )
        advise("cli.after_lines")
    else:
        show(say("search.no_match"))


@click.command("prompt", cls=Command)
@click.argument("query")
@budget_option
@session_option
@workspace_option
@semantic_option
@json_option
def prompt_command(
    query: str,
    budget: int | None,
    session: str | None,
    workspace: Path | None,
    semantic: Mode,
    as_json: bool,
) -> None:
    bench = open_workbench(workspace, semantic)
    prompt = bench.prompt(query, budget=budget, session=session)
    if as_json:
        emit(reports.prompt(prompt, bench.semantic.ready))
    else:
        _show_prompt(prompt)


@click.command("why", cls=Command)
@click.argument("query")
@click.argument("place", metavar="FILE:LINE")
@budget_option
@session_option
@workspace_option
@semantic_option
@json_option
def why_command(
    query: str,
    place: str,
    budget: int | None,
    session: str | None,
    workspace: Path | None,
    semantic: Mode,
    as_json: bool,
) -> None:
    bench = open_workbench(workspace, semantic)
    story = bench.recall.why(query, bench.files.place(place), budget=budget, session=session)
    if as_json:
        emit(reports.why(story, bench.semantic.ready))
        return
    show_at(story.span, story.text, bold=True)
    for stage in story.stages:
        mark = "✓" if stage.passed else "✗"
        show(f"  {mark} {say(f'why.stage_{stage.name}')}: {word(stage.detail)}")
    show(word(story.verdict))


def _require_one(query: str | None, stdin: bool) -> None:
    if (query is None) != stdin:
        raise MemlensError("cli.query_or_stdin")


def _answer_lines(report: Callable[[str], reports.Json]) -> None:
    """A refused query gets an `error` line, and the rest go on."""
    for line in sys.stdin:
        query = line.rstrip("\r\n").removeprefix("\ufeff")
        try:
            emit(report(query))
        except MemlensError as error:
            emit({"query": query[:100], "error": word(error.message)})


def _show_hit(bench: Workbench, hit: Hit, *notes: str) -> None:
    passage = hit.passage
    show_at(hit.span, excerpt(passage.text, 300))
    date, heading = reports.date_of(bench, passage) or "", "".join(passage.context[-1:])
    about = say(f"replay.role_{passage.role}"), "" if date in heading else date, heading
    copies = say("cli.copies", count=len(hit.copies), first=hit.copies[0]) if hit.copies else ""
    show("    " + excerpt(" · ".join(filter(None, (*notes, *about, copies))), 300), dim=True)


def _show_pack(bench: Workbench, pack: ContextPack) -> None:
    loaded = bench.agent.always_loaded()
    for code, matches in ("matched", pack.matched_entities), ("expanded", pack.expanded_entities):
        names = [
            say("cli.inferred", name=m.entity.name) if m.entity.guessed else m.entity.name
            for m in matches
        ]
        if names:
            show(say(f"cli.{code}", names=names), bold=True)
    for hit in pack.fused_chunks[:_LISTED]:
        _show_hit(bench, hit, *(say("ui.never_loaded") for file in loaded if file.cuts(hit.span)))
    if pack.fused_chunks:
        advise("cli.after_search")
    else:
        show(say("search.no_match"))


def _show_prompt(prompt: Prompt) -> None:
    if prompt.loaded:
        show(say("cli.always_loaded"), bold=True)
        show(dataclasses.replace(prompt, sections=()).whole + "\n")
        show(say("cli.recalled"), bold=True)
    show(prompt.rendered or say("search.no_match"))
    for section in prompt.dropped:
        show(f"\n{say('cli.dropped', label=section.label)}\n{section.content}", dim=True, err=True)
    show(say("cli.tokens", used=prompt.estimated, limit=prompt.limit), dim=True, err=True)
