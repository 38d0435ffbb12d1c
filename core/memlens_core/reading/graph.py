"""The quick pass at index time: subjects, relations, and the entities that one file makes certain.

A relation may end at a name that is no entity. It counts only once the workspace has both ends.
"""

import re
from dataclasses import replace
from urllib.parse import unquote

from memlens_core.model import Document, Entity, Passage, Relation, Span
from memlens_core.reading import subjects
from memlens_core.reading.declared import field_statements
from memlens_core.reading.ids import inferred_id
from memlens_core.reading.lexer import CONTENT, aligned, tokens, units, verb_signs
from memlens_core.reading.names import core, name, titled
from memlens_core.reading.proper import could_be_person, is_common, well_known
from memlens_core.reading.spotting import spotted
from memlens_core.reading.statements import (
    LONGEST_LINE,
    actor,
    clauses,
    settle_verbs,
    split_key,
    statement,
    things,
)
from memlens_core.reading.ties import ties
from memlens_core.sources.markdown import cells
from memlens_core.text import fold, has_cjk, plain

_LINK = re.compile(r"\[\[([^\[\]|#]{1,80})[^\[\]]{0,80}\]\]|\]\((?!\w+:)([^()\s#]{1,200}\.md)\b")
_LIST = re.compile(r"\s\+\s|、|,\s|，")
_PRODUCT = re.compile(r"[A-Za-z][\w .#+-]*", re.ASCII)
_NOT_ASSERTED = {"unsure", "past", "was", "brief", "future", "missed"}
_LOOSE_VERBS = {"has", "needs", "supports", "takes", "manages", "uses"}
_ATTRIBUTE_RELATIONS = {"home": "lives_in", "employer": "works_at", "school": "studies_at"}
_PERSONAL = {"likes", "avoids", "eats", "allergic_to", "married_to", *_ATTRIBUTE_RELATIONS.values()}
"""Said of a person, once is enough to make entities of both ends."""
_TARGET_TYPES = {
    "lives_in": "place",
    "studies_at": "place",
    "works_at": "organization",
    "married_to": "person",
    "eats": "food",
}
_NOT_THINGS = {"status", "time", "date", "path", "url", "email", "phone", "version", "theme"}
_THIRD_PERSON = r" (?:\w+s|doesn.t|can\S*|never)\b"
_LIKENING = re.compile(r"(?<!not )(?<!n't )(?<!\bi )(?<!\bwe )\blike\b")
_NO_OBJECT = re.compile(
    r"\b(?:like|love|prefer|hate)s? (?:to\b|\w+, (?!and |or )\w+ (?!and |or )\w)|[爱怕]不?是"
)
"""`likes to paint`, `likes short, plain replies`, `愛是耐心`."""
_OWN_NAMES = {"name", "nickname"}
_STACK = re.compile(r"(?i)stack|\btech|(?:front|back).?end|framework|技[术術]|框架|[前后後]端")


def infer(document: Document) -> Document:
    """Give each passage its subject, and add the inferred entities and relations."""
    return _Inference(document).run()


