"""`date`: a weekday that the date beside it contradicts."""

import contextlib
import datetime
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from memlens_core.index import Index
from memlens_core.model import Document, Finding, Message, Passage, finding_id
from memlens_core.sources.caching import per_document
from memlens_core.text import fold, plain, word_map

_DIGIT = re.compile(r"\d")
_BETWEEN = re.compile(r"\.?,? ?[(|]? ?(?:the )?")
_NOT_ONE_DAY = re.compile(r"(?:每个?|逢|every |each |not |不是|[至到~–-] ?|to |through )$")
_GOES_ON = re.compile(
    r"\.[a-z]|'s|[至到~–/、次]|-[a-z周]| (?:to|through|-) (?:mon|tue|wed|thu|fri|sat|sun)"
)
_OTHER_CALENDAR = re.compile(r"(?:[农阴旧]历|lunar|去年|明年|前年|后年|\d年)\W{0,3}$")
_NEAR_DAYS = 270


def find(index: Index) -> list[Finding]:
    return [finding for document in index.documents().values() for finding in _findings(document)]


@per_document
def _findings(document: Document) -> list[Finding]:
    return [
        finding
        for passage in document.passages
        if passage.kind != "code" and not passage.superseded and _DIGIT.search(passage.text)
        for finding in _mismatches(passage)
    ]


@cache
def _weekdays() -> str:
    names = sorted(word_map("day_names"), key=len, reverse=True)
    return "|".join(f"{name}(?![a-z])" if name.isalpha() else re.escape(name) for name in names)


@cache
def _mentions() -> re.Pattern[str]:
    month = "|".join(sorted(word_map("months"), key=len, reverse=True))
    day = r"\d\d?(?:st|nd|rd|th)?"
    return re.compile(
        rf"(?P<weekday>(?:(?<![a-z])|(?![a-z]))(?:{_weekdays()}))|(?<![a-z\d/.])(?:"
        r"(?P<iso>(?:19|20)\d\d ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?(?: ?[日号])?)"
        r"|(?P<chinese>\d\d? ?月 ?\d\d?(?: ?[日号])?)"
        r"|(?P<slashed>\d\d?/\d\d?(?:/\d{4})?)"
        rf"|(?:(?P<before>{month})\.? {day}|{day} (?:of )?(?P<after>{month})\b)(?:,? \d{{4}})?"
        r")(?![\d/]|:\d)"
    )


def _mismatches(passage: Passage) -> Iterator[Finding]:
    text = fold(plain(re.sub("~~[^~]*~~", "~", passage.text)))
    if not re.search(_weekdays(), text):
        return
    pairs = [
        (a, b) if a["weekday"] else (b, a)
        for a, b in pairwise(_mentions().finditer(text))
        if bool(a["weekday"]) != bool(b["weekday"]) and _BETWEEN.fullmatch(text, a.end(), b.start())
    ]
    wrong, agreed = [], set()
    for weekday, date in pairs:
        said, readings = int(word_map("day_names")[weekday[0]]), _readings(date, passage.date)
        if any(reading.isoweekday() == said for reading in readings):
            agreed |= {weekday.start(), date.start()}
        elif readings and _is_its_day(weekday, date):
            wrong.append((weekday, date, said, readings[0]))
    # In "Mon 5/4, Tue 5/5", the first date stands beside a weekday that is not its own.
    for weekday, date, said, day in wrong:
        if agreed.isdisjoint((weekday.start(), date.start())):
            agreed |= {weekday.start(), date.start()}
            has_year = re.search(r"\d{4}", date[0])
            message = Message(
                "check.wrong_weekday" if has_year else "check.wrong_weekday_inferred",
                date=day.isoformat(),
                said=Message(f"check.weekday_{said}"),
                actual=Message(f"check.weekday_{day.isoweekday()}"),
            )
            identity = finding_id("date", passage.span.path, day.isoformat(), str(said))
            confidence = 0.95 if has_year else 0.7
            yield Finding(identity, "date", "warning", message, (passage.span,), confidence)


def _is_its_day(weekday: re.Match[str], date: re.Match[str]) -> bool:
    """Not "every Friday", a range of days, or the first word of an entry after its date stamp."""
    text, (start, end) = weekday.string, weekday.span()
    if _NOT_ONE_DAY.search(text, max(0, start - 8), start) and start < date.start():
        return False
    gap = text[date.end() : start]
    stamp = date["iso"] and ("," in gap or (date.start() == 0 and gap in (" ", " | ")))
    starts_entry = stamp and weekday[0][0] != "(" and text[end : end + 2].strip()[:1].isalpha()
    return not starts_entry and not _GOES_ON.match(text, end)


def _readings(date: re.Match[str], written: str | None) -> list[datetime.date]:
    """The days that it may mean, likeliest first. A missing year is near the day of writing."""
    numbers = list(map(int, re.findall(r"\d+", date[0])))
    year = next((number for number in numbers if number > 99), None)
    numbers = [number for number in numbers if number <= 99]
    if month := date["before"] or date["after"]:
        numbers.insert(0, int(word_map("months")[month]))
    today = datetime.date.fromisoformat(written) if written else None
    elsewhen = _OTHER_CALENDAR.search(date.string, max(0, date.start() - 10), date.start())
    if elsewhen and not year:
        return []
    years = [year] if year else range(today.year - 1, today.year + 2) if today else []
    found = []
    for month_and_day in (numbers, numbers[::-1]) if date["slashed"] else (numbers,):
        for candidate in years:
            with contextlib.suppress(ValueError):
                found.append(datetime.date(candidate, *month_and_day))
    if year or not today:
        return found
    near = [day for day in found if abs((day - today).days) <= _NEAR_DAYS]
    return sorted(near, key=lambda day: abs(day - today))
