"""A session's world state, and its JSON form: the same in the store and in `world-state.json`."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from memlens_core.model import MemlensError

_RESULTS = ("success", "failed", "partial")
_KEYS = ("goal", "active_states", "completed_skills", "blocked_by", "blocked_on")


@dataclass(frozen=True, slots=True)
class Session:
    name: str
    goal: str | None = None
    active_states: tuple[str, ...] = ()
    runs: tuple[Mapping[str, Any], ...] = ()
    """`{skill, timestamp, result, summary}`, oldest first, with any imported extras."""
    blocked: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Each skill that failed, with the preconditions that it lacked then."""
    others: Mapping[str, Any] = field(default_factory=dict)
    """The other imported keys, kept as they came."""

    @property
    def completed_skills(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(run["skill"] for run in self.runs if run["result"] == "success"))

    @property
    def blocked_by(self) -> tuple[str, ...]:
        return tuple(self.blocked)

    @property
    def subgraph(self) -> list[tuple[str, str, str]]:
        """Source, type and target of each well-formed edge in an imported `current_subgraph`."""
        graph = self.others.get("current_subgraph")
        edges = graph.get("edges") if isinstance(graph, dict) else None
        written = (e for e in edges if isinstance(e, dict)) if isinstance(edges, list) else ()
        found: Iterable[Any] = (
            (e.get("source"), e.get("relation"), e.get("target")) for e in written
        )
        return [edge for edge in found if all(map(_is_text, edge))]

    def with_states(self, states: Iterable[str]) -> Session:
        return replace(self, active_states=tuple(dict.fromkeys((*self.active_states, *states))))

    def unblocked(self, ids: tuple[str, ...]) -> Session:
        return replace(self, blocked={k: v for k, v in self.blocked.items() if k not in ids})

    def without(self, ids: tuple[str, ...]) -> Session:
        """As if these states had never held and these skills had never run."""
        return replace(
            self.unblocked(ids),
            active_states=tuple(state for state in self.active_states if state not in ids),
            runs=tuple(run for run in self.runs if run["skill"] not in ids),
        )

    def document(self) -> dict[str, Any]:
        return {
            "session_id": self.name,
            "goal": self.goal,
            "active_states": list(self.active_states),
            "completed_skills": list(self.runs),
            "blocked_by": list(self.blocked),
            "blocked_on": {skill: list(lacked) for skill, lacked in self.blocked.items() if lacked},
            **self.others,
        }


def parse_session(name: str, text: str | bytes) -> Session:
    try:
        document = json.loads(text, parse_constant=_refuse)
    except (ValueError, RecursionError) as error:
        raise MemlensError("world.not_json", cause=error) from error
    if not isinstance(document, dict) or "active_states" not in document:
        raise MemlensError("world.bad_field", field="active_states")
    goal = _field(document, "goal", str)
    runs = tuple(map(_run, _field(document, "completed_skills", list)))
    lacked = _field(document, "blocked_on", dict)
    if "blocked_by" in document:
        blocked = _ids(document, "blocked_by")
    else:
        last = {run["skill"]: run["result"] for run in runs}
        blocked = tuple(skill for skill, result in last.items() if result == "failed")
    return Session(
        name,
        goal or None,
        _ids(document, "active_states"),
        runs,
        {skill: _ids(lacked, skill) for skill in blocked},
        {key: value for key, value in document.items() if key not in _KEYS},
    )


def _refuse(constant: str) -> None:
    raise ValueError(constant)


def _field(record: Mapping[str, Any], key: str, kind: type) -> Any:
    value = record.get(key)
    if value is None:
        return kind()
    if not isinstance(value, kind) or not _is_text(value if kind is str else ""):
        raise MemlensError("world.bad_field", field=key)
    return value


def _is_text(value: object) -> bool:
    """JSON can spell half a surrogate pair, which SQLite cannot look up."""
    return isinstance(value, str) and not any("\ud800" <= char <= "\udfff" for char in value)


def _ids(record: Mapping[str, Any], key: str) -> tuple[str, ...]:
    values = _field(record, key, list)
    if not all(map(_is_text, values)):
        raise MemlensError("world.bad_field", field=key)
    return tuple(dict.fromkeys(values))


def _run(written: object) -> dict[str, Any]:
    run = dict(written) if isinstance(written, dict) else {"skill": written}
    if not _is_text(run.get("skill")) or run.setdefault("result", "success") not in _RESULTS:
        raise MemlensError("world.bad_field", field="completed_skills")
    return run
