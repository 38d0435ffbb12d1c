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
from memlens_core.values import Former, Message, PastChange, PastLine, Tiding, headings, plain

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


def gone_rows(formers: Sequence[Former], terms: Collection[str]) -> list[Row]:
    def row(former: Former) -> Row:
        code = "history.changed_on" if former.became else "history.removed_on"
        fate = say(code, date=former.change.at[:10])
        return Row(
            styled(_SIGNS["removed"], matched(_text(former), terms)),
            tail=styled((fate, "warn"), (f" · {former.line.path.rpartition('/')[2]}", "dim")),
            hang=2,
            value=former,
        )

    return list(map(row, formers))


def dropped_rows(formers: Sequence[Former]) -> list[Row]:
    """Under the file and the headings that they had."""

    def place(former: Former) -> str:
        return " › ".join(
            (former.line.path, *(former.passage.context[-2:] if former.passage else ()))
        )

    rows: list[Row] = []
    for title, own in groupby(formers, place):
        rows.append(Row(styled((plain(title), "title"))))
        rows += (Row(styled(_SIGNS["removed"], _text(f)), hang=2, value=f) for f in own)
    return rows


def _text(former: Former) -> str:
    prose = former.passage if former.passage and former.passage.kind != "code" else None
    return plain(prose.text) if prose else _bare(former.line)


def news_summary(tidings: Sequence[Tiding]) -> str:
    counts = Counter[str](tiding.kind for tiding in tidings)
    return " · ".join(say(f"history.{k}_count", count=counts[k]) for k in _SIGNS if counts[k])


def news_rows(tidings: Sequence[Tiding]) -> list[Row]:
    rows: list[Row] = []
    for path, own in groupby(tidings, lambda tiding: tiding.line.path):
        rows += [Row(styled((path, "title"))), *map(_tiding_row, own)]
    return rows


def _tiding_row(tiding: Tiding) -> Row:
    text = styled(_bare(tiding.line))
    if tiding.was and tiding.now and tiding.kind == "changed":
        text = contrasted(_bare(tiding.was.line), _bare(tiding.now))[1]
    tail = styled((when(tiding.at)[5:], "dim"))
    return Row(styled(_SIGNS[tiding.kind], text), tail=tail, hang=2, value=tiding)


def tiding_rows(tiding: Tiding) -> list[Row]:
    """Exactly the lines that taking it back would swap."""
    was, now = tiding.was, tiding.now
    if was and tiding.kind == "moved":
        old, new = (" › ".join(p.context) if p else "" for p in (was.passage, tiding.passage))
        return changed_rows([f"{old} › {_bare(was.line)}"], [f"{new} › {_bare(was.line)}"])
    lines = [] if not was else [was.line] if now else was.whole
    return changed_rows([line.text for line in lines], [now.text] if now else [])


def tiding_place(tiding: Tiding) -> str:
    place = short(tiding.line.span)
    return place if tiding.now else say("history.as_it_was", place=place)


def _bare(line: PastLine) -> str:
    return plain(line.text.strip().removeprefix("- "))
