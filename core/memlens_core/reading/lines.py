"""A passage with all that bears on its meaning, and no line number: the unit that is cached."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from memlens_core.model import Document, Passage, Span
from memlens_core.reading import subjects
from memlens_core.reading.declared import field_sentences
from memlens_core.reading.lexer import aligned
from memlens_core.sources.caching import per_document
from memlens_core.text import word_map
from memlens_core.text.dates import first_date

_PRONOUN = re.compile(r"\b(?:[Ss]?[Hh]e|[Hh]er|[Hh]is)\b|(?<!其)[他她]")
_UNDONE_WITHIN = 3
_DATE_ALONE = re.compile(r"[\W\d年月日]*(?:[(（].*|\w{2,3}|\w+day)?")


class Line(NamedTuple):
    path: str
    kind: str
    text: str
    context: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    subject: str = ""
    date: str | None = None
    logged: bool = False
    """Part of a day's log, which was true on its day, and not a standing statement."""
    profile: str = ""
    """`user` or `assistant`, and their name, if the line describes one of them."""
    before: str = ""
    """The line above, where a pronoun points to it."""
    undone: bool = False
    """What it reports is taken back a few lines on."""

    @property
    def is_title(self) -> bool:
        """It names a matter and asserts nothing of it."""
        named = self.kind == "field" and self.text.startswith(("name:", "title:"))
        return named or self.kind == "heading"


@cache
def _undoing() -> re.Pattern[str]:
    cues = (cue for cue, role in word_map("cues").items() if role == "undo")
    return re.compile("|".join(map(re.escape, cues)))


@lru_cache(maxsize=4096)
def _is_day(title: str) -> bool:
    return bool(first_date(title) and _DATE_ALONE.fullmatch(title))


@per_document
def lines_of(document: Document) -> dict[Line, list[Span]]:
    """Every line that can assert something, with the places where it stands."""
    role, own = subjects.role_of(document.path), subjects.file_subject(document)
    profile = f"{role} {own} {subjects.other_name(document)}".strip() if role else ""
    stated = field_sentences(document)
    passages = [p for p in document.passages if p.kind not in ("code", "meta", "label")]
    undoing = {i for i, p in enumerate(passages) if p.date and _undoing().search(aligned(p.text))}
    lines: dict[Line, list[Span]] = {}
    for at, p in enumerate(passages):
        if p.superseded or p.role == "quote":
            continue
        later = undoing.intersection(range(at + 1, at + 1 + _UNDONE_WITHIN))
        line = Line(
            document.path,
            p.kind,
            stated.get(p.span, p.text),
            () if p.span in stated else p.context,
            p.columns,
            p.subject,
            p.date,
            p.role != "belief" or (p.date is not None and any(map(_is_day, p.context))),
            profile if p.subject in ("", own) else "",
            passages[at - 1].text if at and _PRONOUN.search(p.text) else "",
            any(passages[i].context == p.context for i in later),
        )
        lines.setdefault(line, []).append(p.span)
    return lines


def line_of(passage: Passage) -> Line:
    """For a passage that is in no document, such as one that was just deleted."""
    path = passage.span.path
    inherited = passage.context, passage.columns, passage.subject, passage.date
    profile = "" if passage.context[1:] else subjects.role_of(path)
    return Line(path, passage.kind, passage.text, *inherited, passage.role != "belief", profile)
