"""`invalid`: two versions of a file that git or a sync service left for somebody to merge."""

import re
from collections.abc import Iterator

from memlens_core.checks.check import Check, Context
from memlens_core.checks.lines import lines
from memlens_core.hosts.places import names_in
from memlens_core.model import Document, Finding, Span, fault

_MARKER = re.compile(r"(<{7}|>{7}) |(={7})\s*$")
_COPY = re.compile(
    r"\.sync-conflict-\d{8}-\d{6}(?:-\w{7})?"  # Syncthing
    r"| \([^()]*(?:conflicted copy|衝突的?[複副]本|冲突的?副本)[^()]*\)"  # Dropbox, Nextcloud
    r"|[_-]conflict-\d{8}-\d{6}"  # ownCloud
)


def find(context: Context) -> Iterator[Finding]:
    index = context.index
    yield from (finding for own in index.each(_unmerged).values() for finding in own)
    roots = {f"@{root.name}": root.path for root in index.workspace.roots()}
    paths = set(index.paths())
    # The copy's name may keep it out of memory, so it is looked for on the disk.
    for folder in sorted({path[: path.rfind("/") + 1] for path in paths}):
        root, _, rest = folder.partition("/")
        for name in names_in(roots[root] / rest if root in roots else roots["@"] / folder):
            if _COPY.search(name) and (path := folder + _COPY.sub("", name)) in paths:
                yield fault(Span.at(path, 1), "warning", "check.sync_copy", copy=folder + name)


def _unmerged(document: Document) -> list[Finding]:
    found, signs, starts = [], "", []
    for span, line, passage in lines(document, _MARKER.match):
        if not (passage and passage.kind == "code"):
            signs += line[0]
            starts.append(span.line)
    for conflict in re.finditer("<=+>", signs):
        at = Span(document.path, starts[conflict.start()], starts[conflict.end() - 1])
        found.append(fault(at, "error", "check.unmerged"))
    return found


CHECK = Check("merges", {"invalid": 0.6}, ("check.unmerged", "check.sync_copy"), find)
