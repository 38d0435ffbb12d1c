"""The keys that names are matched by, and the ids of the entities that nobody declared."""

from memlens_core.text import gist

INFERRED = "inferred:"


def name_key(name: str) -> str:
    """Without spaces, so that `fast api`, `Fast-API` and `FastAPI` are one name."""
    return gist(name).replace(" ", "")


def inferred_id(name: str) -> str:
    """The id for a name that a file uses without declaring it. A declared namesake absorbs it."""
    return INFERRED + name_key(name)
