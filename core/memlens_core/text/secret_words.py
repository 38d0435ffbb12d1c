"""The words that name a secret, and what a secret's value looks like."""

import re
from collections.abc import Iterator
from functools import cache

from memlens_core.text.lexicon import entries

_ELSEWHERE = re.compile(
    r"[<\[{(]|\$[{(A-Za-z][A-Za-z_{}()]*$|\$[{(]|%\w+%|~?\.{0,2}/|[A-Za-z]:[\\/]|\w+://|\.env"
    r"|(?-i:[A-Z]+(?:_[A-Z0-9]+)+)$|[a-z_.]+[(\[]|[a-z_]+(?:\.[a-z_]+)+$|\d{4}-\d\d-\d\d"
    r"|(?:[a-z][a-z_-]+:){2}|your[-_ ]|\d+-[a-z]+$"
    r"|.*(?:\*\*\*|(?<![a-z0-9])x{3,}(?![a-z0-9])|\.\.\.|•|…|<\w+>|\{\{|\]\()",
    re.IGNORECASE,
)
_WORDS = re.compile(
    r"[a-z]{0,14}+(?:[A-Z][a-z]{2,14}+)++"
    r"|[A-Z]?[a-z]+(?:ally|tions?|ility|ities|ing)"
)
_LONG_RUN = re.compile(r"[A-Za-z0-9]{12,}")
_ADDRESS = re.compile(
    r"[\w.+-]+@[\w-]+\.[\w.]+|[\w./-]+\.[a-z]{2,5}(?::\d+)?|v?[\d.:/-]*[.:/-]\d+\w?"
)
_RUN = re.compile(r"[A-Za-z0-9!@#$%^&*]+")
_KINDS = "password", "digits", "key"
GROUPS = r"(?-i:[a-z]{4}(?: [a-z]{4}){3})(?=[ \t]*(?:$|[\r\n|(`]|[^\0-\x7f]))"
"""An app password, as Google and Yahoo show it."""


def is_random(value: str) -> bool:
    """It holds a long run of characters that is neither a word nor a number."""
    return any(
        not run.isdigit() and (not run.isalpha() or (len(run) >= 16 and not _WORDS.fullmatch(run)))
        for run in _LONG_RUN.findall(value)
    )


def is_coined(value: str, length: int) -> bool:
    """It mixes letters with digits or signs for that many characters, as a password does."""
    runs = (run for run in _RUN.findall(value) if len(run) >= length)
    return any(not run.isalpha() and any(map(str.isalpha, run)) for run in runs)


def is_address(value: str) -> bool:
    """Of a mailbox, a host or a file; or a date or a version."""
    return _ADDRESS.fullmatch(value) is not None


def stands_in(value: str) -> bool:
    """A placeholder, a variable, a routing id, or the place where the secret is kept."""
    lower = value.lower()
    blanked = "xxx" in lower and lower.count("x") * 3 > len(lower)
    return blanked or bool(_ELSEWHERE.match(value)) or lower.rstrip(".,;)*") in _stand_ins()


def is_remark(words: str) -> bool:
    """Words that stand where a password would, and speak of it."""
    each, remarks = words.lower().split(), _words("remark")
    if len(each) <= 3 and any(map(stands_in, words.split())):
        return True
    return any(word in (each if word.isascii() else words) for word in remarks)


@cache
def _stand_ins() -> frozenset[str]:
    return frozenset(word for line in entries("not_secrets") for word in line.split(", "))


@cache
def _words(kind: str) -> list[str]:
    # Not folded: that would move the offsets, and load OpenCC for English text.
    listed = (line.partition(": ") for line in entries("secret_labels"))
    words = (word for name, _, line in listed if name == kind for word in line.split(", "))
    return sorted(words, key=len, reverse=True)


def any_of(kind: str) -> str:
    """A pattern for the words of that kind in `secret_labels.txt`."""
    return "|".join(
        # A short one must be a whole word: "pin" ends "spin".
        ("(?<![a-z])" if len(word) < 5 and word.isascii() else "") + word.replace(" ", "[ _-]?")
        for word in _words(kind)
    )


@cache
def label_pattern(then: str) -> re.Pattern[str]:
    """A `label`, which may also be `password` or `digits`, and then this."""
    label = "(?P<password>{})|(?P<digits>{})|{}".format(*map(any_of, _KINDS))
    return re.compile(f"(?P<label>{label}){then}", re.IGNORECASE)


@cache
def _openings() -> frozenset[str]:
    """What a label can begin with."""
    return frozenset(word.split()[0].lower() for kind in _KINDS for word in _words(kind))


def label_starts(text: str) -> list[int]:
    """Where each label begins, for all the rules. Plain searches are far faster than a pattern."""
    # The three letters that a pattern takes for Latin ones, and `lower` does not.
    lower = text.replace("İ", "i").replace("ı", "i").replace("ſ", "s").lower()
    starts = set()
    for opening in filter(lower.__contains__, _openings()):
        at = -1
        while (at := lower.find(opening, at + 1)) >= 0:
            starts.add(at)
    return [at for at in sorted(starts) if label_pattern("").match(text, at)]


def matches_at(pattern: re.Pattern[str], text: str, starts: list[int]) -> Iterator[re.Match[str]]:
    return filter(None, (pattern.match(text, start) for start in starts))
