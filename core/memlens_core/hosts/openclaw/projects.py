"""Entries tagged `<!-- project: KEY -->`, which OpenClaw loads only while in that repository."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from memlens_core.hosts.places import checkout, repository, start_of
from memlens_core.model import LoadedFile, PromptLine

CURATED = ("MEMORY.md", "USER.md")
"""The files in which OpenClaw heeds its markers."""
_ENTRY = re.compile(r"- |#{1,6}(?:\s|$)")
_TAG = re.compile(r"<!--\s*project\s*:(.*?)(?:-->|\Z)", re.I | re.S)
_ORIGIN = re.compile(r'\[remote "origin"\][^\[]*?\burl\s*=\s*(\S+)')
_ADDRESS = re.compile(r"(?:\w+://)?(?:[^@/]+@)?([^:/]+)(?::\d+)?[:/](.+?)(?:\.git)?/?")


def active_project(workspace: Path) -> str | None:
    """A new session knows only the repository that the workspace itself lies in."""
    if not (top := checkout(workspace)):
        return None
    origin = _ORIGIN.search(start_of(repository(top) / ".git/config"))
    address = origin and _ADDRESS.fullmatch(origin[1])
    return f"{address[1].lower()}/{address[2]}" if address else f"path:{top}"


def without_other_projects(file: LoadedFile, active: str | None) -> LoadedFile:
    """This comes after the cut, so the entries that are left out still take up room."""
    kept = [line for entry in _entries(file.lines) if _keys(entry) <= {active} for line in entry]
    return replace(file, lines=tuple(kept))


def _entries(lines: Sequence[PromptLine]) -> Iterator[list[PromptLine]]:
    entry: list[PromptLine] = []
    for line in lines:
        if _ENTRY.match(line.text):
            yield entry
            entry = []
        entry.append(line)
    yield entry


def _keys(entry: Sequence[PromptLine]) -> set[str]:
    tags = _TAG.findall("\n".join(line.text for line in entry))
    keys = (key.strip() for tag in tags for key in tag.split(";"))
    return {re.sub(r"^(?!path:)[^/]+/", lambda host: host[0].lower(), key) for key in keys}
