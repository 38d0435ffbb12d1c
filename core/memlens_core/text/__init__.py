"""Folding, terms and token counts for Chinese and English, often in one line."""

from memlens_core.text.folding import (
    CJK,
    STRUCK,
    fold,
    gist,
    has_cjk,
    one_line,
    plain,
    printable,
    split_lines,
    squeezed,
)
from memlens_core.text.lexicon import word_list, word_map
from memlens_core.text.tokens import content_terms, count_tokens, marks, stem, terms

__all__ = [
    "CJK",
    "STRUCK",
    "content_terms",
    "count_tokens",
    "fold",
    "gist",
    "has_cjk",
    "marks",
    "one_line",
    "plain",
    "printable",
    "split_lines",
    "squeezed",
    "stem",
    "terms",
    "word_list",
    "word_map",
]
