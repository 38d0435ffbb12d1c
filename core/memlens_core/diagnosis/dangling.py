"""`dangling`: a link or path that leads to no file."""

import os
import posixpath
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from memlens_core.diagnosis.check import Check, Context
from memlens_core.model import Document, Finding, Message, finding_id
from memlens_core.reading.links import Link, links
from memlens_core.sources.caching import per_document
from memlens_core.text import fold

_MOST_WALKED = 20_000


@dataclass(frozen=True, slots=True)
class _Pointer:
    """A link with all that is needed to look it up."""

    link: Link
    places: tuple[str, ...]
    """The memory paths that it may mean: from its own folder, then from the root."""
    keys: frozenset[str]
    name: str


class _Dangling:
    def __init__(self, context: Context) -> None:
        self._index = context.index

    def find(self) -> list[Finding]:
        # The index knows only memory files, so what it lacks is looked for on disk each time.
        suspects = self._index.derived("dangling", self._suspects)
        return [finding for finding, pointer in suspects if not self._on_disk(pointer)]

    def _suspects(self) -> list[tuple[Finding, _Pointer]]:
        documents = self._index.documents()
        names = set().union(*map(_names, documents.values()))
        missing: dict[tuple[str, ...], list[_Pointer]] = defaultdict(list)
        for document in documents.values():
            for pointer in _pointers(document):
                if names.isdisjoint(pointer.keys):
                    missing[pointer.places].append(pointer)
        folders = {path.rpartition("/")[0] for path in documents} if missing else set()
        return [
            (finding, pointers[0])
            for pointers in missing.values()
            if (finding := self._finding(pointers, folders))
        ]

    def _finding(self, pointers: list[_Pointer], folders: set[str]) -> Finding | None:
        """Only a file that belongs among the memory files is surely missing."""
        firm = [pointer for pointer in pointers if pointer.link.firm]
        pointer = next((p for p in firm if p.link.form != "path"), (firm or pointers)[0])
        link = pointer.link
        parents = [place.rpartition("/")[0] for place in pointer.places]
        note = _is_note(link)
        among_memory = note and not folders.isdisjoint(parents)
        if link.form == "path":
            among_memory &= "/" in link.target
            nearby = firm and (note or any(map(self._exists, parents)))
            if not (among_memory or nearby):
                return None
        sure = bool(firm) and (among_memory or (note and link.form == "wiki"))
        return Finding(
            finding_id("dangling", *pointer.places),
            "dangling",
            "warning" if sure else "hint",
            Message(f"check.dead_{link.form}", target=link.target),
            tuple(dict.fromkeys(p.link.span for p in firm or pointers)),
            0.9 if sure else 0.3,
        )

    def _on_disk(self, pointer: _Pointer) -> bool:
        if any(map(self._exists, pointer.places)):
            return True
        elsewhere = self._files.get(pointer.name) if pointer.name else None
        return elsewhere is not None and self._exists(elsewhere)

    def _exists(self, path: str) -> bool:
        root, _, rest = path.partition("/")
        base, rest = (self._roots[root], rest) if root in self._roots else (self._roots["@"], path)
        return os.path.lexists(f"{base}/{rest}")

    @cached_property
    def _roots(self) -> dict[str, Path]:
        return {f"@{root.name}": root.path for root in self._index.workspace.roots()}

    @cached_property
    def _files(self) -> dict[str, str]:
        """A name alone may mean any file of the workspace, memory or not."""
        paths = islice(_walk(self._index.workspace.root), _MOST_WALKED)
        return {_key(posixpath.basename(path)): path for path in paths}


def _walk(root: Path) -> Iterator[str]:
    """Shallow files first, so that a cloned project cannot crowd them out."""
    pending = deque([""])
    while pending:
        folder = pending.popleft()
        try:
            entries = list(os.scandir(root / folder))
        except OSError:
            continue
        for entry in entries:
            if not entry.name.startswith((".", "node_modules")):
                yield folder + entry.name
                if entry.is_dir(follow_symlinks=False):
                    pending.append(f"{folder}{entry.name}/")


def _key(name: str) -> str:
    return re.sub(r"[-_ ]+", "-", fold(name).removesuffix(".md"))


def _is_note(link: Link) -> bool:
    suffix = re.search(r"\.([a-z][a-z0-9]{1,7})$", link.target.lower())
    return suffix[1] in ("md", "markdown") if suffix else link.form == "wiki"


@per_document
def _names(document: Document) -> frozenset[str]:
    """What leads to this file: `/` and its exact path, any tail of the path, or a stated name."""
    parts = document.path.split("/")
    names = ["/".join(parts[start:]) for start in range(len(parts))]
    for field in "name", "title", "id", "aliases":
        value = document.front.get(field) or []
        names += map(str, value if isinstance(value, list) else [value])
    names += [name for e in document.entities if not e.inferred for name in (e.name, *e.aliases)]
    return frozenset(["/" + fold(document.path), *map(_key, names)])


@per_document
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
        by_name = link.form != "link"
        if by_name:
            # A Claude Code workspace is itself the folder that its notes call memory/.
            keys |= {_key(target), "/" + fold(target).removeprefix("memory/")}
        name = _key(target) if by_name and "/" not in target else ""
        pointers.append(_Pointer(link, tuple(places), frozenset(keys), name))
    return pointers


CHECK = Check(
    "dangling",
    {"dangling": 0.5},
    ("check.dead_link", "check.dead_wiki", "check.dead_path"),
    lambda context: context.kept(_Dangling).find(),
)
