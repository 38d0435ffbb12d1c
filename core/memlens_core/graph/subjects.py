"""Who or what a line is about when it does not say."""

import re
from functools import lru_cache

from memlens_core.graph.ids import name_key
from memlens_core.graph.lexer import aligned, tokens
from memlens_core.graph.names import name, titled, trimmed
from memlens_core.graph.proper import HAN
from memlens_core.graph.statements import split_key
from memlens_core.model import Document, Passage, Span
from memlens_core.text import fold, has_cjk, plain, word_list

_ROLES = {"user": "user", "identity": "assistant", "soul": "assistant"}
_GIVEN_NAME = re.compile(r"\w{1,16}(?:[ .'-]{1,2}\w{1,16}){0,2}")
ASIDE = re.compile(r" ?[(（](?:[简簡][称稱])?(\w{2,16})[)）]")
_SCRIPTS = re.compile(f"^[A-Za-z]{{3,}}|(?<={HAN})[A-Za-z]{{3,}}|{HAN}+")
_OR = re.compile(r" or |[,/，、或]")
_PROFILE_LINES = 30
_SEPARATORS = re.compile(r"[-_]+")


def role_of(path: str) -> str:
    """Whom a file describes, by the convention of agent workspaces."""
    return _ROLES.get(_stem(path).lower(), "")


def profile_of(passage: Passage) -> str:
    """`user` or `assistant`, if the line is in their profile and under nobody else's heading."""
    titles = (title for title in passage.context if ".md" not in title.lower())
    headed = passage.subject and any(passage.subject in title for title in titles)
    return "" if headed else role_of(passage.span.path)


def _stem(path: str) -> str:
    folder, _, file = path.rpartition("/")
    stem = file.partition(".")[0]
    return folder.rpartition("/")[2] if stem.lower() == "skill" else stem


@lru_cache(maxsize=20_000)
def note_name(path: str) -> str:
    return name(_SEPARATORS.sub(" ", _stem(path)))


@lru_cache(maxsize=20_000)
def attribute(key: str) -> str:
    """The shared name of the attribute that a key names and nothing else, if any."""
    found = [token for token in tokens(aligned(key)) if token.role not in ("mark", "now", "filler")]
    if len(found) == 1 and found[0].role in ("attribute", "verb"):
        return found[0].sense
    return ""


def profile(document: Document) -> tuple[str, Span] | None:
    """The name that USER.md or IDENTITY.md gives, and where. Anything short can be a name."""
    for passage in document.passages[:_PROFILE_LINES] if role_of(document.path) else ():
        key, value = split_key(plain(passage.text[:200]))
        if attribute(key) in ("name", "nickname") and _GIVEN_NAME.fullmatch(trimmed(value)):
            return trimmed(value), passage.span
    return None


def other_name(document: Document) -> str:
    """The second name with its brackets, as in `Name: Wen (文心)`."""
    named = profile(document)
    text = next((p.text for p in document.passages if p.span == named[1]), "") if named else ""
    return aside[0].strip() if (aside := ASIDE.search(text[:200])) else ""


def aliases(document: Document, called: str) -> tuple[str, ...]:
    """What else a profile calls its person: in brackets, as a nickname, or by the first name."""
    found = ASIDE.findall(other_name(document))
    if role_of(document.path) == "user" or has_cjk(called):
        found += _SCRIPTS.findall(called)[:2]
    for passage in document.passages[:_PROFILE_LINES]:
        key, value = split_key(plain(passage.text[:200]))
        if attribute(key) == "nickname":
            found += map(trimmed, _OR.split(trimmed(value)))
    names = {name_key(n): n for n in reversed(found) if _is_alias(n)}
    return tuple(n for key, n in reversed(names.items()) if key != name_key(called))


def _is_alias(text: str) -> bool:
    """Not a remark such as `別叫得太肉麻`, nor `user`."""
    short = not has_cjk(text) or (len(text) < 5 and word_list("name_edges").isdisjoint(fold(text)))
    anyone = fold(text) in word_list("generic")
    return len(text) > 1 and short and not anyone and bool(_GIVEN_NAME.fullmatch(text))


def file_subject(document: Document) -> str:
    """The person whom a profile names, or else an undated file's own name."""
    if named := profile(document):
        return named[0]
    return "" if document.date else note_name(document.path)


@lru_cache(maxsize=20_000)
def heading_subject(context: tuple[str, ...]) -> str:
    """The innermost heading, label or parent bullet that names something."""
    return next(filter(None, map(titled, reversed(context))), "")


def note_title(document: Document) -> str | None:
    """The heading over the whole of a dated note, which tells of the day and not of each line."""
    passages = document.passages
    last: Passage | None = passages[-1] if passages and document.date else None
    first = next((p for p in passages if p.kind not in ("field", "meta")), None)
    if last and first and last.context and first.kind == "heading":
        return last.context[0] if last.context[0] in plain(first.text) else None
    return None
