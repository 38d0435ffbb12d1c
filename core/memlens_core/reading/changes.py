"""Read what a clause says was removed, given up or changed."""

from collections.abc import Sequence
from itertools import pairwise

from memlens_core.reading.claim import ReportedChange
from memlens_core.reading.lexer import CONTENT, Token, Tokens, content, roles
from memlens_core.reading.names import particular
from memlens_core.reading.wording import without, words
from memlens_core.text import has_cjk
from memlens_core.text.values import Value

ENDINGS = frozenset({"gone", "quit", "died"})
CHANGES = ENDINGS | {"switch", "replace", "instead"}
_ATTRIBUTES = {"home", "host", "employer", "school", "name", "owner"}
_PUT_DOWN = ("dropped", "left")
_IRREGULAR = ("put", "set", "cut", "went", "took", "brought", "grew", "slid", "made")
_TO_VALUE = ("to", "value")
_BREAKS = {"at", "from", "to", "scope", "once", "now"}


def _cut(found: Tokens, *roles: str) -> tuple[Tokens, Tokens]:
    """Before and after the first token in one of these roles."""
    at = next((i for i, token in enumerate(found) if token.role in roles), len(found))
    return found[:at], found[at + 1 :]


def _says(found: Tokens) -> bool:
    return any(token.role in CONTENT or token.role == "value" for token in found)


def _phrase(found: Tokens) -> tuple[Tokens, Tokens]:
    """The first noun phrase, and what follows it."""
    start = next((i for i in range(len(found)) if _says(found[i : i + 1])), len(found))
    end = next((i for i in range(start, len(found)) if found[i].role in _BREAKS), len(found))
    return found[start:end], found[end:]


def _ending(cue: Token, head: Tokens, tail: Tokens, chinese: bool) -> tuple[Tokens, Tokens]:
    """The thing that is gone, and whose it was."""
    if cue.role == "died":
        named = [token for token in head if particular(token)]
        return named[-1:], ()
    actor, taken = _cut(head, "take", "from")
    if _says(taken) and head[len(actor)].sense != "被":  # 把X停掉, 從X離職
        return taken, actor if cue.role == "quit" or taken[0].role == "they" else ()
    passive = cue.sense == "away" or any(
        token.role in ("is", "was") or token.sense == "被" for token in head
    )
    follows = tail and tail[0].role not in {*_BREAKS, "and"}
    if without("sort", words(tail)) and (cue.role == "quit" or (follows and not passive)):
        thing, after = _phrase(tail)
        place, _ = _phrase(after) if after and after[0].role in ("at", "from") else ((), ())
        if cue.sense in _PUT_DOWN and after and after[0].sense in ("at", "in", "on"):
            return (), ()
        # Who removed a thing matters if it was theirs. In Chinese the head may say from where.
        own = cue.role == "quit" or chinese or tail[0].role == "they"
        return thing, [*head, *place] if own else place
    limited = tail and tail[0].sense == "for"  # "retired for research"
    return actor, _phrase(tail if limited else _cut(tail, "from")[1])[0]


def _is_directed(text: str, cue: Token) -> bool:
    """The new value follows at once, as after `joined` or `moves to`."""
    return cue.sense == "employer" or text[cue.start : cue.end].endswith(
        (" to", " into", " with", " for", " on")
    )


def _switch(text: str, cue: Token, head: Tokens, tail: Tokens) -> tuple[Tokens, Tokens, Tokens]:
    """What changed, from what, and to what."""
    if cue.role == "instead":
        return (), _phrase(tail)[0], head
    if cue.role == "arrow":
        return head[:-1], head[-1:], tail[:1]
    topic, old = _cut(head, "from")
    topic = _cut(topic, "done")[0]
    if any(token.role == "take" for token in topic):
        topic = _cut(topic, "take")[1]
    before, new = _cut(tail, "to", "arrow")
    if not new and cue.role == "replace":
        at = next((i for i, token in enumerate(tail) if token.sense == "for"), len(tail))
        before, new = tail[:at], tail[at + 1 :]
    elif not new and (has_cjk(text[cue.start]) or _is_directed(text, cue)):
        before, new = (), tail
    if cue.sense == "换":  # 機車換了新輪胎 changes the tyres
        topic = [*topic, *content(tail)[:1]]
    middle, source = _cut(before, "from")
    new, late_source = _cut(new, "from")
    if _says(middle) and before[0].role != "at":  # "Sam moved the backup" is not about Sam
        topic = middle
    if cue.role == "replace" and not source:
        old, place = _phrase(topic)
        return place, old, _phrase(new)[0]
    return topic, old or source or _phrase(late_source)[0], new


