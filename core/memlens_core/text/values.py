"""Dates, times, weekdays and quantities, read so that `半小時` equals `30 min`."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from memlens_core.text.dates import Date, dates, weekdays
from memlens_core.text.lexicon import word_list, word_map
from memlens_core.text.numerals import HAN, SMALL, either, number

_SPANS = ("for ", "to ", "after ", "is ", "within ")
_WORD = re.compile("[a-z]+")
_DASH = re.compile(r" ?[-–—~〜] ?")
_TO = re.compile(r" ?(?:to|through|until|到|至) ?")
_FROM = re.compile(r"(?:from|[从由自]) ?$")
_IN_A_NAME = re.compile(r"[a-z][-_./]|.?[a-z_]")
_OPENERS = ("numbers", "currencies", "day_parts")
_CALENDAR = ("date", "month", "time", "weekday")


class Value(NamedTuple):
    kind: str
    """date, month, time, weekday, money, number, onset, or what its unit measures."""
    readings: frozenset[object]
    """More than one where it is ambiguous, as `七點` is. A range's are pairs."""
    figure: str
    """The bare number, so that `timeout: 30` equals `30 s`."""
    start: int
    end: int
    scope: frozenset[object] = frozenset()
    """The year of a date, or the currencies that a sum may be in. Empty if it does not say."""
    loosely: frozenset[object] = frozenset()
    """What it neither equals nor contradicts: 3.11 for 3.11.2, 21:00 for 9:00, 8 for 7–8."""


def same(one: Value, other: Value) -> bool:
    if one.scope and other.scope and one.scope.isdisjoint(other.scope):
        return False
    if one.kind == other.kind:
        return not one.readings.isdisjoint(other.readings)
    kinds = one.kind, other.kind
    return "number" in kinds and "share" not in kinds and one.figure == other.figure != ""


def comparable(one: Value, other: Value) -> bool:
    # 2026.3.2 is a date or a version.
    dotted = one.figure.count(".") == other.figure.count(".") == 2
    return one.kind == other.kind or {one.kind, other.kind} == {"number", "money"} or dotted


def _fits(one: Value, other: Value) -> bool:
    loose = other._replace(readings=other.loosely), one._replace(readings=one.loosely)
    return same(one, other) or same(one, loose[0]) or same(loose[1], other)


def mismatch(ours: Iterable[Value], theirs: Iterable[Value]) -> tuple[Value, Value] | None:
    """Two values of one kind, where no value of that kind on one side fits one on the other."""
    pairs = [(a, b) for a, b in product(ours, theirs) if comparable(a, b)]
    fitting = {a.kind for a, b in pairs if _fits(a, b)}
    return next(((a, b) for a, b in pairs if a.kind not in fitting), None)


def shared(ours: Iterable[Value], theirs: Iterable[Value]) -> bool:
    return any(same(a, b) for a, b in product(ours, theirs))


def values(folded: str) -> Iterator[Value]:
    """In the order of the text. No two overlap."""
    found: list[Value] = []
    rest, words = folded, _WORD.findall(folded)
    for reader, marks, needed in _readers():
        if needed.isdisjoint(words) and not marks.search(rest):
            continue
        for value in list(reader(rest)):
            found.append(value)
            rest = rest[: value.start] + "\0" * (value.end - value.start) + rest[value.end :]
    last = None
    for value in sorted((value for value in found if value.kind), key=lambda value: value.start):
        if last and (joined := _range(last, value, folded)):
            yield joined
            last = None
            continue
        if last:
            yield last
        last = value
    if last:
        yield last


@cache
def _readers() -> list[tuple[Callable[[str], Iterator[Value]], re.Pattern[str], set[str]]]:
    """Each with the marks and the words without which it would find nothing, slowly."""
    spelt = {"once", "twice", "noon", "midnight", "half", *word_map("numbers")} - {"a", "an"}
    return [
        (_onsets, re.compile("起|开始|后[就便]"), {"starting", "effective", "next", "from", "as"}),
        (_dates, re.compile(r"月|年|\d/\d|(?:19|20)\d\d"), {*word_map("months")}),
        (_weekdays, re.compile("[周期拜]"), {*word_map("day_names")}),
        (_figures, re.compile(r"[\d一二三四五六七八九两十半午]|[rosn] an? "), spelt),
    ]


@cache
def _onset() -> re.Pattern[str]:
    return re.compile(
        r"[^\W后]{2}后(?=[就便])|从[^，,。从]{1,8}?(?:起|开始)"
        r"|[下这本]个?(?:周|月|学期)[一二三四五六]?(?:起|开始)"
        r"|\b(?:starting|as of|effective|from) (?:from |on |in )?"
        rf"(?:next \w+|tomorrow|{either(word_map('months'))})\b(?! \d| to)"
    )


