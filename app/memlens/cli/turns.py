"""turns, trace and host ask."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from memlens import reports
from memlens.cli.common import (
    json_option,
    open_workbench,
    semantic_option,
    workspace_option,
)
from memlens.cli.consent import agrees, agrees_to_send, yes_option
from memlens.cli.correct import offer
from memlens.cli.output import advise, emit, excerpt, show, show_at
from memlens.cli.usage import Command
from memlens.words import say, word
from memlens_core import MemlensError, Workbench, values
from memlens_core.values import Mode

_LISTED = 20
_SOURCES = 8
_WIDTH = 200


@click.command("turns", cls=Command)
@click.argument("query", default="")
@click.option("--corrected", is_flag=True)
@click.option("--wrote", metavar="FILE:LINE")
@click.option("--limit", type=click.IntRange(min=1), metavar="N")
@click.option("--read", is_flag=True)
@yes_option
@workspace_option
@json_option
def turns_command(
    query: str,
    corrected: bool,
    wrote: str | None,
    limit: int | None,
    read: bool,
    yes: bool,
    workspace: Path | None,
    as_json: bool,
) -> None:
    if wrote and (query or corrected or read):
        raise MemlensError("turns.wrote_alone")
    bench = open_workbench(workspace)
    if wrote:
        listed = values.Listed(bench.turns.author(bench.files.place(wrote))[:limit])
    else:
        packets = bench.turns.unread(query) if read else []
        for packet in packets if packets and agrees_to_send(bench, packets, yes) else ():
            bench.turns.mark(packet)
        most = limit or (10 * _LISTED if as_json else _LISTED)
        listed = bench.turns.recent(query, most, corrected=corrected)
    for problem in listed.problems:
        show(word(problem), fg="yellow", err=True)
    if as_json:
        emit({"turns": list(map(_turn_report, listed.turns)), "more": listed.more})
        return
    for turn in listed.turns:
        _show_turn(turn)
    if listed.more:
        show(say("turns.more"), dim=True)
    if listed.turns:
        show(say("turns.wrote_first" if wrote else "turns.how_to_trace"), dim=True)
    else:
        empty = "turns.no_match" if query or corrected else "turns.none"
        show(say("turns.no_author" if wrote else empty))


@click.command("trace", cls=Command)
@click.option("--turn", "turn_id", metavar="ID")
@click.option("--answer", metavar="TEXT")
@click.option("--sentence", metavar="WORDS")
@click.option("--read", is_flag=True)
@yes_option
@workspace_option
@semantic_option
@json_option
def trace_command(
    turn_id: str | None,
    answer: str | None,
    sentence: str | None,
    read: bool,
    yes: bool,
    workspace: Path | None,
    semantic: Mode,
    as_json: bool,
) -> None:
    if (turn_id is None) == (answer is None):
        raise MemlensError("turns.turn_or_answer")
    if read and (turn_id is None or sentence):
        raise MemlensError("turns.read_a_turn")
    bench = open_workbench(workspace, semantic)
    if turn_id is not None:
        if read and agrees_to_send(bench, [packet := bench.turns.cause_packet(turn_id)], yes):
            bench.turns.read_cause(packet)
        traced = bench.turns.trace(turn_id, sentence or "")
    else:
        pasted = sys.stdin.read() if answer == "-" else answer or ""
        traced = bench.turns.trace_pasted(pasted, sentence or "")
    if as_json:
        emit(_trace_report(bench, traced))
        return
    if traced.turn:
        _show_turn(traced.turn)
    show(word(traced.trace.verdict), bold=True)
    blame = traced.blame
    if blame.cause in ("memory", "unknown"):
        _show_sources(traced)
    if blame.clue and (blame.model or blame.cause not in ("memory", "unknown")):
        _show_clue(blame.clue)
    if blame.rivals:
        show(say("turns.rivals"))
    for rival in blame.rivals:
        _show_clue(rival)
    if traced.had and any(piece.inferred for piece in traced.had.pieces):
        show(say("turns.rebuilt"), dim=True)
    if traced.remedy:
        show(word(traced.remedy), bold=True)
    if traced.proposal:
        offer(bench, traced.proposal, as_json=False)
    elif any(source.likely and not source.gone for source in traced.trace.sources):
        advise("cli.after_lines")
    if blame.cause == "unknown" and traced.turn and not blame.model:
        show(say("turns.how_to_read_cause"), dim=True)


def _show_clue(clue: "values.Clue") -> None:
    text = excerpt(clue.text, 300)
    show_at(clue.span, text) if clue.span else show(f"    {text}")


def _show_sources(traced: "values.Traced") -> None:
    for source in traced.trace.sources[:_SOURCES]:
        span, text = source.hit.span, excerpt(source.hit.passage.text, 300)
        if source.gone:
            show(f"{say('turns.gone', path=span.path) if span.path else say('turns.old')}: {text}")
        else:
            show_at(span, text)
        how = say(f"turns.how_{source.how}") if source.how else ""
        facts = f"{source.hit.score:.2f}", how, f"→ {excerpt(source.sentence, _WIDTH)}"
        show("    " + " · ".join(filter(None, facts)), dim=True)


@click.command("ask", cls=Command)
@click.argument("question")
@click.option("--without", metavar="FILE:LINE", multiple=True)
@yes_option
@workspace_option
@json_option
def ask_command(
    question: str, without: Sequence[str], yes: bool, workspace: Path | None, as_json: bool
) -> int:
    bench = open_workbench(workspace)
    agent = bench.asking.agent()
    spans = [bench.edits.typed(bench.files.place(place)) for place in without]
    contents = bench.asking.without(spans) if spans else None
    for span in spans:
        show(say("turns.leaving_out", at=span, text=excerpt(span.source, _WIDTH)), err=True)
    if not (yes or agrees(say("turns.confirm_ask", agent=agent))):
        return 1
    show(say("turns.asking", agent=agent), dim=True, err=True)
    answer = bench.asking.ask(question, contents)
    if caveat := bench.asking.caveat(question):
        show(f"⚠ {word(caveat)}", err=True)
    if as_json:
        emit({"answer": answer, "without": list(map(reports.location, spans))})
    else:
        show(answer)
    return 0


def _turn_report(turn: "values.Turn") -> reports.Json:
    return {
        "id": turn.id,
        "at": turn.at.isoformat(),
        "question": turn.question,
        "answer": turn.answer,
        "commands": [call.text for call in turn.calls if call.is_shell],
        "conversation": turn.conversation,
        "correction": turn.correction or None,
    }


def _trace_report(bench: Workbench, traced: "values.Traced") -> reports.Json:
    loaded, sources = bench.agent.always_loaded(), traced.trace.sources

    def reasons(source: "values.Source") -> reports.Json:
        return {"likely": source.likely, "how": source.how, "sentence": source.sentence}

    def clue(own: "values.Clue") -> reports.Json:
        place = reports.location(own.span) if own.span else {"path": own.path or None}
        return place | {"text": own.text}

    had = traced.had and [
        {
            "path": piece.path or None,
            "how": piece.how,
            "query": piece.query or None,
            "inferred": piece.inferred,
            "content": "\n".join(line.text for line in piece.lines),
        }
        for piece in traced.had.pieces
    ]
    return {
        "semantic": bench.semantic.ready,
        "turn": traced.turn and _turn_report(traced.turn),
        "verdict": word(traced.trace.verdict),
        "cause": traced.blame.cause,
        "read": bool(traced.blame.model),
        "evidence": traced.blame.clue and clue(traced.blame.clue),
        "competing": list(map(clue, traced.blame.rivals)),
        "remedy": traced.remedy and word(traced.remedy),
        "proposal": traced.proposal and bench.proposals.keep(traced.proposal),
        "suspects": [reports.hit(bench, s.hit, loaded) | reasons(s) for s in sources if not s.gone],
        "gone": [
            {"path": s.hit.span.path or None, "text": s.hit.passage.text}
            | {"score": round(s.hit.score, 4), **reasons(s)}
            for s in sources
            if s.gone
        ],
        "had": had,
    }


def _show_turn(turn: "values.Turn") -> None:
    show(
        f"{turn.id}  {turn.at.astimezone():%Y-%m-%d %H:%M}  {excerpt(turn.question, _WIDTH)}",
        bold=True,
    )
    show(f"    {excerpt(turn.answer or turn.deeds, _WIDTH)}")
    if turn.correction:
        show(f"    ✗ {say('turns.corrected')} {excerpt(turn.correction, _WIDTH)}", fg="yellow")
