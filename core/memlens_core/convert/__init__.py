"""Move memory between Markdown, CtxFST and LightRAG."""

from memlens_core.convert.draft import draft_passages, markdown_to_ctxfst
from memlens_core.convert.lightrag.exporting import ctxfst_to_lightrag
from memlens_core.convert.lightrag.importing import lightrag_to_ctxfst
from memlens_core.convert.output import Conversion

__all__ = [
    "Conversion",
    "ctxfst_to_lightrag",
    "draft_passages",
    "lightrag_to_ctxfst",
    "markdown_to_ctxfst",
]
