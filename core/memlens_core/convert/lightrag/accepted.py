"""Names and text in a form that LightRAG neither rejects nor changes."""

import hashlib
import html
import re
import unicodedata

from memlens_core.convert.lightrag.store import SEPARATOR
from memlens_core.convert.pages import Link

_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_HAN = "[\u4e00-\u9fa5]"
_PUNCTUATION = str.maketrans("<>—’", "‹›-'", '"“”‘《》')
_BESIDE_HAN = re.compile(f"(?<={_HAN})[ ']+|(?<![ '])[ ']+(?={_HAN})")
_REFERENCE = re.compile(r"&#?\w+;?")


def line(text: str) -> str:
    """One value of an attribute, which GraphML can hold."""
    return " ".join(_CONTROL.sub("", text).split()).replace(SEPARATOR, "‹SEP›")


def name(text: str) -> str:
    """A name that LightRAG's own normalisation leaves as it is."""
    text = line(unicodedata.normalize("NFKC", text).translate(_PUNCTUATION))
    text = _BESIDE_HAN.sub("", text).strip(" '")
    text = _REFERENCE.sub(lambda m: m[0] if _is_literal(m[0]) else f"＆{m[0][1:]}", text)
    if not text:
        return "unnamed"
    return f"#{text}" if all(c.isdigit() or c == "." for c in text) else text


def keyword(link: Link) -> str:
    """A negative precondition must not pass for a positive one."""
    return "NOT_" * link.negated + re.sub("[,，]", "_", line(link.type))


def chunk_text(text: str) -> str:
    """What LightRAG can hold of a chunk."""
    return _CONTROL.sub("", text).strip()


def chunk_content(text: str) -> str:
    """What to send for it to hold that: it unescapes HTML once."""
    held = chunk_text(text)
    return held if _is_literal(held) else held.replace("&", "&amp;")


def chunk_key(text: str) -> str:
    """The id that LightRAG gives the chunk."""
    return "chunk-" + hashlib.md5(chunk_text(text).encode(), usedforsecurity=False).hexdigest()


def _is_literal(text: str) -> bool:
    """Whether HTML unescaping leaves it alone. A number too long to parse would raise there."""
    return not re.search(r"&#\d", text) and html.unescape(text) == text
