"""The memlens library. Its public API is what `__all__` names; all else may change."""

from memlens_core.index import SyncReport
from memlens_core.model import ContextPack, Finding, Hit, MemlensError, Passage, Prompt, Span
from memlens_core.workbench import Workbench

__all__ = [
    "ContextPack",
    "Finding",
    "Hit",
    "MemlensError",
    "Passage",
    "Prompt",
    "Span",
    "SyncReport",
    "Workbench",
]
