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
    whole = [word for word in words if word.isascii() and word[-1].isalnum()]
    wide = [word for word in words if not word[0].isascii()]
    forms = (
        ("{}", [word for word in words if word not in whole and word not in wide]),
        (r"(?![\x00-\x7f])(?:{})", wide),  # most places are ruled out at once, for speed
        ("(?<![a-z0-9_/-])(?:{})(?![a-z0-9_/-])", whole),
    )
    listed = (form.format("|".join(map(re.escape, own))) for form, own in forms if own)
    return f"(?:{'|'.join(listed)})"


@cache
def finder(name: str, *labels: str) -> re.Pattern[str]:
    return re.compile(any_of(name, *labels))
