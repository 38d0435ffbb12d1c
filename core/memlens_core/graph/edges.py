"""Read plain statements as edges, by the patterns in `text/languages/*/edges.txt`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from memlens_core.graph.lexer import CONTENT, aligned, roles, tokens
from memlens_core.graph.names import core, name, trimmed
from memlens_core.graph.proper import could_be_person, listed
from memlens_core.graph.statements import LONGEST_LINE, clauses, sentences, split_key
from memlens_core.graph.subjects import profile_of, role_of
from memlens_core.model import Document, Edge, Passage
from memlens_core.sources.markdown import cells
from memlens_core.text import STRUCK, fold, has_cjk, plain, word_list, word_map
from memlens_core.text.dates import first_date
from memlens_core.text.lexicon import entries
from memlens_core.text.wording import any_of

_ASIDE = re.compile(r" ?[(（]([^()（）]*)[)）]")
_EDGES = re.compile(r"^[\W_]+|[\W_了啦喔]+$")
_OWNER = re.compile(r"(.{1,20}?)(?:的|'s |(?<=^my) )(.+)")
_DIGIT = re.compile(r"\d")
_ITEMS = re.compile(r"、|[和與与跟]| and | or |, ")
_OPTIONAL_START = re.compile(r"^(?:\(\?:[^()]*\)(?:\?|\{0,\d\}))+")
_HEDGES = {"unsure", "past", "brief", "future", "scope"}
_LONGEST_CLAUSE, _LONGEST_VALUE = 90, 60
_PLACES = {
    "{who}": "(?P<who>.{0,30}?)(?:{adverb})*(?<![a-z](?=[a-z]))",
    "{what}": "(?P<what>.{1,60}?)",
    "{key}": "(?P<key>.{1,40}?)",
}


def edges_at(passage: Passage, document_of: Callable[[str], Document | None]) -> list[Edge]:
    """A field such as `pref: like` says something only within its document."""
    document = document_of(passage.span.path) if passage.kind == "field" else None
    if document:
        return [edge for edge in document.edges if edge.span == passage.span]
    return read_edges(passage)


def read_edges(passage: Passage) -> list[Edge]:
    """A clause that names nobody is about the passage's subject."""
    if passage.superseded or passage.kind in ("code", "meta", "heading", "label"):
        return []
    text = _ASIDE.sub(_unless_kin, plain(STRUCK.sub("", passage.text[:LONGEST_LINE]))).replace(
        "==", ""
    )
    # Even a heading that names nothing, such as `Setup`, sets its lines apart.
    titles = passage.context[1:] if passage.role == "belief" else passage.context
    subject = passage.subject or next((t for t in reversed(titles) if not first_date(t)), "")
    blank = Edge(subject, "value", "", passage.span, "", True, profile_of(passage))
    if passage.kind == "row":
        return list(_of_row(cells(text), passage.columns, blank))
    if text.startswith("[ ]"):
        return []
    key, value = split_key(text)
    found = list(_stated(key, value, _about(name(core(key)), blank)))
    if key and not found and passage.kind != "field":
        found = list(_stated("", f"{key} {value}", blank))  # Likes: olives
        if all(edge.key for edge in found):
            return list(_valued(key, value, blank))
    return found


def _unless_kin(aside: re.Match[str]) -> str:
    """An aside goes, but `Tomas (Ingrid's son)` is read as if it stood between commas."""
    owned = _OWNER.fullmatch(aligned(aside[1]))
    return f", {aside[1]}, " if owned and owned[2] in word_map("kin") else ""


def _is_self(text: str) -> bool:
    return fold(text) in listed("people", "self")


def _person(text: str, edge: Edge) -> str:
    """The text if it could be a subject's name, `user` or `assistant` for a word that means one."""
    if _is_self(text):
        return role_of(edge.span.path) or "user"
    if (role := word_map("people").get(fold(text))) in ("user", "assistant"):
        return role
    said = name(text if could_be_person(text) else core(text))
    if said.isascii():
        return said if all(word[0].isupper() for word in said.split()) else ""
    return said if len(said) <= 4 or said[0].isascii() else ""


def _stated(key: str, text: str, blank: Edge) -> Iterator[Edge]:
    """After `Odile:`, a clause is about Odile. After `On weekdays:`, it holds only then."""
    for sentence in sentences(text):
        left = [] if sentence.endswith(("?", "？")) else clauses(sentence)[::-1]
        while left:
            start, end = left.pop()
            both = _EDGES.sub("", sentence[start : left[-1][1]]) if left else ""
            if edges := _of_clause(both, blank, "kin apposed"):
                end = left.pop()[1]
            edges = edges or _of_clause(_EDGES.sub("", sentence[start:end]), blank)
            if edges and not _is_hedged(f"{key} {sentence[:end]}"):
                last = edges[-1]
                if last.relation in word_map("kin").values():  # it goes on about the relative
                    last = _about(last.object, last)
                blank = replace(last, relation="value", key="")
                yield from edges


