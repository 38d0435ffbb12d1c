"""`bench.history`: what memory used to say, and since when it says what it does."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from memlens_core.model import Finding, MemlensError, Message, Passage, Span
from memlens_core.workbench.parts import Group, retry_on_corrupt_index

# A search asks for ages, and must not pay for the rest.
if TYPE_CHECKING:
    from memlens_core.edits.anchor import Anchor
    from memlens_core.edits.change import Change
    from memlens_core.history.ages import Age
    from memlens_core.history.merging import PastChange
    from memlens_core.history.removed_line import RemovedLine
    from memlens_core.history.unseen import Inbox, UnseenChange


class History(Group):
    @retry_on_corrupt_index
    def age(self, passage: Passage, *, wait: bool = True) -> Age | None:
        """With `wait` off, git is not run: the answer is as good as `learn_ages` has made it."""
        return self._parts.ages.of(passage, wait=wait)

    def learn_ages(self, passages: Iterable[Passage]) -> bool:
        """Ask git, which may take a while. Gives whether `age` has news."""
        return self._parts.ages.learn(passages)

    @retry_on_corrupt_index
    def changes(
        self, path: str | None = None, line: int | None = None, *, words: str = ""
    ) -> tuple[list[PastChange], list[Message]]:
        """Newest first, and what could not be read. From now on, old secrets are masked too.

        Lines that only went from one file to another are listed when a file or words are asked for.
        """
        from memlens_core.history.story import holding, narrowed, story

        past, index = self._parts.past(), self._parts.index
        if path is None:
            found = [c for c in past.changes() if words or c.added or c.removed or c.regrouped]
        elif line is not None:
            found = list(story(past, path, line, self._indexed(path)))
        else:
            found = past.changes(path.__eq__)
            if not found and index.data(path) is None:
                raise MemlensError("edit.not_memory", path=path)
            found = list(narrowed(found, lambda line: line.path == path))
        return list(narrowed(found, holding(words))) if words else found, past.gaps

    @retry_on_corrupt_index
    def restoring(
        self, name: str, path: str | None = None, line: int | None = None, *, utf8: bool = False
    ) -> Change:
        """What would put back the lines that a change removed or moved: all, a file's, or one."""
        from memlens_core.edits.restoration import restoration
        from memlens_core.workbench.edits import Edits

        change = self._parts.past().change(name)
        gone = *change.removed, *(was for was, _ in change.regrouped)
        lines = [n for n in gone if path in (None, n.path) and line in (None, n.line)]
        if not lines:
            place = path if line is None else f"{path}:{line}"
            code = "history.not_removed" if gone else "history.none_removed"
            raise MemlensError(code, id=change.id, place=place)
        found = restoration(self._parts.index, change.revision, lines, utf8=utf8)
        return Edits(self._parts).vetted(found)

    @retry_on_corrupt_index
    def story(self, span: Span) -> tuple[list[PastChange], list[Message]]:
        """As `changes`, for a line of the version that it is anchored to, which may be old."""
        from memlens_core.edits.anchor import Anchor
        from memlens_core.history.story import story

        past = self._parts.past()
        return list(story(past, span.path, span.line, Anchor.of(span).seen or b"")), past.gaps

    @retry_on_corrupt_index
    def gone(self, query: str) -> list[RemovedLine]:
        """The lines that a query would have found, best first. At first it reads all the past."""
        from memlens_core.search.keyword import keywords_of, query_terms

        weights = keywords_of(self._parts.index).weights(query_terms(query))
        return self._parts.gone.matching(self._parts.past(), weights)

    @retry_on_corrupt_index
    def dropped(self, finding: Finding) -> list[RemovedLine]:
        """The beliefs that a `lost` finding counts."""
        from memlens_core.checks.lost import dropped

        return dropped(self._parts.check_context, finding)

    @retry_on_corrupt_index
    def putting_back(self, removed_lines: Sequence[RemovedLine]) -> Change:
        """What would restore these lines of one change, each with the rest of its passage."""
        from memlens_core.edits.restoration import restoration
        from memlens_core.workbench.edits import Edits

        lines = list(
            dict.fromkeys(line for removed_line in removed_lines for line in removed_line.whole)
        )
        found = restoration(self._parts.index, removed_lines[0].change.revision, lines, utf8=False)
        return Edits(self._parts).vetted(found)

    @retry_on_corrupt_index
    def news(self) -> list[UnseenChange]:
        """What others did to the beliefs, and the user has yet to accept, edit or take back."""
        return self._inbox.unseen_changes(self._parts.timeline.past())

    @retry_on_corrupt_index
    def accept(self, unseen_changes: Iterable[UnseenChange]) -> Callable[[], None]:
        """Gives what undoes it."""
        return self._inbox.accept(self._parts.timeline.past(), unseen_changes)

    def taking_back(self, unseen: UnseenChange) -> Change:
        from memlens_core.edits.splice import Edit
        from memlens_core.workbench.edits import Edits

        if unseen.was and unseen.kind in ("removed", "moved"):
            return self.putting_back([unseen.was])
        span, was = self.place(unseen), unseen.was
        edit = Edit(span, "replace", was.line.text) if was else Edit(span, "delete")
        return Edits(self._parts).propose([edit])

    @staticmethod
    def place(found: UnseenChange | RemovedLine) -> Anchor:
        """The line in its file: as that is now, or for one that is gone, as it was."""
        from memlens_core.edits.anchor import Anchor

        return Anchor(found.line.path, found.line.line, found.line.line, found.version)

    @cached_property
    def _inbox(self) -> Inbox:
        from memlens_core.history.unseen import Inbox

        return Inbox(self._parts.index, self._parts.store)

    def _indexed(self, path: str) -> bytes:
        from memlens_core.edits.staging import indexed_bytes

        return indexed_bytes(self._parts.index, path)
