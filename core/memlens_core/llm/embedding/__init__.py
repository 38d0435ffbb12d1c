"""Sentence vectors, from a local model or from an endpoint that the user configured."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias

from memlens_core.model import Progress
from memlens_core.settings import Settings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Floats: TypeAlias = "NDArray[np.float32]"


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> list[Floats]:
        """For each text, a row for each of its windows."""


class Source(Protocol):
    """An embedder that is not loaded yet. Asking about it imports nothing heavy."""

    name: str

    def present(self) -> bool: ...

    def open(self, progress: Progress) -> Embedder: ...


def source(settings: Settings) -> Source:
    if settings.embeddings:
        from memlens_core.llm.embedding.remote import RemoteModel

        return RemoteModel(settings.embeddings)
    from memlens_core.llm.embedding.local import LocalModel

    return LocalModel(settings.model)
