"""What to do about each cause of a bad turn."""

from collections.abc import Iterator
from contextlib import suppress

from memlens_core.edits.anchor import Anchor
from memlens_core.edits.change import Change
from memlens_core.edits.proposal import ProposedEdit, passage_at
from memlens_core.edits.remedies import appended
from memlens_core.model import MemlensError, Message, Span
from memlens_core.sources.rule_files import readers
from memlens_core.turns.causes import Blame
from memlens_core.workbench.edits import Edits
from memlens_core.workbench.history import History
from memlens_core.workbench.parts import Parts


def cure(parts: Parts, blame: Blame) -> tuple[Message | None, list[ProposedEdit]]:
    """The advice, and the edits that would carry it out."""
    index, clue = parts.index, blame.clue
    if not clue or blame.cause == "unknown" or (blame.cause == "memory" and not clue.span):
        return None, []
    path = parts.host.notebook(index, shared=bool(readers(clue.path)))
    advice, edits = Message(f"turns.cure_{blame.cause}", path=path), []
    reason = Message(f"review.{blame.cause}")
    with suppress(MemlensError):  # the advice stands, to be followed by hand
        if clue.removed:
            edits = list(_edits_of(parts, History(parts).putting_back([clue.removed]), reason))
        elif clue.where == "asked":
            edits = [appended(index, path, f"- {' '.join(clue.text.split())}", reason, ticked=True)]
        elif clue.where == "missed" and clue.span:
            edits = list(_edits_of(parts, _brought(parts, clue.span, path), reason))
    return advice, edits


def _brought(parts: Parts, span: Span, path: str) -> Change:
    """A diary keeps its line, and so does a file that other agents load."""
    index, edits = parts.index, Edits(parts)
    moves = edits.moving(Anchor(span.path, span.line, span.end_line, index.data(span.path)), path)
    shared = set(parts.host.readers(index, span.path)) - {parts.host.label}
    stays = shared or passage_at(index, span).role != "belief"
    return edits.propose([move for move in moves if not (stays and move.span.path == span.path)])


def _edits_of(parts: Parts, change: Change, reason: Message) -> Iterator[ProposedEdit]:
    for file in change.files:
        for hunk in file.hunks():
            first = hunk.old_line if hunk.old else hunk.old_line - 1
            span = Anchor(file.path, first, hunk.old_line + len(hunk.old) - 1, file.before)
            new = "\n".join(hunk.new)
            yield ProposedEdit(span, passage_at(parts.index, span), new, reason, True, not hunk.old)
