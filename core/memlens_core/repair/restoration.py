"""Put back what a past change removed, as an ordinary change to the files as they are now."""

from collections.abc import Sequence

from memlens_core.history.lines import Line, key, texts
from memlens_core.history.restoring import insertions
from memlens_core.history.revision import Revision
from memlens_core.index import Index
from memlens_core.model import MemlensError
from memlens_core.repair.anchor import Anchor
from memlens_core.repair.change import Change, FileChange
from memlens_core.repair.proposal import indexed_bytes, propose
from memlens_core.repair.splice import Edit
from memlens_core.sources.decoding import STRAY, current_bytes


def restoration(index: Index, revision: Revision, lines: Sequence[Line], *, utf8: bool) -> Change:
    def on_disk(path: str) -> bytes | None:
        return current_bytes(index.workspace.resolve(path))

    edits: list[Edit] = []
    whole: list[FileChange] = []
    for path in dict.fromkeys(line.path for line in lines):
        before = revision.file(path).before
        old, removed = texts(before) or [], [line.line for line in lines if line.path == path]
        now = None if on_disk(path) is None else indexed_bytes(index, path)
        if not now and len(removed) == sum(bool(key(text)) for text in old):
            whole.append(FileChange(path, now, before))  # byte for byte
            continue
        for after, new in insertions(old, removed, texts(now) or []).items():
            text = STRAY.sub("\ufffd", "".join(f"{line}\n" for line in new))
            edits.append(Edit(Anchor(path, after, after, now), "insert_after", text))
    if not edits and not whole:
        raise MemlensError("history.back_already", id=revision.id)
    change = propose(edits, on_disk, utf8=utf8) if edits else Change(())
    return Change((*change.files, *whole), change.warnings)
