"""One ranking from the channels' scores: a weighted blend, which beats rank fusion in Chinese."""

from collections.abc import Mapping

from memlens_core.model import Channel, Passage

Scores = Mapping[Channel, float]
Period = tuple[int | None, int | None, int | None]

WEIGHTS: Scores = {"keyword": 0.55, "fuzzy": 0.05, "vector": 0.7, "entity": 0.15, "graph": 0.05}
_IN_PERIOD = 0.3
_BELIEF = 0.05
"""Other things equal, what stands in long-term memory comes before one day's note."""
_ON_TOPIC = 0.9
_KINDS = {"meta": 0.5, "heading": 0.85, "label": 0.8, "code": 0.9}
_SUPERSEDED = 0.8


def fuse(passage: Passage, scores: Scores, period: Period, topic: float) -> float:
    """Scores run from 0 to 1. `topic` is how far its chunk's entities fit the query, about 0."""
    blend = sum(weight * scores.get(channel, 0) for channel, weight in WEIGHTS.items())
    blend += _IN_PERIOD * _in_period(passage.date, period) + _ON_TOPIC * topic
    blend += _BELIEF * (passage.role == "belief")
    return blend * standing(passage)


def standing(passage: Passage) -> float:
    """Statements come before the structure around them."""
    return _KINDS.get(passage.kind, 1) * (_SUPERSEDED if passage.superseded else 1)


def _in_period(date: str | None, period: Period) -> float:
    """The share of the named year, month and day that the date meets, stopping at a miss."""
    if date is None or not any(period):
        return 0
    met = 0.0
    for named, part, worth in zip(period, date.split("-"), (0.2, 0.5, 0.3), strict=True):
        if named is not None:
            if named != int(part):
                break
            met += worth
    return met
