"""Which files an agent indexes, and what memlens calls them."""

import os
from pathlib import Path

from memlens_core.hosts.openclaw.agent import Agent
from memlens_core.hosts.places import Roots, default_patterns, is_file, is_folder, real
from memlens_core.sources.globs import alternatives, glob_matcher
from memlens_core.sources.workspace import Root


class Scope:
    def __init__(self, agent: Agent) -> None:
        self._home = agent.home
        self._root = agent.workspace
        self._roots = Roots(self._root)
        self._own = agent.release.indexed
        # Outer folders first, so that a file has one name however many of them hold it.
        for path, pattern in sorted(agent.extra_paths(), key=lambda extra: len(extra[0].parts)):
            if os.path.islink(path):  # noqa: PTH114 - OpenClaw follows no links
                continue
            if is_folder(path):
                self._roots.add(real(path), *(globs := _markdown_globs(pattern)))
                if self._root.is_relative_to(real(path)):
                    self._roots.add(self._root, *(g for g in globs if g.startswith("**/")))
            elif is_file(path) and path.suffix == ".md":
                self._roots.add(real(path.parent), path.name)
        extras = self._roots.listed()
        self._is_extra = glob_matcher(
            tuple(f"@{r.name}/{p}" if r.name else p for r in extras for p in r.patterns)
        )
        if any(not root.name for root in extras):
            self._roots.add(self._root, *default_patterns(self._root))

    def roots(self) -> list[Root]:
        return self._roots.listed()

    def covers(self, name: str) -> bool:
        """Whether the agent would index the file that has this memory path. It skips links."""
        standard = name in self._own or name.startswith("memory/")
        wanted = name.endswith(".md") and (standard or bool(self._is_extra(name)))
        return wanted and real(file := self._roots.file_of(name)) == file

    def file_of(self, indexed: str) -> Path:
        """The file behind a path in the agent's index."""
        return Path(os.path.normpath(self._home / indexed))

    def name_of(self, indexed: str) -> str:
        if not indexed.startswith(("../", "/")) and indexed[1:2] != ":":
            return indexed
        return self._roots.name_of(real(self.file_of(indexed.replace("\0", "")))) or indexed


def _markdown_globs(pattern: str) -> list[str]:
    """OpenClaw's glob as ours, which have no braces, and kept to Markdown."""
    globs = alternatives(pattern.replace("\\", "/").lstrip("/") or "**")
    globs = [f"{glob}/*" if glob.endswith("**") else glob.removesuffix(".*") for glob in globs]
    return [
        f"{glob}.md" if glob.endswith("*") else glob
        for glob in globs
        if glob.endswith(("*", ".md"))
    ]
