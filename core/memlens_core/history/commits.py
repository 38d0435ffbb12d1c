"""The changes to memory that git holds, and those that it has yet to be given."""

from __future__ import annotations

import datetime
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from memlens_core.history.lines import FileVersions
from memlens_core.history.revision import Revision
from memlens_core.index import Index
from memlens_core.model import MemlensError, Message
from memlens_core.sources import git

COMMITS = 2000
"""The newest commits are read, up to that many."""
_COMMIT = re.compile(rb"\0\0([0-9a-f]{40,})\0(\S+)\0([^\0]*)\0\0")
_RAW = re.compile(rb":(\d{6}) (\d{6}) ([0-9a-f]+) ([0-9a-f]+) \w+\0([^\0]+)")
_ID = 10


class Folder(NamedTuple):
    """Memory that lies in one repository."""

    path: Path
    prefix: str
    """What makes a memory path of a path within it."""
    patterns: tuple[str, ...]
    head: str


@dataclass(slots=True)
class Log:
    revisions: list[Revision] = field(default_factory=list)
    committed: dict[str, bytes] = field(default_factory=dict)
    """The memory files at HEAD."""
    gaps: list[Message] = field(default_factory=list)


class _Commit(NamedTuple):
    id: str
    at: str
    author: str
    files: list[tuple[str, bytes | None, bytes | None]]
    """Each path with the ids of its blobs."""


def folders(index: Index) -> Iterator[Folder]:
    """Each root that is in a repository, and each repository within a root, such as `memory/`."""
    samples = {path.rpartition("/")[0]: path for path in index.paths()}.values()
    parents = {str(up) for path in samples for up in PurePosixPath(path).parents[:-1]}
    for root in index.workspace.roots():
        prefix = f"@{root.name}/" if root.name else ""
        if head := git.head(root.path):
            yield Folder(root.path, prefix, root.patterns, head)
        for parent in sorted(parent for parent in parents if parent.startswith(prefix)):
            inner = root.path / parent.removeprefix(prefix)
            if os.path.lexists(inner / ".git") and (head := git.head(inner)):
                yield Folder(inner, f"{parent}/", (), head)


def read_log(folder: Folder, is_memory: Callable[[str], bool]) -> Log:
    def named(raw: bytes) -> str | None:
        path = folder.prefix + os.fsdecode(raw)
        return path if is_memory(path) else None

    # As a glob, git takes a pattern for the files that match it, and not for a folder's.
    globs = (p.removeprefix("./").rstrip("/") + end for p in folder.patterns for end in ("", "/**"))
    paths = [f":(glob,icase){glob}" for glob in globs if not glob.startswith(("/", ".."))] or ["."]
    options = "--raw", "--no-abbrev", "--no-renames", "--format=%x00%x00%H%x00%aI%x00%an%x00"
    output = git.run(folder.path, *git.LOG, *options, f"-{COMMITS}", folder.head, "--", *paths)
    if output is None:
        return Log(gaps=[Message("history.git_failed", path=folder.path)])
    commits = list(_commits(output, named))
    tree = git.run(folder.path, "ls-tree", "-r", "-z", folder.head) or b""
    at_head = {path: blob for blob, raw in git.TREE.findall(tree) if (path := named(raw))}
    used = (blob for commit in commits for _, *blobs in commit.files for blob in blobs if blob)
    blobs = git.read_blobs(folder.path, [*at_head.values(), *used])
    log = Log(committed={path: data for path, blob in at_head.items() if (data := blobs.get(blob))})
    unread = 0
    for order, commit in enumerate(reversed(commits)):
        files = tuple(
            FileVersions(path, blobs[before], blobs[after])
            for path, before, after in commit.files
            if before in blobs and after in blobs
        )
        unread += len(commit.files) - len(files)
        if files:
            log.revisions.append(Revision(commit.id, commit.at, "git", order, files, commit.author))
    if unread:
        log.gaps.append(Message("history.git_unread", count=unread))
    if len(commits) >= COMMITS or git.is_shallow(folder.path):
        log.gaps.append(Message("history.git_cut", path=folder.path))
    return log


def uncommitted(folder: Folder, log: Log, index: Index) -> Iterator[Revision]:
    """From HEAD to the files as they are indexed. git is not asked: it would run its filters."""
    files, written = [], []
    for path, before in log.committed.items():
        after = index.data(path)
        if before == after:
            continue
        with suppress(MemlensError, OSError):
            file = index.workspace.resolve(path)
            if after is not None or not os.path.lexists(file):  # else it is only unreadable
                nearest = next(place for place in (file, *file.parents) if place.exists())
                written.append(nearest.stat().st_mtime)
                files.append(FileVersions(path, before, after))
    if files:
        at = datetime.datetime.fromtimestamp(max(written)).astimezone().isoformat("T", "seconds")
        yield Revision(f"w{folder.head[:7]}", at, "uncommitted", 0, tuple(files))


def _commits(output: bytes, named: Callable[[bytes], str | None]) -> Iterator[_Commit]:
    pieces = _COMMIT.split(output)[1:]
    for name, at, author, raw in zip(*(pieces[n::4] for n in range(4)), strict=True):
        files = [
            (path, _blob(old_mode, old), _blob(new_mode, new))
            for old_mode, new_mode, old, new, raw_path in _RAW.findall(raw)
            if (path := named(raw_path))
        ]
        with suppress(ValueError):  # a date that no calendar has
            when = datetime.datetime.fromisoformat(at.decode()).isoformat()
            yield _Commit(name[:_ID].decode(), when, author.decode(errors="replace"), files)


def _blob(mode: bytes, name: bytes) -> bytes | None:
    """None for a link or a submodule, as for no file at all."""
    return name if mode.startswith(b"100") else None
