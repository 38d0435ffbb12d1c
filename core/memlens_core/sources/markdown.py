"""The one reader of Markdown: passages that inherit their context, and the blocks that they form.

A CommonMark parser would join the one-fact-a-line prose that agents write into one paragraph,
and let one unbalanced fence swallow the rest of a file, so this reads line by line.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from memlens_core import limits
from memlens_core.model import Passage, PassageKind, Span
from memlens_core.sources.verbatim import is_fence, split_markers, with_short_comments
from memlens_core.text import plain
from memlens_core.text.dates import first_date

_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s+|(?=[\u3400-\u9fff])(?<=##))(.*)")
_HEADING_END = re.compile(r"(?:^|(?<=\s))#++\s*$")
_UNDERLINE = re.compile(r" {0,3}(?:(=+)|--+)\s*")
BULLET = re.compile(r"(\s*)(?:[-*+]\s+|[•・‧]\s*|\d{1,3}(?:[.)]\s+|、))")
_QUOTE = re.compile(r"(\s*)(?:> ?)+")
_RULE = re.compile(r"\s*([-*_=])(?: *\1){2,}\s*")
_TABLE_RULE = re.compile(r"\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*")
_LABEL = re.compile(
    r"\W{0,8}(?:\*\*[^*]{1,80}\*\*\*?|__[^_]{1,80}__)\s*[:：]?|[^:：.。]{1,40}[:：]"
)
# With an emoji or an aside it may as well be a statement, unless a list follows.
_LIST_LABEL = re.compile(
    r"(?:\d[.)\ufe0f])?[^\w*]{0,8}(\*{1,3}[^*]{1,80}\*{1,3})"
    r"\W{0,16}?(?:[(（\[][^()（）]{1,60}[)）\]]\W{0,8})?"
)
_FIELD = re.compile(r"[^:：]{1,30}(?::\s|：|:\*\*)")
_SUPERSEDED = re.compile(r"status:\s*superseded")
_ORIGIN = re.compile(r"(?:openclaw-memory-promotion:|\bsource=|\bSource: |observed:\s*)(\S+)")
_MARKED = re.compile(r"<!--|\[score=|Source: \S{1,300}#L\d")
_ALL_STRUCK = re.compile(r"~~[^~]+~~\W*(?:[(（].*[)）])?")
_WORD = re.compile(r"[^\W_]")
_SENTENCE_END = tuple('.!?。！？:：;；)）」”"*|')
_LAYOUT = re.compile(r"\s+|\*\*")
_WRAP_WIDTH = 66
_TITLE_WIDTH = 80
_CODE_LINES = 12
_CODE_INDENT = 4

BlockKind = Literal[
    "heading",
    "label",
    "item",
    "text",
    "table",
    "fence",
    "front matter",
    "frame",
    "wrapped",
    "other",
]
"""A `frame` is an underline, a table's rule or a closing fence. `other` is a rule or a comment."""


class Block(NamedTuple):
    """Lines that are one thing, by index."""

    first: int
    last: int
    kind: BlockKind
    parent: int
    """The first line of the block that it stands under, or -1."""
    level: int = 0


class Shape(NamedTuple):
    key: str
    """The line less its layout. Empty if it holds nothing else."""
    opens: bool
    """Whether it cannot be the rest of a wrapped line."""
    closes: bool
    """Whether no line can be the rest of it."""


@lru_cache(maxsize=50_000)  # most lines of a version are in the next one too
def shape(line: str) -> Shape:
    """What can be told from the line alone."""
    text = line.lstrip(" \t>")
    heading, bullet = _HEADING.match(text), BULLET.match(text)
    bare = heading[2] if heading else text[bullet.end() :] if bullet else text.lstrip("|`~")
    bare = _LAYOUT.sub("", bare)
    bare = bare if bare.strip("-=*_|:`~") else ""
    alone = bool(heading) or text.startswith("|") or is_fence(text)
    return Shape(bare, alone or bool(bullet), alone or not bare)


def key(line: str) -> str:
    return shape(line).key


def cells(row: str) -> tuple[str, ...]:
    found = re.split(r"(?<!\\)\|", row.strip().removeprefix("|"))
    return tuple(cell.strip() for cell in (found if found[-1] else found[:-1]))


def _indent(line: str) -> int:
    return len(line[: -len(line.lstrip()) or None].expandtabs(4)) if line[:1].isspace() else 0


