"""A ContextPack as prioritised sections within a token budget."""

from memlens_core.prompt.budget import fit
from memlens_core.prompt.sections import recalled_sections

__all__ = ["fit", "recalled_sections"]
