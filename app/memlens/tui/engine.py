"""The work behind the screen. It runs on threads, and only ever posts what happened."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from textual.message import Message as Event

from memlens_core import MemlensError, Workbench
from memlens_core.values import (
    DEFAULT_SESSION,
    Bearing,
    ContextPack,
    Entity,
    Finding,
    Former,
    Message,
    Passage,
    Prompt,
    Relation,
    ReplayOptions,
    Span,
    Story,
    Suspect,
    SyncReport,
    Tiding,
    Traced,
    Turn,
)

_STORY_LINES = 40
_PROMINENT = 24
_TYPING_PAUSE = 1.0
"""Looking for outside changes waits this long after a keystroke, so as not to slow the next."""
_BETWEEN_KEYS = 0.2
"""Work on the past stands still until so long after a keystroke."""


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


@dataclass
class Answered(Event):
    question: Question
    pack: ContextPack
    prompt: Prompt
    total: tuple[int, int] | None = None
    """The characters that the agent always loads, and their limit."""
    bearing: Bearing = field(default_factory=Bearing)
    dates: Mapping[Span, str] = field(default_factory=dict)
    """Of the beliefs among the hits, as far as they are known without waiting for git."""
    suspects: Sequence[Suspect] = ()
    traced: Traced | None = None
    files: Sequence[str] = ()
    entities: Sequence[Entity] = ()
    """The roots of the graph pane."""
    stories: Mapping[str, Story] = field(default_factory=dict)
    """Theirs, by id."""
    matter: Story | None = None
    """That of a query that names no entity."""
    relations: Sequence[Relation] = ()
    neighbours: Mapping[str, Entity] = field(default_factory=dict)


@dataclass
class Recollected(Event):
    query: str
    gone: Sequence[Former]
    news: Sequence[Tiding]


@dataclass
class Indexed(Event):
    report: SyncReport


@dataclass
class Checked(Event):
    findings: Sequence[Finding]
    tests: tuple[int, int] | None = None
    """Passed and failed."""


@dataclass
class Progressed(Event):
    stage: str
    done: int
    total: int


class SemanticChanged(Event):
    pass


@dataclass
class Failed(Event):
    problem: Message


class Stopped(BaseException):
    """Unwinds a thread, past any library's `except Exception`, when the workbench closes."""


