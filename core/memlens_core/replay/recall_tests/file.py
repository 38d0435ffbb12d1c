"""Read and add to `memlens.tests.yaml`."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from memlens_core import limits
from memlens_core.edits.change import Change, FileChange
from memlens_core.edits.splice import Edit, Lines, splice
from memlens_core.model import MemlensError, Message, Span
from memlens_core.sources.decoding import current_bytes, to_utf8
from memlens_core.sources.workspace import Workspace
from memlens_core.text import printable
from memlens_core.text.phrases import readable, units

FILE = "memlens.tests.yaml"


_PHRASES = ("must", "must_not")
_CORRECTED = ("was", "now", "about", "because")


@dataclass(frozen=True, slots=True)
class RecallTest:
    query: str
    must: tuple[str, ...] = ()
    must_not: tuple[str, ...] = ()
    span: Span | None = field(default=None, compare=False)
    """Where it is written."""
    was: str = ""
    """A statement that must not be in the prompt in any wording."""
    now: str = ""
    """What took its place, if anything did."""
    about: str = ""
    because: str = ""
    """If `wrong`, a dated note must not say it either."""

    @property
    def checks(self) -> dict[str, str | tuple[str, ...]]:
        """As the file has them."""
        return {key: own for key in (*_PHRASES, *_CORRECTED) if (own := getattr(self, key))}


def read_tests(workspace: Workspace, file: Path | None = None) -> list[RecallTest]:
    """The tests in `file`, or else in the workspace's own, which need not exist."""
    name = str(file or FILE)
    data = _read(file or workspace.resolve(FILE), name)
    if data is None and file:
        raise MemlensError("proof.no_file", path=file)
    return _tests(_list_node(data or b"", name), name)


def pinning(workspace: Workspace, test: RecallTest) -> Change:
    """The change that adds the test, and leaves all else in the file as it is."""
    if not test.query.strip() or not test.checks:
        raise MemlensError("proof.nothing_to_pin")
    before = _read(workspace.resolve(FILE), FILE)
    node = _list_node(before or b"", FILE)
    tests = _tests(node, FILE)
    if test in tests:
        raise MemlensError("proof.pinned_already", at=tests[tests.index(test)].span)
    lines = Lines.of(before or b"")
    edits = _additions(lines.texts(), node, test)
    # YAML is Unicode, and a legacy encoding may not hold the new phrases.
    unicode = lines.encoding.name.startswith("utf")
    after = splice((before or b"") if unicode else to_utf8(before or b""), edits)
    try:
        intact = _tests(_list_node(after, FILE), FILE) == [*tests, test]
    except MemlensError:
        intact = False
    if not intact:
        raise MemlensError("proof.cannot_pin", path=FILE)
    return Change((FileChange(FILE, before, after),))


def _additions(lines: list[str], node: yaml.Node | None, test: RecallTest) -> list[Edit]:
    entries = [f"query: {_scalar(test.query)}"]
    for key, own in test.checks.items():
        written = _scalar(own) if isinstance(own, str) else f"[{', '.join(map(_scalar, own))}]"
        entries.append(f"{key}: {written}")
    flow = isinstance(node, yaml.SequenceNode) and node.flow_style

    def rewrite(start: yaml.Mark, end: yaml.Mark, text: str) -> Edit:
        new = lines[start.line][: start.column] + text + lines[end.line][end.column :]
        return Edit(Span(FILE, start.line + 1, end.line + 1), "replace", new.rstrip())

    if node and flow and node.value:
        last = node.value[-1].end_mark
        return [rewrite(last, last, f", {{{', '.join(entries)}}}")]
    listed = isinstance(node, yaml.SequenceNode) and not flow
    dashes = (re.match(r"( *)-(?: |$)", line) for line in lines if listed)
    indent = next((dash[1] for dash in dashes if dash), "  ")
    block = f"{indent}- " + f"\n{indent}  ".join(entries)
    edits = [Edit(Span.at(FILE, len(lines)), "insert_after", block if node else f"tests:\n{block}")]
    if node and (flow or (not listed and node.value)):  # `tests: []` or `tests: null`
        edits.append(rewrite(node.start_mark, node.end_mark, ""))
    return edits


def _scalar(text: str) -> str:
    """Bare where any YAML reader would take it as this text, in a list or out of one."""
    try:
        bare = text == printable(text) and yaml.safe_load(f"[{text}]") == [text]
    except (yaml.YAMLError, ValueError, RecursionError):
        bare = False
    return text if bare else json.dumps(text, ensure_ascii=text != printable(text))


def _read(file: Path, name: str) -> bytes | None:
    try:
        return current_bytes(file)
    except MemlensError as error:
        raise MemlensError("proof.bad_file", at=name, cause=error.message) from error


def _refusal(name: str, line: int, code: str, /, **params: object) -> MemlensError:
    return MemlensError("proof.bad_file", at=Span.at(name, line + 1), cause=Message(code, **params))


def _list_node(data: bytes, name: str) -> yaml.Node | None:
    """Nodes and not values: they know their lines, and `8080` or `no` stays text."""
    try:
        root = yaml.compose("\n".join(Lines.of(data).texts()) + "\n", yaml.SafeLoader)
    except MemlensError as error:
        raise MemlensError("proof.bad_file", at=name, cause=error.message) from error
    except (yaml.YAMLError, RecursionError) as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0)
        cause = getattr(error, "problem", None) or type(error).__name__
        raise _refusal(name, line, "proof.bad_yaml", cause=cause) from error
    return _fields(root, ("tests",), name).get("tests") if root and not _is_empty(root) else None


def _is_empty(node: yaml.Node) -> bool:
    return node.tag.endswith(":null")


def _fields(node: yaml.Node, known: tuple[str, ...], name: str) -> dict[str, yaml.Node]:
    """Strict, since a misspelt `must_not` would make a test that can never fail."""
    if not isinstance(node, yaml.MappingNode):
        raise _refusal(name, node.start_mark.line, "proof.keys", known=known)
    fields: dict[str, yaml.Node] = {}
    for key, value in node.value:
        if key.value not in known or key.value in fields:
            raise _refusal(name, key.start_mark.line, "proof.keys", known=known)
        fields[key.value] = value
    return fields


def _items(node: yaml.Node | None) -> list[yaml.Node]:
    if node is None or _is_empty(node):
        return []
    return list(node.value) if isinstance(node, yaml.SequenceNode) else [node]


def _tests(node: yaml.Node | None, name: str) -> list[RecallTest]:
    return [_test(item, name) for item in _items(node)]


def _test(node: yaml.Node, name: str) -> RecallTest:
    def text(item: yaml.Node) -> str:
        if not isinstance(item, yaml.ScalarNode) or not units(readable(item.value)):
            raise _refusal(name, item.start_mark.line, "proof.not_words")
        return str(item.value)

    fields, line = _fields(node, ("query", *_PHRASES, *_CORRECTED), name), node.start_mark.line
    must, must_not = (tuple(map(text, _items(fields.get(key)))) for key in _PHRASES)
    corrected = {key: text(fields[key]) for key in _CORRECTED if key in fields}
    if corrected.get("because", "wrong") not in ("wrong", "changed"):
        raise _refusal(name, fields["because"].start_mark.line, "proof.because")
    if "query" not in fields or not ("was" in corrected if corrected else must or must_not):
        raise _refusal(name, line, "proof.incomplete")
    if len(query := text(fields["query"])) > limits.QUERY_CHARACTERS:
        raise _refusal(name, line, "proof.long_query", limit=limits.QUERY_CHARACTERS)
    return RecallTest(query, must, must_not, Span.at(name, line + 1), **corrected)
