"""Run the converted model on the processor."""

import math
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

import ctranslate2
import numpy as np

from memlens_core.llm.embedding import Floats
from memlens_core.llm.embedding.tokenizing import load_tokenizer
from memlens_core.text.folding import printable, simplify

Window = tuple[int, ...]
_WINDOW = 126
_OVERLAP = 16
# Larger batches are no quicker, and are padded more.
_BATCH_TOKENS = 256
_LANES = min(os.cpu_count() or 1, 6)


class Encoder:
    """Each core takes a batch of its own: cores that share one spend their time waiting."""

    def __init__(self, folder: Path) -> None:
        with ThreadPoolExecutor(1) as beside:
            # With a lane to spare, so that a query never waits for a batch.
            model = beside.submit(
                ctranslate2.Encoder, str(folder), inter_threads=_LANES + 1, intra_threads=1
            )
            self._tokenize = load_tokenizer(folder)
        self._model = model.result()

    def embed(self, texts: Sequence[str]) -> list[Floats]:
        split = [self._windows(text) for text in texts]
        batches = list(_batches({window for own in split for window in own}))
        with ThreadPoolExecutor(_LANES) as lanes:
            results = (lanes.map if len(batches) > 1 else map)(self._forward, batches)
            vectors = dict(chain.from_iterable(results))
        return [np.stack([vectors[window] for window in own]) for own in split]

    def _forward(self, batch: list[Window]) -> list[tuple[Window, Floats]]:
        states = np.asarray(self._model.forward_batch(list(map(list, batch))).last_hidden_state)
        return [(ids, own[: len(ids)].mean(axis=0)) for ids, own in zip(batch, states, strict=True)]

    def _windows(self, text: str) -> list[Window]:
        """Even, overlapping pieces that together cover the whole text."""
        start, *ids, end = self._tokenize(simplify(printable(text)))
        count = max(1, math.ceil((len(ids) - _OVERLAP) / (_WINDOW - _OVERLAP)))
        step = math.ceil((len(ids) - _OVERLAP) / count)
        return [(start, *ids[n * step : (n + 1) * step + _OVERLAP], end) for n in range(count)]


def _batches(windows: set[Window]) -> Iterator[list[Window]]:
    """Like lengths together, since a batch is padded to its longest."""
    pending = sorted(windows, key=lambda ids: (-len(ids), ids))
    while pending:
        longest = len(pending[0])
        batch = [ids for ids in pending[: _BATCH_TOKENS // longest] if len(ids) > 0.75 * longest]
        yield batch
        del pending[: len(batch)]
