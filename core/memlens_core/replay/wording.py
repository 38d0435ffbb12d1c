"""Words for a fix, in the language of the line that was fixed: a question, and a dated note."""

import datetime
from collections.abc import Collection
from itertools import islice, takewhile

from memlens_core.graph.clashes import is_lasting
from memlens_core.graph.lexer import aligned, pieces
from memlens_core.graph.names import trimmed
from memlens_core.graph.statements import split_key
from memlens_core.graph.subjects import attribute
from memlens_core.search.locate.scopes import scopes
from memlens_core.search.old_words.retraction import Retraction
from memlens_core.sources.markdown import cells
from memlens_core.text import fold, has_cjk, plain
from memlens_core.text.folding import simplify
from memlens_core.text.lexicon import phrase
from memlens_core.text.secrets import mask

_LONGEST_MATTER = 12


def question(retraction: Retraction, correction: str = "") -> str:
    """What the owner might ask the agent. It gives away neither the old value nor the new."""
    old = retraction.old
    text = plain(mask(old.text))
    if old.subject and any(is_lasting(edge) and not edge.key for edge in retraction.edges):
        return _worded("ask_taste", text, who=old.subject)
    told, said = scopes(mask(correction)), scopes(text)
    key = trimmed(cells(text)[0]) if old.kind == "row" else split_key(text)[0]
    if key and attribute(key) and old.subject:  # a timezone is somebody's
        key = _worded("of", text, who=old.subject, what=key.lower())
    stops = _exchanged(retraction)
    matters = (_before(stops, matter) for matter in (told.matter, key, said.matter, old.subject))
    matter = _before((), told.ended) or next(filter(None, matters), "")
    form = "ask_common" if matter[:1].islower() and matter.replace(" ", "").isalpha() else "ask"
    return _worded(form, correction or text, matter=matter) if matter else ""


def change_note(retraction: Retraction, today: datetime.date) -> str:
    """The old words are struck through, so that no reader takes them for a copy."""
    old, new = retraction.old, retraction.new
    was, now = (" ".join(plain(mask(side.text)).split()) if side else "" for side in (old, new))
    about = "" if fold(old.subject) in fold(was) else f" ({old.subject})"
    return _worded("changed" if new else "ended", was, date=today, about=about, was=was, now=now)


def _exchanged(retraction: Retraction) -> set[str]:
    """The words that the edit put in, and those that they replace."""
    was, now = (
        set(filter(str.isalnum, pieces(aligned(side.text))))
        for side in (retraction.old, retraction.new or retraction.old)
    )
    return was ^ now if now - was else set()


def _before(stops: Collection[str], text: str) -> str:
    """Up to the first figure, or the first of those words."""
    kept = takewhile(
        lambda piece: aligned(piece) not in stops and not piece.isdigit(), pieces(text)
    )
    return trimmed("".join(islice(kept, _LONGEST_MATTER)))


def _worded(name: str, like: str, **params: object) -> str:
    template = phrase(name, "zh" if has_cjk(like) else "en")
    return (simplify(template) if simplify(like) == like else template).format(**params)
