"""The sentence under an empty query box: how the memory is, and what to do next."""

from textual.content import Content
from textual.widget import Widget

from memlens.tui.keys import actions_of
from memlens.tui.status import Status
from memlens.words import say


class Guide(Widget):
    def __init__(self, status: Status) -> None:
        super().__init__()
        self._status = status

    def render(self) -> Content:
        if self.has_class("-silent"):
            return Content()
        state, tone, step = self._advice()
        return Content.assemble((state, f"bold {tone}"), " ", step)

    def _advice(self) -> tuple[str, str, str]:
        status, checked = self._status, self._status.checked
        if status.files == 0:
            return say("guide.empty"), "$text-warning", say("guide.add")
        if checked is None:
            state = say("guide.unchecked" if status.failed else "guide.checking")
            return state, "$text-muted", say("guide.ask")
        if checked.tests and checked.tests[1]:
            return say("guide.failing", count=checked.tests[1]), "$text-error", say("guide.test")
        problems = [finding for finding in checked.findings if finding.severity != "hint"]
        if not problems:
            audit = dict(actions_of(self.screen))["audit"]
            return say("guide.clean"), "$text-success", say("guide.audit", key=audit)
        daily = sum(any(s.path in status.loaded for s in f.locations[:2]) for f in problems)
        code = "all_daily" if daily == len(problems) else "some_daily" if daily else "problems"
        state = say(f"guide.{code}", count=len(problems), daily=daily)
        return state, "$text-warning", say("guide.review", count=len(problems))
