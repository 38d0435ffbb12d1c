"""Read a repository, running nothing that it configures. Only `commit` writes to it."""

import datetime
import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from memlens_core import limits, process
from memlens_core.model import MemlensError
from memlens_core.sources.decoding import read_bytes

COMMIT_MESSAGE = "Correct memory"
_SECONDS = 10
_COMMIT_SECONDS = 120
_BLAMED = re.compile(rb"^author-time (-?\d+)\nauthor-tz (.*)\n((?:[^\t].*\n)*)\t(.*)", re.MULTILINE)
_COMMIT = re.compile(rb"\0\0([0-9a-f]{40,})")
_RENAMED = re.compile(rb"R\d+\0([^\0]+)\0([^\0]+)\0")
BYTES = 200 * 2**20
"""The most that is read of a repository's files."""
TREE = re.compile(rb"100\d{3} blob ([0-9a-f]+)\t([^\0]+)\0")
_SIZE = re.compile(rb"^([0-9a-f]+) blob (\d+)$", re.MULTILINE)
_FILTERED = b"version https://git-lfs", b"\0GITCRYPT"
_BRANCH = re.compile(r"refs/heads(?:/\w[\w.-]*)+")
# A workspace may be a stranger's, and so may its .git/config.
_SETTINGS = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "protocol.allow": "never",
    "log.showSignature": "false",
    "log.follow": "false",
    "log.diffMerges": "first-parent",
}
LOG = (
    *("log", "--first-parent", "-m", "--root", "--relative", "-z", "--encoding=UTF-8"),
    *("--no-color", "--no-notes", "--no-ext-diff", "--no-textconv"),
)
"""The commits that the checked-out branch went through, with paths from the folder asked."""
_heads: dict[Path, str | None] = {}


class Blamed(NamedTuple):
    text: bytes
    date: str
    """ISO, as it was for the author. Empty for a line that is older than a shallow clone."""


def run(folder: Path, *args: str, stdin: bytes = b"") -> bytes | None:
    """Git's output; None if it is not installed, fails or takes too long.

    Name a commit, and never ask about the work tree, which git passes through filters.
    """
    done = _read(folder, args, stdin)
    return done.stdout if done and not done.returncode else None


def refusal(folder: Path) -> str | None:
    """What git says if it will not open the repository, as when another user owns it."""
    done = _read(folder, ["rev-parse", "--git-dir"], b"") if repository(folder) else None
    return " ".join(os.fsdecode(done.stderr).split()) if done and done.returncode else None


def commit(folder: Path, paths: Sequence[str]) -> None:
    """Those files alone, as the user's own git would, with the repository's hooks."""
    own = {k: v for k, v in os.environ.items() if not re.match("GIT_(DIR|WORK_TREE|INDEX)", k)}
    for args in ("add",), ("commit", "--only", f"--message={COMMIT_MESSAGE}"):
        try:
            command = ["git", "--literal-pathspecs", *args, "--", *paths]
            done = process.run(command, own, folder, _COMMIT_SECONDS, None)
        except (OSError, subprocess.SubprocessError) as error:
            raise MemlensError("host.commit_failed", cause=str(error)) from error
        if done.returncode:
            raise MemlensError("host.commit_failed", cause=(done.stderr or done.stdout).strip())


