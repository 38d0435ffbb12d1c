"""Find Claude Code's memory: where it keeps a project's, and whose a memory folder is."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from memlens_core.hosts.base import Status
from memlens_core.hosts.places import is_file, is_folder, names_in, real

PROJECT_FILES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
_SIGNS = {"CLAUDE.md", "CLAUDE.local.md", ".claude"}
_INDEX_BYTES = 200_000


class Layout(NamedTuple):
    """Real paths. A copy of a memory folder has neither a user's folder nor a project."""

    user: Path | None
    project: Path | None
    memory: Path | None


def user_folder() -> Path:
    return _expanded(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude")


def layout_of(root: Path, *, insist: bool = False) -> Layout | None:
    user = user_folder()
    names = names_in(root)
    for memory in root, root / "memory":
        if memory.name == "memory" and memory.parent.parent == user / "projects":
            return Layout(user, _project_named(memory.parent.name), memory)
    if root in (user, shared := _stated_memory(user, None)):
        return Layout(user, None, shared)
    if _SIGNS.intersection(names):
        memory = _memory_of(user, root)
        checked_in = (root / ".claude/memory", root, root / "memory")
        if not is_folder(memory):
            memory = next(filter(_is_index, map(real, checked_in)), memory)
        return Layout(user, root, memory)
    for memory in root, root / "memory":
        if _is_index(memory) or (insist and is_file(memory / "MEMORY.md")):
            return Layout(None, None, memory)
    memory = _default_memory(user, root)
    if insist or (is_file(memory / "MEMORY.md") and "MEMORY.md" not in names):
        return Layout(user, root, _memory_of(user, root))
    return None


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
    if any(is_file(here / name) for name in PROJECT_FILES):
        found.append(here)
    if not found and (is_file(user / "CLAUDE.md") or _holds_markdown(user / "rules")):
        found.append(user)
    return [
        (f"Claude Code · {path.parent.name if path.name == 'memory' else path.name}", path)
        for path in found
    ]


def setting(user: Path, project: Path | None, key: str) -> Any:
    """A project's checked-in settings are a stranger's, so only its local ones count."""
    for file in project and project / ".claude/settings.local.json", user / "settings.json":
        if file and is_file(file):
            import json

            try:
                return json.loads(file.read_text("utf-8-sig"))[key]
            except (OSError, ValueError, LookupError, TypeError, RecursionError):
                continue
    return None


def _expanded(text: str) -> Path:
    return real(Path(os.path.expanduser(text.replace("\0", ""))))  # noqa: PTH111


def _holds_markdown(folder: Path) -> bool:
    return any(name.endswith(".md") for name in names_in(folder))


def _stated_memory(user: Path, project: Path | None) -> Path | None:
    stated = setting(user, project, "autoMemoryDirectory")
    folder = _expanded(stated) if isinstance(stated, str) and stated else None
    return folder if folder and is_file(folder / "MEMORY.md") else None


def _slug(text: str) -> str:
    """As JavaScript counts, an astral character is two."""
    return re.sub("[^A-Za-z0-9]", lambda match: "--" if match[0] > "\uffff" else "-", text)


def _default_memory(user: Path, project: Path) -> Path:
    return user / "projects" / _slug(str(project)) / "memory"


def _memory_of(user: Path, project: Path) -> Path:
    """All the folders and worktrees of a repository share one."""
    places = [_default_memory(user, folder) for folder in (_repository(project), project)]
    return _stated_memory(user, project) or real(next(filter(is_folder, places), places[0]))


def _repository(folder: Path) -> Path:
    for above in folder, *folder.parents:
        if is_folder(above / ".git"):
            return above
        if is_file(above / ".git"):
            main = re.match(r"gitdir: ([^\0]+)[/\\]\.git[/\\]worktrees", _start_of(above / ".git"))
            return real(above / main[1]) if main else above
    return folder


def _project_named(slug: str) -> Path | None:
    """The name has lost its punctuation and its Chinese, so it is matched against the disk."""

    def matches(folder: Path, rest: str) -> Iterator[Path]:
        for name in names_in(folder):
            step, child = _slug(name), folder / name
            if f"{rest}-".startswith(f"{step}-") and is_folder(child):
                yield from [child] if rest == step else matches(child, rest[len(step) + 1 :])

    top = Path(f"{slug[0]}:/" if os.name == "nt" else "/")
    found = {real(path) for path in matches(top, slug.removeprefix(_slug(str(top))))}
    return found.pop() if len(found) == 1 else None


def _is_index(folder: Path) -> bool:
    """Whether its MEMORY.md is there to link to the topic files beside it."""
    if not is_file(folder / "MEMORY.md") or is_folder(folder / "memory"):
        return False
    from urllib.parse import unquote

    text = _start_of(folder / "MEMORY.md")
    links = re.findall(r"\]\(<?(?:\./)?([^/()<>\n]{1,200}\.md)[>#)]", text)
    topics = {name for name in names_in(folder) if name.endswith(".md")} - {"MEMORY.md"}
    linked = topics.intersection(map(unquote, links))
    entries = sum(line.strip()[:1] not in "#" for line in text.splitlines())
    return bool(linked) and (len(linked) * 2 >= len(topics) or len(links) * 2 >= entries)


def _start_of(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            return stream.read(_INDEX_BYTES).decode("utf-8", "replace")
    except OSError:
        return ""
