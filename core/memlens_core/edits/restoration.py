"""Put back what a past change removed or moved, as an ordinary change to the files as they are."""

from collections.abc import Sequence
from dataclasses import replace

from memlens_core.edits.anchor import Anchor
from memlens_core.edits.change import Change, FileChange
from memlens_core.edits.splice import Edit
from memlens_core.edits.staging import indexed_bytes, new_faults, propose
from memlens_core.history.lines import PastLine, texts
from memlens_core.history.restoring import insertions, strays
from memlens_core.history.revision import Revision
from memlens_core.index import Index
from memlens_core.model import Finding, MemlensError
from memlens_core.sources.decoding import current_bytes
from memlens_core.sources.markdown import key
from memlens_core.sources.outline import outline


def restoration(
    index: Index, revision: Revision, lines: Sequence[PastLine], *, utf8: bool
) -> Change:
    """`lines` are numbered as the files were before the revision."""
    files: list[FileChange] = []
    warnings: list[Finding] = []
    for path in dict.fromkeys(line.path for line in lines):
        before = revision.file(path).before
        old, wanted = texts(before) or [], {line.line for line in lines if line.path == path}
        exists = current_bytes(index.workspace.resolve(path)) is not None
        start = now = indexed_bytes(index, path) if exists else None
        if not now and len(wanted) == sum(bool(key(text)) for text in old):
            files.append(FileChange(path, now, before))  # byte for byte
            continue
        # A heading takes back the lines that stood under it, wherever they have ended up.
        nodes = outline(old)
        under = {own.index + 1 for n in wanted if n - 1 in nodes for own in nodes[n - 1].family()}
        removed = {line.line for line in revision.news.removed if line.path == path}
        astray = strays(old, under - removed, texts(now) or [])
        deletions = [Edit(Anchor(path, n, n, now), "delete") for n in astray.values()]
        now = _made(deletions, now, utf8, warnings)
        additions = [
            Edit(Anchor(path, n, n, now), "insert_after", "\n".join([*new, ""]), copied=True)
            for n, new in insertions(old, {*wanted, *astray}, texts(now) or []).items()
        ]
        if (now := _made(additions, now, utf8, warnings)) != start:
            files.append(file := FileChange(path, start, now))
            warnings += map(_refusing, new_faults(file))
    if not files:
        raise MemlensError("history.back_already", id=revision.id)
    return Change(tuple(files), tuple(warnings))


def _made(edits: list[Edit], data: bytes | None, utf8: bool, noted: list[Finding]) -> bytes | None:
    if not edits:
        return data
    change = propose(edits, lambda _: data, utf8=utf8)
    noted += (found for found in change.warnings if found.message.code.startswith("edit."))
    return change.files[0].after


def _refusing(fault: Finding) -> Finding:
    """An old field may clash with the front matter as it is now."""
    return replace(fault, severity="error") if fault.message.code == "read.bad_yaml" else fault
