"""`dangling`: a link or path that leads to no file, in the memory or in the project it describes.

A path may be another machine's or another project's, so a warning needs evidence that the file
belongs here: git once had it, or the project holds its like.
"""

import os
import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from memlens_core.checks.check import Check, Context
from memlens_core.checks.project import Project
from memlens_core.model import Document, Finding, Message, Span, finding_id
from memlens_core.sources.links import CODE_FILE, Link, links
from memlens_core.text import fold
from memlens_core.text.wording import finder

_ONE_FILE = re.compile(r"[a-z](?:[A-Z]|[-_][a-z]).*(?<!\.js)(?<!\.css)$")
"""A bare name of several words. `index.ts` may be any, and scripts and styles are often built."""


@dataclass(frozen=True, slots=True)
class _Pointer:
    """A link with all that is needed to look it up."""

    link: Link
    places: tuple[str, ...]
    """The memory paths that it may mean: from its own folder, then from the root."""
    keys: frozenset[str]
    of_project: bool


class _Dangling:
    def __init__(self, context: Context) -> None:
        self._index = context.index
        self._project = context.once(Project)

    def find(self) -> list[Finding]:
        # The index knows only memory files, so what it lacks is looked for on disk each time.
        missing, folders = self._index.derived("dangling", self._unresolved)
        self._project.refresh()
        found = (self._finding(group, folders) for group in missing if not self._on_disk(group[0]))
        return list(filter(None, found))

    def _unresolved(self) -> tuple[list[list[_Pointer]], set[str]]:
        """The mentions of each file that is no memory file, and the folders that hold memory."""
        pointers = self._index.each(_pointers)
        names = set[str]().union(*self._index.each(_names).values())
        missing: dict[tuple[str, ...], list[_Pointer]] = defaultdict(list)
        for own in pointers.values():
            for pointer in own:
                if names.isdisjoint(pointer.keys):
                    missing[pointer.places].append(pointer)
        return list(missing.values()), {path.rpartition("/")[0] for path in pointers}

    def _finding(self, pointers: list[_Pointer], folders: set[str]) -> Finding | None:
        firm = [pointer for pointer in pointers if pointer.link.firm]
        live = firm + [p for p in pointers if not p.link.firm and p.link.standing != "past"]
        pointer = next((p for p in firm if p.link.form != "path"), (live or pointers)[0])
        link = pointer.link
        parents = [place.rpartition("/")[0] for place in pointer.places]
        note = _is_note(link)
        among_memory = note and not folders.isdisjoint(parents)
        gone = (
            self._gone(link, [p.link.span for p in pointers])
            if live and pointer.of_project and link.form != "wiki"
            else None
        )
        if link.form == "path" and not gone:
            among_memory &= "/" in link.target
            here = any(map(self._exists, parents)) if "/" in link.target else self._has_like(link)
            nearby = firm and (note or here)
            if not (among_memory or nearby):
                return None
        sure = gone or (firm and (among_memory or (note and link.form == "wiki")))
        return Finding(
            finding_id("dangling", *pointer.places),
            "dangling",
            "warning" if sure else "hint",
            gone or Message(f"check.dead_{link.form}", target=link.target),
            tuple(dict.fromkeys(p.link.span for p in (live if gone else firm or pointers))),
            1.0 if gone else 0.9 if sure else 0.3,
        )

    def _has_like(self, link: Link) -> bool:
        project = self._project
        return project.is_subject and bool(project.ending(posixpath.splitext(link.path)[1]))

    def _gone(self, link: Link, mentions: list[Span]) -> Message | None:
        """What became of a file of the project's, if there is evidence that it should be here."""
        project, path, message = self._project, link.path, None
        if path.startswith(".."):
            return None
        # Outside a project's own memory, a bare name may be any project's.
        old = project.once_had(path) if "/" in path or project.is_subject else None
        if old and (new := project.renamed(old)):
            message = Message("check.file_renamed", target=path, new=new)
        elif old:
            message = Message("check.file_deleted", target=path)
        elif link.firm and re.fullmatch(CODE_FILE, path) and project.is_meant(mentions):
            is_missed = project.would_hold(path) or self._is_nowhere(link)
            is_missed = is_missed and not self._is_sample(link)
            message = Message("check.file_missing", target=path) if is_missed else None
        return message if message and not project.leaves_out(old or path) else None

    def _is_sample(self, link: Link) -> bool:
        """Front matter holds patterns, and a line about naming holds made-up names."""
        passage = self._index.passage_at(link.span)
        told = " ".join((*passage.context[-1:], passage.text)) if passage else ""
        words = fold(re.sub(r"(?<=[a-z])(?=[A-Z])|[-_/]", " ", told))
        return (
            not passage
            or passage.kind == "field"
            or bool(finder("link_words", "sample").search(words))
        )

    def _is_nowhere(self, link: Link) -> bool:
        """No folder has it, though the project has most of the files that are named beside it."""
        *folders, name = link.path.split("/")
        is_own = self._project.named(folders[0]) if folders else _ONE_FILE.search(name)
        if not (is_own and self._has_like(link)) or self._project.named(name):
            return False
        # A section that tells of an example or of another project names few files that are here.
        document, section = self._index.document(link.span.path), self._section(link)
        beside = {
            own.path
            for own in (links(document) if document else ())
            if self._section(own) == section
        }
        sources = [path for path in beside if re.fullmatch(CODE_FILE, path)]
        return 2 * sum(map(bool, map(self._project.matching, sources))) > len(sources)

    def _section(self, link: Link) -> tuple[str, ...]:
        passage = self._index.passage_at(link.span)
        return passage.context if passage else ()

    def _on_disk(self, pointer: _Pointer) -> bool:
        if any(map(self._exists, pointer.places)):
            return True
        link = pointer.link
        if link.form == "link":  # as a viewer would follow it, or the agent from its project
            return not link.path.startswith("..") and self._project.has(link.path)
        spellings = {link.path, f"{link.path}.md", f"{_key(link.path)}.md"}
        return any(map(self._project.matching, spellings if _is_note(link) else [link.path]))

    def _exists(self, path: str) -> bool:
        root, _, rest = path.partition("/")
        base, rest = (self._roots[root], rest) if root in self._roots else (self._roots["@"], path)
        return os.path.lexists(f"{base}/{rest}")

    @cached_property
    def _roots(self) -> dict[str, Path]:
        return {f"@{root.name}": root.path for root in self._index.workspace.roots()}


