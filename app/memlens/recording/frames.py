"""What is on the screen, and for how long."""

from dataclasses import dataclass
from typing import Any

from rich.console import Console
from rich.segment import Segment
from textual.app import App
from textual.geometry import Region
from textual.strip import Strip


@dataclass(frozen=True, slots=True)
class Frame:
    lines: list[list[Segment]]
    caption: str
    seconds: float
    card: tuple[str, ...] = ()
    """The screen's few lines, for a picture to set in large type."""
    zoom: Region | None = None
    """The cells for a picture to enlarge."""


def screenshot(app: App[Any]) -> list[list[Segment]]:
    """As `App.export_screenshot` does it, but stopping short of Rich's SVG."""
    whole = app.screen._compositor.render_update(full=True, screen_stack=app._background_screens)
    assert whole is not None
    console = Console(width=app.size.width, height=app.size.height, color_system="truecolor")
    drawn = (
        Segment(text, style and style.clear_meta_and_links())
        for text, style, control in console.render(whole)
        if not control
    )
    return [list(Segment.simplify(line)) for line in Segment.split_lines(drawn)]


def text_in(app: App[Any], region: Region) -> list[str]:
    rows = screenshot(app)[region.y : region.bottom]
    return [Strip(row).crop(region.x, region.right).text for row in rows]
