"""`bench.news`: what has happened to memory since a reader, such as the digest, was last told."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from memlens_core.checks import Diagnosis, loading, lost, returned, secret
from memlens_core.history.timeline import Timeline
from memlens_core.history.unseen import Inbox, UnseenChange
from memlens_core.hosts.base import UNLOADED
from memlens_core.model import Finding, MemlensError, Message, Span, finding_id
from memlens_core.workbench.parts import Group, retry_on_corrupt_index
from memlens_core.workbench.tests import Tests

_URGENT = (returned.CHECK, lost.CHECK, secret.CHECK, loading.CHECK)
_URGENT_KINDS = ("returned", "lost", "secret")


@dataclass(frozen=True, slots=True)
class Bulletin:
    changes: Sequence[UnseenChange]
    """What others did to the beliefs."""
    written: Sequence[str]
    """Every file that others wrote to, diaries too."""
    findings: Sequence[Finding]
    unloaded: Sequence[Span]
    """The new lines that lie where the agent never loads."""
    failing: Sequence[Message]
    """The recall tests that have begun to fail."""
    mark: tuple[str, str] = field(repr=False)


class News(Group):
    @retry_on_corrupt_index
    def digest(self) -> Bulletin:
        """With every check, and the recall tests."""
        tests = Tests(self._parts)
        try:
            if listed := tests.load():
                self._parts.vectors.prepare()
            failed = (result for result in tests.run(listed).results if not result.passed)
            failing = [Message("proof.now_fails", query=result.test.query) for result in failed]
        except MemlensError as error:
            failing = [error.message]
        return self._since("digest", self._parts.diagnosis.findings(), failing)

    @retry_on_corrupt_index
    def urgent(self) -> Bulletin:
        """For a hook, which the agent waits for: only what cannot wait, and no look at git."""
        context = replace(self._parts.check_context, timeline=self._timeline)
        found = Diagnosis(context, checks=_URGENT).findings()
        urgent = [f for f in found if f.kind in _URGENT_KINDS or f.message.code in UNLOADED]
        return self._since("hook", urgent, [])

    def told(self, bulletin: Bulletin) -> None:
        """It is news no longer."""
        self._parts.store.prefer(*bulletin.mark)

    @cached_property
    def _timeline(self) -> Timeline:
        return Timeline(self._parts.index, self._parts.store, with_git=False)

    def _since(self, reader: str, findings: list[Finding], failing: list[Message]) -> Bulletin:
        parts, key = self._parts, f"told to {reader}"
        past = self._timeline.past()
        parts.secrets.learn(past.secrets)
        seen = [revision for revision in past.revisions if revision.source == "seen"]
        latest = max((revision.order for revision in seen), default=0)
        # A hook that is new here speaks only of what comes next.
        start = [0 if reader == "digest" else latest, []]
        number, known = json.loads(parts.store.preference(key) or json.dumps(start))
        changes = Inbox(parts.index, parts.store).since(past, number)
        others = (c for c in past.changes() if c.source == "seen" and c.revision.order > number)
        loaded = parts.host.always_loaded(parts.index)
        new = (change.now.span for change in changes if change.now)
        tests = {
            finding_id("test", parts.secrets.mask(repr(message))): message for message in failing
        }
        return Bulletin(
            changes,
            sorted({line.path for change in others for line in (*change.added, *change.removed)}),
            [finding for finding in findings if finding.id not in known],
            [span for span in new if any(file.cuts(span) for file in loaded)],
            [message for name, message in tests.items() if name not in known],
            (key, json.dumps([latest, [*(finding.id for finding in findings), *tests]])),
        )
