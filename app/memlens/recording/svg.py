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

CELL_WIDTH, CELL_HEIGHT = 9, 20
_MARGIN = 10
_CAPTION_HEIGHT = 56
_INK, _PAPER = "#e0e0e0", "#121212"
_CJK_FONTS = "'Noto Sans CJK TC','PingFang TC','Microsoft JhengHei'"
_CSS = (
    f"text{{font:15px 'DejaVu Sans Mono',Menlo,Consolas,{_CJK_FONTS},monospace}}"
    f".w{{font:16px {_CJK_FONTS},sans-serif;text-anchor:middle}}.b{{font-weight:bold}}"
    f".c{{font:bold 22px {_CJK_FONTS},sans-serif;text-anchor:middle}}"
)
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

Screenshot = Sequence[Sequence[Segment]]


def to_svg(lines: Screenshot, caption: str | None = None) -> str:
    """With a caption, even an empty one, there is a band for it below the screen."""
    columns = max(map(Segment.get_line_length, map(list, lines)))
    width = columns * CELL_WIDTH + 2 * _MARGIN
    bottom = len(lines) * CELL_HEIGHT + 2 * _MARGIN
    height = bottom + (0 if caption is None else _CAPTION_HEIGHT)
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
    if caption:
        points = min(22, 2 * (width - 40) // cell_len(caption))
        foregrounds.append(
            f'<text class="c" style="font-size:{points}px" x="{width // 2}" y="{bottom + 30}"'
            f' fill="#fff">{escape(caption)}</text>'
        )
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}><style>{_CSS}</style>\n'
        f'<g shape-rendering="crispEdges">{_rect(0, 0, width, height, _PAPER)}'
        f"{''.join(backgrounds)}</g>\n{''.join(foregrounds)}</svg>\n"
    )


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