class Job:
    """Runs on its own thread, one run at a time. A burst of requests collapses to one more run."""

    def __init__(self, work: Callable[[], None], post: Callable[[Event], object]) -> None:
        self._work, self._post = work, post
        self._changed = threading.Condition()
        self._wanted = self._running = self._closed = False
        self._thread = threading.Thread(target=self._loop, daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        with self._changed:
            return self._wanted or self._running

    def request(self) -> None:
        with self._changed:
            self._wanted = True
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join(timeout=3)

    def _loop(self) -> None:
        while True:
            with self._changed:
                self._running = False
                self._changed.wait_for(lambda: self._wanted or self._closed)
                if self._closed:
                    return
                self._wanted, self._running = False, True
            try:
                self._work()
            except Stopped:
                pass
            except Exception as error:  # a failure in the background must not end the session
                self._post(Failed(problem_of(error)))


def problem_of(error: Exception) -> Message:
    if isinstance(error, MemlensError):
        return error.message
    return Message("cli.bug", cause=f"{type(error).__name__}: {error}")


class Engine:
    def __init__(self, bench: Workbench, post: Callable[[Event], object]) -> None:
        self.bench = bench
        in_use = DEFAULT_SESSION in bench.world.sessions()
        self.question = Question(session=DEFAULT_SESSION if in_use else None)
        self.weak = False
        self._post = post
        self._closing = self._synced = False
        self._fetch = bench.semantic.mode == "on"
        self._seen: object = None
        self._next_look = 0.0
        self._prominent: tuple[str | None, list[Entity]] = None, []
        jobs = [Job(work, post) for work in (self._sync, self._answer, self._check, self._embed)]
        self.sync, self.answer, self.check, self.embed = jobs
        self._undated: list[Passage] = []
        self._date = Job(self._learn_dates, post)
        self._typed_at = 0.0
        self._past = Job(self._recollect, post)
        self._jobs = [*jobs, self._date, self._past]

    @property
    def busy(self) -> bool:
        return any(job.busy for job in self._jobs)

    @property
    def answering(self) -> bool:
        """Whether the panes have yet to be sent the answer to the question."""
        return not self._synced or self.answer.busy

    def ask(self, question: Question) -> None:
        self.question, self._typed_at = question, time.monotonic()
        self._next_look = max(self._next_look, time.monotonic() + _TYPING_PAUSE)
        self.answer.request()

    def watch(self) -> None:
        """Look for outside changes, spending at most a twentieth of the time on it."""
        if time.monotonic() >= self._next_look and not self.sync.busy:
            self.sync.request()

    def findings(self) -> list[Finding]:
        """As they stand, anchored. It takes a while, so it belongs on a thread."""
        return self.bench.look(lambda: self.bench.check(weak=self.weak))

    def fetch_model(self) -> None:
        self._fetch = True
        self.embed.request()

    def close(self) -> None:
        self._closing = True
        for job in self._jobs:
            job.close()

    def progress(self, stage: str, done: int, total: int) -> None:
        if self._closing:
            raise Stopped
        if total > 1:
            self._post(Progressed(stage, done, total))

    def _sync(self) -> None:
        try:
            self._take_in_changes()
        finally:
            self._synced = True

    def _take_in_changes(self) -> None:
        started = time.monotonic()
        report = self.bench.files.sync(self.progress)
        if not report.changed:
            self._next_look = started + 20 * (time.monotonic() - started)
        state = self.bench.files.version, self.bench.files.skipped
        if state != self._seen:
            self._seen = state
            self._post(Indexed(report))
            for job in self.answer, self.check, self.embed:
                job.request()

    def _embed(self) -> None:
        semantic, fetch, self._fetch = self.bench.semantic, self._fetch, False
        if not fetch and (semantic.mode == "off" or not (semantic.ready or semantic.present)):
            return
        try:
            if not semantic.ready:
                semantic.start(self.progress, fetch=fetch)
                self._post(SemanticChanged())
            semantic.fill(self.progress)
        except MemlensError:
            pass  # `semantic.reason` says why, in the pane
        self._post(SemanticChanged())
        self.answer.request()
        self.check.request()

    def _answer(self) -> None:
        question = self.question
        self._post(self.bench.look(lambda: self._answer_to(question)))
        self._past.request()

    def _recollect(self) -> None:
        self._give_way()
        history, query = self.bench.history, self.question.text
        gone = history.gone(query, self._give_way) if query else ()
        self._give_way()
        if query == self.question.text:
            self._post(Recollected(query, gone, history.news()))

    def _give_way(self) -> None:
        while not self._closing:
            if not self.answer.busy and time.monotonic() > self._typed_at + _BETWEEN_KEYS:
                return
            time.sleep(_BETWEEN_KEYS / 4)
        raise Stopped

    def _answer_to(self, question: Question) -> Answered:
        bench = self.bench
        pack = bench.search(question.text)
        prompt = bench.recall.assemble(pack, budget=question.budget, session=question.session)
        answer = Answered(question, pack, prompt, bench.agent.total())
        if question.text:
            answer.suspects = bench.recall.locate(question.text) if question.locating else ()
            answer.bearing, answer.dates = bench.recall.bearing(pack, prompt), self._dates(answer)
            answer.entities = [match.entity for match in pack.matched_entities]
        else:
            answer.files = bench.files.paths()
        if tracing := question.tracing:
            said, words = tracing.answer, tracing.sentence
            if isinstance(said, str):
                answer.traced = bench.turns.trace_pasted(said, words)
            else:
                answer.traced = bench.turns.trace(said.id, words)
        answer.relations, answer.neighbours = pack.relations, pack.neighbours
        if not answer.entities:
            answer.entities = self._entities_for(pack)
            answer.relations, answer.neighbours = bench.graph.around(answer.entities)
            answer.matter = bench.recall.matter(pack)
        answer.stories = {e.id: bench.recall.story(e, _STORY_LINES) for e in answer.entities}
        if question.session:
            answer.relations = (*bench.world.edges(question.session), *answer.relations)
        return answer

    def _dates(self, answer: Answered) -> dict[Span, str]:
        pack, suspects = answer.pack, (suspect.hit for suspect in answer.suspects)
        hits = (*suspects, *pack.keyword_chunks, *pack.fuzzy_chunks, *pack.vector_chunks)
        self._undated = [hit.passage for hit in hits if not hit.passage.date]
        self._date.request()
        ages = ((p.span, self.bench.history.age(p, wait=False)) for p in self._undated)
        return {span: age.date for span, age in ages if age}

    def _learn_dates(self) -> None:
        if self.bench.history.learn_ages(self._undated):
            self.answer.request()

    def _entities_for(self, pack: ContextPack) -> list[Entity]:
        """With no entity named: those of the best hits, or with no query the best connected."""
        graph = self.bench.graph
        if pack.query:
            return graph.behind([hit.passage for hit in pack.fused_chunks[:5]])
        version = self.bench.files.version
        if self._prominent[0] != version:
            self._prominent = version, graph.prominent(_PROMINENT)
        return self._prominent[1]

    def _check(self) -> None:
        checked = Checked(self.findings())
        try:
            if tests := self.bench.tests.load():
                report = self.bench.tests.run(tests)
                checked.tests = report.passed, report.failed
        finally:  # a broken test file is reported, but does not hide the findings
            self._post(checked)
