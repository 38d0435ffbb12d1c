"""Findings, read off the index."""

from memlens_core.diagnosis.check import Context
from memlens_core.diagnosis.runner import Diagnosis
from memlens_core.diagnosis.secret import known_secrets

__all__ = ["Context", "Diagnosis", "known_secrets"]
