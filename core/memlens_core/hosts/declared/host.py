"""The host that a `Profile` describes."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from memlens_core.hosts.base import Host, Status
from memlens_core.hosts.declared.profile import Memory, Profile, Standing
from memlens_core.hosts.loading import cut_spans, truncations
from memlens_core.hosts.places import (
    Roots,
    default_patterns,
    expanded,
    is_file,
    is_folder,
    may_read,
    real,
)
from memlens_core.index import Index
from memlens_core.model import Finding, LoadedFile, Message, PromptLine, Span, finding_id
from memlens_core.sources.front_matter import front_matter_length
from memlens_core.sources.workspace import Root, holds_memory
from memlens_core.text import split_lines


class Declared(Host):
    searches = False

    def __init__(self, root: Path, profile: Profile) -> None:
        self._root, self._profile = root, profile
        self.name, self.is_assistant = profile.name, profile.assistant
        self.project = self._memory.project

    def roots(self) -> list[Root]:
        """Files come and go, so the profile is asked afresh for each sync."""
        self._memory = self._profile.memory(self._root)
        return self._roots().listed()

    def status(self) -> Status:
        status = super().status()
        status.summary = Message(f"host.{self.name}")
        for standing in self._memory.loaded:
            status.look("instructions", standing.path)
        return status

    def always_loaded(self, index: Index) -> tuple[LoadedFile, ...]:
        return index.derived((self, "loaded"), lambda: tuple(self._load(index)))

    def entry_lists(self) -> list[str]:
        lists = [standing.path for standing in self._memory.loaded if standing.keeps == "entries"]
        return [name for path in lists if (name := self._roots().name_of(real(path)))]

    def findings(self, index: Index) -> list[Finding]:
        files = self.always_loaded(index)
        return truncations(files) + [
            Finding(
                finding_id("invalid", file.path, "full"),
                "invalid",
                "warning",
                Message("host.full", path=file.path, used=file.used, limit=file.limit),
                (Span.at(file.path, 1),),
            )
            for file in files
            if file.unit == "characters" and file.limit and file.used > file.limit
        ]

    @cached_property
    def _memory(self) -> Memory:
        return self._profile.memory(self._root)

    def _present(self) -> list[Standing]:
        """With real paths."""
        found = (s._replace(path=real(s.path)) for s in self._memory.loaded if is_file(s.path))
        return [standing for standing in found if may_read(self._root, standing.path)]

    def _roots(self) -> Roots:
        root, roots = self._root, Roots(self._root)
        for name, folder, patterns in self._memory.notes:
            # Far too much lies below the home folder to look through.
            if is_folder(folder) and folder != expanded("~"):
                roots.add(real(folder), *patterns, name=name)
        # Shallow folders last, so that each file's root is as narrow as it can be.
        for file in sorted((s.path for s in self._present()), key=lambda file: -len(file.parts)):
            roots.add(file.parent, file.name, name="project" if file.parent == self.project else "")
        if self.project and root.is_relative_to(self.project) and root != expanded("~"):
            roots.add(root, *default_patterns(root) if holds_memory(root) else ["**/*.ctxfst.md"])
        roots.add(root, "MEMORY.md")  # with no pattern of its own, all its Markdown would be read
        return roots

    def _load(self, index: Index) -> Iterator[LoadedFile]:
        roots, spent = self._roots(), 0
        for standing in self._present():
            path = roots.name_of(standing.path) or ""
            if not (text := index.text(path)).strip():
                continue
            if standing.limit is None or standing.keeps == "entries":
                yield _whole(path, text, standing)
            elif standing.keeps == "ends":
                half, size = standing.limit // 2, len(text.rstrip().encode())
                head = half if size > standing.limit else size
                yield _cut(path, text.rstrip(), standing.limit, head, max(size - half, head))
            else:
                room = max(standing.limit - spent, 0)
                yield (file := _cut(path, text, room, room, len(text.encode())))
                spent += file.used


def _whole(path: str, text: str, standing: Standing) -> LoadedFile:
    lines = split_lines(text.rstrip())
    start = front_matter_length(lines) if standing.keeps == "body" else 0
    kept = [PromptLine(line, Span.at(path, n)) for n, line in enumerate(lines[start:], start + 1)]
    counted: Sequence[str] = lines[start:]
    if standing.keeps == "entries":
        entries = dict.fromkeys(entry.strip() for entry in "\n".join(lines).split("\n§\n"))
        counted = ["\n§\n".join(filter(None, entries))]
    return LoadedFile(path, tuple(kept), len("\n".join(counted)), standing.limit)


def _cut(path: str, text: str, limit: int, head: int, resumes: int) -> LoadedFile:
    """Without the bytes from `head` to `resumes`."""
    raw = text.encode().splitlines(keepends=True)
    kept: list[PromptLine] = []
    whole: set[int] = set()
    starts = accumulate(map(len, raw), initial=0)
    for number, (line, start) in enumerate(zip(raw, starts, strict=False), 1):
        before, after = line[: max(head - start, 0)], line[max(resumes - start, 0) :]
        if head >= resumes or start + len(line.rstrip()) <= head or start >= resumes:
            whole.add(number)
            before, after = line, b""
        for part in filter(None, (before, after)):
            shown = part.decode(errors="ignore").rstrip("\r\n")
            kept.append(PromptLine(shown, Span.at(path, number)))
    lost = cut_spans(path, split_lines(text), whole)
    return LoadedFile(path, tuple(kept), sum(map(len, raw)), limit, "bytes", lost)
