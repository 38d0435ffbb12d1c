"""What the agent surely sees of a query's matter: the lines that it loads without a search."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memlens_core.graph.ids import name_key
from memlens_core.index import Index
from memlens_core.model import ContextPack, Hit, LoadedFile, PromptLine, Span
from memlens_core.sources.links import links

_MOST_LINES = 6
_MOST_LEADS = 3
_LINES_A_LEAD = 4
_LEAST_SHARE = 0.6


@dataclass(frozen=True, slots=True)
class Lead:
    """A topic file that the agent may open, because an always-loaded line points to it."""

    path: str
    pointer: PromptLine | None
    """None if nothing points to it, so that the agent has no reason to."""
    lines: tuple[PromptLine, ...]


@dataclass(frozen=True, slots=True)
class LoadedLines:
    lines: tuple[PromptLine, ...] = ()
    leads: tuple[Lead, ...] = ()


def loaded_lines(
    index: Index, pack: ContextPack, loaded: Sequence[LoadedFile], searches: bool
) -> LoadedLines:
    """A host that `searches` finds its topic files without a pointer."""
    hits = [hit for hit in pack.belief_chunks if hit.passage.kind not in ("meta", "heading")]
    hits = [hit for hit in hits if hit.score >= hits[0].score * _LEAST_SHARE]
    leads = () if searches else tuple(_leads(index, hits, loaded))
    pointers = [lead.pointer for lead in leads]
    lines = (line for hit in hits for line in _loaded(hit, loaded) if line not in pointers)
    return LoadedLines(tuple(dict.fromkeys(lines))[:_MOST_LINES], leads)


def _loaded(hit: Hit, loaded: Sequence[LoadedFile]) -> Iterator[PromptLine]:
    for span in hit.span, *hit.copies:
        for file in loaded:
            if file.path == span.path and _lines_at(file, span):
                yield PromptLine(hit.passage.text, span)


def _lines_at(file: LoadedFile, span: Span) -> list[PromptLine]:
    return [line for line in file.lines if line.span and line.span.overlaps(span)]


def _leads(index: Index, hits: Sequence[Hit], loaded: Sequence[LoadedFile]) -> Iterator[Lead]:
    always = {file.path for file in loaded}
    paths = dict.fromkeys(hit.span.path for hit in hits if hit.span.path not in always)
    for path in list(paths)[:_MOST_LEADS]:
        lines = [PromptLine(hit.passage.text, hit.span) for hit in hits if hit.span.path == path]
        yield Lead(path, next(_pointers(index, path, loaded), None), tuple(lines[:_LINES_A_LEAD]))


def _pointers(index: Index, path: str, loaded: Sequence[LoadedFile]) -> Iterator[PromptLine]:
    for file in loaded:
        document = index.document(file.path)
        for link in links(document) if document else ():
            if _name(link.target) == _name(path):
                yield from _lines_at(file, link.span)


def _name(path: str) -> str:
    return name_key(posixpath.basename(path).removesuffix(".md"))
