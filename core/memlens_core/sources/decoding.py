"""Tell a file's encoding from its bytes."""

import codecs
import os
import re
import stat
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from memlens_core import limits
from memlens_core.model import MemlensError
from memlens_core.sources import appended, legacy
from memlens_core.text.folding import split_lines

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_CONTROLS = re.compile(rb"[\0-\x08\x0e-\x1a]")
STRAY = re.compile("[\0\ud800-\udfff]")
"""What a byte that is no text decodes to."""


@dataclass(frozen=True, slots=True)
class Encoding:
    name: str = "utf-8"
    bom: bytes = b""
    rival: str | None = None
    """Another encoding that fits about as well."""
    runs: tuple[tuple[int, int, str], ...] = ()
    """Of a file that mixes encodings: where each run starts and stops, and what it is in."""

    @property
    def wide(self) -> bool:
        return self.name.startswith(("utf-16", "utf-32"))

    @property
    def errors(self) -> str:
        """Stray bytes decode to surrogates, which encode back to the same bytes."""
        return "surrogatepass" if self.wide else "surrogateescape"

    def decode(self, data: bytes) -> str:
        return data.decode(self.name, self.errors)

    def encode(self, text: str) -> bytes:
        return text.encode(self.name, self.errors)

    def pieces(self, data: bytes) -> list[str]:
        """The whole file's text, run by run."""
        runs = self.runs or ((len(self.bom), len(data), self.name),)
        return [Encoding(name).decode(data[a:b]).removeprefix("\ufeff") for a, b, name in runs]

    def text(self, data: bytes) -> str:
        return "".join(self.pieces(data))

    def split(self, data: bytes) -> tuple[bytes, ...]:
        """The whole file's lines, each with its line end, for `decode` and `join`."""
        if self.runs:
            return tuple(map(self.encode, _LINE.findall(self.text(data))))
        body = data.removeprefix(self.bom)
        if self.wide:
            return tuple(map(self.encode, _LINE.findall(self.decode(body))))
        # Split as bytes: Big5 has characters that do not come back from decoding unchanged.
        return tuple(body.splitlines(keepends=True))

    def join(self, lines: Iterable[bytes]) -> bytes:
        """Refused for a mixed file, which would come out converted."""
        if self.runs:
            raise MemlensError("read.convert_first")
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
    if encoding.rival:
        raise MemlensError("read.too_unsure", used=encoding.name, rival=encoding.rival)
    if stray := STRAY.search(text):
        raise MemlensError("read.not_whole", line=len(split_lines(text[: stray.end()])))
    return text.encode()


def detect(data: bytes) -> Encoding:
    """Raises if the bytes are not text."""
    bom = next(filter(data.startswith, _BOMS), b"")
    name = _BOMS.get(bom, "utf-8")
    if b"\0" in data and name in ("utf-8", "utf-16-le") and (mixed := _mixed(data, bom)):
        return mixed
    if bom:
        return _verified(Encoding(name, bom), data)
    return _with_nuls(data) if b"\0" in data else _narrow(data)


def _mixed(data: bytes, bom: bytes) -> Encoding | None:
    runs = appended.runs(data, len(bom))
    if len(runs) < 2:
        return None
    narrow = b"".join(data[a:b] for a, b, wide in runs if not wide)
    if bom == codecs.BOM_UTF16_LE and b"\r\n" not in narrow and not _is_utf8(narrow):
        return None  # Gujarati, say, has the byte of a line feed in every letter
    rest = _narrow(narrow)
    named = tuple((a, b, "utf-16-le" if wide else rest.name) for a, b, wide in runs)
    return Encoding(rival=rest.rival, runs=named)


def _verified(encoding: Encoding, data: bytes) -> Encoding:
    try:
        encoding.decode(data)
    except UnicodeDecodeError as error:
        raise MemlensError("read.cut_short", encoding=encoding.name) from error
    return encoding


def _with_nuls(data: bytes) -> Encoding:
    """UTF-16 with no BOM shows NULs on one side of each ASCII character; else it is binary."""
    even, odd = data[0::2].count(0), data[1::2].count(0)
    encoding = Encoding("utf-16-le" if odd > even else "utf-16-be")
    text = data.decode(encoding.name, "replace")
    spaced = "\n" in text or " " in text
    if spaced and not {"\0", "\ufffd"} & set(text) and min(even, odd) * 2 < max(even, odd):
        return encoding
    text = data.decode("utf-8", "replace")
    few = len(text.replace("\0", "")) > 20 * text.strip("\0").count("\0")
    if few and text.encode() == data:
        return Encoding()  # text in which a crash, or a pasted attachment, left some NULs
    raise MemlensError("read.binary")


def _narrow(data: bytes) -> Encoding:
    if _is_utf8(data):
        return Encoding()
    if len(_CONTROLS.findall(data)) * 20 > len(data):
        raise MemlensError("read.binary")
    name, rival = legacy.guess(data)
    return Encoding(name or "utf-8", rival=rival)


def _is_utf8(data: bytes) -> bool:
    """Whole, with a few characters cut short, or with lines added in another encoding."""
    text = data.decode("utf-8", "replace")
    damaged = text.count("\ufffd") - data.count("\ufffd".encode())
    if damaged * 2 <= len(text) - len(text.encode("ascii", "ignore")) - damaged:
        return True
    # A short line of GB18030 can pass for UTF-8 by chance, but hardly a long one.
    sound = (line for line in text.split("\n") if "\ufffd" not in line)
    return any(len(line.encode()) - len(line) >= 8 for line in sound)
