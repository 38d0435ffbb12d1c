"""`bench.files`: the memory files, as they are indexed."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from memlens_core.index import SyncReport
from memlens_core.model import Finding, MemlensError, Passage, Progress, Span, ignore_progress
from memlens_core.workbench.parts import Group, retry_on_corrupt_index

if TYPE_CHECKING:
    from memlens_core.edits.anchor import Anchor, Anchoring


class Files(Group):
    @retry_on_corrupt_index
    def sync(self, progress: Progress = ignore_progress, *, force: bool = False) -> SyncReport:
        """The index alone, without its vectors."""
        return self._parts.sync(progress, force=force)

    def carried_out(self) -> list[str]:
        """The files in which a sync has found a change that was handed over. Each is told once."""
        done, self._parts.carried_out = self._parts.carried_out, []
        return [file.path for change in done for file in change.files]

    @property
    def version(self) -> str:
        """Changes whenever the indexed text does."""
        return self._parts.with_retry(lambda: self._parts.index.version)

    @property
    def skipped(self) -> tuple[Finding, ...]:
        """Why the last sync left out each file that it left out."""
        return self._parts.index.skipped

    @retry_on_corrupt_index
    def paths(self) -> list[str]:
        return self._parts.index.paths()

    @retry_on_corrupt_index
    def declare_a_graph(self) -> bool:
        return bool(self._parts.graph.declared())

    def name_of(self, typed: str) -> str:
        """The memory path for what a user typed, which may be absolute, or relative to here."""
        name, root = self._parts.workspace.name_of(typed), self._parts.root
        unlisted = name == typed and name not in self.paths()
        if unlisted and (file := self.on_disk(name)).is_relative_to(root):
            return file.relative_to(root).as_posix()
        return name

    def place(self, typed: str) -> Span:
        """FILE:LINE, or FILE:FIRST-LAST."""
        match = re.fullmatch(r"(.+):(\d{1,9})(?:-(\d{1,9}))?", typed, re.S)
        if not match or int(match[2]) > (last := int(match[3] or match[2])):
            raise MemlensError("edit.bad_place", place=typed)
        return Span(self.name_of(match[1]), int(match[2]), last)

    def on_disk(self, path: str) -> Path:
        return self._parts.workspace.resolve(path)

    def all_on_disk(self) -> list[str]:
        return list(self._parts.workspace.listing().files.values())

    @retry_on_corrupt_index
    def open(self, path: str) -> Anchor:
        """The first line of the file as it is now, for showing it."""
        from memlens_core.edits.anchor import Anchor
        from memlens_core.edits.staging import indexed_bytes

        return Anchor(path, 1, 1, indexed_bytes(self._parts.index, path))

    @retry_on_corrupt_index
    def anchoring(self) -> Anchoring:
        """For what is read until `version` changes, where `Workbench.look` would be too slow."""
        from memlens_core.edits.anchor import Anchoring

        index = self._parts.index
        return index.derived(
            "anchoring", lambda: Anchoring({path: index.data(path) for path in index.paths()})
        )

    @retry_on_corrupt_index
    def follow(self, span: Span) -> Anchor | None:
        """Where anchored lines, or what took their place, stand now. None if the file is gone."""
        from memlens_core.edits.anchor import Anchor
        from memlens_core.edits.change import followed

        anchor, now = Anchor.of(span), self._parts.index.data(span.path)
        try:
            return None if now is None else followed(anchor, now)
        except MemlensError:  # it is no longer text
            return None

    @retry_on_corrupt_index
    def passage_at(self, span: Span) -> Passage | None:
        """Of the span's own version, if it is anchored."""
        from memlens_core.edits.anchor import Anchor, anchored
        from memlens_core.index.index import parse

        index = self._parts.index
        if isinstance(span, Anchor) and (seen := span.seen) != index.data(span.path):
            own = (p for p in parse(span.path, seen or b"").passages if p.span.overlaps(span))
            return anchored(next(own, None), lambda _: seen)
        return index.passage_at(span)

    @retry_on_corrupt_index
    def passages(self) -> list[Passage]:
        return [p for document in self._parts.index.documents().values() for p in document.passages]

    @retry_on_corrupt_index
    def masked_texts(self) -> dict[str, str]:
        """Every file, for a copy that is safe to show to others."""
        documents = self._parts.index.documents()
        return {path: self._parts.secrets.mask(found.text) for path, found in documents.items()}

    def reattach(self, old_folder: Path) -> None:
        """Take over what was stored for this workspace before it was moved."""
        self._parts.store.adopt(old_folder)
        self._parts.index.take_readings(self._parts.index.paths())
