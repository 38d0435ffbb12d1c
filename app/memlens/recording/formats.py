"""Frames as an asciicast, a web page and a video."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from memlens.recording.frames import Frame
from memlens.recording.svg import to_svg
from memlens.words import language
from memlens_core import MemlensError

VIDEO_PROGRAMS = ("rsvg-convert", "ffmpeg")
_VIDEO_OPTIONS = {
    "demo.gif": (
        "-vf",
        "split[a][b];[a]palettegen=128[p];[b][p]paletteuse=dither=none",
        "-fps_mode",
        "vfr",
    ),
    "demo.mp4": ("-vf", "fps=25,format=yuv420p", "-movflags", "+faststart"),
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
    data = [{"svg": to_svg(f.lines), "caption": f.caption, "seconds": f.seconds} for f in frames]
    # With no "<" left, no text from memory can end the script element.
    safe = json.dumps(data, ensure_ascii=False).replace("<", "\\u003c")
    page = Path(__file__).with_name("player.html").read_text("utf-8")
    return page.replace("LANGUAGE", language().replace("_", "-")).replace("FRAMES", safe)


def missing_programs() -> list[str]:
    return [program for program in VIDEO_PROGRAMS if not shutil.which(program)]


def write_videos(frames: Sequence[Frame], folder: Path) -> list[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        playlist = []
        for number, frame in enumerate(frames):
            picture = to_svg(frame.lines, frame.caption).encode()
            _run(["rsvg-convert", "-o", f"{number}.png"], scratch, picture)
            playlist += [f"file {number}.png", f"duration {frame.seconds}"]
        # The last duration counts only if a file follows it.
        Path(scratch, "list").write_text("\n".join([*playlist, playlist[-2]]))
        for name, options in _VIDEO_OPTIONS.items():
            _run(["ffmpeg", "-v", "error", "-f", "concat", "-i", "list", *options, name], scratch)
            shutil.copyfile(Path(scratch, name), folder / name)
    return [folder / name for name in _VIDEO_OPTIONS]


def _run(command: list[str], folder: str, data: bytes = b"") -> None:
    done = subprocess.run(command, cwd=folder, input=data, capture_output=True, check=False)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip()[-200:]
        raise MemlensError("record.video_failed", program=command[0], cause=cause)
