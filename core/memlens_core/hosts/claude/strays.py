"""Memory that Claude Code has filed where the wrong sessions get it, or none."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from memlens_core.hosts.claude.discovery import Layout, slug
from memlens_core.hosts.claude.sessions import began_in, filed_in, namesake
from memlens_core.hosts.loading import top_of
from memlens_core.hosts.places import is_file, is_folder, names_in, repository, text_of
from memlens_core.index import Index
from memlens_core.model import Finding, Message, Span, finding_id
from memlens_core.sources.front_matter import front_matter_length
from memlens_core.sources.rule_files import subagent_store
from memlens_core.text import split_lines


def findings(index: Index, layout: Layout, listed_in: str | None) -> Iterator[Finding]:
    """`listed_in` is the memory path of auto memory's MEMORY.md, which need not exist."""
    yield from _split_stores(index)
    user, project, memory = layout
    if not (user and project and memory and listed_in):
        return
    at = top_of(index, listed_in)
    for folder, was in _left_behind(user / "projects", repository(project)):
        if missing := not_brought(index, folder, to := posixpath.dirname(listed_in)):
            message = Message("host.stranded", was=was, folder=folder, to=to, count=len(missing))
            yield Finding(finding_id("orphan", str(folder)), "orphan", "warning", message, (at,))
    others = {namesake(file, project) for file in filed_in(memory.parent)}
    for other in sorted(other for other in others if other and is_folder(other)):
        message = Message("host.shared_folder", other=other)
        yield Finding(finding_id("invalid", str(other)), "invalid", "warning", message, (at,))


def not_brought(index: Index, old: Path, to: str) -> dict[str, list[str]]:
    """For each memory path, the lines of the old folder's file that it lacks."""
    missing = {}
    for name in (name for name in names_in(old) if name.endswith(".md")):
        path, lines = posixpath.join(to, name), split_lines(text_of(old / name).rstrip())
        if held := {line.strip() for line in split_lines(index.text(path))} - {""}:
            body = lines[front_matter_length(lines) :]
            lines = [line for line in body if line.strip() and line.strip() not in held]
        if any(lines):
            missing[path] = lines
    return missing


def _left_behind(projects: Path, project: Path) -> Iterator[tuple[Path, Path]]:
    """The memory of each folder that had the project's name and is gone, and where that was."""
    ending = slug(Path(f"/{project.name}"))
    for name in names_in(projects):
        if name.endswith(ending) and name != slug(project):
            starts = set(filter(None, map(began_in, filed_in(projects / name))))
            if not any(map(os.path.lexists, starts)):
                named = [start for start in sorted(starts) if start.name == project.name]
                yield from ((projects / name / "memory", start) for start in named[:1])


def _split_stores(index: Index) -> Iterator[Finding]:
    """A subagent keeps its memory in whichever folder Claude Code was started in."""
    root, stores = index.workspace.root, defaultdict[str, dict[str, str]](dict)
    for path in sorted(index.paths(), key=lambda path: not path.endswith("/MEMORY.md")):
        if (
            (store := subagent_store(path))
            and not path.startswith("@")
            and index.text(path).strip()
        ):
            stores[store[1]].setdefault(store[0], path)
    for name, firsts in stores.items():
        for folder, path in firsts.items():
            own = (root / folder / sign for sign in (".git", ".claude/agents"))
            defined = "" in firsts or is_file(root / f".claude/agents/{name}.md")
            if folder and defined and not any(map(os.path.lexists, own)):
                message = Message("host.split_store", name=name, folder=folder)
                places = tuple(Span.at(own, 1) for own in (path, firsts.get("")) if own)
                yield Finding(
                    finding_id("orphan", folder, name), "orphan", "warning", message, places
                )
