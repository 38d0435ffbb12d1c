"""A screen as an SVG that stands alone.

Rich's export links to web fonts and lets the font decide a Chinese character's width, so borders
drift. Here every word is placed on its cell, and borders are drawn as lines.
"""

import re
from collections.abc import Iterator, Sequence
from html import escape

from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region

from memlens.recording.frames import Frame
from memlens.words import language

CELL_WIDTH, CELL_HEIGHT = 9, 20
_MARGIN = 10
_CAPTION_HEIGHT = 64
_MOST_ZOOM = 4
_INK, _PAPER, _BAND, _ACCENT = "#e0e0e0", "#121212", "#0b3a60", "#ffc473"
_TRADITIONAL = "'Noto Sans CJK TC','PingFang TC','Microsoft JhengHei'"
_SIMPLIFIED = "'Noto Sans CJK SC','PingFang SC','Microsoft YaHei'"
_PIECE = re.compile(r"[!-~]+|─+|\S[\u0300-\u036f\ufe0f]*|\s+")
# From the cell's centre.
_BORDERS = {
    "│": "m0 -10v20",
    "╭": "m4.5 0q-4.5 0 -4.5 5v5",
    "╮": "m-4.5 0q4.5 0 4.5 5v5",
    "╰": "m4.5 0q-4.5 0 -4.5 -5v-5",
    "╯": "m-4.5 0q4.5 0 4.5 -5v-5",
}
_BLOCKS = "▁▂▃▄▅▆▇█"


def to_svg(frame: Frame, *, band: bool = True, zoomed: float = 1) -> str:
    """The `band` below the screen holds the caption. `zoomed` is how far the camera has come."""
    width = max(map(Segment.get_line_length, frame.lines)) * CELL_WIDTH + 2 * _MARGIN
    bottom = len(frame.lines) * CELL_HEIGHT + 2 * _MARGIN
    height = bottom + _CAPTION_HEIGHT * band
    if frame.card:
        picture = _card(frame.card, width, bottom if frame.caption else height)
    elif frame.zoom:
        picture = _enlarged(_screen(frame.lines), frame.zoom, width, bottom, zoomed)
    else:
        picture = _screen(frame.lines)
    if band and (frame.caption or not frame.card):
        picture += _rect(0, bottom, width, _CAPTION_HEIGHT, _BAND if frame.caption else _PAPER)
        picture += _headline(frame.caption, width, bottom + _CAPTION_HEIGHT // 2, 27, "#fff")
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}><style>{_css()}</style>\n'
        f"{_rect(0, 0, width, height, _PAPER)}{picture}</svg>\n"
    )


def _css() -> str:
    cjk = _SIMPLIFIED if language() == "zh_Hans" else _TRADITIONAL
    return (
        f"text{{font:15px 'DejaVu Sans Mono',Menlo,Consolas,{cjk},monospace}}"
        f".w{{font:16px {cjk},sans-serif;text-anchor:middle}}.b{{font-weight:bold}}"
        f".c{{font:bold 22px {cjk},sans-serif;text-anchor:middle}}"
    )


def _enlarged(picture: str, cells: Region, width: int, height: int, zoomed: float) -> str:
    """The cells come to the middle, and all else fades."""
    x, y = _MARGIN + cells.x * CELL_WIDTH, _MARGIN + cells.y * CELL_HEIGHT
    wide, high = cells.width * CELL_WIDTH, cells.height * CELL_HEIGHT
    scale = min(width / (wide + 2 * _MARGIN), height / (high + 2 * _MARGIN), _MOST_ZOOM)
    right = (width / 2 - (x + wide / 2) * scale) * zoomed
    down = (height / 2 - (y + high / 2) * scale) * zoomed
    around = f"M0 0h{width}v{height}H0zM{x} {y}v{high}h{wide}v-{high}z"
    return (
        f'<g transform="translate({right:.0f} {down:.0f}) scale({1 + (scale - 1) * zoomed:.3f})">'
        f'{picture}<path d="{around}" fill="{_PAPER}" opacity="{zoomed:.2f}"/></g>'
    )


def _card(lines: Sequence[str], width: int, height: int) -> str:
    title, *more = lines
    unit = min(width // 16, height // (len(lines) + 3))
    top = height // 2 - unit * len(more) * 3 // 5
    return _headline(title, width, top, unit, _ACCENT) + "".join(
        _headline(line, width, top + unit * number + unit // 2, unit * 11 // 20, _INK)
        for number, line in enumerate(more, 1)
    )


def _headline(text: str, width: int, middle: int, points: int, ink: str) -> str:
    """Centred, and smaller than `points` if it would not fit."""
    if not text:
        return ""
    points = min(points, 19 * (width - 40) // (10 * cell_len(text)))
    place = f'x="{width // 2}" y="{middle + points * 3 // 8}"'
    return (
        f'<text class="c" style="font-size:{points}px" {place} fill="{ink}">{escape(text)}</text>'
    )


def _screen(lines: Sequence[Sequence[Segment]]) -> str:
    backgrounds: list[str] = []
    foregrounds: list[str] = []
    for row, line in enumerate(lines):
        x, y = _MARGIN, _MARGIN + row * CELL_HEIGHT
        for text, style, _ in Segment.simplify(line):
            style = style or Style()
            ink, paper = _hex(style.color, _INK), _hex(style.bgcolor, _PAPER)
            ink, paper = (paper, ink) if style.reverse else (ink, paper)
            length = cell_len(text) * CELL_WIDTH
            if paper != _PAPER:
                backgrounds.append(_rect(x, y, length, CELL_HEIGHT, paper))
            if style.underline:
                foregrounds.append(_rect(x, y + CELL_HEIGHT - 2, length, 1, ink))
            foregrounds += _glyphs(text, x, y, ink, bool(style.bold))
            x += length
    return f'<g shape-rendering="crispEdges">{"".join(backgrounds)}</g>\n{"".join(foregrounds)}'


def _hex(color: Color | None, default: str) -> str:
    return default if color is None or color.is_default else color.get_truecolor().hex


def _rect(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>'


def _glyphs(text: str, x: int, y: int, ink: str, bold: bool) -> Iterator[str]:
    for piece in _PIECE.findall(text):
        width, middle = cell_len(piece) * CELL_WIDTH, y + CELL_HEIGHT // 2
        if piece[0] == "─":
            yield f'<path d="M{x} {middle}h{width}" stroke="{ink}"/>'
        elif piece in _BORDERS:
            path = f"M{x + width / 2} {middle}{_BORDERS[piece]}"
            yield f'<path d="{path}" stroke="{ink}" fill="none"/>'
        elif piece in _BLOCKS:
            filled = (_BLOCKS.index(piece) + 1) * CELL_HEIGHT / 8
            yield _rect(x, y + CELL_HEIGHT - filled, width, filled, ink)
        elif not piece.isspace():
            wide = not piece.isascii() and width > CELL_WIDTH
            classes = " ".join(name for name, on in (("w", wide), ("b", bold)) if on)
            named = f' class="{classes}"' if classes else ""
            fitted = f' textLength="{width}"' if piece.isascii() and len(piece) > 3 else ""
            place = f'x="{x + width // 2 * wide}" y="{y + 15}"'
            yield f'<text{named} {place}{fitted} fill="{ink}">{escape(piece)}</text>'
        x += width
