"""`bench.news`: what has happened to memory since a reader, such as the digest, was last told."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from memlens_core.checks import Diagnosis, loading, lost, returned, secret
from memlens_core.history.timeline import Timeline
from memlens_core.history.unseen import Inbox, UnseenChange
from memlens_core.hosts.base import UNLOADED
from memlens_core.model import Finding, MemlensError, Message, Span, finding_id
from memlens_core.workbench.parts import Group, retry_on_corrupt_index

_TOLD = "told to "
_URGENT_KINDS = ("returned", "lost", "secret")


class _Mark(NamedTuple):
    """How far a reader has been told: up to one kept version, and these findings and tests."""

    reader: str
    number: int
    ids: list[str]


@dataclass(frozen=True, slots=True)
class Bulletin:
    changes: Sequence[UnseenChange]
    """What others did to the beliefs."""
    written: Sequence[str]
    """Every file that others wrote to, diaries too."""
    unloaded: Sequence[Span]
    """The new lines that lie where the agent never loads."""
    mark: _Mark
    findings: Sequence[Finding] = ()
    failing: Sequence[Message] = ()
    """The recall tests that have begun to fail."""


class News(Group):
    @retry_on_corrupt_index
    def digest(self) -> Bulletin:
        """With every check, and the recall tests."""
        from memlens_core.workbench.tests import Tests  # a hook must not wait for it

        tests = Tests(self._parts)
        try:
            if listed := tests.load():
                self._parts.vectors.prepare()
            failed = (result for result in tests.run(listed).results if not result.passed)
            failing = [Message("proof.now_fails", query=result.test.query) for result in failed]
        except MemlensError as error:
            failing = [error.message]
        return self._with(self._changes("digest"), self._parts.diagnosis.findings(), failing)

    @retry_on_corrupt_index
    def urgent(self) -> Bulletin:
        """For a hook, which the agent waits for: only what cannot wait, and no look at git."""
        news = self._changes("hook")
        context = replace(self._parts.check_context, timeline=self._timeline)
        secrets = replace(secret.CHECK, find=lambda _: secret.in_files(context, news.written))
        found = Diagnosis(
            context, checks=(returned.CHECK, lost.CHECK, secrets, loading.CHECK)
        ).findings()
        urgent = [f for f in found if f.kind in _URGENT_KINDS or f.message.code in UNLOADED]
        return self._with(news, urgent, [], keeps="secret-")

    def told(self, bulletin: Bulletin) -> None:
        """It is news no longer."""
        reader, *mark = bulletin.mark
        self._parts.store.prefer(_TOLD + reader, json.dumps(mark))

    @cached_property
    def _timeline(self) -> Timeline:
        return Timeline(self._parts.index, self._parts.store, with_git=False)

    def _changes(self, reader: str) -> Bulletin:
        parts, past = self._parts, self._timeline.past_to_show(self._parts.secrets.learn)
        latest = max((r.order for r in past.revisions if r.source == "seen"), default=0)
        # A hook that is new here speaks only of what comes next.
        start = [0 if reader == "digest" else latest, []]
        number, known = json.loads(parts.store.preference(_TOLD + reader) or json.dumps(start))
        changes = Inbox(parts.index, parts.store).since(past, number)
        others = (c for c in past.changes() if c.source == "seen" and c.revision.order > number)
        written = sorted({line.path for own in others for line in (*own.added, *own.removed)})
        loaded = parts.host.always_loaded(parts.index)
        new = (change.now.span for change in changes if change.now)
        unloaded = [span for span in new if any(file.cuts(span) for file in loaded)]
        return Bulletin(changes, written, unloaded, _Mark(reader, latest, known))

    def _with(
        self, news: Bulletin, findings: list[Finding], failing: list[Message], keeps: str = "\0"
    ) -> Bulletin:
        """A finding that went and came back is new, unless its id starts with `keeps`."""
        known, mask = news.mark.ids, self._parts.secrets.mask
        tests = {finding_id("test", mask(repr(message))): message for message in failing}
        ids = {*(f.id for f in findings), *tests, *(own for own in known if own.startswith(keeps))}
        return replace(
            news,
            findings=[finding for finding in findings if finding.id not in known],
            failing=[message for name, message in tests.items() if name not in known],
            mark=news.mark._replace(ids=sorted(ids)),
        )
