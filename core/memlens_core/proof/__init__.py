"""Recall tests: a fix, pinned so that it stays fixed."""

from memlens_core.proof.recall import Failure, Report, Result, run_tests
from memlens_core.proof.suggestion import suggest
from memlens_core.proof.suite import FILE, RecallTest, pinning, read_tests

__all__ = [
    "FILE",
    "Failure",
    "RecallTest",
    "Report",
    "Result",
    "pinning",
    "read_tests",
    "run_tests",
    "suggest",
]
