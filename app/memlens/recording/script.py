"""A recording's steps, read from YAML."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from memlens.sample import SAMPLES
from memlens.words import language, simplified
from memlens_core import MemlensError
from memlens_core.values import mask_evident, printable

STORY = Path(__file__).with_name("story.yaml")
ACTIONS = ("ask", "locate", "select", "edit", "type", "press", "do", "card")
PANES = ("keyword", "similar", "graph", "prompt", "source")
_OPTIONS = ("caption", "pane", "zoom", "expect", "gone", "pause")


@dataclass(frozen=True, slots=True)
class Step:
    number: int
    action: str
    """Empty for a step that only looks."""
    text: str
    """Only a card's has more than one line."""
    old: str | None
    """For `edit`, the words to replace; None for the whole line."""
    caption: str
    pane: str
    zoom: str
    expect: str
    gone: str
    pause: float | None


@dataclass(frozen=True, slots=True)
class Script:
    size: tuple[int, int]
    steps: tuple[Step, ...]
    sample: str
    before: Mapping[str, str]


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
    sample, before = _translated(data.get("sample", "zh"), prose=False), data.get("before", {})
    is_text = isinstance(before, dict) and all(isinstance(text, str) for text in before.values())
    if not (is_text and sample in list(SAMPLES)):
        raise MemlensError("record.bad_sample", path=path)
    steps: list[Step] = []
    for number, entry in enumerate(data["steps"], 1):
        try:
            steps.append(_step(number, entry, steps[-1].caption if steps else ""))
        except (TypeError, ValueError, LookupError, AttributeError) as error:
            known = (*ACTIONS, *_OPTIONS)
            raise MemlensError("record.bad_step", number=number, known=known) from error
    return Script((width, height), tuple(steps), sample, before)


def _step(number: int, entry: Any, last_caption: str) -> Step:
    action, *more = [name for name in ACTIONS if name in entry] or [""]
    pause = float(entry["pause"]) if "pause" in entry else None
    pane = entry.get("pane", "")
    if more or entry.keys() - {*ACTIONS, *_OPTIONS} or not 0 <= (pause or 0) <= 600:
        raise ValueError
    if pane and pane not in PANES:
        raise ValueError
    given, old = entry.get(action, ""), None
    if action == "edit" and isinstance(given, dict) and given.keys() & {"from", "to"}:
        given, old = given["to"], _text(given["from"])
    if action == "card":
        lines = _translated(given, prose=True).strip().split("\n")
        text, last_caption = "\n".join(_text(line) for line in lines if line.strip()), ""
        if not text or "zoom" in entry:
            raise ValueError
    else:
        text = _text(given)
    caption = _text(entry.get("caption", last_caption), prose=True)
    zoom, expect, gone = (_text(entry.get(name, "")) for name in ("zoom", "expect", "gone"))
    return Step(number, action, text, old, caption, pane, zoom, expect, gone, pause)


def _text(value: Any, *, prose: bool = False) -> str:
    line = " ".join(_translated(value, prose=prose).strip("\n").split("\n"))
    return mask_evident(printable(line))


def _translated(value: Any, *, prose: bool) -> Any:
    """Text may be given by language. What is typed into memory keeps the script that it has."""
    if not isinstance(value, dict):
        return value
    tag = language().replace("_", "-")
    if not value.get(tag) and tag == "zh-Hans" and (traditional := value.get("zh-Hant")):
        return simplified(traditional) if prose else traditional
    return value.get(tag) or next(iter(value.values()), "")
