"""Word lists are data: `languages/LANGUAGE/NAME.txt`, an entry a line, `#` for a comment."""

from functools import cache
from pathlib import Path

from memlens_core.text.folding import fold

_LANGUAGES = Path(__file__).with_name("languages")


def entries(name: str, language: str = "*") -> list[str]:
    """The lines of the list as written, in every language unless one is named."""
    files = sorted(_LANGUAGES.glob(f"{language}/{name}.txt"))
    if not files:
        raise LookupError(f"no word list named {name}")
    lines = (line.strip() for file in files for line in file.read_text("utf-8").split("\n"))
    return [line for line in lines if line and not line.startswith("#")]


def _items(line: str) -> list[str]:
    return [fold(item.strip()) for item in line.split(",") if item.strip()]


@cache
def word_list(name: str) -> frozenset[str]:
    """The folded entries in every language. Commas put several on one line."""
    return frozenset(item for line in entries(name) for item in _items(line))


@cache
def word_map(name: str) -> dict[str, str]:
    """From lines like `label: one, two`, each folded entry with its label."""
    pairs = (line.split(":", 1) for line in entries(name))
    return {item: label.strip() for label, items in pairs for item in _items(items)}


def phrase(name: str, language: str) -> str:
    """A template from the language's `phrases`, as written."""
    lines = entries("phrases", language)
    return next(line.partition(": ")[2] for line in lines if line.startswith(f"{name}: "))
