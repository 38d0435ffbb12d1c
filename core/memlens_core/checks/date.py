"""`date`: a weekday that the date beside it contradicts."""

import re
from collections.abc import Iterator
from itertools import pairwise

from memlens_core.checks.check import Check, of_each_file
from memlens_core.checks.lines import is_snapshot
from memlens_core.model import Document, Finding, Message, Passage, Severity, finding_id
from memlens_core.text import STRUCK, fold, plain, word_list
from memlens_core.text.dates import Date, Weekday, dates, weekdays

_DIGIT = re.compile(r"\d")
_BETWEEN = re.compile(r"\.?,? ?[(|]? ?(?:the )?")
_NOT_ONE_DAY = re.compile(r"(?:每个?|逢|every |each |not |不是|[至到~–-] ?|to |through )$")
_GOES_ON = re.compile(
    r"\.[a-z]|'s|[至到~–/、次]|-[a-z周]| (?:to|through|-) (?:mon|tue|wed|thu|fri|sat|sun)"
)
_OTHER_CALENDAR = re.compile(r"(?:[农阴旧]历|lunar|去年|明年|前年|后年|\d年)\W{0,3}$")


def find(document: Document) -> list[Finding]:
    return [
        finding
        for passage in document.passages
        if passage.kind != "code" and passage.role != "quote" and not passage.superseded
        if _DIGIT.search(passage.text)
        for finding in _mismatches(passage)
    ]


def _pairs(text: str) -> Iterator[tuple[Weekday, Date]]:
    named: list[Weekday | Date] = [*weekdays(text, beside_date=True)]
    if named:
        named += (date for date in dates(text) if date.day)
    for a, b in pairwise(sorted(named, key=lambda mention: mention.start)):
        weekday, date = (a, b) if isinstance(a, Weekday) else (b, a)
        beside = _BETWEEN.fullmatch(text, a.end, b.start)
        if beside and isinstance(weekday, Weekday) and isinstance(date, Date):
            yield weekday, date


def _mismatches(passage: Passage) -> Iterator[Finding]:
    text = fold(plain(STRUCK.sub("~", passage.text)))
    old = passage.role != "belief" or is_snapshot(passage)
    severity: Severity = "hint" if old else "warning"
    wrong, agreed = [], set()
    for weekday, date in _pairs(text):
        elsewhen = not date.year and _OTHER_CALENDAR.search(text[: date.start][-10:])
        days = [] if elsewhen else date.days(passage.date)
        if any(day.isoweekday() == weekday.number for day in days):
            agreed |= {weekday.start, date.start}
        elif (
            days and _is_its_day(weekday, date, text) and _go_together(weekday, date, text, passage)
        ):
            wrong.append((weekday, date, days[0]))
    # In "Mon 5/4, Tue 5/5", the first date stands beside a weekday that is not its own.
    for weekday, date, day in wrong:
        if agreed.isdisjoint((weekday.start, date.start)):
            agreed |= {weekday.start, date.start}
            message = Message(
                "check.wrong_weekday" if date.year else "check.wrong_weekday_inferred",
                date=day.isoformat(),
                said=Message(f"check.weekday_{weekday.number}"),
                actual=Message(f"check.weekday_{day.isoweekday()}"),
            )
            identity = finding_id("date", passage.span.path, day.isoformat(), str(weekday.number))
            confidence = 0.95 if date.year else 0.7
            yield Finding(identity, "date", severity, message, (passage.span,), confidence)


def _go_together(weekday: Weekday, date: Date, text: str, passage: Passage) -> bool:
    """Two cells of a row, such as "Frequency" and "Last run", need not speak of one day."""
    cells = {text.count("|", 1, mention.start) for mention in (weekday, date)}
    titles = (fold(plain(title)) for at, title in enumerate(passage.columns) if at in cells)
    return len(cells) == 1 or word_list("date_columns").issuperset(titles)


def _is_its_day(weekday: Weekday, date: Date, text: str) -> bool:
    """Not "every Friday", a range of days, or the first word of an entry after its date stamp."""
    _, start, end = weekday
    if _NOT_ONE_DAY.search(text, max(0, start - 8), start) and start < date.start:
        return False
    gap = text[date.end : start]
    year_first = text.startswith(str(date.year), date.start)
    stamp = year_first and ("," in gap or (date.start == 0 and gap in (" ", " | ")))
    starts_entry = stamp and text[start] != "(" and text[end : end + 2].strip()[:1].isalpha()
    return not starts_entry and not _GOES_ON.match(text, end)


CHECK = Check(
    "date",
    {"date": 0.6},
    ("check.wrong_weekday", "check.wrong_weekday_inferred"),
    of_each_file(find),
    only_in_memory=True,
)
