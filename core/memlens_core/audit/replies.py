"""Read a model's reply, and take nothing in it on trust."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from memlens_core.audit.memory import CitedLine, Memory
from memlens_core.llm.failures import RequestFailed
from memlens_core.text import fold, plain, printable

KINDS = ("contradiction", "superseded", "expired")
DELETE = "\n"
"""In place of a fix, for a line that should go."""
_SLIP = 3
_LONGEST_REASON = 400
_LEAST_QUOTE = 3
"""In bytes of UTF-8: one Chinese character can be a word, and one letter is in any line."""
_DECORATION = re.compile('[*"“”]')
_NOT_BETWEEN_WORDS = re.compile("(?<![a-z0-9]) | (?![a-z0-9])")


@dataclass(frozen=True, slots=True)
class StaleBelief:
    """That a belief is out of date."""

    stale: CitedLine
    evidence: tuple[CitedLine, ...]
    kind: str
    reason: str
    fix: str
    """As the model wrote it, masks and all; empty if it gave none."""


def reply_object(reply: str, key: str) -> dict[str, Any]:
    """The object with a list under this key. Models add fences and talk, so the last is taken."""
    decoder, found, position = json.JSONDecoder(strict=False), None, 0
    opening = re.compile(r'\{\s*"')
    while start := opening.search(reply, position):
        try:
            value, position = decoder.raw_decode(reply, start.start())
        except (ValueError, RecursionError):
            position = start.end()
            if re.match(rf'{key}"\s*:\s*\[', reply[position : position + 40]):
                found = None  # a draft does not stand in for an answer that broke off
        else:
            found = value if key in value else found
    if not (found and isinstance(found[key], list)):
        raise RequestFailed("audit.unusable")
    return dict(found)


def stale_beliefs(memory: Memory, reply: str) -> tuple[list[StaleBelief], int]:
    """Those that stand, and the count of those that do not."""
    items = reply_object(reply, "findings")["findings"]
    verified = [report for item in items if (report := _verified(memory, item))]
    if items and not verified:
        raise RequestFailed("audit.unfounded")
    standing = [report for report in verified if report.stale.is_belief]
    return standing, len(items) - len(standing)


def _verified(memory: Memory, item: Any) -> StaleBelief | None:
    if not isinstance(item, dict) or not (stale := cited(memory, item.get("stale"))):
        return None
    given = item.get("evidence") or []
    lines = [cited(memory, one) for one in (given if isinstance(given, list) else [given])]
    evidence = tuple(line for line in dict.fromkeys(lines) if line and line is not stale)
    kind = sentence(item.get("kind")).lower()
    if None in lines or not (evidence or kind == "expired"):
        return None
    if kind not in KINDS:
        kind = "contradiction" if all(line.is_belief for line in evidence) else "superseded"
    fix = item.get("fix")
    return StaleBelief(
        stale,
        evidence,
        kind,
        sentence(item.get("reason")),
        (fix or DELETE) if isinstance(fix, str) else "",
    )


def sentence(value: Any) -> str:
    return printable(" ".join(value.split()))[:_LONGEST_REASON] if isinstance(value, str) else ""


def cited(
    memory: Memory, citation: Any, among: Iterable[CitedLine] | None = None
) -> CitedLine | None:
    """The line that holds the quote: at the number given, near it, or else the only one."""
    match citation:
        case {"path": str(path), "line": int() | str() as written, "quote": str(quote)}:
            digits = re.match(r"\d{1,9}", str(written))
        case _:
            return None
    if not digits:
        return None
    path = path if path in memory.documents else path.removeprefix("./")
    number, quotes = int(digits[0]), quoting(quote)
    lines = memory.file(path).values() if among is None else among
    holders = [line for line in lines if line.span.path == path and quotes(memory.shown(line))]

    def slip(line: CitedLine) -> int:
        return max(line.span.line - number, number - line.span.end_line, 0)

    nearest = min(holders, key=slip, default=None)
    return nearest if nearest and (slip(nearest) <= _SLIP or len(holders) == 1) else None


def quoting(quote: str) -> Callable[[str], bool]:
    """The same words, whatever their case, script, spacing or emphasis."""
    words = _bare(quote)
    if len(words.encode()) < _LEAST_QUOTE or not any(map(str.isalnum, words)):
        return lambda text: bool(words) and words == _bare(text).lstrip("-#")
    # 80 is not in 8080, nor "able" in "unable".
    edges = [
        r"\d" if c.isdigit() else "[a-z]" if "a" <= c <= "z" else "\0"
        for c in (words[0], words[-1])
    ]
    pattern = re.compile(f"(?<!{edges[0]}){re.escape(words)}(?!{edges[1]})")
    return lambda text: bool(pattern.search(_bare(text)) or pattern.search(_bare(text, links=True)))


def _bare(text: str, *, links: bool = False) -> str:
    text = fold(plain(text.replace("](", "] (") if links else text))
    return _NOT_BETWEEN_WORDS.sub("", " ".join(_DECORATION.sub("", text).split()))
