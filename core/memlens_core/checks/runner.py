"""Run every check, and rank what they find."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial

from memlens_core.checks import (
    commands,
    cycles,
    dangling,
    date,
    duplicate,
    expired,
    junk,
    loading,
    lost,
    merges,
    orphan,
    planted,
    references,
    returned,
    scaffolding,
    scopes,
    secret,
    symbols,
    twins,
    unreadable,
    unsaved,
)
from memlens_core.checks import contradiction as conflicts
from memlens_core.checks import opposed_relations as opposed
from memlens_core.checks.check import Check, Context
from memlens_core.checks.lines import excerpt
from memlens_core.hosts.base import UNLOADED
from memlens_core.index.database import is_damage
from memlens_core.model import Finding, MemlensError, Message, Span, fault
from memlens_core.storage.store import Dismissal, now

CHECKS = (
    unreadable.CHECK,
    references.CHECK,
    cycles.CHECK,
    opposed.CHECK,
    duplicate.CHECK,
    date.CHECK,
    secret.CHECK,
    dangling.CHECK,
    symbols.CHECK,
    commands.CHECK,
    expired.CHECK,
    scopes.CHECK,
    twins.CHECK,
    merges.CHECK,
    junk.CHECK,
    scaffolding.CHECK,
    planted.CHECK,
    orphan.CHECK,
    conflicts.CHECK,
    loading.CHECK,
    lost.CHECK,
    lost.OLD,
    returned.CHECK,
    unsaved.CHECK,
)

_HARM = {kind: harm for check in CHECKS for kind, harm in check.harm.items()}
_WORKSPACE = Span.at(".", 1)
"""The place of a finding that is about no memory file."""

Review = Callable[[list[Finding]], list[Finding]]


class Diagnosis:
    def __init__(
        self, context: Context, review: Review = list, checks: Iterable[Check] = CHECKS
    ) -> None:
        """`review` is given all that the checks found, and may add to it or confirm a hint."""
        self._context = context
        self._store = context.store
        self._review, self._checks = review, checks

    def findings(self, *, weak: bool = False) -> list[Finding]:
        """Worst first, less those dismissed. `weak` adds the hints."""
        try:
            dismissed, trouble = self._dismissals(), []
        except MemlensError as error:
            dismissed = set()
            trouble = [fault(_WORKSPACE, "warning", "check.no_store", cause=error.message)]
        return [
            finding
            for finding in self._all(trouble, weak)
            if finding.id not in dismissed and (weak or finding.severity != "hint")
        ]

    def dismissed(self) -> list[Finding]:
        """The dismissed findings that still apply, worst first."""
        dismissed = self._dismissals()
        return [finding for finding in self._all() if finding.id in dismissed] if dismissed else []

    def dismiss(self, *ids: str) -> list[Finding]:
        """All of them, or none if one is unknown."""
        found = {finding.id: finding for finding in self._all()}
        if unknown := [identity for identity in ids if identity not in found]:
            raise MemlensError("check.no_finding", id=unknown[0])
        self._store.dismissals.put(*(Dismissal(identity, now()) for identity in ids))
        return [found[identity] for identity in ids]

    def restore(self, *ids: str) -> None:
        """All of them, or none if one is not dismissed."""
        dismissed = self._dismissals()
        if unknown := [identity for identity in ids if identity not in dismissed]:
            raise MemlensError("check.not_dismissed", id=unknown[0])
        with self._store.transaction():
            for identity in ids:
                self._store.dismissals.delete(id=identity)

    def _dismissals(self) -> set[str]:
        return {row.id for row in self._store.dismissals.rows()}

    def _all(self, more: Iterable[Finding] = (), weak: bool = True) -> list[Finding]:
        context, found = self._context, list(more)
        for check in self._checks:
            if weak or not check.only_hints:
                found += _run(check.name, partial(_findings, check, context))
        found = _run("audit", partial(self._review, found), otherwise=found)
        return sorted(_distinct(found), key=partial(_rank, self._loaded()))

    def _loaded(self) -> set[str]:
        try:
            files = self._context.host.always_loaded(self._context.index)
        except MemlensError:  # the host's check says why
            files = ()
        return {_WORKSPACE.path, *(file.path for file in files)}


def _findings(check: Check, context: Context) -> Iterator[Finding]:
    for finding in check.find(context):
        code, params = finding.message.code, finding.message.params
        if code.startswith("check.") and "text" in params:  # a whole line, so that it can be masked
            text = excerpt(context.secrets.mask(params["text"]))
            finding = replace(finding, message=Message(code, **params | {"text": text}))
        paths = (span.path for span in finding.locations)
        stray = check.only_in_memory and all(map(context.host.is_stray, paths))
        yield replace(finding, severity="hint") if stray else finding


def _run(
    name: str, find: Callable[[], Iterable[Finding]], otherwise: Iterable[Finding] = ()
) -> list[Finding]:
    try:
        return list(find())
    except Exception as error:
        if isinstance(error, sqlite3.DatabaseError) and is_damage(error):
            raise  # the workbench rebuilds the index and asks again
        cause = error.message if isinstance(error, MemlensError) else repr(error)[:200]
        return [*otherwise, fault(_WORKSPACE, "error", "check.failed", name=name, cause=cause)]


def _rank(loaded: Collection[str], finding: Finding) -> tuple[object, ...]:
    """Hints last. What the agent reads on every turn comes before what it may never recall."""
    return (
        finding.severity == "hint",
        finding.message.code != "host.quarantined",
        finding.message.code not in UNLOADED,
        not any(span.path in loaded for span in finding.locations[:2]),
        finding.severity != "error",
        -_HARM.get(finding.kind, 0.5) * finding.confidence,
        finding.locations[:1],
    )


def _distinct(findings: Iterable[Finding]) -> Iterator[Finding]:
    """The same fault twice in a file has the same evidence, yet each needs an id of its own."""
    seen: Counter[str] = Counter()
    for finding in findings:
        count = seen[finding.id] = seen[finding.id] + 1
        yield finding if count == 1 else replace(finding, id=f"{finding.id}-{count}")
