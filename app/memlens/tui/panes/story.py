"""A story as rows: the beliefs, then the records from the oldest to the newest."""

from collections.abc import Sequence

from rich.text import Text

from memlens.tui.panes.flags import Flags
from memlens.tui.row import Later, Row
from memlens.tui.text import styled
from memlens.words import say
from memlens_core.values import Passage, Story, one_line

_FEW = 4
"""So many beliefs and records are in view. The rest are folded, unless one of them is flagged."""


def story_row(story: Story, flags: Flags) -> list[Row]:
    """Closed, since the other panes list lines. None for an entity that has no line."""
    count, spans = story.belief_count + story.record_count, (*story.beliefs, *story.records)
    lines = Later(lambda: _parts(story, flags), lambda at: any(p.span.overlaps(at) for p in spans))
    title = styled((say("graph.lines", count=count), "dim"))
    return [Row(title, children=lines, shy=True)] if count else []


def _parts(story: Story, flags: Flags) -> list[Row]:
    """Flagged beliefs lead. Each count is of the whole story, also where only a part is listed."""
    ordered = sorted(story.beliefs, key=lambda belief: not flags.at([belief.span]))
    beliefs = [_line(belief, belief.span.path.rpartition("/")[2], flags) for belief in ordered]
    beliefs[_FEW:] = _fold("ui.more", beliefs[_FEW:], story.belief_count - len(ordered[:_FEW]))
    runs = story.runs
    records = [_run(run, flags) for run in runs]
    earlier = story.record_count - sum(map(len, runs[-_FEW:]))
    records[:-_FEW] = _fold("graph.earlier", records[:-_FEW], earlier)
    parts = (
        (say("graph.beliefs", count=story.belief_count), beliefs),
        (say("graph.records", count=story.record_count), records),
    )
    return [_group(label, rows, opened=True) for label, rows in parts if rows]


def _fold(code: str, rows: list[Row], count: int) -> list[Row]:
    if len(rows) == count <= 1:
        return rows
    return [_group(say(code, count=count), rows, opened=any(row.tail for row in rows))]


def _group(label: str, rows: list[Row], *, opened: bool) -> Row:
    sign = next((row.tail for row in rows if row.tail), None)
    return Row(styled((label, "dim")), tail=sign, children=rows, opened=opened, shy=True)


def _line(passage: Passage, lead: str, flags: Flags) -> Row:
    def text() -> Text:
        return styled((f"{lead} ", "dim"), one_line(passage.text[:300]))

    return Row(text, passage.span, tail=flags.sign(passage.span), hang=2)


def _run(run: Sequence[Passage], flags: Flags) -> Row:
    rows = [_line(record, _day(record), flags) for record in run]
    if len(run) == 1:
        return rows[0]
    days = "…".join(dict.fromkeys((_day(run[0]), _day(run[-1]))))
    text = _line(run[-1], f"{days} ×{len(run)}", flags).text
    return Row(text, tail=flags.sign(*(r.span for r in run)), children=rows, shy=True, hang=2)


def _day(record: Passage) -> str:
    return (record.date or "")[5:] or "?"
