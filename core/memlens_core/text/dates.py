"""The one grammar of dates. They come from names and text, never from a file's mtime."""

import contextlib
import datetime
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from memlens_core.text.folding import fold
from memlens_core.text.lexicon import word_list, word_map
from memlens_core.text.numerals import SMALL, either, number

_ROC = 1911
_NEAR_DAYS = 270
_YEAR = r"(?:19|20)\d\d"
_MONTH = r"(?:1[0-2]|0?[1-9])"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_NTH = r"(?:st|nd|rd|th)?"
_HAS_YEAR = re.compile(r"19\d\d|20\d\d|1[0-4]\d(?: ?年|/)|民[国國]")
_IN_FIGURES = (
    rf"(?<!\d)(?P<y0>{_YEAR})(?: ?[-/._年] ?(?P<m0>{_MONTH}) ?[-/._月] ?(?P<d0>{_DAY})"
    r"|(?P<m1>0[1-9]|1[0-2])(?P<d1>[0-3]\d))(?!\d)(?: ?[日号])?"
)


class Date(NamedTuple):
    """A date as written, where it stands in the text. Any part may be left unsaid."""

    year: int | None
    month: int | None
    day: int | None
    start: int
    end: int
    reversible: bool = False
    """`3/4` is read month first, and may be the other way round."""

    def days(self, written: str | None = None) -> list[datetime.date]:
        """The days that it may mean, likeliest first. A missing year is near the day of writing."""
        if not self.month or not self.day:
            return []
        near = datetime.date.fromisoformat(written) if written and not self.year else None
        years = range(near.year - 1, near.year + 2) if near else filter(None, [self.year])
        orders = [(self.month, self.day), (self.day, self.month)][: 1 + self.reversible]
        found = []
        for year in years:
            for month, day in orders:
                with contextlib.suppress(ValueError):
                    found.append(datetime.date(year, month, day))
        if not near:
            return found
        found.sort(key=lambda day: abs(day - near))
        return [day for day in found if abs((day - near).days) <= _NEAR_DAYS]


class Weekday(NamedTuple):
    number: int
    """From 1 for Monday."""
    start: int
    end: int


@cache
def _grammar(in_words: bool = True) -> re.Pattern[str]:
    """A group is named for its part: y a year, r a year of the Republic of China, m and d."""
    if not in_words:
        return re.compile(_IN_FIGURES)
    name = rf"(?:{either(word_map('months'))})(?![a-z])"
    year = rf"{_YEAR}(?!\d|[-/.]\d)"
    forms = (
        _IN_FIGURES,
        rf"(?:民国 ?|(?<![\d/.]))(?P<r2>1[0-4]\d)/(?P<m2>{_MONTH})/(?P<d2>{_DAY})(?![\d/])",
        rf"(?<!\d)(?:(?:(?P<y3>{_YEAR})|(?:民国 ?|(?=1[0-4]\d))(?P<r3>\d\d\d?)) ?年 ?)?"
        rf"(?P<m3>{_MONTH}|十[一二]?|[一二三四五六七八九]) ?月"
        rf"(?: ?(?P<d3>{SMALL})(?: ?[日号]|(?<=\d)(?![\d:%个次天])))?",
        rf"(?<!\d)(?:(?P<y4>{_YEAR})|民国 ?(?P<r4>\d\d\d?|[零一二三四五六七八九十百]{{2,5}})) ?年",
        rf"(?<![a-z\d])(?:(?P<m5>{name})\.? (?P<d5>{_DAY}){_NTH}(?![a-z\d%]|[:.]\d)"
        rf"(?:,? (?P<y5>{year}))?"
        rf"|(?<![:.])(?P<d6>{_DAY}){_NTH} (?:of )?(?!may (?:be|not|have)\b)(?P<m6>{name})"
        rf"(?! {_DAY}(?![\d:]))(?:,? (?P<y6>{year}))?"
        rf"|(?P<m7>{name}),? (?P<y7>{year})"
        rf"|(?<![/.])(?:(?P<m8>{_MONTH})/(?P<d8>{_DAY})|(?!24/7)(?P<d9>{_DAY})/(?P<m9>{_MONTH}))"
        rf"(?:/(?P<y8>{_YEAR}))?(?![\d/]|[:.]\d)"
        rf"|(?P<ya>{_YEAR})[-/](?P<ma>0[1-9]|1[0-2])(?![-/]?\d))",
    )
    return re.compile(rf"(?=[\d民一二三四五六七八九十]|(?<![a-z])[adfjmnos])(?:{'|'.join(forms)})")


