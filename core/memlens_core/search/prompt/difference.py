"""What one prompt has that another lacks, part by part."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memlens_core.model import Prompt, PromptLine, Span


@dataclass(frozen=True, slots=True)
class Difference:
    path: str | None
    """An always-loaded file, or None for what the query recalls."""
    gone: list[str]
    come: list[str]


def differences(before: Prompt, after: Prompt) -> Iterator[Difference]:
    """A line that only changed places is left out, and one that is in two parts is given once."""
    old, new = _parts(before), _parts(after)
    went: set[Span] = set()
    came: set[Span] = set()
    for path in sorted(old | new, key=lambda path: path is None):
        was, now = old.get(path, ()), new.get(path, ())
        found = Difference(path, _only_in(was, now, went), _only_in(now, was, came))
        if found.gone or found.come:
            yield found


def _parts(prompt: Prompt) -> dict[str | None, Sequence[PromptLine]]:
    recalled = [line for section in prompt.sections for line in section.lines]
    return {**{file.path: file.lines for file in prompt.loaded}, None: recalled}


def _only_in(
    lines: Sequence[PromptLine], others: Sequence[PromptLine], given: set[Span]
) -> list[str]:
    unmatched = Counter(line.text for line in others)
    found = []
    for line in lines:
        unmatched[line.text] -= 1
        if unmatched[line.text] < 0 and line.text.strip() and line.span not in given:
            found.append(line)
    given.update(line.span for line in found if line.span)
    return [line.text for line in found]
