"""Find Claude Code's memory: where it keeps a project's, and whose a memory folder is."""

import os
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from memlens_core.hosts.base import Status
from memlens_core.hosts.claude.settings import stated_memory, user_folder
from memlens_core.hosts.places import (
    expanded,
    is_file,
    is_folder,
    names_in,
    real,
    repository,
    start_of,
)
from memlens_core.sources.workspace import holds_memory

__all__ = ["Layout", "is_instructed", "layout_of", "slug", "user_folder", "workspaces"]

_PROJECT_FILES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
_SIGNS = {"CLAUDE.md", "CLAUDE.local.md", ".claude"}
_SLUG_LENGTH = 200
_FOLDER_NAME = "CLAUDE_CODE_PROJECT_DIR_NAME"


class Layout(NamedTuple):
    """Real paths. A copy of a memory folder has neither a user's folder nor a project."""

    user: Path | None
    project: Path | None
    memory: Path | None


def is_instructed(folder: Path) -> bool:
    return any(is_file(folder / name) for name in _PROJECT_FILES)


def slug(project: Path) -> str:
    """The name of a project's folder among Claude Code's. A long one ends in a hash."""
    name = _slug(str(project))
    if len(name) <= _SLUG_LENGTH:
        return name
    number = 0
    for (unit,) in struct.iter_unpack("<H", str(project).encode("utf-16-le", "surrogatepass")):
        number = (number * 31 + unit) % 2**32
    number, digits = min(number, 2**32 - number), ""
    while number or not digits:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{name[:_SLUG_LENGTH]}-{digits}"


def layout_of(root: Path, *, insist: bool = False) -> Layout | None:
    user = user_folder()
    names = names_in(root)
    memory: Path | None
    for memory in root, root / "memory":
        if memory.name == "memory" and memory.parent.parent == user / "projects":
            return Layout(user, _project_named(memory.parent.name), memory)
    if root in (user, shared := _stated_memory(user, None)):
        return Layout(user, None, shared)
    if _SIGNS.intersection(names):
        memory = _memory_of(user, root)
        checked_in = (root / ".claude/memory", root, root / "memory")
        if not memory or not is_folder(memory):
            memory = next(filter(_is_index, map(real, checked_in)), memory)
        return Layout(user, root, memory)
    for memory in root, root / "memory":
        if _is_index(memory) or (insist and is_file(memory / "MEMORY.md")):
            return Layout(None, None, memory)
    remembered = "MEMORY.md" not in names and is_file(_slugged_memory(user, root) / "MEMORY.md")
    if insist or remembered or _lies_in_a_project(user, root):
        return Layout(user, root, _memory_of(user, root))
    return None


def _lies_in_a_project(user: Path, folder: Path) -> bool:
    """A CLAUDE.md in the home folder does not make a project of all that lies below it."""
    if holds_memory(folder):
        return False
    home = expanded("~")
    above = (at for at in folder.parents if not home.is_relative_to(at))
    shared = _slugged_memory(user, repository(folder)) / "MEMORY.md"
    return any(map(is_instructed, above)) or is_file(shared)


def workspaces(status: Status) -> list[tuple[str, Path]]:
    """The projects that have auto memory, and the current folder if it is a project."""
    user = user_folder()
    found: list[Path] = []
    if status.look("claude", user):
        for name in names_in(user / "projects"):
            if _holds_markdown(memory := user / "projects" / name / "memory"):
                project = _project_named(name)
                layout = project and layout_of(project)
                opens_it = project and layout and layout.memory == real(memory)
                found.append(project if project and opens_it else real(memory))
        if (shared := _stated_memory(user, None)) and status.look("auto_memory", shared):
            found.append(shared)
    here = Path.cwd()
    if is_instructed(here):
        found.append(here)
    if not found and (is_file(user / "CLAUDE.md") or _holds_markdown(user / "rules")):
        found.append(user)
    return [
        (f"Claude Code · {path.parent.name if path.name == 'memory' else path.name}", path)
        for path in found
    ]


def _holds_markdown(folder: Path) -> bool:
    return any(name.endswith(".md") for name in names_in(folder))


def _stated_memory(user: Path, project: Path | None) -> Path | None:
    """Only once it has an index, since the setting could name any folder at all."""
    folder = stated_memory(user, project)
    return folder if folder and is_file(folder / "MEMORY.md") else None


def _slug(text: str) -> str:
    """As JavaScript counts, an astral character is two."""
    return re.sub("[^A-Za-z0-9]", lambda match: "--" if match[0] > "\uffff" else "-", text)


def _slugged_memory(user: Path, project: Path) -> Path:
    return user / "projects" / slug(project) / "memory"


def _memory_of(user: Path, project: Path) -> Path | None:
    """All the folders and worktrees of a repository share one."""
    if stated_memory(user, project):
        return _stated_memory(user, project)
    if os.environ.get("CLAUDE_CONFIG_DIR") and os.environ.get(_FOLDER_NAME):
        return real(user / "projects" / os.environ[_FOLDER_NAME] / "memory")
    places = [_slugged_memory(user, folder) for folder in (repository(project), project)]
    return real(next(filter(is_folder, places), places[0]))


def _project_named(named: str) -> Path | None:
    """The name has lost its punctuation and its Chinese, so it is matched against the disk."""

    def matches(folder: Path, rest: str) -> Iterator[Path]:
        for name in names_in(folder):
            step, child = _slug(name), folder / name
            if f"{rest}-".startswith(f"{step}-") and is_folder(child):
                yield from [child] if rest == step else matches(child, rest[len(step) + 1 :])

    top = Path(f"{named[0]}:/" if os.name == "nt" else "/")
    found = {real(path) for path in matches(top, named.removeprefix(_slug(str(top))))}
    return found.pop() if len(found) == 1 else None


def _is_index(folder: Path) -> bool:
    """Whether its MEMORY.md is there to link to the topic files beside it."""
    if not is_file(folder / "MEMORY.md") or is_folder(folder / "memory"):
        return False
    from urllib.parse import unquote

    text = start_of(folder / "MEMORY.md")
    links = re.findall(r"\]\(<?(?:\./)?([^/()<>\n]{1,200}\.md)[>#)]", text)
    topics = {name for name in names_in(folder) if name.endswith(".md")} - {"MEMORY.md"}
    linked = topics.intersection(map(unquote, links))
    entries = sum(line.strip()[:1] not in "#" for line in text.splitlines())
    return bool(linked) and (len(linked) * 2 >= len(topics) or len(links) * 2 >= entries)
