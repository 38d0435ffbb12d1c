"""The memlens library. Its public API is what `__all__` names; all else may change."""

from memlens_core.model import MemlensError
from memlens_core.workbench import Workbench

__all__ = ["MemlensError", "Workbench"]