def _date(match: re.Match[str]) -> Date:
    parts = {
        name[0]: int(number(word_map("months")[text] if text[0] in "adfjmnos" else text))
        for name, text in match.groupdict().items()
        if text
    }
    year = parts["r"] + _ROC if "r" in parts else parts.get("y")
    month, day = parts.get("m"), parts.get("d")
    reversible = bool(match.groupdict().get("m8")) and day != month and parts["d"] <= 12
    return Date(year, month, day, *match.span(), reversible)


def dates(folded: str) -> Iterator[Date]:
    """Every day, month and year that the text names."""
    return map(_date, _grammar().finditer(folded))


@cache
def _weekdays(beside_date: bool) -> re.Pattern[str]:
    left_out = "weekly" if beside_date else "dated"
    names = [name for name, label in word_map("day_names").items() if left_out not in label]
    latin, other = either(filter(str.isascii, names)), either(n for n in names if not n.isascii())
    return re.compile(rf"(?<![a-z])(?:{latin})(?![a-z])|(?:{other})(?![次天])")


def weekdays(folded: str, *, beside_date: bool = False) -> Iterator[Weekday]:
    """`sun` and `(一)` name a day only beside a date, where `Mondays` does not."""
    for match in _weekdays(beside_date).finditer(folded):
        yield Weekday(int(word_map("day_names")[match[0]][0]), *match.span())


def _whole_dates(text: str) -> Iterator[tuple[str, str, str]]:
    """Each real day with its year, in ISO form, between the folded text before and after it."""
    if not _HAS_YEAR.search(text):
        return
    folded = fold(text)
    # Nearly all are in figures, and a short-lived process then need not compile the rest.
    in_words = bool(_HAS_YEAR.search(_grammar(False).sub("", folded)))
    for date in map(_date, _grammar(in_words).finditer(folded)):
        if days := date.days():
            yield folded[: date.start], days[0].isoformat(), folded[date.end :]


def first_date(text: str) -> str | None:
    """The first real year-month-day date in the text, in ISO form."""
    return next((day for _, day, _ in _whole_dates(text)), None)


@lru_cache(maxsize=4096)
def is_day(title: str) -> bool:
    """Whether a heading opens one day's entry in a log."""
    return any(not before.strip("#*_[【(📅 ") for before, _, _ in _whole_dates(title))


def stamp(text: str) -> str | None:
    """When a line says that it was written: `(2026-03-02)`, or `updated 2026-03-02`."""
    for before, day, after in _whole_dates(text) if "20" in text or "民" in text else ():
        before = before.rstrip("*_`: ")
        bracketed = before.endswith(("(", "[", "【")) and after.startswith((")", "]", "】", ","))
        if bracketed or before.endswith(tuple(word_list("stamps"))):
            return day
    return None


def period(text: str) -> tuple[int | None, int | None, int | None]:
    """The year, month and day that a question names, each None if it does not."""
    folded, months = fold(text), word_map("months")
    named = re.search(rf"(?<!\d){_YEAR}(?!\d)", folded)
    year = int(named[0]) if named else None
    names = [word for word in re.findall("[a-z]+", folded) if word in months]
    if not (names or "月" in folded or "/" in folded or _HAS_YEAR.search(folded)):
        return None, None, None
    if found := max(dates(folded), key=lambda date: sum(map(bool, date[:3])), default=None):
        return found.year or year, found.month, found.day
    # "may" and "march" are ordinary words too, so ask for a year or "in" beside them.
    month = next((name for name in names if year or f"in {name}" in folded), None)
    return year, int(months[month]) if month else None, None
