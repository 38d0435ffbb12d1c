"""Which files OpenClaw loads, and how they share its limits."""

import codecs
import math
from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from memlens_core.hosts.openclaw.agent import Agent
from memlens_core.hosts.openclaw.bootstrap import load, units
from memlens_core.hosts.openclaw.projects import CURATED, active_project, without_other_projects
from memlens_core.hosts.openclaw.releases import MARCH, TODAY
from memlens_core.hosts.places import Roots, is_file, real
from memlens_core.index import Index
from memlens_core.model import LoadedFile

STANDING = frozenset(name.lower() for name in (*TODAY.loaded, *MARCH.loaded))
"""The files that any version loads."""
_EXPECTED = TODAY.loaded[:3]
"""A notice takes the place of one of these that is missing."""
_LEAST_ROOM = 64

# A save seldom touches these files, so their cutting outlives a version of the index.
_load = lru_cache(maxsize=16)(load)


@dataclass(frozen=True, slots=True)
class Context:
    files: tuple[LoadedFile, ...]
    used: int
    limit: int


def context(index: Index, root: Path, agent: Agent | None, untrusted: Container[str]) -> Context:
    """With no agent, under today's default limits."""

    def limit_of(key: str, default: int) -> int:
        value = agent and agent.option(key)
        return int(value) if isinstance(value, int | float) and 1 <= value < math.inf else default

    release = agent.release if agent else TODAY
    each = limit_of("bootstrapMaxChars", 20_000)
    room = total = limit_of("bootstrapTotalMaxChars", release.total_limit)
    if agent and agent.option("contextInjection") == "never":
        return Context((), 0, total)
    files: list[LoadedFile] = []
    for name in release.loaded:
        if name == "MEMORY.md" and index.data(name) is None:
            name = release.other_memory_name or name
        # A file that is a link to another memory file is indexed under the other's name.
        path = name if index.data(name) else Roots(root).name_of(real(root / name)) or name
        if path in untrusted:
            continue
        if (text := index.text(path)).strip():
            limit = min(each, room) if room >= _LEAST_ROOM else 0
            if name == "USER.md":
                limit = min(limit, release.user_limit or limit)
            marked = (index.data(path) or b"").startswith(codecs.BOM_UTF8)
            file, size = _load(path, name, "\ufeff" * marked + text, limit, release.cuts_simply)
            if name in CURATED and release.heeds_markers and "<!--" in text:
                file = without_other_projects(file, active_project(root))
            files.append(file)
            room = max(room - size, 0)
        elif name in _EXPECTED and not is_file(root / name):
            room = max(room - len(units(f"[MISSING] Expected at: {root / name}")), 0)
    return Context(tuple(files), total - room, total)