@dataclass(slots=True)
class _Reader:
    path: str
    lines: list[str]
    date: str | None
    chunk_ids: Mapping[int, str]
    passages: list[Passage] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    headings: list[tuple[int, str, str | None, int]] = field(default_factory=list)
    """Each with its level, title, date and index."""
    titles: tuple[str, ...] = ()
    label: tuple[str, ...] = ()
    label_at: int = -1
    parents: list[tuple[int, str, int]] = field(default_factory=list)
    """Each with its indent, title and index."""
    columns: tuple[str, ...] = ()
    columns_at: int = -1
    markers: str = ""
    """Comments on lines of their own, which speak of the next passage."""

    def read(self, start: int, code: Mapping[int, int]) -> None:
        index = start
        while index < len(self.lines):
            if index in code:
                self._leave_list(index)
                self._place(index, code[index], "fence")
                self._code(index + 1, code[index])
                index = code[index] + 1
            elif self.lines[index]:
                index = self._block(index, code)
            else:
                index, self.columns = index + 1, ()

    def _block(self, index: int, code: Mapping[int, int]) -> int:
        """Read what starts at this line, and give the index after it."""
        line = self._line(index)
        text = line.strip()
        if not _WORD.search(text) or is_fence(line):
            if _RULE.fullmatch(line):
                self.label, self.parents = (), []
            elif not text:
                self.columns = ()
            return index + 1
        if line[0] in " \t" and self._is_indented_code(index):
            return self._indented_code(index)
        if text.startswith("<!--") and not split_markers(text)[0]:
            self.markers += text
            return index + 1
        if heading := _HEADING.match(line):
            self._heading(index, index, len(heading[1]), _HEADING_END.sub("", heading[2]).strip())
            return index + 1
        following = self._line(index + 1)
        if "|" in text and "|" in following and _TABLE_RULE.fullmatch(following):
            self.columns = ()
            self._leave_list(index)
            self._add(index, index, "meta", text)
            self._place(index, index + 1, "table")
            self.columns, self.columns_at = tuple(map(plain, cells(text))), index
            return index + 2
        bullet = BULLET.match(line)
        if text.startswith("|") or (self.columns and "|" in text and not bullet):
            self._add(index, index, "row", text)
            self._place(index, index, "text")
            return index + 1
        self.columns = ()
        underline = None if bullet else _UNDERLINE.fullmatch(following)
        if underline and (underline[1] or self._is_title(index, text)):
            self._heading(index, index + 1, 1 if underline[1] else 2, text)
            return index + 2
        return self._prose(index, line, bullet, code)

    def _is_title(self, index: int, text: str) -> bool:
        """Agents also draw a dividing line straight under the last sentence of a section."""
        if len(text) > _TITLE_WIDTH or text.endswith((".", "。")):
            return False
        if self.parents and _indent(self._line(index)) > self.parents[0][0] + 1:
            return False
        if self.lines[index].startswith(">") != self.lines[index + 1].startswith(">"):
            return False
        above = self.passages[-1] if self.passages else None
        if not above or above.span.end_line < index or above.kind == "heading":
            return True
        return above.text.endswith(_SENTENCE_END) and not _FIELD.match(text)

    def _is_indented_code(self, index: int) -> bool:
        apart = not self._line(index - 1).strip() and not self.parents
        return apart and _indent(self._line(index)) >= _CODE_INDENT and index not in self.chunk_ids

    def _indented_code(self, start: int) -> int:
        stop = start + 1
        while _indent(self._line(stop)) >= _CODE_INDENT and not is_fence(self._line(stop)):
            stop += 1
        self._code(start, stop)
        for index in range(start, stop):
            self._place(index, index, "text")
        return stop

    def _leave_list(self, index: int) -> None:
        """Code or a table belongs to a bullet if it is indented, or stands right below it."""
        if not self._line(index - 1).strip():
            self._leave_bullets(_indent(self._line(index)))

    def _leave_bullets(self, indent: int) -> None:
        """One space more is a slip, and makes no child."""
        while self.parents and self.parents[-1][0] + 1 >= indent:
            self.parents.pop()

    def _prose(
        self, index: int, line: str, bullet: re.Match[str] | None, code: Mapping[int, int]
    ) -> int:
        indent = _indent(line)
        self._leave_bullets(indent)
        parts = [line[bullet.end() :].strip() if bullet else line.strip()]
        last = index
        while last + 1 not in code and self._wraps(parts[-1], self._line(last + 1)):
            last += 1
            parts.append(self._line(last).strip())
        text = " ".join(parts)
        if bullet:
            self._add(index, last, "bullet", text)
            self._place(index, last, "item")
            if len(self.parents) < limits.NESTING:
                self.parents.append((indent, _title(text), index))
        elif not self.parents and (label := self._as_label(text, last)):
            self.label = ()
            self._add(index, last, "label", text)
            self._place(index, last, "label")
            self.label, self.label_at = (label,), index
        else:
            if not self.parents and self._ends_label(index):
                self.label = ()
            self._add(index, last, "paragraph", text)
            self._place(index, last, "text")
        return last + 1

    def _as_label(self, text: str, index: int) -> str:
        bare = split_markers(text)[0] if "<!--" in text else text
        if _LABEL.fullmatch(bare):
            return _title(bare)
        if "*" in bare and _LIST_LABEL.fullmatch(bare):
            below = self._line(index + 1).strip() or self._line(index + 2).strip()
            if BULLET.match(below) or below.startswith("|") or is_fence(below):
                return _title(bare.replace("*", ""))
        return ""

    def _ends_label(self, index: int) -> bool:
        """A paragraph that is set apart, or a bold one after the label's list."""
        above = self.passages[-1].kind if self.passages else ""
        bold = above == "bullet" and self._line(index).startswith("**")
        return bold or (above != "label" and not self._line(index - 1).strip())

    @staticmethod
    def _wraps(previous: str, line: str) -> bool:
        """Whether the line only continues a sentence that was wrapped."""
        text = line.strip()
        if not text[:1].isalpha() and not text.startswith(("**", "`", "(")):
            return False
        if previous.endswith(_SENTENCE_END) or _FIELD.match(text) or is_fence(line):
            return False
        long = len(previous) >= _WRAP_WIDTH or (len(previous) >= 30 and line[0] == " ")
        return previous.endswith((",", "，", "、")) or (long and text[0].islower())

    def _heading(self, index: int, last: int, level: int, text: str) -> None:
        while self.headings and self.headings[-1][0] >= level:
            self.headings.pop()
        self.titles = self.titles[: len(self.headings)]
        self.label, self.parents, self.columns = (), [], ()
        date = first_date(text) or self._date()
        self._add(index, index, "heading", text, date)
        self._place(index, last, "heading", level)
        self.headings.append((level, _title(text), date, index))
        self.titles += (self.headings[-1][1],)

    def _place(self, first: int, last: int, kind: BlockKind, level: int = 0) -> None:
        if self.columns and kind == "text":
            parent = self.columns_at
        elif self.parents:
            parent = self.parents[-1][2]
        else:
            parent = self.label_at if self.label else self.headings[-1][3] if self.headings else -1
        self.blocks.append(Block(first, last, kind, parent, level))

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
        return quote[1] + line[quote.end() :] if quote else line

    def _date(self) -> str | None:
        return self.headings[-1][2] if self.headings else self.date

    def _add(
        self, first: int, last: int, kind: PassageKind, text: str, date: str | None = None
    ) -> None:
        date, superseded = date or self._date(), False
        if kind != "code" and (self.markers or _MARKED.search(text)):
            # A promoted line is as old as the note that it came from.
            stamps = map(first_date, _ORIGIN.findall(f"{text} {self.markers}"))
            date = next(filter(None, stamps), date)
            text, markers = split_markers(text)
            superseded = bool(_SUPERSEDED.search(self.markers + markers))
        self.markers = ""
        if text:
            above = self.titles + self.label
            self.passages.append(
                Passage(
                    Span(self.path, first + 1, last + 1),
                    kind,
                    text,
                    (*above, *[title for _, title, _ in self.parents]) if self.parents else above,
                    self.columns if kind == "row" else (),
                    "",
                    date,
                    self.chunk_ids.get(first),
                    superseded or (text[0] == "~" and bool(_ALL_STRUCK.fullmatch(text))),
                )
            )


def _title(text: str) -> str:
    bare = split_markers(text)[0] if "<!--" in text else text
    return plain(bare[:200]).strip().rstrip(":：").strip()


def read_markdown(
    path: str,
    lines: list[str],
    start: int,
    date: str | None,
    code: Mapping[int, int],
    chunk_ids: Mapping[int, str],
) -> tuple[list[Passage], list[Block]]:
    """From index `start` on. `code` pairs the fences; `chunk_ids` is by index."""
    reader = _Reader(path, with_short_comments(lines, start, code), date, chunk_ids)
    reader.read(start, code)
    return reader.passages, reader.blocks
