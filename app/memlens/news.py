"""News in few words, for a hook's notice and the digest. All of it is masked."""

from memlens.words import say, word
from memlens_core import Workbench
from memlens_core.values import Bulletin, UnseenChange, one_line, printable

_SIGNS = {"added": "+", "changed": "~", "removed": "−", "moved": "→"}
_BELIEF, _WARNING = 90, 220


def changed(bench: Workbench, change: UnseenChange) -> str:
    lines = [change.was.line] if change.was and change.kind == "changed" else []
    texts = (line.text.strip().removeprefix("- ") for line in (*lines, change.line))
    return f"{_SIGNS[change.kind]} " + " → ".join(_short(bench, text, _BELIEF) for text in texts)


def warnings(bench: Workbench, news: Bulletin, most: int) -> list[str]:
    said = [word(message) for message in news.failing]
    said += [f"{finding.locations[0]} {word(finding.message)}" for finding in news.findings]
    if news.unloaded:
        said.insert(0, say("news.unloaded", at=news.unloaded[0], count=len(news.unloaded)))
    return first_of([f"⚠ {_short(bench, text, _WARNING)}" for text in said], most)


def first_of(lines: list[str], most: int) -> list[str]:
    return lines[:most] + [say("news.more", count=len(lines) - most)] * (len(lines) > most)


def _short(bench: Workbench, text: str, most: int) -> str:
    """Masked before it is cut, since half a secret is not recognised."""
    line = printable(one_line(bench.mask(text)))
    return line if len(line) <= most else f"{line[:most]}…"
