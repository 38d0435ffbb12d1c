"""The facade's earlier names, until the last caller has moved to the groups."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from memlens_core.hosts import Host
from memlens_core.index import Index, SyncReport, Vectors
from memlens_core.model import ContextPack, Prompt, Span, Suspect
from memlens_core.sources.workspace import Workspace
from memlens_core.storage.store import Store
from memlens_core.workbench.parts import Parts

if TYPE_CHECKING:
    from memlens_core.diagnosis import Diagnosis
    from memlens_core.repair.change import Change
    from memlens_core.repair.journal import Journal
    from memlens_core.repair.replay import Replay, ReplayOptions, Snapshot
    from memlens_core.repair.splice import Edit
    from memlens_core.retrieval.why import Explanation


class Former:
    _parts: Parts

    @property
    def host(self) -> Host:
        return self._parts.host

    @property
    def workspace(self) -> Workspace:
        return self._parts.workspace

    @property
    def store(self) -> Store:
        return self._parts.store

    @property
    def index(self) -> Index:
        return self._parts.index

    @property
    def vectors(self) -> Vectors:
        return self._parts.vectors

    @property
    def diagnosis(self) -> Diagnosis:
        return self._parts.diagnosis

    @property
    def journal(self) -> Journal:
        return self._parts.journal

    def sync(self: Any, *args: Any, **more: Any) -> SyncReport:
        found: SyncReport = self.files.sync(*args, **more)
        return found

    def assemble(self: Any, pack: ContextPack, **more: Any) -> Prompt:
        found: Prompt = self.recall.assemble(pack, **more)
        return found

    def locate(self: Any, statement: str) -> list[Suspect]:
        found: list[Suspect] = self.recall.locate(statement)
        return found

    def why(self: Any, query: str, span: Span, **more: Any) -> Explanation:
        found: Explanation = self.recall.why(query, span, **more)
        return found

    def snapshot(self: Any, query: str, options: ReplayOptions | None = None) -> Snapshot:
        found: Snapshot = self.replays.snapshot(query, options)
        return found

    def preview(self: Any, change: Change, query: str) -> Replay:
        found: Replay = self.replays.preview(change, query)
        return found

    def apply(self: Any, change: Change, before: Snapshot | str) -> Replay:
        found: Replay = self.replays.apply(change, before, force=True)
        return found

    def replay(self: Any, change: Change, before: Snapshot) -> Replay:
        found: Replay = self.replays.after(change, before)
        return found

    def undo(self: Any, entry_id: int | None = None) -> Change:
        found: Change = self.edits.undo(entry_id)
        return found

    def purge(self: Any) -> int:
        found: int = self.edits.purge()
        return found

    def propose(
        self: Any,
        edits: Sequence[Edit],
        seen: Mapping[str, bytes | None] | None = None,
        *,
        utf8: bool = False,
    ) -> Change:
        from memlens_core.repair.anchor import Anchor

        def anchor(span: Span) -> Span:
            if isinstance(span, Anchor):
                return span
            data = seen[span.path] if seen else self.files.open(span.path).seen
            return Anchor(span.path, span.line, span.end_line, data)

        own = [replace(edit, span=anchor(edit.span)) for edit in edits]
        found: Change = self.edits.propose(own, utf8=utf8)
        return found
