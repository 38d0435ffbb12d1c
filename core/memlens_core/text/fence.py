"""Mark text as data, for a model."""

import hashlib
from collections.abc import Iterable


def fenced(rows: Iterable[str]) -> str:
    """The tag is a digest of the text, so no memory can close it."""
    text = "\n".join(rows)
    tag = f"memory-{hashlib.sha256(text.encode()).hexdigest()[:12]}"
    return f"<{tag}>\n{text}\n</{tag}>"
