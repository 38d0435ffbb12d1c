"""The Markdown links, wiki links and file paths that a document holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal
from urllib.parse import unquote

from memlens_core.model import Document, Passage, Span
from memlens_core.sources.caching import per_document
from memlens_core.text import fold, plain, word_map

Form = Literal["link", "wiki", "path"]

_POINTER = re.compile(
    r"(?P<code>`[^`\n]{1,500}`)"
    r"|(?<!\\)\[\[(?P<wiki>[^\s\[\]][^\[\]\n]{0,200})\]\](?!\()"
    r"|(?<!\\)\[[^\[\]\n]{0,300}\]\((?:<(?P<spaced>[^<>\n]{1,300})>"
    r"|(?P<link>(?:[^()\"\n]|\([^()\n]{0,80}\)){1,500}+))(?:\"[^\"\n]{0,200}\")?\)"
    r"|^\[[^\[\]^]{1,80}\]: (?P<defined>\S+)$"
    r"|(?<![A-Za-z0-9_./\\~$@*<>{}:-])"
    r"(?P<path>[A-Za-z0-9.][A-Za-z0-9_.-]{0,99}+(?:/[\w.-]{1,100}+){0,12}+)"
)
_FILE = re.compile(
    r"(?:\w|\.[\w.]*/)[\w./-]{0,300}?\.[A-Za-z][A-Za-z0-9]{0,7}(?![A-Za-z0-9_/-]|\.[A-Za-z])"
)
_SUFFIX = re.compile(r"[^/.]\.[A-Za-z][A-Za-z0-9]{0,7}$")
_NOT_LOCAL = re.compile(r"[/~\\]|[A-Za-z][\w+.-]*:|www\.|[\w-]+\.(?:com|org|net|io|tw|cn)(?:/|$)")
_TEMPLATE = re.compile(r"YYYY|yyyy|MM-DD|(?i:xx|path/to/)|\.\.\.|[*{}<>$…\0]|\.md/")
_KEY = re.compile(r"([^\W\d_][\w ]{0,20}?)[*_]{0,2} ?[:=][*_]{0,2} ?(?:[^ ]+, ?){0,8}$")


@dataclass(frozen=True, slots=True)
class Link:
    form: Form
    target: str
    span: Span
    firm: bool
    """Whether the line means that the target is there now."""


@per_document
def links(document: Document) -> list[Link]:
    return [
        link
        for passage in document.passages
        if passage.kind not in ("code", "meta") and not passage.superseded
        if "[" in passage.text or "/" in passage.text or ".md" in passage.text
        for link in _links(passage)
    ]


def _links(passage: Passage) -> Iterator[Link]:
    if passage.context and _role(passage.context[-1]) == "provenance":
        return
    text, absent = re.sub("~~[^~]*~~", "", passage.text), None
    for match in _POINTER.finditer(text):
        form, target = _target(match)
        if not target or _NOT_LOCAL.match(target) or _TEMPLATE.search(target):
            continue
        key = _KEY.search(fold(text[max(0, match.start() - 200) : match.start()]))
        if key and _role(key[1]) == "provenance":
            continue
        if form == "path" and absent is None:
            absent = bool(_absence().search(fold(text)))
        # A dated note tells of its own day, and in unspaced text a path's end is a guess.
        loose = absent or passage.date or not (match["code"] or target.isascii())
        yield Link(form, target, passage.span, form != "path" or not loose)


def _target(match: re.Match[str]) -> tuple[Form, str]:
    if match["wiki"]:
        name = re.split(r"\\?\||#", match["wiki"])[0].strip()
        data = re.search(r"[\"'=]|^[\d\s,.-]{1,7}$|^[\d\s.-]+,", name)
        return "wiki", "" if data or _role(name) == "markup" else name
    if written := match["spaced"] or match["link"] or match["defined"]:
        target = unquote(re.split(r"[#?]|:\d+", written.strip())[0])
        return "link", target if _SUFFIX.search(target) else ""
    written = match["path"] or match["code"].strip("`")
    path = _FILE.match(written) if "." in written and " " not in written else None
    return "path", path[0] if path and ("/" in path[0] or path[0].endswith(".md")) else ""


def _role(words: str) -> str | None:
    roles, folded = word_map("link_words"), fold(plain(words)).strip()
    return roles.get(folded) or roles.get(folded.replace("_", " "))


@cache
def _absence() -> re.Pattern[str]:
    words = [word for word, role in word_map("link_words").items() if role == "absent"]
    return re.compile(
        "|".join(rf"(?<![\w/-]){re.escape(w)}(?![\w/-])" if w.isascii() else w for w in words)
    )
