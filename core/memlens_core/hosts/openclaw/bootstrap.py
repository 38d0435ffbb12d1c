"""The files that OpenClaw puts before its model, cut as it cuts them.

OpenClaw counts UTF-16 units, and its notices count against a file's limit, so they are
reproduced to the letter. tests/test_openclaw_real.py compares the result with the real thing.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from memlens_core.hosts.loading import cut_spans
from memlens_core.model import LoadedFile, PromptLine, Span

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_ITEM = re.compile(r"(?:#{1,6}|[-*+]|\d+[.)]) \S")
_DIGEST_LINE = 240


def _any_of(words: str, signs: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b|{signs}", re.I | re.A)


_URGENT = _any_of(
    r"AGENTS\.md|before subtree|credential|do not|must|never|required|scoped|secret|security",
    "\ud83d\udd34|不得|切勿|嚴禁|禁止|絕不|絕對不",
)
_POLICY = _any_of("command|commit|github|owner|pr|push|test|validation", "一律|務必|必須|紅線")

Digest = dict[int, str]
"""The lines that the digest of AGENTS.md repeats, by number."""


@dataclass(frozen=True, slots=True)
class _Cut:
    head: int
    notice: list[tuple[str, int | None]]
    """What stands in for the middle, each line with the number of the line that it repeats."""
    tail: int
    size: int

    def size_in(self, text: str) -> int:
        """Less the half of an emoji that a cut would leave, which is dropped."""
        seams = self.head, len(text) - self.tail
        return self.size - sum("\udc00" <= text[at : at + 1] <= "\udfff" for at in seams)


def units(text: str) -> str:
    """With each astral character as two, so that `len` and slices count as JavaScript does."""

    def pair(match: re.Match[str]) -> str:
        high, low = divmod(ord(match[0]) - 0x10000, 0x400)
        return chr(0xD800 + high) + chr(0xDC00 + low)

    return _ASTRAL.sub(pair, text)


def _text(counted: str) -> str:
    whole = counted.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    return whole.removeprefix("\ufeff").rstrip("\r\n")


def load(path: str, name: str, text: str, limit: int, simply: bool) -> tuple[LoadedFile, int]:
    """The file as it is loaded under OpenClaw's `name` for it, and the room that it takes."""
    text = units(text.rstrip())
    lines: list[str] = _LINE.findall(text)
    if len(text) <= limit:
        cut = _Cut(len(text), [], 0, len(text))
    elif not limit:
        cut = _Cut(0, [], 0, 0)
    elif simply:
        head, tail = int(limit * 0.7), int(limit * 0.2)
        cut = _with_notice(head, _notice(name, f"{head}+{tail}", len(text)), tail)
    elif name == "AGENTS.md":
        cut = _keep_policy(text, lines, limit)
    else:
        cut = _keep_ends(name, len(text), limit)

    before: list[PromptLine] = []
    after: list[PromptLine] = []
    whole: set[int] = set()
    resumes = len(text) - cut.tail
    starts = accumulate(map(len, lines), initial=0)
    for number, (line, start) in enumerate(zip(lines, starts, strict=False), 1):
        if start < cut.head:
            before.append(PromptLine(_text(line[: cut.head - start]), Span.at(path, number)))
        if start + len(line) > resumes:
            after.append(PromptLine(_text(line[max(resumes - start, 0) :]), Span.at(path, number)))
        if start + len(line.rstrip()) <= cut.head or start >= resumes:
            whole.add(number)
    whole.update(n for line, n in cut.notice if n and line == " ".join(lines[n - 1].split()))
    middle = [PromptLine(_text(line), Span.at(path, n) if n else None) for line, n in cut.notice]
    lost = cut_spans(path, lines, whole)
    file = LoadedFile(path, (*before, *middle, *after), len(text), limit, cut=lost)
    return file, cut.size_in(text)


def _notice(name: str, kept: str, length: int) -> list[tuple[str, int | None]]:
    return [
        (f"[...truncated, read {name} for full content...]", None),
        (f"…(truncated {name}: kept {kept} chars of {length})…", None),
    ]


def _with_notice(head: int, notice: list[tuple[str, int | None]], tail: int) -> _Cut:
    size = head + sum(len(line) + 1 for line, _ in notice) + (tail and tail + 1)
    return _Cut(head, notice, tail, size)


def _keep_ends(name: str, length: int, limit: int) -> _Cut:
    """Three quarters of what the notice leaves go to the head, a quarter to the tail."""

    def full(head: int, tail: int) -> _Cut:
        blank = ("", None)
        return _with_notice(head, [blank, *_notice(name, f"{head}+{tail}", length), blank], tail)

    def brief(head: int, tail: int) -> _Cut:
        notice = f"[…truncated {head}+{tail}/{length}]"
        return _Cut(head, [(notice, None)], tail, head + len(notice) + tail)

    shape = full if full(1, 1).size - 2 + 16 <= limit else brief
    cut = shape(1, 1)
    for _ in range(3):  # the notice states the sizes, so its length depends on them
        room = max(limit - (cut.size - cut.head - cut.tail), 0)
        cut = shape(room * 3 // 4, room // 4)
    return shape(cut.head, max(cut.tail - max(cut.size - limit, 0), 0))


def _keep_policy(text: str, lines: list[str], limit: int) -> _Cut:
    """A head, a digest of the lines that look like rules, and a tail."""
    rules = list(_rules(lines))
    chosen: list[Digest] = []
    room = int(limit * 0.35) + 1
    for _, rule in sorted(rules, key=lambda rule: not rule[0]):
        if (size := sum(len(line) + 1 for line in rule.values())) <= room:
            chosen.append(rule)
            room -= size
    digest = sorted(item for rule in chosen for item in rule.items())
    middle: list[tuple[str, int | None]] = [(line, number) for number, line in digest]
    if digest:
        middle.insert(0, ("[Policy digest from AGENTS.md]", None))
    if omitted := len(rules) - len(chosen):
        middle.append((f"[...{omitted} more policy lines omitted...]", None))
    digested = len("\n".join(line for _, line in digest))

    head, tail = int(limit * 0.45), int(limit * 0.15)
    while True:
        first, last = _notice("AGENTS.md", f"{head}+policy {digested}+{tail}", len(text))
        cut = _with_notice(head, [first, *middle, last], tail)
        excess = cut.size_in(text) - limit
        if excess <= 0:
            return cut
        if tail:
            tail = max(tail - excess, 0)
        elif head > 1:
            head = max(head - excess, 1)
        else:  # no room for more than the notice
            return _Cut(head, [first], 0, limit)


def _rules(lines: list[str]) -> Iterator[tuple[bool, Digest]]:
    """Whether each rule is urgent, and its line with the prose that leads into it."""
    lead: Digest = {}
    for number, source in enumerate(lines, 1):
        line = " ".join(source.split())
        if len(line) > _DIGEST_LINE:
            line = units(_text(line[: _DIGEST_LINE - 1])) + "…"
        urgent = bool(_URGENT.search(line))
        if not line or line.startswith(("```", "~~~")):
            lead = {}
        elif urgent or _ITEM.match(line) or _POLICY.search(line):
            yield urgent, lead | {number: line}
            lead = {}
        else:
            lead = {number: line}
