"""`bench.graph_edits`: a change to the graph, as a proposal against the Markdown."""

from __future__ import annotations

from collections.abc import Callable

from memlens_core.edits.anchor import anchored
from memlens_core.edits.graph_changes import GraphChange
from memlens_core.edits.proposal import Proposal
from memlens_core.model import MemlensError
from memlens_core.sources.sections import has_sections
from memlens_core.workbench.parts import Group, retry_on_corrupt_index

_SUFFIX = ".ctxfst.md"


class GraphEdits(Group):
    @retry_on_corrupt_index
    def propose(self, make: Callable[[GraphChange], None], question: str) -> Proposal:
        """`question` is what the replay asks, if the user has asked nothing."""
        index = self._parts.index
        with index.db.transaction():
            make(change := GraphChange(index))
            edits = anchored(list(change.edits()), index.data)
        if not edits:
            raise MemlensError("edit.no_change")
        return Proposal(question=question).joined(edits)

    @retry_on_corrupt_index
    def files(self, *, for_aliases: bool = False) -> list[str]:
        """The CtxFST files that a declaration can go to. One in sections holds no alias."""
        return [
            path
            for path, document in self._parts.index.documents().items()
            if document.format == "ctxfst" or path.endswith(_SUFFIX)
            if not (for_aliases and has_sections(path, list(document.passages)))
        ]

    def new_file(self, name: str) -> str:
        """Where the agent reads it, if the name has no folder."""
        path = name.removesuffix(".md").removesuffix(".ctxfst") + _SUFFIX
        has_folder = (self._parts.root / "memory").is_dir()
        beside = self._parts.workspace.would_list(path) and not has_folder
        return path if "/" in path or beside else f"memory/{path}"
