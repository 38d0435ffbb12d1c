"""Rows for a proposal: each edit with its box, its heading, its reason and its word diff."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

from rapidfuzz.distance import Postfix, Prefix

from memlens.tui.panes.flags import SIGNS
from memlens.tui.panes.history import dropped_rows
from memlens.tui.panes.hits import about, short
from memlens.tui.row import Row
from memlens.tui.text import contrasted, styled
from memlens.words import say, word
from memlens_core.values import Age, Finding, Proposal, ProposedEdit, RemovedLine, Span, plain

_AROUND, _EXCERPT = 70, 200
_RELATED = ("review.related", "locate.related", "locate.may_disagree")
Mask = Callable[[str], str]


def proposal_rows(
    proposal: Proposal,
    dropped: Mapping[Finding, Sequence[RemovedLine]],
    ages: Mapping[Span, Age],
    mask: Mask,
) -> list[Row]:
    """The lines of the fact first, and then each finding with its own."""
    loose = [edit for edit in proposal.edits if not edit.finding]
    related = [e for e in loose if e.reason.code in _RELATED and e.new is None]
    rows: list[Row] = []
    for code, edits in ("to_change", [e for e in loose if e not in related]), ("to_look", related):
        if edits:
            rows += [_title(say(f"review.{code}", count=len(edits)), "title")]
            rows += [*(row for edit in edits for row in _edit_rows(edit, None, mask)), Row("")]
    for finding, own in groupby((e for e in proposal.edits if e.finding), lambda e: e.finding):
        assert finding
        kind = f"{SIGNS[finding.severity]} {say(f'ui.kind_{finding.kind}')}: "
        rows.append(
            _title(kind + word(finding.message), "bad" if finding.severity == "error" else "warn")
        )
        rows += [row for e in own for row in _edit_rows(e, ages.get(e.span), mask)]
        rows += [*dropped_rows(dropped.get(finding, ())), Row("")]
    return rows


def _title(text: str, tone: str) -> Row:
    return Row(styled((text, tone)), wrap=True, hang=2)


def _edit_rows(edit: ProposedEdit, age: Age | None, mask: Mask) -> list[Row]:
    box = " ✎  " if edit.new is None else "[x] " if edit.ticked else "[ ] "
    when = say(f"ui.age_{age.source}", date=age.date) if age and age.source != "text" else None
    note = f"  {about(edit.passage, when)} · {word(edit.reason)}"
    title = styled(box, (short(edit.span), "warn"), (note, "dim"))
    # Masked before they are cut, since half a secret is not recognised.
    old, new = (mask(text).strip().removeprefix("- ") for text in (edit.old, edit.new or ""))
    if edit.adds:
        lines = [
            styled(("  + ", "good"), (line, "good"))
            for line in mask(edit.new or "").strip().split("\n")
        ]
    elif not new:
        going = (f"  → {say('replay.deleted')}", "dim") if edit.new == "" else ""
        shown = plain(old[:_EXCERPT]) + "…" * (len(old) > _EXCERPT)
        lines = [styled("    ", (shown, "bad" if edit.ticked else ""), going)]
    else:
        was, now = contrasted(*_around_the_change(old, new))
        lines = [styled("    ", was), styled(("  → ", "dim"), now)]
    rows = (Row(line, wrap=True, hang=4) for line in lines)
    return [Row(title, edit.span, wrap=True, hang=4, value=edit), *rows]


def _around_the_change(old: str, new: str) -> tuple[str, str]:
    """A long line without most of what stays as it is."""
    start = Prefix.similarity(old, new)
    end = Postfix.similarity(old[start:], new[start:])
    start, end = max(start - _AROUND, 0), max(end - _AROUND, 0)
    was, now = ("…" * bool(start) + t[start : len(t) - end] + "…" * bool(end) for t in (old, new))
    return was, now
