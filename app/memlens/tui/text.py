"""Memory text for the screen: never markup, never an escape sequence, and no secret."""

import re
from collections.abc import Callable, Collection
from difflib import SequenceMatcher

from rich.cells import cell_len
from rich.text import Span, Text

from memlens_core.values import CJK, MASK, marks, printable

_TOKEN = re.compile(f"[{CJK}]|[^\\W{CJK}]+|.", re.S)
# Terminals disagree on the width of a sign such as ⚠ with the emoji selector, so it is left out.
_ONE_LINE = str.maketrans({"\n": " ", "\t": "  ", "\ufe0f": ""})
_LEAD_IN = 14
_secrets_in: Callable[[str], list[tuple[int, int]]] | None = None


def hide_secrets(find: Callable[[str], list[tuple[int, int]]] | None) -> None:
    """From now on, in all that is drawn but the editor's box."""
    global _secrets_in
    _secrets_in = find


def masked(text: Text) -> Text:
    if not (found := _secrets_in and _secrets_in(text.plain)):
        return text
    pieces = text.divide([offset for span in found for offset in span])
    return styled(*(MASK if n % 2 else piece for n, piece in enumerate(pieces)))


def safe(text: str) -> str:
    """For what is drawn outside a list of rows."""
    return "\n".join(masked(Text(line)).plain for line in printable(text).split("\n"))


def styled(*parts: str | tuple[str, str] | Text) -> Text:
    """One line, from strings and (string, tone) pairs."""

    plain, ranges = "", []
    for part in parts:
        start = len(plain)
        if isinstance(part, Text):
            plain += part.plain
            ranges += [span.move(start) for span in part.spans]
        else:
            text, tone = (part, "") if isinstance(part, str) else part
            plain += printable(text).translate(_ONE_LINE)
            if tone:
                ranges.append(Span(start, len(plain), tone))
    return Text(plain, spans=ranges)


def matched(text: str, terms: Collection[str]) -> Text:
    """With the terms marked. A long line starts near its first match."""
    line = masked(styled(" ".join(text[:1200].split())))[:1000]
    found = marks(line.plain, terms) if terms else []
    for start, end in found:
        line.stylize("match", start, end)
    first = next((start for start, end in found if end - start > 1), 0)
    if cell_len(line.plain[:first]) > 3 * _LEAD_IN:
        return styled(("…", "dim"), line[first - _LEAD_IN :])
    return line


def contrasted(old: str, new: str) -> tuple[Text, Text]:
    """Both lines, with the words that differ marked."""
    left, right = _TOKEN.findall(old[:2000]), _TOKEN.findall(new[:2000])
    before, after = Text(), Text()
    for tag, a, b, c, d in SequenceMatcher(None, left, right, autojunk=False).get_opcodes():
        before.append_text(styled(("".join(left[a:b]), "" if tag == "equal" else "bad")))
        after.append_text(styled(("".join(right[c:d]), "" if tag == "equal" else "good")))
    return before, after


def shortened(text: Text, width: int) -> Text:
    if text.cell_len <= width:
        return text
    short = text.copy()
    short.truncate(width, overflow="ellipsis")
    return short
