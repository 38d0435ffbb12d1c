"""graph."""

from pathlib import Path

import click

from memlens import reports
from memlens.cli.audit import reported, show_packets
from memlens.cli.common import json_option, open_workbench, semantic_option, workspace_option
from memlens.cli.consent import agrees_to_send, yes_option
from memlens.cli.output import advise, emit, excerpt, show, show_at
from memlens.cli.usage import Command
from memlens.words import relation_name, say, type_name
from memlens_core import Workbench
from memlens_core.values import Entity, Hit, Mode, Passage, Relation, Story


@click.command("graph", cls=Command)
@click.argument("name", required=False)
@click.option("--read", is_flag=True)
@yes_option
@click.option("--packets", is_flag=True)
@workspace_option
@semantic_option
@json_option
def graph_command(
    name: str | None,
    read: bool,
    yes: bool,
    packets: bool,
    workspace: Path | None,
    semantic: Mode,
    as_json: bool,
) -> int:
    bench = open_workbench(workspace, semantic if name else "off")  # only a name is searched for
    if packets:
        show_packets(bench.audit.with_graph().packets, as_json)
        return 0
    is_whole = not read or _read(bench, yes)
    story = None
    if name is None:
        entities = bench.graph.prominent()
    elif entity := bench.graph.called(name):
        entities, story = [entity], bench.recall.story(entity)
    else:
        entities, story = [], bench.recall.matter(bench.search(name))
    found, ends = bench.graph.around(entities, limit=-1)
    relations = [reports.relation(relation, ends) for relation in found]
    if as_json:
        emit(_report(bench, entities, story) | {"relations": relations})
        return int(not is_whole)
    for entity in entities:
        kind = _with_basis(type_name(entity.type), entity)
        show(f"{' / '.join((entity.name, *entity.aliases))}  {kind}", bold=story is not None)
    for relation, edge in zip(found, relations, strict=True):
        words = f"{edge['from']} {relation_name(edge['relation'])} {edge['to']}"
        show_at(relation.span, _with_basis(words, relation))
    if story and (story.beliefs or story.records):
        _show_story(bench, story)
    elif not entities:
        show(say("search.no_match" if story else "graph.none"))
    elif not story:
        advise("cli.after_graph")
    return int(not is_whole)


def _read(bench: Workbench, yes: bool) -> bool:
    """Whether every packet was read."""
    bench.chat.model_name()  # refused if none is chosen
    plan = bench.audit.with_graph()
    if not plan.packets:
        show(say("graph.nothing_new"), err=True)
        return True
    steps = reported(bench, plan) if agrees_to_send(bench, plan.packets, yes) else ()
    if unread := len(plan.packets) - sum(not step.problem for step in steps):
        show(say("graph.unread", count=unread), err=True, bold=True)
    return not unread


def _with_basis(words: str, part: Entity | Relation) -> str:
    code = "graph.by_model" if part.basis == "model" else "cli.inferred"
    return say(code, name=words) if part.guessed else words


def _report(bench: Workbench, entities: list[Entity], story: Story | None) -> reports.Json:
    report: reports.Json = {"entities": [reports.entity(entity) for entity in entities]}
    if story:
        loaded = bench.agent.always_loaded()
        lines = (*story.beliefs, *story.records)
        report["lines"] = [reports.hit(bench, Hit(line, 1), loaded) for line in lines]
    return report


def _show_story(bench: Workbench, story: Story) -> None:
    findings = [finding for finding in bench.check() if finding.kind not in ("truncated", "drift")]

    def line(*run: Passage) -> None:
        spans = [passage.span for passage in run]
        about = (f for f in findings for place in f.locations if any(map(place.overlaps, spans)))
        flags = dict.fromkeys(f"⚠ {say(f'ui.kind_{finding.kind}')}" for finding in about)
        first, last = run[0], run[-1]
        times = say("graph.run", count=len(run), since=first.date or "?") if run[1:] else ""
        text = excerpt(last.text, 200)
        show_at(last.span, "  ".join(filter(None, (last.date, text, times, *flags))))

    if story.beliefs:
        show(say("graph.beliefs", count=story.belief_count), bold=True)
    for belief in story.beliefs:
        line(belief)
    if story.records:
        show(say("graph.records", count=story.record_count), bold=True)
    for run in story.runs:
        line(*run)
