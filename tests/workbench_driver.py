"""Drive the real app as a user would."""

from contextlib import asynccontextmanager

from textual.events import Key

from memlens.recording.director import settled
from memlens.recording.frames import text_in
from memlens.tui.app import WorkbenchApp
from memlens.tui.row_list import RowList
from memlens.tui.screens.main import MainScreen
from memlens.tui.screens.plan import PlanScreen
from memlens.tui.screens.review import ReviewScreen
from memlens.tui.screens.tidy import TidyScreen
from memlens.tui.screens.turns import TurnsScreen
from memlens.tui.screens.unseen import NewsScreen
from memlens_core import Workbench

SCREENS = (MainScreen, ReviewScreen, TurnsScreen, NewsScreen, TidyScreen, PlanScreen)
QUESTION = "晚餐幫我排一下，小明那份可以吃什麼？"

NAMED = {"space": " "} | dict.fromkeys(
    [
        "enter",
        "escape",
        "tab",
        "backspace",
        "up",
        "down",
        "left",
        "right",
        "end",
        "f1",
        "ctrl+l",
        "ctrl+n",
        "ctrl+p",
        "ctrl+q",
        "ctrl+r",
        "ctrl+u",
        "ctrl+y",
        *("range", "tidy", "replay", "accept_all", "put_back_all", "outside", "dismiss_group"),
    ]
)


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await settled(self.pilot)

    async def burst(self, *keys):
        """All in one read. A name such as "enter" is that key, and any other string is text."""
        for key in keys:
            for name in [key] if key in NAMED else key:
                self.app.post_message(Key(name, NAMED.get(name, name)))
        await settled(self.pilot)

    async def type(self, text):
        for character in text:
            self.app.post_message(Key(character, character))
        await settled(self.pilot)

    async def retype(self, count, text):
        await self.pilot.press(*["backspace"] * count)
        await self.type(text)

    async def command(self, words):
        await self.press("ctrl+p")
        await self.type(words)
        await self.until(lambda: self.app.screen.query_one("CommandList").highlighted is not None)
        await self.app.workers.wait_for_complete()
        await self.press("enter")

    async def until(self, condition):
        for _ in range(1200):
            if condition():
                return await settled(self.pilot)
            await self.pilot.pause(0.025)
        raise AssertionError(self.sees)

    @property
    def sees(self):
        return "\n".join(text_in(self.app, self.app.screen.region))

    @property
    def on(self):
        return type(self.app.screen).__name__

    @property
    def told(self):
        return [notification.message for notification in self.app._notifications]

    def pane(self, name):
        """The text in view in one pane."""
        pane = self.app.screen.query_one(f"#{name}", RowList)
        return "\n".join(pane.render_line(y).text for y in range(pane.size.height))


@asynccontextmanager
async def using(root, size=(170, 48), semantic="auto", settle=True, **options):
    app = WorkbenchApp(Workbench(root, semantic=semantic), "memory", **options)
    async with app.run_test(size=size) as pilot:
        if settle:
            await settled(pilot)
        yield User(pilot)
