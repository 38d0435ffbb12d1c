"""Give the files that a host reads their memory paths, and the roots that hold them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from memlens_core.model import MemlensError
from memlens_core.settings import Settings
from memlens_core.sources.decoding import decode, read_bytes
from memlens_core.sources.workspace import Root, Workspace

_START_BYTES = 200_000


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def expanded(text: str) -> Path:
    return real(Path(os.path.expanduser(text.replace("\0", ""))))  # noqa: PTH111


def names_in(folder: Path) -> list[str]:
    """Sorted; none if the folder is missing or closed to us."""
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208
    except (OSError, ValueError):
        return []


def is_file(path: Path) -> bool:
    """Unlike Path.is_file, never raises, whatever a memory file or a config has named."""
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def start_of(file: Path) -> str:
    """Enough to recognise a file by."""
    if not is_file(file):
        return ""
    try:
        with file.open("rb") as stream:
            return stream.read(_START_BYTES).decode("utf-8", "replace")
    except OSError:
        return ""


def text_of(file: Path) -> str:
    """Before there is an index, which reports a file that cannot be read."""
    try:
        return decode(read_bytes(file))
    except MemlensError:
        return ""


def may_read(workspace: Path, file: Path) -> bool:
    """A stranger's instructions must not get a private key into the index. `file` is real."""
    return file.is_relative_to(workspace) or file.suffix.lower() in (".md", ".markdown")


def checkout(folder: Path, markers: Sequence[str] = (".git",)) -> Path | None:
    """The top of the work tree that holds the folder."""
    upward = (folder, *folder.parents)
    return next((at for at in upward if any(os.path.lexists(at / name) for name in markers)), None)


def repository(folder: Path) -> Path:
    """The main checkout, which all its worktrees share; the folder itself outside of git."""
    top = checkout(folder) or folder
    main = re.match(r"gitdir: ([^\0]+)[/\\]\.git[/\\]worktrees", start_of(top / ".git"))
    return real(top / main[1]) if main else top


def down_to(folder: Path, top: Path | None) -> list[Path]:
    """Each folder from `top` down to this one."""
    return [at for at in (*reversed(folder.parents), folder) if at.is_relative_to(top or folder)]


def default_patterns(workspace: Path) -> tuple[str, ...]:
    """What would be memory there with no host."""
    return Workspace(workspace, Settings()).roots()[0].patterns


class Roots:
    """Each root holds only the patterns that were added to it."""

    def __init__(self, workspace: Path) -> None:
        self._roots = {workspace: Root("", workspace, ())}

    def add(self, folder: Path, *patterns: str, name: str = "") -> None:
        """`folder` is a real path. It joins the first root that it lies within, if any."""
        root = self._holding(folder) or Root(self._unused(name or folder.name), folder, ())
        below = folder.relative_to(root.path)
        added = (*root.patterns, *((below / pattern).as_posix() for pattern in patterns))
        self._roots[root.path] = Root(root.name, root.path, tuple(dict.fromkeys(added)))

    def name_of(self, file: Path) -> str | None:
        if not (root := self._holding(file)):
            return None
        return (root.name and f"@{root.name}/") + file.relative_to(root.path).as_posix()

    def file_of(self, name: str) -> Path:
        own, *named = self._roots.values()
        root = next((root for root in named if name.startswith(f"@{root.name}/")), own)
        return root.path / (name.partition("/")[2] if root.name else name)

    def listed(self) -> list[Root]:
        return [root for root in self._roots.values() if root.patterns]

    def _holding(self, path: Path) -> Root | None:
        return next((root for root in self._roots.values() if path.is_relative_to(root.path)), None)

    def _unused(self, wanted: str) -> str:
        taken = {root.name for root in self._roots.values()}
        name = wanted = wanted.lstrip(".") or "root"
        number = 1
        while name in taken:
            number += 1
            name = f"{wanted}-{number}"
        return name
