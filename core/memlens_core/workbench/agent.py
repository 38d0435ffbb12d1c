"""`bench.agent`: the agent whose memory this is. `hosts.Host` explains each call."""

from __future__ import annotations

import threading
from collections.abc import Iterable

from memlens_core.hosts import Answer, Drift, Recalled, Status
from memlens_core.hosts.base import UNLOADED, ExtraLoad
from memlens_core.model import LoadedFile, Message, Span
from memlens_core.workbench.parts import Group, retry_on_corrupt_index

_MISFILED = ("host.stranded", "host.shared_folder")
_CONSENT = "may run the agent"


class Agent(Group):
    @property
    def name(self) -> str:
        return self._parts.host.name

    @property
    def searches(self) -> bool:
        return self._parts.host.searches

    @property
    def converses(self) -> bool:
        return self._parts.host.converses

    @property
    def can_be_asked(self) -> bool:
        return self._parts.host.can_be_asked

    @property
    def has_index(self) -> bool:
        return self._parts.host.has_index

    @property
    def may_run(self) -> bool:
        """Whether the user has agreed to have the agent's own commands run."""
        return bool(self._parts.store.preference(_CONSENT))

    def allow_running(self) -> None:
        self._parts.store.prefer(_CONSENT, "yes")

    @retry_on_corrupt_index
    def status(self) -> Status:
        host = self._parts.host
        status, found = host.status(), host.findings(self._parts.index)
        status.problems += [f.message for f in found if f.message.code in (*UNLOADED, *_MISFILED)]
        return status

    @retry_on_corrupt_index
    def always_loaded(self) -> tuple[LoadedFile, ...]:
        return self._parts.host.always_loaded(self._parts.index)

    @retry_on_corrupt_index
    def sometimes_loaded(self) -> list[ExtraLoad]:
        return self._parts.host.sometimes_loaded(self._parts.index)

    @retry_on_corrupt_index
    def readers(self) -> dict[str, tuple[str, ...]]:
        """Each of the project's instruction files, with the agents that load it."""
        host, index = self._parts.host, self._parts.index

        def find() -> dict[str, tuple[str, ...]]:
            return {path: own for path in index.paths() if (own := host.readers(index, path))}

        return index.derived("readers", find)

    @retry_on_corrupt_index
    def total(self) -> tuple[int, int] | None:
        return self._parts.host.total(self._parts.index)

    @retry_on_corrupt_index
    def drift(self) -> list[Drift]:
        return self._parts.host.drift(self._parts.index)

    @retry_on_corrupt_index
    def origin(self, span: Span) -> Span | None:
        return self._parts.host.origin(self._parts.index, span)

    def promotable(self, spans: Iterable[Span]) -> list[Span]:
        return self._parts.host.promotable(spans)

    def transcripts(self, query: str) -> list[Recalled]:
        return self._parts.host.transcripts(query)

    def cannot_verify(self) -> Message | None:
        return self._parts.host.cannot_verify()

    def reindex(self) -> str:
        return self._parts.host.reindex()

    def search(self, query: str) -> Answer:
        return self._parts.host.search(query)

    def verify(self, query: str, cancel: threading.Event | None = None) -> Answer:
        return self._parts.host.verify(query, cancel)
