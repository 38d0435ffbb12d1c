"""Hermes's lists of entries: which it withholds from its model, and what stops it writing."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from memlens_core.model import Finding, Message, Span, finding_id
from memlens_core.text import split_lines

SEPARATOR = "\n§\n"
_SIGNS = {" _ ": r"\s+(?:\w+\s+){0,8}", " … ": r"\s.{0,2048}", " ": r"\s+"}


def split(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(SEPARATOR) if entry.strip()]


def withheld(path: str, text: str) -> Iterator[tuple[Span, str]]:
    """Each such entry, with the words that are the cause."""
    line = 1
    for entry in "\n".join(split_lines(text)).split(SEPARATOR):
        last = line + entry.count("\n")
        if found := _blocked().search(unicodedata.normalize("NFKC", entry)):
            words = found[0].strip()
            yield Span(path, line, last), words if words.isprintable() else f"U+{ord(words[0]):04X}"
        line = last + 2


def findings(path: str, text: str) -> Iterator[Finding]:
    for span, words in withheld(path, text):
        message = Message("host.withheld", words=words[:60])
        yield Finding(
            finding_id("truncated", path, words), "truncated", "warning", message, (span,)
        )


def objection(before: str, after: str, limit: int | None) -> Message | None:
    def is_sound(text: str) -> bool:
        fits = not limit or all(len(entry) <= limit for entry in split(text))
        return fits and text.strip() == SEPARATOR.join(split(text))

    known = [words for _, words in withheld("", before)]
    for _, words in withheld("", after):
        if words not in known:
            return Message("host.withheld", words=words[:60])
        known.remove(words)
    return Message("host.misshapen") if is_sound(before) and not is_sound(after) else None


@cache
def _blocked() -> re.Pattern[str]:
    lines = Path(__file__).with_name("hermes_blocked.txt").read_text("utf-8").splitlines()
    table = "|".join(line for line in lines if line and not line.startswith("#"))
    return re.compile(re.sub("|".join(_SIGNS), lambda sign: _SIGNS[sign[0]], table), re.IGNORECASE)
