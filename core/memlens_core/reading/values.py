"""Dates, times, weekdays and quantities, read so that `半小時` equals `30 min`."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from memlens_core.text import word_map

_DIGITS = dict(zip("零一二三四五六七八九两", (*range(10), 2), strict=True))
_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10_000}
_HAN = "[零一二三四五六七八九两十百千万]{1,8}"
_SMALL = r"(?:\d\d?|[一二三四五六七八九两十]{1,3})"
_MORNING = ("am", "a.m", "凌晨", "清晨", "早上", "上午", "早晨")


class Value(NamedTuple):
    kind: str
    readings: frozenset[object]
    """More than one where it is ambiguous, as `七點` is."""
    figure: str
    """The bare number, for `from 7 to 30 days`."""
    start: int
    end: int


def _either(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))


@cache
def _spelt(kind: str) -> dict[str, float]:
    labels = word_map("calendar").items()
    return {word: float(label.split()[1]) for word, label in labels if label.startswith(kind)}


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], frozenset[str]]:
    """The values; and the marks and the words without which a text holds none."""
    month, spelt = _either(word_map("months")), _either(_spelt("number"))
    unit = f"(?:{_either(word_map('measures'))})(?![a-z])"
    forms = (
        rf"(?P<onset>[^\W后]{{2}}后(?=[就便])"
        rf"|从[^，,。从]{{1,8}}?(?:起|开始)"
        rf"|[下这本]个?(?:周|月|学期)[一二三四五六]?(?:起|开始)"
        rf"|(?:starting|as of|effective|from) (?:from |on |in )?"
        rf"(?:next \w+|tomorrow|{month})\b(?! \d| to))",
        r"(?:19|20)\d\d ?[-/.年] ?(?P<m1>\d\d?) ?[-/.月] ?(?P<d1>\d\d?)(?!\d)(?: ?[日号])?",
        rf"(?P<m2>{_SMALL}) ?月 ?(?P<d2>{_SMALL})(?: ?[日号]|(?!\d))",
        rf"(?P<m3>{month})\.? (?P<d3>\d\d?)(?:st|nd|rd|th)?\b(?!:)(?:,? \d{{4}})?",
        rf"(?P<d4>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<m4>{month})\b(?:,? \d{{4}})?",
        r"(?P<m5>1[0-2]|0?[1-9])/(?P<d5>3[01]|[12]\d|0?[1-9])(?![\d/])",
        rf"(?:(?P<part>凌晨|清晨|早上|早晨|上午|中午|下午|傍晚|晚上) ?)?(?!(?<![晨上午晚])一点)"
        rf"(?P<hour>{_SMALL})(?::(?P<minute>\d\d)(?::\d\d)?| ?点(?P<past>半|{_SMALL})?[分钟]?"
        r"|(?= ?[ap]\.?m\b))(?: ?(?P<half>[ap]\.?m)\b)?",
        r"(?:周|星期|礼拜)(?P<day>[一二三四五六日天])(?![次天])",
        rf"(?P<dayname>{_either(_spelt('day'))})\b",
        r"v?(?P<dotted>\d{1,4}(?:\.\d{1,4}){2,3}|\d{2,5}(?:[- ]\d{3,8}){1,3}(?!\d))",
        rf"(?P<cash>[$£€¥])?v?(?P<digits>\d{{1,12}}(?:,\d{{3}}){{0,4}}(?:\.\d{{1,6}})?)"
        rf"(?: ?(?P<wan>万))?(?:[ -]?(?P<unit>{unit})|(?:st|nd|rd|th)?(?![a-z\d]))",
        r"(?P<times>once|twice)(?= (?:a|per|every|daily|weekly)\b)",
        rf"(?P<words>{_HAN}|半|(?:{spelt})(?= )) ?(?P<unit2>{unit})(?!性)",
    )
    start = r"(?:(?<![a-z\d_])(?<![a-z][-_./])|(?=[^\x00-\x7f]))"
    needed = {*_spelt("day"), "next", "tomorrow", "once", "twice", *word_map("months")}
    needed |= {*(word for word in word_map("measures") if len(word) > 2)}
    marks = re.compile(r"[\d一二三四五六七八九两十半]|[周期拜][日天]|起|开始|后[就便]")
    return re.compile(f"{start}(?:{'|'.join(forms)})"), marks, frozenset(needed)


def _number(text: str) -> float:
    if text[0].isdigit():
        return float(text.replace(",", ""))
    if text == "半" or text.isascii():
        return _spelt("number").get(text, 0.5)
    total = digit = 0
    for character in text:
        if character == "万":
            total, digit = (total + digit) * 10_000, 0
        elif character in _POWERS:
            total, digit = total + (digit or 1) * _POWERS[character], 0
        else:
            digit = _DIGITS[character]
    # 一萬二 is 12,000.
    return total + digit * (_POWERS.get(text[-2:-1], 10) // 10)


def _clock(parts: dict[str, str]) -> set[object]:
    hour, past = int(_number(parts["hour"])), parts.get("minute") or parts.get("past") or "0"
    minute = 30 if past == "半" else int(_number(past))
    if half := parts.get("half") or parts.get("part"):
        return {(hour % 12 + (0 if half in _MORNING else 12), minute)}
    exact = hour > 12 or parts["hour"].startswith("0")
    return {(hour, minute)} if exact else {(hour % 12, minute), (hour % 12 + 12, minute)}


def _read(parts: dict[str, str]) -> tuple[str, set[object], str]:
    for form in "12345":
        if month := parts.get(f"m{form}"):
            day = _number(parts[f"d{form}"])
            date = _number(word_map("months").get(month, month)), day
            return "date", {date, date[::-1]} if form == "5" else {date}, ""
    if "onset" in parts:
        return "onset", set(), ""
    if times := parts.get("times"):
        return "times", {1 if times == "once" else 2}, ""
    if "hour" in parts:
        return "time", _clock(parts), ""
    if "day" in parts:
        return "weekday", {_DIGITS.get(parts["day"], 7)}, ""
    if "dayname" in parts:
        return "weekday", {_spelt("day")[parts["dayname"]]}, ""
    if dotted := parts.get("dotted"):
        return "number", {re.sub("[- ]", "", dotted)}, dotted
    written = parts.get("digits") or parts["words"]
    amount = _number(written) * (10_000 if "wan" in parts else 1)
    unit = parts.get("unit") or parts.get("unit2")
    if not unit and "." in written and "cash" not in parts:
        return "number", {written}, written  # as a version, 3.10 is not 3.1
    kind, scale = word_map("measures")[unit].split() if unit else ("number", "1")
    return "money" if "cash" in parts else kind, {round(amount * float(scale), 6)}, f"{amount:g}"


def values(folded: str) -> Iterator[Value]:
    pattern, marks, needed = _patterns()
    if not marks.search(folded) and needed.isdisjoint(re.findall("[a-z]+", folded)):
        return
    for match in pattern.finditer(folded):
        parts = {name: text for name, text in match.groupdict().items() if text}
        # "$42 a month" is a price, not a length of time.
        if parts.get("words") in ("a", "an") and not folded.endswith(_SPANS, 0, match.start()):
            continue
        kind, readings, figure = _read(parts)
        yield Value(kind, frozenset(readings), figure, *match.span())


_SPANS = ("for ", "to ", "after ", "is ", "within ")


def same(one: Value, other: Value) -> bool:
    if one.kind == other.kind and one.readings & other.readings:
        return True
    if "number" not in (one.kind, other.kind) or not one.figure or not other.figure:
        return False
    short, long = sorted((one.figure, other.figure), key=len)
    return short == long or (one.kind == other.kind and long.startswith(short + "."))


def comparable(one: Value, other: Value) -> bool:
    return one.kind == other.kind or {one.kind, other.kind} == {"number", "money"}


def mismatch(ours: Iterable[Value], theirs: Iterable[Value]) -> tuple[Value, Value] | None:
    """Two values of one kind, where the two sides have no value of that kind in common."""
    pairs = [(a, b) for a in ours for b in theirs if comparable(a, b)]
    shared = {a.kind for a, b in pairs if same(a, b)}
    return next(((a, b) for a, b in pairs if a.kind not in shared), None)


def shared(ours: Iterable[Value], theirs: Iterable[Value]) -> bool:
    return any(same(a, b) for a in ours for b in theirs)
