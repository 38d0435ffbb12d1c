"""`bench.history`: what memory used to say, and since when it says what it does."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from memlens_core.model import MemlensError, Message, Passage
from memlens_core.workbench.parts import Group, healing

# A search asks for ages, and must not pay for the rest.
if TYPE_CHECKING:
    from memlens_core.history.ages import Age
    from memlens_core.history.merging import PastChange
    from memlens_core.repair.change import Change


class History(Group):
    @healing
    def age(self, passage: Passage, *, wait: bool = True) -> Age | None:
        """With `wait` off, git is not run: the answer is as good as `learn_ages` has made it."""
        return self._parts.ages.of(passage, wait=wait)

    def learn_ages(self, passages: Iterable[Passage]) -> bool:
        """Ask git, which may take a while. Gives whether `age` has news."""
        return self._parts.ages.learn(passages)

    @healing
    def changes(
        self, path: str | None = None, line: int | None = None, *, words: str = ""
    ) -> tuple[list[PastChange], list[Message]]:
        """Newest first, and what could not be read. From now on, old secrets are masked too.

        Lines that only went from one file to another are listed when a file or words are asked for.
        """
        from memlens_core.history.story import holding, narrowed, story

        past, index = self._parts.timeline.past(), self._parts.index
        self._parts.masking.know(past.secrets)
        if path is None:
            found = [c for c in past.changes() if words or c.added or c.removed]
        elif line is not None:
            found = list(story(past, path, line, self._indexed(path)))
        else:
            found = past.changes(path.__eq__)
            if not found and index.data(path) is None:
                raise MemlensError("edit.not_memory", path=path)
            found = list(narrowed(found, lambda line: line.path == path))
        return list(narrowed(found, holding(words))) if words else found, past.gaps

    @healing
    def restoring(
        self, name: str, path: str | None = None, line: int | None = None, *, utf8: bool = False
    ) -> Change:
        """What would put back the lines that a change removed: all, a file's, or one."""
        from memlens_core.repair.restoration import restoration

        past = self._parts.timeline.past()
        self._parts.masking.know(past.secrets)
        change = past.change(name)
        lines = [n for n in change.removed if path in (None, n.path) and line in (None, n.line)]
        if not lines:
            place = path if line is None else f"{path}:{line}"
            code = "history.not_removed" if change.removed else "history.none_removed"
            raise MemlensError(code, id=change.id, place=place)
        found = restoration(self._parts.index, change.revision, lines, utf8=utf8)
        return self._parts.masking.note(found)

    def _indexed(self, path: str) -> bytes:
        from memlens_core.repair.proposal import indexed_bytes

        return indexed_bytes(self._parts.index, path)
