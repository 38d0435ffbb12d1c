"""MEMORY.md, of which only the start loads, and the topic files that it leads to."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate
from urllib.parse import unquote

from memlens_core.hosts.claude.markup import body_of
from memlens_core.hosts.loading import cut_spans
from memlens_core.model import Document, Finding, LoadedFile, Message, PromptLine, Span, finding_id
from memlens_core.sources.caching import per_document
from memlens_core.text import split_lines

_LINES = 200
_CHARACTERS = 25_000
_LINK = re.compile(r"\]\(<?([^()<>#\n]{1,300})|\[\[([^\[\]|#\n]{1,300})")
_WORD = re.compile(r"[\w.-]+")


def load(document: Document) -> LoadedFile:
    """Measured in whichever of its two limits it meets first, in UTF-16 units."""
    path, text = document.path, document.text
    lines = body_of(text).lines
    # Removing a comment also turns CRLF into LF.
    newline = 2 if "\r\n" in text and "<!--" not in text else 1
    sizes = list(accumulate(len(_utf16(line)) // 2 + newline for _, line in lines))
    fitting = sum(size - 1 <= _CHARACTERS for size in sizes)
    count = min(fitting, _LINES)
    kept = [PromptLine(line, Span.at(path, n)) for n, line in lines[:count]]
    if lines and not count:  # one line that is too long by itself
        start = _utf16(lines[0][1])[: _CHARACTERS * 2].decode("utf-16-le", "ignore")
        kept = [PromptLine(start, Span.at(path, lines[0][0]))]
    cut = cut_spans(path, split_lines(text), range(1, lines[count][0])) if lines[count:] else ()
    size = sizes[-1] - newline if sizes else 0
    if fitting < _LINES if cut else size / _CHARACTERS > len(lines) / _LINES:
        return LoadedFile(path, tuple(kept), size, _CHARACTERS, "characters", cut)
    return LoadedFile(path, tuple(kept), len(lines), _LINES, "lines", cut)


def _utf16(text: str) -> bytes:
    return text.encode("utf-16-le", "surrogatepass")


def _key(name: str) -> str:
    """Links are loose: by file name or by `name:`, with `-` and `_` alike."""
    return re.sub("[_ ]", "-", posixpath.basename(name).strip().lower().removesuffix(".md"))


@per_document
def _mentions(document: Document) -> frozenset[str]:
    links = (unquote(link or wiki) for link, wiki in _LINK.findall(document.text))
    words = (word.rstrip(".") for word in _WORD.findall(document.text) if ".md" in word)
    # Chinese runs on into a file name with no space.
    names = (part for word in words for part in (word, *re.findall(r"[\w.-]+", word, re.A)))
    return frozenset(map(_key, (*links, *names)))


@per_document
def _names(document: Document) -> frozenset[str]:
    return frozenset({_key(document.path), _key(str(document.front.get("name") or document.path))})


def unlinked(topics: Mapping[str, Document], index_path: str) -> list[Finding]:
    """The topic files that no chain of links from MEMORY.md reaches."""
    named: dict[str, list[Document]] = defaultdict(list)
    for document in topics.values():
        for name in _names(document):
            named[name].append(document)
    reached = {index_path}
    pending = [topics[index_path]] if index_path in topics else []
    while pending:
        for name in _mentions(pending.pop()):
            for document in named.pop(name, ()):
                reached.add(document.path)
                pending.append(document)
    return [
        Finding(
            finding_id("orphan", path),
            "orphan",
            "warning",
            Message("host.unlinked", path=path, index=index_path),
            (Span.at(path, 1),),
        )
        for path in topics
        if path not in reached
    ]
