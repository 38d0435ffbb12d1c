"""Gemini CLI: GEMINI.md files with their imports, and a private memory for each project."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from memlens_core.hosts.base import Status
from memlens_core.hosts.config import names_at, read_config, value_at
from memlens_core.hosts.declared.profile import Memory, Notes, Profile, Standing
from memlens_core.hosts.places import (
    checkout,
    down_to,
    expanded,
    is_file,
    is_folder,
    real,
    start_of,
)

_NAME = "GEMINI.md"
_HOPS = 5
_IMPORT = re.compile(r"(?<!\S)@([A-Za-z./][^\s\0]*)")
_CODE = re.compile(r"(`+).*?\1", re.S)


def _home() -> Path:
    return real(expanded(os.environ.get("GEMINI_CLI_HOME") or "~") / ".gemini")


def _private() -> dict[Path, Path]:
    """The memory folder of each project that has one."""
    projects = value_at(read_config(_home() / "projects.json"), dict, "projects") or {}
    folders = {Path(path): _home() / f"tmp/{name}/memory" for path, name in projects.items()}
    return {project: real(folder) for project, folder in folders.items() if is_folder(folder)}


def _workspaces(status: Status) -> list[Path]:
    if not status.look("gemini", _home()):
        return []
    kept = (project for project, at in _private().items() if is_file(at / "MEMORY.md"))
    return [*([_home()] if is_file(_home() / _NAME) else []), *filter(is_folder, kept)]


def _stated_names(settings: Path) -> list[str] | None:
    return names_at(read_config(settings / "settings.json", ".json5"), "context", "fileName")


def _resembles(folder: Path) -> bool:
    stated = _stated_names(folder / ".gemini")
    named = any(is_file(folder / name) for name in (_NAME, *(stated or ())))
    return named or (folder.name == "memory" and folder.parent.parent == _home() / "tmp")


def _with_imports(file: Path, top: Path, depth: int, seen: set[Path]) -> Iterator[Standing]:
    if real(file) in seen:
        return
    seen.add(real(file))
    yield Standing(file)
    for target in _IMPORT.findall(_CODE.sub(" ", start_of(file))) if depth < _HOPS else ():
        if is_file(imported := real(file.parent / target)) and imported.is_relative_to(top):
            yield from _with_imports(imported, top, depth + 1, seen)


def _memory(root: Path) -> Memory:
    private = _private()
    project, memory = None if root == _home() else root, private.get(root)
    if root.parent.parent == _home() / "tmp":
        project, memory = next((at for at in private if private[at] == root), None), root
    configs = [*([project / ".gemini"] if project else []), _home()]
    stated = map(_stated_names, configs)
    names = dict.fromkeys((*next(filter(None, stated), []), _NAME))
    folders = [_home(), *(down_to(project, checkout(project)) if project else ())]
    files = [folder / name for folder in folders for name in names]
    notes = [Notes("", root, tuple(f"**/{name}" for name in names))] if root == project else []
    if memory:
        files.append(memory / ("MEMORY.md" if is_file(memory / "MEMORY.md") else _NAME))
        notes.append(Notes("memory", memory))
    seen: set[Path] = set()
    loaded = [
        standing
        for file in files
        for standing in _with_imports(file, checkout(file.parent) or file.parent, 0, seen)
    ]
    return Memory(loaded, notes, project and (checkout(project) or project))


PROFILE = Profile("gemini", "Gemini CLI", _workspaces, _resembles, _memory, assistant=False)
