"""A story as rows: the beliefs, then the records from the oldest to the newest."""

from collections.abc import Sequence

from memlens.tui.panes.flags import Flags
from memlens.tui.panes.hits import notice
from memlens.tui.row import Row
from memlens.tui.text import styled
from memlens.words import say
from memlens_core.values import Passage, Story, plain

_FEW = 6
"""A longer list starts closed, unless a line of it is flagged."""


def story_rows(story: Story, flags: Flags) -> list[Row]:
    """Flagged beliefs lead. Each count is of the whole story, also where only a part is listed."""
    ordered = sorted(story.beliefs, key=lambda belief: not flags.at([belief.span]))
    beliefs = [_line(belief, belief.span.path.rpartition("/")[2], flags) for belief in ordered]
    if left := story.belief_count - len(story.beliefs):
        beliefs.append(notice(say("ui.more", count=left)))
    records = [_run(run, flags) for run in story.runs]
    if left := story.record_count - len(story.records):
        records.insert(0, notice(say("graph.earlier", count=left)))
    parts = (
        (say("graph.beliefs", count=story.belief_count), beliefs, story.beliefs),
        (say("graph.records", count=story.record_count), records, story.records),
    )
    return [_group(label, rows, lines, flags) for label, rows, lines in parts if rows]


def _group(label: str, rows: list[Row], lines: Sequence[Passage], flags: Flags) -> Row:
    sign = flags.sign(*(line.span for line in lines))
    opened = len(rows) <= _FEW or sign is not None
    return Row(styled((label, "dim")), tail=sign, children=rows, opened=opened, shy=True)


def _line(passage: Passage, lead: str, flags: Flags) -> Row:
    text = styled((f"{lead} ", "dim"), " ".join(plain(passage.text[:300]).split()))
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
