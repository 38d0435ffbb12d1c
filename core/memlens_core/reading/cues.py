"""What governs a clause: its own cues, and those of its key and headings.

Beside the roles in the list `cues`, a clause may be a `todo`, `overdue`, `recurring` by its
heading, `dated` by its key, `undated`, part of a `story` that explains something, the `lead` of its
line, in the past tense (`did`), or an `event`.
A line is `over` if any of it, or any cell of its row, says that something is gone or off.
"""

import re
from functools import lru_cache
from itertools import pairwise

from memlens_core.reading.changes import CHANGES, is_past
from memlens_core.reading.clauses import lex
from memlens_core.reading.lexer import CONTENT, Tokens, roles
from memlens_core.reading.lines import Line
from memlens_core.reading.wording import distinctive, kind_of, words

Cues = frozenset[str]
CARRIED = frozenset({"unsure", "now", "brief", "scope"})
"""A condition or a `from now on` governs the rest of its sentence."""

_FROM_HEADINGS = {"unsure", "past"}
_FROM_KEYS = _FROM_HEADINGS | {"pending", "now", "not", "rule", "scope"}
_EVENTS = {"once", "brief", "was", "missed", "did", "dated"}
_YEAR = re.compile(r"(?:19|20)\d\d\b")


@lru_cache(maxsize=4096)
def inherited(context: tuple[str, ...]) -> tuple[str, Cues]:
    """The words of the headings, and what they make of every line below: an example, a to-do."""
    titles = [lex(title)[0] for title in context]
    cues = {role for title in titles for role in roles(title) & _FROM_HEADINGS}
    if any(map(_is_draft, titles)):
        cues.add("unsure")
    if any(map(_lists_tasks, titles)):
        cues.add("todo")
    if titles and "not" in roles(titles[-1]) and not distinctive(words(titles[-1])):
        cues.add("not")  # a list under `Forbidden:`
    if titles and "habit" in roles(titles[-1]):
        cues.add("recurring")
    if context and kind_of(context[-1]) == "story":
        cues.add("story")
    return "".join(map(words, titles)), frozenset(cues)


def _is_draft(title: Tokens) -> bool:
    """`技術棧推薦` and `Ideas for June` head suggestions, where `推薦服務` names a service."""
    order = [*(token.role for token in title), "mark"]
    return any(a == "draft" and b not in CONTENT for a, b in pairwise(order))


def _lists_tasks(title: Tokens) -> bool:
    """`維運待辦` and `To do list` do, and `Safe to do freely` does not."""
    places = (at for at, token in enumerate(title) if token.role == "pending")
    return any(not distinctive(words(title[at + 1 : at + 2])) for at in places)


def of_line(line: Line, key: str, key_tokens: Tokens) -> Cues:
    cues = roles(key_tokens) & _FROM_KEYS | inherited(line.context)[1]
    if line.text.startswith("[ ]") or (key and not words(key_tokens) and "pending" in cues):
        cues.add("todo")
    elif line.text.startswith(("[x]", "[X]")):
        cues = cues - {"pending", "todo"} | {"done"}
    if any(t.role == "value" and t.sense == "date" for t in key_tokens) or _YEAR.match(key):
        cues.add("dated")
    if any(token.sense == "order" for token in key_tokens):
        cues |= {"rule", "now"}
    if _is_draft(key_tokens):
        cues.add("unsure")
    if not line.date:
        cues.add("undated")
    if kind_of(key) == "story":
        cues.add("story")
    return frozenset(cues | {"rule"} if "not" in cues else cues)


def of_clause(text: str, part: Tokens, shared: Cues, *, lasting: bool) -> Cues:
    """`lasting` is whether the line says anywhere that it holds from now on."""
    cues = roles(part) | shared
    if part[-1].sense == "?" or ("future" in cues and not lasting):
        cues.add("unsure")
    if any(a.role == "once" and b.role == "of" for a, b in pairwise(part)):  # today's lesson
        cues.add("brief")
    timed = any(token.role == "value" and token.sense == "time" for token in part)
    if timed and any(a.role == "once" and b.role == "switch" for a, b in pairwise(part)):
        cues.add("brief")  # 今天延到八點
    if any(token.sense == "forbid" for token in part):
        cues.add("rule")
    if any(token.role == "pending" and token.sense == "not" for token in part):
        cues.add("overdue")
    if any(token.role in CHANGES and token.sense.endswith("了") for token in part):
        cues.add("already")
    if part[0].sense == "order":
        cues |= {"rule", "now"}
    if text.startswith("之前", part[0].start):  # elsewhere it is `before`
        cues.add("past")
    if any(token.role in CHANGES and token.sense in ("employer", "school") for token in part):
        cues.discard("brief")  # nobody changes jobs for a week
    if lasting:
        cues.discard("brief")
        if {token.sense for token in part if token.role == "unsure"} == {"wish"}:
            cues.discard("unsure")  # "wants to see each report from now on"
    opening = (text[t.start : t.end] for t in part[:4] if t.role in CONTENT or t.role == "switch")
    stative = "undated" in cues and roles(part[1:2]) & {"at", "to"}  # `Insured with Aviva`
    if "is" not in cues and not stative and any(map(is_past, opening)):
        cues.add("did")
    if cues & _EVENTS or ("already" in cues and not cues & {"state", "not", "now"}):
        cues.add("event")
    return frozenset(cues)
