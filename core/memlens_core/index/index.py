"""Keep the index in step with the files, one file at a time."""

from __future__ import annotations

import hashlib
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from memlens_core.index import rows
from memlens_core.index.database import Database
from memlens_core.model import (
    Document,
    Finding,
    MemlensError,
    Passage,
    Progress,
    Span,
    file_fault,
    ignore_progress,
)
from memlens_core.settings import own_folder
from memlens_core.sources.caching import per_document
from memlens_core.sources.decoding import read_bytes
from memlens_core.sources.workspace import Workspace
from memlens_core.storage.store import Store
from memlens_core.text.secrets import telltale

T = TypeVar("T")
_FEW, _MOST_BATCHES = 25, 25
_CLOCK_GRAIN_NS = 2 * 10**9


@dataclass(frozen=True, slots=True)
class SyncReport:
    files: int
    passages: int
    changed: int


@lru_cache(maxsize=8)  # a save reads a file's two versions for several ends
def parse(path: str, data: bytes) -> Document:
    # Imported late: a search of an unchanged workspace parses nothing.
    from memlens_core.graph.inference import infer
    from memlens_core.sources.document import read_document

    return infer(read_document(path, data))


def _signature(file: str) -> str:
    """What changes whenever the content does, or nothing if the content must be compared.

    A restored mtime still moves the ctime, except on Windows, where that is the time of creation.
    A file that was written a moment ago can be written again within the same tick.
    """
    try:
        status = os.stat(file)  # noqa: PTH116 - a Path for each of 10,000 files shows in a profile
    except OSError:
        return ""
    if os.name == "nt" or time.time_ns() - status.st_ctime_ns < _CLOCK_GRAIN_NS:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


