"""Turn edits into a Change, and see what it would break. Nothing is written."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from memlens_core.edits.anchor import Anchor
from memlens_core.edits.change import Change, FileChange
from memlens_core.edits.entries import with_separators
from memlens_core.edits.splice import Edit, splice
from memlens_core.edits.structure import after_children, displaced
from memlens_core.index import Index
from memlens_core.index.index import parse
from memlens_core.model import Finding, MemlensError, fault
from memlens_core.sources.decoding import to_utf8
from memlens_core.sources.front_matter import front_matter_length
from memlens_core.text import split_lines


def propose(edits: Sequence[Edit], current: Callable[[str], bytes | None], *, utf8: bool) -> Change:
    """Each edit is made to the version that it is anchored to, and rebased onto the file."""
    versions: dict[str, dict[bytes | None, list[Edit]]] = defaultdict(lambda: defaultdict(list))
    for edit in edits:
        versions[edit.span.path][Anchor.of(edit.span).seen].append(edit)
    files, strays = [], []
    for path, seen in versions.items():
        before = current(path)
        after = _in_utf8(before) if utf8 else before
        for data, asked in seen.items():
            base = _in_utf8(data) if utf8 else data
            own = with_separators(base, [after_children(base, edit) for edit in asked])
            spliced = splice(base or b"", own)
            after = FileChange(path, base, spliced).onto(after).after
            strays += displaced(base, spliced, own)
        if after != before:
            files.append(FileChange(path, before, after))
    if not files:
        raise MemlensError("edit.no_change")
    return Change(tuple(files), (*strays, *(f for file in files for f in new_faults(file))))


def _in_utf8(data: bytes | None) -> bytes | None:
    return data and to_utf8(data)


def indexed_bytes(index: Index, path: str) -> bytes:
    data = index.data(path)
    if data is None:
        for finding in index.skipped:
            if finding.locations[0].path == path:
                raise MemlensError("edit.unreadable", path=path, cause=finding.message)
        raise MemlensError("edit.not_memory", path=path)
    return data


def new_faults(file: FileChange) -> list[Finding]:
    old, new = (parse(file.path, data or b"") for data in (file.before, file.after))
    fresh = Counter(found.id for found in new.faults) - Counter(found.id for found in old.faults)
    raised = [found for found in new.faults if found.id in fresh]
    is_foreign = "\ufffd" in old.text and old.text.replace("\ufffd", "").isascii()
    if is_foreign and not new.text.replace("\ufffd", "").isascii():
        raise MemlensError("read.too_unsure", used="UTF-8")  # it would mix two encodings
    return raised or ([] if old.faults else _reindented(file, old.text))


def _reindented(file: FileChange, text: str) -> list[Finding]:
    """Valid YAML still, but the field now belongs to something else."""
    length = front_matter_length(split_lines(text))
    return [
        fault(hunk.span, "error", "edit.reindented")
        for hunk in file.hunks()
        if hunk.old_line < length and len(hunk.old) == len(hunk.new) == 1
        if hunk.old[0].strip() and _lead(hunk.old[0]) != _lead(hunk.new[0])
    ]


def _lead(line: str) -> str:
    return line.removesuffix(line.lstrip(" -"))
