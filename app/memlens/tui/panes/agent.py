"""What the agent itself has: its index against the files, its transcripts, its own search."""

from collections.abc import Sequence

from memlens.tui.panes.hits import notice
from memlens.tui.panes.replay import section
from memlens.tui.row import Row
from memlens.tui.text import matched, styled
from memlens.words import say, word
from memlens_core import MemlensError, Workbench
from memlens_core.values import Answer, Recalled, Replay, Span, content_terms, split_lines

_MOST = 8


def drift_rows(bench: Workbench) -> list[Row]:
    try:
        files = bench.agent.drift()
    except MemlensError as error:
        return [notice(word(error.message), "warn")]
    rows: list[Row] = []
    for file in files:
        if file.status != "current":
            rows.append(
                Row(styled((f"⚠ {say(f'host.status_{file.status}')}  ", "warn"), file.path))
            )
            lead = (f"  {say('host.still_recalled')}: ", "dim")
            rows += [Row(styled(lead, old.text), wrap=True, hang=4) for old in file.old[:_MOST]]
    return rows or [notice(f"✓ {say('host.in_step', count=len(files))}", "good")]


def recalled_rows(hits: Sequence[Recalled], query: str) -> list[Row]:
    """A chunk can be long, so only its lines that share a word with the query are shown."""
    terms = set(content_terms(query))
    rows: list[Row] = []
    for hit in hits[:_MOST]:
        lines = [matched(line, terms) for line in split_lines(hit.text) if line.strip()]
        rows.append(Row(styled((f"{hit.span}  {hit.score:.2f}", "dim"))))
        fitting = [line for line in lines if line.spans] or lines
        rows += [Row(styled("  ", line), wrap=True, hang=2) for line in fitting[:4]]
    return rows


def transcript_rows(bench: Workbench, query: str) -> list[Row]:
    try:
        return recalled_rows(bench.agent.transcripts(query) if query else (), query)
    except MemlensError:  # the drift rows say why
        return []


def agent_rows(bench: Workbench, query: str) -> list[Row]:
    """Reads the agent's database, so it belongs on a thread."""
    status = bench.agent.status()
    rows = [notice(word(status.summary), ""), *(notice(word(p), "warn") for p in status.problems)]
    return [
        *rows,
        Row(""),
        *section("ui.agent_index", drift_rows(bench) if bench.agent.has_index else []),
        *section("host.transcripts", transcript_rows(bench, query)),
    ]


def _lingering_rows(bench: Workbench, replay: Replay) -> list[Row]:
    try:
        found = bench.turns.old_conversations(replay)[:_MOST]
    except MemlensError:  # the drift rows say why
        return []
    return [row for said, how in found for row in (notice(f"⚠ {said}", "warn"), notice(word(how)))]


def after_fix_rows(bench: Workbench, replay: Replay, answer: Answer | None) -> list[Row]:
    """For the replay view. `answer` is that of the agent's own search, once it has been run."""
    host, query = bench.agent, replay.before.pack.query
    notes = host.promotable(c.span for c in replay.copies if c.passage.role == "record")
    count = len({span.path for span in notes})
    warnings = [notice(say("replay.promotable", count=count, first=s), "warn") for s in notes[:1]]
    edited: list[Span] = [hunk.span for hunk in replay.change.hunks]
    warnings += [
        notice(f"{span}: {say('host.promoted', origin=origin)}", "warn")
        for span in edited
        if (origin := host.origin(span))
    ]
    found: list[Row] = []
    if answer and query:
        found = recalled_rows(answer.hits, query) or [notice(say("host.no_hits"))]
        found += [notice(answer.warning, "warn")] if answer.warning else []
    return [
        *section("turns.lingering", _lingering_rows(bench, replay)),
        *section("ui.agent_index", warnings + (drift_rows(bench) if host.has_index else [])),
        *section("ui.agent_search", found),
    ]
