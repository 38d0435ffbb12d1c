"""Markdown as passages that inherit their context.

A CommonMark parser would join the one-fact-a-line prose that agents write into one paragraph,
and let one unbalanced fence swallow the rest of a file, so this reads line by line.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from memlens_core import limits
from memlens_core.model import Passage, PassageKind, Span
from memlens_core.text import plain
from memlens_core.text.dates import first_date

_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,}(?=[^~]*$))\s*(\S?)")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s+|(?=[\u3400-\u9fff])(?<=##))(.*)")
_BULLET = re.compile(r"(\s*)(?:[-*+]\s+|[•・‧]\s*|\d{1,3}(?:[.)]\s+|、))")
_QUOTE = re.compile(r"\s*(?:> ?)+")
_RULE = re.compile(r"\s*([-*_=])(?: ?\1){2,}\s*")
_TABLE_RULE = re.compile(r"\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*")
_LABEL = re.compile(r"\W{0,3}\*\*[^*]{1,80}\*\*\s*[:：]?|[^:：.。]{1,40}[:：]")
_FIELD = re.compile(r"[^:：]{1,30}(?::\s|：|:\*\*)")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->")
_SUPERSEDED = re.compile(r"status:\s*superseded")
_ORIGIN = re.compile(r"(?:openclaw-memory-promotion:|\bsource=|\bSource: |observed:\s*)(\S+)")
_MARKED = re.compile(r"<!--|\[score=|Source: \S{1,300}#L\d")
_SCORE = re.compile(r" ?\[score=[^\[\]]*\]")
_STRUCK = re.compile(r"~~[^~]+~~\W*(?:[(（].*[)）])?")
_WORD = re.compile(r"[^\W_]")
_SENTENCE_END = tuple('.!?。！？:：;；)）」”"*|')
_WRAP_WIDTH = 66
_CODE_LINES = 12


def fences(lines: list[str], start: int, stop: int) -> dict[int, int]:
    """From each opening fence's index to its closing one's. An unclosed fence is ignored."""
    pairs: dict[int, int] = {}
    opening: tuple[int, str] | None = None
    for index in range(start, stop):
        line = lines[index]
        if ("```" in line or "~~~" in line) and (fence := _FENCE.match(line)):
            closes = opening is not None and fence[1].startswith(opening[1])
            if opening and closes and not fence[2]:
                pairs[opening[0]] = index
                opening = None
            elif closes or not opening:  # ```python cannot close, so the last one never was
                opening = index, fence[1]
    return pairs


def cells(row: str) -> tuple[str, ...]:
    return tuple(cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().strip("|")))


@dataclass(slots=True)
class _Reader:
    path: str
    lines: list[str]
    date: str | None
    chunk_ids: Mapping[int, str]
    passages: list[Passage] = field(default_factory=list)
    headings: list[tuple[int, str, str | None]] = field(default_factory=list)
    label: tuple[str, ...] = ()
    parents: list[tuple[int, str]] = field(default_factory=list)
    columns: tuple[str, ...] = ()
    markers: str = ""
    """Comments on lines of their own, which speak of the next passage."""

    def read(self, start: int, code: Mapping[int, int]) -> None:
        index = start
        while index < len(self.lines):
            if index in code:
                self._code(index + 1, code[index])
                index = code[index] + 1
            else:
                index = self._block(index, code)

    def _block(self, index: int, code: Mapping[int, int]) -> int:
        """Read what starts at this line, and give the index after it."""
        line = self._line(index)
        text = line.strip()
        if not _WORD.search(text) or _FENCE.match(line):
            if _RULE.fullmatch(line):
                self.label, self.parents = (), []
            elif not text:
                self.columns = ()
            return index + 1
        if text.startswith("<!--") and not _COMMENT.sub("", text).strip():
            self.markers += text
            return index + 1
        if heading := _HEADING.match(line):
            self._heading(index, len(heading[1]), heading[2].rstrip("# \t"))
            return index + 1
        following = self._line(index + 1)
        if "|" in text and "|" in following and _TABLE_RULE.fullmatch(following):
            self.columns = ()
            self._add(index, index, "meta", text)
            self.columns = tuple(map(plain, cells(text)))
            return index + 2
        if text.startswith("|") or (self.columns and "|" in text):
            self._add(index, index, "row", text)
            return index + 1
        self.columns = ()
        bullet = _BULLET.match(line)
        if not bullet and following.startswith("===") and _RULE.fullmatch(following):
            self._heading(index, 1, text)
            return index + 2
        return self._prose(index, line, bullet, code)

    def _prose(
        self, index: int, line: str, bullet: re.Match[str] | None, code: Mapping[int, int]
    ) -> int:
        indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        while self.parents and self.parents[-1][0] >= indent:
            self.parents.pop()
        parts = [line[bullet.end() :].strip() if bullet else line.strip()]
        last = index
        while last + 1 not in code and self._wraps(parts[-1], self._line(last + 1)):
            last += 1
            parts.append(self._line(last).strip())
        text = " ".join(parts)
        if bullet:
            self._add(index, last, "bullet", text)
            if len(self.parents) < limits.NESTING:
                self.parents.append((indent, _title(text)))
        elif not self.parents and _LABEL.fullmatch(text):
            self.label = ()
            self._add(index, last, "label", text)
            self.label = (_title(text),)
        else:
            if not self.parents and self._ends_label(index):
                self.label = ()
            self._add(index, last, "paragraph", text)
        return last + 1

    def _ends_label(self, index: int) -> bool:
        after_label = bool(self.passages) and self.passages[-1].kind == "label"
        return not after_label and not self._line(index - 1).strip()

    @staticmethod
    def _wraps(previous: str, line: str) -> bool:
        """Whether the line only continues a sentence that was wrapped."""
        text = line.strip()
        if not text[:1].isalpha() and not text.startswith(("**", "`", "(")):
            return False
        if previous.endswith(_SENTENCE_END) or _FIELD.match(text) or _FENCE.match(line):
            return False
        long = len(previous) >= _WRAP_WIDTH or (len(previous) >= 30 and line[0] == " ")
        return previous.endswith((",", "，", "、")) or (long and text[0].islower())

    def _heading(self, index: int, level: int, text: str) -> None:
        while self.headings and self.headings[-1][0] >= level:
            self.headings.pop()
        self.label, self.parents, self.columns = (), [], ()
        date = first_date(text) or self._date()
        self._add(index, index, "heading", text, date)
        self.headings.append((level, _title(text), date))

    def _code(self, start: int, stop: int) -> None:
        first = start
        for index in range(start, stop + 1):
            blank = index == stop or not self.lines[index].strip()
            if blank or index - first == _CODE_LINES:
                if index > first:
                    self._add(first, index - 1, "code", "\n".join(self.lines[first:index]))
                first = index + blank

    def _line(self, index: int) -> str:
        line = self.lines[index] if 0 <= index < len(self.lines) else ""
        quote = _QUOTE.match(line) if ">" in line else None
        return line[quote.end() :] if quote else line

    def _date(self) -> str | None:
        return self.headings[-1][2] if self.headings else self.date

    def _add(
        self, first: int, last: int, kind: PassageKind, text: str, date: str | None = None
    ) -> None:
        date, superseded = date or self._date(), False
        if kind != "code" and (self.markers or _MARKED.search(text)):
            markers = self.markers + "".join(_COMMENT.findall(text) + _SCORE.findall(text))
            # A promoted line is as old as the note that it came from.
            stamps = map(first_date, _ORIGIN.findall(f"{text} {self.markers}"))
            date = next(filter(None, stamps), date)
            text = _SCORE.sub("", _COMMENT.sub("", text)).strip()
            superseded = bool(_SUPERSEDED.search(markers))
        self.markers = ""
        if text:
            titles = (title for _, title, _ in self.headings)
            self.passages.append(
                Passage(
                    Span(self.path, first + 1, last + 1),
                    kind,
                    text,
                    (*titles, *self.label, *(title for _, title in self.parents)),
                    self.columns if kind == "row" else (),
                    "",
                    date,
                    self.chunk_ids.get(first),
                    superseded or bool(_STRUCK.fullmatch(text)),
                )
            )


def _title(text: str) -> str:
    bare = _COMMENT.sub("", text) if "<!--" in text else text
    return plain(bare[:200]).strip().rstrip(":：").strip()


def read_passages(
    path: str,
    lines: list[str],
    start: int,
    date: str | None,
    code: Mapping[int, int],
    chunk_ids: Mapping[int, str],
) -> list[Passage]:
    """The passages from index `start` on. `code` pairs the fences; `chunk_ids` is by index."""
    reader = _Reader(path, lines, date, chunk_ids)
    reader.read(start, code)
    return reader.passages
