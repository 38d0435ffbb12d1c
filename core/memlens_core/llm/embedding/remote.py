"""Embeddings from an OpenAI-compatible endpoint, such as Ollama."""

from __future__ import annotations

import json
from collections.abc import Sequence

from memlens_core.llm.embedding import Embedder, Floats
from memlens_core.model import MemlensError, Progress
from memlens_core.settings import Endpoint
from memlens_core.text import printable

_BATCH = 64
_WINDOW_CHARACTERS = 480
_STEP = 440
_WIDEST = 2**16 - 1
_ODD_REPLY = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


class RemoteModel:
    def __init__(self, endpoint: Endpoint) -> None:
        self.name = f"{endpoint.url} {endpoint.model}"
        self._endpoint = endpoint

    def present(self) -> bool:
        return True

    def open(self, progress: Progress) -> Embedder:
        return self

    def embed(self, texts: Sequence[str]) -> list[Floats]:
        import numpy as np

        split = [_windows(printable(text) or " ") for text in texts]
        windows = [window for own in split for window in own]
        batches = (windows[at : at + _BATCH] for at in range(0, len(windows), _BATCH))
        vectors = [vector for batch in batches for vector in self._request(batch)]
        if len(set(map(len, vectors))) > 1:
            raise MemlensError("endpoint.malformed", url=self._endpoint.address)
        ordered = iter(vectors)
        return [np.stack([next(ordered) for _ in own]) for own in split]

    def _request(self, texts: list[str]) -> Floats:
        import numpy as np

        from memlens_core.llm.endpoint import complaint, post

        url = self._endpoint.address
        with post(self._endpoint, "embeddings", {"input": texts}) as response:
            body = response.read()
        try:
            reply = json.loads(body)
            if error := reply.get("error"):
                cause = complaint(self._endpoint, error)
                raise MemlensError("endpoint.failed", url=url, cause=cause)
            items = sorted(reply["data"], key=lambda item: item.get("index") or 0)
            with np.errstate(over="raise"):
                vectors = np.array([item["embedding"] for item in items], np.float32)
                lengths = np.linalg.norm(vectors, axis=1)
            if vectors.ndim != 2 or len(vectors) != len(texts) or vectors.shape[1] > _WIDEST:
                raise ValueError("not one vector for each text")
            if not (np.isfinite(lengths) & (lengths > 0)).all():
                raise ValueError("a vector that points nowhere")
        except _ODD_REPLY as error:
            raise MemlensError("endpoint.malformed", url=url) from error
        return vectors


def _windows(text: str) -> list[str]:
    last = max(1, len(text) - (_WINDOW_CHARACTERS - _STEP))
    return [text[at : at + _WINDOW_CHARACTERS] for at in range(0, last, _STEP)]
