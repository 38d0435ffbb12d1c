"""Tell a name from a scrap of a sentence or a word that could head anything."""

import re
from functools import cache, lru_cache

from memlens_core.graph.lexer import CONTENT, Token, aligned, tokens
from memlens_core.text import has_cjk, stem, word_list

_MOST_WORDS = 4
_MOST_CHARACTERS = 8
_ASIDE = re.compile(r"[(（\[【][^()（）\[\]【】]*[)）\]】]")
_STAMP = re.compile(
    r"(?:\b[A-Z]+-)?(?:19|20)\d\d ?[-/._年] ?\d\d?(?: ?[-/._月] ?\d\d?日?)?(?:-\d+\b)?"
    r"|\b\d\d?:\d\d(?::\d\d)?(?: ?(?:[AaPp][Mm]|UTC|GMT\S*))?"
    r"|\d\d?月\d\d?[日號号]|\b(?:19|20)\d{6}\b"
    r"|(?:[週周]|星期|禮拜|礼拜)[一二三四五六日天]|第[一二三四五六七八九十\d]+\w?\w?(?=\W|$)"
    r"|^\W*(?:\d+[.、)]|[一二三四五六七八九十]+、)"
    r"|\b(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Mon|Tue|Wed|Thu|Fri|Sat)\b"
    r"|\b(?:\d\d? )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* \d+(?:, \d{4})?\b"
)
_PARTS = re.compile(r"\s[-–—|]+\s|——|[:：，]|,\s")
_ABOUT = re.compile(r"^\W*(?:About |關於|关于)")
_DIARY = re.compile(r"(?:记忆|记录|纪录|日记|日志|笔记|memory|notes|log|diary|journal)$")
_EDGES = re.compile(r"^[\W_]+|[^\w+#]+$")
_VERSION = re.compile(r"(?:@|\s+v?)\d+(?:\.\w+)*\+?$")
_ODD = re.compile(r"[^\w .'’/+&·-]|\s[/+-]|[/+-]\s|/.*/")


def trimmed(text: str) -> str:
    """Less asides in brackets, and any emoji or punctuation around it."""
    return _EDGES.sub("", " ".join(_ASIDE.sub(" ", text[:200]).split()))


@cache
def _generic() -> tuple[frozenset[str], re.Pattern[str]]:
    words = word_list("generic")
    chinese = sorted((w for w in words if has_cjk(w) and w[1:]), key=lambda w: (-len(w), w))
    return frozenset(map(stem, words)) | words, re.compile("|".join(chinese))


def particular(token: Token) -> str:
    """What is left of a token once the generic words are taken out."""
    stems, chinese = _generic()
    if token.role == "han":
        # A single character is generic only alone: 事 is, and 同事 is not.
        return " ".join(part for part in chinese.split(token.sense) if part and part not in stems)
    plain_word = token.role in ("word", "noun") and not token.sense.isdigit()
    return token.sense if plain_word and token.sense not in stems else ""


@lru_cache(maxsize=20_000)
def name(text: str, *, is_object: bool = False) -> str:
    """The text as a short, clean name, or nothing. An object's verb has been found elsewhere."""
    text = _VERSION.sub("", trimmed(text))
    if not 1 < len(text) <= 40 or _ODD.search(text) or text[0].isdigit():
        return ""
    found = [token for token in tokens(aligned(text)) if token.role != "mark"]
    characters = sum(t.end - t.start for t in found if has_cjk(text[t.start]))
    if characters > _MOST_CHARACTERS or text.count(" ") >= _MOST_WORDS:
        return ""
    allowed = {*CONTENT, "verb"} if is_object else CONTENT
    if not all(token.role in allowed for token in found):
        return ""
    return text if any(map(particular, found)) else ""


def core(text: str) -> str:
    """Less the generic Chinese words that follow the name, as in `EmoHub項目進展`."""
    if not has_cjk(text):
        return text
    found = tokens(aligned(text))
    end = next((t.start for t in found[1:] if t.sense == "project"), len(text))
    for token in reversed(found):
        if token.start >= end:
            continue
        kept = particular(token)
        if token.role == "han" and kept and token.sense.startswith(kept) and len(kept) > 1:
            return text[: token.start + len(kept)]
        if kept or not has_cjk(text[token.start]) or token.role not in CONTENT:
            break
        end = token.start
    return text[:end].strip()


@lru_cache(maxsize=20_000)
def titled(title: str) -> str:
    """The name in a heading or label: `09:00 - Nadia's recital (Fri)` is about Nadia."""
    for part in _PARTS.split(_STAMP.sub(" ", _ASIDE.sub(" ", title))):
        part = trimmed(_ABOUT.sub("", part))
        if part.lower().endswith(".md"):
            continue
        if found := name(core(part)):
            return found
        cut = tokens(aligned(part))
        owner = next((token for token in cut if token.role == "of"), None)
        # Whoever keeps a diary is not what each of its lines is about.
        if (
            owner
            and not _DIARY.search(aligned(part))
            and (found := name(core(part[: owner.start])))
        ):
            return found
    return ""
