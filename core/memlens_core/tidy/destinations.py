"""Where lines can go, and what tells the agent that they are there."""

import json
import os
import posixpath
import re
from collections.abc import Sequence
from pathlib import PurePath
from urllib.parse import quote

from memlens_core.edits.anchor import Anchor
from memlens_core.edits.draft import Draft
from memlens_core.hosts.base import Host
from memlens_core.index import Index
from memlens_core.model import MemlensError, Span
from memlens_core.sources.roles import is_log

_TOPIC = 32
_HOOK = 120
_NAME = 40


class Destinations:
    def __init__(self, index: Index, host: Host) -> None:
        self._index, self._searches = index, host.searches
        self._loaded = {file.path: file for file in host.always_loaded(index)}
        self._lists = [p for p in self._loaded if posixpath.basename(p).lower() == "memory.md"]

    def loads(self, span: Span) -> bool:
        return not any(file.cuts(span) for file in self._loaded.values())

    def end_of(self, path: str) -> Anchor:
        """The last line of a file, which may be new."""
        return Draft.at_end(self._index, path).span

    def archive(self, source: str) -> str:
        """Its name makes its lines records, which are no longer taken for true."""
        return self._new(source, f"{PurePath(source).stem.lower()}-archive")

    def topics(self, source: str, title: str) -> list[str]:
        """A file named for the title, then the topic files and the loaded files that there are."""
        words = re.findall(r"[^\W\d_]+", re.sub(r"[(（].*?[)）]|\.md\b", " ", title.lower()))
        name = "-".join(words)[:_NAME].strip("-") or f"{PurePath(source).stem.lower()}-notes"
        folder = self._folder(source)
        beside = [
            path
            for path in self._index.paths()
            if folder is not None and path.startswith(folder) and not is_log(path)
        ]
        new = [] if folder is None else [self._new(source, name)]
        return [path for path in dict.fromkeys([*new, *beside, *self._loaded]) if path != source]

    def named(self, source: str, typed: str) -> str:
        """The path for what a user typed. A bare name is a topic file's."""
        path = posixpath.normpath(typed.replace("\\", "/"))
        if self._index.data(path) is None:
            stem = path.removesuffix(".md")
            path = f"{stem}.md" if "/" in path else self._new(source, stem)
            self._index.workspace.resolve(path)
        return self.end_of(path).path

    def pointing_file(self, source: str, path: str) -> str:
        """A folder of memory that lies elsewhere has its own list."""
        lists = (own for own in self._lists if _root(own) == _root(path) != _root(source))
        return next(lists, source)

    def pointer(self, home: str, path: str, topics: Sequence[str], lines: Sequence[str]) -> str:
        """A line for `home`, unless one of its `lines` will do or the agent needs none."""
        if path in self._loaded or home not in self._loaded or (self._searches and self._old(path)):
            return ""
        resolve = self._index.workspace.resolve
        target = PurePath(os.path.relpath(resolve(path), resolve(home).parent)).as_posix()
        link = "({})".format(re.sub(r"[\s()<>#%]", lambda sign: quote(sign[0]), target))
        hook = "" if self._old(path) else _hook(topics)
        if any(link in line and hook in line for line in lines):
            return ""
        return f"- [{PurePath(path).stem}]{link}" + (f" — {hook}" if hook else "")

    def opening(self, path: str, topics: Sequence[str]) -> list[str]:
        """An agent with no search picks among its files by their descriptions."""
        if self._searches or self._old(path) or path in self._loaded:
            return []
        return ["---", f"description: {json.dumps(_hook(topics), ensure_ascii=False)}", "---"]

    def _old(self, path: str) -> bool:
        return path.endswith("-archive.md")

    def _folder(self, source: str) -> str | None:
        """With its slash. OpenClaw searches `memory/`; the others read beside their list."""
        beside = [path[: path.rfind("/") + 1] for path in (*self._lists, source)]
        folders = ["memory/", *beside] if self._searches else [*beside, "memory/"]
        return next((f for f in folders if self._index.workspace.would_list(f"{f}topic.md")), None)

    def _new(self, source: str, stem: str) -> str:
        """Or the file of that name in another letter case, which many disks take for the same."""
        if (folder := self._folder(source)) is None:
            raise MemlensError("tidy.no_folder")
        path = f"{folder}{stem}.md"
        return next((own for own in self._index.paths() if own.lower() == path.lower()), path)


def _root(path: str) -> str:
    return path.partition("/")[0] if path.startswith("@") else ""


def _hook(topics: Sequence[str]) -> str:
    hook = ", ".join(t if len(t) <= _TOPIC else f"{t[:_TOPIC].rstrip()}…" for t in topics)
    return hook if len(hook) <= _HOOK else hook[:_HOOK].rpartition(", ")[0] + ", …"
