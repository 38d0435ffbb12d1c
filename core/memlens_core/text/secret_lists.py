"""Secrets that only a line above gives away: a heading, a label or a parent bullet."""

import re
from collections.abc import Iterator
from functools import cache

from memlens_core.text.secret_words import (
    GROUPS,
    any_of,
    is_address,
    is_coined,
    is_random,
    label_pattern,
    matches_at,
    stands_in,
)

_LINE = re.compile(
    r"([ \t>]*+)(#{1,6}[ \t]+|[-*+•][ \t]+|\d{1,3}[.)、][ \t]*)?([^\r\n]*)(?:\r\n?|\n|\Z)"
)
_UNDERLINE = re.compile(r"(={3,}|-{3,})[ \t]*(?:[\r\n]|\Z)")
_FENCES = "```", "~~~"
_VALUE = re.compile(
    r"(?:(?P<name>[^:：=|]{1,60}?)[*`]{0,2}(?:[:：=→]| [-–—] |(?<=[^\0-\x7f])[ 是為为]))?[ \t*]*+"
    r"(?:[\w.@-]+ ?/ ?)?"  # a login
    rf"[`\"'“「]?(?P<value>{GROUPS}|[!#-&*-_a-{{}}~]+?)[`\"'”」]?\*{{0,2}}\.?"
    r"[ \t]*+(?:$|[(,;]| ?(?<= )[#-] |[^\0-\x7f])"
)
_CELL = re.compile(r"[^|]+")
_TITLE_LENGTH = 120
_LINES_BELOW = 60


def listed(text: str, labels: list[int]) -> Iterator[tuple[int, int, str]]:
    """The start and end of each, and its label."""
    for title in matches_at(_titles(), text, labels):
        before = text[max(title.start() - _TITLE_LENGTH, 0) : title.start()]
        start = title.start() - len(re.split("[\r\n]", before)[-1])
        if title.start() - start < _TITLE_LENGTH:
            lines = list(_below(text, start))
            for begin, end in _values(text, lines, title):
                yield begin, end, title["label"]


@cache
def _titles() -> re.Pattern[str]:
    """A label that ends its line: "Mail passwords (2026):" does, and "Password rules" does not."""
    tail = rf"(?:[ \t]?(?:{any_of('tail')})){{0,2}}"
    whose = r"(?: (?:for|of|and|&) [^\r\n:.]{1,40}|[/與与和及、][^\r\n:：。]{1,8})?"
    aside = r"(?:[*:：]{0,3} ?[(（][^()（）\r\n]{1,40}[)）])?"
    return label_pattern(rf"(?P<plural>s)?{tail}{whose}{aside}[^\w\r\n|•]{{0,8}}(?=[\r\n])")


def _below(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Where the text is of each line that the line at `start` speaks for."""
    lines = _LINE.finditer(text, start)
    title = next(lines)
    indent, marker = len(title[1]), title[2] or ""
    underline = _UNDERLINE.match(text, title.end())
    level = marker.count("#") or (1 + ("-" in underline[1]) if underline and not marker else 0)
    announced = title[3].rstrip().endswith((":", "：", "**")) or title[3].startswith("**")
    if not (level or marker or announced or len(title[3].split()) <= 3):
        return
    fenced = begun = False
    for _, line in zip(range(_LINES_BELOW), lines, strict=False):
        if line[3].startswith(_FENCES):
            fenced = not fenced
        elif not line[3].strip():
            if begun and not (level or fenced):
                return
        elif not _UNDERLINE.match(line[3]):
            depth = (line[2] or "").count("#")
            if not fenced and (
                (depth and (not level or depth <= level))
                or (not line[2] and _UNDERLINE.match(text, line.end()))
                or (marker and not level and line[2] and len(line[1]) <= indent)
            ):
                return
            begun = True
            if not depth:
                yield line.span(3)


def _values(
    text: str, lines: list[tuple[int, int]], title: re.Match[str]
) -> Iterator[tuple[int, int]]:
    columns: list[str] = []
    for start, end in lines:
        if text.startswith("|", start):
            cells = list(_CELL.finditer(text, start, end))
            named = [(name, cell.span()) for name, cell in zip(columns, cells, strict=False)][1:]
            columns = columns or [cell[0] for cell in cells]
        else:
            named, columns = [("", (start, end))], []
        for column, span in named:
            match = _VALUE.match(text, *span)
            is_label = match and not match["name"] and match["value"].endswith(":")
            if match and not is_label and not _is_public(match["name"] or column):
                alone = len(lines) == 1 and not match["name"] and match.end() == end
                if _is_secret(match["value"], title, alone and not title["plural"]):
                    yield match.span("value")


def _is_public(name: str) -> bool:
    return _public().search(name) is not None


@cache
def _public() -> re.Pattern[str]:
    return re.compile(rf"(?:{any_of('public')})\W*$", re.IGNORECASE)


def _is_secret(value: str, title: re.Match[str], alone: bool) -> bool:
    """A plain word counts only when it is all that stands below its label."""
    if len(value) < 4 or stands_in(value) or stands_in(value.split()[0]) or is_address(value):
        return False
    if title["digits"]:
        return value.isdigit()
    if title["password"]:
        numbered = any(map(str.isdigit, value)) and len(value) >= 6 and not value[0].isdigit()
        plain = (alone and value[0].isalnum()) or value.isdigit() or " " in value
        return plain or numbered or is_coined(value, 6) or is_random(value)
    return is_coined(value, 8) or is_random(value)
