"""Where removed lines go back: under their old headings, with every present line left in place."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from memlens_core.sources.front_matter import front_matter_length
from memlens_core.sources.markdown import key
from memlens_core.sources.outline import Node, has_chapters, outline
from memlens_core.text.diff import pairs


def insertions(
    old: Sequence[str], removed: Iterable[int], current: Sequence[str]
) -> dict[int, list[str]]:
    """The lines to put after each line number of `current`, for the `removed` numbers of `old`.

    A line that is back already is left out. A heading, parent item, table header or fence that
    one needs comes back with it.
    """
    chapters = has_chapters(old) or has_chapters(current)
    was, now = outline(old, chapters=chapters), outline(current, chapters=chapters)
    present = _present(was.values(), now.values())
    wanted = _wanted((was[line - 1] for line in removed if line - 1 in was), present)
    headings = [node for node in now.values() if node.level]
    gaps: defaultdict[int, list[Node]] = defaultdict(list)
    tops = [node for node in was.values() if not node.parent]
    families = [(tops, front_matter_length(list(current)))]
    families += [(parent.children, there.index + 1) for parent, there in present.items()]
    for siblings, gap in families:
        for node in siblings:
            if node in present:
                gap = present[node].end
            elif node in wanted and node.is_section:
                stop = _next_heading(node, gap, headings, wanted, chapters)
                gaps[len(current) if stop is None else stop].append(node)
            elif node in wanted:
                gaps[gap + _opens_a_spaced_list(node, old, gap, now)].append(node)
    return {gap: _text(roots, wanted, old, gap, current, now) for gap, roots in gaps.items()}


def strays(old: Sequence[str], numbers: Collection[int], current: Sequence[str]) -> dict[int, int]:
    """Of those line numbers of `old`, each that stands under something else now, with its place."""
    chapters = has_chapters(old) or has_chapters(current)
    was, now = (outline(lines, chapters=chapters).values() for lines in (old, current))
    present = _present(was, now)
    settled = set(present.values())
    left = [node for node in was if node not in present and node.index + 1 in numbers]
    come = [node for node in now if node not in settled]
    paired = pairs(*([node.identity[-1] for node in side] for side in (left, come)))
    found = {come[there]: left[here] for there, here in paired.items()}
    # One that has gained lines of its own must stay with them.
    whole = (node for node in found if all(own in found for own in node.family()))
    return {found[node].index + 1: node.index + 1 for node in whole}


def _present(old: Iterable[Node], new: Iterable[Node]) -> dict[Node, Node]:
    """Each old line that still stands under the same lines, with its place now."""
    was, now = ([n for n in side if n.kind not in ("frame", "fence")] for side in (old, new))
    paired = pairs([node.identity for node in was], [node.identity for node in now])
    found: dict[Node, Node] = {}
    taken: set[Node] = set()
    # The deepest first: of two headings or fences that read alike, their contents tell which.
    for there, here in sorted(paired.items(), key=lambda pair: -len(was[pair[1]].identity)):
        chain = dict(zip(was[here].lineage(), now[there].lineage(), strict=True))
        if all(found[a] is b if a in found else b not in taken for a, b in chain.items()):
            found |= chain
            taken.update(chain.values())
    for a, b in list(found.items()):
        found.update(
            zip(*([n for n in side.children if n.kind == "frame"] for side in (a, b)), strict=False)
        )
    return found


def _wanted(removed: Iterable[Node], present: Collection[Node]) -> set[Node]:
    wanted = {node for line in removed for node in line.lineage() if node not in present}
    for node in list(wanted):
        whole = all(child in wanted for child in node.children if key(child.text))
        wanted.update(
            child
            for child in node.children
            if child.is_attached
            or (whole and not key(child.text))  # a rule
            or (node.kind, child.kind) == ("item", "text")
        )
    return wanted


def _next_heading(
    node: Node, gap: int, headings: Sequence[Node], wanted: Collection[Node], chapters: bool
) -> int | None:
    """A heading or a label goes where it takes no present line under itself."""
    if node.level == 1 and not chapters:
        if not any(child in wanted and not child.is_attached for child in node.children):
            return gap
        fitting: Iterable[Node] = headings
    else:
        fitting = (h for h in headings if h.level <= node.level or not node.level)
        if node.level and not chapters:
            fitting = (h for h in fitting if h.level > 1)
    return next((heading.index for heading in fitting if heading.index >= gap), None)


def _opens_a_spaced_list(node: Node, old: Sequence[str], gap: int, now: dict[int, Node]) -> bool:
    """Whether an item belongs after the blank line at the gap, with the list that follows."""
    listed = gap + 1 in now and node.kind == now[gap + 1].kind == "item"
    return listed and gap not in now and bool(_blanks_before(old, node.index))


def _text(
    roots: list[Node],
    wanted: Collection[Node],
    old: Sequence[str],
    gap: int,
    current: Sequence[str],
    now: dict[int, Node],
) -> list[str]:
    """The end of a section comes before a new heading. Blank lines are as they were."""
    roots.sort(key=lambda root: (-len(root.identity), root.index))
    nodes = [node for root in roots for node in root.family() if node in wanted]
    lines: list[str] = []
    for node in nodes:
        if lines or gap - 1 in now:
            lines += _blanks_before(old, node.index)
        lines.append(node.text)
    last, following = nodes[-1], now.get(gap)
    if following and not last.kind == following.kind == "item" and not following.is_framed:
        spaced = last.index + 1 < len(old) and not old[last.index + 1].strip()
        if spaced or (gap and gap - 1 not in now) or (following.level and "" in lines):
            lines.append("")
    return lines


def _blanks_before(lines: Sequence[str], index: int) -> Sequence[str]:
    start = index
    while start and not lines[start - 1].strip():
        start -= 1
    return lines[start:index]
