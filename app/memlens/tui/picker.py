"""Choose among the machine's workspaces, the worst first. Another process looks into each."""

import asyncio
import json
import sys
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import suppress
from pathlib import Path

from memlens.tui.row import Row
from memlens.tui.row_list import RowList
from memlens.tui.screens.dialogs import Pick
from memlens.tui.shell import Shell
from memlens.tui.text import styled
from memlens.words import home_relative, say

Health = dict[str, int]


class PickerApp(Shell[Path | None]):
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, workspaces: list[tuple[str, Path]]) -> None:
        super().__init__()
        self._choices = {f"{label}  {home_relative(path)}": path for label, path in workspaces}

    def on_mount(self) -> None:
        picker = _Workspaces(self._choices)
        self.push_screen(picker, lambda choice: self.exit(self._choices.get(choice or "")))


class _Workspaces(Pick):
    def __init__(self, choices: dict[str, Path]) -> None:
        super().__init__(say("ui.which_workspace"), choices)
        self._paths, self._health = choices, dict[str, Health]()

    def on_mount(self) -> None:
        self.run_worker(self._fill())

    async def _fill(self) -> None:
        command = sys.executable, "-P", "-m", "memlens.health", *map(str, self._paths.values())
        child = await asyncio.create_subprocess_exec(
            *command, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL
        )
        assert child.stdout
        try:
            for choice in self._paths:
                self._take(choice, json.loads(await child.stdout.readline() or "{}"))
        finally:
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()

    def _take(self, choice: str, health: Health) -> None:
        """Once the user has moved the cursor, it stays on its workspace."""
        rows = self.query_one(RowList)
        chosen = rows.row.value if rows.row and rows.row is not rows.roots[0] else None
        self._health[choice] = health
        worst = ("errors", "problems", "unseen")
        self.choices.sort(key=lambda c: [-self._health.get(c, {}).get(key, 0) for key in worst])
        self.narrow()
        if chosen:
            rows.point_at(chosen)

    def row_of(self, choice: str) -> Row:
        label, path = choice.rsplit("  ", 1)
        health = self._health.get(choice)
        if not health:
            state = styled(("…", "dim") if health is None else (say("news.unreadable"), "bad"))
        else:
            size = say("news.size", count=health["files"], lines=health["lines"])
            tone = "bad" if health["errors"] else "warn"
            state = styled(
                (say("news.problems", count=health["problems"]) + " · ", tone)
                if health["problems"]
                else "",
                (say("news.unseen", count=health["unseen"]) + " · ", "accent")
                if health["unseen"]
                else "",
                (size, "dim"),
            )
        return Row(label, note=styled((path, "dim")), tail=state, value=choice)