def _onsets(text: str) -> Iterator[Value]:
    """`from next week`, which says that something changes, and is no value to compare."""
    return (Value("onset", frozenset(), "", *match.span()) for match in _onset().finditer(text))


def _dates(text: str) -> Iterator[Value]:
    for date in dates(text):
        value = _date(date, text[date.start : date.end])
        before = text[max(0, date.start - 2) : date.start]
        if not text[date.start].isascii() or not _IN_A_NAME.fullmatch(before):
            yield value
        elif not before.endswith("v"):
            # No value, yet set aside, so that the end of `build-2026-03-01` is not read as a range.
            yield value._replace(kind="")


def _date(date: Date, written: str) -> Value:
    year, month, day, start, end, reversible = date
    if not month:
        return Value("number", frozenset([str(year)]), str(year), start, end)
    return Value(
        "date" if day else "month",
        frozenset([(month, day)]),
        written if written.count(".") == 2 else "",
        start,
        end,
        scope=frozenset([year] if year else []),
        loosely=frozenset([(day, month)] if reversible else []),
    )


def _weekdays(text: str) -> Iterator[Value]:
    return (
        Value("weekday", frozenset([day]), "", start, end) for day, start, end in weekdays(text)
    )


@cache
def _figure() -> re.Pattern[str]:
    currencies = word_map("currencies")
    sign = either(c for c in currencies if c[-1] in "$£€¥₩币" or (len(c) == 3 and c.isascii()))
    unit = rf"(?:{either([*word_map('measures'), *currencies])})(?![a-z])"
    spelt, counter = either(word_map("numbers")), either(word_list("counters"))
    part = either(word for word in word_map("day_parts") if not word.isascii())
    forms = (
        rf"(?:(?P<part>{part}) ?)?(?!(?<![晨上午晚夜里])一点)"
        rf"(?P<hour>2[0-4]|[01]?\d|(?!\d){SMALL}|零)"
        rf"(?::(?P<minute>[0-5]\d)(?::\d\d)?(?!\d)| ?点(?P<past>半|{SMALL})?[分钟]?"
        r"|(?= ?[ap]\.?m\b))(?: ?(?P<half>[ap]\.?m)\b)?",
        r"(?P<twelve>(?:noon|midnight)\b|正午|午夜)",
        r"v?(?P<version>\d{1,4}(?:\.\d{1,5}){2,3}(?:-?(?:alpha|beta|rc|dev)(?:\.?\d+)?)?)",
        r"(?P<phone>(?:0\d{1,4}(?:[- ]\d{3,8}){1,3}|\d{2,5}(?:[- ]\d{3,8}){2,3})(?!\d))",
        rf"百分之(?P<percent>{HAN}|\d+(?:\.\d+)?)",
        r"(?P<times>once|twice)(?= (?:a|per|every|daily|weekly)\b)",
        r"(?P<minus>(?<![^\s(:=~,\u4e00-\u9fff])(?<![\d日号点月年天元度时])[-−]|minus |零下 ?|负)?"
        rf"(?:(?:(?P<cash>{sign}) ?|v)?"
        r"(?P<digits>\d{1,20}(?:,\d{3}(?!\d)){0,4}(?:\.\d{1,8})?)"
        rf"(?: ?(?!{unit})(?P<scale>(?:{either(word_map('scales'))}|(?(cash)[mb]|k))(?![a-z])))?"
        rf"(?:[ -]?(?P<unit>{unit})|(?:st|nd|rd|th)?(?![a-z\d]))"
        rf"|(?P<words>{HAN}|半|(?:{spelt})(?=[ -]))[ -]?(?P<unit2>{unit})(?!性)"
        # "One" and 一個 are mostly articles.
        rf"|(?!(?:one|an?|half)\b|一(?:{counter})|[半百千万])"
        rf"(?P<count>(?=.[百千万亿]){HAN}|{HAN}(?= ?(?:{counter}))|(?:{spelt})(?=[ -][a-z])))",
    )
    # Most places are ruled out by their first characters, for speed.
    openings = {word[:2] for name in _OPENERS for word in word_map(name) if len(word) > 1}
    opening = rf"(?=[\d$£€¥₩−v零一二三四五六七八九两十百半负正-]|{either(openings)}|a |mi|no)"
    start = rf"(?:(?<![a-z\d_])(?<![a-z][-_./])|(?=[^\x00-\x7f])){opening}"
    return re.compile(f"{start}(?:{'|'.join(forms)})")


