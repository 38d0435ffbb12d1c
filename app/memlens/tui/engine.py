"""The work behind the screen: which job runs when, and which gives way to typing."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual.message import Message as Event

from memlens.tui.jobs import Job, Stopped
from memlens.tui.question import Found, Question, answer_to, dates_of, undated
from memlens_core import MemlensError, Workbench
from memlens_core.values import (
    DEFAULT_SESSION,
    ContextPack,
    Finding,
    Passage,
    RemovedLine,
    SyncReport,
    UnseenChange,
    paced,
)

_TYPING_PAUSE = 1.0
"""Looking for outside changes waits this long after a keystroke, so as not to slow the next."""
_BETWEEN_KEYS = 0.2
"""Work that can wait stands still until so long after a keystroke's answer."""
_DRAWING = 0.04
"""About how long the panes take to show an answer."""
_HEAD_START = 0.05
"""The longest that the other panes wait for the keyword hits to be drawn."""
_BELIEFS_FIRST = 5.0
"""The longest that a new workspace's first check waits for the beliefs to be embedded."""
_CATCH_UP = 2.0
"""While lines are being indexed or embedded, the query is asked again this often."""


@dataclass
class Recollected(Event):
    query: str
    gone: Sequence[RemovedLine]
    news: Sequence[UnseenChange]


@dataclass
class Indexed(Event):
    report: SyncReport
    declares: bool
    """Whether there are skills or CtxFST files."""


@dataclass
class Checked(Event):
    findings: Sequence[Finding]
    tests: tuple[int, int] | None = None
    """Passed and failed."""
    audited: bool = False
    """Whether a model has read every belief. Only asked where nothing was found."""


@dataclass
class Progressed(Event):
    stage: str
    done: int
    total: int


class SemanticChanged(Event):
    pass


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
        self._next_look = self._typed_at = self._answered_at = 0.0
        self._may_check = threading.Event()
        jobs = [Job(work, post) for work in (self._sync, self._answer, self._check, self._embed)]
        self.sync, self.answer, self.check, self.embed = jobs
        self._undated: list[Passage] = []
        self._date = Job(self._learn_dates, post)
        self._past = Job(self._recollect, post)
        self._jobs = [*jobs, self._date, self._past]

    @property
    def busy(self) -> bool:
        return any(job.busy for job in self._jobs)

    @property
    def answering(self) -> bool:
        """Whether the panes have yet to be sent the answer to the question."""
        return not self._synced or self.answer.busy

    def start(self) -> None:
        """The model loads while the files are indexed."""
        self.sync.request()
        self.embed.request()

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
        self._may_check.set()
        for job in self._jobs:
            job.close()

    def progress(self, stage: str, done: int, total: int) -> None:
        if self._closing:
            raise Stopped
        if total > 1:
            self._post(Progressed(stage, done, total))

    def _give_way(self, rest: float = _BETWEEN_KEYS) -> None:
        """Wait for the answer to a keystroke. Not for long: it may need what this thread holds."""
        while not self._closing:
            now = time.monotonic()
            idle = not self.answer.busy and now > self._answered_at + rest
            if idle or now > self._typed_at + _TYPING_PAUSE:
                return
            time.sleep(_DRAWING / 4)
        raise Stopped

    def _let_draw(self) -> None:
        """For work that the user is waiting for too."""
        self._give_way(_DRAWING)

    def _sync(self) -> None:
        try:
            with paced(self._let_draw):
                self._take_in_changes()
        finally:
            self._synced = True

    def _take_in_changes(self) -> None:
        started = time.monotonic()
        report = self.bench.files.sync(self._indexing)
        if not report.changed:
            self._next_look = started + 20 * (time.monotonic() - started)
        if report.changed < report.files:
            self._may_check.set()
        state = self.bench.files.version, self.bench.files.skipped
        if state != self._seen:
            self._seen = state
            self._post(Indexed(report, self.bench.files.declare_a_graph()))
            for job in self.answer, self.check, self.embed:
                job.request()

    def _indexing(self, stage: str, done: int, total: int) -> None:
        self.progress(stage, done, total)
        if 0 < done < total:
            self.embed.request()
            self._catch_up()

    def _embed(self) -> None:
        semantic, fetch, self._fetch = self.bench.semantic, self._fetch, False
        at_hand = semantic.mode != "off" and (semantic.ready or semantic.present)
        if not at_hand:
            self._may_check.set()
        if not (at_hand or fetch):
            return
        try:
            if not semantic.ready:
                semantic.start(self.progress, fetch=fetch)
                self._post(SemanticChanged())
            indexed = self._seen is not None
            semantic.fill(self._embedding, only_beliefs=True)
            if not indexed:
                return  # the first sync asks again
            self._may_check.set()
            semantic.fill(self._embedding)
        except MemlensError:  # `semantic.reason` says why, in the pane
            self._may_check.set()
        self._post(SemanticChanged())
        if self._seen is not None:
            self.answer.request()
            self.check.request()

    def _embedding(self, stage: str, done: int, total: int) -> None:
        self.progress(stage, done, total)
        self._catch_up()
        self._give_way()

    def _catch_up(self) -> None:
        due = time.monotonic() > self._answered_at + _CATCH_UP
        if due and self.question.text and not self.question.tracing:
            self.answer.request()

    def _answer(self) -> None:
        bench, question = self.bench, self.question
        version, anchoring = bench.files.version, bench.files.anchoring()

        def send(pack: ContextPack) -> Found:
            found = Found(question, pack, dates_of(undated(pack), bench), anchoring)
            if bench.files.version == version:
                self._post(found)
            return found

        pack = bench.recall.search(question.text, send if question.searches else None)
        found = send(pack) if question.searches else None
        answer = answer_to(question, pack, bench, anchoring)
        if found:
            found.drawn.wait(_HEAD_START)
            if question != self.question:
                return  # the user has typed on, and the next hits come first
        if bench.files.version != version:
            self.answer.request()  # its lines were not all counted in the same text
            return
        self._post(answer)
        self._answered_at, self._undated = time.monotonic(), undated(pack, answer.suspects)
        self._date.request()
        self._past.request()

    def _learn_dates(self) -> None:
        self._give_way()
        if self.bench.history.learn_ages(self._undated):
            self.answer.request()

    def _recollect(self) -> None:
        self._give_way()
        history, query = self.bench.history, self.question.text
        with paced(self._give_way):
            gone, news = history.gone(query) if query else (), history.news()
        self._give_way()
        if query == self.question.text:
            self._post(Recollected(query, gone, news))

    def _check(self) -> None:
        self._may_check.wait(_BELIEFS_FIRST)
        self._may_check.set()
        with paced(self._let_draw):
            checked = Checked(self.findings())
            clean = all(finding.severity == "hint" for finding in checked.findings)
            checked.audited = clean and self.bench.audit.has_read
        try:
            if tests := self.bench.tests.load():
                report = self.bench.tests.run(tests)
                checked.tests = report.passed, report.failed
        finally:  # a broken test file is reported, but does not hide the findings
            self._post(checked)
