"""Run a script on a scratch copy: headless into files, or live in the terminal."""

import asyncio
import os
from pathlib import Path
from typing import Any
from unittest import mock

from rich.text import Text
from textual.pilot import Pilot
from textual.widgets import Static

from memlens.recording import formats
from memlens.recording.director import Director
from memlens.recording.frames import Frame
from memlens.recording.script import STORY, Script, load_script
from memlens.recording.svg import to_svg
from memlens.sample import scratch_bench
from memlens.tui.app import WorkbenchApp
from memlens.tui.offer import ModelOffer
from memlens.words import say
from memlens_core import MemlensError, Workbench
from memlens_core.values import Message, Mode, Progress


class _StagedApp(WorkbenchApp):
    """Toasts come and go by the clock, so there are none; a refusal fails the step instead."""

    CSS_PATH = "../tui/memlens.tcss"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench, say("ui.demo"))
        self.complaints: list[str] = []

    def notify(self, message: str, **options: Any) -> None:
        if options.get("severity") == "error":
            self.complaints.append(message)


def record(
    folder: Path, script_file: Path | None, workspace: Path | None, mode: Mode, progress: Progress
) -> tuple[list[Path], list[Message]]:
    """The files written, and why any file or step was left out."""
    script = load_script(script_file or STORY)
    with mock.patch.dict(os.environ):
        os.environ.pop("NO_COLOR", None)
        scenes, notes = _stage(script, workspace, mode, progress, live=False)
    if not (frames := [frame for scene in scenes for frame in scene if frame.seconds]):
        return [], notes
    texts = {f"step-{n:02}.svg": to_svg(scene[-1]) for n, scene in enumerate(scenes, 1) if scene}
    texts["demo.cast"] = formats.to_cast(frames, script.size)
    texts["demo.html"] = formats.to_html(frames)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_bytes(text.encode())
    written = [folder / name for name in texts]
    if missing := formats.missing_programs():
        return written, [*notes, Message("record.install", programs=missing)]
    try:
        return written + formats.write_videos(frames, folder), notes
    except MemlensError as error:
        return written, [*notes, error.message]


def play(script_file: Path | None, workspace: Path | None, mode: Mode, progress: Progress) -> None:
    _stage(load_script(script_file or STORY), workspace, mode, progress, live=True)


def _stage(
    script: Script, workspace: Path | None, mode: Mode, progress: Progress, *, live: bool
) -> tuple[list[list[Frame]], list[Message]]:
    """Each step's frames, of which none are kept live, and why any step was left out."""
    scenes: list[list[Frame]] = []
    notes: list[Message] = []
    failures: list[MemlensError] = []

    async def direct(pilot: Pilot[Any]) -> None:
        async def hold(frame: Frame) -> None:
            if live:
                await _show_caption(app, frame.caption)
                await asyncio.sleep(frame.seconds)
            else:
                scenes[-1].append(frame)

        director = Director(pilot, app.complaints, hold)
        await pilot.pause()
        app.main.query_one(ModelOffer).display = False
        try:
            for step, following in zip(script.steps, [*script.steps[1:], None], strict=True):
                scenes.append([])
                await director.perform(step, following)
        except MemlensError as error:
            failures.append(error)
        notes.extend(director.notes)
        app.exit()

    with scratch_bench(workspace, mode, script.sample, script.before) as bench:
        bench.refresh(progress)
        if bench.semantic.present and mode != "off":  # or it would arrive mid-scene
            bench.semantic.start(progress)
            bench.semantic.fill(progress)
        app = _StagedApp(bench)
        app.run(headless=not live, size=None if live else script.size, auto_pilot=direct)
    if failures:
        raise failures[0]
    return scenes, notes


async def _show_caption(app: WorkbenchApp, caption: str) -> None:
    for screen in app.screen_stack:
        bars = screen.query(".caption").results(Static)
        bar = next(bars, None)
        if bar is None:
            await screen.mount(bar := Static(classes="caption"))
        bar.update(Text(caption))
        bar.display = bool(caption) and screen is app.screen
