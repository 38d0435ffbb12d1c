"""All that is known of memory's past, read from its three sources and kept until one changes."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from weakref import WeakSet

from memlens_core.history import commits
from memlens_core.history.merging import PastChange, merged
from memlens_core.history.revision import Revision, own_edits, seen_changes
from memlens_core.index import Index
from memlens_core.model import MemlensError, Message
from memlens_core.sources import git
from memlens_core.sources.decoding import decode
from memlens_core.sources.globs import glob_matcher
from memlens_core.storage.store import Store
from memlens_core.text.secrets import secret_values

_SECTION = re.compile(r"\n(?=#{1,2} )")
_SHORTEST_COMMIT = 7


@dataclass(frozen=True, eq=False)
class Past:
    revisions: list[Revision]
    gaps: list[Message] = field(default_factory=list)
    """What could not be read, and why."""

    @property
    def knows_own_edits(self) -> bool:
        return all(gap.code != "history.no_store" for gap in self.gaps)

    def standing_edits(self) -> set[Revision]:
        """memlens's own, less those that were undone."""
        own = {r.id: r for r in self.revisions if r.source == "memlens"}
        return {edit for name, edit in own.items() if f"u{name[1:]}" not in own}

    def changes(self, touching: Callable[[str], bool] = bool) -> list[PastChange]:
        """Newest first: those that wrote to any such path, with all that they did."""
        return merged([r for r in self.revisions if any(touching(f.path) for f in r.files)])

    def change(self, name: str) -> PastChange:
        """By its id, or a commit's as git gives it. An id holds once another source repeats it."""
        found = [r for r in self.revisions if _is_named(r, name.strip().lower())]
        if len(found) != 1:
            raise MemlensError("history.no_change", id=name)
        paths = {file.path for file in found[0].files}
        change = next(c for c in self.changes(paths.__contains__) if c.revision is found[0])
        return change if change.removed or change.regrouped else merged(found)[0]


class Timeline:
    def __init__(self, index: Index, store: Store, *, with_git: bool = True) -> None:
        self._with_git = with_git
        self._index = index
        self._store = store
        self._logs: dict[commits.Folder, commits.Log] = {}
        self._stored: dict[str, Revision] = {}
        self._last: tuple[object, Past] = None, Past([])
        self._searched: WeakSet[Revision] = WeakSet()
        self._lock = threading.Lock()

    def past(self) -> Past:
        """The same object, for as long as nothing has happened."""
        with self._lock:
            folders = list(commits.folders(self._index)) if self._with_git else []
            state: object = object()
            with self._store.if_available():
                stored = self._store.versions.last_look(), self._store.edits.entries()
                state = self._index.version, folders, stored
            if state != self._last[0]:
                self._last = state, self._read(folders)
            return self._last[1]

    def past_to_show(self, learn: Callable[[Iterable[str]], object]) -> Past:
        """Once `learn` has the secrets of its old versions, less sections that still stand."""
        past = self.past()
        new = [revision for revision in past.revisions if revision not in self._searched]
        files = [file for revision in new for file in revision.files]
        versions = {data for file in files for data in (file.before, file.after)}
        present = set(map(self._index.data, {file.path for file in files}))
        learn(secret_values(*_sections(versions - present) - _sections(present)))
        self._searched.update(new)
        return past

    def _read(self, folders: list[commits.Folder]) -> Past:
        is_memory, past = self._memory_paths(), Past([])
        try:
            with self._store.patience(1):
                past.revisions.extend(self._from_store(is_memory))
        except MemlensError as error:
            past.gaps.append(Message("history.no_store", cause=error.message))
        read = {folder.path for folder in folders}
        for root in self._index.workspace.roots() if self._with_git else ():
            if root.path not in read and (cause := git.refusal(root.path)):
                past.gaps.append(Message("history.git_refused", path=root.path, cause=cause))
        self._logs = {f: self._logs.get(f) or commits.read_log(f, is_memory) for f in folders}
        found: dict[str, Revision] = {}
        for folder, log in self._logs.items():
            for revision in *log.revisions, *commits.uncommitted(folder, log, self._index):
                other = found.get(revision.id)  # two roots may lie in one repository
                both = other and replace(other, files=(*other.files, *revision.files))
                found[revision.id] = both or revision
            past.gaps.extend(log.gaps)
        past.revisions.extend(found.values())
        return past

    def _from_store(self, is_memory: Callable[[str], bool]) -> Iterator[Revision]:
        earlier, self._stored = self._stored, {}
        for whole in (*own_edits(self._store), *seen_changes(self._store)):
            files = tuple(file for file in whole.files if is_memory(file.path))
            revision = replace(whole, files=files)
            known = earlier.get(revision.id)
            if known and (known.at, known.files) == (revision.at, revision.files):
                revision = known  # it has been compared already
            self._stored[revision.id] = revision
            yield revision

    def _memory_paths(self) -> Callable[[str], bool]:
        """Whether a path is memory, or would be if its file were still there."""
        workspace, indexed = self._index.workspace, set(self._index.paths())
        own, *named = workspace.roots()
        excluded = glob_matcher(workspace.settings.exclude)

        @cache
        def is_memory(path: str) -> bool:
            if path in indexed:
                return True
            for root in named:
                if (rest := path.removeprefix(f"@{root.name}/")) != path:
                    return bool(glob_matcher(root.patterns)(rest)) and not excluded(rest)
            return bool(glob_matcher(own.patterns)(path)) and workspace.would_list(path)

        return is_memory


def _is_named(revision: Revision, name: str) -> bool:
    if revision.source == "git" and len(name) >= _SHORTEST_COMMIT:
        return revision.id.startswith(name) or name.startswith(revision.id)
    return revision.id == name


def _sections(versions: Iterable[bytes | None]) -> set[str]:
    sections: set[str] = set()
    for data in filter(None, versions):
        with suppress(MemlensError):  # it is not text, so none of it is shown
            sections.update(_SECTION.split(decode(data)))
    return sections