def _figures(text: str) -> Iterator[Value]:
    for match in _figure().finditer(text):
        parts = {name: found for name, found in match.groupdict().items() if found}
        # "$42 a month" is a price, not a length of time.
        if parts.get("words") not in ("a", "an") or text.endswith(_SPANS, 0, match.start()):
            yield _read(parts)._replace(start=match.start(), end=match.end())


def _value(kind: str, *readings: object, figure: str = "", loosely: Iterable[object] = ()) -> Value:
    return Value(kind, frozenset(readings), figure, 0, 0, loosely=frozenset(loosely))


def _read(parts: dict[str, str]) -> Value:
    if "hour" in parts:
        return _clock(parts)
    if twelve := parts.get("twelve"):
        return _value("time", (12 if twelve in ("noon", "正午") else 0, 0))
    if times := parts.get("times"):
        return _value("times", "1" if times == "once" else "2")
    if phone := parts.get("phone"):
        return _value("number", re.sub("[- ]", "", phone), figure=phone)
    if percent := parts.get("percent"):
        return _amount(number(percent), "%")
    written = next(parts[name] for name in ("version", "digits", "words", "count") if name in parts)
    unit = parts.get("cash") or parts.get("unit") or parts.get("unit2", "")
    if written[0].isdigit() and parts.keys() <= {"version", "digits"} and "," not in written:
        # Kept as written: as a version 3.10 is not 3.1, and a long id is no float.
        figure = written if "." in written or len(written) > 2 else str(int(written))
        shorter = (figure[: dot.start()] for dot in re.finditer(r"\.", figure))
        return _value("number", figure, figure=figure, loosely=shorter)
    scale = parts.get("scale", "")
    factor = {"": 1, "k": 1e3, "m": 1e6, "b": 1e9}.get(scale) or float(word_map("scales")[scale])
    return _amount(number(written) * factor * (-1 if "minus" in parts else 1), unit)


def _amount(amount: float, unit: str) -> Value:
    figure = f"{amount:.15g}"
    if currencies := word_map("currencies").get(unit):
        return _value("money", figure, figure=figure)._replace(scope=frozenset(currencies.split()))
    kind, size = word_map("measures")[unit].split() if unit else ("number", "1")
    return _value(kind, f"{amount * float(size):.12g}", figure=figure)


def _clock(parts: dict[str, str]) -> Value:
    hour, past = int(number(parts["hour"])), parts.get("minute") or parts.get("past") or "0"
    minute = 30 if past == "半" else int(number(past))
    both = (hour % 12, minute), (hour % 12 + 12, minute)
    if hour > 12 or hour == 0:
        return _value("time", (hour % 24, minute))
    if part := parts.get("half") or parts.get("part"):
        first = int(word_map("day_parts")[part])
        return _value("time", next(time for time in both if (time[0] - first) % 24 < 12))
    if "minute" not in parts:
        return _value("time", *both)
    return _value("time", (hour, minute), loosely=() if parts["hour"][0] == "0" else both)


def _range(low: Value, high: Value, text: str) -> Value | None:
    """`7–8 hours` or `9:00-17:00` as one value. `from 7 to 30` may be a change, and stays two."""
    gap = text[low.end : high.start]
    if not _DASH.fullmatch(gap) and (
        not _TO.fullmatch(gap)
        or low.kind == high.kind == "number"
        or _FROM.search(text, max(0, low.start - 5), low.start)
    ):
        return None
    if low.kind == "number" and high.kind != "number":
        low = _like(high, low)
    elif high.kind == "number" and (low.kind == "money" or (low.kind == "date" and len(gap) == 1)):
        high = _like(low, high)
    if low.kind != high.kind or not low.readings:
        return None
    ends = frozenset(product(low.readings, high.readings))
    figure = "" if low.kind in _CALENDAR else f"{low.figure}-{high.figure}"
    scope = high.scope or low.scope
    return Value(low.kind, ends, figure, low.start, high.end, scope, low.readings | high.readings)


def _like(model: Value, bare: Value) -> Value:
    """The bare end of a range, in the terms of its other end."""
    if not re.fullmatch(r"-?\d+(\.\d+)?", bare.figure) or not model.readings:
        return bare
    amount, reading = float(bare.figure), next(iter(model.readings))
    readings: list[object] = []
    if model.kind == "time" and amount in range(25):
        readings = [*_clock({"hour": bare.figure}).readings]
    elif model.kind == "date" and isinstance(reading, tuple) and amount in range(32):
        readings = [(reading[0], int(amount))]
    elif isinstance(reading, str) and model.figure and float(model.figure):
        readings = [f"{amount * float(reading) / float(model.figure):.12g}"]
    return bare._replace(kind=model.kind, readings=frozenset(readings)) if readings else bare
