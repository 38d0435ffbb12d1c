"""Conversions. Those of a whole folder or file need no open workbench."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from memlens_core import convert
from memlens_core.convert import Conversion, ctxfst_to_lightrag, lightrag_to_ctxfst
from memlens_core.convert.source import existing, read_source
from memlens_core.index.database import close_within
from memlens_core.index.index import parse
from memlens_core.index.vectors import Mode
from memlens_core.model import Passage, Progress, ignore_progress
from memlens_core.workbench.parts import Group, Parts
from memlens_core.workbench.recall import Recall

__all__ = ["Convert", "ctxfst_to_lightrag", "lightrag_to_ctxfst", "markdown_to_ctxfst"]


class Convert(Group):
    def draft(self, passages: Iterable[Passage], out: Path) -> Conversion:
        """Just these passages, as CtxFST. `out` must lie outside the workspace."""
        return convert.draft_passages(self._parts.index, passages, out)


def markdown_to_ctxfst(
    source: Path,
    out: Path,
    *,
    query: str | None = None,
    semantic: Mode = "auto",
    force: bool = False,
    progress: Progress = ignore_progress,
) -> Conversion:
    """All of it, or the passages that the query finds."""
    if query is None:
        return convert.markdown_to_ctxfst(source, out, force=force, progress=progress)
    with _searchable(existing(source), semantic) as parts:
        parts.with_retry(lambda: parts.sync(progress))
        parts.vectors.prepare(progress)
        found = [hit.passage for hit in Recall(parts).search(query).fused_chunks]
        return convert.draft_passages(parts.index, found, out, source=source, force=force)


@contextmanager
def _searchable(source: Path, semantic: Mode) -> Iterator[Parts]:
    """One file is searched as a scratch workspace, whose index is not kept."""
    if source.is_dir():
        yield Parts(source, semantic)
        return
    (document,), _ = read_source(source, parse, ignore_progress)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "memlens.toml").write_text(
            'include = ["*"]\nexclude = ["memlens.toml"]\n', "utf-8"
        )
        Path(folder, source.name).write_bytes(document.text.encode())
        parts = Parts(Path(folder).resolve(), semantic)
        try:
            yield parts
        finally:
            close_within(parts.index.db.path.parent)
            shutil.rmtree(parts.index.db.path.parent, ignore_errors=True)
