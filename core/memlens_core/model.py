"""The values that flow from files to the prompt. All are frozen, and all lead to a line."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from memlens_core.messages import MemlensError as MemlensError
from memlens_core.messages import Message as Message

Progress = Callable[[str, int, int], None]
"""Called with the stage (index, embed, download), the work done and its total."""

PassageKind = Literal["heading", "label", "bullet", "paragraph", "row", "code", "field", "meta"]
Format = Literal["markdown", "ctxfst", "skill", "graph"]
Role = Literal["belief", "record", "quote"]
"""What the agent holds true now, what was true on its day, and what somebody said."""
Basis = Literal["declared", "stated", "model"]
"""In CtxFST; in a plain sentence; or read by a model."""
Severity = Literal["error", "warning", "hint"]
CONFLICTS = ("contradiction", "superseded")
"""The kinds of finding that set two lines against each other."""
SUPPORTING = "Supporting Chunks"
"""The label of the prompt's section that holds the recalled lines themselves."""
Channel = Literal["keyword", "fuzzy", "vector", "entity", "graph"]


def ignore_progress(stage: str, done: int, total: int) -> None:
    """The `Progress` for a caller that shows none."""


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """Lines of a memory file: 1-based and inclusive."""

    path: str
    line: int
    end_line: int

    @classmethod
    def at(cls, path: str, line: int) -> Span:
        return cls(path, line, line)

    def overlaps(self, other: Span) -> bool:
        return (
            self.path == other.path and self.line <= other.end_line and other.line <= self.end_line
        )

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


@dataclass(frozen=True, slots=True)
class Passage:
    """The unit of search. `field` is a front matter value; `meta` is structure, such as an id."""

    span: Span
    kind: PassageKind
    text: str
    """As written, less the list or heading marker and any HTML comment."""
    context: tuple[str, ...] = ()
    """Headings, label line and parent bullets, outermost first."""
    columns: tuple[str, ...] = ()
    """The header of a table row."""
    subject: str = ""
    """Who or what it is about. Always inferred."""
    date: str | None = None
    chunk_id: str | None = None
    superseded: bool = False
    """Struck through, or marked `status: superseded`."""
    role: Role = "belief"

    def having(self, *, subject: str = "", date: str = "", role: Role | None = None) -> Passage:
        """`dataclasses.replace` would take a fifth of the time that indexing takes."""
        written = self.span, self.kind, self.text, self.context, self.columns
        inferred = subject or self.subject, date or self.date
        return Passage(*written, *inferred, self.chunk_id, self.superseded, role or self.role)


@dataclass(frozen=True, slots=True)
class Entity:
    """A node of the graph. A SKILL.md is one too, whose id is its name."""

    id: str
    name: str
    type: str
    span: Span
    aliases: tuple[str, ...] = ()
    description: str = ""
    inferred: bool = False
    fields: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Everything else that it declares: `cost`, `idempotent`, unknown fields."""

    @property
    def guessed(self) -> bool:
        """Inferred now, or by the converter that wrote its declaration."""
        return self.inferred or self.fields.get("inferred") is True

    @property
    def basis(self) -> Basis:
        return _basis(self)


@dataclass(frozen=True, slots=True)
class Relation:
    source: str
    type: str
    target: str
    span: Span
    origin: str = "relations"
    """relations, preconditions, postconditions or related_skills; `inferred` if nobody wrote it."""
    negated: bool = False
    """A `NOT id` precondition."""
    score: float | None = None
    fields: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @property
    def inferred(self) -> bool:
        return self.origin == "inferred"

    @property
    def guessed(self) -> bool:
        """Inferred now, or by the converter that wrote its declaration."""
        marked = self.fields.get("inferred") is True or self.fields.get("direction") == "guessed"
        return self.inferred or marked

    @property
    def basis(self) -> Basis:
        return _basis(self)


def _basis(part: Entity | Relation) -> Basis:
    return "declared" if not part.inferred else "model" if "model" in part.fields else "stated"


@dataclass(frozen=True, slots=True)
class Edge:
    """What a line plainly states, in its own words."""

    subject: str
    relation: str
    """As in `text/languages/en/edges.txt`."""
    object: str
    span: Span
    key: str = ""
    """What the object is the value of, if the relation is `value` or `newer`."""
    inherits: bool = False
    """Its subject comes from a heading or from the file."""
    profile: str = ""
    """`user` or `assistant`, if it is about one of them."""


@dataclass(frozen=True, slots=True)
class Reference:
    """An id that a chunk names in `entities`, `state_refs` or `dependencies`."""

    field: str
    target: str
    span: Span


@dataclass(frozen=True, slots=True)
class Chunk:
    id: str
    span: Span
    """Its body, or its declaration if it has no body."""
    text: str = ""
    context: str = ""
    tags: tuple[str, ...] = ()
    priority: str = "medium"
    references: tuple[Reference, ...] = ()
    fields: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def targets(self, *fields: str) -> tuple[str, ...]:
        return tuple(ref.target for ref in self.references if ref.field in fields)


@dataclass(frozen=True, slots=True)
class Finding:
    id: str
    kind: str
    severity: Severity
    """A `hint` is a weak suspicion, shown only on request."""
    message: Message
    locations: tuple[Span, ...]
    confidence: float = 1.0


def finding_id(kind: str, *evidence: str) -> str:
    """Pass paths and text, never line numbers, so that the id survives moved lines."""
    digest = hashlib.sha256("\0".join(evidence).encode(errors="replace"))
    return f"{kind}-{digest.hexdigest()[:10]}"


def fault(span: Span, severity: Severity, code: str, /, **params: Any) -> Finding:
    """An `invalid` finding: something that could not be read as it was meant."""
    message = Message(code, **params)
    identity = finding_id("invalid", span.path, repr(message))
    return Finding(identity, "invalid", severity, message, (span,))


def file_fault(path: str, error: MemlensError) -> Finding:
    """A refusal to read a file, as a finding at its first line."""
    return fault(Span.at(path, 1), "error", error.message.code, **error.message.params)


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class Document:
    """One version of one file. It compares by identity, so it can key a cache of derived work."""

    path: str
    format: Format = "markdown"
    text: str = ""
    date: str | None = None
    front: Mapping[str, Any] = field(default_factory=dict)
    """Front matter, less a CtxFST file's entities, relations and chunks."""
    passages: tuple[Passage, ...] = ()
    entities: tuple[Entity, ...] = ()
    relations: tuple[Relation, ...] = ()
    chunks: tuple[Chunk, ...] = ()
    faults: tuple[Finding, ...] = ()
    edges: tuple[Edge, ...] = ()


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Passage
    score: float
    channels: Mapping[Channel, float] = field(default_factory=dict, hash=False)
    copies: tuple[Span, ...] = ()
    priority: str = "medium"
    entities: tuple[str, ...] = ()
    """The ids of the matched entities that it is about."""

    @property
    def span(self) -> Span:
        return self.passage.span

    def covers(self, span: Span) -> bool:
        return any(span.overlaps(own) for own in (self.span, *self.copies))


