"""Run recall tests against the whole prompt."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from memlens_core.index import Index
from memlens_core.model import Prompt, PromptLine
from memlens_core.proof.phrases import says
from memlens_core.proof.suite import RecallTest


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
    for phrase in test.must_not:
        if lines := _saying(index, prompt, phrase):
            yield Failure("must_not", phrase, lines)


def _saying(index: Index, prompt: Prompt, phrase: str) -> tuple[PromptLine, ...]:
    """A line that is both always loaded and recalled is given once."""
    found: dict[str, PromptLine] = {}
    for line in prompt.lines:
        if says(line.text, phrase):
            passage = line.span and index.passage_at(line.span)
            if not (passage and passage.superseded):
                found.setdefault(str(line.span or line.text), line)
    return tuple(found.values())
