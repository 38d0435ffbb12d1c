"""Vectors in memory, a byte to a dimension. A long passage has one row for each window."""

import struct
import threading
from collections.abc import Collection, Sequence
from itertools import islice

import numpy as np

from memlens_core.llm.embedding import Floats

_BLOCK = 512
_HEADER = struct.Struct("<H")


def unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


def pooled(windows: Sequence[Floats]) -> Floats:
    return unit(np.stack([rows.mean(axis=0) for rows in windows]))


def width_of(packed: bytes) -> int:
    return int(_HEADER.unpack_from(packed)[0])


class Matrix:
    """Append-only, so a reader on another thread always sees a consistent prefix."""

    def __init__(self) -> None:
        self._rows = np.zeros((0, 0), np.int8)
        self._scales = np.zeros(0, np.float32)
        self._keys: list[int] = []
        self._first_row: dict[int, int] = {}
        self._adding = threading.Lock()

    def __contains__(self, key: int) -> bool:
        return key in self._first_row

    @staticmethod
    def pack(windows: Floats) -> bytes:
        peaks = np.maximum(np.abs(windows).max(axis=1, keepdims=True), 1e-9)
        quantised = np.rint(windows / peaks * 127).astype(np.int8)
        return _HEADER.pack(windows.shape[1]) + bytes(quantised.tobytes())

    def add(self, packed: Sequence[tuple[int, bytes]]) -> None:
        with self._adding:
            packed = [(key, data) for key, data in packed if key not in self]
            if not packed:
                return
            width = width_of(packed[0][1])
            joined = b"".join(data[_HEADER.size :] for _, data in packed)
            new = np.frombuffer(joined, np.int8).reshape(-1, width)
            start, stop = len(self._keys), len(self._keys) + len(new)
            if stop > len(self._rows):
                self._grow(stop + stop // 2, width)
            self._rows[start:stop] = new
            lengths = np.linalg.norm(new.astype(np.float32), axis=1)
            self._scales[start:stop] = 1 / np.maximum(lengths, 1e-9)
            for key, data in packed:
                first = len(self._keys)
                self._keys += [key] * ((len(data) - _HEADER.size) // width)
                self._first_row[key] = first

    def scores(self, query: Floats) -> Floats:
        """The dot product with each row."""
        count = len(self._keys)
        if not count:
            return np.zeros(0, np.float32)
        rows = self._rows[:count]
        # In blocks, so that the floats stay in the processor's cache.
        blocks = (rows[at : at + _BLOCK].astype(np.float32) for at in range(0, count, _BLOCK))
        return np.concatenate([block @ query for block in blocks]) * self._scales[:count]

    def best(self, scores: Floats, limit: int) -> set[int]:
        """The keys of the rows that score highest, if above zero."""
        rows = (
            np.argpartition(-scores, limit)[:limit] if limit < len(scores) else range(len(scores))
        )
        return {self._keys[row] for row in rows if scores[row] > 0}

    def mask(self, keys: Collection[int | None], count: int) -> Floats:
        wanted = set(keys)
        return np.fromiter(map(wanted.__contains__, self._keys), np.float32, count)

    def cosines(self, query: Floats, keys: Sequence[int | None]) -> list[float]:
        windows = list(map(self._windows, keys))
        rows = [row for own in windows for row in own]
        if not rows:
            return [0.0] * len(keys)
        scores = iter((self._rows[rows] @ query * self._scales[rows]).tolist())
        return [max(islice(scores, len(own)), default=0.0) for own in windows]

    def vectors(self, keys: Sequence[int | None]) -> Floats:
        result = np.zeros((len(keys), self._rows.shape[1]), np.float32)
        for position, rows in enumerate(map(self._windows, keys)):
            if rows:
                result[position] = self._scales[rows] @ self._rows[rows]
        return unit(result)

    def _windows(self, key: int | None) -> range:
        if key is None or key not in self._first_row:
            return range(0)
        stop = start = self._first_row[key]
        while stop < len(self._keys) and self._keys[stop] == key:
            stop += 1
        return range(start, stop)

    def _grow(self, capacity: int, width: int) -> None:
        rows, scales = np.zeros((capacity, width), np.int8), np.zeros(capacity, np.float32)
        if used := len(self._keys):
            rows[:used], scales[:used] = self._rows[:used], self._scales[:used]
        self._rows, self._scales = rows, scales
