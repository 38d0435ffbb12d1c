"""Dates come from names and text, never from a file's mtime."""

import datetime
import re

from memlens_core.text.folding import fold
from memlens_core.text.lexicon import word_map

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
