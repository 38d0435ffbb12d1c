"""Rows for memory's past: a line's story, lines that are gone, and the news."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby

from memlens.tui.panes.diff import changed_rows
from memlens.tui.panes.hits import notice, short
from memlens.tui.row import Row
from memlens.tui.text import contrasted, matched, styled
from memlens.words import say, word
from memlens_core.values import (
    Message,
    PastChange,
    PastLine,
    RemovedLine,
    UnseenChange,
    headings,
    plain,
)

_SIGNS = {
    "added": ("+ ", "good"),
    "changed": ("~ ", "warn"),
    "removed": ("− ", "bad"),
    "moved": ("→ ", "warn"),
}


def when(at: str) -> str:
    return at[:16].replace("T", " ")


def who(change: PastChange) -> str:
    if change.source == "git":
        return say("history.by_git", author=change.by)
    return say(f"history.by_{change.source}")


def story_rows(changes: Sequence[PastChange], gaps: Sequence[Message]) -> list[Row]:
    """Newest first, down to where the line began, or to where nothing more is known."""
    rows: list[Row] = []
    for change in changes:
        old, new = ([line.text.strip() for line in side] for side in (change.removed, change.added))
        kind = "moved" if change.moved else _kind(old, new)
        title = styled(
            (f"● {when(change.at)}  ", "accent"),
            (say(f"history.step_{kind}"), "title"),
            f"  {who(change)}",
            (f"  {change.id}", "dim"),
        )
        body = changed_rows(old, new) if old or new else []
        for was, now in change.moved:
            places = headings(change, was, now) if was.path == now.path else (was.span, now.span)
            body.append(notice("{} → {}".format(*places), ""))
        rows += [Row(title, wrap=True, hang=2), *map(_indented, body), Row("")]
    if not changes or changes[-1].removed or changes[-1].moved:
        rows += [notice(f"○ {say('history.first_sight')}"), Row("")]
    return [*rows, *(notice(word(gap), "warn") for gap in gaps)][: None if gaps else -1]


def _kind(old: object, new: object) -> str:
    return "added" if not old else "changed" if new else "removed"


def _indented(row: Row) -> Row:
    return replace(row, text=styled("  ", row.wording), hang=row.hang + 2)


def gone_rows(removed_lines: Sequence[RemovedLine], terms: Collection[str]) -> list[Row]:
    def row(removed_line: RemovedLine) -> Row:
        code = "history.changed_on" if removed_line.became else "history.removed_on"
        fate = say(code, date=removed_line.change.at[:10])
        return Row(
            styled(_SIGNS["removed"], matched(_text(removed_line), terms)),
            tail=styled((fate, "warn"), (f" · {removed_line.line.path.rpartition('/')[2]}", "dim")),
            hang=2,
            value=removed_line,
        )

    return list(map(row, removed_lines))


def dropped_rows(removed_lines: Sequence[RemovedLine]) -> list[Row]:
    """Under the file and the headings that they had."""

    def place(removed_line: RemovedLine) -> str:
        return " › ".join(
            (
                removed_line.line.path,
                *(removed_line.passage.context[-2:] if removed_line.passage else ()),
            )
        )

    rows: list[Row] = []
    for title, own in groupby(removed_lines, place):
        rows.append(Row(styled((plain(title), "title"))))
        rows += (Row(styled(_SIGNS["removed"], _text(f)), hang=2, value=f) for f in own)
    return rows


def _text(removed_line: RemovedLine) -> str:
    prose = (
        removed_line.passage
        if removed_line.passage and removed_line.passage.kind != "code"
        else None
    )
    return plain(prose.text) if prose else _bare(removed_line.line)


def news_summary(unseen_changes: Sequence[UnseenChange]) -> str:
    counts = Counter[str](unseen.kind for unseen in unseen_changes)
    return " · ".join(say(f"history.{k}_count", count=counts[k]) for k in _SIGNS if counts[k])


def news_rows(unseen_changes: Sequence[UnseenChange]) -> list[Row]:
    rows: list[Row] = []
    for path, own in groupby(unseen_changes, lambda unseen: unseen.line.path):
        rows += [Row(styled((path, "title"))), *map(_change_row, own)]
    return rows


def _change_row(unseen: UnseenChange) -> Row:
    text = styled(_bare(unseen.line))
    if unseen.was and unseen.now and unseen.kind == "changed":
        text = contrasted(_bare(unseen.was.line), _bare(unseen.now))[1]
    tail = styled((when(unseen.at)[5:], "dim"))
    return Row(styled(_SIGNS[unseen.kind], text), tail=tail, hang=2, value=unseen)


def unseen_rows(unseen: UnseenChange) -> list[Row]:
    """Exactly the lines that taking it back would swap."""
    was, now = unseen.was, unseen.now
    if was and unseen.kind == "moved":
        old, new = (" › ".join(p.context) if p else "" for p in (was.passage, unseen.passage))
        return changed_rows([f"{old} › {_bare(was.line)}"], [f"{new} › {_bare(was.line)}"])
    lines = [] if not was else [was.line] if now else was.whole
    return changed_rows([line.text for line in lines], [now.text] if now else [])


def unseen_place(unseen: UnseenChange) -> str:
    place = short(unseen.line.span)
    return place if unseen.now else say("history.as_it_was", place=place)


def _bare(line: PastLine) -> str:
    return plain(line.text.strip().removeprefix("- "))
