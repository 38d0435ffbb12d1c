"""The work behind the screen. It runs on threads, and only ever posts what happened."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from textual.message import Message as Event

from memlens_core import MemlensError, Workbench
from memlens_core.index import SyncReport
from memlens_core.model import ContextPack, Entity, Finding, Message, Prompt, Relation, Suspect
from memlens_core.repair.replay import ReplayOptions

_PROMINENT = 24
_TYPING_PAUSE = 1.0
"""Looking for outside changes waits this long after a keystroke, so as not to slow the next."""


@dataclass(frozen=True, slots=True)
class Question:
    text: str = ""
    locating: bool = False
    session: str | None = None
    budget: int | None = None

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
    suspects: Sequence[Suspect] = ()
    files: Sequence[str] = ()
    entities: Sequence[Entity] = ()
    """The roots of the graph pane."""
    relations: Sequence[Relation] = ()
    neighbours: Mapping[str, Entity] = field(default_factory=dict)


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
        self.question = Question()
        self.weak = False
        self._post = post
        self._closing = self._synced = False
        self._fetch = bench.vectors.mode == "on"
        self._seen: object = None
        self._next_look = 0.0
        jobs = [Job(work, post) for work in (self._sync, self._answer, self._check, self._embed)]
        self.sync, self.answer, self.check, self.embed = self._jobs = jobs

    @property
    def busy(self) -> bool:
        return any(job.busy for job in self._jobs)

    @property
    def answering(self) -> bool:
        """Whether the panes have yet to be sent the answer to the question."""
        return not self._synced or self.answer.busy

    def ask(self, question: Question) -> None:
        self.question = question
        self._next_look = max(self._next_look, time.monotonic() + _TYPING_PAUSE)
        self.answer.request()

    def watch(self) -> None:
        """Look for outside changes, spending at most a twentieth of the time on it."""
        if time.monotonic() >= self._next_look and not self.sync.busy:
            self.sync.request()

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
        report = self.bench.sync(self.progress)
        if not report.changed:
            self._next_look = started + 20 * (time.monotonic() - started)
        state = self.bench.index.version, self.bench.index.skipped
        if state != self._seen:
            self._seen = state
            self._post(Indexed(report))
            for job in self.answer, self.check, self.embed:
                job.request()

    def _embed(self) -> None:
        vectors, fetch, self._fetch = self.bench.vectors, self._fetch, False
        if not fetch and (vectors.mode == "off" or not (vectors.ready or vectors.source.present())):
            return
        try:
            if not vectors.ready:
                vectors.start(self.progress, fetch=fetch)
                self._post(SemanticChanged())
            vectors.fill(self.progress)
        except MemlensError:
            pass  # `vectors.reason` says why, in the pane
        self._post(SemanticChanged())
        self.answer.request()
        self.check.request()

    def _answer(self) -> None:
        bench, question = self.bench, self.question
        pack = bench.search(question.text)
        prompt = bench.assemble(pack, budget=question.budget, session=question.session)
        answer = Answered(question, pack, prompt, bench.host.total(bench.index))
        if question.text:
            answer.suspects = bench.locate(question.text) if question.locating else ()
            answer.entities = [match.entity for match in pack.matched_entities]
        else:
            answer.files = bench.index.paths()
        answer.relations, answer.neighbours = pack.relations, pack.neighbours
        if not answer.entities:
            answer.entities = self._entities_for(pack)
            answer.relations, answer.neighbours = bench.graph.around(answer.entities, 15)
        if question.session:
            answer.relations = (*bench.world.edges(question.session), *answer.relations)
        self._post(answer)

    def _entities_for(self, pack: ContextPack) -> list[Entity]:
        """With no entity named: those of the best hits, or with no query the best connected."""
        graph = self.bench.graph
        if pack.query:
            return graph.behind([hit.passage for hit in pack.fused_chunks[:5]])
        return self.bench.index.derived("prominent", lambda: graph.prominent(_PROMINENT))

    def _check(self) -> None:
        from memlens_core import proof  # here, on its thread, it does not delay the first screen

        checked = Checked(self.bench.check(weak=self.weak))
        try:
            if tests := proof.load(self.bench):
                report = proof.run(self.bench, tests)
                checked.tests = report.passed, report.failed
        finally:  # a broken test file is reported, but does not hide the findings
            self._post(checked)
