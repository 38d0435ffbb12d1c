"""Hide the workspace's secrets in whatever leaves the door."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from memlens_core.model import MemlensError
from memlens_core.text.secrets import mask

if TYPE_CHECKING:
    from memlens_core.repair.change import Change


class Masking:
    """It forgets nothing: a diff or an old prompt still holds a secret that has been deleted."""

    def __init__(self, indexed: Callable[[], frozenset[str]]) -> None:
        self._indexed = indexed
        self._known: frozenset[str] = frozenset()
        self._unread: set[bytes] = set()
        self._lock = threading.Lock()

    def note(self, change: Change) -> Change:
        """A change that may be shown. Its secrets are looked for only if something is masked."""
        with self._lock:
            self._unread.update(data for f in change.files for data in (f.before, f.after) if data)
        return change

    def know(self, secrets: frozenset[str]) -> None:
        """Those of old versions, which the index does not hold."""
        with self._lock:
            self._known |= secrets

    def secrets(self) -> frozenset[str]:
        indexed: frozenset[str] = frozenset()
        with contextlib.suppress(MemlensError):  # the refusal that says why is masked too
            indexed = self._indexed()
        with self._lock:
            if self._unread or not indexed <= self._known:
                self._known = self._known.union(indexed, *map(_secrets_in, self._unread))
                self._unread.clear()
            return self._known

    def mask(self, text: str) -> str:
        return mask(text, self.secrets())


def _secrets_in(data: bytes) -> Iterable[str]:
    from memlens_core.repair.splice import Lines
    from memlens_core.text.secrets import secret_values

    try:
        return secret_values("\n".join(Lines.of(data).texts()))
    except MemlensError:  # not text, so no diff shows it
        return ()
