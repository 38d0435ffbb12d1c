"""Markdown as a CtxFST draft: a whole workspace, or the passages that a query finds."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path, PurePosixPath

from memlens_core.convert.conforming import conform
from memlens_core.convert.linking import Linker
from memlens_core.convert.output import Conversion, tally, write_files
from memlens_core.convert.pages import Block, Page, chunk_record, filled, names_in, page_of
from memlens_core.convert.render import render_all
from memlens_core.convert.source import existing, read_source
from memlens_core.graph.name_uses import name_uses
from memlens_core.graph.recurring_names import recurring
from memlens_core.index import Graph, Index
from memlens_core.index.index import parse
from memlens_core.index.readings import stored_readings, with_readings
from memlens_core.model import Document, MemlensError, Message, Passage, Progress, ignore_progress
from memlens_core.sources.links import links
from memlens_core.sources.schema import Names, stem
from memlens_core.storage.store import Store
from memlens_core.text import gist, split_lines
from memlens_core.text.secrets import secret_values


def markdown_to_ctxfst(
    source: Path, out: Path, *, force: bool = False, progress: Progress = ignore_progress
) -> Conversion:
    documents, losses = read_source(source, parse, progress)
    readings = stored_readings(Store(existing(source)))
    documents = [with_readings(document, readings) for document in documents]
    names = names_in(documents)
    recurring_ones = recurring(use for document in documents for use in name_uses(document))
    stated = [entity for document in documents for entity in document.entities]
    linker = Linker([*stated, *recurring_ones.values()], names)
    pages = [page_of(document, names) for document in documents]
    for page, document in zip(pages, documents, strict=True):
        linker.link(page, document, document.relations)
    linker.mark_superseded()
    skills = [page.path for page in pages if page.skill]
    losses += tally("convert.skills_drafted", skills) + _rename(pages, documents)
    done = _write(pages, out, source, force, losses, progress)
    return done.hiding(secret_values(*(document.text for document in documents)))


def draft_passages(
    index: Index,
    passages: Iterable[Passage],
    out: Path,
    *,
    source: Path | None = None,
    force: bool = False,
) -> Conversion:
    """A draft of just these passages. `out` must lie outside `source`, or else the workspace."""
    done = _write(_excerpts(index, passages), out, source or index.workspace.root, force, [])
    return done.hiding(index.secrets())


def _rename(pages: list[Page], documents: list[Document]) -> list[Message]:
    """To NAME.ctxfst.md, unless that would break a link from one of these documents."""

    def name(path: str) -> str:
        return gist(stem(PurePosixPath(path).name))

    # A bare file name in a sentence is a mention, not a link.
    firm = (link for document in documents for link in links(document) if link.firm)
    linked = {name(link.target) for link in firm if link.form != "path" or "/" in link.target}
    kept = {p.path for p in pages if name(p.path) in linked and name(p.path) != "skill"}
    files = Names()
    files.reserve(*kept)
    for page in pages:
        page.front = {"source": page.path} | page.front
        page.path = page.path if page.path in kept else files.file(page.path)
    return tally("convert.names_kept", sorted(p for p in kept if not p.endswith(".ctxfst.md")))


def _write(
    pages: list[Page],
    out: Path,
    source: Path,
    force: bool,
    losses: list[Message],
    progress: Progress = ignore_progress,
) -> Conversion:
    entities = (entity for page in pages for entity in page.entities if entity.get("inferred"))
    relations = (r for page in pages for r in page.relations if r.get("inferred"))
    losses += tally("convert.entities_inferred", dict.fromkeys(e["name"] for e in entities))
    losses += tally("convert.relations_inferred", (r["source_line"] for r in relations))
    losses += conform(pages)
    files, altered = render_all(pages, progress)
    return Conversion(write_files(files, out, source, force=force), losses + altered)


def _excerpts(index: Index, passages: Iterable[Passage]) -> list[Page]:
    pages, readings = [], stored_readings(index.store)
    with index.db.transaction():
        graph = Graph(index)
        declared = graph.declared()
        names = Names()
        names.reserve(*declared)
        inferred = (entity for entity in graph.prominent() if entity.inferred)
        linker = Linker([*declared.values(), *inferred], names, excerpt=True)
        ordered = sorted(set(passages), key=lambda passage: passage.span)
        for path, group in groupby(ordered, key=lambda passage: passage.span.path):
            chosen, document = list(group), index.document(path)
            current = {(p.span, p.text) for p in document.passages} if document else set()
            if not document or not current.issuperset((p.span, p.text) for p in chosen):
                raise MemlensError("convert.stale", path=path)
            page = Page(path, filled(date=document.date))
            page.body = list(_blocks(chosen, split_lines(document.text), names))
            lines = {passage.span.line for passage in chosen}
            relations = with_readings(document, readings).relations
            linker.link(page, document, [r for r in relations if r.span.line in lines])
            pages.append(page)
    linker.mark_superseded()
    if not pages:
        raise MemlensError("convert.nothing_found")
    _rename(pages, [])
    return pages


def _blocks(passages: list[Passage], lines: list[str], names: Names) -> Iterator[Block]:
    """A chunk for each, beneath the headings that say whom it is about."""
    above: tuple[str, ...] = ()
    for passage in passages:
        context, span = passage.context, passage.span
        if context and context != above:
            shared = sum(context[: n + 1] == above[: n + 1] for n in range(len(context) - 1))
            titles = list(enumerate(context, 1))[shared:]
            yield Block("\n\n".join(f"{'#' * min(level, 6)} {title}" for level, title in titles))
        above = () if passage.kind in ("heading", "label") else context
        record = chunk_record(passage, span.line, names)
        yield Block(_standalone(passage, lines), record, span.line, span.end_line)


def _standalone(passage: Passage, lines: list[str]) -> str:
    """Its lines, with what they need to mean the same away from their neighbours."""
    text = "\n".join(lines[passage.span.line - 1 : passage.span.end_line]).lstrip()
    if passage.kind == "code":
        return f"````\n{passage.text}\n````"
    if passage.columns:
        return f"| {' | '.join(passage.columns)} |\n|{'---|' * len(passage.columns)}\n{text}"
    if passage.superseded and "~~" not in text and "superseded" not in text:
        return f"{text} <!-- status: superseded -->"
    return text
