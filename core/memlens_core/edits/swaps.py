"""The swaps of words that a correction calls for, as far as code can be sure of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from memlens_core.edits.proposal import ProposedEdit
from memlens_core.edits.splice import texts_of
from memlens_core.graph.clashes import agree, clash
from memlens_core.graph.edges import read_edges
from memlens_core.graph.lexer import aligned, tokens
from memlens_core.graph.statements import clauses, sentences
from memlens_core.index import Index
from memlens_core.model import Message, Passage, Suspect
from memlens_core.search.locate.correction import Correction
from memlens_core.search.locate.scopes import Scopes, scopes
from memlens_core.search.old_words.rewording import in_script_of, places
from memlens_core.text import content_terms, plain, terms, values

_MOST_RELATED = 5
_LONGEST_SWAP = 3
# The rest of a longer name, as around the `Kiln` of `Acme Kiln 4`.
_NAME_BEFORE, _NAME_AFTER = re.compile(r"\S [A-Z]\w* $|\w[-/.]$"), re.compile(r" [A-Z\d]|[-/.]\w")


def replacing(index: Index, old: str, new: str) -> Iterator[ProposedEdit]:
    """In each belief that has the old words, whatever their case or script. All are ticked."""
    reason = Message("review.has_words", words=old)
    for document in index.documents().values():
        lines = (
            texts_of(index.data(document.path)) if aligned(old) in aligned(document.text) else ()
        )
        for p in document.passages if lines else ():
            source = "\n".join(lines[p.span.line - 1 : p.span.end_line])
            if p.role == "belief" and (fixed := _swapped(source, old, new)) != source:
                yield ProposedEdit(p.span, p, fixed, reason, ticked=not p.superseded)


def _swapped(text: str, old: str, new: str) -> str:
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
                new = restated(index, line, correction.passage)
                yield ProposedEdit(line.span, line, new, suspect.reason, ticked=new is not None)
    said = scopes(correction.text)
    old, new = _swap(said)
    reason = Message("review.has_denied", words=old)
    matter = {term for term in content_terms(said.matter) if term[1:]} - set(terms(new))
    for edit in replacing(index, old, new) if old else ():
        is_sure = edit.ticked and new and matter and _is_about(matter, edit.passage, old, new)
        if new or matter & set(terms(edit.passage.text)):
            yield replace(edit, new=edit.new if new else None, reason=reason, ticked=bool(is_sure))
    related = [s for s in suspects if s.stance == "related" and s.hit.passage.role == "belief"]
    for suspect in related[:_MOST_RELATED]:
        yield ProposedEdit(suspect.hit.span, suspect.hit.passage, None, suspect.reason)


def _swap(said: Scopes) -> tuple[str, str]:
    """The Y and the X of `X now, not Y`. X only if it is as many words, or a like figure."""
    pairs = [(a, b) for a in said.denied_values for b in said.asserted_values]
    if len(pairs := [pair for pair in pairs if values.comparable(*pair)]) == 1:
        old, new = (said.text[value.start : value.end] for value in pairs[0])
        return old, new
    count = len(said.denied.split())
    if pairs or said.ended or said.denied not in said.text or count > _LONGEST_SWAP:
        return "", ""
    is_alike = said.asserted in said.text and len(said.asserted.split()) == count
    return said.denied, said.asserted if is_alike else ""


def _is_about(matter: set[str], line: Passage, old: str, new: str) -> bool:
    """The old words stand once, on their own, in a sentence that has all of the matter."""
    text = plain(line.text)
    found = places(aligned(text), aligned(old))
    if len(found) != 1 or places(aligned(text), aligned(new)):  # with both, it tells of the change
        return False
    before, after = text[: found[0]], text[found[0] + len(old) :]
    if not old[0].isdigit() and (_NAME_BEFORE.search(before) or _NAME_AFTER.match(after)):
        return False
    sentence = next((s for s in sentences(text) if aligned(old) in aligned(s)), "")
    return matter <= set(terms(" ".join((sentence, line.subject, *line.context, *line.columns))))


def restated(index: Index, line: Passage, truth: Passage) -> str | None:
    """The line with the value or the clause of `truth` in place of the one that clashes with it."""
    span = line.span
    source = "\n".join(texts_of(index.data(span.path))[span.line - 1 : span.end_line])
    for edge, true in product(read_edges(line), read_edges(truth)):
        if edge.key:
            old, new = edge.object, true.object
        else:
            old, new = _clause(source, line, edge.object), _clause(truth.text, truth, true.object)
            new = new.removeprefix(true.subject)
            new = f"{old[: len(edge.subject)]}{new}" if old.startswith(edge.subject) else new
        new = _without_emphasis(new)
        if clash(edge, true) and old and new and source.count(old) == 1:
            fixed = source.replace(old, in_script_of(source, new, truth.text))
            again = read_edges(replace(line, text=line.text.replace(old, new)))
            return fixed if any(agree(own, true) for own in again) else None
    return None


def _clause(text: str, line: Passage, thing: str) -> str:
    """The one that states an edge to the thing, and no other edge."""
    for start, end in clauses(text):
        clause = re.sub(r"^[\W_]+", "", text[start:end]).strip()
        if [edge.object for edge in read_edges(replace(line, text=clause))] == [thing]:
            return clause
    return ""


def _without_emphasis(clause: str) -> str:
    """Less `actually` and `now`, which were meant for the agent and not for its memory."""
    for token in reversed([t for t in tokens(aligned(clause)) if t.role in ("truly", "now")]):
        clause = clause[: token.start] + clause[token.end :].lstrip()
    return clause.strip()
