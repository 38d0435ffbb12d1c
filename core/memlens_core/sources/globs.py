"""Patterns for paths."""

import re
from collections.abc import Callable
from functools import cache

_BRACES = re.compile(r"\{([^{}]*)\}")
_MOST_ALTERNATIVES = 64


@cache
def glob_matcher(patterns: tuple[str, ...]) -> Callable[[str], object]:
    """Globs in any letter case, where `**` crosses folders and a folder stands for its files."""
    wildcards = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}

    def translate(pattern: str) -> str:
        parts = re.split(r"(\*\*/|\*\*|\*|\?)", pattern.removeprefix("./").rstrip("/"))
        return "".join(wildcards.get(part) or re.escape(part) for part in parts) + "(?:/.*)?"

    return re.compile("|".join(map(translate, patterns)) or "(?!)", re.I | re.S).fullmatch


def alternatives(glob: str) -> list[str]:
    """`*.{a,b}` as `*.a` and `*.b`."""
    globs = [glob]
    while len(globs) < _MOST_ALTERNATIVES and (braced := next(filter(_BRACES.search, globs), None)):
        globs.remove(braced)
        before, choices, after = _BRACES.split(braced, maxsplit=1)
        globs += (before + choice + after for choice in choices.split(","))
    return globs
