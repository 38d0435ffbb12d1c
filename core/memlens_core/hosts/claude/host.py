"""A Claude Code project, its auto memory folder, or a copy of such a folder."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from memlens_core.hosts.base import Host, Status
from memlens_core.hosts.claude import auto_memory, strays
from memlens_core.hosts.claude.discovery import Layout, is_instructed
from memlens_core.hosts.claude.instructions import Instructions, gather, starting_points
from memlens_core.hosts.claude.settings import memory_is_on
from memlens_core.hosts.loading import truncations
from memlens_core.hosts.places import (
    Roots,
    checkout,
    default_patterns,
    is_file,
    is_folder,
    real,
    text_of,
)
from memlens_core.index import Index
from memlens_core.model import (
    Finding,
    LoadedFile,
    Message,
    PromptLine,
    Severity,
    Span,
    finding_id,
)
from memlens_core.sources.rule_files import IN_DEPTH, readers, subagent_store
from memlens_core.sources.workspace import Root, holds_memory

if TYPE_CHECKING:
    from memlens_core.hosts.asking import Asker
    from memlens_core.hosts.conversations import Conversation

_PROJECT = (*IN_DEPTH, ".claude/skills/**/SKILL.md", "**/*.ctxfst.md")
_UNFOLLOWED: dict[str, tuple[str, Severity]] = {
    "missing": ("dangling", "warning"),
    "unread": ("dangling", "warning"),
    "not_text": ("dangling", "warning"),
    "unapproved": ("invalid", "hint"),
    "too_deep": ("truncated", "warning"),
    "outside": ("invalid", "hint"),
}


class ClaudeCode(Host):
    name = "claude-code"
    label = "Claude Code"
    searches = False

    def __init__(self, root: Path, layout: Layout) -> None:
        self._root = root
        self._layout = layout
        self.converses = self.can_be_asked = bool(layout.user)
        project = layout.project
        # What a subfolder inherits speaks of the whole repository.
        self.project = project and (
            project if is_instructed(project) else checkout(project) or project
        )
        self._roots = Roots(root)

    def roots(self) -> list[Root]:
        """Imports change with the files, so they are followed afresh for each sync."""
        root, (user, project, memory) = self._root, self._layout
        found = gather(root, self._layout, text_of)
        files = [*found.loaded, *found.conditional]
        roots = Roots(root)
        if memory:
            roots.add(memory, "**/*.md", name="memory")
        if user and any(file.is_relative_to(user) for file in files):
            roots.add(user, name="claude")
        if user and is_folder(user / "agent-memory"):
            roots.add(user, "agent-memory/*/*.md", name="claude")
        # Shallow folders last, so that each file's root is as narrow as it can be.
        for file in sorted(files, key=lambda file: -len(file.parts)):
            roots.add(file.parent, file.name, name="project" if file.parent == project else "")
        if root in (user, real(Path.home())):  # far too much lies below these to look through
            roots.add(root, "CLAUDE.md")
        else:
            # A project's other Markdown is not memory, but a folder of notes stays what it was.
            checked_in = memory == root / ".claude/memory"
            instructed = is_instructed(root) or is_file(root / "AGENTS.md") or checked_in
            if holds_memory(root) or not instructed:
                roots.add(root, *default_patterns(root))
            if root == project:
                roots.add(root, *_PROJECT)
        self._roots = roots
        return roots.listed()

    def status(self) -> Status:
        status = super().status()
        status.summary = Message("host.claude" if self._layout.user else "host.claude_copy")
        for path in starting_points(self._layout):
            status.look("instructions", path)
        if self._layout.memory:
            status.look("auto_memory", self._layout.memory)
        return status

    def always_loaded(self, index: Index) -> tuple[LoadedFile, ...]:
        return index.derived((self, "loaded"), lambda: self._load(index))

    def findings(self, index: Index) -> list[Finding]:
        found = index.derived((self, "findings"), lambda: self._find(index))
        stores = (p for p in index.paths() if subagent_store(p) and p.endswith("/MEMORY.md"))
        lists = [auto_memory.load(own) for path in stores if (own := index.document(path))]
        cut = truncations([*self.always_loaded(index), *lists])
        return [*cut, *found, *strays.findings(index, self._layout, self._index_path())]

    def notebook(self, index: Index, *, shared: bool = False) -> str:
        """What is private stays out of CLAUDE.md, which may be checked in."""
        path, in_project = self._index_path(), self._root == self._layout.project
        is_full = any(file.path == path and file.cut for file in self.always_loaded(index))
        if path and not (shared or is_full):
            return path
        if in_project and not shared and is_instructed(self._root):
            return "CLAUDE.local.md"
        return super().notebook(index, shared=shared)

    def conversations(self) -> Iterable["Conversation"]:
        from memlens_core.hosts.claude.conversations import conversations

        return conversations(self._layout) if self._layout.user else super().conversations()

    def asker(self) -> "Asker":
        from memlens_core.hosts.claude.asking import asker

        return asker(self._layout)

    def _name(self, index: Index, file: Path) -> str:
        """A file outside that the workspace links to is indexed under the link's name."""
        name = self._roots.name_of(file) or ""
        if index.document(name):
            return name
        links = (start for start in starting_points(self._layout) if real(start) == file)
        return self._roots.name_of(next(links, file)) or name

    def _instructions(self, index: Index) -> Instructions:
        def read(file: Path) -> str:
            document = index.document(self._name(index, file))
            return document.text if document else ""

        def follow() -> Instructions:
            self.roots()
            return gather(self._root, self._layout, read)

        return index.derived((self, "instructions"), follow)

    def _index_path(self) -> str | None:
        """The memory path of MEMORY.md, unless auto memory is switched off."""
        user, project, memory = self._layout
        if user and not memory_is_on(user, project):
            return None
        return self._roots.name_of(memory / "MEMORY.md") if memory else None

    def _load(self, index: Index) -> tuple[LoadedFile, ...]:
        files: dict[str, LoadedFile] = {}
        for file, lines in self._instructions(index).loaded.items():
            if lines:
                path = self._name(index, file)
                loaded = tuple(PromptLine(text, Span.at(path, number)) for number, text in lines)
                files[path] = LoadedFile(path, loaded, len("\n".join(text for _, text in lines)))
        if document := index.document(self._index_path() or ""):
            files.setdefault(document.path, auto_memory.load(document))  # imported, it loads whole
        return tuple(files.values())

    def _find(self, index: Index) -> list[Finding]:
        instructions = self._instructions(index)
        findings = []
        for entry in instructions.unfollowed:
            at = Span.at(self._name(index, entry.file), entry.line)
            kind, severity = _UNFOLLOWED[entry.reason]
            message = Message(f"host.import_{entry.reason}", target=entry.target)
            identity = finding_id(kind, at.path, entry.target)
            findings.append(Finding(identity, kind, severity, message, (at,)))
        if path := self._index_path():
            folder = path.removesuffix("MEMORY.md")
            files = (*instructions.loaded, *instructions.conditional)
            instructing = {self._name(index, file) for file in files} - {path}
            topics = {
                name: document
                for name, document in index.documents().items()
                if name.startswith(folder) and (folder or not name.startswith("@"))
                if name not in instructing and document.format != "skill" and not readers(name)
            }
            findings += auto_memory.unlinked(topics, path)
        return findings
