"""From the truth, in the user's own words, to the lines that say otherwise.

The weights were chosen on labelled real workspaces: see `benchmarks/repair.py`.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from memlens_core.graph.edges import edges_at
from memlens_core.index import Index, Vectors
from memlens_core.model import Hit, LoadedFile, Message, Passage, Suspect
from memlens_core.search.channels import SHOWN, rank
from memlens_core.search.keyword import keywords_of
from memlens_core.search.locate.correction import Correction, Signs
from memlens_core.text import has_cjk

_EXAMINED = 50
"""Of the beliefs, and as many again of the rest."""
_WHOLE_SENTENCE = 0.5
_HOLDS_OLD, _OTHER_VALUE, _DISAGREES, _OTHER_LANGUAGE = 0.8, 0.3, 0.2, 0.4
_HEADING, _TOPIC_FILE = -0.35, -0.5
_ROLES = {"belief": 0, "record": -1, "quote": -1.3}
_NEIGHBOUR = -0.15
"""For each better line under the same heading, which leads the user there just as well."""
_ON_TOPIC = 0.7
"""A line that scores less than this share of the best belief only happens to disagree."""
_AGREEING_BELIEFS = 4


@dataclass(frozen=True, slots=True)
class _Candidate:
    hit: Hit
    signs: Signs
    suspicion: float
    mistaken: bool


def locate(
    index: Index, vectors: Vectors, statement: str, loaded: Sequence[LoadedFile] = ()
) -> list[Suspect]:
    """The beliefs that disagree, always-loaded ones first; the lines that may; those that agree."""
    correction = Correction(statement, keywords_of(index).weights)
    always = {file.path for file in loaded}
    candidates = []
    for hit in _gather(index, vectors, correction):
        signs = correction.examine(hit.passage, edges_at(hit.passage, index.document))
        # A note that has a taste wrong was wrong on its day too.
        mistaken = correction.is_lasting and signs.stance == "disagrees"
        standing = _standing(hit.passage, always) / (4 if mistaken else 1)
        suspicion = _fit(hit, signs, correction) + standing
        candidates.append(_Candidate(hit, signs, suspicion, mistaken))
    agreeing = _evidence([c.hit for c in candidates if c.signs.stance == "agrees"])
    return [*_doubted(candidates, always)[: SHOWN - len(agreeing)], *agreeing]


def _gather(index: Index, vectors: Vectors, correction: Correction) -> list[Hit]:
    """The old wording finds the wrong lines, and the whole sentence those that bear it out."""
    queries = {correction.old_wording: 1.0}
    queries[correction.text] = queries.get(correction.text, 0) + _WHOLE_SENTENCE
    hits: dict[Passage, Hit] = {}
    for query, weight in queries.items():
        for hit in rank(index, vectors, query, beliefs=_EXAMINED).fused:
            score, channels = weight * hit.score, hit.channels
            if known := hits.get(hit.passage):
                score, channels = known.score + score, {**known.channels, **channels}
            hits[hit.passage] = Hit(
                hit.passage, score, channels, hit.copies, hit.priority, hit.entities
            )
    found = sorted((h for h in hits.values() if h.passage.kind != "meta"), key=lambda h: -h.score)
    beliefs = [hit for hit in found if hit.passage.role == "belief"]
    return beliefs[:_EXAMINED] + [hit for hit in found if hit.passage.role != "belief"][:_EXAMINED]


def _fit(hit: Hit, signs: Signs, correction: Correction) -> float:
    score = hit.score + _HOLDS_OLD * signs.holds_old + _OTHER_VALUE * signs.other_value
    if has_cjk(hit.passage.text) != has_cjk(correction.text):  # it can share no word
        score += _OTHER_LANGUAGE * hit.channels.get("vector", 0)
    return score + _DISAGREES * (signs.stance == "disagrees")


def _standing(passage: Passage, always: Collection[str]) -> float:
    """How likely the agent is to act on it."""
    path = passage.span.path
    in_topic_file = passage.role == "belief" and "/" in path and path not in always
    heading = passage.kind in ("heading", "label")
    return _ROLES[passage.role] + _TOPIC_FILE * in_topic_file + _HEADING * heading


def _doubted(candidates: Sequence[_Candidate], always: Collection[str]) -> list[Suspect]:
    best = max((c.hit.score for c in candidates if c.hit.passage.role == "belief"), default=0)
    neighbours: Counter[object] = Counter()
    places: dict[Suspect, tuple[bool, bool, float]] = {}
    for c in sorted(candidates, key=lambda c: -c.suspicion):
        if c.signs.stance != "agrees":
            passage = c.hit.passage
            suspect = _suspect(
                c, on_topic=c.hit.score + _HOLDS_OLD * c.signs.holds_old / 2 >= _ON_TOPIC * best
            )
            leads = suspect.stance == "disagrees" and passage.role == "belief"
            section = passage.span.path, passage.context[-1:]
            suspicion = c.suspicion + _NEIGHBOUR * neighbours[section]
            places[suspect] = leads, leads and passage.span.path in always, suspicion
            neighbours[section] += 1
    return sorted(places, key=places.__getitem__, reverse=True)


def _suspect(candidate: _Candidate, *, on_topic: bool) -> Suspect:
    hit, signs = candidate.hit, candidate.signs
    if signs.stance == "disagrees" and (on_topic or candidate.mistaken):
        return Suspect(hit, "disagrees", Message(f"locate.says_{signs.why}"))
    reason = "locate.related" if signs.stance == "related" else "locate.may_disagree"
    return Suspect(hit, "related", Message(reason))


def _evidence(hits: Sequence[Hit]) -> list[Suspect]:
    """Each belief that agrees has its own row. The notes share one, led by the latest."""
    beliefs = [hit for hit in hits if hit.passage.role == "belief"][:_AGREEING_BELIEFS]
    rows = [Suspect(hit, "agrees", Message("locate.agrees")) for hit in beliefs]
    notes = [hit for hit in hits if hit.passage.role != "belief"]
    if not notes:
        return rows
    latest, *earlier = notes = sorted(notes, key=lambda h: h.passage.date or "", reverse=True)
    copies = (*latest.copies, *(span for hit in earlier for span in (hit.span, *hit.copies)))
    count, date = len({span.path for span in (latest.span, *copies)}), latest.passage.date
    reason = Message(
        "locate.notes_agree" if date else "locate.undated_agree", count=count, date=date
    )
    return [*rows, Suspect(replace(latest, copies=copies), "agrees", reason, tuple(notes))]
