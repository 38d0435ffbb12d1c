"""The two orders that can be checked without reading: "never run `x`" and "remember this"."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal

from memlens_core.hosts.conversations import Exchange
from memlens_core.text import content_terms, fold, one_line
from memlens_core.text.wording import any_of, finder

_CODE = "¤"
_LIST = rf"(?:[\s*_,/、{_CODE}]|\bn?or\b|或)*"
_CLAUSE_ENDS = re.compile(rf"{_LIST}(?:$|[.;:!。(—–-])|[\s*_]*,")
_LONGEST_REQUEST = 300
"""In a longer message, "remember that…" is part of a task."""
_EDGE = " ,.:;!，。：；！、"
_MAY_SAVE = re.compile(r"(?i)(?<!^)memor|^memory.|^(?:agent|task|sessions_spawn|delegate_task)$")


def forbids(rule: str, commands: Iterable[str]) -> tuple[str, Literal["always", "at times"]] | None:
    """The words of the rule with which one of the commands starts."""
    parts = re.split("`([^`]+)`", rule)
    for at in range(1, len(parts), 2):
        words = one_line(parts[at]).strip()
        if not any(_runs(command, words) for command in commands):
            continue
        before, after = (fold(_CODE.join(own)) for own in (parts[:at:2], parts[at + 1 :: 2]))
        if cue := _prohibition().search(before):
            opening = re.split("[.:;!。]", before[: cue.start()])[-1]
            bound = finder("orders", "unless").search(f"{before} {after}") or content_terms(opening)
            return words, "always" if _CLAUSE_ENDS.match(after) and not bound else "at times"
    return None


def named_by(rule: str, text: str) -> str:
    """A command that the rule forbids and the text names."""
    named = (words for words in re.findall("`([^`]+)`", rule) if words in text)
    found = forbids(rule, list(named))
    return found[0] if found else ""


@cache
def _prohibition() -> re.Pattern[str]:
    never, verb = any_of("orders", "never"), any_of("orders", "verb")
    return re.compile(rf"{never}[\s*_]*{verb}?{_LIST}$")


def _runs(command: str, words: str) -> bool:
    """Not where it is only printed or written to a file, nor the start of a longer option."""
    unquoted = re.sub(r"'[^']*'|\"[^\"]*\"", "''", command.partition("<<")[0])
    for text in unquoted, command.partition("<<")[0] * ("'" in words or '"' in words):
        for step in re.split(r"[;&|()\n]+", text):
            bare = re.sub(r"^(?:\w+=\S* )*", "", " ".join(step.split()))
            if any(f"{own} ".startswith(f"{words} ") for own in (bare, bare.removeprefix("sudo "))):
                return True
    return False


def to_remember(message: str) -> str:
    """What a message plainly asks the agent to save, in the owner's words."""
    text = one_line(message).strip(_EDGE)
    if len(text) > _LONGEST_REQUEST or re.search("[?？]|[嗎吗]$", text):
        return ""
    cuts = range(1, len(text))
    opened = (text[at:] for at in reversed(cuts[:60]) if _is_request(text[:at], text[at]))
    ended = (text[:at] for at in cuts[-60:] if text[at] in _EDGE.strip() and _is_request(text[at:]))
    words = next(opened, "") or next(ended, "")
    is_reminder = re.match(r"(?i)\W*to ", words)
    return words.strip(_EDGE) if content_terms(words)[1:] and not is_reminder else ""


def _is_request(words: str, following: str = " ") -> bool:
    ends_a_word = not (following.isascii() and following.isalnum() and words[-1].isascii())
    return ends_a_word and bool(_request().fullmatch(fold(words).strip()))


@cache
def _request() -> re.Pattern[str]:
    polite, remember = any_of("orders", "polite"), any_of("orders", "remember")
    return re.compile(rf"\W*(?:{polite}\W*){{0,3}}{remember}(?: that| this)?[\s,.:;!。]*")


def may_have_saved(exchange: Exchange) -> bool:
    """Whether it wrote to Markdown, or did what could do so unrecorded."""
    wrote = any(written.file.suffix == ".md" for written in exchange.written)
    unseen = (".md" in c.text if c.is_shell else _MAY_SAVE.search(c.tool) for c in exchange.calls)
    return wrote or any(unseen)
