"""Proposals wait beside the index between `correct` and `apply`, with the files that they saw."""

import hashlib
import re
import shutil
from pathlib import Path

import msgspec

from memlens_core.edits.anchor import Anchor
from memlens_core.edits.proposal import Proposal, ProposedEdit, passage_at
from memlens_core.index import Index
from memlens_core.model import Finding, MemlensError, Message, Span
from memlens_core.search.old_words.retraction import Because
from memlens_core.settings import create_private

_MOST_KEPT = 20


class _Edit(msgspec.Struct):
    span: Span
    new: str | None
    ticked: bool
    adds: bool
    model: str
    kind: str


class _Kept(msgspec.Struct):
    files: dict[str, bytes | None]
    edits: list[_Edit]
    statement: str
    because: Because | None
    question: str
    read: frozenset[int]


def keep(index: Index, proposal: Proposal) -> str:
    """Gives its id, which is made from the text of whole files, and so gives no secret away."""
    files = {edit.span.path: Anchor.of(edit.span).seen for edit in proposal.edits}
    edits = [
        _Edit(
            Span(e.span.path, e.span.line, e.span.end_line),
            *(e.new, e.ticked, e.adds, e.model),
            e.finding.kind if e.finding else "",
        )
        for e in proposal.edits
    ]
    about = proposal.statement, proposal.because, proposal.question, proposal.read
    data = msgspec.msgpack.encode(_Kept(files, edits, *about))
    file = _folder(index) / f"p{hashlib.sha256(data + index.version.encode()).hexdigest()[:8]}"
    create_private(file)
    file.write_bytes(data)
    for old in sorted(file.parent.iterdir(), key=lambda f: f.stat().st_mtime_ns)[:-_MOST_KEPT]:
        old.unlink(missing_ok=True)
    return file.name


def kept(index: Index, name: str) -> Proposal:
    try:
        data = (_folder(index) / name).read_bytes() if re.fullmatch(r"p\w{8}", name) else b""
        found = msgspec.msgpack.decode(data, type=_Kept)
    except (OSError, msgspec.DecodeError) as error:
        raise MemlensError("edit.no_proposal", id=name) from error
    edits = []
    for e in found.edits:
        span = Anchor(e.span.path, e.span.line, e.span.end_line, found.files[e.span.path])
        reason = Message("review.kept")
        finding = Finding("", e.kind, "warning", reason, (span,)) if e.kind else None
        passage = passage_at(index, span)
        edits.append(ProposedEdit(span, passage, e.new, reason, e.ticked, e.adds, e.model, finding))
    return Proposal(tuple(edits), found.statement, found.because, found.question, found.read)


def forget(index: Index) -> None:
    shutil.rmtree(_folder(index), ignore_errors=True)


def _folder(index: Index) -> Path:
    return index.db.path.with_name("proposals")
