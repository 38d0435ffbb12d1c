"""The quick pass at index time: subjects, and the entities and relations that nobody declared."""

import re
from dataclasses import replace
from urllib.parse import unquote

from memlens_core.model import Document, Entity, Passage, Relation, Span
from memlens_core.reading import subjects
from memlens_core.reading.declared import field_statements
from memlens_core.reading.ids import inferred_id
from memlens_core.reading.lexer import CONTENT, aligned, tokens, units, verb_signs
from memlens_core.reading.names import core, name, titled
from memlens_core.reading.statements import (
    LONGEST_LINE,
    actor,
    clauses,
    settle_verbs,
    split_key,
    statement,
    things,
)
from memlens_core.sources.markdown import cells
from memlens_core.text import has_cjk, plain

_LINK = re.compile(r"\[\[([^\[\]|#]{1,80})[^\[\]]{0,80}\]\]|\]\((?!\w+:)([^()\s#]{1,200}\.md)\b")
_IDENTIFIER = re.compile(r"`([A-Z][a-z]*[A-Z][a-z]\w{1,36})`")
_BORROWED = re.compile(
    r"(?<![\w./-])(?<![a-z] )[A-Z][A-Za-z]*[a-z][A-Za-z]+(?: [A-Z][A-Za-z]+)?(?![\w./-]| [a-z])",
    re.ASCII,
)
"""A capitalised Latin word amid Chinese is nearly always a name."""
_MOST_MENTIONS = 4
_LIST = re.compile(r"\s\+\s|、|,\s|，")
_PRODUCT = re.compile(r"[A-Za-z][\w .#+-]*", re.ASCII)
_NOT_ASSERTED = {"unsure", "past", "was", "brief", "future", "missed"}
_LOOSE_VERBS = {"has", "needs", "supports", "takes", "manages", "uses"}
_ATTRIBUTE_RELATIONS = {"home": "lives_in", "employer": "works_at", "school": "studies_at"}
_NOT_THINGS = {"status", "time", "date", "path", "url", "email", "phone", "version", "theme"}


def infer(document: Document) -> Document:
    """Give each passage its subject, and add the inferred entities and relations."""
    return _Inference(document).run()


