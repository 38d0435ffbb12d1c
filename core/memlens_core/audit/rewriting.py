"""Turn a model's wording of a line into text that is safe to offer."""

import re

from memlens_core.audit.memory import CitedLine, Memory
from memlens_core.audit.request import CLIPPED
from memlens_core.text import printable
from memlens_core.text.secrets import MASK

_MARKER = re.compile(r"(\s*)((?:> ?)*(?:(?:[-*+]|#{1,6}|\d{1,3}[.)])\s+)?)")
_LABEL_LENGTH = 5


def rewrite(memory: Memory, line: CitedLine, fix: str) -> str | None:
    """None if the wording changes nothing, is not one line, or could cost a secret."""
    source = printable(memory.source(line))
    fix = fix.removeprefix(f"{line.span.line}: ").strip()
    if not fix or "\n" in fix or printable(fix) != fix or CLIPPED in fix:
        return None
    if line.passage.kind == "row" and fix.count("|") != source.count("|"):
        return None
    text = _unmasked(_in_place_of(source, fix), memory.shown(line), source)
    return None if text == source else text


def added(memory: Memory, above: CitedLine, text: str) -> str | None:
    """A new line to go below another. None unless it is one line, and holds no mask."""
    is_safe = text.strip() and "\n" not in text and printable(text) == text and MASK not in text
    beside_a_bullet = above.passage.kind == "bullet"
    return (
        (_in_place_of(memory.source(above), text.strip()) if beside_a_bullet else text)
        if is_safe
        else None
    )


def _in_place_of(source: str, fix: str) -> str:
    """Models drop the indent and the list marker."""
    old, new = _MARKER.match(source), _MARKER.match(fix)
    assert old and new
    return (old[1] if new[2] else old[0]) + fix


def _unmasked(fix: str, shown: str, source: str) -> str | None:
    """Secrets are put back only after the same label, and with nothing changed between them."""
    kept, written = shown.split(MASK), fix.split(MASK)
    hidden = re.fullmatch("(.+?)".join(map(re.escape, kept)), source)
    if not hidden or len(kept) != len(written):
        return None
    if len(kept) > 1 and (_label(kept[0]), kept[1:-1]) != (_label(written[0]), written[1:-1]):
        return None
    text = "".join(map(str.__add__, written, (*hidden.groups(), "")))
    return None if text.count("•") > source.count("•") else text


def _label(before: str) -> str:
    return "".join(before.split())[-_LABEL_LENGTH:]
