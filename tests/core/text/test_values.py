import random
from itertools import pairwise

import pytest

from memlens_core.text import fold
from memlens_core.text.dates import first_date, is_day, period, stamp
from memlens_core.text.values import mismatch, same, values


def read(text):
    return list(values(fold(text)))


def relation(one, other):
    (ours,), (theirs,) = read(one), read(other)
    assert same(ours, theirs) == same(theirs, ours)
    return "same" if same(ours, theirs) else "differ" if mismatch([ours], [theirs]) else "neither"


SAME = """
3月1日 = 2027-03-01 | 3月1日 = 2031-03-01 | 九月七號 = 1990-09-07 | March 1st, 2027 = 2027/3/1
民國115年3月1日 = 2026-03-01 | 115/03/01 = 1 March 2026 | 民國115年 = 2026 | 2027年3月 = March 2027
7–8 hours = 7到8小時 | 7-8 = 7~8 | 9:00-17:00 = 9am to 5pm | 週一至週五 = Mon-Fri
2-4pm = 14:00-16:00
-18°C = 零下18度 | −18 = minus 18 | 20元 = NT$20 | 兩萬一千元 = $21,000 | 20 euros = €20
20美元 = US$20
百分之二十 = 20% | v1.2.3 = 1.2.3 | v2026.3.2 = 2026.3.2 | 晚上12點 = 00:00 | 24:00 = midnight
中午12點 = 12:00 | 晚上七點 = 19:00 | 七點 = 19:00 | 中午1點 = 1pm | 1.5k = 1,500 | 2萬 = 20000
兩萬 = 20k | $1.5M = 150萬美元 | 11-person = 十一個 | 11 agents = eleven agents | 半小時 = 30 min
2 GB = two gigabytes | 禮拜四 = Thursdays | 30 = 30s | 3千克 = 3 kg | $10-20 = 10到20美元
"""
DIFFER = """
2027-03-01 = 2031-03-01 | 14 October = Oct 4 | 民國115年3月1日 = 2025-03-01 | 2027-03 = 2027-05
7–8 = 7–9 | 7-8 hours = 6-8 hours | 9:00-17:00 = 9:00-18:00 | Mar 3-5 = Mar 3-6 | -18 = 18
18 degrees = -18 degrees | $20 = €20 | $20 = NT$20 | 20元 = 20歐元 | 20% = 25% | 3.10 = 3.1
1.2.3 = 1.2.4 | 1.2.0-rc1 = 1.2.0-rc2 | v2026.3.2 = 2026.3.8 | 晚上12點 = 中午12點 | 7 am = 19:00
09:00 = 21:00 | 1.5k = 15k | 十一個 = 12 agents | 0900-555-111 = 0900-555-222 | 1234567 = 1234568
12345678901234567891 = 12345678901234567892 | 3 kg = 3.5 kg
"""
NEITHER = """
20% = 20 | 20% = $20 | 3.11 = 3.11.2 | 3 = 3.5 | 9:00 = 21:00 | 7-8 hours = 8 hours | 3/4 = 4/3
2027-03 = 2027-03-01 | 70°F = 70°C
"""


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        (pair.strip(), expected)
        for table, expected in ((SAME, "same"), (DIFFER, "differ"), (NEITHER, "neither"))
        for pair in table.strip().replace("\n", "|").split("|")
    ],
)
def test_values_are_compared_by_what_they_mean(pair, expected):
    assert relation(*pair.split(" = ")) == expected


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("raised from 7 to 30 days", ["7", "30 days"]),
        ("$42 a month", ["$42"]),
        ("有一個問題，千萬不要一次性刪掉", []),
        ("model acme-4 and build-2026-03-01", []),
        ("2026-03-02 09:15 done", ["2026-03-02", "09:15"]),
        ("he sat in the sun", []),
        ("每週三次", ["三次"]),
    ],
)
def test_what_is_a_value(text, written):
    assert [fold(text)[value.start : value.end] for value in read(text)] == written


def test_any_text_is_read_into_values_that_do_not_overlap():
    scraps = (
        "0 1 12 31 2026 115 . - / : ~ 年 月 日 點 半 十 萬 零 民國 may $ k % to 到 元 v pm 晚上 個"
    )
    pick = random.Random(1)
    for _ in range(5000):
        text = "".join(pick.choices([*scraps.split(), " "], k=8))
        assert all(a.start < a.end <= b.start for a, b in pairwise(read(text))), text
        assert first_date(text) is None or period(text)[0]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("memory/2026-03-02-trip.md", "2026-03-02"),
        ("notes_20260302.md", "2026-03-02"),
        ("2026-02-30, then 2026年3月2日", "2026-03-02"),
        ("Monday, March 2, 2026", "2026-03-02"),
        ("民國115年3月2日", "2026-03-02"),
        ("3月2日", None),
        ("port 2026", None),
    ],
)
def test_the_first_whole_date(text, day):
    assert first_date(text) == day


def test_headings_stamps_and_questions():
    assert is_day("📅 2026-03-02 trip") and not is_day("Trip on 2026-03-02")
    assert stamp("Uses zsh (updated 2 March 2026)") == "2026-03-02"
    assert stamp("Due 2026-03-02") is None
    assert period("what happened in May?") == (None, 5, None)
    assert period("may I ask") == (None, None, None)
    assert period("2026年3月做了什麼") == (2026, 3, None)
    assert period("on the 8th of May, 2023") == (2023, 5, 8)
