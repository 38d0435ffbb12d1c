"""Whether the owner's next message corrects the agent."""

import re

from memlens_core.text import fold, plain, word_map

_OPENING = 240
"""Further into a message, such words are about something else: pasted text, or code."""
_OWNING_UP = 80
_FIRST_CLAUSE = re.compile(r"(?:[^,.!;:。…~—\s]|(?<=[a-z]) )*")  # in Chinese, a space ends one


def is_complaint(answer: str, reply: str, next_answer: str) -> bool:
    cues = word_map("complaints")
    reply, next_answer = (fold(plain(text[:_OPENING])) for text in (reply, next_answer))
    first = _FIRST_CLAUSE.match(reply)
    was_asked = any(mark in answer[-_OPENING // 4 :] for mark in "?？")  # then "no" only answers
    if first and cues.get(first[0].strip()) == "denial" and not was_asked:
        return True
    where = {"complaint": reply, "admission": next_answer[:_OWNING_UP]}
    return any(cue in where.get(kind, "") for cue, kind in cues.items())
