"""The audit: ask before sending, then run it under a bar while the workbench stays in use."""

from __future__ import annotations

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.message import Message as Event
from textual.widgets import Button, Static

from memlens.tui.engine import Engine
from memlens.tui.jobs import problem_of
from memlens.tui.keys import actions_of
from memlens.tui.panes.hits import notice
from memlens.tui.row import Row
from memlens.tui.screens.base import Page
from memlens.tui.screens.dialogs import Confirm, fold_row
from memlens.tui.screens.models import has_model
from memlens.tui.status import gauge
from memlens.tui.text import safe, styled
from memlens.words import say, word
from memlens_core.values import AuditPacket, AuditPlan, AuditStep, Message, Packet


async def agreed_plan(page: Page) -> AuditPlan | None:
    """What the user has agreed to send, of all that is unread."""
    if not await has_model(page.app, page.bench):
        return None
    audit = page.bench.audit
    model, to = audit.recipient
    page.tell(say("ui.audit_packing"))
    try:
        await page.app.in_thread(page.bench.files.sync)  # the first index may be under way
        plan = await page.app.in_thread(lambda: audit.with_graph(audit.plan()))
    finally:
        page.app.clear_notifications()
    if not plan.packets:
        page.tell(say("audit.nothing_new", model=model))
        return None
    question = say(
        "audit.will_send", count=len(plan.packets), tokens=plan.tokens, model=model, to=to
    )
    left_out = say("audit.left_out", count=plan.left_out)
    rows = [notice(left_out)] if plan.left_out else []
    rows += [notice(say("ui.audit_read_first")), *map(_packet_row, plan.packets)]
    return (
        plan if await page.app.push_screen_wait(Confirm(question, say("ui.send"), rows)) else None
    )


def _packet_row(packet: Packet) -> Row:
    paths = list(dict.fromkeys(span.path for span in packet.locations))
    size = say("ui.audit_packet", count=len(paths), lines=len(packet.locations))
    return fold_row(styled(size, ("  " + " · ".join(paths[:5]), "dim")), packet.text)


@dataclass
class _Stepped(Event):
    step: AuditStep


@dataclass
class _Ended(Event):
    found: int = 0
    """All of the model's findings that stand, those of earlier runs too."""
    problem: Message | None = None


@dataclass
class _Run:
    model: str
    total: int
    audited: int
    """How many of the packets are the audit's own. The graph's come after them."""
    steps: list[AuditStep] = field(default_factory=list)
    cancel: threading.Event = field(default_factory=threading.Event)
    started: float = field(default_factory=time.monotonic)
    end: _Ended | None = None

    @property
    def problems(self) -> list[Message]:
        ends: Sequence[AuditStep | _Ended] = [*self.steps, self.end] if self.end else self.steps
        return [each.problem for each in ends if each.problem]

    @property
    def unread(self) -> int:
        return self.audited - sum(not step.problem for step in self.steps[: self.audited])


class AuditBar(Horizontal):
    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self._engine = engine
        self._run: _Run | None = None
        self.display = False

    @property
    def running(self) -> bool:
        return bool(self._run and not self._run.end)

    def compose(self) -> ComposeResult:
        yield Static()
        button = Button(compact=True)
        button.can_focus = False
        yield button

    def on_mount(self) -> None:
        self._clock = self.set_interval(1, self._show, pause=True)

    def start(self, plan: AuditPlan) -> None:
        model, _ = self._engine.bench.audit.recipient
        own = sum(isinstance(packet, AuditPacket) for packet in plan.packets)
        self._run = run = _Run(model, len(plan.packets), own)
        # No daemon: on quitting, it must end the program that it started.
        threading.Thread(target=self._send, args=(plan, run.cancel)).start()
        self._clock.resume()
        self.display = True
        self._show()

    def stop(self) -> None:
        if self._run:
            self._run.cancel.set()

    def on_unmount(self) -> None:
        self.stop()

    def retire(self) -> None:
        """The outcome has been seen."""
        self.display = self.running

    def _send(self, plan: AuditPlan, cancel: threading.Event) -> None:
        audit = self._engine.bench.audit
        try:
            for step in audit.run(plan, cancel):
                self.post_message(_Stepped(step))
            self.post_message(_Ended(0 if cancel.is_set() else len(audit.findings())))
        except Exception as error:  # a failure in the background must not end the session
            self.post_message(_Ended(problem=problem_of(error)))

    @on(_Stepped)
    def _stepped(self, event: _Stepped) -> None:
        assert self._run
        self._run.steps.append(event.step)
        self._engine.check.request()
        self._engine.sync.request()  # the graph may have grown
        self._show()

    @on(_Ended)
    def _ended(self, event: _Ended) -> None:
        assert self._run
        self._run.end = event
        self._clock.pause()
        self._show()

    def _show(self) -> None:
        run = self._run
        assert run
        lines = [_outcome(run, run.end) if run.end else _progress(run)]
        for problem in run.problems[-1:]:
            lines.append(f"✗ {word(problem) if run.unread else say('graph.failed', cause=problem)}")
        if run.end and run.problems and 0 < run.unread == run.audited:
            lines[0] = say("ui.audit_other_model")
            lines.reverse()
        self.query_one(Static).update(Text(safe("\n".join(lines))))
        self.set_class(bool(run.problems), "-bad")
        if not run.end:
            self._offer("audit", "ui.audit_stop")
        elif run.unread:
            self._offer("audit", "ui.audit_resume")
        else:
            self._offer("triage" if run.end.found else "", "ui.audit_review")

    def _offer(self, action: str, label: str) -> None:
        button = self.query_one(Button)
        key = dict(actions_of(self.screen)).get(action, "")
        button.label, button.action = Text(f"{key} {say(label)}".strip()), f"screen.{action}"
        button.display = bool(action)
        button.refresh(layout=True)


def _progress(run: _Run) -> str:
    done, found = len(run.steps), len({span for step in run.steps for span in step.stale})
    minutes, seconds = divmod(int(time.monotonic() - run.started), 60)
    parts = [
        say("ui.audit_reading", model=run.model, at=min(done + 1, run.total), total=run.total),
        f"{gauge(done / run.total)} {minutes}:{seconds:02}",
        say("ui.audit_so_far", count=found) if done else "",
    ]
    return "  ".join(parts)


def _outcome(run: _Run, end: _Ended) -> str:
    """Memory is called clean only if every packet was read."""
    if run.unread:
        return say("ui.audit_unread", count=run.unread, total=run.audited)
    if end.found:
        return say("ui.audit_found", model=run.model, count=end.found)
    return "" if end.problem else say("audit.none_found")
