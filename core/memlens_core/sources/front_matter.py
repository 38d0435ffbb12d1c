"""YAML front matter as a tree that remembers its lines."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

_KEY = re.compile(r"\s*(?:- )?[^\s:#][^:]*:(?:\s|$)")
_LITERALS = {"true": True, "false": False, "null": None, "~": None, "": None}
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(\.\d{1,15})?")


@dataclass(slots=True)
class Node:
    value: str | list[Node] | dict[str, Node]
    line: int
    """For a mapping's value, the line of its key."""
    end_line: int
    bare: bool = False
    size: int = 1

    @property
    def text(self) -> str:
        """A scalar as written, so that `3.10` and `No` stay what they are."""
        if not isinstance(self.value, str) or (self.bare and self.value in ("null", "~")):
            return ""
        return self.value.strip()

    @property
    def items(self) -> list[Node]:
        """A list's items. A lone value counts as a list of one."""
        if isinstance(self.value, list):
            return self.value
        return [self] if self.text or self.fields else []

    @property
    def fields(self) -> dict[str, Node]:
        return self.value if isinstance(self.value, dict) else {}

    def get(self, *keys: str) -> Node:
        """The first of these keys that is present, or else an empty node."""
        for key in keys:
            if key in self.fields:
                return self.fields[key]
        return Node("", self.line, self.line)

    def data(self) -> Any:
        """Plain values that JSON can hold."""
        if isinstance(self.value, dict):
            return {key: node.data() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.data() for node in self.value]
        if self.bare and self.value.lower() in _LITERALS:
            return _LITERALS[self.value.lower()]
        if self.bare and (number := _NUMBER.fullmatch(self.value)):
            value = float(self.value) if number[1] else int(self.value)
            return value if str(value) == self.value else self.value
        return self.value


def front_matter_length(lines: list[str]) -> int:
    """How many lines the front matter takes, both rules included; 0 if there is none."""
    if not lines or lines[0].rstrip() != "---":
        return 0
    first = next((line for line in lines[1:] if line.strip() and not line.startswith("#")), "")
    if _KEY.match(first) or first.rstrip() == "---":
        for number, line in enumerate(lines[1:], 2):
            if line.rstrip() in ("---", "..."):
                return number
    return 0
