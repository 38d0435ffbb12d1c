"""Choose the lines of each packet.

Every unread line is the `own` line of one packet. Sections go together by topic, not by date, so
that a belief meets the note that changed it and the note that changed it back. The standing beliefs
ride in every packet if they fit. What room is left goes to the lines nearest to the packet's own.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, groupby

from memlens_core.audit.memory import CitedLine, Memory
from memlens_core.audit.noise import is_noise, less_repeats
from memlens_core.audit.request import Excerpt

# How many of the lines nearest to a line are wanted beside it.
_NEAR_A_BELIEF = 20
_NEAR_A_RECORD = 3
_NEAR_FOR_NOISE = 3
# Shares of a packet: the most that standing beliefs take, and what is kept free for near lines.
_STANDING_SHARE = 0.55
_SPARE_WITH_STANDING = 0.12
_SPARE_WITHOUT = 0.45
_BLOCKS_IN_A_PACKET = 8
_MOST_PARTS = 5
"""Of the always-loaded files. Each two make a packet, so more would cost too much."""
# Tokens, since the owner pays: a first audit must not cost more with each year of diary.
_NEAR_PER_OWN, _LEAST_NEAR = 0.6, 4000
_DIARY_PER_BELIEF, _LEAST_DIARY = 3, 30_000

Block = list[CitedLine]


@dataclass(slots=True)
class Bundle:
    excerpt: Excerpt
    own: list[CitedLine] = field(default_factory=list)
    """The lines that count as read once it is answered, those that were left out among them."""


class Packer:
    def __init__(self, memory: Memory, room: int) -> None:
        """`room` is the tokens of memory text that a packet may hold."""
        from memlens_core.audit.nearness import Nearness  # `check` need not load NumPy

        memory.learn_dates()
        self._blank = Excerpt(memory, room)
        self._room = room
        self._all = list(memory)
        self._lines = less_repeats(memory, self._all)
        self._nearness = Nearness(memory, self._lines)
        self._near: dict[CitedLine, list[tuple[CitedLine, float]]] = {}

    def unread(self, read: Collection[str], loaded: Collection[str]) -> list[Bundle]:
        """The packets for all but the lines with these keys."""
        beliefs = [line for line in self._lines if line.is_belief]
        fresh = [line for line in self._lines if line.key not in read]
        if not beliefs or not fresh:
            return []
        standing = [line for line in beliefs if "/" not in line.span.path] or beliefs
        if self._cost(standing) > self._room * _STANDING_SHARE:
            standing = []
        riding = set(standing)
        rest = [line for line in fresh if line not in riding]
        if self._cost([*standing, *rest]) <= self._room:
            shares = [rest]
        else:
            blocks = self._worth_sending(list(self._blocks(rest)), beliefs)
            spare = self._room * (_SPARE_WITH_STANDING if standing else _SPARE_WITHOUT)
            spare = min(spare, self._cost(line for line in beliefs if line not in riding))
            room = self._room - spare - self._cost(standing)
            shares = self._shared_out(self._by_topic(blocks, beliefs), room)
        bundles = [Bundle(self._excerpt([*standing, *share]), share) for share in shares]
        bundles[0].own += [line for line in fresh if line in riding]
        sent = {line for bundle in bundles for line in bundle.own}
        for bundle in bundles:
            self._fill(bundle, riding, sent)
        bundles = [b for b in bundles if b.own and any(x.is_belief for x in b.excerpt.lines)]
        sent = {line for bundle in bundles for line in bundle.own}
        # With the first, or a run that resumes would spend the diary's allowance again.
        for first in bundles[:1]:
            first.own += [x for x in self._all if x.key not in read and x not in sent]
        always = [line for line in beliefs if line.span.path in loaded]
        is_new = any(line.key not in read for line in always)
        return [*self._meetings(always, bundles), *bundles] if is_new else bundles

    def _meetings(self, lines: list[CitedLine], bundles: list[Bundle]) -> list[Bundle]:
        """Further packets, so that any two of these lines stand together in one."""
        parts = [lines]
        if self._cost(lines) > self._room:
            parts = self._shared_out(list(self._blocks(lines)), self._room / 2)
        groups = [a + b for a, b in combinations(parts, 2)] or parts
        held = [set(bundle.excerpt.lines) for bundle in bundles]
        apart = [group for group in groups if not any(own.issuperset(group) for own in held)]
        return [Bundle(self._excerpt(g)) for g in apart] if len(parts) <= _MOST_PARTS else []

    def _excerpt(self, lines: Iterable[CitedLine]) -> Excerpt:
        excerpt = self._blank.another()
        excerpt.extend(lines)
        return excerpt

    def _cost(self, lines: Iterable[CitedLine]) -> int:
        return self._excerpt(lines).tokens

    def _nearest(self, line: CitedLine) -> list[tuple[CitedLine, float]]:
        if line not in self._near:
            count = _NEAR_A_BELIEF if line.is_belief else _NEAR_A_RECORD
            self._near[line] = self._nearness.nearest(line, count)
        return self._near[line]

    def _blocks(self, lines: Iterable[CitedLine]) -> Iterator[Block]:
        """Sections, with the long ones cut."""
        for _, run in groupby(lines, lambda line: (line.section, line.is_belief)):
            block: Block = []
            excerpt = self._excerpt([])
            for line in run:
                if block and excerpt.tokens > self._room / _BLOCKS_IN_A_PACKET:
                    yield block
                    block, excerpt = [], self._excerpt([])
                block.append(line)
                excerpt.extend([line])
            yield block

    def _worth_sending(self, blocks: list[Block], beliefs: list[CitedLine]) -> list[Block]:
        """Chat and pasted code only where a belief is near, and the diary nearest first."""
        called: defaultdict[CitedLine, float] = defaultdict(float)
        for belief in beliefs:
            for rank, (line, score) in enumerate(self._nearest(belief)):
                if rank < _NEAR_FOR_NOISE or not is_noise(line):
                    called[line] = max(called[line], _claim(rank, score))
        trimmed = ([x for x in block if x in called or not is_noise(x)] for block in blocks)
        blocks = [b for b in trimmed if any(line.passage.kind != "heading" for line in b)]
        allowance = max(_LEAST_DIARY, _DIARY_PER_BELIEF * self._cost(beliefs))
        dropped = set()
        diary = [block for block in blocks if not block[0].is_belief]
        for block in sorted(diary, key=lambda block: -max(called[line] for line in block)):
            allowance -= self._cost(block)
            if allowance < 0:
                dropped.add(block[0])
        return [block for block in blocks if block[0] not in dropped]

    def _by_topic(self, blocks: list[Block], beliefs: list[CitedLine]) -> list[Block]:
        """Each section of beliefs, followed by the records that are nearest to it."""
        places: dict[CitedLine | str, int] = {}
        for belief in beliefs:
            places.setdefault(belief.section, len(places))

        def place(block: Block) -> tuple[int, bool]:
            if block[0].is_belief:
                return places[block[0].section], False
            votes: defaultdict[int, float] = defaultdict(float)
            for line in block:
                for belief, score in self._nearest(line):
                    votes[places[belief.section]] += score**2
            return max(votes, key=votes.__getitem__, default=len(places)), True

        return sorted(blocks, key=place)

    def _shared_out(self, blocks: list[Block], room: float) -> list[list[CitedLine]]:
        """In order, into shares of much the same size."""
        total = self._cost(line for block in blocks for line in block)
        even = total / max(1, math.ceil(total / room))
        shares: list[list[CitedLine]] = [[]]
        excerpt = self._excerpt([])
        for block in blocks:
            full = excerpt.tokens + excerpt.price(block) > room
            if shares[-1] and (full or excerpt.tokens > even * 1.15):
                shares.append([])
                excerpt = self._excerpt([])
            shares[-1] += block
            excerpt.extend(block)
        return shares

    def _fill(self, bundle: Bundle, riding: set[CitedLine], sent: set[CitedLine]) -> None:
        wanted = [
            (_claim(rank, score), other)
            for line in bundle.own
            for rank, (other, score) in enumerate(self._nearest(line))
            if not (line in riding and other in sent)  # they meet in the other's packet
            if rank < _NEAR_FOR_NOISE or not is_noise(other)
        ]
        excerpt = bundle.excerpt
        worth = max(_LEAST_NEAR, _NEAR_PER_OWN * self._cost(bundle.own))
        most = min(self._room, excerpt.tokens + worth)
        for _, line in sorted(wanted, key=lambda pair: -pair[0]):
            if excerpt.tokens + excerpt.price([line]) <= most:
                excerpt.extend([line])


def _claim(rank: int, score: float) -> float:
    """Each line's first few neighbours go before any line's many."""
    return score / math.sqrt(1 + rank)
