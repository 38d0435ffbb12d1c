"""CLAUDE.md files and rules, with all that they import."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from memlens_core.hosts.claude import settings
from memlens_core.hosts.claude.discovery import Layout
from memlens_core.hosts.claude.markup import Mention, Numbered, body_of
from memlens_core.hosts.places import (
    checkout,
    is_file,
    is_folder,
    may_read,
    names_in,
    real,
    repository,
)

_HOPS = 4
_AGENTS = ("AGENTS.md", ".claude/AGENTS.md")
_IMPORTED = frozenset(
    """md txt text rst org adoc asciidoc tex latex json yaml yml toml xml csv ini cfg conf config
    env properties lock log diff patch html htm css scss sass less js mjs cjs jsx ts mts cts tsx
    vue svelte astro py pyi rb go rs java kt kts scala c h cc cpp hpp cs swift php pl lua r dart
    ex exs erl clj hs elm ml sh bash zsh fish ps1 bat cmd sql graphql gql proto gradle
    cmake""".split()  # noqa: SIM905
)
"""The endings that Claude Code takes for text. A name with none passes too."""
_PATH = re.compile(r"~/|[A-Za-z0-9./_-]")
_CHINESE_STOP = re.compile("[，。、；：！？（）「」]")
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
    loaded: dict[Path, Numbered] = field(default_factory=dict)
    """The lines that load from each real path, in the order of loading."""
    conditional: list[Path] = field(default_factory=list)
    """Rules that load only when Claude works on the paths that they name."""
    unfollowed: list[Unfollowed] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Start:
    path: Path
    users: bool = False
    rules: Path | None = None
    """The real folder of rules that it was found in."""


def starting_points(layout: Layout) -> Iterator[Path]:
    """The user's, those above the project, then the project's. The chief ones even if missing."""
    for start in _starts(layout, agents=True):
        chief = start.path.name.startswith("CLAUDE.") and (
            start.users or start.path.is_relative_to(layout.project or "")
        )
        if chief or is_file(start.path):
            yield start.path


def gather(root: Path, layout: Layout, read: Callable[[Path], str]) -> Instructions:
    """`read` gives the text of a real path. AGENTS.md stands in if no CLAUDE.md has any text."""
    if not layout.user:
        return Instructions()
    found = _Gatherer(root, layout.user, layout.project, read).gather(_starts(layout, agents=False))
    starts = list(_starts(layout, agents=True))
    users = {real(start.path) for start in starts if start.users}
    own = {real(s.path) for s in starts if s.path.name.startswith("CLAUDE.") and not s.rules}
    both = settings.plugin_options(layout.user).get("instructionFiles") == "claude-md-and-agents-md"
    if not both and any(found.loaded.get(file) for file in own - users):
        return found
    return _Gatherer(root, layout.user, layout.project, read).gather(iter(starts))


def _starts(layout: Layout, *, agents: bool) -> Iterator[_Start]:
    user, project, _ = layout
    if user:
        yield _Start(user / "CLAUDE.md", users=True)
        yield from _rules(user / "rules", users=True)
    if not project:
        return
    main, tree = repository(project), checkout(project)
    for folder in (*reversed(project.parents), project):
        # A worktree within its main checkout has its own copy of all that is checked in.
        if not tree or folder.is_relative_to(tree) or not folder.is_relative_to(main):
            yield _Start(folder / "CLAUDE.md")
            yield _Start(folder / ".claude/CLAUDE.md")
            yield from _rules(folder / ".claude/rules", users=False)
            yield from (_Start(folder / name) for name in _AGENTS if agents)
        yield _Start(folder / "CLAUDE.local.md")


def _rules(top: Path, *, users: bool) -> Iterator[_Start]:
    seen: set[Path] = set()

    def below(folder: Path) -> Iterator[Path]:
        seen.add(real(folder))
        for path in (folder / name for name in names_in(folder)):
            if is_folder(path):
                yield from () if real(path) in seen else below(path)
            elif path.name.endswith(".md"):
                yield path

    return (_Start(path, users, real(top)) for path in below(top))


class _Gatherer:
    def __init__(
        self, root: Path, user: Path, project: Path | None, read: Callable[[Path], str]
    ) -> None:
        self._root, self._user, self._project, self._read = root, user, project, read
        self._excluded = settings.exclusions(user, project)
        self._found = Instructions()
        self._seen: set[Path] = set()

    def gather(self, starts: Iterator[_Start]) -> Instructions:
        for start in starts:
            if is_file(start.path) and may_read(self._root, file := real(start.path)):
                linked_rule = start.rules and not file.is_relative_to(start.rules)
                if not linked_rule or self._reaches(start, file):
                    self._visit(start.path, start, 0)
        unique = dict.fromkeys(self._found.unfollowed)
        self._found.unfollowed = [
            entry
            for entry in unique
            if _resolved(entry.file, entry.target) not in self._seen or entry.reason == "unread"
        ]
        return self._found

    def _reaches(self, start: _Start, file: Path) -> bool:
        """Beyond the folder where Claude Code runs, a project needs the user's consent."""
        if start.users or not self._project or file.is_relative_to(self._project):
            return True
        return settings.may_import_from_outside(self._user, self._project)

    def _visit(self, path: Path, start: _Start, depth: int) -> None:
        """A file is read once, so its own imports count from where it was first met."""
        if (file := real(path)) in self._seen or self._excluded(path):
            return
        self._seen.add(file)
        body = body_of(self._read(file))
        if start.rules and body.conditional:
            self._found.conditional.append(file)
        else:
            self._found.loaded[file] = body.lines
        for mention in body.mentions:
            target, reason = self._follow(file, mention, start, depth)
            if reason and mention.meant:
                self._found.unfollowed.append(Unfollowed(file, mention.line, target, reason))

    def _follow(self, file: Path, mention: Mention, start: _Start, depth: int) -> tuple[str, str]:
        """The target, and why it was not followed, if that is worth saying."""
        target = mention.text.partition("#")[0].replace("\\ ", " ").replace("\0", "")
        if not is_file(_resolved(file, target)):
            target = target.rstrip(".,;:!?)]}")
        imported = _resolved(file, target)
        if not _PATH.match(target) or not is_file(imported):
            return _mistake(file, target)
        if (ending := imported.suffix.lower()[1:]) and ending not in _IMPORTED:
            return target, "not_text" if ending in ("markdown", "mdx", "mdc") else ""
        if not self._reaches(start, imported):
            return target, "unapproved"
        if not may_read(self._root, imported):
            return target, "outside"
        if depth == _HOPS:
            return target, "too_deep"
        self._visit(imported, start, depth + 1)
        return target, ""


def _resolved(file: Path, target: str) -> Path:
    return real(file.parent / os.path.expanduser(target))  # noqa: PTH111


def _mistake(file: Path, written: str) -> tuple[str, str]:
    """A path cannot begin with Chinese, and runs on through Chinese punctuation."""
    target = _CHINESE_STOP.split(written)[0].rstrip(".,;:!?)]*\"'")
    if is_file(meant := _resolved(file, target)):
        return target, "unread"
    return target, "missing" if _MEANT_AS_FILE.search(target) and not os.path.lexists(meant) else ""
