"""Whose a line is: the headings, label and parent bullets above it. A rebase must not change it."""

from rapidfuzz import fuzz

from memlens_core.sources.document import read_document

Context = tuple[str, ...]
_SAME_TITLE = 75


class Outline:
    """The context of each line of one version of a file."""

    def __init__(self, path: str, data: bytes | None) -> None:
        self._passages = read_document(path, data or b"").passages
        self._contexts = {
            index: passage.context
            for passage in self._passages
            for index in range(passage.span.line - 1, passage.span.end_line)
        }

    def at(self, index: int) -> Context | None:
        """None for a line that says nothing."""
        return self._contexts.get(index)

    def renamed_in(self, later: "Outline") -> set[tuple[Context, Context]]:
        """Each context that is gone, with the new ones that its lines have now."""
        before, after = set(self._contexts.values()), set(later._contexts.values())
        orphans = {p.text: p.context for p in self._passages if p.context not in after}
        adopted = (p for p in later._passages if p.text in orphans and p.context not in before)
        return {(orphans[p.text], p.context) for p in adopted}


def is_retitled(old: Context, new: Context) -> bool:
    """A corrected spelling or a new date, and not another name."""
    return len(old) == len(new) and all(
        fuzz.ratio(before, after) >= _SAME_TITLE for before, after in zip(old, new, strict=True)
    )
