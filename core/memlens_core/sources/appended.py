"""Find where a file changes between UTF-16 and a narrow encoding such as UTF-8.

Windows PowerShell's `>>` appends UTF-16 LE to any file, and an agent appends UTF-8 to any file.
"""

import codecs
import re

from memlens_core.sources.legacy import is_everyday

_LINE_FEED = "\n".encode("utf-16-le")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1a\x1c-\x1f]")
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
_WORDS = re.compile(r"[ \n]\w{3}|\w{3} |[^\0-\u07ff\U00010000-\U0010ffff]{2}")


def runs(data: bytes, start: int) -> list[tuple[int, int, bool]]:
    """The start and stop of each run, and whether it is UTF-16. Empty if some of it is neither."""
    if data.count(0) < 2 or not (_LINE_FEED in data or data.startswith(codecs.BOM_UTF16_LE)):
        return []  # a stray NUL
    found: list[tuple[int, int, bool]] = []
    while start < len(data):
        if not (line := _next_wide_line(data, start)):
            return []
        for a, b, wide in (start, line[0], False), (*line, True):
            if a < b:
                found.append((found.pop()[0] if found and found[-1][2] == wide else a, b, wide))
        start = line[1]
    return found


def _next_wide_line(data: bytes, start: int) -> tuple[int, int] | None:
    """All from `start` up to it is narrow. It is empty, and at the end, if there is none."""
    nul = data.find(0, start)
    if nul < 0:
        tail = data[start:]
        if len(tail) % 2 or tail.endswith(b"\n") or _is_narrow(tail):
            return None if _CONTROL.search(tail) else (len(data), len(data))
        return start, len(data)
    for first in _openings(data, start, nul):
        feed = data.find(_LINE_FEED, first)
        stop = len(data) if feed < 0 else feed + 2
        text = data[first:stop].decode("utf-16-le", "replace")
        if not _NOT_TEXT.search(text) and not _CONTROL.search(data, start, first):
            return first, stop
    return None


def _openings(data: bytes, start: int, nul: int) -> list[int]:
    """Where the line that holds this NUL may have turned to UTF-16, the likeliest first."""
    # A line feed may end the narrow text, or be half of a character such as 上.
    feeds = [feed.end() for feed in re.compile(b"\n").finditer(data, start, nul)]
    lines = [start, *feeds][::-1][:8]
    # Or it was added to a last line that had no line end.
    last = data[lines[0] : nul - 1].decode("utf-8", "replace")
    sound = _NOT_TEXT.split(last, 1)[0].encode()
    glued = [at for at in (lines[0] + len(sound), lines[0] + len(sound) - 1) if at > start]
    return glued + lines if _is_narrow(sound) else lines + glued


def _is_narrow(stretch: bytes) -> bool:
    """Chinese in UTF-16 can pass for ASCII: 你好 is `O}Y."""
    text = stretch.decode("utf-8", "replace")
    if _NOT_TEXT.search(text) or not _WORDS.search(text):
        return False
    wide = stretch.decode("utf-16-le", "replace")
    everyday = (is_everyday(c, "gb18030") or is_everyday(c, "cp932") for c in wide)
    return sum(everyday) < 0.8 * len(wide)
