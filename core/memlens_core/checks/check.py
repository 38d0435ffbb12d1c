"""What a check is. Each is one module, whose `CHECK` the runner lists.

Work on one file at a time goes through `index.each`, which redoes only what has changed. The
words that a check looks for are lists in `text/languages/`.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, TypeVar

from memlens_core.history.ages import Ages
from memlens_core.history.timeline import Timeline
from memlens_core.hosts import Host
from memlens_core.index import Index
from memlens_core.index.secrets import Secrets
from memlens_core.model import Document, Finding
from memlens_core.storage.store import Store
from memlens_core.turns.archive import Archive

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Context:
    """All that a check may read."""

    index: Index
    store: Store
    secrets: Secrets
    host: Host
    ages: Ages
    timeline: Timeline
    archive: Archive
    _made: dict[object, Any] = field(default_factory=dict, init=False)

    def once(self, make: Callable[["Context"], T]) -> T:
        """What `make` gave when first asked, for a check that holds its work between runs."""
        if make not in self._made:
            self._made.setdefault(make, make(self))
        result: T = self._made[make]
        return result


Find = Callable[[Context], Iterable[Finding]]


@dataclass(frozen=True)
class Check:
    name: str
    harm: Mapping[str, float]
    """Each kind that it reports, with how much such a fault misleads the agent, from 0 to 1."""
    messages: tuple[str, ...]
    """The codes of its findings. `read.*` stands for all that start so."""
    find: Find
    only_in_memory: bool = False
    """Whether its faults do harm only where the agent reads. In a stray file they are hints."""
    only_hints: bool = False
    """Then it is run only when hints are asked for."""


def of_the_text(find: Callable[[Index], Iterable[Finding]]) -> Find:
    """For a check whose result changes only with the index, and so is worked out once."""
    return lambda context: context.index.derived(find, lambda: list(find(context.index)))


def of_each_file(find: Callable[[Document], list[Finding]]) -> Find:
    """For a check that reads one file at a time, and nothing else."""
    return lambda context: chain.from_iterable(context.index.each(find).values())