class Index:
    def __init__(self, workspace: Workspace, store: Store) -> None:
        self.workspace, self.store = workspace, store
        self.db = Database(own_folder("cache", workspace.root) / "index.db")
        self.skipped: tuple[Finding, ...] = ()
        """Why the last sync left out each file that it left out."""
        self._parsed: dict[str, tuple[str, Document]] = {}
        self._derived: dict[object, tuple[str, Any]] = {}
        self._per_file: dict[object, Callable[[Document], Any]] = {}
        self._syncing = threading.RLock()

    @property
    def version(self) -> str:
        """Changes whenever the indexed text does, whichever process changed it."""
        return str(self.db.rows("SELECT token FROM version")[0][0])

    def derived(self, key: object, compute: Callable[[], T]) -> T:
        """Work that is done once for each version of the index."""
        with self.db.transaction():
            version, held = self.version, self._derived.get(key)
            if held is None or held[0] != version:
                held = self._derived[key] = version, compute()
            result: T = held[1]
            return result

    def each(self, work: Callable[[Document], T]) -> Mapping[str, T]:
        """By path, what `work` makes of each file. It runs again only for a file that changes."""
        once = self._per_file.setdefault(work, per_document(work))
        return {path: once(document) for path, document in self.documents().items()}

    def sync(self, progress: Progress = ignore_progress, *, force: bool = False) -> SyncReport:
        with self._syncing:
            listing = self.workspace.listing()
            known = {row[0]: row[1:] for row in self.db.rows("SELECT * FROM files")}
            stale = [(path, file, _signature(file)) for path, file in sorted(listing.files.items())]
            stale = [
                (path, file, signature)
                for path, file, signature in stale
                if force or not signature or known.get(path, ("",))[0] != signature
            ]
            changed = self._write({path: None for path in known if path not in listing.files})
            done = 0
            for batch in _batches(stale):
                progress("index", done, len(stale))
                changed += self._refresh(batch, known, listing.faults, force)
                done += len(batch)
            if stale:
                progress("index", len(stale), len(stale))
            self._catch_up_with_store()
            self.skipped = tuple(listing.faults)
            return SyncReport(*self.derived("counts", self._counts), changed)

    def update(self, paths: list[str]) -> None:
        """Take in files that are known to have changed, without a walk through all the others."""
        with self._syncing:
            known = {row[0]: row[1:] for row in self.db.rows("SELECT * FROM files")}
            if not known.keys() >= set(paths):
                self.sync()
                return
            files = [(path, str(self.workspace.resolve(path)), "") for path in paths]
            self._refresh(files, known, [], force=False)

    def take_readings(self, paths: Iterable[str] = ()) -> None:
        """Bring the graph in step with the store, for these files or all that have readings."""
        read = "SELECT DISTINCT path FROM entities WHERE inferred AND fields != ''"
        with self._syncing, self.db.transaction(write=True):
            own = {path: self.data(path) for path in paths or self.db.column(read)}
            self._write(own)

    @contextmanager
    def dry_run(self, contents: Mapping[str, bytes | None]) -> Iterator[None]:
        """Within the block, and on this thread alone, the files seem to hold these bytes."""
        with self._syncing, self.db.transaction(write=True, keep=False):
            self._write(contents)
            yield

    def paths(self) -> list[str]:
        return self.db.column("SELECT path FROM files ORDER BY path")

    def digests(self) -> dict[str, str]:
        """The SHA-256 of each file as it was indexed."""
        return dict(self.db.rows("SELECT path, digest FROM files"))

    def data(self, path: str) -> bytes | None:
        """The file's bytes as they were indexed."""
        return next(iter(self.db.column("SELECT data FROM contents WHERE path = ?", path)), None)

    def text(self, path: str) -> str:
        """Empty if there is none."""
        document = self.document(path)
        return document.text if document else ""

    def document(self, path: str) -> Document | None:
        with self.db.transaction():
            found = self.db.column("SELECT digest FROM files WHERE path = ?", path)
            return self._document(path, found[0]) if found else None

    def documents(self) -> Mapping[str, Document]:
        """All of them, by path. An unchanged file keeps its Document from call to call."""

        def load() -> dict[str, Document]:
            files = self.db.rows("SELECT path, digest FROM files ORDER BY path")
            return {path: self._document(path, digest) for path, digest in files}

        return self.derived("documents", load)

    def passages(self, span: Span) -> list[Passage]:
        """Those that overlap the span."""
        found = self.db.rows(
            f"SELECT {rows.PASSAGE} FROM passages"
            " WHERE path = ? AND line <= ? AND end_line >= ? ORDER BY line",
            span.path,
            span.end_line,
            span.line,
        )
        return list(map(rows.passage, found))

    def passage_at(self, span: Span) -> Passage | None:
        return next(iter(self.passages(span)), None)

    def chunk_body(self, path: str, chunk_id: str) -> list[Passage]:
        sql = "SELECT line, end_line FROM chunks WHERE path = ? AND id = ?"
        found = self.db.rows(sql, path, chunk_id)
        return self.passages(Span(path, *found[0])) if found else []

    def secrets(self) -> frozenset[str]:
        """Every secret in the workspace, to be hidden where it is quoted without its label."""
        sql = "SELECT value FROM secrets"
        return self.derived("secret values", lambda: telltale(self.db.column(sql)))

    def paths_with_secrets(self) -> set[str]:
        return set(self.db.column("SELECT path FROM secrets"))

    def scrub(self) -> None:
        """Leave no deleted text in the file: not in free pages, old segments or word lists."""
        with self._syncing:
            with self.db.transaction(write=True) as db:
                db.execute("INSERT INTO terms (terms) VALUES ('rebuild')")
                db.execute("DELETE FROM words WHERE word NOT IN (SELECT term FROM term_counts)")
            self.db.connection.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")

    def _catch_up_with_store(self) -> None:
        if paths := self.db.column("SELECT path FROM lacking_readings"):
            from memlens_core.index.readings import stored_readings

            if stored_readings(self.store) is not None:
                self.take_readings(paths)

    def _counts(self) -> tuple[int, int]:
        counts = "SELECT (SELECT count(*) FROM files), (SELECT count(*) FROM passages)"
        files, passages = self.db.rows(counts)[0]
        return files, passages

    def _document(self, path: str, digest: str) -> Document:
        held = self._parsed.get(path)
        if held is None or held[0] != digest:
            held = self._parsed[path] = digest, self._load(path)
        return held[1]

    def _load(self, path: str) -> Document:
        from memlens_core.index.packing import UNREADABLE, unpacker

        with suppress(*UNREADABLE):
            sql = "SELECT document FROM contents WHERE path = ?"
            document: Document = unpacker(Document)(self.db.column(sql, path)[0])
            return document
        return parse(path, self.data(path) or b"")

    def _refresh(
        self,
        files: list[tuple[str, str, str]],
        known: Mapping[str, tuple[str, str]],
        faults: list[Finding],
        force: bool,
    ) -> int:
        contents: dict[str, bytes | None] = {}
        for path, file, _ in files:
            try:
                data = read_bytes(Path(file))
            except MemlensError as error:
                faults.append(file_fault(path, error))
                if path in known:
                    contents[path] = None
                continue
            if force or known.get(path, ("", ""))[1] != _digest(data):
                contents[path] = data
        signed = [(signature, path) for path, _, signature in files if signature]
        if contents or signed:
            with self.db.batch() as db:
                self._write(contents)
                db.executemany("UPDATE files SET signature = ? WHERE path = ?", signed)
        return len(contents)

    def _write(self, contents: Mapping[str, bytes | None]) -> int:
        if not contents:
            return 0
        from memlens_core.index.packing import pack
        from memlens_core.index.readings import stored_readings, with_readings

        words: set[str] = set()
        readings = stored_readings(self.store)
        with self.db.transaction(write=True) as db:
            for path in contents:
                if db.execute("SELECT 1 FROM files WHERE path = ?", (path,)).fetchone():
                    rows.delete(db, path)
            for path, data in contents.items():
                if data is None:
                    self._parsed.pop(path, None)
                    continue
                digest, document = self._parsed[path] = _digest(data), parse(path, data)
                db.execute("INSERT INTO files VALUES (?, '', ?)", (path, digest))
                db.execute("INSERT INTO contents VALUES (?, ?, ?)", (path, data, pack(document)))
                rows.insert(db, with_readings(document, readings), words)
                if readings is None:
                    db.execute("INSERT INTO lacking_readings VALUES (?)", (path,))
            db.execute("UPDATE version SET token = hex(randomblob(8))")
        return len(contents)


def _batches(files: list[tuple[str, str, str]]) -> Iterator[list[tuple[str, str, str]]]:
    """Of many, the top-level files and other beliefs go first, to be searched and embedded."""
    if len(files) > _FEW:
        from memlens_core.sources.roles import is_log

        files = sorted(files, key=lambda file: (is_log(file[0]), "/" in file[0]))
    size = max(_FEW, len(files) // _MOST_BATCHES)
    return (files[start : start + size] for start in range(0, len(files), size))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
