"""What one clause asserts. Its content fields are strings of words: see `wording`."""

from dataclasses import dataclass

from memlens_core.reading.lines import Line
from memlens_core.text.values import Value

_UNASSERTED = frozenset({"unsure", "past"})


@dataclass(frozen=True, slots=True)
class ReportedChange:
    """A reported change: `topic` went from `old` to `new`. Any of the three may be unsaid."""

    cue: str
    topic: str = ""
    old: str = ""
    new: str = ""
    old_values: tuple[Value, ...] = ()
    new_values: tuple[Value, ...] = ()
    attribute: str = ""
    """What the verb itself says has changed: `搬到` changes a home."""


@dataclass(slots=True, eq=False)
class Claim:
    line: Line
    text: str
    """The clause as written."""
    words: str
    around: str
    """What it inherits: headings, the key, and for a clause with no subject those before it."""
    whole: str
    """The words of the entire line."""
    cues: frozenset[str]
    """The roles of the cues that govern it."""
    line_cues: frozenset[str]
    line_values: tuple[Value, ...] = ()
    values: tuple[Value, ...] = ()
    subject: str = ""
    """Named in the clause itself."""
    verb: str = ""
    """A relation such as `likes`, or a state such as `active`."""
    holds: bool = True
    topic: str = ""
    """What is given a value, in `topic: value` or `topic is value`."""
    value: str = ""
    attribute: str = ""
    change: ReportedChange | None = None
    sides: frozenset[str] = frozenset()
    """The sides that it takes in the choices of `languages/en/opposites.txt`."""

    @property
    def everything(self) -> str:
        return self.words + self.around

    @property
    def asserted(self) -> bool:
        """Not a question, a plan, an example or a recollection."""
        return self.cues.isdisjoint(_UNASSERTED) or "todo" in self.cues

    @property
    def passing(self) -> bool:
        """It tells of one occasion, and not of how things are."""
        return "event" in self.cues and "now" not in self.cues