@dataclass(frozen=True, slots=True)
class Suspect:
    """A line set against a statement."""

    hit: Hit
    stance: Literal["disagrees", "related", "agrees"]
    reason: Message
    folded: tuple[Hit, ...] = ()
    """The records that agree, when this one stands for them all; newest first."""


@dataclass(frozen=True, slots=True)
class EntityMatch:
    entity: Entity
    score: float
    via: Relation | None = None
    """The edge that expansion followed to reach it."""


@dataclass(frozen=True, slots=True)
class ContextPack:
    """All that a query recalls: the seam between retrieval and its consumers."""

    query: str
    semantic: bool = False
    terms: frozenset[str] = frozenset()
    """The index terms to mark in a hit."""
    matched_entities: tuple[EntityMatch, ...] = ()
    expanded_entities: tuple[EntityMatch, ...] = ()
    similar_entities: tuple[EntityMatch, ...] = ()
    relations: tuple[Relation, ...] = ()
    """Those that touch a matched entity."""
    neighbours: Mapping[str, Entity] = field(default_factory=dict)
    """The entities at the ends of those relations, by id. An end that is missing dangles."""
    keyword_chunks: tuple[Hit, ...] = ()
    fuzzy_chunks: tuple[Hit, ...] = ()
    vector_chunks: tuple[Hit, ...] = ()
    entity_chunks: tuple[Hit, ...] = ()
    graph_chunks: tuple[Hit, ...] = ()
    fused_chunks: tuple[Hit, ...] = ()
    belief_chunks: tuple[Hit, ...] = ()
    """The best of the beliefs, however many notes rank above them."""


@dataclass(frozen=True, slots=True)
class PromptLine:
    text: str
    span: Span | None = None


@dataclass(frozen=True, slots=True)
class Section:
    label: str
    priority: int
    lines: tuple[PromptLine, ...]
    """Best first."""

    @property
    def content(self) -> str:
        return "\n".join(line.text for line in self.lines)


@dataclass(frozen=True, slots=True)
class LoadedFile:
    """A file that the host gives its model with no search, cut as the host cuts it."""

    path: str
    lines: tuple[PromptLine, ...]
    used: int
    limit: int | None = None
    unit: Literal["characters", "lines", "bytes"] = "characters"
    cut: tuple[Span, ...] = ()
    """Lines that never load, whole or in part."""

    def cuts(self, span: Span) -> bool:
        return any(map(span.overlaps, self.cut))


@dataclass(frozen=True, slots=True)
class Prompt:
    sections: tuple[Section, ...]
    dropped: tuple[Section, ...]
    estimated: int
    limit: int
    loaded: tuple[LoadedFile, ...] = ()

    @property
    def blocks(self) -> dict[str, list[PromptLine]]:
        """The lines under each label. Sections that differ only in priority share one."""
        blocks: dict[str, list[PromptLine]] = {}
        for section in self.sections:
            blocks.setdefault(section.label, []).extend(section.lines)
        return blocks

    @property
    def rendered(self) -> str:
        """What the query recalls, within the budget."""
        return "\n\n".join(
            "\n".join([f"## {label}", *(line.text for line in lines)])
            for label, lines in self.blocks.items()
        )

    @property
    def whole(self) -> str:
        """All that the model would see: the always-loaded files, then what is recalled."""
        files = ["\n".join([f"# {f.path}", *(line.text for line in f.lines)]) for f in self.loaded]
        return "\n\n".join(filter(None, [*files, self.rendered]))

    @property
    def lines(self) -> tuple[PromptLine, ...]:
        """Every line of the whole prompt."""
        loaded = (line for file in self.loaded for line in file.lines)
        return (*loaded, *(line for section in self.sections for line in section.lines))