def _about(subject: str, edge: Edge) -> Edge:
    own = edge.profile if subject == edge.subject else ""
    profile = subject if subject in ("user", "assistant") else own
    return replace(edge, subject=subject, inherits=False, profile=profile) if subject else edge


def _is_hedged(sentence: str) -> bool:
    folded = aligned(sentence).rstrip()
    return folded.endswith("吗") or not _HEDGES.isdisjoint(roles(tokens(folded)))


def _of_clause(clause: str, blank: Edge, only: str = "") -> list[Edge]:
    if not 0 < len(clause) <= _LONGEST_CLAUSE:
        return []
    folded, (cue, patterns) = aligned(clause), _patterns(has_cjk(clause), only)
    for label, pattern in patterns if cue.search(folded) else ():
        if match := pattern.fullmatch(folded):
            parts = {part: clause[slice(*match.span(part))].strip() for part in match.groupdict()}
            if found := list(_of_match(label, parts, blank)):
                return found
    return []


def _of_match(label: str, parts: dict[str, str], blank: Edge) -> Iterator[Edge]:
    relation, _, key = label.partition(" ")
    who, what = parts.get("who", ""), parts["what"]
    if who and not _person(who, blank):  # unless it is `Marta's sister Odile`
        if not (kin := _of_clause(who, blank, "kin apposed")):
            return
        if found := list(_of_match(label, parts | {"who": kin[0].object}, blank)):
            yield from kin + found
        return
    edge = replace(_about(_person(who, blank), blank), relation=relation)
    if relation == "kin":
        if who and (whose := _person(what, blank)) and (not key or could_be_person(who)):
            yield Edge(whose, word_map("kin")[fold(parts["kin"])], edge.subject, edge.span)
    elif relation in ("value", "newer"):
        yield from _valued(parts.get("key", key), what, edge)
    elif relation.endswith("may"):
        yield replace(edge, object=what)
    elif all(map(_is_thing, items := [item.strip() for item in _ITEMS.split(what)])):
        yield from (replace(edge, object=item) for item in items)


def _is_thing(text: str) -> bool:
    """`olives`, and neither `to paint` nor `olives on Sundays`."""
    short = len(text) <= 8 if has_cjk(text) else text.count(" ") < 3
    return bool(text) and short and roles(tokens(aligned(text))) <= {*CONTENT, "verb", "mark"}


def _valued(key: str, value: str, edge: Edge) -> Iterator[Edge]:
    key = trimmed(key)
    if (owned := _OWNER.fullmatch(aligned(key))) and (who := _person(key[: owned.end(1)], edge)):
        # The agent has a name and a birthday too. What is in no file was typed by the user.
        if _is_self(owned[1]) and edge.span.path and not role_of(edge.span.path):
            return
        edge, key = _about(who, edge), key[owned.start(2) :]
    if (
        key
        and not fold(key).endswith(tuple(word_list("stamps")))
        and 0 < len(value) <= _LONGEST_VALUE
    ):
        yield replace(edge, key=key, object=value.strip())


def _of_row(row: tuple[str, ...], columns: tuple[str, ...], blank: Edge) -> Iterator[Edge]:
    """The first cell is the subject. The cells before a figure help its column to name it."""
    subject = trimmed(row[0]) if row else ""
    between: list[str] = []
    measured = sum(bool(_DIGIT.search(cell)) for cell in row[1:]) > 1  # a table of data
    for column, cell in zip(columns[1:], row[1:], strict=False) if subject and not measured else ():
        yield from _valued(" ".join([*between, column]), cell, _about(subject, blank))
        between += [cell] if name(cell) else []


@cache
def _patterns(
    chinese: bool, only: str
) -> tuple[re.Pattern[str], list[tuple[str, re.Pattern[str]]]]:
    """First a cue, which most clauses lack: the longest stretch between any pattern's places."""
    rows = [fold(line).partition(": ")[::2] for line in entries("edges", "zh" if chinese else "en")]
    parts = _PLACES | {label: f"(?:{text})" for label, text in rows if label[0] == "{"}
    rows = [(label, text) for label, text in rows if label[0] != "{" and label.startswith(only)]
    parts["{kin}"] = any_of("kin", *word_map("kin").values())

    def compiled(text: str) -> re.Pattern[str]:
        for part, pattern in parts.items():
            text = text.replace(part, pattern)
        return re.compile(text)

    cues = (max(re.split("|".join(_PLACES), text), key=len) for _, text in rows)
    cue = "|".join(_OPTIONAL_START.sub("", text) for text in cues)
    named = ((label, text.replace("{kin}", "(?P<kin>{kin})")) for label, text in rows)
    return compiled(cue), [(label, compiled(text)) for label, text in named]
