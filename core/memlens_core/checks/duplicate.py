"""`duplicate`: text that was written twice. A status line that recurs in a log is not one."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from memlens_core.checks.check import Check, of_the_text
from memlens_core.index import Graph, Index
from memlens_core.model import (
    Document,
    Entity,
    Finding,
    Message,
    Passage,
    Severity,
    Span,
    finding_id,
)
from memlens_core.text import count_tokens, fold, plain
from memlens_core.text.wording import finder

_FIELD = re.compile(r"[^:：]{1,30}[:：]")
_TITLES = ("heading", "label", "meta")
_EARLIER_TRIED = 8
_BLOCK_LINES = 3
_BLOCK_TOKENS = 20
_FACT_TOKENS = 4
_OPENINGS = 4
_SENTENCE_END = re.compile(r"[.!;] |[。;!](?=[^ -~])|。")
_CLAUSE_END = re.compile(r"[.!;,] |[。;!,](?=[^ -~])|。| \(| [-–—] |(?<=[^ -~])[,(]|——")
# Signs and emoji are words too: -18 is not 18, and ✅ is not ❌.
_WORD = re.compile(r"-?\d+(?:[.:]\d+)*|[a-z]+|[^\s.,;:!、。()'\"“”「」*_–—-]")

Run = Sequence[Passage]


def find(index: Index) -> list[Finding]:
    found = [finding for own in index.each(_within).values() for finding in own]
    sections: dict[str, list[tuple[str, Span]]] = defaultdict(list)
    for own in index.each(_sections).values():
        for identity, place in own.items():
            sections[identity].append(place)
    for identity, places in sections.items():
        if len(places) > 1:
            message = Message("check.shared_section", text=places[0][0], count=len(places))
            spans = tuple(span for _, span in places)
            found.append(Finding(identity, "duplicate", "hint", message, spans, 0.5))
    return found + list(_namesakes(index))


def _namesakes(index: Index) -> Iterator[Finding]:
    """Declared entities under two ids, whose names differ only in case."""
    named: dict[str, list[Entity]] = defaultdict(list)
    for entity in Graph(index).declared().values():
        named[entity.name.casefold()].append(entity)
    for entities in named.values():
        if len({entity.name for entity in entities}) > 1:
            ids = [entity.id for entity in entities]
            message = Message("check.namesakes", name=entities[0].name, ids=ids)
            spans = tuple(sorted({entity.span for entity in entities}))
            yield Finding(
                finding_id("duplicate", *ids), "duplicate", "warning", message, spans, 0.9
            )


def _within(document: Document) -> list[Finding]:
    passages = [p for p in document.passages if p.kind != "field" and not p.superseded]
    passages = [p for p in passages if p.role != "quote"]
    # The same words under another heading are about something else, or another time.
    keys = [(p.context, p.date, fold(p.text)) for p in passages]
    starts: dict[tuple[object, ...], list[int]] = {}
    for first, again, length in _repeats(keys):
        starts.setdefault(tuple(keys[again : again + length]), [first]).append(again)
    found = []
    for key, places in starts.items():
        runs = [passages[start : start + len(key)] for start in places]
        following = passages[places[-1] + len(key) :][:1]
        whole = all(p.kind == "heading" for p in following)
        adjacent = places[0] + len(key) == places[1]
        if severity := _severity(runs, whole=whole, adjacent=adjacent):
            code = "check.repeated_block" if len(key) > 1 else "check.repeated_line"
            message = Message(code, text=runs[0][0].text, count=len(runs))
            identity = finding_id("duplicate", document.path, *(p.text for p in runs[0]))
            spans = tuple(map(_span, runs))
            # Prose between two lists may well introduce another subject.
            between = passages[places[0] + len(key) : places[1]]
            parted = runs[0][0].kind == "bullet" and any(p.kind == "paragraph" for p in between)
            severity = "hint" if parted or runs[0][-1].role != "belief" else severity
            found.append(Finding(identity, "duplicate", severity, message, spans, 0.9))
    return found + list(_near([p for p in passages if p.role == "belief"]))


def _near(beliefs: Sequence[Passage]) -> Iterator[Finding]:
    """Under one heading, a line that only says again what another says, whole or at its start."""
    parents = {title for passage in beliefs for title in passage.context}
    lines = [
        (passage, _statements(passage.text))
        for passage in beliefs
        if passage.kind in ("bullet", "paragraph") and passage.text not in parents
    ]
    holders: dict[object, list[Passage]] = defaultdict(list)
    for passage, statements in lines:
        for statement in statements:
            holders[passage.context, statement].append(passage)
    told = set()
    for passage, (whole, *_) in lines:
        alike = holders[passage.context, whole]
        if passage in told or len({fold(other.text) for other in alike}) < 2:
            continue
        # Records under one heading repeat their fields.
        apart = alike[-1].span.line - alike[0].span.end_line > 1
        if count_tokens(" ".join(whole)) >= _FACT_TOKENS and not (
            apart and _FIELD.match(passage.text)
        ):
            told.update(alike)
            identity = finding_id("duplicate", "near", passage.span.path, passage.text)
            message = Message("check.near_copy", text=passage.text)
            spans = tuple(other.span for other in alike)
            yield Finding(identity, "duplicate", "warning", message, spans, 0.8)


def _statements(text: str) -> list[tuple[str, ...]]:
    """The words of the whole text, of each sentence, and of each run of opening clauses."""
    folded = finder("idle_words", "idle").sub(" ", fold(plain(text)))
    openings = [folded[: end.start()] for end in islice(_CLAUSE_END.finditer(folded), _OPENINGS)]
    parts = folded, *_SENTENCE_END.split(folded), *openings
    return list(dict.fromkeys(tuple(_WORD.findall(part)) for part in parts))


def _repeats(keys: Sequence[object]) -> Iterator[tuple[int, int, int]]:
    """For each run that stood earlier: where it stood, where it stands again, and its length."""
    seen: dict[object, deque[int]] = {}
    position = 0

    def shared(earlier: int) -> int:
        most = min(position - earlier, len(keys) - position)
        # Stop where the run starts over, so that four copies are not taken for two pairs.
        ends = (
            n
            for n in range(1, most)
            if not keys[earlier + n] == keys[position + n] != keys[earlier]
        )
        return next(ends, most)

    while position < len(keys):
        if earlier := seen.get(keys[position]):
            first = max(earlier, key=shared)
            length = shared(first)
            yield first, position, length
            if length == 1:
                earlier.append(position)
            position += length
        else:
            seen[keys[position]] = deque([position], _EARLIER_TRIED)
            position += 1


def _severity(runs: Sequence[Run], *, whole: bool, adjacent: bool) -> Severity | None:
    """`whole`: the last copy ends its section. `adjacent`: the second follows the first."""
    run = runs[0]
    body = [p for p in run if p.kind not in _TITLES]
    tokens = sum(count_tokens(p.text) for p in body)
    logged = run[0].date is not None
    if tokens < _FACT_TOKENS:
        return None
    if logged and len(runs) > 2 and len(body) <= _BLOCK_LINES:
        return None
    block = len(body) >= _BLOCK_LINES and tokens >= _BLOCK_TOKENS
    if run[0].kind == "heading" and (whole or block):
        return "warning" if not logged or len(body) > 1 or tokens >= _BLOCK_TOKENS else None
    if block:
        return "warning" if adjacent else "hint"
    if logged or any(p.kind != "bullet" for p in body):
        return None
    # Records under one heading repeat their fields.
    return "warning" if adjacent or not all(_FIELD.match(p.text) for p in body) else None


def _sections(document: Document) -> dict[str, tuple[str, Span]]:
    """Each sizeable section, by an id that another file of the same date, or of none, can share."""
    passages = [p for p in document.passages if p.role != "quote" and document.format != "skill"]
    starts = [number for number, p in enumerate(passages) if p.kind == "heading"]
    runs = (passages[a:b] for a, b in pairwise([*starts, len(passages)]) if b - a > _BLOCK_LINES)
    return {
        finding_id("duplicate", run[0].date or "", *(p.text for p in run)): (
            run[0].text,
            _span(run),
        )
        for run in runs
    }


def _span(run: Run) -> Span:
    return Span(run[0].span.path, run[0].span.line, run[-1].span.end_line)


CHECK = Check(
    "duplicate",
    {"duplicate": 0.3},
    (
        "check.repeated_block",
        "check.repeated_line",
        "check.near_copy",
        "check.shared_section",
        "check.namesakes",
    ),
    of_the_text(find),
    only_in_memory=True,
)
