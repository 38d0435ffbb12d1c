"""The parts of Markdown in which nothing is markup: code, and HTML comments."""

import re
from collections.abc import Mapping, Sequence

from memlens_core import limits

_FENCE = re.compile(
    r"([\s>]*+)((?:[-*+]|\d{1,3}[.)])\s+)?(`{3,}+(?=[^`]*$)|~{3,}+(?=[^~]*$))\s*(\S?)"
)
_CODE_SPAN = r"\\[`<\\]|(?<!`)(?P<ticks>`++).*?(?<!`)(?P=ticks)(?!`)"
_COMMENT = r"<!--(?:(?!<!--).)*?-->"
_MARKER = re.compile(rf"{_CODE_SPAN}|(?P<marker>{_COMMENT}| ?\[score=[^\[\]]*\])")
_OPENING = re.compile(rf"{_CODE_SPAN}|{_COMMENT}|(?P<opening><!--)")
_CODE_INDENT = 4


def is_fence(line: str) -> bool:
    return ("```" in line or "~~~" in line) and _FENCE.match(line) is not None


def readable(lines: Sequence[str]) -> list[str]:
    """The same lines, with those that are not to be read blanked out."""
    return _unwrapped(["" if len(line) > limits.LINE_CHARACTERS else line for line in lines])


def _unwrapped(lines: list[str]) -> list[str]:
    """A model may hand back a whole note inside a `markdown` fence, and it is saved so."""
    if not lines or lines[0].strip().lstrip("`") not in ("markdown", "md"):
        return lines
    marks = [(at, fence) for at, line in enumerate(lines) if (fence := _FENCE.match(line))]
    if len(marks) < 2 or marks[0][0] or len(marks) % 2:
        return lines
    (_, opening), (second, inner), (last, _) = marks[0], marks[1], marks[-1]
    closed_early = second < last and not inner[4] and _closes(inner, opening)
    if closed_early or any(map(str.strip, lines[last + 1 :])):
        return lines
    return ["", *lines[1:last], "", *lines[last + 1 :]]


def fences(lines: list[str], start: int, stop: int) -> dict[int, int]:
    """From each opening fence's index to its closing one's. An unclosed fence is ignored."""
    pairs: dict[int, int] = {}
    opening: tuple[int, re.Match[str]] | None = None
    hidden_until = start
    for index in range(start, stop):
        line = lines[index]
        if index < hidden_until:
            continue
        if ("```" in line or "~~~" in line) and (fence := _FENCE.match(line)):
            closes = opening is not None and _closes(fence, opening[1])
            if opening and closes and not fence[4]:
                pairs[opening[0]] = index
                opening = None
            elif closes or not opening:  # ```python cannot close, so the last one never was
                opening = index, fence
        elif "<!--" in line and not opening and (last := _long_comment(lines, index)):
            hidden_until = last + 1
    return pairs


def _closes(fence: re.Match[str], opening: re.Match[str]) -> bool:
    alike = fence[3].startswith(opening[3]) and fence[1].count(">") == opening[1].count(">")
    return alike and not fence[2] and fence.start(3) < opening.start(3) + _CODE_INDENT


def _long_comment(lines: list[str], index: int) -> int | None:
    """If a comment opens on this line and closes on a later one, the index of that one."""
    line = lines[index]
    column = next((found.start() for found in _OPENING.finditer(line) if found["opening"]), None)
    if column is None:
        return None
    inline = bool(line[:column].strip(" \t>-*+"))
    for last in range(index + 1, len(lines)):
        inside, closing, _ = lines[last].partition("-->")
        if "<!--" in inside or (inline and not lines[last].strip()):
            break  # it was never closed, and must not swallow what follows
        if closing:
            return last
    return None


def with_short_comments(lines: list[str], start: int, code: Mapping[int, int]) -> list[str]:
    """The lines, with each comment gathered onto the line where it opens."""
    lines, index = list(lines), start
    while index < len(lines):
        if index in code:
            index = code[index]
        elif "<!--" in lines[index] and (last := _long_comment(lines, index)):
            inside, _, after = lines[last].partition("-->")
            gathered = " ".join([*lines[index:last], inside, "-->"])
            lines[index : last + 1] = [gathered, *[""] * (last - index - 1), after]
        index += 1
    return lines


def split_markers(text: str) -> tuple[str, str]:
    """The text without its comments and `[score=…]` notes, and those. Code spans keep theirs."""
    markers = "".join(found["marker"] or "" for found in _MARKER.finditer(text))
    return _MARKER.sub(lambda found: "" if found["marker"] else found[0], text).strip(), markers
