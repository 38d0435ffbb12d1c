"""The versions of memory files that memlens has seen. Each content is kept once, compressed."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from memlens_core.storage.database import Database, Table, pack


class Look(NamedTuple):
    """The last time that the files were compared with what had been seen."""

    token: str
    """The version of the index then."""
    at: str
    number: int
    """Of the last change. Numbers are not used again, whatever is forgotten."""


class Seen(NamedTuple):
    path: str
    digest: str
    dates: str = ""
    """JSON: the day on which each line appeared, by its number, for those seen appearing."""


class Version(NamedTuple):
    change: int
    path: str
    at: str
    before: str | None
    after: str | None
    """Digests of contents; None where the file does not exist."""


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Versions:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._looks = Table(db, "looks", Look, since=2)
        self.seen = Table(db, "seen", Seen, since=2)
        self.changes = Table(db, "versions", Version, since=2)

    def last_look(self) -> Look | None:
        return self._looks.get()

    def looked(self, look: Look) -> None:
        with self._db.transaction():
            self._looks.delete()
            self._looks.put(look)

    def dated(self) -> list[Seen]:
        rows = self._db.read("SELECT path, digest, dates FROM seen WHERE dates != ''", since=2)
        return list(map(Seen._make, rows))

    def keep(self, data: bytes) -> str:
        """Gives its digest."""
        key = digest(data)
        with self._db.transaction() as db:
            db.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", (key, pack(data)))
        return key

    def contents(self, digests: Iterable[str | None]) -> dict[str, bytes]:
        """Those that are still kept."""
        wanted = sorted(set(filter(None, digests)))
        found = {}
        for start in range(0, len(wanted), 500):
            batch = wanted[start : start + 500]
            sql = (
                f"SELECT digest, data FROM contents WHERE digest IN ({','.join('?' * len(batch))})"
            )
            for key, data in self._db.read(sql, *batch, since=2):
                found[key] = self._db.unpack(data) or b""
        return found

    def trim(self, limit: int, matters_less: Callable[[str], bool]) -> int:
        """Forget until the contents fit in `limit` bytes, and give the bytes freed.

        The past of the paths that matter less goes first, oldest first, then their present; then
        the same for the others.
        """
        with self._db.transaction() as db:
            used = db.execute("PRAGMA page_count").fetchone()[0]
            if used * db.execute("PRAGMA page_size").fetchone()[0] <= limit:
                return 0
            sizes = dict(db.execute("SELECT digest, length(data) FROM contents"))
            total = sum(sizes.values())
            if total <= limit:
                return 0
            holders: list[Version | Seen] = [*self.changes.rows(), *self.seen.rows()]
            uses = Counter(key for holder in holders for key in _held(holder))
            total = sum(sizes.get(key, 0) for key in uses)
            for holder in sorted(holders, key=lambda holder: not matters_less(holder.path)):
                if total <= limit * 0.9:  # some room, or every later change would come here
                    break
                if isinstance(holder, Version):
                    self.changes.delete(change=holder.change, path=holder.path)
                for key in _held(holder):
                    uses[key] -= 1
                    total -= 0 if uses[key] else sizes.get(key, 0)
            unused = [(key,) for key in sizes if not uses[key]]
            db.executemany("DELETE FROM contents WHERE digest = ?", unused)
            return sum(sizes.values()) - total

    def clear(self) -> None:
        with self._db.transaction() as db:
            for table in ("contents", "seen", "looks", "versions"):
                db.execute(f"DELETE FROM {table}")

    def continue_with(self, later: Versions) -> None:
        """Add what another store has seen since this one last looked."""
        with self._db.transaction():
            look, rows = self.last_look() or later.last_look(), later.changes.rows()
            if look is None:
                return
            for data in later.contents(key for row in rows for key in _held(row)).values():
                self.keep(data)
            for row in rows:
                number = look.number + 2 * row.change
                seen = self.seen.get(path=row.path)
                if seen and seen.digest != row.before:  # it changed on the way
                    gap = Version(number - 1, row.path, row.at, seen.digest, row.before)
                    self.changes.put(gap)
                self.changes.put(row._replace(change=number))
                self.seen.delete(path=row.path)
                if row.after:
                    self.seen.put(Seen(row.path, row.after))
            changed = {row.path for row in rows}
            self.seen.put(*(seen for seen in later.dated() if seen.path in changed))
            last = max((row.change for row in rows), default=0)
            self.looked(Look("", look.at, look.number + 2 * last))


def _held(holder: Version | Seen) -> Collection[str]:
    keys = [holder.digest] if isinstance(holder, Seen) else [holder.before, holder.after]
    return [key for key in keys if key]
