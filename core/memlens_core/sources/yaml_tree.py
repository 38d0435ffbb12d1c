"""Read YAML into nodes. PyYAML is slow to import, so this waits for a file that needs it."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from memlens_core import limits
from memlens_core.model import Finding, MemlensError, Severity, Span, fault, file_fault
from memlens_core.sources.front_matter import Node
from memlens_core.text import printable

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_MAX_REPAIRS = 10


def parse(
    path: str, lines: list[str], severity: Severity, first: int = 2
) -> tuple[Node, list[Finding]]:
    """Read these lines, numbered from `first`. A broken one is reported and the rest is kept."""
    lines = [re.sub("[\ufffe\uffff]", "\ufffd", printable(line)) for line in lines]
    faults: list[Finding] = []
    for _ in range(_MAX_REPAIRS):
        try:
            repeated: list[Node] = []
            root = _build(yaml.parse("\n".join(lines) + "\n", _LOADER), first, repeated)
            for key in repeated[:1]:
                at, cause = Span.at(path, key.line), f"“{key.text}” stands twice"
                faults.append(fault(at, "warning", "read.bad_yaml", cause=cause))
            return root, faults
        except yaml.MarkedYAMLError as error:
            index = _culprit(error, lines)
            at = Span.at(path, index + first)
            if not faults:  # later errors may only follow from leaving this line out
                faults.append(fault(at, severity, "read.bad_yaml", cause=error.problem))
            lines[index] = ""
        except MemlensError as error:
            faults.append(file_fault(path, error))
            break
    return Node({}, 1, 1), faults


def _culprit(error: yaml.MarkedYAMLError, lines: list[str]) -> int:
    """An unclosed quote or bracket is noticed late, so blame the line that opened it."""
    opened = re.search("quoted|flow|simple key", error.context or "")
    mark = error.context_mark if opened else error.problem_mark
    return min(mark.line if mark else 0, len(lines) - 1)


def _build(events: Iterator[Any], first: int, repeated: list[Node]) -> Node:
    """Without recursion, and counting what aliases would expand to."""
    root = Node([], 1, 1)
    open_nodes: list[tuple[Node, list[Node], str | None]] = [(root, root.items, None)]
    anchors: dict[str, Node] = {}
    expanded = 0
    for event in events:
        start, end = event.start_mark, event.end_mark
        line = start.line + first
        if isinstance(event, yaml.ScalarEvent):
            last = max(line, end.line + first - (not end.column))
            node, anchor = Node(event.value, line, last, not event.style), event.anchor
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(open_nodes) > limits.NESTING:
                raise MemlensError("read.too_deep", limit=limits.NESTING)
            mapping = isinstance(event, yaml.MappingStartEvent)
            open_nodes.append((Node({} if mapping else [], line, line), [], event.anchor))
            continue
        elif isinstance(event, yaml.CollectionEndEvent):
            node, children, anchor = open_nodes.pop()
            _close(node, children, repeated)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise yaml.MarkedYAMLError(problem="undefined alias", problem_mark=start)
            target = anchors[str(event.anchor)]
            node, anchor = Node(target.value, line, line, target.bare, target.size), None
            expanded += node.size
            if expanded > limits.YAML_ALIAS_NODES:
                raise MemlensError("read.too_many_aliases", limit=limits.YAML_ALIAS_NODES)
        else:
            continue
        if anchor:
            anchors[anchor] = node
        open_nodes[-1][1].append(node)
    return root.items[0] if root.items else Node({}, 1, 1)


def _close(node: Node, children: list[Node], repeated: list[Node]) -> None:
    node.size += sum(child.size for child in children)
    node.end_line = children[-1].end_line if children else node.line
    if isinstance(node.value, list):
        node.value = children
        return
    firsts = {key.text: key for key in reversed(children[::2])}
    repeated += (key for key in children[::2] if firsts[key.text] is not key)
    for key, value in zip(children[::2], children[1::2], strict=True):
        value.line = key.line
        if key.text == "<<":
            for merged in value.items:
                node.value = merged.fields | node.fields
        else:
            node.fields[key.text] = value
