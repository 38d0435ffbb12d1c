"""Run recall tests against the whole prompt."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from memlens_core.graph.edges import edges_at
from memlens_core.index import Index
from memlens_core.model import Passage, PassageKind, Prompt, PromptLine, Span
from memlens_core.replay.recall_tests.file import RecallTest
from memlens_core.search.keyword import keywords_of
from memlens_core.search.old_words.retraction import Retraction
from memlens_core.text.phrases import says


@dataclass(frozen=True, slots=True)
class Failure:
    rule: Literal["must", "must_not"]
    phrase: str
    lines: tuple[PromptLine, ...] = ()
    """For `must_not`, the lines that brought the fact back."""


@dataclass(frozen=True, slots=True)
class Result:
    test: RecallTest
    failures: tuple[Failure, ...]

    @property
    def passed(self) -> bool:
        return not self.failures


@dataclass(frozen=True, slots=True)
class Report:
    results: tuple[Result, ...]

    @property
    def passed(self) -> int:
        return sum(result.passed for result in self.results)

    @property
    def failed(self) -> int:
        return len(self.results) - self.passed


def run_tests(
    index: Index, prompt_for: Callable[[str], Prompt], tests: Sequence[RecallTest]
) -> Report:
    prompts = {query: prompt_for(query) for query in dict.fromkeys(t.query for t in tests)}
    return Report(tuple(Result(t, tuple(_failures(index, t, prompts[t.query]))) for t in tests))


def _failures(index: Index, test: RecallTest, prompt: Prompt) -> Iterator[Failure]:
    for phrase in test.must:
        if not _saying(index, prompt, phrase):
            yield Failure("must", phrase)
    caught: set[Span | None] = set()
    for phrase in test.must_not:
        if lines := _saying(index, prompt, phrase):
            caught.update(line.span for line in lines)
            yield Failure("must_not", phrase, lines)
    if reworded := [line for line in _repeating(index, prompt, test) if line.span not in caught]:
        yield Failure("must_not", test.was, tuple(reworded))


def _repeating(index: Index, prompt: Prompt, test: RecallTest) -> Iterator[PromptLine]:
    """The lines that the replay of that fix would list as remaining."""
    if not test.was:
        return
    old, new = (_statement(text, test.about) for text in (test.was, test.now))
    retraction = Retraction(old, new if test.now else None, keywords_of(index).weights)
    roles = ("belief", "record") if test.because == "wrong" else ("belief",)
    for passage in _passages(index, prompt):
        edges = edges_at(passage, index.document)
        if passage.role in roles and retraction.is_restated_by(passage, edges):
            yield PromptLine(passage.text, passage.span)


def _statement(text: str, about: str) -> Passage:
    kind: PassageKind = "row" if text.startswith("|") else "bullet"
    return Passage(Span.at("", 1), kind, text, (about,) if about else (), subject=about)


def _passages(index: Index, prompt: Prompt) -> Iterator[Passage]:
    numbers: dict[str, set[int]] = {}
    for line in prompt.lines:
        if line.span:
            numbers.setdefault(line.span.path, set()).add(line.span.line)
    for path, own in numbers.items():
        if document := index.document(path):
            yield from (passage for passage in document.passages if passage.span.line in own)


def _saying(index: Index, prompt: Prompt, phrase: str) -> tuple[PromptLine, ...]:
    """A line that is both always loaded and recalled is given once."""
    found: dict[str, PromptLine] = {}
    for line in prompt.lines:
        if says(line.text, phrase):
            passage = line.span and index.passage_at(line.span)
            if not (passage and passage.superseded):
                found.setdefault(str(line.span or line.text), line)
    return tuple(found.values())
