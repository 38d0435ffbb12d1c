"""What the main screen suggests: a sentence under the empty query box, and the keys in its bar."""

from collections.abc import Sequence

from textual.content import Content
from textual.widgets import Static

from memlens.tui.keys import key_of
from memlens.tui.panes.board import Board
from memlens.tui.status import Status
from memlens.words import say

_WAYS_TO_START = ("turns", "locate", "audit")
_FOR_THE_PANE = {
    "problems": ("triage", "edit", "story"),
    "files": ("add",),
    "suspects": ("edit", "delete", "sort", "story"),
    "tracing": ("edit", "sort", "ask_without", "story"),
    "prompt": ("edit", "story"),
    "source": ("edit", "add", "delete", "story"),
    "graph": ("edit", "add", "delete"),
    "gone": ("put_back", "story"),
}


def keys_for_the_box(typed: str) -> Sequence[str]:
    return ("submit", "locate", "turns") if typed else _WAYS_TO_START


def keys_for_a_pane(topic: str, board: Board, *, edited: bool) -> Sequence[str]:
    if board.ranging:
        return "edit", "delete", "move_lines", "end_range"
    after_an_edit = ["undo"] if edited else []
    if board.selection is None and topic not in ("gone", "graph"):
        return [*after_an_edit, "search", *_WAYS_TO_START]
    first, *rest = _FOR_THE_PANE.get(topic, ("edit", "delete", "story"))
    flagged = ["triage"] if board.selection and board.flags.at([board.selection]) else []
    return [*dict.fromkeys([first, *flagged, *after_an_edit, *rest, "search"])]


class Guide(Static):
    """How the memory is, and what to do next."""

    def show(self, status: Status | None) -> None:
        """With none, it is silent."""
        sentence = Content()
        if status:
            state, tone, step = self._advice(status)
            sentence = Content.assemble((state, f"bold {tone}"), " ", step)
        if sentence != self.content:
            self.set_class(not status, "-silent")
            self.update(sentence, layout=self.styles.is_auto_height)

    def _advice(self, status: Status) -> tuple[str, str, str]:
        checked = status.checked
        if status.files == 0:
            return say("guide.empty"), "$text-warning", say("guide.add")
        if checked is None:
            state = say("guide.unchecked" if status.failed else "guide.checking")
            return state, "$text-muted", say("guide.ask")
        if checked.tests and checked.tests[1]:
            return say("guide.failing", count=checked.tests[1]), "$text-error", say("guide.test")
        problems = [finding for finding in checked.findings if finding.severity != "hint"]
        if not problems:
            audit = key_of(self.screen, "audit")
            tone = "$text-success" if checked.audited else "$text"
            return say("guide.clean"), tone, say("guide.audit", key=audit)
        daily = sum(any(s.path in status.loaded for s in f.locations[:2]) for f in problems)
        code = "all_daily" if daily == len(problems) else "some_daily" if daily else "problems"
        state = say(f"guide.{code}", count=len(problems), daily=daily)
        return state, "$text-warning", say("guide.review", count=len(problems))
