"""Findings, read off the index."""

from memlens_core.diagnosis.check import Context
from memlens_core.diagnosis.runner import Diagnosis

__all__ = ["Context", "Diagnosis"]