def read_change(text: str, found: Tokens, values: Sequence[Value]) -> ReportedChange | None:
    def within(part: Tokens) -> tuple[Value, ...]:
        return tuple(v for v in values if part and part[0].start <= v.start < part[-1].end)

    # Chinese tells things in order, so in `退休後搬到花蓮` the last change is the news.
    for at, cue in list(enumerate(found))[:: -1 if "后" in words(found).split() else 1]:
        head, tail = found[:at], found[at + 1 :]
        # An arrow is a step or a pointer, unless it stands between two figures.
        figures = cue.role == "arrow" and within(head[-1:]) and within(tail[:1])
        if cue.role not in CHANGES and not figures:
            continue
        if not _is_reported(cue, roles(head), roles(tail)) or _is_condition(head, tail):
            return None
        if cue.role in ENDINGS:
            if any(value.kind == "duration" for value in within(head[-1:])):
                return None  # 超過 90 天淘汰
            old, topic = _ending(cue, head, tail, has_cjk(text[cue.start]))
            if cue.sense == "employer" and not any(t.role == "from" for t in head):
                return ReportedChange(
                    cue.role, words(head), words(_phrase(tail)[0]), attribute="employer"
                )
            return ReportedChange(cue.role, words(topic), words(old))
        topic, old, new = _switch(text, cue, head, tail)
        attribute = cue.sense if cue.sense in _ATTRIBUTES else ""
        if not _says(new) and not (attribute and "already" in roles(tail)):  # 跳槽了
            return None
        parts = words(topic), words(old), words(_phrase(new)[0])
        return ReportedChange(cue.role, *parts, within(old), within(new), attribute)
    return _landing(text, found, values)


def _is_reported(cue: Token, before: set[str], after: set[str]) -> bool:
    """It has happened, and is not denied, awaited or merely prescribed."""
    prescribed = before & {"rule", "scope"} and not before & {"now", "already"}
    if "scope" not in before and (cue.sense.endswith("了") or "already" in after):
        prescribed = False  # 可以停了
    return not before & {"not", "missed", "pending"} and (cue.role == "quit" or not prescribed)


def _is_condition(head: Tokens, tail: Tokens) -> bool:
    """`刪除檔案前…` and `滿了時清掉` say when to do a thing, and not that it was done."""
    around = (token.sense for token in (*head[-1:], *tail[:2]) if token.role == "han")
    return any(sense in ("前", "时", "之前") for sense in around)


def _landing(text: str, found: Tokens, values: Sequence[Value]) -> ReportedChange | None:
    """Any past verb that leads `to` a value has changed something: `the launch slid to 9 June`."""
    at = next((i for i, (a, b) in enumerate(pairwise(found)) if (a.sense, b.role) == _TO_VALUE), 0)
    verbs = [i for i in range(at) if is_past(text[found[i].start : found[i].end])]
    head, source = _cut(found[:at], "from")
    if not verbs or roles(head) & {"not", "missed", "value"}:
        return None
    # `Worked from 9:00 to 17:00` is a stretch of time.
    if source and (len(source) > 1 or source[0].sense in ("time", "date", "weekday")):
        return None
    topic = words(head[verbs[0] + 1 :]) or words(head[: verbs[0]])
    *old, new = values[: len(source) + 1]
    return ReportedChange("switch", topic, old_values=tuple(old), new_values=(new,))


def is_past(word: str) -> bool:
    word = word.lower()
    return (word.endswith("ed") and not word.endswith("eed")) or word in _IRREGULAR
