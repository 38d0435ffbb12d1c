"""A model names the people and things in memory and how they relate, and cites a line for each."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from memlens_core.audit.memory import CitedLine, Memory
from memlens_core.audit.noise import is_noise
from memlens_core.audit.replies import cited, quoting, reply_object, sentence
from memlens_core.audit.request import LAYOUT, Excerpt, Packet
from memlens_core.graph.ids import name_key
from memlens_core.index.readings import LineGraph, Named, line_key
from memlens_core.llm.failures import RequestFailed
from memlens_core.model import Entity
from memlens_core.storage.store import GraphRead, GraphReading, Store
from memlens_core.text import count_tokens, printable
from memlens_core.text.secrets import MASK

_LONGEST_NAME = 60
_MOST_KNOWN = 60
_DIARY_SHARE = 0.5
"""Of one packet. The newest notes have names that no belief has yet."""

_READ = f"""\
You map an AI agent's long-term memory for its owner: who and what is in it, and how they relate.

{LAYOUT}

Name the particular people, pets, agents, projects, devices, services, organizations, places and \
recurring events of the owner's life and work. Leave out what any memory would have: templates and \
their examples, general advice, headings such as "Notes", and common nouns.

Reply with this JSON alone. Either list may be empty:
{{"entities": [{{"name": "as written", "type": "person", "aliases": [], "weight": 3, \
"path": "FILE", "line": 3}}], "relations": [{{"from": "a name", "relation": "runs on", \
"to": "a name", "path": "FILE", "line": 3, "quote": "exact words"}}]}}
- name: short, and copied exactly from the line that you cite, which should be the one that says \
most about it. List each thing once. aliases: other names that this text uses for the same thing.
- type: person, pet, agent, project, service, tool, model, device, organization, place, event, \
food, skill or concept.
- weight: 3 if the owner would name it among the first ten things that this memory is about, 2 if \
it matters, and 1 if it is only mentioned.
- relations: only what the cited line states as true now, between two of your names. It reads \
as a sentence: "from", "relation", "to". Where one fits, use: uses, runs on, works on, works at, \
lives in, studies at, manages, has, likes, avoids, allergic to, connects to, replaces, part of, \
requires, leads to. Otherwise give a few words in the language of the line, such as \
"is the aunt of".
- quote: a few words in a row, copied exactly from that line. Each name and quote is checked.
- "NAMES", if it is there, lists names from lines that you do not see. Keep to their spelling."""
_QUESTION = "Who and what is here? Reply with the JSON alone."


@dataclass(frozen=True, slots=True)
class GraphPacket(Packet):
    own: list[CitedLine] = field(repr=False, compare=False)
    """The lines that count as read once it is answered."""
    known: Sequence[Entity] = field(repr=False, compare=False)
    """A relation may end at one of these, which other lines have named."""


def packets(
    memory: Memory, store: Store, loaded: Collection[str], known: Sequence[Entity], size: int
) -> list[GraphPacket]:
    """The unread beliefs, the always-loaded ones first, and the newest notes."""
    known = known[:_MOST_KNOWN]
    names = printable(memory.mask(json.dumps([e.name for e in known], ensure_ascii=False)))
    more = [f"\nNAMES {names}"] if known else []
    room = max(size - count_tokens(_READ + names) - 100, size // 4)
    read = {row.key for row in store.graph_reads.rows()}
    shares: list[tuple[Excerpt, list[CitedLine]]] = []
    for line in _worth_reading(memory, loaded, room):
        if line_key(line.passage) not in read:
            if not shares or shares[-1][0].tokens + shares[-1][0].price([line]) > room:
                shares.append((Excerpt(memory, room), []))
            shares[-1][0].extend([line])
            shares[-1][1].append(line)
    return [
        GraphPacket(f"{_READ}\n\n{excerpt.fenced(*more)}\n\n{_QUESTION}", excerpt, own, known)
        for excerpt, own in shares
    ]


def _worth_reading(memory: Memory, loaded: Collection[str], room: int) -> list[CitedLine]:
    """A CtxFST file or a skill declares its own graph."""
    memory.learn_dates()
    lines = [
        line
        for line in memory
        if memory.documents[line.span.path].format == "markdown"
        if line.passage.kind != "code" and not (line.passage.superseded or is_noise(line))
    ]
    chosen = [line for line in lines if line.is_belief]
    chosen.sort(key=lambda line: (line.span.path not in loaded, "/" in line.span.path))
    notes, diary = [line for line in lines if not line.is_belief], Excerpt(memory, room)
    for line in sorted(notes, key=lambda line: line.passage.date or "", reverse=True):
        diary.extend([line])
        if diary.tokens > room * _DIARY_SHARE:
            break
        chosen.append(line)
    return chosen


def accept(store: Store, packet: GraphPacket, reply: str, model: str) -> tuple[int, int]:
    """Keep what can be verified. Gives how many entities and relations are, and are not."""
    answer = reply_object(reply, "entities")
    relations = answer.get("relations")
    relations = relations if isinstance(relations, list) else []
    verifier = _Verifier(packet)
    kept = sum(map(verifier.entity, answer["entities"])) + sum(map(verifier.relation, relations))
    rejected = len(answer["entities"]) + len(relations) - kept
    if rejected and not kept:
        raise RequestFailed("audit.unfounded")
    with store.transaction():
        for key, found in verifier.found.items():
            earlier = LineGraph.of(store.graph_readings.get(key=key))  # a heading goes again
            both = LineGraph(
                list(dict.fromkeys(found.entities + earlier.entities)),
                list(dict.fromkeys(found.relations + earlier.relations)),
            )
            store.graph_readings.put(GraphReading(key, model, msgspec.json.encode(both).decode()))
        store.graph_reads.put(*(GraphRead(line_key(line.passage)) for line in packet.own))
    return kept, rejected


class _Verifier:
    def __init__(self, packet: GraphPacket) -> None:
        self._memory, self._lines = packet.excerpt.memory, packet.excerpt.lines
        self._text = "\n".join(map(self._memory.shown, self._lines))
        self._named: dict[str, Named] = {}
        for entity in packet.known:
            self._learn(Named(entity.name, entity.type, entity.aliases))
        self.found: defaultdict[int, LineGraph] = defaultdict(LineGraph)

    def entity(self, item: Any) -> bool:
        """Its name stands on the line, and each alias somewhere in the packet."""
        name = _name(item.get("name")) if isinstance(item, dict) else ""
        line = cited(self._memory, item | {"quote": name}, self._lines) if name else None
        if not line:
            return False
        given, weight = item.get("aliases"), item.get("weight")
        others = map(_name, given if isinstance(given, list) else ())
        aliases = (a for a in others if a and name_key(a) != name_key(name))
        named = Named(
            name,
            _name(item.get("type")).lower() or "thing",
            tuple(alias for alias in dict.fromkeys(aliases) if quoting(alias)(self._text)),
            weight if weight in (1, 2, 3) and isinstance(weight, int) else 1,
        )
        self._learn(named)
        self.found[line_key(line.passage)].entities.append(named)
        return True

    def relation(self, item: Any) -> bool:
        """The line holds the quote, and names one end. The other may be its unsaid subject."""
        if not (line := cited(self._memory, item, self._lines)):
            return False
        around = "\n".join(map(self._memory.shown, line.ancestry()))
        source, target = (self._end(_name(item.get(key)), around) for key in ("from", "to"))
        kind = re.sub(r"\s", "_", _name(item.get("relation")).lower())
        if not (source and target and kind) or source == target:
            return False
        if not any(quoting(name)(around) for name in _names([source, target])):
            return False
        found = self.found[line_key(line.passage)]
        found.relations.append((source.name, kind, target.name))
        # Its ends last as long as it does, whatever becomes of the lines that named them.
        listed = {one.name for one in found.entities}
        found.entities += [Named(e.name, e.type) for e in (source, target) if e.name not in listed]
        return True

    def _end(self, name: str, around: str) -> Named | None:
        stands = name and quoting(name)(around)
        return self._named.get(name_key(name)) or (Named(name) if stands else None)

    def _learn(self, named: Named) -> None:
        for alias in named.aliases:
            self._named.setdefault(name_key(alias), named)
        self._named[name_key(named.name)] = named


def _names(entities: Iterable[Named]) -> list[str]:
    return [name for one in entities for name in (one.name, *one.aliases)]


def _name(value: Any) -> str:
    name = sentence(value).strip("*`")
    return name if len(name) <= _LONGEST_NAME and name_key(name) and MASK not in name else ""
