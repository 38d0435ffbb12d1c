"""Whether two edges are about one thing, and whether they can both hold."""

from functools import lru_cache
from typing import Literal

from memlens_core.graph.clauses import cut, lex
from memlens_core.graph.lexer import CONTENT, aligned, roles, tokens
from memlens_core.graph.statements import LONGEST_LINE
from memlens_core.model import Edge
from memlens_core.text import gist, has_cjk, plain, squeezed, values, word_map

Topic = frozenset[str]
Clash = Literal["taste", "denied", "value", "changed", ""]

_TASTES = {"likes": "taste", "eats": "taste", "allergic_to": "allergy"}
_OPPOSED = {("likes", "-eats")} | {(r, f"-{r}") for r in (*_TASTES, "uses", "may")}
_IDLE = {"filler", "of", "mark", "now", "habit", "they", "at"}
_KINDS_OF_VALUE = {"time", "date", "status", "dose"}
"""Keys that say no more than their value does."""
_NAMED = {"name", "home", "employer", "school", "doctor", "dentist", "teacher", "model", "voice"}
_NAMED |= {"timezone"}
"""Keys whose value is a name, of which there is one and which has one spelling."""
_MOST_WORDS = 3


def is_lasting(edge: Edge) -> bool:
    """If a taste, an allergy or a birthday is wrong now, it was wrong before too."""
    return edge.relation.lstrip("-") in _TASTES or "birthday" in _words(edge.key)


def topics(edge: Edge) -> set[Topic]:
    """What it may be about. Two edges that share none have nothing to do with each other."""
    loose = {_matter(edge)} if edge.inherits or edge.profile else set()
    return (_named(edge) | loose) - {frozenset()}


def clash(one: Edge, other: Edge) -> Clash:
    """Why they cannot both hold, if they cannot."""
    if one.key and other.key:
        if not _share_a_topic(one, other) or _compared(one, other) is not False:
            return ""
        return "changed" if "newer" in (one.relation, other.relation) else "value"
    relations = {(one.relation, other.relation), (other.relation, one.relation)}
    if _OPPOSED.isdisjoint(relations) or not _share_a_topic(one, other):
        return ""
    return "taste" if is_lasting(one) else "denied"


def agree(one: Edge, other: Edge) -> bool:
    if not _share_a_topic(one, other):
        return False
    return (
        _compared(one, other) is True if one.key and other.key else one.relation == other.relation
    )


def same_words(line: str, statement: str) -> bool:
    """Whether they open with one clause: the same words and values, in the same order."""
    sides = []
    for text in (line, statement):
        found, figures = lex(text := plain(text[:LONGEST_LINE]))
        first = next(iter(cut(text.replace(":", " ").replace("：", " "), found)), [])
        said = (t for t in first if t.role not in ("of", "mark", "now", "is"))
        said = (t for t in said if t.sense not in ("a", "an", "the", "actually", "其实"))
        senses = [t.role if t.role == "not" else t.sense for t in said]
        sides.append((senses, [v for v in figures if any(t.start == v.start for t in first)]))
    (ours, our_figures), (theirs, their_figures) = sides
    return len(ours) > 1 and ours == theirs and all(map(values.same, our_figures, their_figures))


def _share_a_topic(one: Edge, other: Edge) -> bool:
    if {one.profile, other.profile} == {"user", "assistant"}:
        return False
    # A line with no subject may mean any. Nor is a note's heading the name of what has changed.
    if any(not e.subject or (e.inherits and e.relation == "newer") for e in (one, other)):
        return not topics(one).isdisjoint(topics(other))
    return bool(_named(one) & _named(other) - {frozenset()})


def _named(edge: Edge) -> set[Topic]:
    matter = _matter(edge)
    return {matter | _words(who) for who in {edge.subject, edge.profile or edge.subject}}


def _matter(edge: Edge) -> Topic:
    relation = edge.relation.lstrip("-")
    if edge.key:
        return _words(edge.key) - _KINDS_OF_VALUE
    return _words(edge.object) | {f"±{_TASTES.get(relation, relation)}"}


def _compared(one: Edge, other: Edge) -> bool | None:
    """Whether their values are the same. None if only a reader could tell."""
    (ours, our_figures), (theirs, their_figures) = lex(one.object), lex(other.object)
    if squeezed(one.object) == squeezed(other.object) and not our_figures:
        return True
    switches = [word_map("switches").get(gist(edge.object)) for edge in (one, other)]
    if all(switches):
        return switches[0] == switches[1]
    shaping = (t for t in (*ours, *theirs) if t.sense not in ("at", "on", "in"))  # over, until
    if not roles(shaping) <= {*CONTENT, *_IDLE, "value"} - {"at"} or bool(our_figures) != bool(
        their_figures
    ):
        return None
    our_words, their_words = (
        _words(" ".join(edge.object[t.start : t.end] for t in found if t.role != "value"))
        for edge, found in ((one, ours), (other, theirs))
    )
    named = not _NAMED.isdisjoint(_words(one.key))
    if our_figures and values.mismatch(our_figures, their_figures):
        return False if named or len(our_words ^ their_words) <= _MOST_WORDS else None
    if our_words == their_words and len(our_figures) == len(their_figures):
        return all(map(values.same, our_figures, their_figures)) or None
    apart = not (our_words <= their_words or their_words <= our_words)
    notations = {(has_cjk(edge.object), "/" in edge.object) for edge in (one, other)}
    return False if named and apart and len(notations) == 1 else None


@lru_cache(maxsize=20_000)
def _words(text: str) -> frozenset[str]:
    """Stems and Chinese characters, with one name for all that mean the same attribute."""
    kept = (token for token in tokens(aligned(text)) if token.role not in _IDLE)
    return frozenset(unit for t in kept for unit in (t.sense if t.role == "han" else [t.sense]))
