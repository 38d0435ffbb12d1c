"""Tell a file's encoding from its bytes."""

import codecs
import stat
from dataclasses import dataclass
from pathlib import Path

from memlens_core import limits
from memlens_core.model import MemlensError

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# Each legacy encoding with a standard, and the byte range in it of the everyday characters.
_LEGACY = {
    "cp950": ("big5", b"\xa4\x40", b"\xc6\x7e"),
    "gb18030": ("gb2312", b"\xb0\xa1", b"\xd7\xf9"),
    "big5hkscs": ("big5", b"\xa4\x40", b"\xc6\x7e"),
}
_SAMPLE = 4000


@dataclass(frozen=True, slots=True)
class Encoding:
    name: str = "utf-8"
    bom: bytes = b""
    rival: str | None = None
    """Another encoding that fits about as well."""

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


def detect(data: bytes) -> Encoding:
    """Raises if the bytes are not text."""
    for bom, name in _BOMS.items():
        if data.startswith(bom):
            return _verified(Encoding(name, bom), data)
    if b"\0" in data:
        return _with_nuls(data)
    as_utf8 = data.decode("utf-8", "replace")
    damaged = as_utf8.count("\ufffd") - data.count("\ufffd".encode())
    sound = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - damaged
    if damaged * 2 <= sound:  # whole, or a few characters cut short by a careless writer
        return Encoding()
    return _legacy(data)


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
    if text.count("\ufffd") == 0 and len(text.replace("\0", "")) > 20 * text.strip("\0").count(
        "\0"
    ):
        return Encoding()  # text in which a crash left some NULs
    raise MemlensError("read.binary")


def _legacy(data: bytes) -> Encoding:
    scores: dict[str, float] = {}
    for name, everyday in _LEGACY.items():
        text = data.decode(name, "replace")
        wide = [character for character in text if not character.isascii()][:_SAMPLE]
        if wide.count("\ufffd") * 20 <= len(wide) and not (
            name == "big5hkscs" and "cp950" in scores
        ):
            scores[name] = sum(_is_everyday(c, *everyday) for c in wide) / len(wide)
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    if not ranked or scores[ranked[0]] < 0.6:
        if sum(byte < 9 or 13 < byte < 27 for byte in data[:_SAMPLE]) * 20 > len(data[:_SAMPLE]):
            raise MemlensError("read.binary")
        return Encoding(rival=ranked[0] if ranked else "cp1252")
    close = len(ranked) > 1 and scores[ranked[0]] - scores[ranked[1]] < 0.1
    return Encoding(ranked[0], rival=ranked[1] if close else None)


def _is_everyday(character: str, standard: str, first: bytes, last: bytes) -> bool:
    return character in "，。、：；！？（）「」“”…—～" or (
        first <= character.encode(standard, "replace") <= last
    )
