"""Those of Claude Code's settings that decide what it loads."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from memlens_core.hosts.config import read_config, value_at
from memlens_core.hosts.places import expanded, repository

_YES, _NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off")
_GLOB = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
AGENTS_PLUGIN = "agents-md@builtin"
_CHECKED_IN = ".claude/settings.json"


def user_folder() -> Path:
    return expanded(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude")


def memory_is_on(user: Path, project: Path | None) -> bool:
    switch = os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "").strip().lower()
    if switch in _YES + _NO:
        return switch in _NO
    stated = _stated(user, project, "autoMemoryEnabled", bool)
    return next(iter(stated.values()), True)


def stated_memory(user: Path, project: Path | None) -> Path | None:
    """Checked-in settings may be a stranger's: until trusted, they cannot point outside."""
    for file, text in _stated(user, project, "autoMemoryDirectory", str).items():
        if not text.startswith("~") and not Path(text).is_absolute():
            continue
        folder = expanded(text)
        if not project or file != project / _CHECKED_IN or folder.is_relative_to(project):
            return folder
        if _agreed(user, project, "hasTrustDialogAccepted"):
            return folder
    return None


def plugin_options(user: Path) -> dict[str, Any]:
    """Of the built-in plugin that loads AGENTS.md. Only the user's own settings count."""
    plugin = value_at(read_config(user / "settings.json"), dict, "pluginConfigs", AGENTS_PLUGIN)
    return value_at(plugin, dict, "options") or {}


def may_import_from_outside(user: Path, project: Path) -> bool:
    return _agreed(user, project, "hasClaudeMdExternalIncludesApproved")


def exclusions(user: Path, project: Path | None) -> Callable[[Path], bool]:
    """`claudeMdExcludes`: globs for the whole absolute path, from every settings file."""
    lists = _stated(user, project, "claudeMdExcludes", list).values()
    globs = (glob for listed in lists for glob in listed if isinstance(glob, str))
    pattern = re.compile("|".join(map(_as_regex, globs)) or "(?!)")
    return lambda file: bool(pattern.fullmatch(file.as_posix()))


def _as_regex(glob: str) -> str:
    def translate(part: str) -> str:
        if part.startswith("{") and part.endswith("}") and "," in part:
            return f"(?:{'|'.join(map(_as_regex, part[1:-1].split(',')))})"
        return _GLOB.get(part) or re.escape(part)

    return "".join(map(translate, re.split(r"(\*\*/?|[*?]|\{[^{}]*\})", glob)))


def _stated(user: Path, project: Path | None, key: str, kind: type) -> dict[Path, Any]:
    """By the file that states it, the one that wins first."""
    files = [user / "settings.json"]
    if project:
        local = (
            folder / ".claude/settings.local.json" for folder in (repository(project), project)
        )
        files = [*local, project / _CHECKED_IN, *files]
    values = {file: value_at(read_config(file), kind, key) for file in files}
    return {file: value for file, value in values.items() if value is not None}


def _agreed(user: Path, project: Path, key: str) -> bool:
    """The user's answers are kept for a whole repository."""
    folder = user if os.environ.get("CLAUDE_CONFIG_DIR") else expanded("~")
    state = read_config(folder / ".claude.json")
    return bool(value_at(state, bool, "projects", repository(project).as_posix(), key))
