"""Drop the lowest priority first, and within one priority the lowest ranked."""

from collections.abc import Iterable
from dataclasses import replace

from memlens_core.model import LoadedFile, Prompt, Section
from memlens_core.text import count_tokens


def fit(sections: Iterable[Section], limit: int, loaded: tuple[LoadedFile, ...] = ()) -> Prompt:
    kept: list[Section] = []
    dropped: list[Section] = []
    labels: set[str] = set()
    spent = 0
    for section in sorted(sections, key=lambda section: -section.priority):
        count = 0
        for line in () if dropped else section.lines:
            heading = 0 if section.label in labels else count_tokens(f"\n\n## {section.label}")
            cost = heading + count_tokens(f"\n{line.text}")
            if spent + cost > limit:
                break
            spent, count = spent + cost, count + 1
            labels.add(section.label)
        for into, lines in (kept, section.lines[:count]), (dropped, section.lines[count:]):
            if lines:
                into.append(replace(section, lines=lines))
    return Prompt(tuple(kept), tuple(dropped), spent, limit, loaded)
