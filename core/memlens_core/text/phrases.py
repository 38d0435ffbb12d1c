"""Whether a text says a phrase: folded as search folds it, and not negated."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from memlens_core.text import CJK, fold, plain, stem, word_map
from memlens_core.text.folding import STRUCK

_UNIT = re.compile(f"[{CJK}]|[^\\W_{CJK}]+|[✅❌✓✗]")
_BREAK = re.compile(r"[，。；！？：、（）()|\n•]|[,.;:!?]\s|\s[-–—]\s")
_FULL_STOP = re.compile(r"[，。；！？\n]|[,.;!?]\s")
_LONGEST_CUE = 4


class Unit(NamedTuple):
    """A word, or one Chinese character."""

    key: str
    start: int
    end: int
    clause: int
    stops: int
    """How many commas and full stops came before. A colon starts a clause, but is no stop."""


def readable(text: str) -> str:
    """Without markup, and without what is struck through."""
    return unicodedata.normalize("NFC", plain(STRUCK.sub("\n", text)))


def units(text: str) -> list[Unit]:
    found: list[Unit] = []
    clause = stops = position = 0
    for match in _UNIT.finditer(text):
        if found and (gap := text[position : match.start()]).strip(" "):
            clause += bool(_BREAK.search(gap))
            stops += bool(_FULL_STOP.search(gap))
        found.append(Unit(stem(fold(match[0])), *match.span(), clause, stops))
        position = match.end()
    return found


def says(text: str, phrase: str) -> bool:
    (joined, have), (wanted, want) = _read(text), _read(phrase)
    if not want or wanted not in joined:
        return False
    return any(
        _fits(have[start : start + len(want)], want) and not _is_denied(have, start)
        for start in range(len(have) - len(want) + 1)
        if have[start].key == want[0].key
    )


@lru_cache(maxsize=4096)
def _read(text: str) -> tuple[str, list[Unit]]:
    found = units(readable(text))
    return " ".join(unit.key for unit in found), found


def _fits(have: Sequence[Unit], want: Sequence[Unit]) -> bool:
    """The same words, and no more stops: "他喜歡。牛肉很貴" does not say "喜歡牛肉"."""
    same = all(a.key == b.key for a, b in zip(have, want, strict=True))
    return same and have[-1].stops - have[0].stops <= want[-1].stops


def _is_denied(have: Sequence[Unit], start: int) -> bool:
    before = have[max(0, start - 4 * _LONGEST_CUE) : start]
    keys = tuple(unit.key for unit in before if unit.clause == have[start].clause)
    while cue := next((keys[-n:] for n in range(_LONGEST_CUE, 0, -1) if keys[-n:] in _cues()), ()):
        if _cues()[cue] != "softens":
            return _cues()[cue] == "denies"
        keys = keys[: -len(cue)]
    return False


@cache
def _cues() -> dict[tuple[str, ...], str]:
    entries = word_map("before_phrase").items()
    return {tuple(unit.key for unit in units(words)): role for words, role in entries}
