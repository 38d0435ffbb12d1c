"""The names that recur. Each file shows how it uses them, and all the files together decide."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memlens_core.graph.ids import INFERRED, name_key
from memlens_core.model import Entity, Span


class NameUse(NamedTuple):
    """How one file uses one name."""

    path: str
    line: int
    key: str
    name: str
    shape: str
    seen: int
    """Times that it is written as a name might be, if only because it opens a line."""
    marked: int
    """Those of them in which only a name would be so written."""
    unlike: int
    """Times that it is written as a common word, or as code."""
    type: str
    means: str | None
    """The key of the name that it is another name for."""


def recurring(found: Iterable[NameUse]) -> dict[str, Entity]:
    """The entities that these uses show, by the key of each of their names."""
    by_key: dict[str, list[NameUse]] = defaultdict(list)
    for use in found:
        by_key[use.key].append(use)
    groups: dict[str, list[NameUse]] = defaultdict(list)
    for key, own in by_key.items():
        groups[_meant(own) or key] += own
    entities = (_entity(group) for group in groups.values() if _is_real(group))
    return {name_key(name): e for e in entities for name in (e.name, *e.aliases)}


def _meant(found: Sequence[NameUse]) -> str:
    """The one name that this one stands for, if some file has the two together."""
    meant = {s.means for s in found if s.means}
    return meant.pop() if len(meant) == 1 and any(s.means and s.seen for s in found) else ""


def _is_real(found: Sequence[NameUse]) -> bool:
    """The less a word looks like a name, the more often it must be used as one."""
    seen, marked = sum(s.seen for s in found), sum(s.marked for s in found)
    unlike = sum(s.unlike for s in found)
    files, marking = len(found), len({s.path for s in found if s.marked})
    name, kind = found[0].name, _type(found)
    match commonest(s.shape for s in found):
        case "known":
            share = 3 if kind == "place" else 10
            return seen > 1 and marked > unlike / 2 and marked >= seen / share
        case "formed":
            standing = kind == "person" and any("/" not in s.path for s in found if s.marked)
            return marked >= max(1 if standing else 2, seen / 5)
        case "coined" if len(name) > 3:
            least = max(1, 4 - files - (" " in name), seen / 10)
            return marked >= least and (marked if name.istitle() else seen) > unlike
        case "foreign":
            return marked >= max(2, 2 * unlike)
        case "capital":
            return marked >= max(2 if files > 2 or marking > 1 else 3, seen / 8, 2 * unlike)
        case "coined":
            often = files > 2 or (marked > 1 and seen > 3 and (files > 1 or bool(kind)))
            return often and marked > unlike
    if marking < 2:
        return False
    if " " in name:
        return files > 2 and marked > 2 and marked >= seen / 10
    if kind in ("person", "agent", "project", "tool"):
        return marked > unlike
    return name.istitle() and files > 2 and marked >= max(4, seen / 4) and not unlike


def _type(found: Sequence[NameUse]) -> str:
    if certain := commonest(s.type for s in found if s.shape in ("known", "formed")):
        return certain
    kind = commonest(s.type for s in found)
    votes = sum(s.type == kind for s in found)
    return kind if votes >= min(2, len(found)) and votes >= len(found) / 12 else ""


def _entity(found: Sequence[NameUse]) -> Entity:
    counts: Counter[str] = Counter()
    for s in found:
        counts[s.name] += s.seen * (not s.name.islower())
    kind = _type(found) or "thing"
    spelt: dict[str, str] = {}
    for name in sorted(counts, key=lambda n: (kind != "person" or " " not in n, -counts[n], n)):
        spelt.setdefault(name_key(name), name)
    name, *aliases = spelt.values()
    first = min(found, key=lambda s: ("/" in s.path, s.path, s.line))
    span = Span.at(first.path, first.line)
    return Entity(INFERRED + name_key(name), name, kind, span, tuple(aliases), inferred=True)


def commonest(values: Iterable[str]) -> str:
    counts = Counter(filter(None, values))
    return max(counts, key=counts.__getitem__, default="")
