"""Moved to `memlens_core.text.values`."""

from memlens_core.text.values import Value, comparable, mismatch, same, shared, values

__all__ = ["Value", "comparable", "mismatch", "same", "shared", "values"]
