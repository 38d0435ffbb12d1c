"""What triage shows of a finding, beyond its lines: their roles and ages, and any suggested fix."""

from dataclasses import dataclass, replace

from memlens.tui.panes.hits import short
from memlens.words import say
from memlens_core import Workbench
from memlens_core.values import Age, Anchor, Edit, Finding, Passage, Span


@dataclass(frozen=True, slots=True)
class Side:
    span: Span
    passage: Passage | None
    age: Age | None
    doubted: bool = False
    """Whether this is the side that is likely out of date."""

    @property
    def is_history(self) -> bool:
        return self.passage is not None and self.passage.role != "belief"

    @property
    def caption(self) -> str:
        if self.age is None:
            when = say("ui.undated")
        else:
            when = say(f"ui.age_{self.age.source}", date=self.age.date)
        parts = "" if when in self.span.path else when, say("ui.doubted") if self.doubted else ""
        return " · ".join(filter(None, (short(self.span), *parts)))


def sides_of(bench: Workbench, finding: Finding) -> list[Side]:
    """The first one or two locations. It may ask git, so it belongs on a thread."""
    sides = []
    for span in finding.locations[:2]:
        passage = bench.files.passage_at(span)
        sides.append(Side(span, passage, bench.history.age(passage) if passage else None))
    doubted = _doubted(finding, sides)
    return [replace(side, doubted=side is doubted) for side in sides]


def _doubted(finding: Finding, sides: list[Side]) -> Side | None:
    """In a contradiction found by rule it is the older side, if that is a belief."""
    if finding.kind in ("superseded", "expired") or finding.message.code == "audit.contradiction":
        return sides[0]
    dated = {side.age.date: side for side in sides if side.age}
    if finding.kind == "contradiction" and len(dated) == 2 and not dated[min(dated)].is_history:
        return dated[min(dated)]
    return None


def suggestion_for(bench: Workbench, finding: Finding) -> Edit | None:
    """Only if it rewrites the very line that is shown."""
    edit, shown = bench.audit.suggestion(finding), finding.locations[0]
    if edit and isinstance(edit.span, Anchor) and isinstance(shown, Anchor):
        return edit if edit.span.source == shown.source else None
    return None
