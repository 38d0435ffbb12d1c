"""The lines that a host never loads."""

from collections.abc import Container, Iterable, Sequence

from memlens_core.index import Index
from memlens_core.model import Finding, LoadedFile, Message, Span, finding_id


def cut_spans(path: str, lines: Sequence[str], whole: Container[int]) -> tuple[Span, ...]:
    """The runs of text outside `whole`, the numbers of the lines that load in full."""
    spans: list[Span] = []
    running = False
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if number not in whole:
            spans.append(Span(path, spans.pop().line if running else number, number))
        running = number not in whole
    return tuple(spans)


def top_of(index: Index, path: str) -> Span:
    """The place of a finding that has no line: that file's first, if it exists, or another's."""
    beside = min(
        index.paths(), key=lambda own: ("/" in own, not own.startswith("CLAUDE")), default="."
    )
    return Span.at(path if index.document(path) else beside, 1)


def truncations(files: Iterable[LoadedFile], triggered: Sequence[Span] = ()) -> list[Finding]:
    return [_truncation(file, list(filter(file.cuts, triggered))) for file in files if file.cut]


def _truncation(file: LoadedFile, triggered: Sequence[Span]) -> Finding:
    message = Message(
        "host.truncated" if file.lines else "host.crowded_out",
        path=file.path,
        used=file.used,
        limit=file.limit,
        unit=Message(f"why.unit_{file.unit}"),
        count=sum(span.end_line - span.line + 1 for span in file.cut),
    )
    if triggered:
        message = Message(
            "host.but_triggered", cut=message, count=len(triggered), first=triggered[0]
        )
    return Finding(finding_id("truncated", file.path), "truncated", "warning", message, file.cut)
