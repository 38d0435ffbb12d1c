"""A file's bytes as text, and its lines back into the same bytes."""

import codecs
import os
import re
import stat
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from memlens_core import limits
from memlens_core.model import MemlensError
from memlens_core.text.folding import split_lines

_UNICODE = "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"
_ENCODINGS = (*_UNICODE, "big5hkscs", "gb18030", "cp932", "euc_jis_2004", "cp949")
"""No Western code page: any bytes fit one, so Chinese amid English would be taken for it."""
_VERY_UNSURE = 0.05
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
STRAY = re.compile("[\0\ud800-\udfff]")
"""What a byte that is no text decodes to."""


@dataclass(frozen=True, slots=True)
class Encoding:
    name: str = "utf-8"
    bom: bytes = b""
    is_unsure: bool = False

    @property
    def wide(self) -> bool:
        return self.name.startswith(("utf-16", "utf-32"))

    @property
    def errors(self) -> str:
        """Stray bytes decode to surrogates, which encode back to the same bytes."""
        return "surrogatepass" if self.wide else "surrogateescape"

    def decode(self, data: bytes) -> str:
        try:
            return data.decode(self.name, self.errors)
        except UnicodeDecodeError as error:
            raise MemlensError("read.cut_short", encoding=self.name) from error

    def encode(self, text: str) -> bytes:
        return text.encode(self.name, self.errors)

    def text(self, data: bytes) -> str:
        """Of the whole file."""
        return self.decode(data.removeprefix(self.bom))

    def split(self, data: bytes) -> tuple[bytes, ...]:
        """The whole file's lines, each with its line end, for `decode` and `join`."""
        if self.wide:
            return tuple(map(self.encode, _LINE.findall(self.text(data))))
        # Split as bytes: Big5 has characters that do not come back from decoding unchanged.
        return tuple(data.removeprefix(self.bom).splitlines(keepends=True))

    def join(self, lines: Iterable[bytes]) -> bytes:
        if self.is_unsure:
            raise MemlensError("read.too_unsure", used=self.name)
        return self.bom + b"".join(lines)


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise MemlensError("read.not_a_file")
        if status.st_size > limits.FILE_BYTES:
            raise MemlensError("read.too_large", limit=limits.FILE_BYTES // 2**20)
        return path.read_bytes()
    except OSError as error:
        raise MemlensError("read.unreadable", cause=error.strerror) from error


def current_bytes(file: Path) -> bytes | None:
    """None if there is no such file."""
    return read_bytes(file) if os.path.lexists(file) else None


def decode(data: bytes) -> str:
    """A whole file as text. Raises if it is none."""
    return detect(data).text(data)


def to_utf8(data: bytes) -> bytes:
    """All of the file in UTF-8. Refused unless every character of it is known."""
    encoding = detect(data)
    text = encoding.text(data)
    if encoding.is_unsure:
        raise MemlensError("read.too_unsure", used=encoding.name)
    if stray := STRAY.search(text):
        raise MemlensError("read.not_whole", line=len(split_lines(text[: stray.end()])))
    return text.encode()


@lru_cache(maxsize=256)  # a version is asked about by an edit, and by each change that has it
def detect(data: bytes) -> Encoding:
    """Raises if the bytes are not text."""
    import chardet

    found = chardet.detect(
        data.replace(b"\x1b", b" "),  # a terminal's colours, pasted into a note, are no binary data
        max_bytes=len(data) or 1,
        include_encodings=_ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    if not (name := found["encoding"]):
        raise MemlensError("read.binary")
    # A byte order mark is set aside, so that an edit can put it back.
    bom = next(filter(data.startswith, _BOMS), b"")
    name = _BOMS.get(bom) or name.replace("ascii", "utf-8")
    return Encoding(name, bom, found["confidence"] < _VERY_UNSURE)
