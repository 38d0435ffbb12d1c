"""The instruction files that coding agents keep in a project, and who loads each."""

import os
import re
from pathlib import Path

from memlens_core.sources.front_matter import front_matter_length
from memlens_core.sources.globs import alternatives, glob_matcher
from memlens_core.text import split_lines

_READERS = {
    "**/CLAUDE.md": ("Claude Code",),
    "CLAUDE.local.md": ("Claude Code",),
    "**/.claude/rules/**/*.md": ("Claude Code",),
    "**/AGENTS.md": ("Codex", "Cursor", "Copilot", "Cline", "Windsurf"),
    "**/AGENTS.override.md": ("Codex",),
    "**/GEMINI.md": ("Gemini CLI",),
    ".cursorrules": ("Cursor", "Cline"),
    "**/.cursor/rules/**/*.mdc": ("Cursor",),
    ".github/copilot-instructions.md": ("Copilot",),
    ".github/instructions/**/*.instructions.md": ("Copilot",),
    ".clinerules": ("Cline",),
    ".clinerules/*.md": ("Cline",),
    ".cline/rules/*.md": ("Cline",),
    ".windsurfrules": ("Windsurf", "Cline"),
    ".windsurf/rules/*.md": ("Windsurf",),
}
_ALL = (*_READERS, "**/.claude/agent-memory/*/*.md", "**/.claude/agent-memory-local/*/*.md")
IN_DEPTH = tuple(pattern for pattern in _ALL if pattern.startswith("**/"))
"""Only a project is searched for these below its top."""
_SUBAGENT = re.compile(r"(.*?)/?(?:\.claude|@claude)/agent-memory(?:-local)?/([^/]+)/.+")
_SCOPE = re.compile(r"(paths|globs|applyTo):(.*)")
_GLOB = re.compile(r"(?:\{[^{}]*\}|[^,{}])+")


def patterns_at_top(folder: Path) -> tuple[str, ...]:
    """Those that are memory in any workspace. `.clinerules` is a file or a folder."""
    names = (pattern.removeprefix("**/") for pattern in _ALL)
    return tuple(name for name in names if not os.path.isdir(folder / name))  # noqa: PTH112


def readers(path: str) -> tuple[str, ...]:
    """The agents that load a file of this name, always or at times."""
    if store := subagent_store(path):
        return (f"Claude Code · {store[1]}",)
    own = path.removeprefix("@project/")
    known = (agents for pattern, agents in _READERS.items() if glob_matcher((pattern,))(own))
    return () if own.startswith("@") else next(known, ())


def home_of(path: str) -> str:
    """The folder that a file of instructions is for, with its slash."""
    return re.split(r"(?<![^/])\.[a-z]+/|[^/]*$", path, maxsplit=1)[0]


def subagent_store(path: str) -> tuple[str, str] | None:
    """The folder that Claude Code was started in, and the subagent's name."""
    found = _SUBAGENT.fullmatch(path)
    return (found[1], found[2]) if found else None


def scope(text: str) -> tuple[int, str, list[str]] | None:
    """The line, key and globs that tie a rule to some files.

    They are read as written, as the agents do: a bare glob is not YAML.
    """
    lines = split_lines(text)
    front = lines[: front_matter_length(lines)]
    for number, line in sorted(enumerate(front, 1), key=lambda own: own[1][:6] != "paths:"):
        if key := _SCOPE.match(line):
            values = [key[2]]
            for item in front[number:-1]:
                if re.match(r"\w", item):
                    break
                values.append(item.strip().removeprefix("- "))
            listed = (re.sub(r"(?:^|\s)#.*", "", value).strip() for value in values)
            parts = (part for value in listed for part in _GLOB.findall(value.strip("[]")))
            globs = filter(None, (part.strip(" \"'") for part in parts))
            return number, key[1], [one for glob in globs for one in alternatives(glob)]
    return None
