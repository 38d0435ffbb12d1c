"""The one facade that every front end calls."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from memlens_core.hosts import host_of
from memlens_core.index import Graph, Index, SyncReport, Vectors
from memlens_core.index.database import is_damage
from memlens_core.index.vectors import Mode
from memlens_core.model import (
    ContextPack,
    Finding,
    MemlensError,
    Progress,
    Prompt,
    Span,
    Suspect,
    ignore_progress,
)
from memlens_core.settings import load_settings
from memlens_core.sources.workspace import Workspace
from memlens_core.storage.store import Store

# Each command imports only what it uses, so the imports of the parts stand where they are needed.
if TYPE_CHECKING:
    from memlens_core.diagnosis import Diagnosis
    from memlens_core.repair.change import Change
    from memlens_core.repair.journal import Journal
    from memlens_core.repair.replay import Copy, Replay, ReplayOptions, Snapshot
    from memlens_core.repair.splice import Edit
    from memlens_core.retrieval.why import Explanation
    from memlens_core.world import Plan, World

P = ParamSpec("P")
T = TypeVar("T")


def _healing(
    method: Callable[Concatenate[Workbench, P], T],
) -> Callable[Concatenate[Workbench, P], T]:
    """Rebuild a damaged index and try once more. Only for methods that are safe to repeat."""

    @wraps(method)
    def healed(self: Workbench, /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            try:
                return method(self, *args, **kwargs)
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
            self.index.db.discard()
            self.index.sync()
            return method(self, *args, **kwargs)
        except sqlite3.DatabaseError as error:
            raise MemlensError(
                "setup.index_failed", path=self.index.db.path, cause=error
            ) from error

    return healed


class Workbench:
    """One workspace's memory.

    The constructor, `refresh`, `search`, `prompt` and `check` are public, as docs/commands.md
    describes them. Every other member is private to memlens's own front ends.
    """

    def __init__(self, workspace: str | os.PathLike[str], *, semantic: Mode = "auto") -> None:
        root = Path(os.path.realpath(Path(workspace).expanduser()))
        if not root.is_dir():
            raise MemlensError("setup.no_workspace", path=workspace)
        self.root = root
        self.settings = load_settings(root)
        self.host = host_of(root, self.settings)
        self.workspace = Workspace(root, self.settings, self.host.roots)
        self.store = Store(root)
        self.index = Index(self.workspace)
        self.graph = Graph(self.index)
        self.vectors = Vectors(self.index, semantic)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        from memlens_core.diagnosis import Diagnosis

        return Diagnosis(self.index, self.vectors, self.store, self.host)

    @cached_property
    def world(self) -> World:
        from memlens_core.world import World

        return World(self.index, self.store)

    @cached_property
    def journal(self) -> Journal:
        from memlens_core.repair.journal import Journal

        return Journal(self.workspace, self.store)

    @_healing
    def refresh(self, progress: Progress = ignore_progress, *, force: bool = False) -> SyncReport:
        """Bring the index, and the vectors as far as `semantic` asks, up to date."""
        report = self.sync(progress, force=force)
        self.vectors.prepare(progress)
        return report

    @_healing
    def sync(self, progress: Progress = ignore_progress, *, force: bool = False) -> SyncReport:
        """The index alone, once any interrupted edit is settled."""
        if self.store.has_unsettled_changes():
            self.journal.recover()
        return self.index.sync(progress, force=force)

    @_healing
    def search(self, query: str) -> ContextPack:
        from memlens_core.retrieval.search import rank

        return rank(self.index, self.vectors, query).pack

    def prompt(
        self, query: str, *, budget: int | None = None, session: str | None = None
    ) -> Prompt:
        return self.assemble(self.search(query), budget=budget, session=session)

    @_healing
    def assemble(
        self, pack: ContextPack, *, budget: int | None = None, session: str | None = None
    ) -> Prompt:
        from memlens_core.prompt import fit, recalled_sections

        with self.index.db.transaction():
            sections = [*recalled_sections(self.index, pack), *self.world.sections(pack, session)]
            limit = self.settings.budget if budget is None else budget
            return fit(sections, limit, self.host.always_loaded(self.index))

    @_healing
    def locate(self, statement: str) -> list[Suspect]:
        from memlens_core.retrieval.locate import locate

        return locate(self.index, self.vectors, statement)

    @_healing
    def why(
        self, query: str, span: Span, *, budget: int | None = None, session: str | None = None
    ) -> Explanation:
        from memlens_core.retrieval.search import rank
        from memlens_core.retrieval.why import explain

        ranking = rank(self.index, self.vectors, query)
        prompt = self.assemble(ranking.pack, budget=budget, session=session)
        return explain(self.index, ranking, prompt, span)

    @_healing
    def check(self, *, weak: bool = False) -> list[Finding]:
        """The findings, worst first, less those dismissed."""
        return self.diagnosis.findings(weak=weak)

    @_healing
    def propose(
        self,
        edits: Sequence[Edit],
        seen: Mapping[str, bytes | None] | None = None,
        *,
        utf8: bool = False,
    ) -> Change:
        """`seen` holds the bytes that the user was looking at, or None for a file to create."""
        from memlens_core.repair.proposal import propose

        return propose(self.index, edits, seen or {}, utf8=utf8)

    @_healing
    def snapshot(self, query: str, options: ReplayOptions | None = None) -> Snapshot:
        from memlens_core.repair.replay import ReplayOptions, Snapshot

        options = options or ReplayOptions()
        pack = self.search(query)
        prompt = self.assemble(pack, budget=options.budget, session=options.session)
        if not options.thorough:
            return Snapshot(options, pack, prompt)
        return Snapshot(options, pack, prompt, self.check(), self._plan(options.session))

    def _plan(self, session: str | None) -> Plan | None:
        from memlens_core.world import DEFAULT_SESSION

        try:
            return self.world.plan(session or DEFAULT_SESSION)
        except MemlensError:  # no goal
            return None

    @_healing
    def preview(self, change: Change, query: str) -> Replay:
        """The replay of a change that is not written."""
        from memlens_core.repair.replay import Replay

        before = self.snapshot(query)
        with self.index.pretending({file.path: file.after for file in change.files}):
            copies = self.copies(change)
            return Replay(change, before, self.snapshot(query), copies)

    def apply(self, change: Change, before: Snapshot | str) -> Replay:
        """Write the change through the journal, reindex, and replay the query or snapshot."""
        before = self.snapshot(before) if isinstance(before, str) else before
        written = self.journal.apply(change)
        try:
            return self.replay(written, before)
        except MemlensError as error:
            raise MemlensError("edit.saved_but", cause=error.message) from error

    @_healing
    def replay(self, change: Change, before: Snapshot) -> Replay:
        """Take in a change that has been written, and compare with the snapshot from before."""
        from memlens_core.repair.replay import Replay

        self.index.update([file.path for file in change.files])
        copies = self.copies(change)
        return Replay(change, before, self.snapshot(before.pack.query, before.options), copies)

    @_healing
    def copies(self, change: Change) -> tuple[Copy, ...]:
        """The places that still say what a written change took away."""
        from memlens_core.repair.rewrites import find_copies

        return find_copies(self.index, self.vectors, change)

    def undo(self, entry_id: int | None = None) -> Change:
        change = self.journal.undo(entry_id)
        self.sync()
        return change

    def purge(self) -> int:
        """Forget the journal, and scrub deleted text from the index."""
        count = self.journal.purge()
        self.sync()
        self.index.scrub()
        return count
