"""The Markdown links, wiki links and file paths that a document holds."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

from memlens_core.model import Document, Passage, Span
from memlens_core.sources.caching import per_document
from memlens_core.text import STRUCK, fold, plain, word_map
from memlens_core.text.wording import any_of, finder

Form = Literal["link", "wiki", "path"]
Standing = Literal["now", "supposed", "past"]

CODE_FILE = (
    r"(?<![A-Za-z0-9_./~-])(?:[A-Za-z0-9_.@()\[\]-]{1,80}/){0,12}"
    r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,80}"
    r"\.(?:py|[cm]?[jt]sx?|vue|svelte|astro|go|rs|rb|php|java|kt|scala|swift|dart|cs|c"
    r"|cc|cpp|h|hpp|exs?|lua|jl|sh|ps1|sql|s?css|tf|proto)(?![A-Za-z0-9_/-]|\.[A-Za-z])"
)
"""A pattern for the path of a file that people write, unlike a log or a secret setting."""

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
_IN_FOLDER = re.compile(r"(?<=`) ?(?:in|under|在|位[於于]) ?`(\w[\w./-]*/)`")
_SUFFIX = re.compile(r"[^/.]\.[A-Za-z][A-Za-z0-9]{0,7}$")
_NOT_LOCAL = re.compile(r"[/~\\]|[A-Za-z][\w+.-]*:|www\.|[\w-]+\.(?:com|org|net|io|tw|cn)(?:/|$)")
_TEMPLATE = re.compile(r"YYYY|yyyy|MM-DD|(?i:xx|path/to/)|\.\.\.|[*{}<>$…\0]|\.md/|\b[A-Zx]\.\w+$")
_KEY = re.compile(r"([^\W\d_][\w ]{0,20}?)[*_]{0,2} ?[:=][*_]{0,2} ?(?:[^ ]+, ?){0,8}$")


@dataclass(frozen=True, slots=True)
class Link:
    form: Form
    target: str
    span: Span
    standing: Standing

    @property
    def firm(self) -> bool:
        """Whether the line means that the target is there now."""
        return self.standing == "now"

    @property
    def path(self) -> str:
        return posixpath.normpath(self.target.replace("\\", "/"))


@per_document
def links(document: Document) -> list[Link]:
    return [
        link
        for passage in document.passages
        if passage.kind not in ("code", "meta") and not passage.superseded
        if passage.role != "quote" and re.search(r"[\[/`]|\.md", passage.text)
        for link in _links(passage)
    ]


def _links(passage: Passage) -> Iterator[Link]:
    if passage.context and _role(passage.context[-1]) == "provenance":
        return
    text = STRUCK.sub("", passage.text)
    planned = "](" in text and re.search(rf"{any_of('link_words', 'planned')}\W*$", fold(text))
    for match in _POINTER.finditer(text):
        form, target = _target(match)
        if not target or _NOT_LOCAL.match(target) or _TEMPLATE.search(target):
            continue
        key = _KEY.search(fold(text[max(0, match.start() - 200) : match.start()]))
        if key and _role(key[1]) == "provenance":
            continue
        stands = standing(passage) if form == "path" else "supposed" if planned else "now"
        if "/" not in target and (folder := _IN_FOLDER.match(text, match.end())):
            target = folder[1] + target
        # In unspaced text a path's end is a guess.
        guessed = stands == "now" and form == "path" and not (match["code"] or target.isascii())
        yield Link(form, target, passage.span, "supposed" if guessed else stands)


def relinked(line: str, source: str, target: str) -> str:
    """A line of the file `source`, with its relative links as they must read in `target`."""
    here, there = posixpath.dirname(source), posixpath.dirname(target)

    def moved(match: re.Match[str]) -> str:
        group = next((name for name in ("spaced", "link", "defined") if match[name]), None)
        if not group or _NOT_LOCAL.match(written := match[group].strip()) or written[:1] in "#":
            return match[0]
        path, rest = re.match(r"([^#?]*)(.*)", written).groups()  # type: ignore[union-attr]
        new = posixpath.relpath(posixpath.join(here, path), there) + "/" * path.endswith("/")
        start = match.start(group) - match.start()
        return match[0][:start] + match[0][start:].replace(written, new + rest, 1)

    return line if here == there else _POINTER.sub(moved, line)


def standing(passage: Passage) -> Standing:
    """Whether it means that what it names is there now, may come to be, or once was."""
    if passage.role != "belief" or passage.superseded or "~~" in passage.text:
        return "past"
    *titles, text = (fold(re.sub("`[^`]*`", " ", t)) for t in (*passage.context, passage.text))
    near, story = " ".join([*titles[-1:], text]), finder("link_words", "story")
    told = story.match(re.sub(r"^(?:\[x\]|\W)*", "", text)) or any(map(story.search, titles))
    if told or finder("link_words", "gone").search(near):
        return "past"
    return "supposed" if finder("link_words", "supposed", "planned").search(near) else "now"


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
    if path and ("/" in path[0] or path[0].endswith(".md")):
        return "path", path[0]
    return "path", written if match["code"] and re.fullmatch(CODE_FILE, written) else ""


def _role(words: str) -> str | None:
    roles, folded = word_map("link_words"), fold(plain(words)).strip()
    return roles.get(folded) or roles.get(folded.replace("_", " "))
