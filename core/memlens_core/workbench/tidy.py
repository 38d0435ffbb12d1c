"""`bench.tidy`: make room in the files that the agent always loads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memlens_core.edits.anchor import Anchor
from memlens_core.edits.change import Change, followed
from memlens_core.edits.handover import NO_CONSENT, Consent
from memlens_core.edits.moving import Mark, plans_of
from memlens_core.model import Finding, MemlensError, Span
from memlens_core.replay.outcome import Snapshot
from memlens_core.sources.outline import body_outline
from memlens_core.tidy.candidates import Removable, candidates
from memlens_core.tidy.destinations import Destinations
from memlens_core.tidy.effect import Effect, Loading, Tidied
from memlens_core.tidy.parts import Part, file_part
from memlens_core.tidy.plan import tidying, topics_of
from memlens_core.workbench.edits import Edits
from memlens_core.workbench.parts import Group, retry_on_corrupt_index
from memlens_core.workbench.replays import Replays
from memlens_core.workbench.tests import Tests


@dataclass(frozen=True, slots=True)
class Survey:
    version: str
    files: tuple[Part, ...]
    """Those over their limit first."""
    removables: tuple[Removable, ...]
    findings: Sequence[Finding]


class Tidy(Group):
    @retry_on_corrupt_index
    def survey(self) -> Survey:
        return self._parts.look(self._survey)

    @retry_on_corrupt_index
    def archiving(self, span: Span) -> Mark:
        return Mark(Anchor.of(span), "archive", self._destinations().archive(span.path))

    @retry_on_corrupt_index
    def moving(self, span: Span, typed: str) -> Mark:
        """To a file as the user named it."""
        return Mark(Anchor.of(span), "move", self._destinations().named(span.path, typed))

    @retry_on_corrupt_index
    def destinations(self, span: Span) -> list[str]:
        """The likeliest first: a new file, named for what the lines are about."""
        nodes = body_outline(Anchor.of(span).file_lines())
        topics = topics_of(
            [node for n, node in nodes.items() if span.line <= n + 1 <= span.end_line]
        )
        return self._destinations().topics(span.path, topics[0] if topics else "")

    @retry_on_corrupt_index
    def refreshed(self, marks: Sequence[Mark]) -> list[Mark]:
        """In the files as they are now. If a mark's lines have changed, its file loses them all."""
        self._parts.sync()
        data = self._parts.index.data
        moved = [replace(mark, span=followed(mark.span, data(mark.span.path))) for mark in marks]
        pairs = zip(marks, moved, strict=True)
        # Dropping that mark alone could let an earlier one take lines that it had kept.
        changed = {was.span.path for was, now in pairs if was.span.source != now.span.source}
        return [mark for mark in moved if mark.span.path not in changed]

    @retry_on_corrupt_index
    def forecast(self, marks: Sequence[Mark], *, tested: bool = False) -> Effect:
        """What the marks would do, as the host itself would count it. Nothing is written."""
        plans, before = plans_of(marks), self._loading()
        going = {
            Span.at(path, index + 1): mark
            for path, plan in plans.items()
            for index, mark in plan.going.items()
        }
        if not going:
            return Effect(Change(()), before, before)
        lines = {path: plan.file.file_lines() for path, plan in plans.items()}
        going = {s: m for s, m in going.items() if any(map(str.isalnum, lines[s.path][s.line - 1]))}
        change = Edits(self._parts).propose(
            tidying(plans, self._destinations(), self._parts.workspace)
        )
        effect = Effect(change, before, before, going)
        effect = self._tested(effect) if tested else effect
        with self._parts.index.dry_run({file.path: file.after for file in change.files}):
            return self._ended(effect)

    def apply(
        self,
        effect: Effect,
        before: Snapshot,
        *,
        force: bool = False,
        consent: Consent = NO_CONSENT,
    ) -> Tidied:
        """Write what was forecast, as one change, and see what it really did."""
        start = Tidied(Change(()), before, before, effect=self._tested(effect))
        replay = Replays(self._parts).apply(effect.change, start, force=force, consent=consent)
        assert isinstance(replay, Tidied)
        try:
            return replace(replay, effect=self._ended(replace(start.effect, change=replay.change)))
        except MemlensError as error:
            raise MemlensError("edit.saved_but", cause=error.message) from error

    def _survey(self) -> Survey:
        parts, loading = self._parts, self._loading()
        version, findings = parts.index.version, parts.diagnosis.findings()
        files, removables = [], []
        for file in sorted(loading.files, key=lambda file: file not in loading.over):
            anchor = Anchor(file.path, 1, 1, parts.index.data(file.path))
            document = parts.index.document(file.path)
            ages = (
                (p.span.line, parts.ages.of(p)) for p in (document.passages if document else ())
            )
            files.append(file_part(file, anchor, {line: age.date for line, age in ages if age}))
            removables += candidates(anchor, findings)
        return Survey(version, tuple(files), tuple(removables), findings)

    def _tested(self, effect: Effect) -> Effect:
        """With the tests' results as things stand. A broken test file stops no tidying."""
        tests = Tests(self._parts)
        try:
            report = tests.run(tests.load())
        except MemlensError as error:
            return replace(effect, tests=None, untested=error.message)
        return replace(effect, tests=(report, report), untested=None)

    def _ended(self, effect: Effect) -> Effect:
        if effect.tests:
            before = effect.tests[0]
            after = Tests(self._parts).run([result.test for result in before.results])
            effect = replace(effect, tests=(before, after))
        return replace(effect, after=self._loading())

    def _loading(self) -> Loading:
        return Loading.of(self._parts.index, self._parts.host)

    def _destinations(self) -> Destinations:
        return Destinations(self._parts.index, self._parts.host)
