"""From the user's marks to the edits of one change: the moves, and the lines that point to them."""

import re
from collections import defaultdict
from collections.abc import Sequence

from memlens_core.edits.entries import SEPARATOR
from memlens_core.edits.moving import FilePlan, Mark, edits_of
from memlens_core.edits.splice import Edit
from memlens_core.sources.front_matter import front_matter_length
from memlens_core.sources.outline import Node
from memlens_core.sources.workspace import Workspace
from memlens_core.text import plain
from memlens_core.tidy.destinations import Destinations


def tidying(
    plans: dict[str, FilePlan], destinations: Destinations, workspace: Workspace
) -> list[Edit]:
    """The lines leave, arrive in their files, and are pointed to."""
    plans = dict(plans)
    pointers: dict[tuple[str, int], list[str]] = defaultdict(list)

    def plan_of(path: str) -> FilePlan:
        if path not in plans:
            plans[path] = FilePlan([Mark(destinations.end_of(path), "keep")])
        return plans[path]

    for plan in list(plans.values()):
        for path in plan.destinations:
            moved, target = plan.bound_for(path), plan_of(path)
            topics = topics_of(moved)
            if not target.result():
                target.added[0] += destinations.opening(path, topics)
            target.receive(plan, workspace)
            home = plan_of(destinations.pointing_file(plan.file.path, path))
            if pointer := destinations.pointer(home.file.path, path, topics, home.result()):
                after = _pointer_place(home, moved if home is plan else (), destinations)
                pointers[home.file.path, after].append(pointer)
    for (path, after), lines in pointers.items():
        plans[path].added[after][:0] = _set_apart(plans[path], after, lines)
    return edits_of(plans.values())


def _pointer_place(plan: FilePlan, moved: Sequence[Node], destinations: Destinations) -> int:
    """Under the heading that all those lines had, if the agent reads so far; else on top."""
    said = [node for node in moved if node.says_something]
    shared = set.intersection(*(set(node.lineage()) for node in said)) if said else set()
    read = [n for n in shared if n.level and destinations.loads(plan.file.to(n.index + 1))]
    title = [node for node in list(plan.nodes.values())[:1] if node.level == 1]
    if holder := max(read or title, key=lambda node: node.index, default=None):
        plan.keep(holder)
        return holder.index + 1 + any(child.is_attached for child in holder.children)
    return front_matter_length(plan.lines)


def _set_apart(plan: FilePlan, after: int, pointers: list[str]) -> list[str]:
    gone = plan.gone()
    rest = (text for n, text in enumerate(plan.lines[after:], after) if n not in gone)
    following = next(rest, None)
    before = [""] if after and following == "" else []
    apart = [""] if following and not following.startswith("- ") else []
    if not after and SEPARATOR in plan.lines:  # the pointers are an entry of their own
        apart = [SEPARATOR] if following not in (None, SEPARATOR) else []
    return before + pointers + apart


def topics_of(moved: Sequence[Node]) -> list[str]:
    """What the lines are about: their outermost sections, or those under a single one."""
    whole = set(moved)
    tops = [node for node in moved if node.parent not in whole and node.says_something]
    if len(tops) == 1:
        tops += [child for child in tops[0].children if child.is_section and child in whole]
    named = (next((n for n in t.lineage() if n.is_section and n.level != 1), t) for t in tops)
    return list(dict.fromkeys(map(_topic, named)))


def _topic(node: Node) -> str:
    """Less a closing remark, such as a date."""
    return re.sub(r"(?<=\S)\s*[(（][^()（）]*[)）]$", "", plain(node.title).strip("-*+:： "))
