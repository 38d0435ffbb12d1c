"""What a tidying does to what the agent loads, and to the recall tests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from memlens_core.edits.change import Change
from memlens_core.edits.moving import Mark
from memlens_core.hosts.base import Host
from memlens_core.index import Index
from memlens_core.model import LoadedFile, Message, PromptLine, Span
from memlens_core.replay.outcome import Replay, Verdict
from memlens_core.replay.recall_tests import Report, Result
from memlens_core.text import split_lines


@dataclass(frozen=True, slots=True)
class Loading:
    files: tuple[LoadedFile, ...] = ()
    total: tuple[int, int] | None = None
    whole: tuple[PromptLine, ...] = ()
    """The lines that load in full, and that say something."""
    cut: tuple[PromptLine, ...] = ()
    """Those that do not."""

    @classmethod
    def of(cls, index: Index, host: Host) -> Loading:
        files = host.always_loaded(index)
        whole: list[PromptLine] = []
        cut: list[PromptLine] = []
        for file in files:
            loaded = {line.span for line in file.lines}
            for number, text in enumerate(split_lines(index.text(file.path)), 1):
                span = Span.at(file.path, number)
                if any(map(str.isalnum, text)) and (file.cuts(span) or span in loaded):
                    (cut if file.cuts(span) else whole).append(PromptLine(text, span))
        return cls(files, host.total(index), tuple(whole), tuple(cut))

    def file(self, path: str) -> LoadedFile | None:
        return next((file for file in self.files if file.path == path), None)

    @property
    def over(self) -> list[LoadedFile]:
        return [f for f in self.files if f.cut or (f.limit is not None and f.used > f.limit)]


@dataclass(frozen=True, slots=True)
class Effect:
    change: Change = field(default_factory=lambda: Change(()))
    before: Loading = Loading()
    after: Loading = Loading()
    going: Mapping[Span, Mark] = field(default_factory=dict)
    """Each line that says something and leaves its place."""
    tests: tuple[Report, Report] | None = None
    """Before and after, if they were run."""
    untested: Message | None = None
    """Why they could not be."""

    @property
    def gained(self) -> list[PromptLine]:
        """The lines that load now, and were cut."""
        more = _texts(self.after.whole) - _texts(self.before.whole)
        return _among(self.after.whole, more & _texts(self.before.cut))

    @property
    def shelved(self) -> list[PromptLine]:
        """The lines that always loaded, and are now in a file that does not."""
        fewer = _texts(self.before.whole) - _texts((*self.after.whole, *self.after.cut))
        kept = {span for span, mark in self.going.items() if mark.to}
        return _among((line for line in self.before.whole if line.span in kept), fewer)

    @property
    def added(self) -> list[PromptLine]:
        """What the always-loaded files gain that is no moved line: the pointers."""
        hunks = self.change.hunks
        old = {text for hunk in hunks for text in hunk.old}
        return [
            PromptLine(text, hunk.span.to(number))
            for hunk in hunks
            for number, text in enumerate(hunk.new, hunk.span.line)
            if self.after.file(hunk.span.path) and text.strip() and text not in old
        ]

    @property
    def pushed_out(self) -> list[PromptLine]:
        """The lines that are cut now, and were not."""
        return _among(self.after.cut, _texts(self.after.cut) - _texts(self.before.cut))

    @property
    def broken(self) -> list[Result]:
        """The tests that passed, and fail now."""
        before, after = (r.results for r in self.tests) if self.tests else ((), ())
        return [now for was, now in zip(before, after, strict=True) if was.passed > now.passed]


@dataclass(frozen=True, slots=True)
class Tidied(Replay):
    """Tidying takes back no fact, so no copies are looked for."""

    effect: Effect = field(default_factory=Effect)

    @property
    def verdict(self) -> Verdict:
        if self.unreached:
            return super(Tidied, self).verdict
        effect = self.effect
        touched = {file.path for file in self.change.files}
        if broken := effect.broken:
            return Verdict(Message("tidy.verdict_broken", count=len(broken)), "warn")
        if any(finding.severity == "error" for finding in self.raised):
            return Verdict(Message("replay.verdict_raised"), "warn")
        if pushed := effect.pushed_out:
            return Verdict(Message("tidy.verdict_pushed", count=len(pushed)), "warn")
        if over := [file.path for file in effect.after.over if file.path in touched]:
            return Verdict(Message("tidy.verdict_over", paths=over), "warn")
        still = {file.path for file in effect.after.over}
        if fitted := [file.path for file in effect.before.over if file.path not in still]:
            return Verdict(Message("tidy.verdict_fits", paths=fitted, count=len(fitted)), "good")
        return Verdict(Message("tidy.verdict_done"), "good")


def _texts(lines: Iterable[PromptLine]) -> Counter[str]:
    return Counter(line.text for line in lines)


def _among(lines: Iterable[PromptLine], texts: Counter[str]) -> list[PromptLine]:
    found = []
    for line in lines:
        if texts[line.text] > 0:
            texts[line.text] -= 1
            found.append(line)
    return found