def _key(name: str) -> str:
    return re.sub(r"[-_ ]+", "-", fold(name).removesuffix(".md"))


def _is_note(link: Link) -> bool:
    suffix = re.search(r"\.([a-z][a-z0-9]{1,7})$", link.target.lower())
    return suffix[1] in ("md", "markdown") if suffix else link.form == "wiki"


def _names(document: Document) -> frozenset[str]:
    """What leads to this file: `/` and its exact path, any tail of the path, or a stated name."""
    parts = document.path.split("/")
    names = ["/".join(parts[start:]) for start in range(len(parts))]
    for field in "name", "title", "id", "aliases":
        value = document.front.get(field) or []
        names += map(str, value if isinstance(value, list) else [value])
    names += [name for e in document.entities if not e.inferred for name in (e.name, *e.aliases)]
    return frozenset(["/" + fold(document.path), *map(_key, names)])


def _pointers(document: Document) -> list[_Pointer]:
    pointers = []
    root = document.path.partition("/")[0] + "/" if re.match("@.*/", document.path) else ""
    for link in links(document):
        target = link.target.replace("\\", "/")
        file = f"{target}.md" if link.form == "wiki" and "." not in target else target
        bases = posixpath.dirname(document.path.removeprefix(root)), ""
        places = [posixpath.normpath(posixpath.join(base, file)) for base in bases]
        if link.form == "path" and target.startswith("memory/"):
            del places[0]  # the same file, whichever folder names it
        if places[0].startswith(".."):
            continue  # outside the workspace, where memlens does not look
        places = [root + place for place in dict.fromkeys(places) if not place.startswith("..")]
        keys = {"/" + fold(place) for place in places}
        if link.form != "link":
            # A Claude Code workspace is itself the folder that its notes call memory/.
            keys |= {_key(target), "/" + fold(target).removeprefix("memory/")}
        pointers.append(_Pointer(link, tuple(places), frozenset(keys), Project.describes(document)))
    return pointers


CHECK = Check(
    "dangling",
    {"dangling": 0.5},
    ("check.dead_link", "check.dead_wiki", "check.dead_path", "check.file_*"),
    lambda context: context.once(_Dangling).find(),
    only_in_memory=True,
)
