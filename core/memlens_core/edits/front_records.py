"""Change the lists of records in front matter, and leave all other lines as they are written."""

from __future__ import annotations

import re
from collections.abc import Mapping

import yaml

from memlens_core.sources import yaml_tree
from memlens_core.sources.front_matter import Node, front_matter_length

Value = str | list[str]

_QUOTED_OR_LIST = r"""\[[^\]]*\]|"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'"""


def front_of(lines: list[str]) -> Node:
    return yaml_tree.parse("", lines[1 : max(front_matter_length(lines) - 1, 1)], "error")[0]


def add_record(lines: list[str], key: str, record: Mapping[str, Value]) -> None:
    """At the end of its list, laid out as the last one is."""
    if not front_matter_length(lines):
        lines[:0] = ["---", "---"]
    listed = front_of(lines).fields.get(key)
    if not listed:
        at = front_matter_length(lines)
        lines.insert(at - 1, f"{key}:")
    elif not listed.items:
        at = listed.line
        lines[at - 1] = f"{key}:"
    else:
        at = listed.end_line
    last = lines[listed.items[-1].line - 1] if listed and listed.items else "  - "
    lead = last[: last.find("-") + 1] + " "
    fields = [f"{name}: {_written(value)}" for name, value in record.items()]
    if last.lstrip(" -").startswith("{"):
        fields = ["{" + ", ".join(fields) + "}"]
    lines[at:at] = [lead + fields[0], *(" " * len(lead) + field for field in fields[1:])]


def set_field(lines: list[str], record: Node, key: str, value: Value) -> None:
    field, first = record.fields.get(key), lines[record.line - 1]
    is_inline = first.lstrip(" -").startswith("{")
    new = f"{key}: {_written(value)}"
    if field:
        bare = r"[^,}]*?(?=\s*[,}])" if is_inline else r".*?(?=\s+#|\s*$)"
        old = re.compile(rf"\b{key}:[ \t]*(?:{_QUOTED_OR_LIST}|{bare})")
        lines[field.line - 1] = old.sub(lambda _: new, lines[field.line - 1], count=1)
    elif is_inline:
        before, brace, after = lines[record.end_line - 1].rpartition("}")
        lines[record.end_line - 1] = f"{before.rstrip()}, {new}{brace}{after}"
    else:
        lines.insert(record.end_line, " " * (len(first) - len(first.lstrip(" -"))) + new)


def add_item(lines: list[str], record: Node, key: str, item: str) -> None:
    """To a list that one of the record's fields holds."""
    items = record.get(key).items
    last = items[-1].line if items else 0
    if last > record.get(key).line and (lead := re.match(r"\s*- ", lines[last - 1])):
        lines.insert(items[-1].end_line, lead[0] + _written(item))
    else:
        set_field(lines, record, key, [*(own.text for own in items), item])


def _written(value: Value) -> str:
    """On one line, quoted only where YAML needs it."""
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    is_id = re.fullmatch(r"(?:NOT )?\w+:[\w-]+", value)  # PyYAML would quote its colon
    dumped = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=2**30)
    return value if is_id else str(dumped).strip()[1:-1]
