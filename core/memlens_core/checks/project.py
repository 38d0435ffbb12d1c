"""The project that a memory describes. It is only read: none of its commands is ever run."""

import os
import posixpath
import re
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from memlens_core.checks.check import Context
from memlens_core.model import Document, Span
from memlens_core.sources import git
from memlens_core.text import fold

_MOST_WALKED = 60_000
_MOST_READ = 2_000_000
_FRESH_SECONDS = 10
_MEMORY_FOLDERS = (".claude/memory", "memory-bank")
_ANOTHER = re.compile(
    r"(?<!this )(?<!the )(?<!mono)repo(?:s|sitories)?(?![a-z]| root)"
    r"|(?:other|sibling|separate|upstream) (?:project|repository)"
    r"|(?:另一个|别的|其他)(?:专案|项目|仓库)"
)
_FETCHED = {".git", "node_modules", "venv", ".venv", "site-packages", "__pycache__", ".cache"}
_BUILT = {"dist", "build", "out", "target", "obj", "gen", "generated", "vendor", "tmp", "coverage"}


class Project:
    def __init__(self, context: Context) -> None:
        self._index = context.index
        workspace = context.index.workspace.root
        self.root = context.host.project or _around(workspace)
        self.is_subject = not context.host.is_assistant
        self._listed: tuple[float, _Listing] | None = None
        self._head: str | None = None

    def refresh(self) -> None:
        """There may be new commits."""
        self._head = None

    @staticmethod
    def describes(document: Document) -> bool:
        """Skills and a user's own instructions go from project to project."""
        foreign = document.path.startswith("@") and not document.path.startswith(
            ("@memory/", "@project/")
        )
        return document.format != "skill" and not foreign

    def is_meant(self, spans: Iterable[Span]) -> bool:
        """False if a line that names it, or a title of its file, tells of another project."""
        for span in spans if self.is_subject else ():
            if document := self._index.document(span.path):
                told = (
                    p.text
                    for p in document.passages
                    if p.kind in ("heading", "field") or p.span.overlaps(span)
                )
                if _ANOTHER.search(fold(" ".join([span.path, *told]))):
                    return False
        return self.is_subject

    def has(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self.root, path))  # noqa: PTH118 - Path is slow

    def matching(self, path: str) -> list[str]:
        """The files and folders that end so, since notes often leave out the start of a path."""
        if self.has(path):
            return [path]
        named = self.named(posixpath.basename(path))
        return [found for found in named if f"/{found.lower()}".endswith(f"/{path.lower()}")]

    def named(self, name: str) -> list[str]:
        found = self._listing.by_name.get(name.lower(), ())
        return [path for path in found if self.has(path)]

    def paths(self) -> list[str]:
        return self._listing.paths

    def ending(self, suffix: str) -> list[str]:
        return self._listing.by_suffix.get(suffix, [])

    def text(self, path: str) -> str | None:
        """None for what is not a plain file of the project's own, or is too large."""
        file = Path(os.path.realpath(self.root / path))
        try:
            if (
                file.is_relative_to(self.root)
                and file.is_file()
                and file.stat().st_size < _MOST_READ
            ):
                data = file.read_bytes()
                return None if b"\0" in data else data.decode(errors="replace")
        except OSError:
            pass
        return None

    def once_had(self, path: str) -> str | None:
        """The full path of such a file that a commit removed or renamed."""
        commit = self._head = (git.head(self.root) or "") if self._head is None else self._head
        removed = _removed(self.root, commit).get(posixpath.basename(path), ()) if commit else ()
        return next((old for old in removed if f"/{old}".endswith(f"/{path}")), None)

    def renamed(self, path: str) -> str | None:
        new = git.renames(self.root).get(path)
        return new if new and self.has(new) else None

    def would_hold(self, path: str) -> bool:
        """Whether the nearest folder of the path that exists has files of that type."""
        folder, suffix = posixpath.dirname(path), posixpath.splitext(path)[1]
        while folder and not self.has(folder):
            if len(deeper := self.matching(folder)) == 1 and "/" in folder:
                folder = deeper[0]
                break
            folder = posixpath.dirname(folder)
        return bool(folder) and any(file.startswith(f"{folder}/") for file in self.ending(suffix))

    def leaves_out(self, path: str) -> bool:
        """Whether it is built, fetched or ignored, so that its absence says nothing."""
        if not self._listing.whole or not (_BUILT | _FETCHED).isdisjoint(path.split("/")[:-1]):
            return True
        asked = "check-ignore", "--no-index", "--stdin", "-z"
        return bool(
            git.repository(self.root) and git.run(self.root, *asked, stdin=os.fsencode(path))
        )

    @property
    def _listing(self) -> "_Listing":
        if self._listed is None or time.monotonic() - self._listed[0] > _FRESH_SECONDS:
            self._listed = time.monotonic(), _Listing(self.root)
        return self._listed[1]


class _Listing:
    def __init__(self, root: Path) -> None:
        self.paths = list(islice(_walk(root), _MOST_WALKED))
        self.whole = len(self.paths) < _MOST_WALKED
        self.by_name = _grouped(self.paths, lambda path: posixpath.basename(path).lower())
        self.by_suffix = _grouped(self.paths, lambda path: path[path.rfind(".") :])


def _grouped(paths: Iterable[str], key: Callable[[str], str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in paths:
        found[key(path)].append(path)
    return found


def _around(workspace: Path) -> Path:
    """A memory folder that is checked in describes the project that holds it."""
    folder = next((f for f in _MEMORY_FOLDERS if workspace.as_posix().endswith(f"/{f}")), None)
    return workspace.parents[folder.count("/")] if folder else workspace


def _walk(root: Path) -> Iterator[str]:
    """Shallow files first, so that a cloned project cannot crowd them out."""
    pending = deque([""])
    while pending:
        folder = pending.popleft()
        try:
            entries = sorted(os.scandir(root / folder), key=lambda entry: entry.name)
        except OSError:
            continue
        for entry in entries:
            if entry.name not in _FETCHED:
                yield folder + entry.name
                if entry.is_dir(follow_symlinks=False):
                    pending.append(f"{folder}{entry.name}/")


@lru_cache(maxsize=8)
def _removed(root: Path, commit: str) -> dict[str, list[str]]:
    options = "--format=", "--name-only", "--no-renames", "--diff-filter=D"
    output = git.run(root, *git.LOG, *options, commit, "--", ".") or b""
    return _grouped((os.fsdecode(p).strip("\n") for p in output.split(b"\0")), posixpath.basename)
