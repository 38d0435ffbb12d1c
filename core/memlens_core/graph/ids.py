"""The keys that names are matched by, and the ids of the entities that nobody declared."""

from memlens_core.text import gist
from memlens_core.text.tokens import runs

INFERRED = "inferred:"


def name_key(name: str) -> str:
    """Without spaces, so that `fast api`, `Fast-API` and `FastAPI` are one name."""
    return gist(name).replace(" ", "")


def name_units(text: str) -> list[str]:
    """The folded words and CJK characters, a run of which may spell a name's key."""
    return [unit for run, word in runs(text) for unit in run or [word]]


def inferred_id(name: str) -> str:
    """The id for a name that a file uses without declaring it. A declared namesake absorbs it."""
    return INFERRED + name_key(name)
