"""`contradiction` and `superseded`: two plain statements that cannot both hold."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from memlens_core.checks.check import Check, Context
from memlens_core.graph.clashes import Topic, agree, clash, is_lasting, topics
from memlens_core.graph.proper import could_be_person
from memlens_core.graph.subjects import attribute
from memlens_core.model import Document, Edge, Finding, Message, Passage, finding_id
from memlens_core.text import gist, one_line, plain
from memlens_core.text.dates import first_date

_MOST_LOCATIONS = 6
_MOST_STATEMENTS = 40
"""Of one topic. So many say that it is a heading of some form, and no single fact."""
_QUOTED = 70
_KEYS_ASIDE = re.compile(r"[^:：(（]+[(（]([^()（）]+)[)）] ?[:：]")


@dataclass(frozen=True, eq=False)
class _Statement:
    edge: Edge
    passage: Passage

    @property
    def is_belief(self) -> bool:
        return self.passage.role == "belief"

    @property
    def counts(self) -> bool:
        """In a topic file, a table or a key with no subject is about that file's own matter."""
        line = self.passage
        is_local = self.edge.key and (line.kind == "row" or not self.edge.subject)
        return line.role != "quote" and not (is_local and self.is_belief and "/" in line.span.path)

    @cached_property
    def fills_a_form(self) -> bool:
        """Topic files of one kind share their headings and keys, and each has its own values."""
        edge, in_topic_file = self.edge, self.is_belief and "/" in self.passage.span.path
        return bool(in_topic_file and edge.key and edge.inherits) and not could_be_person(
            edge.subject
        )

    @property
    def qualifier(self) -> str:
        """The `staging` of `Port (staging): 81`. A date there only says when it was written."""
        aside = _KEYS_ASIDE.match(plain(self.passage.text)) if self.edge.key else None
        return gist(aside[1]) if aside and not first_date(aside[1]) else ""

    @property
    def seniority(self) -> tuple[object, ...]:
        """Beliefs first, then the oldest. A finding's id depends on this order."""
        line, path = self.passage, self.passage.span.path
        return not self.is_belief, line.date or "", path != "MEMORY.md", path, line.text


def find(context: Context) -> Iterator[Finding]:
    context.ages.refresh()
    groups: dict[Topic, list[_Statement]] = defaultdict(list)
    for own in context.index.each(_by_topic).values():
        for topic, statement in own:
            groups[topic].append(statement)
    reported: set[Passage] = set()
    for group in (group for group in groups.values() if len(group) > 1):
        group.sort(key=lambda statement: statement.seniority)
        doubted = [s for s in group if s.is_belief or is_lasting(s.edge)][:_MOST_STATEMENTS]
        for old in doubted:
            if old.passage not in reported and (against := _against(old, group, context)):
                alike = [s for s in doubted if agree(old.edge, s.edge)]
                reported.update(s.passage for s in (old, *against, *alike))
                yield _finding(old, [*against, *alike], context)


def _by_topic(document: Document) -> list[tuple[Topic, _Statement]]:
    passages = {passage.span: passage for passage in document.passages}
    statements = (_Statement(edge, passages[edge.span]) for edge in document.edges)
    return [(topic, s) for s in statements if s.counts for topic in topics(s.edge)]


def _against(old: _Statement, group: list[_Statement], context: Context) -> list[_Statement]:
    """Of the notes only the latest counts, and only if the belief was not written after it."""
    others = [s for s in group if s.passage is not old.passage and _is_comparable(old, s, context)]
    if len({s.edge.subject for s in group if s.is_belief}) > 1 or "/" in old.edge.span.path:
        others = [s for s in others if s.edge.subject and old.edge.subject]  # whose is it?
    if not is_lasting(old.edge):
        notes = [s for s in others if not s.is_belief]
        latest = [s for s in notes if s.passage.date == notes[-1].passage.date]
        stands = any(agree(old.edge, s.edge) for s in latest)
        others = [s for s in others if s.is_belief][:_MOST_STATEMENTS] + ([] if stands else latest)
    found = [s for s in others if clash(old.edge, s.edge) and s.qualifier == old.qualifier]
    return [s for s in found if s.is_belief or is_lasting(s.edge) or not _older(s, old, context)]


def _is_comparable(one: _Statement, other: _Statement, context: Context) -> bool:
    """In one file, a heading sets two lines apart. So does a list of forms with the same keys."""
    line = one.passage
    if line.span.path != other.passage.span.path:
        return not (one.fills_a_form and other.fills_a_form)
    if line.context != other.passage.context:
        return not (one.edge.key or one.edge.inherits or other.edge.inherits)
    if not one.edge.key:
        return True
    document = context.index.documents()[line.span.path]
    section = {p.span for p in document.passages if p.context == line.context}
    keys = [edge.key for edge in document.edges if edge.key and edge.span in section]
    is_attribute = line.kind == "bullet" and line.subject and attribute(one.edge.key)
    return bool(is_attribute) and len(keys) - len(set(keys)) == 1


def _older(one: _Statement, other: _Statement, context: Context) -> str | None:
    """The day of the one, if it is known to have been written before the other."""
    ours, theirs = context.ages.of(one.passage), context.ages.of(other.passage)
    if not (ours and theirs and ours.date < theirs.date):
        return None
    # Lines that git gives one age were imported or rewritten together, and may be far older.
    lines = context.index.documents()[other.passage.span.path].passages
    imported = theirs.source == "git" and all(p.date or context.ages.of(p) == theirs for p in lines)
    return None if imported else ours.date


def _finding(old: _Statement, others: list[_Statement], context: Context) -> Finding:
    new, a, b = others[0], old.passage, others[0].passage
    why = clash(old.edge, new.edge)
    kind = "superseded" if why == "changed" else "contradiction"
    identity = finding_id(kind, a.span.path, a.text, b.span.path, b.text)
    day = _older(old, new, context) if kind == "contradiction" and old.is_belief else None
    if old.edge.relation == "newer" or (new.is_belief and not day and _older(new, old, context)):
        old, new, day = new, old, _older(new, old, context)
    message = Message(f"contradiction.{why}", old=_quote(old, context), new=_quote(new, context))
    spans = tuple(dict.fromkeys(statement.passage.span for statement in (old, new, *others)))
    return Finding(
        identity,
        kind,
        "error" if why == "taste" else "warning",
        Message("contradiction.older", why=message, date=day) if day else message,
        spans[:_MOST_LOCATIONS],
    )


def _quote(statement: _Statement, context: Context) -> Message:
    """The line, or as much as fits around its statement, with its date or else its file."""
    line = statement.passage
    # Masked first: a secret that was cut short would not be known for one.
    text = one_line(context.secrets.mask(line.text))
    start = max(0, min(text.find(statement.edge.object) - _QUOTED // 2, len(text) - _QUOTED))
    text = "…" * (start > 0) + text[start : start + _QUOTED] + "…" * (start + _QUOTED < len(text))
    if line.date:
        return Message("contradiction.dated", text=text, date=line.date)
    return Message("contradiction.undated", text=text, path=line.span.path)


CHECK = Check("conflicts", {"contradiction": 1.0, "superseded": 0.9}, ("contradiction.*",), find)
