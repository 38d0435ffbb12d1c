"""The signs that follow a line into every pane."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from rich.text import Text

from memlens.tui.text import styled
from memlens.words import say
from memlens_core.values import Finding, LoadedFile, Span

TONES = {"error": "bad", "warning": "warn", "hint": "dim"}
SIGNS = {"error": "✗", "warning": "⚠", "hint": "?"}
# These speak of a whole file or range; a sign on each line would drown the others.
_UNSIGNED = ("truncated", "drift", "unsaved")


class Flags:
    def __init__(self, findings: Sequence[Finding] = ()) -> None:
        self.findings = findings
        self.loaded: Sequence[LoadedFile] = ()
        self._by_path: dict[str, list[tuple[Span, Finding]]] = defaultdict(list)
        for finding in findings:
            for span in finding.locations if finding.kind not in _UNSIGNED else ():
                self._by_path[span.path].append((span, finding))

    def at(self, spans: Iterable[Span]) -> list[Finding]:
        """Worst first."""
        return [
            finding
            for span in spans
            for place, finding in self._by_path.get(span.path, ())
            if place.overlaps(span)
        ]

    def in_file(self, path: str) -> int:
        return len({finding.id for _, finding in self._by_path.get(path, ())})

    def never_loads(self, span: Span) -> bool:
        return any(file.cuts(span) for file in self.loaded if file.cut)

    def sign(self, *spans: Span | None) -> Text | None:
        places = [span for span in spans if span]
        findings = self.at(places)
        parts = [("⚠", TONES[findings[0].severity])] if findings else []
        parts += [("⊘", "warn")] if places and self.never_loads(places[0]) else []
        return styled(*parts) if parts else None

    def words(self, span: Span) -> list[str]:
        kinds = dict.fromkeys(say(f"ui.kind_{finding.kind}") for finding in self.at([span]))
        return [*kinds, *([say("ui.never_loaded")] if self.never_loads(span) else [])]
