"""The keys that names are matched by, and the ids of the entities that nobody declared."""

import re

from memlens_core.text import CJK, fold, gist

INFERRED = "inferred:"
_UNIT = re.compile(f"[{CJK}]|[^\\W_{CJK}]+")


def name_key(name: str) -> str:
    """Without spaces, so that `fast api`, `Fast-API` and `FastAPI` are one name."""
    return gist(name).replace(" ", "")


def name_units(text: str) -> list[str]:
    """The folded words and CJK characters, a run of which may spell a name's key."""
    return _UNIT.findall(fold(text))


def inferred_id(name: str) -> str:
    """The id for a name that a file uses without declaring it. A declared namesake absorbs it."""
    return INFERRED + name_key(name)
