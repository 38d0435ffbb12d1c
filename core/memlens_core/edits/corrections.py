"""The edits that a correction calls for, as far as code can be sure of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memlens_core.edits.proposal import ProposedEdit
from memlens_core.edits.splice import texts_of
from memlens_core.graph.clashes import clash
from memlens_core.graph.edges import read_edges
from memlens_core.graph.lexer import aligned, tokens
from memlens_core.graph.statements import clauses
from memlens_core.index import Index
from memlens_core.model import Message, Passage, Span, Suspect
from memlens_core.search.locate.correction import Correction
from memlens_core.search.locate.scopes import scopes
from memlens_core.search.old_words.rewording import in_script_of, places
from memlens_core.text import content_terms, terms, values

_MOST_RELATED = 5
_LONGEST_SWAP = 3


def replacing(index: Index, old: str, new: str) -> Iterator[ProposedEdit]:
    """In each belief that has the old words, whatever their case or script. All are ticked."""
    reason = Message("review.has_words", words=old)
    for document in index.documents().values():
        lines = (
            texts_of(index.data(document.path)) if aligned(old) in aligned(document.text) else ()
        )
        for p in document.passages if lines else ():
            source = "\n".join(lines[p.span.line - 1 : p.span.end_line])
            if p.role == "belief" and (fixed := swapped(source, old, new)) != source:
                yield ProposedEdit(p.span, p, fixed, reason, ticked=not p.superseded)


def swapped(text: str, old: str, new: str) -> str:
    for at in reversed(places(aligned(text), aligned(old))):
        text = text[:at] + in_script_of(text, new, old) + text[at + len(old) :]
    return text


def correcting(
    index: Index, correction: Correction, suspects: Sequence[Suspect]
) -> Iterator[ProposedEdit]:
    """Lines that plainly say otherwise, those with the denied words, and a few to look at."""
    for suspect in suspects:
        hit = suspect.hit
        for line in filter(None, (hit.passage, *map(index.passage_at, hit.copies))):
            is_meant = line.role == "belief" or (line.role == "record" and correction.is_lasting)
            if suspect.stance == "disagrees" and is_meant:
                new = _restated(index, line, correction)
                yield ProposedEdit(line.span, line, new, suspect.reason, ticked=new is not None)
    if swap := _swap(correction.text):
        matter = {term for term in content_terms(scopes(correction.text).matter) if term[1:]}
        for edit in replacing(index, *swap):
            line = edit.passage
            known = set(terms(" ".join((line.text, line.subject, *line.context, *line.columns))))
            # A line that has the new words too is telling of the change.
            is_about = bool(matter) and matter <= known and not places(aligned(line.text), swap[1])
            yield replace(edit, ticked=edit.ticked and is_about)
    related = [s for s in suspects if s.stance == "related" and s.hit.passage.role == "belief"]
    for suspect in related[:_MOST_RELATED]:
        yield ProposedEdit(suspect.hit.span, suspect.hit.passage, None, suspect.reason)


def _swap(statement: str) -> tuple[str, str] | None:
    """The Y and the X of `X now, not Y`, if each is one figure or a few words in a row."""
    said = scopes(statement)
    pairs = [(a, b) for a in said.denied_values for b in said.asserted_values]
    if len(pairs := [pair for pair in pairs if values.comparable(*pair)]) == 1:
        old, new = (said.text[value.start : value.end] for value in pairs[0])
        return old, new
    sides = said.denied, said.asserted
    are_plain = all(side in said.text and 0 < len(side.split()) <= _LONGEST_SWAP for side in sides)
    return sides if are_plain and not (pairs or said.ended) else None


def _restated(index: Index, line: Passage, correction: Correction) -> str | None:
    """The line with the owner's own value or clause in place of the one that clashes."""
    span = line.span
    source = "\n".join(texts_of(index.data(span.path))[span.line - 1 : span.end_line])
    for truth in correction.edges:
        for edge in (edge for edge in read_edges(line) if clash(edge, truth)):
            if edge.key:
                old, new = edge.object, truth.object
            else:
                old = _clause(source, line, edge.object)
                new = _clause(
                    correction.text, Passage(Span.at("", 1), "paragraph", ""), truth.object
                )
                new = _without_emphasis(new.removeprefix(truth.subject) if edge.inherits else new)
            if old and new and source.count(old) == 1:
                return source.replace(old, in_script_of(source, new, correction.text))
    return None


def _clause(text: str, line: Passage, thing: str) -> str:
    """The one that states an edge to the thing, and no other edge."""
    for start, end in clauses(text):
        clause = re.sub(r"^[\W_]+", "", text[start:end]).strip()
        if [edge.object for edge in read_edges(replace(line, text=clause))] == [thing]:
            return clause
    return ""


def _without_emphasis(clause: str) -> str:
    """Less `actually` and `其實`, which were meant for the agent and not for its memory."""
    for token in reversed([token for token in tokens(aligned(clause)) if token.role == "truly"]):
        clause = clause[: token.start] + clause[token.end :].lstrip()
    return clause.strip()
