"""The outcome of setting one claim against another."""

from typing import Literal, NamedTuple

SURE, LIKELY, PLAUSIBLE, WEAK = 0.9, 0.7, 0.5, 0.35
"""A rule is sure, likely or weak. Evidence that adds up is between plausible and likely."""


class Verdict(NamedTuple):
    stance: Literal["contradiction", "superseded", "agrees"]
    why: str = ""
    """Names the sentence that explains it."""
    confidence: float = LIKELY

    def at_most(self, confidence: float) -> "Verdict":
        return self._replace(confidence=min(self.confidence, confidence))


AGREES = Verdict("agrees")
