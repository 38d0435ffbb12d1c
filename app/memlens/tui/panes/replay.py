"""Did it work? The edit, the copies that are left, and what changed in the prompt."""

from collections.abc import Collection, Sequence

from memlens.tui.panes.diff import changed_rows
from memlens.tui.panes.hits import about, notice, short
from memlens.tui.row import Row
from memlens.tui.text import styled
from memlens.words import say, word
from memlens_core.values import CONFLICTS, Copy, Finding, Hunk, Replay, plain

_FEW_HUNKS, _MOST_HUNKS = 3, 100
_EXCERPT = 160


def section(code: str, rows: Sequence[Row], **params: object) -> list[Row]:
    return [notice(say(code, **params), "title"), *rows, Row("")] if rows else []


def done_rows(replay: Replay, left: Sequence[Row]) -> list[Row]:
    """What is `left` to do comes straight after the edit, which is folded if it is long."""
    history = [copy for copy in replay.copies if copy.is_history(replay.because)]
    hunks = replay.change.hunks
    edits = _edit_rows(hunks)
    if len(hunks) > _FEW_HUNKS and left:
        title = styled((say("replay.changed_lines", count=len(hunks)), "title"))
        done = [Row(title, children=edits), Row("")]
    else:
        done = section("replay.edits", edits)
    return [*done, *left, *_history_rows(history, replay.remains), *findings_rows(replay)]


def findings_rows(replay: Replay) -> list[Row]:
    """A conflict with a copy is left out, since the copy is listed. Nor is its kind cleared yet."""

    def is_with_a_copy(finding: Finding) -> bool:
        sides = finding.locations[:2] if finding.kind in CONFLICTS else ()
        return any(copy.span.overlaps(side) for copy in replay.copies for side in sides)

    moved = {finding.kind for finding in replay.raised if is_with_a_copy(finding)}
    cleared: dict[str, dict[str, None]] = {}
    for finding in replay.cleared:
        if finding.kind not in moved:
            cleared.setdefault(finding.kind, {})[short(finding.locations[0])] = None
    rows = [
        Row(styled(_lead("ui.cleared", kind, "good"), (", ".join(places), "dim")))
        for kind, places in cleared.items()
    ]
    rows += [
        Row(styled(_lead("ui.raised", f.kind, "warn"), word(f.message)), wrap=True, hang=2)
        for f in replay.raised
        if not is_with_a_copy(f)
    ]
    return section("ui.findings", rows)


def _edit_rows(hunks: Sequence[Hunk]) -> list[Row]:
    """The same edit in several places is shown once."""
    places: dict[tuple[tuple[str, ...], ...], list[Hunk]] = {}
    for hunk in hunks[:_MOST_HUNKS]:
        places.setdefault((hunk.old, hunk.new), []).append(hunk)
    rows: list[Row] = []
    for (old, new), same in places.items():
        title = styled((", ".join(str(hunk.span) for hunk in same), "dim"))
        rows += [Row(title, same[0].span, wrap=True), *changed_rows(list(old), list(new))]
    return rows


def _history_rows(history: Sequence[Copy], recalled: Collection[Copy]) -> list[Row]:
    """Folded away: it was true on its day, or it is what somebody said."""
    if not history:
        return []
    lines = [
        Row(
            styled(plain(copy.passage.text[:_EXCERPT])),
            copy.span,
            note=styled((f"{short(copy.span)} · {about(copy.passage)}", "dim")),
            tail=styled((say("replay.in_prompt"), "warn")) if copy in recalled else None,
            value=copy,
        )
        for copy in history
    ]
    dates = sorted(copy.passage.date for copy in history if copy.passage.date)
    title = say("replay.history", count=len(history))
    latest = f"  {say('replay.latest', date=dates[-1])}" if dates else ""
    return [Row(styled((title, "title"), (latest, "dim")), children=lines), Row("")]


def _lead(code: str, kind: str, tone: str) -> tuple[str, str]:
    return f"{say(code)} {say(f'ui.kind_{kind}')}: ", tone


def recall_rows(replay: Replay) -> list[Row]:
    plans = [side.plan and word(side.plan) for side in (replay.before, replay.after)]
    plan = changed_rows(*([summary] if summary else [] for summary in plans))
    plan = plan if plans[0] != plans[1] else []
    same = [notice(say("ui.plan_same", plan=plans[0]))] if plans[0] and not plan else []
    if not replay.before.pack.query and not replay.before.prompt.loaded:
        return [*section("ui.pane_plan", plan + same), notice(say("replay.needs_query"))]
    remains = [
        Row(
            styled(plain(copy.passage.text[:300]), (f"  {short(copy.span)}", "dim")),
            copy.span,
            wrap=True,
            hang=2,
        )
        for copy in replay.remains
    ]
    prompt = _prompt_diff(replay)
    return [
        *section("replay.remains", remains, count=len(remains)),
        *section("ui.pane_plan", plan),
        *section("replay.prompt_diff", prompt or [notice(say("cli.prompt_same"))]),
        *section("ui.pane_plan", same),
    ]


def _prompt_diff(replay: Replay) -> list[Row]:
    rows: list[Row] = []
    for part in replay.differences:
        label = say("replay.loaded_file", path=part.path) if part.path else say("replay.recalled")
        rows += [Row(styled((label, "dim"))), *changed_rows(part.gone, part.come)]
    return rows
