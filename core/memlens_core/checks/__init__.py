"""Findings, read off the index."""

from memlens_core.checks.check import Context
from memlens_core.checks.runner import Diagnosis

__all__ = ["Context", "Diagnosis"]
