"""A ContextPack as prioritised sections within a token budget."""

from memlens_core.search.prompt.budget import fit
from memlens_core.search.prompt.sections import recalled_sections

__all__ = ["fit", "recalled_sections"]
