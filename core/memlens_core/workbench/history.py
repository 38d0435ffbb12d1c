"""`bench.history`: what memory used to say, and since when it says what it does."""

from __future__ import annotations

from collections.abc import Iterable

from memlens_core.history.ages import Age
from memlens_core.model import Passage
from memlens_core.workbench.parts import Group, healing


class History(Group):
    @healing
    def age(self, passage: Passage, *, wait: bool = True) -> Age | None:
        """With `wait` off, git is not run: the answer is as good as `learn_ages` has made it."""
        return self._parts.ages.of(passage, wait=wait)

    def learn_ages(self, passages: Iterable[Passage]) -> bool:
        """Ask git, which may take a while. Gives whether `age` has news."""
        return self._parts.ages.learn(passages)
