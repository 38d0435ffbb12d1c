"""The outline of the always-loaded files, with what is marked in them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from memlens.tui.panes.flags import TONES, Flags
from memlens.tui.row import Row
from memlens.tui.text import shortened, styled
from memlens.words import say
from memlens_core.values import Anchor, Effect, Mark, Part, Removable, Span, Survey, plain

_BAR = 9
_FATE = 32
_EXCERPT = 300


@dataclass(frozen=True, slots=True)
class Stretch:
    """The lines that a row stands for. It is the same row, whatever becomes of them."""

    identity: tuple[object, ...]
    spans: Sequence[Anchor] = field(compare=False)
    is_group: bool = False
    """Of suggestions, from any of the files."""


def fate_of(mark: Mark) -> tuple[str, str]:
    """In words, with their tone."""
    if mark.fate == "move":
        return f"→ {mark.to.rpartition('/')[2]}", "good"
    return (
        (say("tidy.archived"), "accent") if mark.fate == "archive" else (say("tidy.deleted"), "bad")
    )


class Outline:
    def __init__(self, survey: Survey, effect: Effect, *, roomy: bool) -> None:
        """If it is `roomy`, subsections show from the start."""
        self._survey, self._effect, self._roomy = survey, effect, roomy
        self._flags = Flags(survey.findings)
        self._dated = any(file.date for file in survey.files)
        self._spares = {(s.span.path, s.span.line): s for s in survey.removables}
        # The outline shows the files as they are, and the cut as the marks would leave it.
        cut = {line.text for line in effect.after.cut}
        pushed = {line.text for line in effect.pushed_out}
        self._cut = {line.span for line in effect.before.cut if line.text in cut}
        self._cut |= {line.span for line in effect.before.whole if line.text in pushed}

    def rows(self) -> list[Row]:
        files = [self._file(file, not at) for at, file in enumerate(self._survey.files)]
        return [*self._suggestions(), *files]

    def source(self, span: Anchor, reach: int) -> list[Row]:
        """The lines as written, each with its fate."""
        start = max(span.line - reach, 0)
        lines = span.file_lines(start, span.line + reach)
        digits, rows = len(str(start + len(lines))), []
        for number, text in enumerate(lines, start + 1):
            line = span.to(number)
            mark = self._effect.going.get(line)
            tone = "bad" if mark and mark.fate == "delete" else "dim" if mark else ""
            sign = (fate_of(mark)[0][0], fate_of(mark)[1]) if mark else " "
            written = styled((f"{number:>{digits}} ", "dim"), sign, " ", (text[:_EXCERPT], tone))
            rows.append(Row(written, line, tail=styled(*self._signs([line])) or None))
        return rows

    def _suggestions(self) -> list[Row]:
        removables, groups = self._survey.removables, []
        for reason in dict.fromkeys(removable.reason for removable in removables):
            own = [removable for removable in removables if removable.reason == reason]
            title = styled(say(f"tidy.reason_{reason}"), (f"  {len(own)}", "dim"))
            groups.append(self._group(title, reason, own, list(map(self._spare, own))))
        title = styled((say("tidy.suggested"), "title"), (f"  {len(removables)}", "dim"))
        return [self._group(title, "", removables, groups)] if removables else []

    def _group(
        self, title: Text, name: str, removables: Sequence[Removable], rows: list[Row]
    ) -> Row:
        spans = [removable.span for removable in removables]
        tail = self._fate(spans) or styled((say("tidy.take_hint"), "dim"))
        return Row(
            title,
            tail=tail,
            children=rows,
            opened=not name,
            value=Stretch((name,), spans, is_group=True),
        )

    def _spare(self, removable: Removable) -> Row:
        span = removable.span
        text = styled(plain(span.source[:_EXCERPT].strip()), (f"  {span}", "dim"))
        tail = self._fate([span]) or styled((say(f"tidy.would_{removable.fate}"), "dim"))
        return Row(text, tail=tail, value=Stretch((span,), [span]))

    def _file(self, part: Part, first: bool) -> Row:
        file = self._effect.after.file(part.span.path)
        limit = f" / {file.limit:,}" if file and file.limit else ""
        tone = "bad" if file in self._effect.after.over else "dim"
        size = f"{file.used if file else 0:,}{limit}", tone
        largest = max((child.size for child in part.children), default=1)
        return Row(
            styled((part.text, "title")),
            tail=styled(*self._signs([part.span]), " ", size),
            children=[self._part(child, largest) for child in part.children],
            opened=first,
            value=Stretch(part.identity, [part.span]),
        )

    def _part(self, part: Part, largest: int) -> Row:
        span = part.span
        tone = "dim" if span.to(span.line) in self._effect.going else ""
        removable = None if part.is_section else self._spares.get((span.path, span.line))
        bar = "▆" * -(-_BAR * part.size // largest) if part.is_section else ""
        last = (say(f"tidy.one_{removable.reason}"), "warn") if removable else (bar, "accent")
        marked = sum(line in self._effect.going for line in _lines([span]))
        tail = self._fate([span]) or styled(
            (f"−{marked}" if marked else "", "good"),
            *self._signs([span]),
            (f" {part.date or '':>10}" if self._dated else "", "dim"),
            (f" {part.size:>6,} ", "dim"),
            (set_cell_size(last[0], _BAR), last[1]),
        )
        return Row(
            styled((plain(part.text[:_EXCERPT]), tone)),
            span.to(span.line),
            tail=tail,
            children=[self._part(child, largest) for child in part.children],
            opened=self._roomy and all(child.is_section for child in part.children),
            value=Stretch(part.identity, [span]),
        )

    def _fate(self, spans: Sequence[Anchor]) -> Text:
        """The fates of these lines, if they all go."""
        going = self._effect.going
        marks = [going[line] for line in _lines(spans) if line in going]
        whole = all(span.to(span.line) in going for span in spans)
        # The heading of a moved section may stay, for the pointer.
        if not (whole or (all(mark.span in spans for mark in marks) and len(spans) == 1)):
            return Text()
        fates = dict.fromkeys(map(fate_of, marks))
        return shortened(styled(*((f" {text}", tone) for text, tone in fates)), _FATE)

    def _signs(self, spans: Sequence[Anchor]) -> list[tuple[str, str]]:
        findings = list(dict.fromkeys(self._flags.at(spans)))
        signs = [(f" ⚠{len(findings)}", TONES[findings[0].severity])] if findings else []
        staying = (line for line in _lines(spans) if line not in self._effect.going)
        if not self._cut.isdisjoint(staying):
            signs.append((" ⊘", "warn"))
        return signs


def _lines(spans: Sequence[Span]) -> list[Span]:
    return [Span.at(s.path, n) for s in spans for n in range(s.line, s.end_line + 1)]


def meter(effect: Effect, path: str, width: int) -> Text:
    """A bar of the file's size before the marks: what loads, what is over, and what they free."""
    before, after = effect.before.file(path), effect.after.file(path)
    if not (file := after or before):
        return styled(path)
    used, was = after.used if after else 0, before.used if before else 0
    # A host with two limits measures in the nearer one, which may have changed.
    was = was if before and before.unit == file.unit else used
    sizes = f"{was:,} → {used:,}" if was != used else f"{used:,}"
    limit = f" / {file.limit:,}" if file.limit is not None else ""
    figures = f"  {sizes}{limit} {say(f'why.unit_{file.unit}')}"
    room = max(width - cell_len(path) - cell_len(figures) - 3, 10)
    scale = room / max(was, used, file.limit or 0, 1)
    mark, full = round((file.limit or 0) * scale), round(used * scale)
    if file.limit is None:
        bar = [("█" * full, "accent"), ("░" * (room - full), "dim")]
    else:
        full = max(full, mark + 1) if used > file.limit else full
        under, over = min(full, mark), max(full - mark, 0)
        bar = [("█" * under, "warn" if over else "good"), ("░" * (mark - under), "dim"), ("┃", "")]
        bar += [("█" * over, "bad"), ("░" * (room - mark - over), "dim")]
    return styled((path, "title"), "  ", *bar, figures)


def meter_rows(effect: Effect, path: str, width: int) -> list[Row]:
    after, file = effect.after, effect.after.file(path)
    if cut := sum(1 for line in after.cut if line.span and line.span.path == path):
        state = say("tidy.never_load", count=cut), "warn"
    elif file in after.over:
        state = say("tidy.over"), "warn"
    else:
        state = say("tidy.all_load"), "good"
    fates = Counter(mark.fate for mark in effect.going.values())
    notes = [say(f"tidy.to_{fate}", count=count) for fate, count in fates.items()]
    if after.total and after.total[0] > after.total[1] / 2:  # far from the limit, it is no news
        notes.append(say("tidy.total", used=f"{after.total[0]:,}", limit=f"{after.total[1]:,}"))
    return [
        Row(meter(effect, path, width)),
        Row(styled(state, *((f"  · {note}", "dim") for note in notes))),
    ]
