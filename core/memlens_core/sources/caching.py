"""Keep derived work for as long as the file that it came from is unchanged."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from memlens_core.model import Document
from memlens_core.pacing import yield_to_user

T = TypeVar("T")


def per_document(compute: Callable[[Document], T]) -> Callable[[Document], T]:
    """The result must not hold the Document itself, or neither is ever freed."""
    results: WeakKeyDictionary[Document, T] = WeakKeyDictionary()

    @wraps(compute)
    def cached(document: Document) -> T:
        if document not in results:
            yield_to_user()
            results[document] = compute(document)
        return results[document]

    return cached
