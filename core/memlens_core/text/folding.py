"""Make texts that a reader would call the same compare equal."""

import re
import unicodedata
from functools import cache
from typing import Any

CJK = "\u3007\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\U00020000-\U000323af"
"""The inside of a character class for the scripts that are written without spaces."""

STRUCK = re.compile("~~([^~]*)~~")

_HAS_CJK = re.compile(f"[{CJK}]")
_LINE_END = re.compile(r"\r\n|\r|\n")
_NOT_WORD = re.compile(r"[\W_]+")
_EMPHASIS = re.compile(r"\*\*|__|~~|`")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()\s]*\)")
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]",
)
_INVISIBLE = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufe0f\ufeff]")
# Pairs that OpenCC converts only inside phrases, or not at all.
_VARIANTS = str.maketrans("著妳牠祂麽’‘", "着你它他么''")


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def simplify(text: str) -> str:
    """Traditional to Simplified, by phrase, keeping case and accents."""
    return str(_simplifier().convert(printable(text))) if has_cjk(text) else text


class _Folds(dict[int, str]):
    """One character at a time, so that a word folds the same wherever it stands."""

    def __missing__(self, code: int) -> str:
        bare = _INVISIBLE.sub("", unicodedata.normalize("NFKD", printable(chr(code))).casefold())
        folded = self[code] = simplify(unicodedata.normalize("NFC", bare)).translate(_VARIANTS)
        return folded


_FOLDS = _Folds()


def fold(text: str) -> str:
    """Drop case, width and accents, and turn Traditional into Simplified."""
    if text.isascii():
        return text.lower()
    # Composed last: Hangul and kana can arrive in pieces, as macOS writes them.
    return unicodedata.normalize("NFC", text.translate(_FOLDS))


def gist(text: str) -> str:
    """The folded words alone, for telling whether two lines or names are the same."""
    return _NOT_WORD.sub(" ", fold(text)).strip()


def squeezed(text: str) -> str:
    """The gist with no spaces, which Chinese may have or lack."""
    return gist(text).replace(" ", "")


def plain(text: str) -> str:
    """Without Markdown's emphasis, code ticks and link targets."""
    return _EMPHASIS.sub("", _LINK.sub(r"\1", text) if "](" in text else text)


def one_line(text: str) -> str:
    """Plain, with single spaces."""
    return " ".join(plain(text).split())


def printable(text: str) -> str:
    """Safe for a terminal, and just as long: no escapes, reordering marks or stray bytes."""
    return _UNPRINTABLE.sub("\ufffd", text)


def has_cjk(text: str) -> bool:
    return not text.isascii() and _HAS_CJK.search(text) is not None


def split_lines(text: str) -> list[str]:
    """Lines as an editor counts them; `str.splitlines` also breaks at form feeds and U+2028."""
    lines = _LINE_END.split(text) if "\r" in text else text.split("\n")
    return lines if lines[-1] else lines[:-1]
