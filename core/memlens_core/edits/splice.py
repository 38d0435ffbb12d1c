"""Edits as splices of raw lines, so that every byte outside them stays as it was."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal

from memlens_core.model import MemlensError, Span
from memlens_core.sources.decoding import STRAY, Encoding, detect
from memlens_core.text import printable, split_lines


@dataclass(frozen=True, slots=True)
class Edit:
    span: Span
    """To insert at the top of a file, or into a new one, give line 0."""
    action: Literal["replace", "insert_after", "delete"]
    text: str = ""
    expect: str | None = None
    """What the lines must contain for the edit to go ahead."""
    copied: bool = False
    """The text was taken from a file and not typed, so its stray bytes are written back."""


@dataclass(frozen=True, slots=True)
class Lines:
    """A file as raw lines, each with its own line end."""

    encoding: Encoding
    raw: tuple[bytes, ...]

    @classmethod
    def of(cls, data: bytes, encoding: Encoding | None = None) -> Lines:
        encoding = encoding or detect(data)
        return cls(encoding, encoding.split(data))

    def joined(self, raw: Iterable[bytes]) -> bytes:
        return self.encoding.join(raw)

    def exact(self, start: int = 0, stop: int | None = None) -> list[str]:
        """Decoded, without line ends."""
        return [self.encoding.decode(line).rstrip("\r\n") for line in self.raw[start:stop]]

    def texts(self, start: int = 0, stop: int | None = None) -> list[str]:
        """The same, with U+FFFD for each stray byte."""
        return [STRAY.sub("\ufffd", line) for line in self.exact(start, stop)]

    def ending(self, index: int) -> str:
        line = self.encoding.decode(self.raw[index]) if 0 <= index < len(self.raw) else ""
        return line[len(line.rstrip("\r\n")) :]


@lru_cache(maxsize=48)  # a save asks many times for its two versions, and its copies' files
def texts_of(data: bytes | None) -> tuple[str, ...]:
    return tuple(Lines.of(data or b"").texts())


def splice(data: bytes, edits: Sequence[Edit]) -> bytes:
    """Apply edits whose line numbers all refer to `data`."""
    encoding = detect(data)
    limit = None
    for edit in sorted(edits, key=lambda e: (e.span.end_line, e.action == "insert_after"))[::-1]:
        if limit is not None and edit.span.end_line >= limit:
            raise MemlensError("edit.overlap", at=edit.span)
        data = _apply(Lines.of(data, encoding), edit)
        limit = edit.span.end_line + 1 if edit.action == "insert_after" else edit.span.line
    return data


def require_lines(lines: Lines, edit: Edit) -> None:
    """Refuse an edit whose lines do not exist, or do not hold what it expects."""
    span, count = edit.span, len(lines.raw)
    if not (0 if edit.action == "insert_after" else 1) <= span.line <= span.end_line <= count:
        raise MemlensError("edit.no_such_line", at=span, count=count)
    found = "\n".join(lines.texts(max(span.line - 1, 0), span.end_line))
    if edit.expect is not None and edit.expect not in found:
        start_of = found if len(found) <= 200 else f"{found[:200]}…"  # so that masking sees the cut
        raise MemlensError("edit.unexpected", at=span, expected=edit.expect, found=start_of)


def _apply(lines: Lines, edit: Edit) -> bytes:
    require_lines(lines, edit)
    span, inserting = edit.span, edit.action == "insert_after"
    start, stop = max(span.line - 1, 0), span.end_line
    if edit.action == "delete":
        return lines.joined((*lines.raw[:start], *lines.raw[stop:]))

    newline = lines.ending(stop - 1) or lines.ending(stop - 2) or lines.ending(0) or "\n"
    last_end = lines.ending(stop - 1) if stop else newline
    texts = split_lines(edit.text) or [""]
    if inserting:
        new = [_encode(text, lines, edit) for text in texts]
        # After a last line with no line end, the new lines bring theirs in front.
        lead = "" if last_end else newline
        added = lines.encoding.encode(newline).join(new)
        middle = lines.encoding.encode(lead) + added + lines.encoding.encode(last_end)
        return lines.joined((*lines.raw[:stop], middle, *lines.raw[stop:]))
    replaced = []
    for offset, text in enumerate(texts):
        index = start + offset
        end = lines.ending(index) if index < stop - 1 else newline
        end = last_end if offset == len(texts) - 1 else end
        old = (
            lines.raw[index].removesuffix(lines.encoding.encode(lines.ending(index)))
            if index < stop
            else b""
        )
        replaced.append(_rewrite(old, text, lines, edit) + lines.encoding.encode(end))
    return lines.joined((*lines.raw[:start], *replaced, *lines.raw[stop:]))


def _rewrite(raw: bytes, text: str, lines: Lines, edit: Edit) -> bytes:
    """The new line, in which what showed as U+FFFD, and was left alone, is still what it was."""
    old = lines.encoding.decode(raw)
    shown = printable(old) if "\ufffd" in text else old
    if shown == text:
        return raw
    if shown == old:
        return _encode(text, lines, edit)
    return b"".join(
        lines.encoding.encode(old[a:b]) if tag == "equal" else _encode(text[c:d], lines, edit)
        for tag, a, b, c, d in SequenceMatcher(None, shown, text).get_opcodes()
    )


def _encode(text: str, lines: Lines, edit: Edit) -> bytes:
    if STRAY.search(text) and not edit.copied:
        raise MemlensError("edit.not_text")
    try:
        return lines.encoding.encode(text)
    except UnicodeEncodeError as error:
        raise MemlensError(
            "edit.unencodable",
            path=edit.span.path,
            encoding=lines.encoding.name,
            characters=text[error.start : error.end],
        ) from error
