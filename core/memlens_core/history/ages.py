"""A belief's date: from its own text, else from git, else from when memlens saw it appear."""

from __future__ import annotations

import json
import os
import threading
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from memlens_core.history.keeper import line_dates
from memlens_core.index import Index
from memlens_core.model import MemlensError, Passage
from memlens_core.settings import create_private
from memlens_core.sources import git
from memlens_core.storage.store import Store
from memlens_core.storage.versions import Seen, digest
from memlens_core.text.diff import pairs


class Age(NamedTuple):
    date: str
    """ISO."""
    source: Literal["text", "git", "seen"]
    """From git or seen, it is when the line was last written. What it says may be older."""


class _Blame(NamedTuple):
    """The date of each line of a file at a commit. It holds no text, only checksums."""

    head: str
    lines: list[int]
    dates: list[str]


_NO_BLAME = _Blame("", [], [])
_FEW_FILES = 8
_Starts = Callable[[Path], Mapping[Path, str]]
"""For a repository, the commit at which each file's blame can start."""


class Ages:
    """Git is asked once for each file and commit, and its answer is kept beside the index."""

    def __init__(self, index: Index, store: Store) -> None:
        self._index = index
        self._store = store
        self._blames: dict[str, _Blame] = {}
        self._lines: dict[str, tuple[str, _Blame, dict[int, Age]]] = {}
        self._seen: tuple[str, dict[str, Seen]] = "", {}
        self._heads: dict[Path, str | None] = {}
        self._asked: set[str] = set()

    def refresh(self) -> None:
        """There may be new commits or kept versions. Until git is asked, its old answers serve."""
        self._heads, self._asked, self._lines, self._seen = {}, set(), {}, ("", {})

    def of(self, passage: Passage, *, wait: bool = True) -> Age | None:
        """With `wait` off, git is not run: the answer is as good as `learn` has made it."""
        if passage.date:
            return Age(passage.date, "text")
        if passage.role != "belief":
            return None
        if wait:
            self.learn([passage])
        span, ages = passage.span, self._ages(passage.span.path)
        return max(
            (ages[n] for n in range(span.line, span.end_line + 1) if n in ages), default=None
        )

    def learn(self, passages: Iterable[Passage]) -> bool:
        """Ask git what it has not yet told about these. Gives whether there was news."""
        paths = {p.span.path for p in passages if p.role == "belief" and not p.date}
        paths -= self._asked
        # One walk through the history then spares each of the files its own.
        starts: _Starts = cache(git.last_changes) if len(paths) > _FEW_FILES else lambda top: {}
        return any([self._ask(path, starts) for path in paths])  # noqa: C419 - ask for all

    def _ask(self, path: str, starts: _Starts) -> bool:
        old, new = self._blame(path), _NO_BLAME
        with suppress(MemlensError):
            file = self._index.workspace.resolve(path)
            if (top := git.repository(file.parent)) and (head := self._head(top)):
                new = old
                if old.head != head:
                    lines = git.blame(file, starts(top).get(file, "HEAD"))
                    new = self._kept_blame(path, head, lines)
        self._blames[path] = new
        self._asked.add(path)
        return new.dates != old.dates

    def _head(self, top: Path) -> str | None:
        heads = self._heads
        if top not in heads:
            heads[top] = git.head(top)
        return heads[top]

    def _blame(self, path: str) -> _Blame:
        if path not in self._blames:
            try:
                self._blames[path] = _Blame(*json.loads(self._cache(path).read_bytes()))
            except (OSError, ValueError, TypeError):
                self._blames[path] = _NO_BLAME
        return self._blames[path]

    def _kept_blame(self, path: str, head: str, lines: list[git.Blamed]) -> _Blame:
        blame = _Blame(head, [_checksum(line.text) for line in lines], [n.date for n in lines])
        staged = self._cache(path).with_suffix(f".{os.getpid()}-{threading.get_ident()}")
        with suppress(MemlensError, OSError):
            create_private(staged)
            staged.write_text(json.dumps(blame), "ascii")
            staged.replace(self._cache(path))
        return blame

    def _cache(self, path: str) -> Path:
        return self._index.db.path.with_name("ages") / digest(os.fsencode(path))[:32]

    def _ages(self, path: str) -> dict[int, Age]:
        version, blame, held = self._index.version, self._blame(path), self._lines.get(path)
        if held is None or held[0] != version or held[1] is not blame:
            held = self._lines[path] = version, blame, self._by_line(path, version, blame)
        return held[2]

    def _by_line(self, path: str, version: str, blame: _Blame) -> dict[int, Age]:
        seen = self._dated(version).get(path)
        if not seen and not blame.lines:
            return {}
        data = self._index.data(path) or b""
        dates = line_dates(seen) if seen and seen.digest == digest(data) else {}
        ages = {line: Age(date, "seen") for line, date in dates.items()}
        if b"\0" not in data:  # git does not find the lines of UTF-16
            for now, was in pairs(blame.lines, list(map(_checksum, data.splitlines()))).items():
                if blame.dates[was]:
                    ages[now + 1] = Age(blame.dates[was], "git")
        return ages

    def _dated(self, version: str) -> dict[str, Seen]:
        if self._seen[0] != version:
            rows: list[Seen] = []
            with self._store.if_available():
                rows = self._store.versions.dated()
            self._seen = version, {row.path: row for row in rows}
        return self._seen[1]


def _checksum(line: bytes) -> int:
    return zlib.crc32(line.strip())
