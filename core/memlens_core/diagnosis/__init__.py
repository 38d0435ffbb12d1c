"""Findings, read off the index."""

from memlens_core.diagnosis.runner import Diagnosis

__all__ = ["Diagnosis"]
