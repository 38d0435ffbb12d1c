"""The host that a `Profile` describes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from memlens_core.hosts.base import Host, Status
from memlens_core.hosts.conversations import Conversation
from memlens_core.hosts.declared import entries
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
from memlens_core.sources import git
from memlens_core.sources.front_matter import front_matter_length
from memlens_core.sources.rule_files import IN_DEPTH
from memlens_core.sources.workspace import Root, holds_memory
from memlens_core.text import split_lines
from memlens_core.text.diff import pairs


class Declared(Host):
    searches = False

    def __init__(self, root: Path, profile: Profile) -> None:
        self._root, self._profile = root, profile
        self.name, self.is_assistant = profile.name, profile.assistant
        self.label = "" if profile.assistant else profile.label
        self.project, self.converses = self._memory.project, bool(self._memory.conversations)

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
        head = self._head()
        return index.derived((self, "loaded", head), lambda: tuple(self._load(index)))

    def conversations(self) -> Iterable[Conversation]:
        return (self._memory.conversations or super().conversations)()

    def lock_of(self, path: str) -> Path | None:
        standing = self._standing(path)
        is_list = standing and standing.keeps == "entries"
        return Path(f"{standing.path}.lock") if standing and is_list else None

    def regenerates(self, path: str) -> bool:
        names = (self._roots().name_of(real(place)) for place in self._memory.regenerated)
        return any(name and f"{path}/".startswith(f"{name}/") for name in names)

    def objection(self, path: str, before: str, after: str) -> Message | None:
        standing = self._standing(path)
        if self.regenerates(path):
            return Message("host.regenerated", path=path)
        if standing and standing.keeps == "entries":
            return entries.objection(before, after, standing.limit)
        if standing and (first := standing.first_line):
            was, now = (text.partition("\n")[0] == first for text in (before, after))
            return Message("host.first_line", line=first) if was and not now else None
        return None

    def unreached(self, index: Index, path: str) -> Message | None:
        if self.regenerates(path):
            return Message("host.regenerated", path=path)
        return Message("host.uncommitted", path=path) if path in self.uncommitted(index) else None

    def uncommitted(self, index: Index) -> list[str]:
        """Of the files that always load. The agent reads the others from the disk."""
        if (texts := self._committed(index)) is None:
            return []
        return [
            path
            for path, text in texts.items()
            if split_lines(text) != split_lines(index.text(path))
        ]

    def entry_lists(self) -> list[str]:
        lists = [standing.path for standing in self._memory.loaded if standing.keeps == "entries"]
        return [name for path in lists if (name := self._roots().name_of(real(path)))]

    def findings(self, index: Index) -> list[Finding]:
        files = self.always_loaded(index)
        cut = [file for file in files if file.path not in self.entry_lists()]
        behind = [
            Finding(
                finding_id("drift", path, "uncommitted"),
                "drift",
                "warning",
                Message("host.uncommitted", path=path),
                (Span.at(path, 1),),
            )
            for path in self.uncommitted(index)
        ]
        withheld = [
            found
            for path in self.entry_lists()
            for found in entries.findings(path, index.text(path))
        ]
        return (
            behind
            + withheld
            + truncations(cut)
            + [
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
        )

    @cached_property
    def _memory(self) -> Memory:
        return self._profile.memory(self._root)

    def _standing(self, path: str) -> Standing | None:
        roots = self._roots()
        return next((s for s in self._memory.loaded if roots.name_of(real(s.path)) == path), None)

    def _head(self) -> str | None:
        own = self._profile.loads_commits and git.repository(self._root) == self._root
        return git.head(self._root) if own else None

    def _committed(self, index: Index) -> dict[str, str] | None:
        """The text at HEAD of each file that loads, or would once it is committed."""
        if not (head := self._head()):
            return None

        def read() -> dict[str, str]:
            files = git.files_at(self._root, head)
            now = [self._roots().name_of(standing.path) or "" for standing in self._present()]
            nested = all("/" in path for path in now)
            then = (p for p in files if (p.startswith("system/") if nested else "/" not in p))
            paths = sorted({*now, *then})
            return {path: files.get(path, b"").decode("utf-8-sig", "replace") for path in paths}

        return index.derived((self, "committed", head), read)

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
            roots.add(root, *IN_DEPTH)
        roots.add(root, "MEMORY.md")  # with no pattern of its own, all its Markdown would be read
        return roots

    def _load(self, index: Index) -> Iterator[LoadedFile]:
        roots, spent = self._roots(), 0
        if (texts := self._committed(index)) is not None:
            yield from (
                _at_head(p, text, index.text(p)) for p, text in texts.items() if text.strip()
            )
            return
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
    cut: tuple[Span, ...] = ()
    if standing.keeps == "entries":
        counted = [entries.SEPARATOR.join(dict.fromkeys(entries.split("\n".join(lines))))]
        cut = tuple(span for span, _ in entries.withheld(path, text))
        kept = [line for line in kept if not (line.span and any(map(line.span.overlaps, cut)))]
    return LoadedFile(path, tuple(kept), len("\n".join(counted)), standing.limit, cut=cut)


def _at_head(path: str, text: str, now: str) -> LoadedFile:
    """A line leads to its place in the file as it is, if it still stands there."""
    file = _whole(path, text, Standing(Path(path), keeps="body"))
    places = pairs(split_lines(now), [line.text for line in file.lines])
    lines = (
        PromptLine(line.text, Span.at(path, places[n] + 1) if n in places else None)
        for n, line in enumerate(file.lines)
    )
    return replace(file, lines=tuple(lines))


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
