"""What is on the screen, and for how long."""

from dataclasses import dataclass
from typing import Any

from rich.console import Console
from rich.segment import Segment
from textual.app import App


@dataclass(frozen=True, slots=True)
class Frame:
    lines: list[list[Segment]]
    caption: str
    seconds: float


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


def screen_text(app: App[Any]) -> str:
    return "\n".join("".join(segment.text for segment in line) for line in screenshot(app))
