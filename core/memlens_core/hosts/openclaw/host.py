"""An OpenClaw workspace, or a copy of one, which has no agent."""

from __future__ import annotations

import shlex
import threading
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from memlens_core.hosts.base import Answer, Drift, ExtraLoad, Host, Place, Recalled, Status
from memlens_core.hosts.loading import top_of, truncations
from memlens_core.hosts.places import is_file
from memlens_core.index import Index
from memlens_core.model import Finding, LoadedFile, MemlensError, Message, Span, finding_id
from memlens_core.sources.workspace import Root
from memlens_core.text import split_lines

# Each command imports only what it uses, so the imports of the parts stand where they are needed.
if TYPE_CHECKING:
    from memlens_core.hosts.asking import Asker
    from memlens_core.hosts.conversations import Conversation
    from memlens_core.hosts.openclaw.agent import Agent
    from memlens_core.hosts.openclaw.command import Command
    from memlens_core.hosts.openclaw.context import Context
    from memlens_core.hosts.openclaw.drift import Comparer
    from memlens_core.hosts.openclaw.ledger import Record
    from memlens_core.hosts.openclaw.scope import Scope
    from memlens_core.hosts.openclaw.transcripts import Transcripts


class OpenClaw(Host):
    name = "openclaw"
    is_assistant = True

    def __init__(self, root: Path, agent: Agent | None, command: Sequence[str]) -> None:
        self._root = root
        self._agent = agent
        self._command = command
        self.converses = self.can_be_asked = bool(agent)
        self.has_index = bool(agent and agent.searches)

    def roots(self) -> list[Root]:
        return self._scope.roots() if self._agent else []

    def status(self) -> Status:
        from memlens_core.hosts.openclaw import command, tables

        status, agent = super().status(), self._agent
        if not agent:
            status.summary = Message("host.openclaw_copy")
            return status
        status.summary = Message(agent.release.summary, label=agent.label)
        for path, _ in agent.extra_paths():
            status.look("extra", path)
        try:
            if status.look("index", self._indexer.database):
                tables.read_tables(agent.database, lambda _: None)
        except MemlensError as error:
            status.problems.append(error.message)
        try:
            status.places.append(Place("program", command.find_program(self._command), True))
        except MemlensError as error:
            status.problems.append(error.message)
        return status

    def always_loaded(self, index: Index) -> tuple[LoadedFile, ...]:
        return self._context(index).files

    def sometimes_loaded(self, index: Index) -> list[ExtraLoad]:
        from memlens_core.hosts.openclaw.extra_loads import at_startup, triggered

        if self._agent and not self._agent.release.heeds_markers:
            return []
        options = self._agent and self._agent.option("startupContext")
        return [*triggered(index, self._agent), *at_startup(index, options, date.today())]

    def is_stray(self, path: str) -> bool:
        from memlens_core.hosts.openclaw.context import STANDING

        beside = "/" not in path and path.lower() not in STANDING
        return beside and not (self._agent and self._scope.covers(path))

    def total(self, index: Index) -> tuple[int, int]:
        context = self._context(index)
        return context.used, context.limit

    def findings(self, index: Index) -> list[Finding]:
        from memlens_core.hosts.openclaw.extra_loads import triggered

        spans = [extra_load.span for extra_load in triggered(index, self._agent)]
        found = [*self._distrust(index), *truncations(self.always_loaded(index), spans)]
        if self._agent and self._agent.problem:
            found.append(self._trouble(index, "invalid", self._agent.problem))
        if self.has_index:
            from memlens_core.hosts.openclaw.drift import drift_findings

            try:
                found += drift_findings(self.drift(index))
            except MemlensError as error:
                found.append(self._trouble(index, "drift", error.message))
        return found

    def drift(self, index: Index) -> list[Drift]:
        path = self._indexer.database
        return self._comparer.compare(index, path)

    def transcripts(self, query: str) -> list[Recalled]:
        if not self.has_index or not is_file(path := self._indexer.database):
            return []
        return self._transcripts.matching(path, query)

    def forgetting(self, transcript: Recalled) -> str:
        agent, session = self._indexer, Path(transcript.span.path).stem
        profile = ("--profile", agent.profile) if agent.profile else ()
        own = ("--agent", agent.id) if agent.id != "main" else ()
        options = *own, "--session", session, "--dry-run"
        return shlex.join(("openclaw", *profile, "memory", "forget", *options))

    def conversations(self) -> Iterable[Conversation]:
        from memlens_core.hosts.openclaw.conversations import conversations

        return conversations(self._agent) if self._agent else super().conversations()

    def asker(self) -> Asker:
        from memlens_core.hosts.openclaw.asking import asker

        return asker(self._agent, self._command) if self._agent else super().asker()

    def cannot_verify(self) -> Message | None:
        try:
            self._runner(None)
        except MemlensError as error:
            return error.message
        return None

    def reindex(self, cancel: threading.Event | None = None) -> str:
        return self._runner(cancel).reindex()

    def search(self, query: str, cancel: threading.Event | None = None) -> Answer:
        return self._runner(cancel).search(query, self._scope.name_of)

    def promotable(self, spans: Iterable[Span]) -> list[Span]:
        from memlens_core.hosts.openclaw.promotion import is_note

        dreams = not self._agent or self._agent.dreams
        return [span for span in spans if dreams and is_note(span.path)]

    def origin(self, index: Index, span: Span) -> Span | None:
        from memlens_core.hosts.openclaw.promotion import origin

        found = origin(index, span)
        if found and self._agent:
            return Span(self._scope.name_of(found.path), found.line, found.end_line)
        return found

    @property
    def _indexer(self) -> Agent:
        if not self._agent:
            raise MemlensError("host.no_agent")
        if not self._agent.searches:
            raise MemlensError("host.search_off", path=self._agent.config_path)
        return self._agent

    @cached_property
    def _scope(self) -> Scope:
        from memlens_core.hosts.openclaw.scope import Scope

        assert self._agent
        return Scope(self._agent)

    @cached_property
    def _comparer(self) -> Comparer:
        from memlens_core.hosts.openclaw.drift import Comparer

        return Comparer(self._scope)

    @cached_property
    def _transcripts(self) -> Transcripts:
        from memlens_core.hosts.openclaw.transcripts import Transcripts

        return Transcripts()

    def _runner(self, cancel: threading.Event | None) -> Command:
        from memlens_core.hosts.openclaw.command import Command

        return Command(self._indexer, self._command, cancel)

    def _context(self, index: Index) -> Context:
        from memlens_core.hosts.openclaw.context import context

        def load() -> Context:
            untrusted = [
                path for path, record in self._records(index).items() if not record.trusted
            ]
            return context(index, self._root, self._agent, untrusted)

        return index.derived((self, "context"), load)

    def _records(self, index: Index) -> dict[str, Record]:
        from memlens_core.hosts.openclaw.ledger import record_in

        if not (agent := self._agent):
            return {}
        paths = [path for path in index.paths() if path.lower().endswith(("memory.md", "user.md"))]
        try:
            found = {path: record_in(agent, index.workspace.resolve(path)) for path in paths}
        except MemlensError:  # an edit of such a file is refused, and says why
            return {}
        return {path: record for path, record in found.items() if record}

    def _distrust(self, index: Index) -> Iterator[Finding]:
        """OpenClaw itself tells nobody."""
        for path, record in self._records(index).items():
            if problem := record.problem(path, index.data(path)):
                lines = Span(path, 1, max(len(split_lines(index.text(path))), 1))
                yield Finding(
                    finding_id("truncated", path, problem.code),
                    "truncated",
                    "warning" if record.trusted else "error",
                    problem,
                    (Span.at(path, 1) if record.trusted else lines,),
                )

    def _trouble(self, index: Index, kind: str, message: Message) -> Finding:
        """Trouble with the agent has no line of its own, so it stands at the top of the memory."""
        at = top_of(index, "MEMORY.md")
        return Finding(finding_id(kind, message.code), kind, "warning", message, (at,))
