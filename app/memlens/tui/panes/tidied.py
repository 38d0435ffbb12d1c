"""What a tidying will do, or has done: in its preview, and in the replay view."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from memlens.tui.panes.diff import diff_rows
from memlens.tui.panes.hits import notice
from memlens.tui.panes.replay import findings_rows, recall_rows, section
from memlens.tui.panes.tidy import meter
from memlens.tui.row import Row
from memlens.tui.text import styled
from memlens.words import say, word
from memlens_core.values import Change, Effect, PromptLine, Tidied

_METER = 66


def preview_rows(effect: Effect) -> list[Row]:
    """What could be a loss comes before what is kept."""
    pushed = _lines("tidy.will_push", effect.pushed_out, "⊘ ", "warn")
    effects = *_meters(effect), *_test_rows(effect), *pushed
    return _walkable([*effects, *_summary(effect), *_diffs(effect)])


def _walkable(rows: Iterable[Row]) -> list[Row]:
    """The cursor stops at each, or it would jump from fold to fold, past unread lines."""
    return [replace(row, value=at, children=_walkable(row.children)) for at, row in enumerate(rows)]


def tidied_rows(replay: Tidied) -> tuple[list[Row], list[Row]]:
    """For the replay view's two panes."""
    effect = replay.effect
    memory = _walkable([*_summary(effect), *findings_rows(replay), *_diffs(effect)])
    return memory, [
        *_meters(effect),
        *_test_rows(effect),
        *_lines("tidy.pushed", effect.pushed_out, "⊘ ", "warn"),
        *_shelved(effect),
        *(
            _lines("tidy.gained", effect.gained, "+ ", "good")
            or [notice(say("tidy.none_gained")), Row("")]
        ),
        *(recall_rows(replay) if replay.before.pack.query else ()),
    ]


def _meters(effect: Effect) -> list[Row]:
    paths = [file.path for file in effect.change.files if effect.before.file(file.path)]
    return [*(Row(meter(effect, path, _METER)) for path in paths), *([Row("")] if paths else [])]


def _lines(code: str, lines: Sequence[PromptLine], sign: str, tone: str) -> list[Row]:
    rows = [Row(styled((sign, tone), line.text), line.span) for line in lines]
    return section(code, rows, count=len(lines))


def _test_rows(effect: Effect) -> list[Row]:
    if effect.untested:
        return [notice(say("tidy.untested", cause=word(effect.untested)), "warn"), Row("")]
    if not (effect.tests and (results := effect.tests[1].results)):
        return []
    before, after = effect.tests
    counts = say("tidy.tests", passed=after.passed, total=len(results), before=before.passed)
    rows = [notice(counts, "warn" if after.failed else "good")]
    for result in results:
        for failure in result.failures:
            text = failure.lines[0].text if failure.lines else ""
            why = say(
                f"proof.{'returned' if text else 'missing'}", phrase=failure.phrase, text=text
            )
            sign = "✗ ", "bad" if result in effect.broken else "dim"
            rows.append(
                Row(styled(sign, result.test.query, (f"  {why}", "dim")), wrap=True, hang=2)
            )
    return [*rows, Row("")]


def _summary(effect: Effect) -> list[Row]:
    """Where the lines go, each that goes nowhere, and each that is new."""
    moved = Counter((span.path, mark.to) for span, mark in effect.going.items() if mark.to)
    rows = [
        Row(styled((f"{source} → {to}", "good"), (f"  {say('tidy.lines', count=count)}", "dim")))
        for (source, to), count in moved.items()
    ]
    deleted = [
        Row(styled(("− ", "bad"), mark.span.to(span.line).source, (f"  {span}", "dim")), wrap=True)
        for span, mark in sorted(effect.going.items(), key=lambda item: item[0])
        if mark.fate == "delete"
    ]
    added = [Row(styled(("+ ", "good"), line.text), wrap=True, hang=2) for line in effect.added]
    return [
        *section("tidy.gone", deleted, count=len(deleted)),
        *section("tidy.kept", rows),
        *section("tidy.added", added),
    ]


def _diffs(effect: Effect) -> list[Row]:
    """Folded, since a move would show each line twice."""
    rows: list[Row] = []
    for file in reversed(effect.change.files):
        title = say("tidy.new_file", path=file.path) if file.before is None else file.path
        rows.append(Row(styled(title), children=diff_rows(Change((file,)))))
    return section("tidy.diffs", rows)[:-1]


def _shelved(effect: Effect) -> list[Row]:
    rows = [Row(styled(line.text), value=line) for line in effect.shelved]
    title = styled((say("tidy.shelved", count=len(rows)), "title"))
    return [Row(title, children=rows, wrap=True), Row("")] if rows else []
