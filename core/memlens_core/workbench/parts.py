"""What stands behind the door. Only the facade's own modules hold it."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from memlens_core.history.keeper import keep_versions
from memlens_core.hosts import host_of
from memlens_core.index import Graph, Index, SyncReport, Vectors
from memlens_core.index.database import is_damage
from memlens_core.index.secrets import Secrets
from memlens_core.index.vectors import Mode
from memlens_core.model import Finding, MemlensError, Progress, ignore_progress
from memlens_core.settings import load_settings
from memlens_core.sources.workspace import Workspace
from memlens_core.storage.store import Store
from memlens_core.text.secrets import secret_values

if TYPE_CHECKING:
    from memlens_core.audit import Auditor
    from memlens_core.checks import Context, Diagnosis
    from memlens_core.edits.change import Change
    from memlens_core.edits.handover import Guard
    from memlens_core.edits.journal import Journal
    from memlens_core.history.ages import Ages
    from memlens_core.history.search import Gone
    from memlens_core.history.timeline import Past, Timeline
    from memlens_core.planner import World
    from memlens_core.turns.archive import Archive
    from memlens_core.workbench.shown import Shown

P = ParamSpec("P")
T = TypeVar("T")
G = TypeVar("G", bound="Group")
_LOOKS = 5


class Parts:
    def __init__(self, root: Path, semantic: Mode) -> None:
        self.root = root
        self.settings = load_settings(root)
        self.host = host_of(root, self.settings)
        self.workspace = Workspace(root, self.settings, self.host.roots)
        self.store = Store(root)
        self.index = Index(self.workspace, self.store)
        self.graph = Graph(self.index)
        self.secrets = Secrets(self.index, self.store)
        self.vectors = Vectors(self.index, semantic, self.secrets.mask)
        self.carried_out: list[Change] = []
        """What was handed over, and the agent has since been found to have written."""

    @cached_property
    def check_context(self) -> Context:
        from memlens_core.checks import Context

        own = self.index, self.store, self.secrets, self.host
        return Context(*own, self.ages, self.timeline, self.archive)

    @cached_property
    def archive(self) -> Archive:
        from memlens_core.turns.archive import Archive

        return Archive(self.host.conversations, self.learn_secrets, self.store)

    def learn_secrets(self, texts: Iterable[str]) -> None:
        """A secret that the owner gave with its label may come back without it."""
        self.secrets.learn(secret_values(*texts))

    @cached_property
    def gone(self) -> Gone:
        from memlens_core.history.search import Gone

        return Gone(self.index)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        from memlens_core.checks import Diagnosis

        return Diagnosis(self.check_context, self._review)

    def _review(self, found: list[Finding]) -> list[Finding]:
        """The audit is slow to import, and most workspaces have no findings of a model."""
        try:
            judged = self.store.audit_findings.rows()
        except MemlensError:  # the runner reports a store that cannot be read
            return found
        return self.auditor.review(found) if judged else found

    @cached_property
    def auditor(self) -> Auditor:
        from memlens_core.audit import Auditor

        own = self.index, self.store, self.secrets
        return Auditor(*own, lambda: self.settings, self.ages, self.loaded_paths)

    def past(self) -> Past:
        """From here on its secrets are masked too, so that it can be shown or sent."""
        return self.timeline.past_to_show(self.secrets.learn)

    def loaded_paths(self) -> set[str]:
        return {file.path for file in self.host.always_loaded(self.index)}

    @cached_property
    def world(self) -> World:
        from memlens_core.planner import World

        return World(self.index, self.store)

    @cached_property
    def journal(self) -> Journal:
        from memlens_core.edits.journal import Journal

        return Journal(self.store, self.host, self.guard)

    @cached_property
    def guard(self) -> Guard:
        from memlens_core.edits.handover import Guard

        def versions(path: str) -> Iterator[bytes | None]:
            files = (f for revision in self.timeline.past().revisions for f in revision.files)
            return (data for f in files if f.path == path for data in (f.before, f.after))

        return Guard(self.workspace, self.settings.openclaw, versions)

    @cached_property
    def ages(self) -> Ages:
        from memlens_core.history.ages import Ages

        return Ages(self.index, self.store)

    @cached_property
    def shown(self) -> Shown:
        from memlens_core.workbench.shown import Shown

        return Shown(self.index)

    @cached_property
    def timeline(self) -> Timeline:
        from memlens_core.history.timeline import Timeline

        return Timeline(self.index, self.store)

    def sync(self, progress: Progress = ignore_progress, *, force: bool = False) -> SyncReport:
        """Bring the index up to date, once any interrupted edit is settled."""
        if self.store.has_unsettled_changes():
            self.journal.recover()
        report = self.index.sync(progress, force=force)
        if self.store.awaits_agent():
            self.carried_out += self.journal.carried_out()
        self._note_versions()
        return report

    def update(self, paths: list[str]) -> None:
        """Take in files that are known to have changed."""
        self.index.update(paths)
        self._note_versions()

    def _note_versions(self) -> None:
        keep_versions(self.index, self.store)
        self.secrets.remember()
        if "ages" in vars(self):
            self.ages.refresh()

    def look(self, read: Callable[[], T]) -> T:
        """What `read` gives, with every span anchored to the text that it was read from.

        If the index will not hold still, the spans stay bare: they can be shown, but not edited.
        """
        from memlens_core.edits.anchor import anchored

        for _ in range(_LOOKS):
            version, result = self.index.version, read()
            seen = anchored(result, self.index.data)
            if self.index.version == version:
                return seen
        return result

    def with_retry(self, work: Callable[[], T]) -> T:
        """Rebuild a damaged index and try once more. Only for work that is safe to repeat."""
        try:
            try:
                return work()
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
            self.index.db.discard()
            self.index.sync()
            return work()
        except sqlite3.DatabaseError as error:
            raise MemlensError(
                "setup.index_failed", path=self.index.db.path, cause=error
            ) from error


class Group:
    """The calls of the facade that belong together."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts


def retry_on_corrupt_index(
    method: Callable[Concatenate[G, P], T],
) -> Callable[Concatenate[G, P], T]:
    """For a method that reads the index, and is safe to repeat."""

    @wraps(method)
    def with_retry(self: G, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._parts.with_retry(lambda: method(self, *args, **kwargs))

    return with_retry
