"""Vectors for the passages, cached by content and model."""

from __future__ import annotations

import random
import string
import threading
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from memlens_core.index import rows
from memlens_core.index.graph import IN, listed
from memlens_core.llm import embedding
from memlens_core.model import MemlensError, Message, Passage, Progress, ignore_progress

if TYPE_CHECKING:
    from memlens_core.index.index import Index
    from memlens_core.index.matrix import Matrix
    from memlens_core.llm.embedding import Embedder, Floats

Mode = Literal["on", "off", "auto"]
Packed = tuple[int, bytes]
SHORT_BACKLOG = 1000
_BATCH = 128
_MOST_UNSTORED = 2048


def _gibberish() -> list[str]:
    letters = random.Random(0)
    words = ["".join(letters.choices(string.ascii_lowercase, k=3 + n % 6)) for n in range(24)]
    return [" ".join(words[n : n + 1 + n % 2]) for n in range(len(words))]


class Vectors:
    """Unusable until `prepare` or `start` succeeds; `reason` says why search is fuzzy only."""

    def __init__(self, index: Index, mode: Mode, mask: Callable[[str], str]) -> None:
        self.mode = mode
        self.source = embedding.source(index.workspace.settings)
        coming = mode == "on" or (mode == "auto" and self.source.present())
        state = "off" if mode == "off" else "loading" if coming else "not_fetched"
        self.reason: Message | None = Message(f"semantic.{state}")
        self._index = index
        self._for_model = mask if index.workspace.settings.embeddings else str
        """A server is sent no secret."""
        self._embedder: Embedder | None = None
        self._held: Matrix | None = None
        self._meanings = lru_cache(maxsize=16)(self._meaning)
        self._names: dict[str, Floats] = {}
        self._blank: Floats | None = None
        self._opening, self._loading = threading.Lock(), threading.Lock()
        self._complete_at = ""
        self._width = 0

    @property
    def ready(self) -> bool:
        return self.reason is None

    def prepare(self, progress: Progress = ignore_progress) -> None:
        """Do what the mode asks, for a caller that waits. Only `on` fails."""
        if self.mode == "off":
            return
        try:
            if self.mode == "auto" and not self.ready and self.source.present():
                waiting = len(self._backlog())
                if waiting > SHORT_BACKLOG:
                    raise MemlensError("semantic.backlog", count=waiting)
                if not waiting:  # many commands never use the model, so it waits until one does
                    self.reason = None
                    return
            self.start(progress, fetch=self.mode == "on")
            self.fill(progress)
        except MemlensError as error:
            self.reason = error.message
            if self.mode == "on":
                raise

    def start(self, progress: Progress = ignore_progress, *, fetch: bool = False) -> None:
        """Load the model. `fill` then brings the vectors."""
        try:
            if not fetch and not self.source.present():
                raise MemlensError("semantic.not_fetched")
            self.reason = self.reason and Message("semantic.loading")
            self._open(progress)
        except MemlensError as error:
            self.reason = error.message
            raise
        self.reason = None

    def _open(self, progress: Progress = ignore_progress) -> Embedder:
        with self._opening:
            self._embedder = self._embedder or self.source.open(progress)
            return self._embedder

    @property
    def _matrix(self) -> Matrix:
        with self._loading:
            if self._held is None:
                from memlens_core.index.matrix import Matrix

                self._held = self._with_stored(Matrix())
            return self._held

    def fill(
        self,
        progress: Progress = ignore_progress,
        *,
        first: Collection[str] = (),
        only_beliefs: bool = False,
    ) -> None:
        """Embed what has no vector: beliefs, from the files `first` on, then the newest records.

        Other threads may search and edit meanwhile. Each batch can be found as soon as it is done.
        """
        while self.ready and (version := self._index.version) != self._complete_at:
            self._with_stored(self._matrix)
            self._work_through(self._backlog(first, only_beliefs), version, progress)
            if self._index.version != version:
                continue  # what is new may be more urgent than what was left
            if only_beliefs:
                return
            if not self._complete_at:
                self._forget_unused()
            self._complete_at = version

    def _work_through(self, keys: list[int], version: str, progress: Progress) -> None:
        """Until the text changes. It stores seldom, so as not to wait for the indexer's lock."""
        unstored: list[Packed] = []
        try:
            for start in range(0, len(keys), _BATCH):
                if self._index.version != version:
                    break
                progress("embed", start, len(keys))
                sql = f"SELECT {rows.PASSAGE} FROM passages WHERE vector {IN} GROUP BY vector"
                found = self._index.db.rows(sql, listed(keys[start : start + _BATCH]))
                unstored += self._add(list(map(rows.passage, found)))
                if len(unstored) >= _MOST_UNSTORED:
                    self._store(unstored)
                    unstored.clear()
        finally:
            self._store(unstored)
        if keys:
            progress("embed", len(keys), len(keys))

    def cover(self, passages: Sequence[Passage]) -> None:
        """Make sure that these passages have vectors, now. Only `on` fails."""
        try:
            self._store(self._add(passages))
        except MemlensError:
            if self.mode == "on":
                raise

    def _add(self, passages: Sequence[Passage]) -> list[Packed]:
        """Embed those that have no vector, and let searches find them."""
        if not self.ready:
            return []
        texts = {rows.vector_key(p): p for p in passages}
        missing = {k: p for k, p in texts.items() if k is not None and k not in self._matrix}
        if not missing:
            return []
        windows = self._embed([rows.embedding_text(p) for p in missing.values()])
        packed = [(key, self._matrix.pack(w)) for key, w in zip(missing, windows, strict=True)]
        self._matrix.add(packed)
        return packed

    def _store(self, packed: Sequence[Packed]) -> None:
        if packed:
            with self._index.db.transaction(write=True) as db:
                db.executemany(
                    "INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)",
                    [(self.source.name, key, data) for key, data in packed],
                )

    def embed(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text. Nothing is cached."""
        from memlens_core.index.matrix import pooled

        return pooled(self._embed(texts))

    def meaning(self, query: str) -> Floats:
        """The query's vector, less what it shares with gibberish.

        A model puts nonsense and very short lines close together, so that `qwerty` would match
        every heading. Little is left of such a query's vector, and it then matches nothing.
        """
        return self._meanings(query)

    def _meaning(self, query: str) -> Floats:
        if self._blank is None:
            from memlens_core.index.matrix import unit

            self._blank = unit(self.embed(_gibberish()).mean(axis=0))
        vector = self.embed([query])[0]
        meant: Floats = vector - (vector @ self._blank) * self._blank
        return meant

    def fit(self, query: Floats, names: Sequence[str]) -> list[float]:
        """The cosine of each name. Their vectors are kept in memory only."""
        if new := [name for name in names if name not in self._names]:
            self._names.update(zip(new, self.embed(new), strict=True))
        return [float(self._names[name] @ query) for name in names]

    def of(self, passages: Sequence[Passage]) -> Floats:
        """A unit vector for each passage; zeros for one that has none yet."""
        return self._matrix.vectors([rows.vector_key(p) for p in passages])

    def nearest(self, query: Floats, limit: int, *, beliefs: int = 0) -> set[int]:
        """The keys nearest to a vector, and besides them as many of the nearest beliefs'."""
        scores = self._matrix.scores(query)
        believed = self._believed(len(scores))
        return self._matrix.best(scores, limit) | self._matrix.best(scores * believed, beliefs)

    def cosines(self, query: Floats, keys: Sequence[int | None]) -> list[float]:
        """For each key, the cosine of its closest window."""
        return self._matrix.cosines(query, keys)

    def _believed(self, count: int) -> Floats:
        """1 for each of the matrix's first rows that is a belief's, and 0 for the others."""
        held: dict[int, Floats] = self._index.derived("belief rows", dict)
        if (mask := held.get(count)) is None:
            keys = self._index.db.column("SELECT vector FROM passages WHERE role = 'belief'")
            held.clear()  # the matrix has grown
            mask = held[count] = self._matrix.mask(keys, count)
        return mask

    def _embed(self, texts: Sequence[str]) -> list[Floats]:
        try:
            windows = self._open().embed(list(map(self._for_model, texts)))
            if windows and not self._agrees(windows[0].shape[1]):
                raise MemlensError("semantic.changed", path=self._index.db.path)
        except MemlensError as error:
            self.reason = error.message
            raise
        return windows

    def _agrees(self, width: int) -> bool:
        """A server can put another model behind the same name."""
        if not self._width:
            from memlens_core.index.matrix import width_of

            sql = "SELECT data FROM vectors WHERE model = ? LIMIT 1"
            stored = self._index.db.column(sql, self.source.name)
            self._width = width_of(stored[0]) if stored else width
        return width == self._width

    def _backlog(self, first: Collection[str] = (), only_beliefs: bool = False) -> list[int]:
        """The keys that have no vector, the most urgent first."""
        waiting = self._index.db.column(
            "SELECT vector FROM passages WHERE vector IS NOT NULL AND (role = 'belief' OR NOT ?)"
            " AND NOT EXISTS (SELECT 1 FROM vectors WHERE model = ? AND key = vector)"
            f" ORDER BY role != 'belief', role = 'quote', NOT (role = 'belief' AND path {IN}),"
            " CASE role WHEN 'belief' THEN '' ELSE date END DESC, length(text)",
            only_beliefs,
            self.source.name,
            listed(list(first)),
        )
        return list(dict.fromkeys(waiting))

    def _with_stored(self, matrix: Matrix) -> Matrix:
        """Take in what an earlier run, or another process, has embedded."""
        db, name = self._index.db, self.source.name
        stored = db.column("SELECT key FROM vectors WHERE model = ?", name)
        wanted = [key for key in stored if key not in matrix]
        for start in range(0, len(wanted), 4096):
            sql = f"SELECT key, data FROM vectors WHERE model = ? AND key {IN}"
            matrix.add(db.rows(sql, name, listed(wanted[start : start + 4096])))
        return matrix

    def _forget_unused(self) -> None:
        unused = "FROM vectors WHERE NOT EXISTS (SELECT 1 FROM passages WHERE vector = key)"
        if self._index.db.column(f"SELECT count(*) {unused}")[0] > SHORT_BACKLOG:
            with self._index.db.transaction(write=True) as db:
                db.execute(f"DELETE {unused}")
