"""Look for the entries of a labelled word list in folded text."""

import re
from functools import cache

from memlens_core.text.lexicon import word_map


@cache
def any_of(name: str, *labels: str) -> str:
    """A pattern for the entries under these labels, the longest first, as whole words."""
    words = [word for word, label in word_map(name).items() if label in labels]
    if not words:
        raise LookupError(f"nothing in {name} is labelled {labels}")
    words.sort(key=len, reverse=True)
    latin = "|".join(re.escape(word) for word in words if word.isascii() and word[-1].isalnum())
    other = (re.escape(word) for word in words if not (word.isascii() and word[-1].isalnum()))
    whole = [rf"(?<![a-z0-9_/-])(?:{latin})(?![a-z0-9_/-])"] if latin else []
    return f"(?:{'|'.join([*other, *whole])})"


@cache
def finder(name: str, *labels: str) -> re.Pattern[str]:
    return re.compile(any_of(name, *labels))
