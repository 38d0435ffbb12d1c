"""From what the user typed, an id, a name or an alias, to an id."""

from collections.abc import Callable
from typing import Literal

from memlens_core.graph.ids import name_key
from memlens_core.model import MemlensError, Message
from memlens_core.planner.domain import Domain, Skill
from memlens_core.text import printable

Kind = Literal["skill", "state", "entity"]
_NEAR = 60
_SUGGESTIONS = 3


def resolve(domain: Domain, typed: str, kind: Kind) -> str:
    """Any id will do as a state or an entity. A namesake that is a skill loses only as a state."""
    typed = printable(typed).strip()

    def fits(node: str) -> bool:
        return (domain.skill(node) is None) == (kind == "state")

    def allowed(node: str) -> bool:
        return kind != "skill" or fits(node)

    if domain.entity(typed) and allowed(typed):
        return typed
    key = name_key(typed)
    # Declared names are indexed; the other spellings take a pass over the whole graph.
    named = (
        [
            node
            for node in domain.graph.named([key]).get(key, ())
            if domain.entity(node) and fits(node)
        ]
        or list(filter(fits, domain.spellings.get(key, ())))
        or list(filter(allowed, domain.spellings.get(key, ())))
    )
    found = sorted({skill.ids[0] if (skill := domain.skill(n)) else n for n in named})
    if len(found) > 1:
        raise MemlensError("world.ambiguous", typed=typed, ids=found[:8])
    if found:
        return named[0] if len(named) == 1 else found[0]
    near = _near(domain, typed, fits)
    hint = Message("world.did_you_mean", ids=near) if near else Message(f"world.hint_{kind}")
    raise MemlensError(f"world.unknown_{kind}", typed=typed, hint=hint)


def resolve_skill(domain: Domain, typed: str) -> Skill:
    skill = domain.skill(resolve(domain, typed, "skill"))
    assert skill is not None
    return skill


def _near(domain: Domain, typed: str, fits: Callable[[str], bool]) -> list[str]:
    from rapidfuzz import fuzz, process

    # Without its prefix, or every `state:` id would resemble every other.
    key = name_key(typed.partition(":")[2] or typed)
    close = process.extract(
        key, list(domain.spellings), scorer=fuzz.ratio, score_cutoff=_NEAR, limit=50
    )
    ids = dict.fromkeys(node for spelling, _, _ in close for node in domain.spellings[spelling])
    return list(filter(fits, ids))[:_SUGGESTIONS]
