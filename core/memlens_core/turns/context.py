"""What the agent had in one turn, with each line led to where it stands today."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from memlens_core.hosts.conversations import How, Seen
from memlens_core.hosts.places import real
from memlens_core.index import Index
from memlens_core.model import LoadedFile, PromptLine, Span
from memlens_core.text import split_lines
from memlens_core.text.diff import pairs

_GREP_PREFIX = re.compile(r"^(?:(?:[A-Za-z]:)?[^:]*\.md[:-])?(?:\d+[:-])?")
_DISTINCT = 12
"""A shorter line in a command's output could be from anywhere."""


@dataclass(frozen=True, slots=True)
class Piece:
    """A file, or part of one, as the model saw it."""

    how: How
    path: str
    """Its memory path. Empty for a piece of an earlier conversation."""
    lines: tuple[PromptLine, ...]
    """One that has since been changed or removed has no span."""
    query: str = ""
    inferred: bool = False
    """The transcript does not hold it, so it was rebuilt from the file and its history."""


@dataclass(frozen=True, slots=True)
class TurnContext:
    pieces: tuple[Piece, ...] = ()
    others: tuple[str, ...] = ()
    """The files that it saw which are not memory, or no longer exist."""

    @property
    def spans(self) -> set[Span | None]:
        return {line.span for piece in self.pieces for line in piece.lines}


def place(
    index: Index, seen: Iterable[Seen], rebuilt: Callable[[], Sequence[LoadedFile]]
) -> TurnContext:
    """`rebuilt` gives the files that would have loaded, should the transcript not name them."""
    names = {Path(file): name for name, file in index.workspace.listing().files.items()}
    seen = [item for item in dict.fromkeys(seen) if "\0" not in str(item.file)]
    latest = {item.file: item for item in seen if item.how == "loaded" and item.file}
    prompt = "\n".join(item.text for item in seen if item.how == "loaded" and not item.file)
    pieces, others = [], []
    for file in () if latest else rebuilt():
        said = [line.text for line in file.lines if not prompt or line.text.strip() in prompt]
        if any(map(str.strip, said)):
            pieces.append(
                Piece("loaded", file.path, _placed(index, file.path, said), "", not prompt)
            )
    for item in (*latest.values(), *(item for item in seen if item.how != "loaded")):
        said = split_lines(item.text)
        if item.recalled:
            pieces.append(Piece(item.how, "", tuple(map(PromptLine, said)), item.query))
        elif item.file is None:
            pieces += _quoted(index, said, item.query)
        elif name := names.get(real(item.file)):
            pieces.append(Piece(item.how, name, _placed(index, name, said, item.line), item.query))
        elif item.how == "read":
            others.append(str(item.file))
        else:  # it was memory then
            pieces.append(Piece(item.how, str(item.file), tuple(map(PromptLine, said)), item.query))
    return TurnContext(tuple(pieces), tuple(dict.fromkeys(others)))


def _placed(index: Index, path: str, said: list[str], first: int = 1) -> tuple[PromptLine, ...]:
    now = [line.strip() for line in split_lines(index.text(path))]
    then = [line.strip() for line in said]
    if now[first - 1 : first - 1 + len(then)] == then:
        found = {at: first - 1 + at for at in range(len(then))}
    else:
        found = pairs(now, then)
        for at in {0, len(then) - 1} - found.keys() if then else ():
            # A limit or an excerpt can end in the middle of a line.
            part = then[at].rstrip("…")
            whole = [n for n, line in enumerate(now) if len(part) >= _DISTINCT and part in line]
            found |= {at: whole[0]} if len(whole) == 1 else {}
    return tuple(
        PromptLine(text, Span.at(path, found[at] + 1) if at in found else None)
        for at, text in enumerate(said)
    )


def _quoted(index: Index, output: list[str], command: str) -> Iterator[Piece]:
    """The lines of memory that a command such as `cat` or `grep` printed."""

    def places() -> dict[str, list[Span]]:
        found: dict[str, list[Span]] = {}
        for path in index.paths():
            for number, line in enumerate(split_lines(index.text(path)), 1):
                if len(line.strip().encode()) >= _DISTINCT:
                    found.setdefault(line.strip(), []).append(Span.at(path, number))
        return found

    known = index.derived("places of lines", places)
    files: dict[str, list[PromptLine]] = {}
    for line in output:
        text = line.strip() if line.strip() in known else _GREP_PREFIX.sub("", line).strip()
        if spans := known.get(text):
            named = (s for s in spans if s.path.rpartition("/")[2] in f"{line} {command}")
            span = next(named, spans[0])
            files.setdefault(span.path, []).append(PromptLine(text, span))
    return (Piece("searched", path, tuple(lines), command) for path, lines in files.items())
