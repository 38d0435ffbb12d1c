"""CLAUDE.md files and rules, with all that they import."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from memlens_core.hosts.claude.discovery import Layout
from memlens_core.hosts.places import is_file, real
from memlens_core.sources.verbatim import fences
from memlens_core.text import split_lines

_HOPS = 5
_MARKDOWN = (".md", ".markdown")
_IMPORT = re.compile(r"(?<!\S)@((?:\\ |[^\s\\#`，。、；：！？（）「」])+)")
_INLINE = re.compile(r"``[^`]*``|`[^`]*`|<!--(?:(?!<!--).)*?-->")
# `@alice` and `@types/node` are not imports that went wrong.
_MEANT_AS_FILE = re.compile(r"^(?:~|\.\.?)/|\.(?:md|markdown|txt|json|ya?ml|toml)$", re.I)


@dataclass(frozen=True, slots=True)
class Unfollowed:
    """An import that leads nowhere. `reason` is worded by `host.import_REASON`."""

    file: Path
    line: int
    target: str
    reason: str


@dataclass(slots=True)
class Instructions:
    loaded: dict[Path, list[tuple[int, str]]] = field(default_factory=dict)
    """The numbered lines that load from each real path, in the order of loading."""
    conditional: list[Path] = field(default_factory=list)
    """Rules that load only when Claude works on the paths that they name."""
    unfollowed: list[Unfollowed] = field(default_factory=list)


def starting_points(layout: Layout) -> Iterator[Path]:
    """Whether or not they exist: the user's, those above the project, then the project's."""
    if layout.user:
        yield layout.user / "CLAUDE.md"
        yield from _rules(layout.user)
    if project := layout.project:
        for folder in reversed(project.parents):
            yield from filter(is_file, (folder / "CLAUDE.md", folder / "CLAUDE.local.md"))
        yield project / "CLAUDE.md"
        yield project / ".claude/CLAUDE.md"
        yield from _rules(project / ".claude")
        yield project / "CLAUDE.local.md"


def gather(root: Path, layout: Layout, read: Callable[[Path], str]) -> Instructions:
    """`read` gives the text of a real path."""
    found = Instructions()
    depths: dict[Path, int] = {}

    def allowed(file: Path) -> bool:
        """A stranger's CLAUDE.md must not get a private key into the index."""
        return file.is_relative_to(root) or file.suffix.lower() in _MARKDOWN

    def visit(file: Path, depth: int) -> None:
        if depths.get(file, _HOPS + 1) <= depth:
            return
        depths[file] = depth
        lines = split_lines(read(file))
        found.loaded[file], prose = _body(lines)
        for number, target in _imports(prose):
            imported = real(file.parent / os.path.expanduser(target))  # noqa: PTH111
            if not is_file(imported):
                lost = _MEANT_AS_FILE.search(target) and not os.path.lexists(imported)
                reason = "missing" if lost else ""
            elif not allowed(imported):
                reason = "outside"
            elif depth == _HOPS:
                reason = "too_deep"
            else:
                visit(imported, depth + 1)
                continue
            if reason:
                found.unfollowed.append(Unfollowed(file, number, target, reason))

    for start in filter(is_file, starting_points(layout)):
        if allowed(file := real(start)):
            if not start.name.startswith("CLAUDE.") and _is_conditional(split_lines(read(file))):
                found.conditional.append(file)
            else:
                visit(file, 0)
    found.unfollowed = [
        entry
        for entry in dict.fromkeys(found.unfollowed)
        if entry.reason != "too_deep" or depths[entry.file] == _HOPS
    ]
    return found


def _rules(folder: Path) -> list[Path]:
    walk = os.walk(folder / "rules")
    return sorted(Path(at, name) for at, _, names in walk for name in names if name.endswith(".md"))


def _front_matter(lines: list[str]) -> list[str]:
    if not lines or lines[0].rstrip() != "---":
        return []
    return next((lines[: n + 1] for n in range(1, len(lines)) if lines[n].rstrip() == "---"), [])


def _is_conditional(lines: list[str]) -> bool:
    return any(line.startswith("paths:") for line in _front_matter(lines))


def _body(lines: list[str]) -> tuple[list[tuple[int, str]], list[tuple[int, str]]]:
    """The numbered lines less front matter and comment blocks; and those less code too."""
    start = len(_front_matter(lines))
    code = {n for a, b in fences(lines, start, len(lines)).items() for n in range(a, b + 1)}
    last_close = max((n for n, line in enumerate(lines) if "-->" in line), default=-1)
    kept: list[tuple[int, str]] = []
    commented = False
    for index, line in enumerate(lines[start:], start):
        opens = index not in code and index <= last_close and line.lstrip().startswith("<!--")
        if commented or opens:
            _, closed, line = line.partition("-->")
            commented = not closed
            if not line.strip():
                continue
        kept.append((index + 1, line))
    return kept, [(number, line) for number, line in kept if number - 1 not in code]


def _imports(prose: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for number, line in prose:
        if "@" in line:
            for written in _IMPORT.findall(_INLINE.sub(" ", line.replace("\0", " "))):
                if target := written.replace("\\ ", " ").rstrip(".,;:!?)]*\"'"):
                    yield number, target
