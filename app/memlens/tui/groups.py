"""Findings of one kind, in one file or folder or anywhere, to dismiss or restore together."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from memlens.tui.screens.dialogs import Pick
from memlens.tui.shell import Shell
from memlens.words import say
from memlens_core.values import Finding


async def pick_group(
    app: Shell[Any], title: str, among: Sequence[Finding], members: Sequence[Finding]
) -> list[Finding]:
    """One of the groups that hold any of `members`, or none. The narrowest comes first."""
    groups: dict[str, list[Finding]] = {}
    for kind, path in dict.fromkeys((each.kind, _path(each)) for each in members):
        for place in path, *path.parents:
            group = [f for f in among if f.kind == kind and _path(f).is_relative_to(place)]
            if group not in groups.values():
                code = "ui.group_in" if place.name else "ui.group_anywhere"
                name = say(f"ui.kind_{kind}")
                groups[say(code, kind=name, count=len(group), place=place)] = group
    choice = await app.push_screen_wait(Pick(title, groups))
    return groups[choice] if choice else []


def _path(finding: Finding) -> PurePosixPath:
    return PurePosixPath(finding.locations[0].path)
