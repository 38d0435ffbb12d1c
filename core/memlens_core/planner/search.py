"""The lightest sequence of skills that meets some conditions, when effects only add.

The problem is NP-hard, so this is A* with two standard aids. The LM-cut bound (Helmert and
Domshlak, 2009) steers it, and stubborn sets keep it from trying independent steps in every order.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush

from memlens_core.planner.domain import Condition, Skill

_START, _END = "\0start", "\0end"
Facts = frozenset[str]
Landmarks = list[tuple[frozenset[int], int]]
"""Sets of actions of which every plan uses one, each with its share of the weight."""


class LimitReached(Exception):
    """The search stopped early, and proved nothing."""


@dataclass(slots=True)
class Effort:
    """Counted in work and not in time, so that an answer is the same on every machine."""

    left: int

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise LimitReached


@dataclass(frozen=True, slots=True)
class _Action:
    needs: tuple[str, ...]
    forbids: Facts
    gives: Facts


def _action(conditions: Sequence[Condition], gives: Iterable[str], facts: Facts) -> _Action:
    needs = tuple(c.state for c in conditions if not c.negated and c.state not in facts)
    forbids = frozenset(c.state for c in conditions if c.negated)
    return _Action(needs or (_START,), forbids, frozenset(gives))


def _by_fact(lists: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for number, facts in enumerate(lists):
        for fact in facts:
            found.setdefault(fact, []).append(number)
    return found


class Search:
    def __init__(
        self,
        skills: Iterable[Skill],
        facts: Facts,
        targets: Sequence[Condition],
        weigh: Callable[[Skill], int],
        effort: Effort,
    ) -> None:
        self._skills = sorted(skills, key=lambda skill: skill.id)
        conditions = [*(skill.needs for skill in self._skills), targets]
        asked = frozenset(c.state for needs in conditions for c in needs)
        gives = [*(asked.intersection(skill.gives) for skill in self._skills), frozenset([_END])]
        self._actions = [_action(c, g, facts) for c, g in zip(conditions, gives, strict=True)]
        self._weights = [*map(weigh, self._skills), 0]
        self._start = facts & asked | {_START}
        self._givers = _by_fact(action.gives for action in self._actions)
        self._askers = _by_fact(action.needs for action in self._actions)
        self._forbidders = _by_fact(action.forbids for action in self._actions)
        self._size = sum(len(action.needs) + len(action.gives) for action in self._actions)
        self._effort = effort
        self._excluded: set[int] = set()
        # What holds for every plan holds for those without some skill, so these serve each search.
        self._opening = self._landmarks(self._start, [])

    def best(self, without: tuple[str, ...] = ()) -> tuple[Skill, ...] | None:
        """None only if there is no plan."""
        if self._opening is None:
            return None
        self._excluded = {n for n, skill in enumerate(self._skills) if skill.id in without}
        lightest = {self._start: 0}
        # Among equal bounds the deepest goes first, and then the first by name.
        queue: list[tuple[int, int, tuple[int, ...], Facts, Landmarks]]
        queue = [(0, 0, (), self._start, self._opening)]
        last: tuple[int, tuple[int, ...]] | None = None
        while queue:
            bound, _, path, facts, marks = heappop(queue)
            if _END in facts:
                return tuple(self._skills[number] for number in path[:-1])
            spent = sum(self._weights[number] for number in path)
            if spent > lightest[facts]:
                continue
            # Tightening the bound is the slow part, and is not needed while all goes as foreseen.
            if last != (bound, path[:-1]):
                if (more := self._landmarks(facts, marks)) is None:
                    continue
                marks = more
                if (tighter := spent + sum(share for _, share in marks)) > bound:
                    heappush(queue, (tighter, -len(path), path, facts, marks))
                    continue
            last = bound, path
            for number in self._worth_trying(facts):
                self._effort.spend(len(facts) + len(marks))
                after, weight = facts | self._actions[number].gives, spent + self._weights[number]
                if weight < lightest.get(after, weight + 1):
                    lightest[after] = weight
                    kept = [mark for mark in marks if number not in mark[0]]
                    least = max(bound, weight + sum(share for _, share in kept))
                    heappush(queue, (least, -len(path) - 1, (*path, number), after, kept))
        return None

    def _allowed(self, number: int, facts: Facts) -> bool:
        return number not in self._excluded and self._actions[number].forbids.isdisjoint(facts)

    def _worth_trying(self, facts: Facts) -> list[int]:
        """The ways to one open need, and whatever taking one of them would shut out."""
        ready, pending, seen = [], list(self._givers[_END]), set(self._givers[_END])
        for number in pending:
            action = self._actions[number]
            if not self._allowed(number, facts):
                continue
            if lacking := next((need for need in action.needs if need not in facts), None):
                others = set(self._givers.get(lacking, ()))
            elif new := action.gives - facts:
                ready.append(number)
                others = {other for fact in new for other in self._forbidders.get(fact, ())}
            else:
                continue
            pending += others - seen
            seen |= others
        return ready

    def _landmarks(self, facts: Facts, inherited: Landmarks) -> Landmarks | None:
        """Their shares add up to a lower bound on the rest of the plan. None at a dead end."""
        marks, weights = list(inherited), list(self._weights)
        for cut, share in marks:
            for number in cut:
                weights[number] -= share
        while True:
            depth, last_need = self._depths(facts, weights)
            if not depth:
                return None if depth is None else marks
            cut = self._cut(facts, weights, last_need)
            share = min(weights[number] for number in cut)
            for number in cut:
                weights[number] -= share
            marks.append((cut, share))

    def _depths(self, facts: Facts, weights: list[int]) -> tuple[int | None, dict[int, str]]:
        """The heaviest chain that the end needs, and each action's hardest need."""
        self._effort.spend(self._size)
        waiting = [len(action.needs) for action in self._actions]
        last_need: dict[int, str] = {}
        depths: dict[str, int] = {}
        queue = sorted((0, fact) for fact in facts)
        while queue:
            depth, fact = heappop(queue)
            if fact in depths:
                continue
            depths[fact] = depth
            for number in self._askers.get(fact, ()):
                waiting[number] -= 1
                if not waiting[number] and self._allowed(number, facts):
                    last_need[number] = fact
                    for given in self._actions[number].gives:
                        if given not in depths:
                            heappush(queue, (depth + weights[number], given))
        return depths.get(_END), last_need

    def _cut(self, facts: Facts, weights: list[int], last_need: dict[int, str]) -> frozenset[int]:
        """The actions that cross from what can be had into what leads to the end for nothing."""
        free, pending = {_END}, [_END]
        for fact in pending:
            for number in self._givers.get(fact, ()):
                if not weights[number] and (need := last_need.get(number)) and need not in free:
                    free.add(need)
                    pending.append(need)
        cut, reached, pending = set(), set(facts), list(facts)
        for fact in pending:
            for number in self._askers.get(fact, ()):
                if last_need.get(number) == fact:
                    gives = self._actions[number].gives
                    if free.isdisjoint(gives):
                        pending += gives - reached
                        reached |= gives
                    else:
                        cut.add(number)
        return frozenset(cut)
