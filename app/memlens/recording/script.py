"""A recording's steps, read from YAML."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from memlens.words import language
from memlens_core import MemlensError
from memlens_core.values import mask_evident, printable

STORY = Path(__file__).with_name("story.yaml")
ACTIONS = ("ask", "locate", "select", "edit", "type", "press", "do")
_OPTIONS = ("caption", "pane", "expect", "gone", "pause")
_PANES = ("keyword", "similar", "graph", "prompt", "source")


@dataclass(frozen=True, slots=True)
class Step:
    number: int
    action: str
    """Empty for a step that only looks."""
    text: str
    old: str | None
    """For `edit`, the words to replace; None for the whole line."""
    caption: str
    pane: str
    expect: str
    gone: str
    pause: float | None


@dataclass(frozen=True, slots=True)
class Script:
    size: tuple[int, int]
    steps: tuple[Step, ...]


def load_script(path: Path) -> Script:
    try:
        # Every value as text, so that `ask: no` and `press: 1` mean what they say.
        data = yaml.load(path.read_bytes(), yaml.BaseLoader)
    except (OSError, yaml.YAMLError, RecursionError) as error:
        raise MemlensError("record.unreadable", path=path, cause=error) from error
    if not isinstance(data, dict) or not isinstance(data.get("steps"), list) or not data["steps"]:
        raise MemlensError("record.no_steps", path=path)
    try:
        width, height = map(int, data.get("size", (132, 34)))
        if not (40 <= width <= 400 and 12 <= height <= 200):
            raise ValueError
    except (TypeError, ValueError) as error:
        raise MemlensError("record.bad_size", path=path) from error
    steps: list[Step] = []
    for number, entry in enumerate(data["steps"], 1):
        try:
            steps.append(_step(number, entry, steps[-1].caption if steps else ""))
        except (TypeError, ValueError, LookupError, AttributeError) as error:
            known = (*ACTIONS, *_OPTIONS)
            raise MemlensError("record.bad_step", number=number, known=known) from error
    return Script((width, height), tuple(steps))


def _step(number: int, entry: Any, last_caption: str) -> Step:
    action, *more = [name for name in ACTIONS if name in entry] or [""]
    pause = float(entry["pause"]) if "pause" in entry else None
    pane = entry.get("pane", "")
    if more or entry.keys() - {*ACTIONS, *_OPTIONS} or not 0 <= (pause or 0) <= 600:
        raise ValueError
    if pane and pane not in _PANES:
        raise ValueError
    text, old = entry.get(action, ""), None
    if action == "edit" and isinstance(text, dict):
        text, old = text["to"], _text(text["from"])
    caption = entry.get("caption", last_caption)
    if isinstance(caption, dict):
        caption = caption.get(language().replace("_", "-")) or next(iter(caption.values()), "")
    checks = _text(entry.get("expect", "")), _text(entry.get("gone", ""))
    return Step(number, action, _text(text), old, _text(caption), pane, *checks, pause)


def _text(value: Any) -> str:
    return mask_evident(printable(" ".join(value.strip("\n").split("\n"))))
