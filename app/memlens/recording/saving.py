"""Write a fix that was just made as a script, so that its video needs no YAML."""

import datetime
import shlex
from typing import Any

import yaml

from memlens_core import MemlensError, Workbench
from memlens_core.values import Anchor, Replay
from memlens_core.workbench.machine import config_path, create_private


def save_script(bench: Workbench, replay: Replay) -> str:
    """Gives the command that records it. The script holds the files as they were, masked."""
    before: dict[str, str] = {}
    edits: list[dict[str, Any]] = []
    for file in replay.change.files:
        if file.path in before or file.before is None:
            continue
        before[file.path] = bench.mask(
            "\n".join([*Anchor(file.path, 1, 1, file.before).file_lines(), ""])
        )
        old = before[file.path].split("\n")
        for hunk in reversed(list(file.hunks())):  # so that no edit moves the next one's line
            for at in reversed(range(len(hunk.old))):
                new = bench.mask(hunk.new[at]) if at < len(hunk.new) else None
                if any(map(str.isalnum, was := old[hunk.old_line + at - 1])):
                    edits += _steps(f"{file.path}:{hunk.old_line + at}", was, new)
    if not edits:
        raise MemlensError("record.nothing_to_save")
    query = bench.mask(replay.before.pack.query)
    script = {"size": [100, 28], "steps": [{"ask": query}] * bool(query) + edits, "before": before}
    path = config_path().with_name("scripts") / f"fix-{datetime.datetime.now():%Y%m%d-%H%M%S}.yaml"
    create_private(path)
    path.write_text(yaml.safe_dump(script, allow_unicode=True, sort_keys=False), "utf-8")
    return shlex.join(
        ["memlens", "demo", "--record", "video", "--script", str(path), "-w", str(bench.root)]
    )


def _steps(place: str, old: str, new: str | None) -> list[dict[str, Any]]:
    if new is None:
        return [{"select": place}, {"do": "delete"}, {"press": "y"}]
    return [{"select": place}, {"edit": {"from": old, "to": new}}, {"do": "save"}]
