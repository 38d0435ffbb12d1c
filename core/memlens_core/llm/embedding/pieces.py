"""Cut text as a SentencePiece unigram model does, without loading that model.

The library takes most of a second to build a trie of 250,000 pieces, which was most of a search.
A sorted list of them loads at once, and is quick enough beside the encoder.
"""

import contextlib
import math
import tempfile
from bisect import bisect_left, bisect_right
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from sentencepiece import SentencePieceNormalizer, SentencePieceProcessor

UNKNOWN = 0
_SPACE = "▁"
_UNKNOWN_PENALTY = 10


class Pieces:
    def __init__(self, model: Path) -> None:
        table = _kept_table(model)
        self._normalizer = SentencePieceNormalizer(normalizer_spec=table["normalizer"].tobytes())
        self._pieces: list[str] = table["pieces"].tobytes().decode().split("\n")
        self._ids, self._scores = memoryview(table["ids"]), memoryview(table["scores"])
        self._unknown_score = float(table["scores"].min()) - _UNKNOWN_PENALTY
        self._sharing = cache(self._range_of)
        self._cut = lru_cache(maxsize=10_000)(self._likeliest_cut)

    def encode(self, text: str) -> list[int]:
        words = self._normalizer.normalize(text).split(_SPACE)[1:]  # no piece spans a space
        return [piece for word in words for piece in self._cut(_SPACE + word)]

    def _likeliest_cut(self, word: str) -> tuple[int, ...]:
        # For each end: the best score so far, where its last piece starts, and that piece.
        best = [(0.0, 0, UNKNOWN)] + [(-math.inf, 0, UNKNOWN)] * len(word)
        for start in range(len(word)):
            for end, (score, piece) in self._starting_at(word, start).items():
                if best[start][0] + score > best[end][0]:
                    best[end] = best[start][0] + score, start, piece
        cut: list[int] = []
        end = len(word)
        while end:
            _, end, piece = best[end]
            if piece != UNKNOWN or cut[-1:] != [UNKNOWN]:  # a run of unknown characters is one
                cut.append(piece)
        return tuple(reversed(cut))

    def _starting_at(self, word: str, start: int) -> dict[int, tuple[float, int]]:
        """The score and id of each piece that fits there, by where it ends."""
        found = {start + 1: (self._unknown_score, UNKNOWN)}
        at, stop = self._sharing(word[start])
        for end in range(start + 1, len(word) + 1):
            at = bisect_left(self._pieces, part := word[start:end], at, stop)
            if at == stop or not self._pieces[at].startswith(part):
                break
            if self._pieces[at] == part:
                found[end] = self._scores[at], self._ids[at]
        return found

    def _range_of(self, initial: str) -> tuple[int, int]:
        first = bisect_left(self._pieces, initial)
        return first, bisect_right(self._pieces, initial, first, key=lambda piece: piece[0])


def _kept_table(model: Path) -> dict[str, Any]:
    """Made at the first use and kept beside the model, if its folder can be written."""
    kept = model.with_name("pieces.npz")
    if kept.exists():
        with np.load(kept) as arrays:
            return dict(arrays)
    table = _table(model.read_bytes())
    with contextlib.suppress(OSError), tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
        np.savez(staged := Path(scratch, kept.name), **table)
        staged.replace(kept)
    return table


def _table(model: bytes) -> dict[str, Any]:
    library = SentencePieceProcessor(model_proto=model)
    plain = (n for n in range(len(library)) if not (library.is_control(n) or n == UNKNOWN))
    pieces = dict(sorted((library.id_to_piece(n), n) for n in plain))
    normalizer = SentencePieceNormalizer(model_proto=model).serialized_normalizer_spec()
    return {
        "normalizer": np.frombuffer(normalizer, np.uint8),
        "pieces": np.frombuffer("\n".join(pieces).encode(), np.uint8),
        "ids": np.array(list(pieces.values()), np.int32),
        "scores": np.array([library.get_score(n) for n in pieces.values()], np.float32),
    }
