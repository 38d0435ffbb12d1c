"""Frames as an asciicast, a web page and a video."""

import json
import math
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from memlens.recording.frames import Frame
from memlens.recording.svg import to_svg
from memlens.words import language
from memlens_core import MemlensError

VIDEO_PROGRAMS = ("rsvg-convert", "ffmpeg")
_GLIDE_SECONDS = 0.32


class _Video(NamedTuple):
    scale: float
    glide: int
    """The pictures that a zoom takes. A GIF stores each of them whole."""
    options: tuple[str, ...]


_PALETTE = "split[a][b];[a]palettegen=96[p];[b][p]paletteuse=dither=none"
_PLAYABLE = "pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p,fps=25"
_VIDEOS = {
    "demo.gif": _Video(1, 2, ("-vf", _PALETTE, "-fps_mode", "vfr")),
    "demo.mp4": _Video(
        1.5, 6, ("-vf", _PLAYABLE, "-preset", "superfast", "-movflags", "+faststart")
    ),
}


def to_cast(frames: Sequence[Frame], size: tuple[int, int]) -> str:
    """Version 2, with the caption on an extra row and as a marker."""
    width, height = size
    events: list[object] = [
        {"version": 2, "width": width, "height": height + 1, "title": "memlens"}
    ]
    shown: list[str] = []
    clock, caption = 0.0, ""
    for frame in frames:
        rows = ["".join(s.render(t) if s else t for t, s, _ in line) for line in frame.lines]
        centred = " " * max((width - cell_len(frame.caption)) // 2, 0) + frame.caption
        rows.append(f"\x1b[1m{set_cell_size(centred, width - 1)}\x1b[0m")
        changed = (n for n, row in enumerate(rows) if not shown or row != shown[n])
        output = "".join(f"\x1b[{n + 1};1H{rows[n]}" for n in changed)
        events.append([round(clock, 2), "o", output if shown else f"\x1b[?25l\x1b[2J{output}"])
        if frame.caption != caption:
            events.append([round(clock, 2), "m", frame.caption])
        shown, clock, caption = rows, clock + frame.seconds, frame.caption
    events.append([round(clock, 2), "o", "\x1b[?25h\r\n"])
    return "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events)


def to_html(frames: Sequence[Frame]) -> str:
    data = [
        {"svg": to_svg(frame, band=False), "caption": frame.caption, "seconds": frame.seconds}
        for frame in frames
    ]
    # With no "<" left, no text from memory can end the script element.
    safe = json.dumps(data, ensure_ascii=False).replace("<", "\\u003c")
    page = Path(__file__).with_name("player.html").read_text("utf-8")
    return page.replace("LANGUAGE", language().replace("_", "-")).replace("FRAMES", safe)


def missing_programs() -> list[str]:
    return [program for program in VIDEO_PROGRAMS if not shutil.which(program)]


def write_videos(frames: Sequence[Frame], folder: Path) -> list[Path]:
    for name, video in _VIDEOS.items():
        with tempfile.TemporaryDirectory() as scratch:
            playlist = []
            for number, (picture, seconds) in enumerate(_pictures(frames, video.glide)):
                draw = ["rsvg-convert", "-z", str(video.scale), "-o", f"{number}.png"]
                _run(draw, scratch, picture.encode())
                playlist += [f"file {number}.png", f"duration {seconds}"]
            # The last duration counts only if a file follows it.
            Path(scratch, "list").write_text("\n".join([*playlist, playlist[-2]]))
            join = ["ffmpeg", "-v", "error", "-f", "concat", "-i", "list", *video.options, name]
            _run(join, scratch)
            shutil.copyfile(Path(scratch, name), folder / name)
    return [folder / name for name in _VIDEOS]


def _pictures(frames: Sequence[Frame], glide: int) -> Iterator[tuple[str, float]]:
    for frame in frames:
        for n in range(glide if frame.zoom else 0):
            eased = (1 - math.cos(math.pi * (n + 1) / (glide + 1))) / 2
            yield to_svg(frame, zoomed=eased), _GLIDE_SECONDS / glide
        yield to_svg(frame), frame.seconds


def _run(command: list[str], folder: str, data: bytes = b"") -> None:
    done = subprocess.run(command, cwd=folder, input=data, capture_output=True, check=False)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip()[-200:]
        raise MemlensError("record.video_failed", program=command[0], cause=cause)
