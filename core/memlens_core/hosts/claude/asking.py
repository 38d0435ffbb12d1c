"""Claude Code on a copy: the user's model and login, and none of their hooks, tools or servers."""

import glob
import json
import os
import re
import threading
from functools import partial
from pathlib import Path
from typing import Any

from memlens_core.hosts.asking import SECONDS, Asker, MemoryCopy
from memlens_core.hosts.claude.discovery import Layout
from memlens_core.hosts.claude.instructions import starting_points
from memlens_core.hosts.claude.settings import (
    AGENTS_PLUGIN,
    may_import_from_outside,
    plugin_options,
    user_folder,
)
from memlens_core.hosts.config import read_config, value_at
from memlens_core.hosts.places import is_file, real, repository
from memlens_core.llm import programs
from memlens_core.llm.agents import CLAUDE_CODE_ONCE, claude_result, not_a_command

_COMMAND = (
    "claude",
    *CLAUDE_CODE_ONCE,
    "--tools=Read",
    "--permission-mode=dontAsk",  # so a file outside the copy is refused
)
_OF_THE_USER = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "forceLoginMethod")
"""These run commands or choose a login, so a project has no say in them."""
_OF_ANYONE = ("model", "effortLevel", "alwaysThinkingEnabled", "language", "autoMemoryEnabled")
_APPROVED = "hasClaudeMdExternalIncludesApproved"
_IMPORT = re.compile(rb"(?<![\w@/])@((?:\\ |[^\s\\#`*])+)")
_INSTRUCTIONS = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/**")


def asker(layout: Layout) -> Asker:
    return Asker("Claude Code", _COMMAND, partial(_ask, layout))


def _ask(layout: Layout, copy: MemoryCopy, question: str, cancel: threading.Event | None) -> str:
    user = layout.user or user_folder()
    for path in (*copy.files, *starting_points(layout)):
        _put_with_imports(copy, path, set())
    config = copy.folder(user)
    folder = copy.folder(layout.project) if layout.project else copy.top
    own = _table(user / "settings.json")
    chosen = os.environ.get("CLAUDE_CONFIG_DIR", "")
    state = _table((user if chosen else Path.home()) / ".claude.json")
    (config / "settings.json").write_text(json.dumps(_settings(copy, layout, own)), "utf-8")
    approved = bool(layout.project and may_import_from_outside(user, layout.project))
    answers = {"projects": {repository(folder).as_posix(): {_APPROVED: approved}}}
    (config / ".claude.json").write_text(json.dumps(answers), "utf-8")
    variables = _keys(own, state) | {
        "CLAUDE_CONFIG_DIR": str(config),
        # The login stays where it is, and is renewed there. Empty means the usual place.
        "CLAUDE_SECURESTORAGE_CONFIG_DIR": os.environ.get(
            "CLAUDE_SECURESTORAGE_CONFIG_DIR", chosen
        ),
        "CLAUDE_CODE_TMPDIR": str(copy.top),
        "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # or an @path in the question would send that file
        "DISABLE_AUTOUPDATER": "1",
    }
    done = programs.run(_COMMAND, variables, not_a_command(question), SECONDS, cancel, folder)
    return str(claude_result(done)["result"])


def _put_with_imports(copy: MemoryCopy, path: Path, visited: set[Path]) -> None:
    """An import by its whole path would load the real file, so it is pointed at the copy."""

    def redirected(match: re.Match[bytes]) -> bytes:
        written = match[1].decode("utf-8", "replace").replace("\0", "")
        name = written.rstrip(".,;:!?)]\"'")
        expanded = Path(os.path.expanduser(name.replace("\\ ", " ")))  # noqa: PTH111
        target = Path(os.path.normpath(path.parent / expanded))
        if not is_file(target):
            return match[0]
        _put_with_imports(copy, target, visited)
        inside = Path(os.path.relpath(copy.of(target), copy.of(path.parent)))
        if inside == expanded:
            return match[0]
        return os.fsencode("@" + inside.as_posix().replace(" ", "\\ ") + written[len(name) :])

    if path not in visited and (data := copy.files.get(real(path))) is not None:
        visited.add(path)
        copy.put(path, _IMPORT.sub(redirected, data))


def _settings(copy: MemoryCopy, layout: Layout, own: dict[str, Any]) -> dict[str, Any]:
    names = ("settings.json", "settings.local.json") if layout.project else ()
    tables = [own, *(_table((layout.project or Path()) / ".claude" / name) for name in names)]
    lists = (table.get("claudeMdExcludes") for table in tables)
    excluded = [str(pattern) for found in lists if isinstance(found, list) for pattern in found]
    excluded = [copy.of(Path(p)).as_posix() if Path(p).is_absolute() else p for p in excluded]
    for folder in copy.top.parents:  # what happens to lie above the copy is no part of it
        excluded += (Path(glob.escape(str(folder)), name).as_posix() for name in _INSTRUCTIONS)
    return {
        **{key: own[key] for key in _OF_THE_USER if key in own},
        **{key: table[key] for table in tables for key in _OF_ANYONE if key in table},
        **({"autoMemoryDirectory": str(copy.folder(layout.memory))} if layout.memory else {}),
        "claudeMdExcludes": excluded,
        "pluginConfigs": {AGENTS_PLUGIN: {"options": plugin_options(layout.user or user_folder())}},
        "disableAllHooks": True,
    }


def _keys(own: dict[str, Any], state: dict[str, Any]) -> dict[str, str]:
    """They go through the environment, so that none is written into the copy."""
    key, stated = state.get("primaryApiKey"), own.get("env")
    stored = {"ANTHROPIC_API_KEY": key} if key and "ANTHROPIC_API_KEY" not in os.environ else {}
    variables = stored | (stated if isinstance(stated, dict) else {})
    return {name: str(value) for name, value in variables.items()}


def _table(file: Path) -> dict[str, Any]:
    return value_at(read_config(file), dict) or {}
