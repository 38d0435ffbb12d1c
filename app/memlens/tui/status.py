"""The line at the top: where we are, what is going on, and how much is wrong."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from rich.cells import cell_len
from textual.content import Content
from textual.widget import Widget

from memlens.tui.engine import Checked, Progressed
from memlens.words import say
from memlens_core.values import printable


@dataclass
class Status:
    place: str
    files: int | None = None
    loaded: Collection[str] = ()
    """The files that the agent reads on every turn."""
    semantic: bool = False
    session: str | None = None
    checked: Checked | None = None
    failed: bool = False
    running: dict[str, Progressed] = field(default_factory=dict)


class StatusBar(Widget):
    def __init__(self, status: Status) -> None:
        super().__init__()
        self.status = status

    def render(self) -> Content:
        """The least important parts give way first on a narrow screen."""
        status, right = self.status, self._verdicts()
        working = [_bar(progress) for progress in status.running.values()]
        if not working and status.files is None:
            working = [say("cli.stage_index")]
        lesser = [] if status.files is None else [say("ui.files", count=status.files)]
        lesser += [say("ui.session", name=status.session)] if status.session else []
        lesser += [] if working or status.semantic else [say("ui.fuzzy_only")]
        parts = [printable(status.place), *lesser, *working]
        room = self.size.width - right.cell_length - 12
        if cell_len(" · ".join(parts)) > room:
            parts[0] = parts[0].rpartition("/")[2]
        while len(parts) > 1 and cell_len(" · ".join(parts)) > room:
            parts.pop(0 if len(parts) == 2 and working else 1)
        left = Content.assemble((" memlens ", "bold $text-accent"), " ", " · ".join(parts))
        gap = max(self.size.width - left.cell_length - right.cell_length, 1)
        return Content.assemble(left, " " * gap, right)

    def _verdicts(self) -> Content:
        checked = self.status.checked
        if checked is None:
            state = say("ui.unchecked" if self.status.failed else "ui.checking")
            return Content.styled(f" {state} ", "$text-muted")
        counts = Counter(finding.severity for finding in checked.findings)
        parts = []
        if checked.tests:
            passed, failed = checked.tests
            text = say("ui.tests", passed=passed, total=passed + failed)
            parts.append((f"✗ {text}", "$text-error") if failed else (f"✓ {text}", "$text-success"))
        if counts["error"]:
            parts.append((f"✗ {say('ui.errors', count=counts['error'])}", "bold $text-error"))
        if counts["warning"]:
            parts.append((f"⚠ {say('ui.warnings', count=counts['warning'])}", "$text-warning"))
        if not counts["error"] and not counts["warning"]:
            clean = f"✓ {say('ui.clean')}", "$text-success"
            parts.append(clean if checked.audited else (say("ui.unaudited"), "$text-muted"))
        return Content.assemble(*(Content.styled(f" {text} ", style) for text, style in parts))

    async def on_click(self) -> None:
        await self.screen.run_action("triage")


def gauge(share: float) -> str:
    return ("━" * int(share * 10)).ljust(10, "┄")


def _bar(progress: Progressed) -> str:
    share = progress.done / progress.total
    return f"{say(f'cli.stage_{progress.stage}')} {gauge(share)} {share:.0%}"
