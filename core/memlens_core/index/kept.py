"""Results of pure functions, kept in the index so that the next process need not work them out.

A result is found by a digest of all that it was made from, and the index is dropped when the code
changes, so none is ever out of date. What reads the clock, git, the store, the settings or any file
outside memory must therefore not be kept: it is done on every run, from results that are.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any, Generic, TypeVar, get_type_hints

from memlens_core.index.database import Database, code_version, is_damage
from memlens_core.index.packing import UNREADABLE, pack, unpacker
from memlens_core.index.rows import data_key, text_key
from memlens_core.pacing import breathe

T = TypeVar("T")
File = tuple[str, str]
"""A path and the digest of its content."""
_Page = dict[int, bytes]
_MISSING: Any = object()
_PAGES = "SELECT key, value, path IS NULL FROM kept WHERE work = ?"
_DROP = "DELETE FROM kept WHERE work = ? AND key = ?"
_ADD = (
    "INSERT OR REPLACE INTO kept SELECT ?1, ?2, ?3, ?4"
    " WHERE ?4 IS NULL OR EXISTS (SELECT 1 FROM files WHERE path = ?4 AND digest = ?5)"
)


class Shelf(Generic[T]):
    """The results of one function. Its return annotation says how to read them back.

    They are stored in pages, since many are smaller than a row: one for each file and each save.
    """

    def __init__(self, db: Database, work: Callable[..., T]) -> None:
        self._db, self._work = db, work
        self._name = text_key(f"{code_version()} {work.__module__} {work.__qualname__}")
        self._held: dict[int, T] = {}
        self._unsaved: dict[int, File | None] = {}
        self._unused: dict[int, bytes] = {}
        self._pages: dict[int, list[int]] = {}
        """The keys in each that was read, until the first save has seen which were of use."""
        self._shared: set[int] = set()
        """The pages that belong to no file."""
        for page, data, is_shared in db.rows(_PAGES, self._name):
            results: _Page = {}
            with suppress(*UNREADABLE):
                results = unpacker(_Page)(data)
            self._unused |= results
            self._pages[page] = list(results)
            if is_shared:
                self._shared.add(page)

    def get(self, key: int, make: Callable[..., T], *args: object, file: File | None = None) -> T:
        """A result that holds any of memory's text must name its `file`, and is deleted with it."""
        result: T = self._held.get(key, _MISSING)
        if result is _MISSING:
            breathe()
            try:
                result = self._held[key] = self._unpack(self._unused.pop(key))
            except UNREADABLE:  # or absent
                result = _MISSING
        if result is _MISSING:
            result = self._held[key] = make(*args)
            self._unsaved[key] = file
        return result

    def release(self, keys: Iterable[int]) -> None:
        """Free the memory of all but these."""
        for key in self._held.keys() - keys:
            self._held.pop(key, None)

    @property
    def is_saved(self) -> bool:
        return not (self._unsaved or self._spent())

    def save(self, db: sqlite3.Connection) -> None:
        spent, unsaved, self._unsaved = self._spent(), self._unsaved, {}
        db.executemany(_DROP, [(self._name, page) for page in spent])
        moved = dict.fromkeys(key for page in self._shared & spent for key in self._pages[page])
        self._pages, self._unused = {}, {}
        held = self._held.copy()
        pages: defaultdict[File | None, _Page] = defaultdict(dict)
        for key, file in (moved | unsaved).items():
            if key in held and (data := pack(held[key])):
                pages[file][key] = data
        rows = [
            (self._name, data_key(data), data, *(file or (None, None)))
            for file, page in pages.items()
            if (data := pack(page))
        ]
        db.executemany(_ADD, rows)

    def _spent(self) -> set[int]:
        """The pages of which little was used."""
        unused = self._unused.copy().keys()
        return {p for p, keys in self._pages.items() if 2 * len(unused & keys) >= len(keys)}

    @cached_property
    def _unpack(self) -> Callable[[bytes], Any]:
        return unpacker(get_type_hints(self._work)["return"])


class Kept:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._shelves: dict[object, Shelf[Any]] = {}

    def shelf(self, work: Callable[..., T]) -> Shelf[T]:
        if work not in self._shelves:
            self._shelves.setdefault(work, Shelf(self._db, work))
        return self._shelves[work]

    def call(self, work: Callable[..., T], *args: object) -> T:
        """For arguments that are plain data, and a result that holds none of their text."""
        if data := pack(args):
            return self.shelf(work).get(data_key(data), work, *args)
        return work(*args)

    def save(self) -> None:
        """Store what is new and drop what went unused, unless that would mean waiting."""
        shelves = [shelf for shelf in list(self._shelves.values()) if not shelf.is_saved]
        if not shelves or self._db.connection.in_transaction:
            return
        try:
            with self._db.impatient(), self._db.transaction(write=True) as db:
                for shelf in shelves:
                    shelf.save(db)
        except sqlite3.DatabaseError as error:
            if is_damage(error):
                raise
