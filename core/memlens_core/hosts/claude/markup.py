"""An instruction file as Claude Code reads it: what it leaves out, and what it imports.

Unlike the rest of memlens it goes by CommonMark, so a real parser is used here, and is imported
only for a file that needs it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from memlens_core.sources.rule_files import scope
from memlens_core.text import split_lines

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

Numbered = tuple[tuple[int, str], ...]

_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(.*?)---\s*", re.S)
_COMMENT = re.compile(r"<!--.*?-->", re.S)
_MENTION = re.compile(r"(?<!\S)@((?:\\ |[^\s\\])+)")
_MAY_MENTION = re.compile(r"(?<![A-Za-z0-9])@")


@dataclass(frozen=True, slots=True)
class Mention:
    """What follows an `@`, up to the next space."""

    line: int
    text: str
    meant: bool = True
    """False in a list item's code or comment, which Claude Code reads though nobody means it to."""


@dataclass(frozen=True, slots=True)
class Body:
    lines: Numbered
    """Less front matter, comment blocks, and blank lines at either end."""
    mentions: tuple[Mention, ...]
    conditional: bool
    """Whether `paths:` ties it to some files only."""


@lru_cache(maxsize=256)
def body_of(text: str) -> Body:
    front = _FRONT_MATTER.match(text)
    skipped = front[0].count("\n") if front else 0
    lines = split_lines(text[front.end() :] if front else text)
    kept = dict(enumerate(lines))
    mentions: list[Mention] = []
    if "<!--" in text or _MAY_MENTION.search(text):
        items = 0
        for token in _parser().parse("\n".join(lines)):
            items += token.nesting if token.tag == "li" else 0
            if token.type == "html_block" and not token.level:
                _uncomment(token, kept)
            for written, meant in _mentions(token, in_item=bool(items)):
                mentions.append(Mention(skipped + _line_of(written, token, lines), written, meant))
    filled = [index for index, line in kept.items() if line.strip()] or [-1]
    numbered = ((skipped + n + 1, line) for n, line in kept.items() if filled[0] <= n <= filled[-1])
    return Body(tuple(numbered), tuple(mentions), _has_paths(text))


@cache
def _parser() -> MarkdownIt:
    """Of blocks only: few of them need their inline markup read."""
    from markdown_it import MarkdownIt

    return MarkdownIt().enable("table").disable("inline")


@cache
def _inline_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt()


def _is_comment(token: Token) -> bool:
    opens = token.type == "html_block" and token.content.lstrip().startswith("<!--")
    return opens and "-->" in token.content


def _uncomment(token: Token, kept: dict[int, str]) -> None:
    """What stands after a comment stays. If nothing does, the blank lines below go too."""
    if not token.map or not _is_comment(token):
        return
    start, stop = token.map
    for index in range(start, stop):
        del kept[index]
    if (rest := _COMMENT.sub("", token.content).rstrip("\n")).strip():
        later = {index: kept.pop(index) for index in list(kept) if index >= stop}
        kept.update({stop - 1: rest} | later)
        return
    while kept.get(stop) == "":
        del kept[stop]
        stop += 1


def _mentions(token: Token, *, in_item: bool) -> Iterator[tuple[str, bool]]:
    if "@" not in token.content:
        return
    texts = [_COMMENT.sub("", token.content)] if _is_comment(token) else []
    if token.type == "inline":
        [inline] = _inline_parser().parseInline(token.content.replace("\\@", "\\#"))
        texts = [child.content for child in inline.children or () if child.type == "text"]
    meant = [written for text in texts for written in _MENTION.findall(text)]
    if in_item and token.type == "inline":
        raw = _MENTION.findall(token.content)
        yield from ((written, False) for written in raw if written not in meant)
    yield from ((written, True) for written in meant)


def _line_of(written: str, token: Token, lines: list[str]) -> int:
    start, stop = token.map or (0, len(lines))
    return next((n for n in range(start, stop) if f"@{written}" in lines[n]), start) + 1


def _has_paths(text: str) -> bool:
    _, key, globs = scope(text) or (0, "", [])
    return key == "paths" and any(glob.removesuffix("/**") not in ("", "**") for glob in globs)