def _read(
    folder: Path, args: Sequence[str], stdin: bytes
) -> subprocess.CompletedProcess[bytes] | None:
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    environment |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_TERMINAL_PROMPT": "0"}
    settings = [part for pair in _SETTINGS.items() for part in ("-c", "=".join(pair))]
    try:
        return subprocess.run(
            ["git", "--no-pager", "--no-optional-locks", *settings, "-C", str(folder), *args],
            env=environment,
            input=stdin,
            capture_output=True,
            timeout=_SECONDS,
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return None


def repository(folder: Path) -> Path | None:
    """The top of the work tree that holds the folder, found without running git."""
    return next((top for top in (folder, *folder.parents) if os.path.lexists(top / ".git")), None)


def head(folder: Path) -> str | None:
    if not (top := repository(folder)):
        return None
    # Several checks ask on every save. Git is started only if its last answer may be out of date.
    tip = _branch_tip(top / ".git")
    if tip is None or tip != _heads.get(folder):
        found = run(folder, "rev-parse", "--verify", "HEAD")
        _heads[folder] = found.decode().strip() if found else None
    return _heads[folder]


def _branch_tip(git_folder: Path) -> str | None:
    """As a plain file has it. None in a linked work tree, or where the refs are packed."""
    try:
        branch = read_bytes(git_folder / "HEAD").decode().removeprefix("ref:").strip()
        return (
            read_bytes(git_folder / branch).decode().strip() if _BRANCH.fullmatch(branch) else None
        )
    except (MemlensError, ValueError):
        return None


def files_at(folder: Path, commit: str) -> dict[str, bytes]:
    """The Markdown below the folder."""
    listed = TREE.findall(run(folder, "ls-tree", "-r", "-z", commit) or b"")
    blobs = {os.fsdecode(path): blob for blob, path in listed if path.endswith(b".md")}
    found = read_blobs(folder, blobs.values())
    return {path: data for path, blob in blobs.items() if (data := found.get(blob)) is not None}


def is_shallow(folder: Path) -> bool:
    return run(folder, "rev-parse", "--is-shallow-repository") == b"true\n"


def last_changes(top: Path) -> dict[Path, str]:
    """The newest commit that touched each Markdown file. Blame may as well start there."""
    options = "--name-status", "--no-renames", "--format=%x00%x00%H"
    output = run(top, *LOG, *options, "HEAD", "--", "*.md") or b""
    commits = _COMMIT.split(output)[1:]
    return {
        top / os.fsdecode(path): commit.decode()
        for commit, paths in reversed(list(zip(commits[::2], commits[1::2], strict=True)))
        for path in paths.split(b"\0")[2::2]
    }


def blame(file: Path, commit: str = "HEAD") -> list[Blamed]:
    """Each line of the file as it is committed. Moving or indenting a line does not renew it."""
    options = "--line-porcelain", "-w", "-M", "--no-root", "--no-textconv", "--ignore-revs-file="
    command = "--literal-pathspecs", "blame", *options, commit, "--", file.name
    output = run(file.parent, *command) or b""
    cut_off = b"\nboundary\n" in output and is_shallow(file.parent)
    return [
        Blamed(
            text,
            "" if cut_off and b"\nboundary\n" in rest else _day(seconds, zone),
        )
        for seconds, zone, rest, text in _BLAMED.findall(output)
    ]


@lru_cache(maxsize=1024)
def _day(seconds: bytes, zone: bytes) -> str:
    try:
        there = datetime.datetime.strptime(zone.decode(), "%z").tzinfo
        return datetime.datetime.fromtimestamp(int(seconds), there).date().isoformat()
    except (OSError, ValueError, OverflowError):
        return ""


def renames(folder: Path) -> dict[str, str]:
    """The last name that git knows for each path that was renamed, both relative to the folder."""
    commit = head(folder)
    return _renames(folder, commit) if commit else {}


@lru_cache(maxsize=8)
def _renames(folder: Path, commit: str) -> dict[str, str]:
    command = *LOG, "--format=", "--name-status", "--diff-filter=R"
    output = run(folder, *command, "-M", commit, "--", ".")
    if output is None:  # a partial clone lacks the contents to compare
        output = run(folder, *command, "-M100%", commit, "--", ".")
    latest: dict[str, str] = {}
    for old, new in _RENAMED.findall(output or b""):  # newest first
        latest.setdefault(os.fsdecode(old), latest.get(os.fsdecode(new), os.fsdecode(new)))
    return {old: new for old, new in latest.items() if old != new}


def read_blobs(folder: Path, names: Iterable[bytes]) -> dict[bytes | None, bytes | None]:
    """The first of them that fit, less any that is absent, too large or a filter's stand-in."""
    listed = b"".join(name + b"\n" for name in dict.fromkeys(names))
    sizes: dict[bytes, int] = {}
    room = BYTES
    for name, size in _SIZE.findall(run(folder, "cat-file", "--batch-check", stdin=listed) or b""):
        if int(size) <= min(limits.FILE_BYTES, room):
            sizes[name] = int(size)
            room -= int(size)
    output = run(folder, "cat-file", "--batch", stdin=b"".join(n + b"\n" for n in sizes))
    found: dict[bytes | None, bytes | None] = {None: None}
    position = 0
    for name, size in sizes.items() if output else ():
        assert output
        start = output.index(b"\n", position) + 1
        position = start + size + 1
        if not output.startswith(_FILTERED, start):
            found[name] = output[start : start + size]
    return found
