"""`expired`: a belief that still looks forward to a day that has gone.

The agent takes "the inspection is tomorrow" at its word in every later conversation. A date alone
is no fault, since most are history: something on the line or above it must say that it is ahead.
"""

import calendar
import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass

from memlens_core.checks.check import Check, Context
from memlens_core.checks.lines import is_snapshot
from memlens_core.index import Index
from memlens_core.model import Document, Finding, Message, Passage, Severity, finding_id
from memlens_core.sources.roles import is_log
from memlens_core.text import fold, has_cjk, plain, word_list, word_map
from memlens_core.text.dates import Date, dates, first_date, is_day
from memlens_core.text.wording import any_of, finder

_RELATIVE = ("0", "7", "13", "61")
_TITLES = ("section", "ahead", "next")
_QUOTED = re.compile(r'~~[^~]*~~|`[^`]*`|"[^"]*"|“[^”]*”|「[^」]*」|『[^』]*』|\w+://\S+')
_CLAUSE_END = re.compile(r"[;。!?|]|\.(?= |$)")
_IN_A_NAME = re.compile(r"[a-z][-_/]?$|/$")
_PART_OF_A_NAME = re.compile(r"\.[a-z]|\+|: *(?:[\[(…]|$)|[期边报之方]|计[划画]|重点|待办")
_AN_EVENT = re.compile(r"\d(?::\d| ?[ap]m)|[\d一二三四五六七八九十两]点| is |要|记得|改")
_NEXT_ONE = r"\bnext (?!steps?|to )[a-z]+(?: [a-z]+)?(?::| is| on)"
_IS_UNTIL = r"\b(?:is|are) [a-z ]*\buntil"
_WEEKDAY = r" ?(?:[a-z]+day,? )?$"
_BESIDE = len(" afternoon (")
_REACH = 40
_LONGEST = 1000
_INSTRUCTIONS = ("soul.md", "agents.md", "heartbeat.md", "bootstrap.md", "identity.md")


@dataclass(frozen=True, slots=True)
class _Plan:
    """A line that looks ahead, with a word such as "tomorrow" or to a date."""

    passage: Passage
    word: str
    awaited: tuple[Date, ...]
    named: tuple[Date, ...]
    """Every date on the line."""
    doubtful: bool


def today(index: Index) -> datetime.date:
    """The day of the newest note, so that a memory at rest does not go stale; else the clock's."""
    return newest_note(index) or datetime.date.today()


def newest_note(index: Index) -> datetime.date | None:
    days = index.derived(_days, lambda: set[str]().union(*index.each(_days).values()))
    clock = datetime.date.today().isoformat()
    newest = max((day for day in days if day <= clock), default=None)
    return datetime.date.fromisoformat(newest) if newest else None


def _days(document: Document) -> set[str]:
    """The days on which it was written. Any other date in a heading may be a plan."""
    if named := first_date(document.path):
        return {named}
    passages = document.passages if is_log(document.path) else ()
    return {p.date for p in passages if p.date and p.kind == "heading" and is_day(p.text)}


def find(context: Context) -> Iterator[Finding]:
    index = context.index
    now = today(index)
    by = Message("check.by_note" if newest_note(index) else "check.by_clock", date=now.isoformat())
    for path, plans in index.each(_plans).items():
        for plan in plans:
            passage = plan.passage
            if message := _lapse(plan, _written(plan, context), now, by):
                severity: Severity = "hint" if plan.doubtful or is_snapshot(passage) else "warning"
                identity = finding_id("expired", path, passage.text)
                yield Finding(identity, "expired", severity, message, (passage.span,), 0.8)


def _written(plan: _Plan, context: Context) -> str | None:
    if plan.awaited and all(date.year for date in plan.named):
        return None  # no need to ask git
    age = context.ages.of(plan.passage)
    return age.date if age else None


def _lapse(plan: _Plan, written: str | None, now: datetime.date, by: Message) -> Message | None:
    def last_day(date: Date) -> datetime.date:
        return _last_day(date, written or now.isoformat(), has_cjk(plan.passage.text))

    if plan.word:
        lasts = datetime.timedelta(int(word_map("plans")[plan.word]))
        if plan.awaited:
            day = max(map(last_day, plan.awaited))
            if plan.passage.date == day.isoformat():  # in brackets, it may be the day of writing
                over = day + lasts < now
            else:  # "4 April (tomorrow)" is wrong from that day on
                over = day < now or (day == now and plan.word in ("tomorrow", "明天", "明日"))
            return Message("check.passed", date=day.isoformat(), by=by) if over else None
        said = _as_written(plan.word, plan.passage.text)
        if not written:
            return Message("check.unanchored", word=said)
        over = datetime.date.fromisoformat(written) + lasts < now
        return Message("check.outlived", word=said, date=written, by=by) if over else None
    # A later date on the line may be where the plan was moved to, or the end of a range.
    if max(map(last_day, plan.named)) >= now:
        return None
    return Message("check.passed", date=max(map(last_day, plan.awaited)).isoformat(), by=by)


def _last_day(date: Date, near: str, month_first: bool) -> datetime.date:
    """The latest that it may reasonably mean."""
    year, month, day = date[:3]
    if not day:
        if not year or not month:
            return datetime.date.max
        return datetime.date(year, month, calendar.monthrange(year, month)[1])
    orders = [(month, day), (day, month)] if date.reversible and not month_first else [(month, day)]
    days = (date._replace(month=m, day=d, reversible=False).days(near) for m, d in orders)
    return max(next(iter(found), datetime.date.max) for found in days)


