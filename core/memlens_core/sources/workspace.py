"""Which files are memory."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from memlens_core.model import Finding, MemlensError, Span, fault
from memlens_core.settings import Settings
from memlens_core.sources.globs import glob_matcher
from memlens_core.sources.rule_files import patterns_at_top

ENTITY_GRAPH = "entity-graph.json"
_MARKDOWN = ("**/*.md", "**/*.markdown")
_AGENT_MEMORY = ("*.md", "memory/**/*.md", "skills/**/SKILL.md", "**/*.ctxfst.md")
_CONVENTIONS = ("memory-bank/**/*.md", ".memsearch/memory/**/*.md")
"""Kept by Cline and by memsearch, beside any host."""
_GRAPHS = (ENTITY_GRAPH, f"memory/**/{ENTITY_GRAPH}")
_VENDORED = {"node_modules", "vendor", "venv", "site-packages", "third_party", "__pycache__"}


@dataclass(frozen=True, slots=True)
class Root:
    """More memory, added by a host. Its files appear as `@name/path`."""

    name: str
    path: Path
    patterns: tuple[str, ...] = _MARKDOWN


@dataclass(slots=True)
class Listing:
    files: dict[str, str] = field(default_factory=dict)
    """From a memory path to the file on disk."""
    faults: list[Finding] = field(default_factory=list)


def holds_memory(folder: Path) -> bool:
    try:
        return any(name.lower() in ("memory.md", "memory") for name in _names(folder))
    except OSError:
        return False


def _names(folder: Path) -> list[str]:
    return [entry.name for entry in folder.iterdir()]


class Workspace:
    def __init__(
        self, root: Path, settings: Settings, host_roots: Callable[[], Iterable[Root]] = tuple
    ) -> None:
        """A host's root with an empty name says which of the workspace's own files are memory."""
        self.root = root
        self.settings = settings
        self._host_roots = host_roots

    def roots(self) -> list[Root]:
        roots = list(self._host_roots())
        default = _AGENT_MEMORY if holds_memory(self.root) else _MARKDOWN
        own = tuple(p for root in roots if not root.name for p in root.patterns) or default
        named = [root for root in roots if root.name]
        own += _CONVENTIONS + patterns_at_top(self.root)
        own += _GRAPHS if default is _AGENT_MEMORY else (f"**/{ENTITY_GRAPH}",)
        return [Root("", self.root, own + self.settings.include), *named]

    def listing(self) -> Listing:
        roots = self.roots()
        listing = Listing()
        seen: set[str] = set()
        for root in roots:
            # A file's own name wins over any link to it.
            for _, name, real in sorted(self._walk(root, roots, listing.faults)):
                if real not in seen:
                    seen.add(real)
                    listing.files[name] = real
        return listing

    def would_list(self, path: str) -> bool:
        """Whether a new file at this path would be memory."""
        own, *named = self.roots()
        root = next((root for root in named if path.startswith(f"@{root.name}/")), own)
        patterns, path = root.patterns, path.removeprefix(f"@{root.name}/")
        folders = [str(folder) for folder in PurePosixPath(path).parents][:-1]
        wanted = glob_matcher(patterns)(path) and not glob_matcher(self.settings.exclude)(path)
        return bool(wanted) and all(_enters(folder, patterns) for folder in folders)

    def resolve(self, path: str) -> Path:
        """The real file behind a memory path, which must lie within the roots."""
        roots = self.roots()
        base, rest = self.root, path
        for root in roots[1:]:
            if path.startswith(f"@{root.name}/"):
                base, rest = root.path, path.removeprefix(f"@{root.name}/")
        real = os.path.realpath(base / rest)
        if not _within(real, roots):
            raise MemlensError("setup.outside", path=path)
        return Path(real)

    def name_of(self, path: str) -> str:
        """The memory path for what a user typed, which may be absolute, or relative to here."""
        files = self.listing().files
        if path in files:
            return path
        names = {file: name for name, file in files.items()}
        for base in self.root, Path.cwd(), self.root / "memory":
            if name := names.get(os.path.realpath(base / Path(path).expanduser())):
                return name
        self.resolve(path)
        return path

    def _walk(
        self, root: Root, roots: Sequence[Root], faults: list[Finding]
    ) -> Iterator[tuple[bool, str, str]]:
        """Whether a link led there, the memory path and the real path, for each file."""
        wanted, excluded = glob_matcher(root.patterns), glob_matcher(self.settings.exclude)
        prefix = f"@{root.name}/" if root.name else ""
        pending = [("", os.path.realpath(root.path), False)]
        visited = {pending[0][1]}
        while pending:
            folder, real_folder, linked = pending.pop()
            try:
                entries = sorted(os.scandir(real_folder), key=lambda entry: entry.name)
            except OSError as error:
                if root.name and isinstance(error, FileNotFoundError):
                    continue  # the agent has yet to make it
                at = Span.at(prefix + (folder or "."), 1)
                faults.append(fault(at, "error", "read.unreadable", cause=error.strerror))
                continue
            for entry in entries:
                name = folder + entry.name
                link = entry.is_symlink()
                real = os.path.realpath(entry.path) if link else entry.path
                is_folder = os.path.isdir(real) if link else entry.is_dir()  # noqa: PTH112
                relevant = _enters(name, root.patterns) if is_folder else wanted(name)
                if not relevant or excluded(name) or entry.name.startswith(("._", ".#")):
                    continue
                if not name.isascii() and re.search("[\ud800-\udfff]", name):
                    at = Span.at(prefix + name.encode(errors="replace").decode(), 1)
                    faults.append(fault(at, "warning", "read.bad_name"))
                elif link and not _within(real, roots):
                    if not is_folder or name.lower().startswith(("memory", "skills")):
                        faults.append(fault(Span.at(prefix + name, 1), "warning", "read.outside"))
                elif not is_folder:
                    yield linked or link, prefix + name, real
                elif not link or real not in visited:
                    visited.add(real)
                    pending.append((name + "/", real, linked or link))


def _within(real: str, roots: Sequence[Root]) -> bool:
    """Anywhere in the workspace; in a named root, which may be all of `~`, only its own files."""
    for root in roots:
        base = os.path.realpath(root.path)
        if Path(real).is_relative_to(base):
            relative = Path(real).relative_to(base).as_posix()
            if not root.name or glob_matcher(root.patterns)(relative):
                return True
    return False


def _enters(folder: str, patterns: tuple[str, ...]) -> bool:
    """Hidden and vendored folders are entered only where a pattern spells them out."""
    parts = folder.lower().split("/")
    if parts[-2:] == [".claude", "worktrees"]:  # copies of the whole project
        return False
    skipped = parts[-1].startswith(".") or parts[-1] in _VENDORED
    for pattern in patterns:
        steps = pattern.lower().removeprefix("./").rstrip("/").split("/")
        for part, step in zip(parts, steps, strict=False):
            if step == "**":
                if not skipped or parts[-1] in steps:
                    return True
                break
            if not glob_matcher((step,))(part):
                break
        else:
            if not skipped or parts[-1] in steps:
                return True
    return False
