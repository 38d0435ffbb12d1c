"""Time the real workbench, headless at 170×48, on a copy of a workspace. Prints one JSON line.

Each wait lasts from the key until its result has been turned into what a terminal would be sent.
What is typed comes from the workspace's own lines. If the workspace has an index, the copy starts
with its vectors.
"""

import argparse
import asyncio
import inspect
import json
import os
import random
import resource
import shutil
import sqlite3
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from memlens.recording.director import settled  # first: it sets Textual's environment

# isort: split
from textual._compositor import CompositorUpdate
from textual.events import Key
from textual.widget import Widget

from memlens.tui.app import WorkbenchApp
from memlens.tui.boxes import EditBox
from memlens.tui.row_list import RowList
from memlens.tui.screens.review import ReviewScreen
from memlens.tuning import tune_interpreter
from memlens_core import Workbench
from memlens_core.index.index import parse
from memlens_core.model import Passage
from memlens_core.settings import create_private, load_settings, own_folder
from memlens_core.sources.workspace import Workspace
from memlens_core.text import plain

QUERIES, KEYS, SAVES = 8, 32, 10
BETWEEN_KEYS = 0.03, 0.3


class Timed(WorkbenchApp):
    _BASE_PATH = inspect.getfile(WorkbenchApp)  # where the style sheet is

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.waits: dict[str, list[float]] = defaultdict(list)
        self._awaited: dict[str, Callable[[], bool]] = {}
        self._pressed = 0.0

    async def press(self, key: str, awaited: dict[str, Callable[[], bool]]) -> None:
        """Note, under each name, the milliseconds until its condition holds."""
        self._awaited, self._pressed = awaited, time.perf_counter()
        self.post_message(Key(key, key if len(key) == 1 else None))
        while self._awaited:
            await asyncio.sleep(0.005)
            self._note()  # a key may change nothing, and then there is no frame

    def _display(self, screen, renderable) -> None:
        if isinstance(renderable, CompositorUpdate):  # headless, Textual would skip this
            renderable.render_segments(self.console)
        super()._display(screen, renderable)
        self._note()

    def _note(self) -> None:
        for name in [name for name, holds in self._awaited.items() if holds()]:
            self.waits[name].append((time.perf_counter() - self._pressed) * 1000)
            del self._awaited[name]


def drawn(*widgets: Widget) -> bool:
    return not any(w.display and (w._repaint_required or w._repaint_regions) for w in widgets)


async def type_in(app: Timed, text: str, mode: str, chance: random.Random) -> None:
    board, panes = app.main.board, list(app.main.board.query(RowList))
    app.main.query_one("#query").clear()
    for count, key in enumerate(text, 1):
        await asyncio.sleep(chance.uniform(*BETWEEN_KEYS))
        asked = text[:count].strip()

        def answered(asked: str = asked) -> bool:
            return board.answer.question.text == asked and drawn(*panes)

        def listed(asked: str = asked) -> bool:
            pack = board._ahead[0] if board._ahead else board.answer.pack
            return pack.query == asked and drawn(board.pane("keyword"))

        if key == " ":  # it asks nothing new, and would flatter the figures
            await app.press(key, {})
        elif mode == "locate":
            await app.press(key, {"locate to all panes": answered})
        else:
            await app.press(
                key, {f"{mode} to keyword hits": listed, f"{mode} to all panes": answered}
            )


async def fix(app: Timed, pilot, line: Passage, word: str) -> None:
    """Search for a line, put another word in place of its last, and undo that."""
    app.main.query_one("#query").value = wording(line)
    await settled(pilot)
    app.main.board.select(line.span)
    app.main.action_edit()
    await settled(pilot)
    box = app.screen.query_one(EditBox)
    box.text = f"{box.text[:-6]} {word}"
    await settled(pilot)

    def shown(undone: bool) -> bool:
        screen = app.screen
        built = isinstance(screen, ReviewScreen) and screen.is_mounted
        panes = [screen.query_one(name) for name in ("#memory", "#recall")] if built else []
        return built and screen._replay.undone == undone and panes[0].size and drawn(*panes)

    await app.press("enter", {"save to replay": lambda: shown(False)})
    await settled(pilot)
    await app.press("u", {"undo to replay": lambda: shown(True)})
    await settled(pilot)
    await pilot.press("escape")
    await settled(pilot)


def wording(line: Passage) -> str:
    return " ".join(filter(str.isprintable, plain(line.text).split()))[:KEYS].strip()


def bullets(root: Path, chance: random.Random) -> list[Passage]:
    """Of the top-level files and of the others by turns."""
    paths = sorted(Workspace(root, load_settings(root)).listing().files)
    paths = {*(p for p in paths if "/" not in p), *chance.sample(paths, min(len(paths), 40))}
    documents = (parse(path, (root / path).read_bytes()) for path in sorted(paths))
    found = [p for d in documents for p in d.passages if p.kind == "bullet" and len(p.text) > 20]
    sides = ([p for p in found if ("/" in p.span.path) == deep] or found for deep in (False, True))
    drawn_lots = (chance.choices(side, k=QUERIES + SAVES) for side in sides)
    return [line for pair in zip(*drawn_lots, strict=True) for line in pair]


async def measure(root: Path, cold: bool) -> dict[str, list[float]]:
    chance = random.Random(0)
    lines = bullets(root, chance)
    words = [wording(line).split()[0][:8] for line in lines[::-1]]
    app = Timed(Workbench(root, semantic="on"))
    async with app.run_test(size=(170, 48)) as pilot:
        if cold:
            while not app.main.board.answer:
                await asyncio.sleep(0.01)
        else:
            await settled(pilot)
            assert app.bench.semantic.ready
        for line in lines[:QUERIES]:
            await type_in(app, wording(line), "keystroke", chance)
        if cold:
            return app.waits
        for line, word in zip(lines[-SAVES:], words, strict=False):
            await fix(app, pilot, line, word)
        app.main.action_locate()
        for line, word in zip(lines[QUERIES : QUERIES * 3 // 2], words, strict=False):
            await type_in(app, f"{wording(line)}, not {word}", "locate", chance)
    return app.waits


@contextmanager
def copied(workspace: Path, cold: bool) -> Iterator[Path]:
    index = own_folder("cache", workspace) / "index.db"
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(workspace, Path(scratch, "workspace")))
        os.environ["MEMLENS_HOME"] = str(Path(scratch, "home"))
        if index.exists() and not cold:
            create_private(own := own_folder("cache", root) / "index.db")
            with closing(sqlite3.connect(index)) as old, closing(sqlite3.connect(own)) as new:
                old.backup(new)
        yield root


def figures(waits: dict[str, list[float]]) -> Iterator[tuple[str, float]]:
    for name, times in waits.items():
        yield f"{name} median, ms", statistics.median(times)
        if len(times) > SAVES:
            yield f"{name} p95, ms", statistics.quantiles(times, n=20)[-1]
        else:
            yield f"{name} worst, ms", max(times)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    yield "peak memory, MB", peak / (2**20 if sys.platform == "darwin" else 2**10)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument(
        "--cold", action="store_true", help="type while the first embedding and check are running"
    )
    options = parser.parse_args()
    tune_interpreter()
    with copied(options.workspace, options.cold) as copy:
        print(json.dumps(dict(figures(asyncio.run(measure(copy, options.cold))))))
