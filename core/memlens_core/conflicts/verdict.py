"""The outcome of setting one claim against another."""

from typing import Literal, NamedTuple

SURE, LIKELY, WEAK = 0.9, 0.7, 0.35
"""The check reports them as an error, a warning and a hint."""


class Verdict(NamedTuple):
    stance: Literal["contradiction", "superseded"]
    why: str
    """Names the sentence that explains it."""
    confidence: float = LIKELY
    matter: str = ""
    """The words that both claims are about."""

    def at_most(self, confidence: float) -> "Verdict":
        return self._replace(confidence=min(self.confidence, confidence))
