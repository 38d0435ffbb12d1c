"""Rows for what a change does to the files."""

from memlens.tui.row import Row
from memlens.tui.text import contrasted, styled
from memlens_core.values import Change, likest

_MOST_LINES = 200
_PIECE = 700
"""The characters that a row is sure to show whole."""


def changed_rows(old: list[str], new: list[str]) -> list[Row]:
    """Each old line is set against the new one most like it, if any is."""
    old, new = old[:_MOST_LINES], new[:_MOST_LINES]
    if all(line.startswith("- ") for line in old + new):  # beside a minus sign, bullets confuse
        old, new = [line[2:] for line in old], [line[2:] for line in new]
    gone = [("− ", "bad", contrasted(line, _likest(line, new))[0]) for line in old]
    come = [("+ ", "good", contrasted(_likest(line, old), line)[1]) for line in new]
    return [Row(styled((sign, tone), text), wrap=True, hang=2) for sign, tone, text in gone + come]


def _likest(line: str, others: list[str]) -> str:
    return next((others[at] for at in likest(line, others, 45)), "")


def every_line(change: Change) -> list[Row]:
    """With nothing left out, however long."""
    tones = {"+": "good", "-": "bad"}
    lines = change.diff.split("\n")[:-1]
    pieces = ((line, at) for line in lines for at in range(0, len(line), _PIECE))
    return [
        Row(styled((line[at : at + _PIECE], tones.get(line[0], "dim"))), wrap=True, hang=1)
        for line, at in pieces
    ]


def diff_rows(change: Change) -> list[Row]:
    rows: list[Row] = []
    for hunk in change.hunks[:_MOST_LINES]:
        rows.append(Row(styled((str(hunk.span), "dim"))))
        rows += changed_rows(list(hunk.old), list(hunk.new))
    return rows
