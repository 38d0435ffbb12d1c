"""Tell what the agent believes from what its diary recorded and what somebody said."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from memlens_core.model import Passage
from memlens_core.text import fold, word_map
from memlens_core.text.dates import first_date, is_day, stamp

_SPEAKER = re.compile(r"(?:\*\*)?([^\s:：*]{2,9})(?:\*\*)?[:：]")
_STAGED_TURN = ("Candidate: User:", "Candidate: Assistant:")
"""How OpenClaw's dreaming copies a turn of a conversation into a note."""
_MONTH = re.compile(r"(?<!\d)20\d\d[-_./](?:0[1-9]|1[0-2])(?!\d)")
_DAY_OR_WEEK = re.compile(
    r"(?<![\d.])[0-3]?\d([-_. ])[0-3]?\d\1(?:20\d\d|[2-9]\d$)(?![\d.])"
    r"|(?<!\d)20\d\d[-_ ]?w[0-5]?\d(?!\d)|^[0-3]\d[0-3]\d20\d\d$"
)
_WORDS = re.compile(r"[-_. ]+")
_HEADINGS_OF_A_HEADER = 2


def with_roles(path: str, passages: Sequence[Passage]) -> Iterator[Passage]:
    """A belief that stamps itself, as in `(updated 2026-03-02)`, also takes that date."""
    logged = is_log(path)
    topic = "/" in path and not path.lower().endswith(("/memory.md", "/claude.md", "/agents.md"))
    for passage, quoted in zip(passages, _quoted(passages, logged), strict=True):
        titles = (*passage.context, passage.text) if passage.kind == "heading" else passage.context
        if quoted or (logged and passage.text.startswith(_STAGED_TURN)):
            yield passage.having(role="quote")
        elif logged or (topic and passage.date and any(map(is_day, titles))):
            yield passage.having(role="record")
        elif date := passage.kind != "code" and stamp(passage.text):
            yield passage.having(date=date)
        else:
            yield passage


@lru_cache(maxsize=20_000)
def is_log(path: str) -> bool:
    """A dated note, or a file that its own name or its folder's calls a log or an archive."""
    *folders, name = fold(path.rpartition(".")[0]).split("/")
    if first_date(_WORDS.sub(" ", name)) or first_date(path):
        return True
    if _MONTH.search(path) or any(map(_DAY_OR_WEEK.search, (*folders, name))):
        return True
    logs = {word: kind for word, kind in word_map("logs").items() if kind != "topic"}
    if any(part.strip("._") in logs for part in (*folders, name)):
        return True
    # Only the last word: `log-rotation.md` is about logs, and is none.
    last, endings = _WORDS.split(name)[-1], tuple(w for w in logs if logs[w] == "ending")
    topic = "_" in name and word_map("logs").get(name.partition("_")[0]) == "topic"
    return not topic and (last in endings or (not last.isascii() and last.endswith(endings)))


def _speaker(passage: Passage) -> str:
    """`asks` or `answers`, if the passage opens a turn. A bullet `User: Dana` is a field."""
    match = _SPEAKER.match(passage.text) if passage.kind in ("paragraph", "label") else None
    return word_map("speakers").get(fold(match[1]), "") if match else ""


def _quoted(passages: Sequence[Passage], logged: bool) -> Iterator[bool]:
    speakers = list(map(_speaker, passages))
    turns = [at for at, speaker in enumerate(speakers) if speaker]
    both = len(set(filter(None, speakers))) > 1
    if not (turns and logged) and not (both and len(turns) > 2):
        yield from [False] * len(passages)
        return
    # In a saved conversation a heading belongs to a reply. In a note, it ends the excerpt.
    sections = sum(passage.kind == "heading" for passage in passages[: turns[0]])
    saved = sections <= _HEADINGS_OF_A_HEADER and "answers" in speakers
    talking = False
    for passage, speaker in zip(passages, speakers, strict=True):
        if speaker:
            talking = True
        elif passage.kind == "heading" and not saved:
            talking = False
        yield talking
