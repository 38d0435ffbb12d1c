"""Did it work? The verdict first, then the evidence."""

from collections.abc import Collection, Sequence

from memlens.tui.panes.diff import changed_rows
from memlens.tui.panes.flags import CONFLICTS
from memlens.tui.panes.hits import notice, short
from memlens.tui.row import Row
from memlens.tui.text import contrasted, styled
from memlens.words import say, word
from memlens_core.values import Copy, Finding, Prompt, Replay, blocks


def section(code: str, rows: Sequence[Row], **params: object) -> list[Row]:
    return [notice(say(code, **params), "title"), *rows, Row("")] if rows else []


def verdict(replay: Replay) -> tuple[str, str]:
    """A sentence, and its tone."""
    hunks = replay.change.hunks
    disputed = [
        finding
        for finding in replay.after.findings
        if finding.kind in CONFLICTS
        and any(hunk.span.overlaps(span) for hunk in hunks for span in finding.locations)
    ]
    if replay.undone:
        return say("ui.verdict_undone"), "good"
    if replay.copies:
        return say("ui.verdict_survives", count=len(replay.copies)), "warn"
    if disputed or any(finding.severity == "error" for finding in replay.raised):
        return say("ui.verdict_raised"), "warn"
    if not replay.before.pack.query:
        return say("ui.verdict_saved"), "good"
    if replay.before.prompt.whole == replay.after.prompt.whole:
        return say("ui.verdict_same"), "good"
    removed = any(line.strip() not in "\n".join(hunk.new) for hunk in hunks for line in hunk.old)
    return say("ui.verdict_fixed" if removed else "ui.verdict_added"), "good"


def memory_rows(overall: Replay, skipped: Collection[Copy]) -> list[Row]:
    """The edits, from the first to the last of its copies, and what is left to do."""
    said: list[Row] = []
    for hunk in overall.change.hunks:
        said += [Row(styled((str(hunk.span), "dim")), hunk.span)]
        said += changed_rows(list(hunk.old), list(hunk.new))
    findings = [_finding_row(f, "ui.cleared", "good") for f in overall.cleared]
    findings += [_finding_row(f, "ui.raised", "warn") for f in overall.raised]
    copies = [row for copy in overall.copies for row in _copy_rows(copy, copy not in skipped)]
    return [
        *section("ui.said", said),
        *section("ui.copies", copies, count=len(overall.copies)),
        *section("ui.findings", findings),
    ]


def _copy_rows(copy: Copy, chosen: bool) -> list[Row]:
    if copy.suggestion is None:
        title = styled(" ✎  ", (str(copy.span), "warn"), (f"  {say('ui.by_hand')}", "dim"))
        lines = [styled("    ", copy.source.strip().removeprefix("- "))]
    else:
        title = styled("[x] " if chosen else "[ ] ", (str(copy.span), "warn"))
        old, new = contrasted(
            *(t.strip().removeprefix("- ") for t in (copy.source, copy.suggestion))
        )
        lines = [styled("    ", old), styled(("  → ", "dim"), new)]
    return [Row(title, copy.span, value=copy), *(Row(line, wrap=True, hang=4) for line in lines)]


def _finding_row(finding: Finding, code: str, tone: str) -> Row:
    lead = f"{say(code)} {say(f'ui.kind_{finding.kind}')}: "
    return Row(styled((lead, tone), word(finding.message)), wrap=True, hang=2)


def recall_rows(overall: Replay) -> list[Row]:
    plans = [side.plan and word(side.plan.summary) for side in (overall.before, overall.after)]
    plan = changed_rows(*([summary] if summary else [] for summary in plans))
    plan = plan if plans[0] != plans[1] else []
    same = [notice(say("ui.plan_same", plan=plans[0]))] if plans[0] and not plan else []
    if not overall.before.pack.query and not overall.before.prompt.loaded:
        return [*section("ui.pane_plan", plan + same), notice(say("ui.replay_needs_query"))]
    hits = [
        Row(styled((sign, tone), hit.passage.text[:300]), tail=styled((short(hit.span), "dim")))
        for sign, tone, group in (("− ", "bad", overall.lost), ("+ ", "good", overall.gained))
        for hit in group
    ]
    prompt = _prompt_diff(overall.before.prompt, overall.after.prompt)
    return [
        *section("ui.pane_plan", plan),
        *section("ui.prompt_diff", prompt or [notice(say("cli.prompt_same"))]),
        *section("ui.hits", hits),
        *section("ui.pane_plan", same),
    ]


def _prompt_diff(before: Prompt, after: Prompt) -> list[Row]:
    """Lines that only changed places are left out."""

    def parts(prompt: Prompt) -> dict[str, list[str]]:
        files = {say("ui.loaded_file", path=file.path): file.lines for file in prompt.loaded}
        return {k: [line.text for line in lines] for k, lines in (prompt.blocks | files).items()}

    old, new = parts(before), parts(after)
    rows: list[Row] = []
    for label in old | new:
        left, right = old.get(label, []), new.get(label, [])
        runs = blocks(left, right)
        gone = [line for a, b, _, _ in runs for line in left[a:b]]
        come = [line for _, _, c, d in runs for line in right[c:d]]
        changes = changed_rows(
            [x for x in gone if x not in come], [x for x in come if x not in gone]
        )
        rows += [Row(styled((label, "dim"))), *changes] if changes else []
    return rows
