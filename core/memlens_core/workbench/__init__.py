"""The one door into the core: every front end comes through here, and nowhere else.

Each group of calls is a module of this package. A command imports only what it uses, so each is
imported when it is first asked for.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from memlens_core.index import Graph, SyncReport
from memlens_core.index.vectors import Mode
from memlens_core.model import ContextPack, Finding, MemlensError, Progress, Prompt, ignore_progress
from memlens_core.settings import Settings
from memlens_core.storage.scratch import sweep
from memlens_core.workbench.parts import Parts

if TYPE_CHECKING:
    from memlens_core.planner import World
    from memlens_core.workbench.agent import Agent
    from memlens_core.workbench.asking import Asking
    from memlens_core.workbench.audit import Audit
    from memlens_core.workbench.chat import Chat
    from memlens_core.workbench.convert import Convert
    from memlens_core.workbench.edits import Edits
    from memlens_core.workbench.files import Files
    from memlens_core.workbench.findings import Findings
    from memlens_core.workbench.graph_edits import GraphEdits
    from memlens_core.workbench.history import History
    from memlens_core.workbench.news import News
    from memlens_core.workbench.proposals import Proposals
    from memlens_core.workbench.recall import Recall
    from memlens_core.workbench.replays import Replays
    from memlens_core.workbench.semantic import Semantic
    from memlens_core.workbench.shown import Shown
    from memlens_core.workbench.tests import Tests
    from memlens_core.workbench.tidy import Tidy
    from memlens_core.workbench.turns import Turns

T = TypeVar("T")


class Workbench:
    """One workspace's memory.

    The constructor, `refresh`, `search`, `prompt` and `check` are public, as docs/commands.md
    describes them. Every other member is private to memlens's own front ends.
    """

    def __init__(self, workspace: str | os.PathLike[str], *, semantic: Mode = "auto") -> None:
        _require(isinstance(workspace, str | os.PathLike), "workspace", workspace, '"…"')
        _require(semantic in get_args(Mode), "semantic", semantic, '"on", "off", "auto"')
        root = os.path.expanduser(workspace)  # noqa: PTH111 - Path raises for an unknown ~user
        if not os.path.isdir(root):  # noqa: PTH112 - and for a name that is too long
            raise MemlensError("setup.no_workspace", path=workspace)
        self._parts = Parts(Path(os.path.realpath(root)), semantic)
        sweep()

    def refresh(self, progress: Progress = ignore_progress, *, force: bool = False) -> SyncReport:
        """Bring the index, and the vectors as far as `semantic` asks, up to date."""
        _require(callable(progress), "progress", progress, "lambda stage, done, total: …")
        report = self.files.sync(progress, force=force)
        self._parts.with_retry(lambda: self._parts.vectors.prepare(progress))
        return report

    def search(self, query: str) -> ContextPack:
        """All that the query recalls."""
        _require(isinstance(query, str), "query", query, '"…"')
        return self.recall.search(query)

    def prompt(
        self, query: str, *, budget: int | None = None, session: str | None = None
    ) -> Prompt:
        """What the query recalls, fitted into `budget` tokens."""
        counts = budget is None or (isinstance(budget, int | float) and budget >= 0)
        _require(counts, "budget", budget, "0, 1, 2, …")
        _require(isinstance(session, str | None), "session", session, '"…"')
        return self.recall.assemble(self.search(query), budget=budget, session=session)

    def check(self, *, weak: bool = False) -> list[Finding]:
        """The findings, worst first, less those dismissed."""
        return self.findings.standing(weak=weak)

    def look(self, read: Callable[[], T]) -> T:
        """Read something to show. Every span in the result is an `Anchor`, and can be edited."""
        return self._parts.with_retry(lambda: self._parts.look(read))

    def mask(self, text: str) -> str:
        """With every secret of the workspace hidden, even one that has just been deleted."""
        return self._parts.secrets.mask(text)

    def hidden(self, text: str) -> list[tuple[int, int]]:
        """The start and end of all that `mask` hides."""
        return self._parts.secrets.hidden(text)

    @property
    def root(self) -> Path:
        return self._parts.root

    @property
    def settings(self) -> Settings:
        return self._parts.settings

    @property
    def shown(self) -> Shown:
        return self._parts.shown

    @property
    def graph(self) -> Graph:
        return self._parts.graph

    @property
    def world(self) -> World:
        return self._parts.world

    @cached_property
    def recall(self) -> Recall:
        from memlens_core.workbench.recall import Recall

        return Recall(self._parts)

    @cached_property
    def files(self) -> Files:
        from memlens_core.workbench.files import Files

        return Files(self._parts)

    @cached_property
    def findings(self) -> Findings:
        from memlens_core.workbench.findings import Findings

        return Findings(self._parts)

    @cached_property
    def audit(self) -> Audit:
        from memlens_core.workbench.audit import Audit

        return Audit(self._parts)

    @cached_property
    def edits(self) -> Edits:
        from memlens_core.workbench.edits import Edits

        return Edits(self._parts)

    @cached_property
    def graph_edits(self) -> GraphEdits:
        from memlens_core.workbench.graph_edits import GraphEdits

        return GraphEdits(self._parts)

    @cached_property
    def history(self) -> History:
        from memlens_core.workbench.history import History

        return History(self._parts)

    @cached_property
    def news(self) -> News:
        from memlens_core.workbench.news import News

        return News(self._parts)

    @cached_property
    def proposals(self) -> Proposals:
        from memlens_core.workbench.proposals import Proposals

        return Proposals(self._parts)

    @cached_property
    def replays(self) -> Replays:
        from memlens_core.workbench.replays import Replays

        return Replays(self._parts)

    @cached_property
    def tests(self) -> Tests:
        from memlens_core.workbench.tests import Tests

        return Tests(self._parts)

    @cached_property
    def tidy(self) -> Tidy:
        from memlens_core.workbench.tidy import Tidy

        return Tidy(self._parts)

    @cached_property
    def agent(self) -> Agent:
        from memlens_core.workbench.agent import Agent

        return Agent(self._parts)

    @cached_property
    def turns(self) -> Turns:
        from memlens_core.workbench.turns import Turns

        return Turns(self._parts)

    @cached_property
    def asking(self) -> Asking:
        from memlens_core.workbench.asking import Asking

        return Asking(self._parts)

    @cached_property
    def semantic(self) -> Semantic:
        from memlens_core.workbench.semantic import Semantic

        return Semantic(self._parts)

    @cached_property
    def chat(self) -> Chat:
        from memlens_core.workbench.chat import Chat

        return Chat(self._parts)

    @cached_property
    def convert(self) -> Convert:
        from memlens_core.workbench.convert import Convert

        return Convert(self._parts)


def _require(valid: bool, name: str, value: Any, form: str) -> None:
    if not valid:
        raise MemlensError("setup.bad_argument", name=name, value=repr(value)[:80], form=form)