class _Inference:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.own = subjects.file_subject(document)
        self.title = subjects.note_title(document)
        self.entities: dict[str, Entity] = {}
        self.relations: dict[tuple[str, str, Span], Relation] = {}

    def run(self) -> Document:
        document = self.document
        if named := subjects.profile(document):
            kind = "person" if subjects.role_of(document.path) == "user" else "agent"
            self._entity(named[0], kind, named[1], subjects.aliases(document, named[0]))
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
            if topic == text and passage.kind == "heading" and self._heads_person(passage):
                self._entity(topic, "person", span)
            return topic or subject
        for source, kind, target in ties(passage, self.own):
            self._edge(source, kind, target, span)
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
        subject = named or subject or label
        self._links(passage, label or subject)
        return subject

    def _heads_person(self, heading: Passage) -> bool:
        """A Latin word needs more than a heading: it could as well be a product, or a typo."""
        stands = heading.role == "belief" and not heading.chunk_id
        return stands and has_cjk(heading.text) and could_be_person(heading.text)

    def _row(self, passage: Passage, text: str, subject: str) -> str:
        first, *rest = cells(text)
        own = name(first)
        if own and not passage.superseded:
            for column, cell in zip(passage.columns[1:], rest, strict=False):
                if kind := subjects.attribute(column):
                    self._attribute(own, kind, cell, passage.span)
        self._links(passage, own or subject)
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
            likens = said.verb == "likes" and _LIKENING.search(folded, start, end)
            if likens or said.verb in _LOOSE_VERBS or _NO_OBJECT.search(folded, start):
                continue
            if has_cjk(who):
                acts = said.verb in ("eats", "allergic_to") and len(who) < 4
            else:
                acts = who.istitle() and bool(re.search(re.escape(who) + _THIRD_PERSON, text))
            for thing in objects:
                self._relate(who or named or subject, said.relation, thing, span, said.verb, acts)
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
        elif " + " in value and _STACK.search(key):
            for part in map(name, _LIST.split(value)):
                if _PRODUCT.fullmatch(part):
                    self._relate(subject, "uses", part, span)
                    if part[0].isupper() and part.isalnum() and not is_common(part):
                        self._entity(part, "tool", span)

    def _attribute(self, subject: str, kind: str, value: str, span: Span) -> None:
        if kind not in _NOT_THINGS | _OWN_NAMES:
            relation = "avoids" if kind[0] == "-" else _ATTRIBUTE_RELATIONS.get(kind, kind)
            for part in _LIST.split(value)[:8] if "/" not in value or kind == "timezone" else ():
                self._relate(subject, relation, name(part), span)

    def _links(self, passage: Passage, subject: str) -> None:
        text, span = passage.text, passage.span
        if "](" in text or "[[" in text:
            source = subjects.note_name(span.path) or subject
            for wiki, path in _LINK.findall(text):
                target = subjects.note_name(wiki or unquote(path))
                if target and wiki:
                    self._entity(target, "note", span)
                self._relate(source, "links_to", target, span)

    def _relate(
        self, source: str, kind: str, target: str, span: Span, verb: str = "", said: bool = False
    ) -> None:
        """`said` if the line's own sentence shows that the source is somebody."""
        if kind in _ATTRIBUTE_RELATIONS.values() and not _is_whereabouts(kind, target):
            return
        if (
            self._edge(source, kind, target, span)
            and kind.removeprefix("not_") in _PERSONAL
            and (
                inferred_id(source) in self.entities
                or (said and " " not in source)
                or could_be_person(source)
            )
        ):
            self._entity(source, "person", span)
            self._entity(target, _TARGET_TYPES.get(verb or kind, "thing"), span)

    def _edge(self, source: str, kind: str, target: str, span: Span) -> bool:
        ends = inferred_id(source), inferred_id(target)
        if not source or not target or ends[0] == ends[1]:
            return False
        self.relations.setdefault((*ends, span), Relation(ends[0], kind, ends[1], span, "inferred"))
        return True

    def _entity(self, called: str, sort: str, span: Span, aliases: tuple[str, ...] = ()) -> None:
        key, at = inferred_id(called), Span.at(span.path, span.line)
        self.entities.setdefault(key, Entity(key, called, sort, at, aliases, inferred=True))


def _is_proper(word: str, text: str) -> bool:
    """Capitalised, or a Latin word in a Chinese line."""
    return word[0].isupper() or has_cjk(text)


def _is_whereabouts(kind: str, target: str) -> bool:
    """Not `Location: Dropbox`, nor `學校：四年級`, where only an ending can show a name."""
    known = well_known().get(fold(target))
    if kind == "lives_in" and known:
        return known.type == "place"
    if kind == "studies_at" and has_cjk(target):
        return any(spot.type == "place" for spot in spotted(target, False).spots)
    return " " not in target if has_cjk(target) else target[:1].isupper()
