"""Time the real workbench, headless, on the workspace named. Prints one JSON line."""

import asyncio
import json
import resource
import statistics
import sys
import time
from collections.abc import Callable

from workspaces import Writer

from memlens.recording.director import settled  # first: it sets Textual's environment

# isort: split
from textual.events import Key

from memlens.tui.app import WorkbenchApp
from memlens.tui.boxes import EditBox
from memlens.tui.screens.replay import ReplayScreen
from memlens.tuning import tune_interpreter
from memlens_core import Workbench
from memlens_core.model import Span


async def until(app: WorkbenchApp, start: Callable[[], object], done: Callable[[], bool]) -> float:
    """Milliseconds from the action until its result has been drawn."""
    began = time.perf_counter()
    start()
    while not done():
        await asyncio.sleep(0.001)
    await app.wait_for_refresh()
    return (time.perf_counter() - began) * 1000


async def measure(root: str) -> dict[str, float]:
    app = WorkbenchApp(Workbench(root, semantic="on"))
    writer, keys, saves = Writer(seed=2), [], []
    async with app.run_test(size=(170, 48)) as pilot:
        await settled(pilot)
        assert app.bench.semantic.ready
        board = app.main.board
        for _ in range(8):
            app.main.query_one("#query").clear()
            await settled(pilot)
            for character in writer.line()[:32]:
                last = board.answer
                keys.append(
                    await until(
                        app,
                        lambda key=character: app.post_message(Key(key, key)),
                        lambda last=last: board.answer is not last,
                    )
                )
                await asyncio.sleep(0.05)
        app.main.query_one("#query").value = "backup server invoice"
        await settled(pilot)
        paths = app.bench.files.paths()
        for path in ["MEMORY.md", *paths[1 :: len(paths) // 8]]:
            board.select(Span.at(path, 5))
            app.main.action_edit()
            await settled(pilot)
            app.screen.query_one(EditBox).text = f"- {writer.line()} {time.time_ns()}"
            await settled(pilot)
            saves.append(
                await until(
                    app,
                    lambda: app.post_message(Key("enter", None)),
                    lambda: isinstance(app.screen, ReplayScreen) and app.screen.is_mounted,
                )
            )
            await pilot.press("escape")
            await settled(pilot)
    kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "keystroke median, ms": statistics.median(keys),
        "keystroke p95, ms": statistics.quantiles(keys, n=20)[-1],
        "save to replay median, ms": statistics.median(saves),
        "save to replay worst, ms": max(saves),
        "peak memory, MB": kilobytes / (2**20 if sys.platform == "darwin" else 2**10),
    }


if __name__ == "__main__":
    tune_interpreter()
    print(json.dumps(asyncio.run(measure(sys.argv[1]))))
