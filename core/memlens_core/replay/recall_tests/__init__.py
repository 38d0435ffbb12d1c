"""Recall tests: a fix, pinned so that it stays fixed."""

from memlens_core.replay.recall_tests.file import FILE, RecallTest, pinning, read_tests
from memlens_core.replay.recall_tests.running import Failure, Report, Result, run_tests
from memlens_core.replay.recall_tests.suggestion import suggest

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
