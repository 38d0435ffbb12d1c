"""A change as one source recorded it: whole files, before and after."""

from __future__ import annotations

import datetime
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from memlens_core.history.lines import FileVersions, LineChanges, compare
from memlens_core.storage.store import Store
from memlens_core.storage.versions import Version

Source = Literal["memlens", "git", "seen", "uncommitted"]


@dataclass(frozen=True, eq=False)
class Revision:
    id: str
    at: str
    source: Source
    order: int
    """Its place among those of its source, which may share a second."""
    files: tuple[FileVersions, ...]
    author: str = ""

    @cached_property
    def news(self) -> LineChanges:
        return compare(self.files)

    @cached_property
    def time(self) -> float:
        return _seconds(self.at)

    def file(self, path: str) -> FileVersions:
        return next(file for file in self.files if file.path == path)


def own_edits(store: Store) -> Iterator[Revision]:
    """The journal's entries. An undo is a change of its own."""
    undone = store.edits.undone_at()
    for entry in store.edits.entries():
        if entry.state == "applying":
            continue
        files = tuple(map(FileVersions._make, store.edits.files(entry.id)))
        yield Revision(f"e{entry.id}", entry.at, "memlens", 2 * entry.id, files)
        if entry.state == "undone":
            back = tuple(FileVersions(path, after, before) for path, before, after in files)
            at = undone.get(entry.id, entry.at)  # the first format did not record it
            yield Revision(f"u{entry.id}", at, "memlens", 2 * entry.id + 1, back)


def seen_changes(store: Store) -> Iterator[Revision]:
    """What differed from one look to the next, as far as both versions are still kept."""
    rows = store.versions.changes.rows()
    kept = store.versions.contents(key for row in rows for key in (row.before, row.after))
    contents: dict[str | None, bytes | None] = {None: None}
    contents.update(kept.items())
    changes: defaultdict[int, list[Version]] = defaultdict(list)
    for row in rows:
        if row.before in contents and row.after in contents:
            changes[row.change].append(row)
    for number, own in changes.items():
        files = tuple(FileVersions(v.path, contents[v.before], contents[v.after]) for v in own)
        yield Revision(f"v{number}", max((v.at for v in own), key=_seconds), "seen", number, files)


def _seconds(at: str) -> float:
    return datetime.datetime.fromisoformat(at).timestamp()