class _Inference:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.own = subjects.file_subject(document)
        self.title = subjects.note_title(document)
        self.entities: dict[str, Entity] = {}
        self.ids: dict[str, str] = {}
        self.relations: dict[tuple[str, str, Span], Relation] = {}

    def run(self) -> Document:
        document = self.document
        if named := subjects.profile(document):
            self._entity(named[0], subjects.role_of(document.path), named[1])
        stated = {}
        for passage, person, said, thing in field_statements(document):
            stated[passage.span] = person.name
            relation = Relation(person.id, said.relation, thing.id, passage.span, "inferred")
            self.relations[person.id, thing.id, passage.span] = relation
        passages = tuple(
            p.having(subject=stated.get(p.span) or self._read(p)) for p in document.passages
        )
        return replace(
            document,
            passages=passages,
            entities=(*document.entities, *self.entities.values()),
            relations=(*document.relations, *self.relations.values()),
        )

    def _read(self, passage: Passage) -> str:
        """Note what the passage relates, and give its subject."""
        span = passage.span
        subject = subjects.heading_subject(passage.context) or self.own
        if passage.kind in ("code", "meta", "field"):
            return subject
        text = plain(passage.text[:LONGEST_LINE])
        if passage.kind in ("heading", "label"):
            topic = titled(text)
            if topic and passage.kind == "heading" and not passage.chunk_id:
                self._entity(topic, "topic", span)
                self._relate(subject, "has", topic, span, "topic")
            return topic or subject
        if passage.kind == "row":
            return self._row(passage, text, subject)
        key, value = split_key(text)
        label = name(core(key)) if key else ""
        if label and passage.context == (self.title,):
            subject = label
        if passage.superseded or passage.text.startswith("[ ]"):
            return subject
        named = self._statements(value, subject or label, span)
        if key and not named:
            self._field(subject, key, value, span)
        if label and not subject and not self.document.date:
            self._entity(label, "key", span)
        subject = named or subject or label
        self._mentions(passage, label or subject)
        return subject

    def _row(self, passage: Passage, text: str, subject: str) -> str:
        first, *rest = cells(text)
        own = name(first)
        if own and not passage.superseded:
            self._relate(subject, "has", own, passage.span, "subject")
            for column, cell in zip(passage.columns[1:], rest, strict=False):
                if kind := subjects.attribute(column):
                    self._attribute(own, kind, cell, passage.span)
                elif "." not in cell:
                    self._relate(own, "has", name(cell), passage.span)
        self._mentions(passage, own or subject)
        return own or subject

    def _statements(self, text: str, subject: str, span: Span) -> str:
        """Relate what each clause states, and give the first subject that the line names."""
        folded, named = aligned(text), ""
        verbs = verb_signs()
        for start, end in clauses(text):
            if verbs.isdisjoint(units(folded[start:end])) or folded[end - 1] == "?":
                continue
            found = settle_verbs(tokens(folded, start, end), folded)
            said = statement(found)
            if not said or any(token.role in _NOT_ASSERTED for token in found):
                continue
            who = actor(text, said.subject)
            if said.subject and not who:
                continue
            objects = things(text, said.objects)
            if said.verb in _LOOSE_VERBS:
                # These verbs take any phrase at all, so only a product's name is safe.
                objects = [o for o in objects if _PRODUCT.fullmatch(o) and _is_proper(o, text)]
                if not objects or not who.isascii():
                    who = who if objects and said.verb == "uses" and len(who) > 2 else ""
                    objects = objects if who or not said.subject else []
            named = named or who
            for thing in objects:
                self._relate(who or named or subject, said.relation, thing, span)
        return named or self._owner(text, folded)

    @staticmethod
    def _owner(text: str, folded: str) -> str:
        """The name that opens `Nadia's recital…` or `小明的作業…`."""
        opening = folded[:24]
        if "的" not in opening[:5] and "'s " not in opening:
            return ""
        found = tokens(opening)
        at = next((i for i, token in enumerate(found) if token.role not in CONTENT), 0)
        return actor(text, found[:at]) if found[at].role == "of" else ""

    def _field(self, subject: str, key: str, value: str, span: Span) -> None:
        if kind := subjects.attribute(key):
            self._attribute(subject, kind, value, span)
            return
        if (label := name(key)) and core(label) == label:
            self._relate(subject, "has", label, span, "key")
        if " + " in value:
            for part in map(name, _LIST.split(value)):
                if _PRODUCT.fullmatch(part):
                    self._relate(subject, "uses", part, span)

    def _attribute(self, subject: str, kind: str, value: str, span: Span) -> None:
        if kind not in _NOT_THINGS:
            relation = "avoids" if kind[0] == "-" else _ATTRIBUTE_RELATIONS.get(kind, kind)
            for part in _LIST.split(value)[:8] if "/" not in value or kind == "timezone" else ():
                self._relate(subject, relation, name(part), span)

    def _mentions(self, passage: Passage, subject: str) -> None:
        text, span = passage.text, passage.span
        if "](" in text or "[[" in text:
            source = subjects.note_name(span.path) or subject
            for wiki, path in _LINK.findall(text):
                target = subjects.note_name(wiki or unquote(path))
                if target and not source:
                    self._entity(target, "note", span)
                self._relate(source, "links_to", target, span, "note")
        if subject and (has_cjk(text) or "`" in text):
            marked = _BORROWED if has_cjk(text) else _IDENTIFIER
            for word in marked.findall(text, 0, LONGEST_LINE)[:_MOST_MENTIONS]:
                if word not in subject:
                    self._relate(subject, "mentions", name(word), span)

    def _relate(self, source: str, kind: str, target: str, span: Span, sort: str = "thing") -> None:
        if source and target:
            ends = self._entity(source, "subject", span), self._entity(target, sort, span)
            if ends[0] != ends[1]:
                relation = Relation(ends[0], kind, ends[1], span, "inferred")
                self.relations.setdefault((*ends, span), relation)

    def _entity(self, called: str, sort: str, span: Span) -> str:
        if called not in self.ids:
            key = self.ids[called] = inferred_id(called)
            at = Span.at(span.path, span.line)
            self.entities.setdefault(key, Entity(key, called, sort, at, inferred=True))
        return self.ids[called]


def _is_proper(word: str, text: str) -> bool:
    """Capitalised, or a Latin word in a Chinese line."""
    return word[0].isupper() or has_cjk(text)
