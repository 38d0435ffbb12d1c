"""graph."""

from pathlib import Path

import click

from memlens import reports
from memlens.cli.common import json_option, open_workbench, semantic_option, workspace_option
from memlens.cli.output import advise, emit, excerpt, show, show_at
from memlens.cli.usage import Command
from memlens.words import say, type_name
from memlens_core import Workbench
from memlens_core.values import Entity, Hit, Mode, Passage, Story


@click.command("graph", cls=Command)
@click.argument("name", required=False)
@workspace_option
@semantic_option
@json_option
def graph_command(name: str | None, workspace: Path | None, semantic: Mode, as_json: bool) -> None:
    bench = open_workbench(workspace, semantic)
    story = None
    if name is None:
        entities = bench.graph.prominent()
    elif entity := bench.graph.called(name):
        entities, story = [entity], bench.recall.story(entity)
    else:
        entities, story = [], bench.recall.matter(bench.search(name))
    if as_json:
        emit(_report(bench, entities, story))
        return
    for entity in entities:
        kind = type_name(entity.type)
        kind = say("cli.inferred", name=kind) if entity.guessed else kind
        show(f"{' / '.join((entity.name, *entity.aliases))}  {kind}", bold=story is not None)
    if story and (story.beliefs or story.records):
        _show_story(bench, story)
    elif not entities:
        show(say("search.no_match" if story else "ui.no_entities"))
    elif not story:
        advise("cli.after_graph")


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
