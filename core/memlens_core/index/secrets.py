"""The workspace's secrets. Once known, one stays known, also where no label gives it away.

The store keeps only a salted hash of each, by which it is recognised wherever it stands whole.
"""

from __future__ import annotations

import hashlib
import re
import sqlite3
import threading
from collections.abc import Iterable
from contextlib import suppress
from os import urandom

from memlens_core.index.index import Index
from memlens_core.model import MemlensError
from memlens_core.sources.decoding import decode
from memlens_core.storage.store import SecretHash, Store
from memlens_core.text.secrets import hidden, mask, secret_values

_WAIT_SECONDS = 2
_START = re.compile(r"(?<![A-Za-z0-9])\S|[^\sA-Za-z0-9]")
_END = re.compile(r"(?:\S(?![A-Za-z0-9])|[^\sA-Za-z0-9])(?<!\*\*:)")
"""Not the end of a bold label, though a store may hold the hash of one."""


class Secrets:
    def __init__(self, index: Index, store: Store) -> None:
        self._index, self._store = index, store
        self._lock = threading.RLock()
        self._values: frozenset[str] = frozenset()
        self._stored: frozenset[str] = frozenset()
        """The values whose hashes are in the store."""
        self._hashes: dict[tuple[str, int], set[str]] | None = None
        """By salt and length, those whose values this process has yet to meet."""
        self._unread: set[bytes] = set()

    def mask(self, text: str) -> str:
        return mask(text, self.known(text))

    def hidden(self, text: str) -> list[tuple[int, int]]:
        """The start and end of all that `mask` hides."""
        return hidden(text, self.known(text))

    def known(self, text: str = "") -> frozenset[str]:
        """The values that this process knows, among them every one that the text holds."""
        with self._lock:
            if self._hashes is None:
                self._load()
            while self._unread:
                with suppress(MemlensError):  # it is not text, so no diff shows it
                    self._values |= secret_values(decode(self._unread.pop()))
            if self._hashes and text:
                self._recognise(text)
            return self._values

    def remember(self) -> None:
        """Call it after a sync, so that a secret is kept before its last label goes."""
        self.learn(self._index.secrets())

    def learn(self, values: Iterable[str]) -> None:
        with self._lock:
            if not (new := frozenset(values) - self._stored):
                return
            self._values |= new
            with self._store.if_available():
                rows = self._store.secrets.rows()
                salts = [*{row.salt for row in rows}] or [urandom(16).hex()]
                kept = {row.digest for row in rows}
                if fresh := [v for v in new if kept.isdisjoint(_digest(s, v) for s in salts)]:
                    salt = salts[0]
                    self._store.secrets.put(
                        *(SecretHash(_digest(salt, v), len(v), salt) for v in fresh)
                    )
                self._stored |= new

    def hide(self, versions: Iterable[bytes | None]) -> None:
        """For this process only, the secrets of files that a diff may show."""
        with self._lock:
            self._unread.update(filter(None, versions))

    def _load(self) -> None:
        # The refusal that says why the index failed is masked too.
        with suppress(MemlensError, sqlite3.DatabaseError):
            self._values |= self._index.secrets()
        # A brief lock is waited out, or what is known only by its hash would be shown.
        with suppress(MemlensError), self._store.patience(_WAIT_SECONDS):
            self._hashes = {}
            for digest, length, salt in self._store.secrets.rows():
                self._hashes.setdefault((salt, length), set()).add(digest)
        self._strike_off(self._values)

    def _recognise(self, text: str) -> None:
        starts = [found.start() for found in _START.finditer(text)]
        ends = {found.end() for found in _END.finditer(text)}
        for length in {length for _, length in self._hashes or ()}:
            self._strike_off({text[at : at + length] for at in starts if at + length in ends})

    def _strike_off(self, candidates: Iterable[str]) -> None:
        for (salt, length), digests in list((self._hashes or {}).items()):
            for value in candidates:
                if len(value) == length and (digest := _digest(salt, value)) in digests:
                    self._values |= {value}
                    digests.remove(digest)
            if self._hashes and not digests:
                del self._hashes[salt, length]


def _digest(salt: str, value: str) -> str:
    return hashlib.sha256(f"{salt}{value}".encode(errors="replace")).hexdigest()
