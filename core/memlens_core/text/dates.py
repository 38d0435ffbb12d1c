"""Dates come from names and text, never from a file's mtime."""

import datetime
import re

from memlens_core.text.folding import fold
from memlens_core.text.lexicon import word_list, word_map

_DATE = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(?: ?[-/._年] ?(\d\d?) ?[-/._月] ?(\d\d?)|(\d\d)(\d\d))(?!\d)"
)
_MONTH = re.compile(r"\b(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?)?([a-z]{3,9})\b(?: (\d\d?)(?!\d))?")


def first_date(text: str) -> str | None:
    """The first real year-month-day date in the text, in ISO form."""
    for match in _DATE.finditer(text):
        year, month, day = (int(part) for part in match.groups() if part)
        try:
            return datetime.date(year, month, day).isoformat()
        except ValueError:
            continue
    return None


def is_day(title: str) -> bool:
    """Whether a heading opens one day's entry in a log."""
    opening = _DATE.match(title.lstrip("#*_[【(（📅 "))
    return bool(opening and first_date(opening[0]))


def stamp(text: str) -> str | None:
    """When a line says that it was written: `(2026-03-02)`, or `updated 2026-03-02`."""
    for match in _DATE.finditer(text) if "20" in text else ():
        before, after = fold(text[: match.start()]).rstrip("*_`: "), fold(text[match.end() :])
        bracketed = before.endswith(("(", "[", "【")) and after.startswith((")", "]", "】", ","))
        if bracketed or before.endswith(tuple(word_list("stamps"))):
            return first_date(match[0])
    return None


def period(text: str) -> tuple[int | None, int | None, int | None]:
    """The year, month and day that a question names, each None if it does not."""
    if date := first_date(text):
        year, month, day = map(int, date.split("-"))
        return year, month, day
    folded = fold(text)
    named = re.search(r"(?<!\d)(?:19|20)\d\d(?!\d)", folded)
    in_year = int(named[0]) if named else None
    if chinese := re.search(r"(?<!\d)(\d\d?) ?月 ?(?:(\d\d?) ?[日号])?", folded):
        return in_year, int(chinese[1]), int(chinese[2]) if chinese[2] else None
    months = word_map("months")
    for match in _MONTH.finditer(folded):
        before, name, after = match.groups()
        # "may" and "march" are ordinary words too, so ask for a number or "in" beside them.
        if name in months and (before or after or in_year or f"in {name}" in folded):
            return in_year, int(months[name]), int(before or after) if before or after else None
    return in_year, None, None
