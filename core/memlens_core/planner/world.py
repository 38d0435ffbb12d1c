"""What the front ends ask of the world model. Skills are simulated, never run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from memlens_core.index import Index
from memlens_core.model import ContextPack, MemlensError, Message, Relation, Section, Span
from memlens_core.planner.domain import Condition, Domain, Skill
from memlens_core.planner.loop import Round, walk
from memlens_core.planner.naming import resolve, resolve_skill
from memlens_core.planner.plans import Plan, make_plan
from memlens_core.planner.sections import world_sections
from memlens_core.planner.session import Session
from memlens_core.planner.sessions import Event, Sessions, read_file, write_file
from memlens_core.planner.situation import Situation
from memlens_core.storage.store import Store, now

DEFAULT_SESSION = "default"


@dataclass(frozen=True, slots=True)
class State:
    id: str
    name: str
    span: Span | None
    """None if only the session knows it."""
    active: bool


@dataclass(frozen=True, slots=True)
class Precheck:
    id: str
    met: tuple[Condition, ...]
    missing: tuple[Condition, ...]

    @property
    def ok(self) -> bool:
        return not self.missing


class World:
    """Skills, states and goals may be given by id, name or alias. A new session is empty."""

    def __init__(self, index: Index, store: Store) -> None:
        self._index = index
        self._sessions = Sessions(store)

    def sessions(self) -> list[str]:
        return self._sessions.names()

    def session(self, session: str) -> Session:
        return self._sessions.read(session)

    def events(self, session: str) -> list[Event]:
        """Oldest first."""
        return self._sessions.events(session)

    def states(self, session: str) -> list[State]:
        """Every state that memory declares or uses, or that the session holds."""
        current = self.session(session)
        with self._domain() as domain:
            return _described(domain, current, sorted({*domain.states, *current.active_states}))

    def goals(self, session: str) -> list[State]:
        """The declared goals, then the states that something leads to."""
        current = self.session(session)
        with self._domain() as domain:
            declared = [e.id for e in domain.graph.declared().values() if e.type.lower() == "goal"]
            produced = [state for state, is_produced in domain.states.items() if is_produced]
            chosen = [current.goal] if current.goal else []
            return _described(domain, current, dict.fromkeys((*declared, *produced, *chosen)))

    def skill(self, skill: str) -> Skill:
        with self._domain() as domain:
            return resolve_skill(domain, skill)

    def describe(self, session: Session, ids: Iterable[str]) -> list[State]:
        with self._domain() as domain:
            return _described(domain, session, ids)

    def edges(self, session: str) -> list[Relation]:
        """`session:NAME COMPLETED skill`, and `skill BLOCKED_BY` what it lacks, or the session."""
        current, node = self.session(session), f"session:{session}"
        edges = []
        with self._domain() as domain:
            facts = Situation.of(domain, current).facts
            for skill in filter(None, map(domain.skill, current.completed_skills)):
                edges.append(Relation(node, "COMPLETED", skill.id, skill.span, "session"))
            for skill in filter(None, map(domain.skill, current.blocked)):
                causes = [(need.state, need.negated) for need in skill.missing(facts)]
                edges += [
                    Relation(skill.id, "BLOCKED_BY", cause, skill.span, "session", negated)
                    for cause, negated in causes or [(node, False)]
                ]
        return edges

    def precheck(self, session: str, skill: str) -> Precheck:
        current = self.session(session)
        with self._domain() as domain:
            node = resolve(domain, skill, "entity")
            facts, needs = Situation.of(domain, current).facts, domain.needs(node)
        met = tuple(need for need in needs if need.holds(facts))
        return Precheck(node, met, tuple(need for need in needs if need not in met))

    def plan(
        self,
        session: str,
        goal: str | None = None,
        avoid: Iterable[str] = (),
        first: str | None = None,
        cheapest: bool = False,
    ) -> Plan:
        """For this goal, or else the session's. Nothing is stored."""
        with self._domain() as domain:
            return make_plan(domain, *self._task(domain, session, goal, avoid, first), cheapest)

    def loop(
        self,
        session: str,
        goal: str | None = None,
        avoid: Iterable[str] = (),
        first: str | None = None,
        cheapest: bool = False,
        fail: Iterable[str] = (),
    ) -> list[Round]:
        """Follow the plan to its end, where the skills in `fail` fail. Nothing is stored."""
        with self._domain() as domain:
            failing = {node for name in fail for node in resolve_skill(domain, name).ids}
            task = self._task(domain, session, goal, avoid, first)
            return list(walk(domain, *task, cheapest, failing))

    def _task(
        self,
        domain: Domain,
        session: str,
        goal: str | None,
        avoid: Iterable[str],
        first: str | None,
    ) -> tuple[Situation, str, Skill | None]:
        current = self.session(session)
        target = current.goal if goal is None else resolve(domain, goal, "state")
        if target is None:
            known = [state.id for state in self.goals(session)[:5]]
            hint = Message("world.such_as", ids=known) if known else Message("world.hint_state")
            raise MemlensError("world.no_goal", hint=hint)
        situation = Situation.of(domain, current, [resolve_skill(domain, s).id for s in avoid])
        forced = None if first is None else resolve_skill(domain, first)
        if forced and forced.id in situation.avoided:
            raise MemlensError("world.first_avoided", skill=forced.id)
        return situation, target, forced

    def sections(
        self, pack: ContextPack, session: str | None, avoid: Iterable[str] = ()
    ) -> list[Section]:
        """Missing Preconditions, Active States and Suggested Next Actions."""
        current = Session("") if session is None else self.session(session)
        with self._domain() as domain:
            return world_sections(domain, pack, current, avoid)

    def set_goal(self, session: str, goal: str | None) -> Session:
        with self._domain() as domain:
            node = None if goal is None else resolve(domain, goal, "state")
        return self._sessions.update(
            session, "goal", node or "", lambda old: (replace(old, goal=node), ())
        )

    def set_state(self, session: str, state: str) -> Session:
        with self._domain() as domain:
            node = resolve(domain, state, "state")
        return self._sessions.update(
            session, "set", node, lambda old: (old.with_states([node]), ())
        )

    def unset_state(self, session: str, state: str) -> Session:
        """Given a skill, forget that it succeeded or failed. Its postconditions stay."""
        current = self.session(session)
        # The session may hold an id that memory no longer has.
        held = state in (*current.active_states, *current.completed_skills, *current.blocked)
        with self._domain() as domain:
            node = state if held else resolve(domain, state, "state")
            ids = skill.ids if (skill := domain.skill(node)) else (node,)
        return self._sessions.update(session, "unset", node, lambda old: (old.without(ids), ()))

    def apply_success(self, session: str, skill: str) -> Session:
        """It records what happened, so it does not insist on the preconditions."""

        def succeed(old: Session) -> tuple[Session, tuple[str, ...]]:
            added = tuple(effect.state for effect in found.adds(frozenset(old.active_states)))
            return _ran(old.unblocked(found.ids).with_states(added), found, "success"), added

        found = self.skill(skill)
        return self._sessions.update(session, "success", found.id, succeed)

    def apply_failure(self, session: str, skill: str) -> Session:
        def fail(old: Session) -> tuple[Session, tuple[str, ...]]:
            lacked = tuple(map(str, found.missing(Situation.of(domain, old).facts)))
            blocked = {**old.unblocked(found.ids).blocked, found.id: lacked}
            return _ran(replace(old, blocked=blocked), found, "failed"), lacked

        with self._domain() as domain:
            found = resolve_skill(domain, skill)
            return self._sessions.update(session, "failure", found.id, fail)

    def reset(self, session: str) -> Session:
        """Empty it. Its event log stays."""
        return self._sessions.update(session, "reset", "", lambda old: (old, ()), afresh=True)

    def import_file(self, session: str, path: Path) -> Session:
        """Replace the session with the file's."""
        new = read_file(session, path)
        return self._sessions.update(session, "import", path.name, lambda _: (new, ()), afresh=True)

    def export_file(self, session: str, path: Path) -> Session:
        current = self.session(session)
        write_file(current, path)
        return current

    @contextmanager
    def _domain(self) -> Iterator[Domain]:
        with self._index.db.transaction():
            yield Domain.of(self._index)


def _ran(session: Session, skill: Skill, result: str) -> Session:
    run = {"skill": skill.id, "timestamp": now(), "result": result, "summary": ""}
    return replace(session, runs=(*session.runs, run))


def _described(domain: Domain, session: Session, ids: Iterable[str]) -> list[State]:
    facts = Situation.of(domain, session).facts
    return [State(node, domain.name(node), domain.span(node), node in facts) for node in ids]
