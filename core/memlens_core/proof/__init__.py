"""Recall tests: a fix, pinned so that it stays fixed."""

from memlens_core.proof.recall import Failure, Report, Result, run
from memlens_core.proof.suggestion import suggest
from memlens_core.proof.suite import FILE, RecallTest, load, pin

__all__ = ["FILE", "Failure", "RecallTest", "Report", "Result", "load", "pin", "run", "suggest"]