def _as_written(word: str, text: str) -> str:
    starts = (at for at in range(len(text)) if fold(text[at : at + len(word)]) == word)
    return next((text[at : at + len(word)] for at in starts), word)


def _plans(document: Document) -> list[_Plan]:
    if document.format == "skill":
        return []
    instructs = document.path.rpartition("/")[2].lower() in _INSTRUCTIONS
    return [
        plan
        for passage in document.passages
        if passage.role == "belief" and passage.kind in ("bullet", "paragraph", "row")
        if not passage.superseded and (plan := _plan(passage, instructs))
    ]


def _plan(passage: Passage, instructs: bool) -> _Plan | None:
    text = fold(plain(_QUOTED.sub("…", passage.text[:_LONGEST])))
    relative = finder("plans", *_RELATIVE).search(text)
    named = tuple(_named_dates(text))
    if not relative and not named:
        return None
    above = [fold(plain(title)) for title in passage.context[-2:]]
    if any(map(finder("plans", "over", "example").search, [text, *above[-1:]])):
        return None
    meant = (date for date in named if date.day and not _looks_back(text[: date.start]))
    if relative and (beside := tuple(d for d in meant if _gap(d, relative) <= _BESIDE)):
        return _Plan(passage, relative[0], beside, named, False)
    if any(map(finder("plans", "recurs").search, [text, *above])):
        # What recurs names no day in particular, unless it gives the next one in full.
        named = (
            named
            if finder("plans", "next").search(" ".join([text, *passage.columns]).lower())
            else ()
        )
        named = tuple(date for date in named if date.year)
    elif relative and _means_one_day(relative, text, passage.text):
        return _Plan(passage, relative[0], (), named, instructs)
    # Only a short title is a label for what follows. A long one is a sentence that has the word.
    titles = " | ".join(title for title in above if len(title) < _REACH)
    awaited = tuple(date for date in named if _is_awaited(date, text, passage, titles))
    return _Plan(passage, "", awaited, named, False) if awaited else None


def _named_dates(text: str) -> Iterator[Date]:
    """Less those in the names of files and versions. `Mar 23-27` counts as its last day."""
    for date in dates(text) if any(map(str.isdigit, text)) or "月" in text else ():
        named = _IN_A_NAME.search(text[: date.start]) and text[date.start].isascii()
        if date.month and (date.day or date.year) and not named:
            end = re.match(r" ?[-–~至到] ?([12]?\d|3[01])(?![\d:/月]| ?[ap]m)", text[date.end :])
            later = end and date.day and int(end[1]) > date.day
            yield date._replace(day=int(end[1])) if end and later else date


def _gap(date: Date, word: re.Match[str]) -> int:
    return max(date.start - word.end(), word.start() - date.end)


def _means_one_day(word: re.Match[str], text: str, written: str) -> bool:
    """Not a rule ("if it can wait until tomorrow"), a kind ("tomorrow's weather") or a name."""
    if finder("plans", "condition").search(text.replace(word[0], "")):
        return False
    if word[0].isascii() and re.search(rf"[a-z] {word[0].capitalize()}", written):
        return False
    before, after = text[: word.start()], text[word.end() :]
    if before.endswith(("the ", "+", "以", "看", "查", "一")) or _PART_OF_A_NAME.match(after):
        return False
    return not after.startswith(("'s", "的")) or bool(_AN_EVENT.search(after))


def _is_awaited(date: Date, text: str, passage: Passage, titles: str) -> bool:
    before = _CLAUSE_END.split(text[: date.start])[-1][-_REACH:]
    after, lead = text[date.end :].lstrip(" )"), before.rstrip(" (")
    if passage.columns and (at := text.count("|", 1, date.start)) < len(passage.columns):
        lead = lead or fold(plain(passage.columns[at]))
    if _looks_back(lead) or after.startswith("起"):
        return False
    if finder("plans", *_TITLES).search(f"{titles} | {'' if before.strip() else lead}"):
        return True
    # A date alone in brackets says when the line was written.
    if before.endswith(("(", "[")) and text.startswith((")", "]"), date.end):
        return bool(re.search(rf"{_words('ahead')}\W*$", lead))
    asked = finder("plans", "asks").search(f"{titles} {text[: date.start]}")
    return bool(
        finder("plans", "agenda").search(titles)
        or finder("plans", "ahead", "next").search(before.replace("due to", ""))
        or re.search(rf"(?:{_words('just')}|{_NEXT_ONE}|{_IS_UNTIL}){_WEEKDAY}", before)
        or (asked and re.search(_words("limit") + _WEEKDAY, before))
        or re.match(rf"{_words('behind')}|截止|到期|[之以]?前(?:{_words('deed')})", after)
        or (asked and re.match("[之以]?前(?!的)", after))
    )


def _looks_back(lead: str) -> bool:
    """Whether the words before a date make it the day on which something began or was done."""
    lead = lead.rstrip(" :")
    if re.search(rf"{_words('ahead')}(?: on)?$", lead):
        return False
    began = re.search(rf"{_words('origin')}\W*\w*$|[a-z]{{3}}ed(?: on| in)?$", lead)
    return bool(began) or lead.endswith(tuple(word_list("stamps")))


def _words(label: str) -> str:
    return any_of("plans", label)


CHECK = Check(
    "expired",
    {"expired": 0.75},
    ("check.passed", "check.outlived", "check.unanchored"),
    find,
    only_in_memory=True,
)
