"""The pass at index time: subjects, edges, and the entities that one file makes certain.

A relation may end at a name that is no entity. It counts only once the workspace has both ends.
"""

import re
from dataclasses import replace
from urllib.parse import unquote

from memlens_core.graph import subjects
from memlens_core.graph.edges import read_edges
from memlens_core.graph.field_edges import field_edges
from memlens_core.graph.ids import inferred_id
from memlens_core.graph.names import core, name, titled
from memlens_core.graph.proper import could_be_person, well_known
from memlens_core.graph.statements import LONGEST_LINE, split_key
from memlens_core.model import Document, Edge, Entity, Passage, Relation, Span
from memlens_core.sources.markdown import cells
from memlens_core.text import fold, has_cjk, plain, word_map

_LINK = re.compile(r"\[\[([^\[\]|#]{1,80})[^\[\]]{0,80}\]\]|\]\((?!\w+:)([^()\s#]{1,200}\.md)\b")
_SHOWN_AS = {"-likes": "avoids", "-eats": "avoids", "-uses": "avoids"}
_KEYS = {"home": "lives_in", "employer": "works_at", "school": "studies_at", "host": "runs_on"}
_TARGET_TYPES = {
    "likes": "thing",
    "avoids": "thing",
    "allergic_to": "thing",
    "eats": "food",
    "lives_in": "place",
    "studies_at": "place",
    "works_at": "organization",
}
"""Said of a person, once is enough to make entities of both ends."""
_NOT_THINGS = {"status", "time", "date", "path", "url", "email", "phone", "version", "theme"}
_OWN_NAMES = {"name", "nickname"}


def infer(document: Document) -> Document:
    """Give each passage its subject, and add the edges and the inferred entities and relations."""
    return _Inference(document).run()


class _Inference:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.own = subjects.file_subject(document)
        self.title = subjects.note_title(document)
        self.edges: list[Edge] = []
        self.entities: dict[str, Entity] = {}
        self.relations: dict[tuple[str, str, Span], Relation] = {}

    def run(self) -> Document:
        document = self.document
        if named := subjects.profile(document):
            kind = "person" if subjects.role_of(document.path) == "user" else "agent"
            self._entity(named[0], kind, named[1], subjects.aliases(document, named[0]))
        stated = {}
        for person, edge, thing in field_edges(document):
            stated[edge.span] = person.name
            self.edges.append(edge)
            relation = Relation(person.id, _relation(edge), thing.id, edge.span, "inferred")
            self.relations[person.id, thing.id, edge.span] = relation
        passages = tuple(
            p.having(subject=stated.get(p.span) or self._read(p)) for p in document.passages
        )
        return replace(
            document,
            passages=passages,
            edges=tuple(self.edges),
            entities=(*document.entities, *self.entities.values()),
            relations=(*document.relations, *self.relations.values()),
        )

    def _read(self, passage: Passage) -> str:
        """Note what the passage states, and give its subject."""
        subject = subjects.heading_subject(passage.context) or self.own
        if passage.kind in ("code", "meta"):
            return subject
        text = plain(passage.text[:LONGEST_LINE])
        if passage.kind in ("heading", "label"):
            topic = titled(text)
            if topic == text and passage.kind == "heading" and self._heads_person(passage):
                self._entity(topic, "person", passage.span)
            return topic or subject
        edges = read_edges(passage.having(subject=subject))
        self.edges += edges
        if passage.kind == "field":
            return subject
        for edge in edges if passage.role != "quote" else ():
            self._relate(edge)
        label = name(cells(text)[0] if passage.kind == "row" else core(split_key(text)[0]))
        self._links(passage, label or subject)
        if label and (passage.kind == "row" or passage.context == (self.title,)):
            subject = label
        named = (e.subject for e in edges if not e.inherits and name(e.subject))
        return next(named, "") or subject or label

    def _heads_person(self, heading: Passage) -> bool:
        """A Latin word needs more than a heading: it could as well be a product, or a typo."""
        stands = heading.role == "belief" and not heading.chunk_id
        return stands and has_cjk(heading.text) and could_be_person(heading.text)

    def _links(self, passage: Passage, subject: str) -> None:
        text, span = passage.text, passage.span
        if "](" in text or "[[" in text:
            source = subjects.note_name(span.path) or subject
            for wiki, path in _LINK.findall(text):
                target = subjects.note_name(wiki or unquote(path))
                if target and wiki:
                    self._entity(target, "note", span)
                self._join(source, "links_to", target, span)

    def _relate(self, edge: Edge) -> None:
        kind, span = _relation(edge), edge.span
        source, target = name(edge.subject), name(edge.object, is_object=True)
        if kind in _KEYS.values() and not _is_whereabouts(kind, target):
            return
        if not kind or not self._join(source, kind, target, span):
            return
        is_kin = kind in word_map("kin").values()
        # A sentence about somebody shows that its subject is one. A heading might be anything.
        said = not (edge.inherits or edge.key) and " " not in source and len(source) < 12
        if is_kin and (not edge.key or could_be_person(target)):
            self._entity(source, "person", span)
            self._entity(target, "person", span)
        elif (sort := _TARGET_TYPES.get(kind.removeprefix("not_"))) and (
            said or inferred_id(source) in self.entities or could_be_person(source)
        ):
            self._entity(source, "person", span)
            self._entity(target, "food" if edge.relation.endswith("eats") else sort, span)

    def _join(self, source: str, kind: str, target: str, span: Span) -> bool:
        ends = inferred_id(source), inferred_id(target)
        if not source or not target or ends[0] == ends[1]:
            return False
        self.relations.setdefault((*ends, span), Relation(ends[0], kind, ends[1], span, "inferred"))
        return True

    def _entity(self, called: str, sort: str, span: Span, aliases: tuple[str, ...] = ()) -> None:
        key, at = inferred_id(called), Span.at(span.path, span.line)
        self.entities.setdefault(key, Entity(key, called, sort, at, aliases, inferred=True))


def _relation(edge: Edge) -> str:
    """What the tree calls it. Nothing for a rule, or for a key whose value is not a thing."""
    if not edge.key:
        kind = _SHOWN_AS.get(edge.relation, edge.relation.replace("-", "not_"))
        return "" if kind.endswith("may") else kind
    key = word_map("kin").get(fold(edge.key)) or subjects.attribute(edge.key)
    return "" if key in _NOT_THINGS | _OWN_NAMES or key[:1] == "-" else _KEYS.get(key, key)


def _is_whereabouts(kind: str, target: str) -> bool:
    """Not `Location: Dropbox`."""
    if kind == "lives_in" and (known := well_known().get(fold(target))):
        return known.type == "place"
    return " " not in target if has_cjk(target) else target[:1].isupper()
