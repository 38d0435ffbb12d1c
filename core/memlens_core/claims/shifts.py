"""Read what a clause says was removed, given up or changed."""

from collections.abc import Sequence

from memlens_core.claims.claim import Shift
from memlens_core.claims.lexer import CONTENT, Token
from memlens_core.claims.values import Value
from memlens_core.claims.wording import words
from memlens_core.text import has_cjk

ENDINGS = frozenset({"gone", "quit", "died"})
CHANGES = ENDINGS | {"switch", "replace", "instead"}
_ATTRIBUTES = {"home", "employer", "school", "name"}
_BREAKS = {"at", "from", "to", "scope", "once", "now"}
Tokens = Sequence[Token]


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
        named = [token for token in head if token.role in CONTENT]
        return named[-1:], ()
    actor, taken = _cut(head, "take", "from")
    if _says(taken) and head[len(actor)].sense != "被":  # 把X停掉, 從X離職
        return taken, actor if cue.role == "quit" else ()
    passive = any(token.role in ("is", "was") or token.sense == "被" for token in head)
    follows = tail and tail[0].role not in {*_BREAKS, "and"}
    if _says(tail) and (cue.role == "quit" or (follows and not passive)):
        thing, after = _phrase(tail)
        place, _ = _phrase(after) if after and after[0].role in ("at", "from") else ((), ())
        # Who removed a thing does not matter, but in Chinese the head may say from where.
        return thing, [*head, *place] if cue.role == "quit" or chinese else place
    return actor, _phrase(_cut(tail, "from")[1])[0]


def _switch(cue: Token, head: Tokens, tail: Tokens) -> tuple[Tokens, Tokens, Tokens]:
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
    if not new and (cue.sense > "\u3000" or cue.sense in _ATTRIBUTES):
        before, new = (), tail
    middle, source = _cut(before, "from")
    new, late_source = _cut(new, "from")
    if _says(middle) and before[0].role != "at":  # "Sam moved the backup" is not about Sam
        topic = middle
    if cue.role == "replace" and not source:
        old, place = _phrase(topic)
        return place, old, _phrase(new)[0]
    return topic, old or source or _phrase(late_source)[0], new


def read_shift(text: str, found: Tokens, values: Sequence[Value]) -> Shift | None:
    def within(part: Tokens) -> tuple[Value, ...]:
        return tuple(v for v in values if part and part[0].start <= v.start < part[-1].end)

    for at, cue in enumerate(found):
        head, tail = found[:at], found[at + 1 :]
        # An arrow is a step or a pointer, unless it stands between two figures.
        figures = cue.role == "arrow" and within(head[-1:]) and within(tail[:1])
        if cue.role not in CHANGES and not figures:
            continue
        if any(token.role in ("not", "missed", "pending") for token in head):
            return None
        roles = {token.role for token in head}
        if roles & {"rule", "scope"} and not roles & {"now", "already"} and cue.role != "quit":
            return None  # an instruction to remove or change things, not a report
        if cue.role in ENDINGS:
            if any(value.kind == "duration" for value in within(head[-1:])):
                return None  # 超過 90 天淘汰
            old, topic = _ending(cue, head, tail, has_cjk(text[cue.start]))
            return Shift(cue.role, words(topic), words(old))
        topic, old, new = _switch(cue, head, tail)
        if not _says(new):
            return None
        attribute = cue.sense if cue.sense in _ATTRIBUTES else ""
        content = words(topic), words(old), words(_phrase(new)[0])
        return Shift(cue.role, *content, within(old), within(new), attribute)
    return None
