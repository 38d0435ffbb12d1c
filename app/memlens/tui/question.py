"""What the query box asks, and all that the panes show for it."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from textual.message import Message as Event

from memlens_core import Workbench
from memlens_core.values import (
    Anchoring,
    ContextPack,
    Entity,
    LoadedLines,
    Passage,
    Prompt,
    Relation,
    ReplayOptions,
    Span,
    Story,
    Suspect,
    Traced,
    Turn,
)

_STORY_LINES = 40
_PROMINENT = 40


@dataclass(frozen=True, slots=True)
class Tracing:
    """An answer of the agent's whose source is wanted."""

    answer: Turn | str
    sentence: str = ""

    @property
    def pasted(self) -> bool:
        return isinstance(self.answer, str)


@dataclass(frozen=True, slots=True)
class Question:
    text: str = ""
    locating: bool = False
    session: str | None = None
    budget: int | None = None
    tracing: Tracing | None = None

    @property
    def options(self) -> ReplayOptions:
        return ReplayOptions(self.session, self.budget, thorough=True)

    @property
    def searches(self) -> bool:
        """Whether the first pane lists keyword hits."""
        return bool(self.text) and not (self.locating or self.tracing)


@dataclass
class Found(Event):
    """The keyword hits, ahead of the rest."""

    question: Question
    pack: ContextPack
    dates: Mapping[Span, str]
    anchoring: Anchoring
    drawn: threading.Event = field(default_factory=threading.Event)


@dataclass
class Answered(Event):
    question: Question
    anchoring: Anchoring
    """Only the suspects and the trace come anchored. Anchoring all takes as long as a search."""
    pack: ContextPack
    prompt: Prompt
    total: tuple[int, int] | None = None
    """The characters that the agent always loads, and their limit."""
    loaded_lines: LoadedLines = field(default_factory=LoadedLines)
    dates: Mapping[Span, str] = field(default_factory=dict)
    """Of the beliefs among the hits, as far as they are known without waiting for git."""
    suspects: Sequence[Suspect] = ()
    traced: Traced | None = None
    files: Sequence[str] = ()
    readers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The agents that load each instruction file."""
    entities: Sequence[Entity] = ()
    """The roots of the graph pane."""
    stories: Mapping[str, Story] = field(default_factory=dict)
    """Theirs, by id."""
    unrelated: Sequence[Entity] = ()
    """The declared entities that may be orphans."""
    relations: Sequence[Relation] = ()
    neighbours: Mapping[str, Entity] = field(default_factory=dict)


def answer_to(
    question: Question, pack: ContextPack, bench: Workbench, anchoring: Anchoring
) -> Answered:
    prompt = bench.recall.assemble(pack, budget=question.budget, session=question.session)
    answer = Answered(question, anchoring, pack, prompt, bench.agent.total())
    answer.readers = bench.agent.readers()
    if not question.text:
        answer.files = bench.files.paths()
    else:
        answer.suspects = anchoring(bench.recall.locate(question.text) if question.locating else ())
        answer.loaded_lines = bench.recall.loaded_lines(pack, prompt)
        answer.dates = dates_of(undated(pack, answer.suspects), bench)
    if question.tracing:
        answer.traced = anchoring(_traced(question.tracing, bench))
    _add_graph(answer, bench)
    return answer


def undated(pack: ContextPack, suspects: Iterable[Suspect] = ()) -> list[Passage]:
    hits = (
        *(s.hit for s in suspects),
        *pack.keyword_chunks,
        *pack.fuzzy_chunks,
        *pack.vector_chunks,
    )
    return [hit.passage for hit in hits if not hit.passage.date]


def dates_of(passages: Iterable[Passage], bench: Workbench) -> dict[Span, str]:
    ages = ((passage.span, bench.history.age(passage, wait=False)) for passage in passages)
    return {span: age.date for span, age in ages if age}


def _traced(tracing: Tracing, bench: Workbench) -> Traced:
    if isinstance(tracing.answer, str):
        return bench.turns.trace_pasted(tracing.answer, tracing.sentence)
    return bench.turns.trace(tracing.answer.id, tracing.sentence)


def _add_graph(answer: Answered, bench: Workbench) -> None:
    """The entities named; else those of the best hits, or with no query the best connected."""
    pack, graph = answer.pack, bench.graph
    if pack.matched_entities:
        answer.entities = [match.entity for match in pack.matched_entities]
        answer.relations, answer.neighbours = pack.relations, pack.neighbours
    else:
        recall = bench.recall
        answer.entities = recall.entities_of(pack) if pack.query else recall.prominent(_PROMINENT)
        answer.relations, answer.neighbours = graph.around(answer.entities)
    answer.unrelated = graph.unrelated()
    answer.stories = {e.id: bench.recall.story(e, _STORY_LINES) for e in answer.entities}
    if session := answer.question.session:
        answer.relations = (*bench.world.edges(session), *answer.relations)
