"""`drift`: instruction files that are meant to tell several agents the same, and do not."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from memlens_core.checks.check import Check, of_the_text
from memlens_core.hosts.places import is_file
from memlens_core.index import Index
from memlens_core.model import Document, Finding, Message, Passage, Span, fault, finding_id
from memlens_core.sources.rule_files import home_of, readers, subagent_store
from memlens_core.text import fold, gist
from memlens_core.text.diff import likest

_ALIKE = 0.7
"""The share of each file's lines that the other must have."""
_LEAST_LINES = 4
_MOST_PLACES = 10
_OF_ONE_AGENT = re.compile(
    r"claude|codex|gemini|copilot|cursor|cline|windsurf|agents\.md|skill|`/\w"
)
_HEADER = re.compile(r"(?:<!--.*?-->\s*)?---\s.*?\n---", re.S)
"""Front matter, which reads as text below a generator's comment."""
_RULE = re.compile(r"\.[a-z]+(?:/rules|/instructions|rules)/([^.]+)")


def find(index: Index) -> Iterator[Finding]:
    groups: dict[object, list[Document]] = defaultdict(list)
    for path in filter(readers, index.paths()):
        if (document := index.document(path)) and not subagent_store(path):
            groups[_job(path)].append(document)
            yield from _link_as_text(index, document)
    for group in groups.values():
        for one, other in combinations(group, 2):
            yield from _drifted(one, other)


def _job(path: str) -> tuple[str, str]:
    """The folder that the file is for, and its name if it is one rule of many."""
    rule = _RULE.search(path)
    return home_of(path), rule[1] if rule else ""


def _lines(document: Document) -> dict[str, Passage]:
    skipped = header[0].count("\n") if (header := _HEADER.match(document.text)) else 0
    body = (p for p in document.passages if p.span.line > skipped)
    return {gist(p.text): p for p in body if p.kind not in ("heading", "meta") and gist(p.text)}


def _drifted(one: Document, other: Document) -> Iterator[Finding]:
    first, second = _lines(one), _lines(other)
    shared = first.keys() & second.keys()
    if len(shared) < max(_LEAST_LINES, _ALIKE * len(first), _ALIKE * len(second)):
        return
    sides = [[p for text, p in side.items() if text not in shared] for side in (first, second)]
    # What is said of one agent, its skills or its commands may well differ, as may its counterpart.
    meant = [p.text for side in sides for p in side if _is_of_one_agent(p)]
    own = [[p for p in side if not likest(p.text, meant, 50)] for side in sides]
    if count := max(map(len, own)):
        places = tuple(p.span for side in own for p in side[:_MOST_PLACES])
        message = Message("check.twins", one=one.path, other=other.path, count=count)
        identity = finding_id(
            "drift", one.path, other.path, *(p.text for side in own for p in side)
        )
        yield Finding(identity, "drift", "warning", message, places)


def _is_of_one_agent(passage: Passage) -> bool:
    return bool(_OF_ONE_AGENT.search(fold(" ".join((*passage.context[1:], passage.text)))))


def _link_as_text(index: Index, document: Document) -> Iterator[Finding]:
    """Where git cannot make a symbolic link, it writes a file that holds only the target."""
    target = document.text
    if re.fullmatch(r"[^\s\0]{1,200}", target):
        file = index.workspace.resolve(document.path)
        if is_file(file.parent / target) and target != file.name:
            yield fault(Span.at(document.path, 1), "warning", "check.link_as_text", target=target)


CHECK = Check(
    "twins",
    {"drift": 0.5, "invalid": 0.6},
    ("check.twins", "check.link_as_text"),
    of_the_text(find),
)
