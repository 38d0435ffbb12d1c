"""Findings, read off the index."""

from memlens_core.diagnosis.runner import Diagnosis
from memlens_core.diagnosis.secret import known_secrets

__all__ = ["Diagnosis", "known_secrets"]
