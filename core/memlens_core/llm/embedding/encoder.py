"""Run the converted model on the processor."""

import math
import os
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np

from memlens_core.llm.embedding import Floats
from memlens_core.llm.embedding.tokenizing import load_tokenizer
from memlens_core.text.folding import printable, simplify

_WINDOW = 126
_OVERLAP = 16
# Small batches, so that a query from another thread waits for one only briefly.
_BATCH_TOKENS = 384


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._tokenize = load_tokenizer(folder)
        self._model = ctranslate2.Encoder(str(folder), intra_threads=min(os.cpu_count() or 1, 4))

    def embed(self, texts: Sequence[str]) -> list[Floats]:
        split = [self._windows(text) for text in texts]
        windows = [window for own in split for window in own]
        vectors: dict[int, Floats] = {}
        pending = sorted(range(len(windows)), key=lambda i: -len(windows[i]))
        while pending:
            size = _BATCH_TOKENS // len(windows[pending[0]])
            batch, pending = pending[:size], pending[size:]
            output = self._model.forward_batch([windows[i] for i in batch])
            for i, states in zip(batch, np.asarray(output.last_hidden_state), strict=True):
                vectors[i] = states[: len(windows[i])].mean(axis=0)
        ordered = (vectors[i] for i in range(len(windows)))
        return [np.stack([next(ordered) for _ in own]) for own in split]

    def _windows(self, text: str) -> list[list[int]]:
        """Even, overlapping pieces that together cover the whole text."""
        start, *ids, end = self._tokenize(simplify(printable(text)))
        count = max(1, math.ceil((len(ids) - _OVERLAP) / (_WINDOW - _OVERLAP)))
        step = math.ceil((len(ids) - _OVERLAP) / count)
        return [[start, *ids[n * step : (n + 1) * step + _OVERLAP], end] for n in range(count)]
