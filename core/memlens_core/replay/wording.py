"""Words for a fix, in the language of the line that was fixed: its subject, and a dated note."""

import datetime
from collections.abc import Callable

from memlens_core.graph.names import trimmed
from memlens_core.graph.statements import split_key
from memlens_core.search.old_words.retraction import Retraction
from memlens_core.sources.markdown import cells
from memlens_core.text import fold, has_cjk, one_line, plain
from memlens_core.text.folding import simplify
from memlens_core.text.lexicon import phrase

_LONGEST_SUBJECT = 40


def subject(retraction: Retraction, mask: Callable[[str], str]) -> str:
    """Whom or what the line is about, and its key. It gives away neither value."""
    old = retraction.old
    text = plain(mask(old.text))
    key = trimmed(cells(text)[0]) if old.kind == "row" else split_key(text)[0]
    if any(not edge.key for edge in retraction.edges):
        return old.subject or key
    matter = key or next((edge.key for edge in retraction.edges if edge.key in text), "")
    if not matter and (
        retraction.edges or not old.subject
    ):  # the words before the first that changed
        first = min(text.find(words.text) for words in retraction.old_words)
        matter = trimmed(text[: first if first > 0 else None][:_LONGEST_SUBJECT])
    return matter if fold(old.subject) in fold(matter) else f"{old.subject} {matter}".strip()


def change_note(retraction: Retraction, today: datetime.date, mask: Callable[[str], str]) -> str:
    """The old words are struck through, so that no reader takes them for a copy."""
    old, new = retraction.old, retraction.new
    was, now = (one_line(mask(side.text)) if side else "" for side in (old, new))
    about = "" if fold(old.subject) in fold(was) else f" ({old.subject})"
    return _worded("changed" if new else "ended", was, date=today, about=about, was=was, now=now)


def _worded(name: str, like: str, **params: object) -> str:
    template = phrase(name, "zh" if has_cjk(like) else "en")
    return (simplify(template) if _is_simplified(like) else template).format(**params)


def _is_simplified(text: str) -> bool:
    """Many a line reads the same in both scripts, so it needs a character that Big5 lacks."""
    return simplify(text) == text and any(
        has_cjk(c) and not c.encode("big5", "ignore") for c in text
    )
