"""An edit reaches the text that was shown, whatever the agent has written since, or is refused."""

import datetime
import random
from collections import Counter
from dataclasses import replace

import pytest

from memlens_core import MemlensError
from memlens_core.values import Anchor, Edit, Span

PEOPLE = ("Bob", "Alice", "小明", "Priya", "Ken")
FACTS = ("- Likes beef.", "- Likes tea.", "- Does not like beef.", "- Likes chess.")
BOB = "- Bob is allergic to peanuts.\n- Bob likes beef.\n"


def delete(bench, span):
    return bench.edits.write(bench.edits.propose([Edit(span, "delete")]))


def test_a_bare_line_number_makes_no_edit(bench_of):
    bench = bench_of({"a.md": BOB})
    bare = bench.search("beef").fused_chunks[0].span
    for attempt in bench.edits.replacing, bench.edits.adding, lambda span: delete(bench, span):
        with pytest.raises(MemlensError, match="unseen"):
            attempt(bare)


def test_a_look_anchors_every_span_and_changes_nothing_else(bench_of):
    bench = bench_of({"a.md": BOB})
    pack, prompt = bench.look(lambda: (bench.search("beef"), bench.prompt("beef")))
    assert (pack, prompt) == (bench.search("beef"), bench.prompt("beef"))
    spans = [hit.span for hit in pack.fused_chunks] + [line.span for line in prompt.lines]
    assert {Anchor.of(span).seen for span in spans if span} == {BOB.encode()}
    assert sorted([spans[0], Span.at("a.md", 9), Span.at("a.md", 0)])[1] is spans[0]


def test_a_look_that_the_agent_interrupts_is_taken_again(bench_of, write):
    bench, writes = bench_of({"a.md": BOB}), ["- New.\n" + BOB]

    def read():
        span = bench.search("beef").fused_chunks[0].span
        if writes:
            write({"a.md": writes.pop()})
            bench.refresh()
        return span

    assert bench.look(read).source == "- Bob likes beef."


@pytest.mark.parametrize(
    ("before", "lines", "later", "undone"),
    [
        ("## Bob\n- a\n- b\n", (3, 3), "\n## Alice\n- c\n", "## Bob\n- a\n- b\n\n## Alice\n- c\n"),
        ("## Bob\n- a\n## Ken\n- b\n", (3, 4), "- c\n", "## Bob\n- a\n- c\n## Ken\n- b\n"),
        ("- Bob\n  - a\n  - b\n", (3, 3), "- Ken\n  - c\n", "- Bob\n  - a\n  - b\n- Ken\n  - c\n"),
    ],
)
def test_undo_after_an_append_keeps_each_line_with_its_owner(
    bench_of, before, lines, later, undone
):
    bench = bench_of({"a.md": before})
    file = bench.root / "a.md"
    delete(bench, bench.files.open("a.md").to(*lines))
    file.write_bytes(file.read_bytes() + later.encode())
    bench.edits.undo()
    assert file.read_text() == undone


@pytest.mark.parametrize(
    ("lines", "meanwhile", "after"),
    [
        ((4, 4), "## Bob\n- a\n## Ken Wu\n- b\n- c\n", "## Bob\n- a\n## Ken Wu\n- c\n"),
        ((4, 4), "## Bob\n- a\n## Alice\n- b\n", None),
        ((4, 4), "## Bob\n- a\n- b\n", None),
        ((3, 4), "## Bob\n- a\n## Ken W\n- b\n- c\n", None),
    ],
    ids=["retitled", "another name", "heading gone", "theirs would be Bob's"],
)
def test_a_rebase_gives_no_line_to_someone_else(bench_of, write, lines, meanwhile, after):
    bench = bench_of({"a.md": "## Bob\n- a\n## Ken W\n- b\n"})
    span = bench.files.open("a.md").to(*lines)
    write({"a.md": meanwhile})
    if after:
        delete(bench, span)
    else:
        with pytest.raises(MemlensError, match="changed"):
            delete(bench, span)
    assert (bench.root / "a.md").read_text() == (after or meanwhile)


def test_the_only_line_of_a_section_is_not_mistaken_for_its_twin(bench_of, write):
    bench = bench_of({"a.md": "## Bob\n- a\n- b\n## Ken\n- b\n"})
    span = bench.files.open("a.md").to(5)
    write({"a.md": "## Bob\n- a\n- b\n- b\n"})
    with pytest.raises(MemlensError, match="changed"):
        delete(bench, span)


def owned(lines):
    """Each line with the heading that it stands under."""
    heading = ""
    for line in lines:
        heading = line if line.startswith("#") else heading
        yield heading, line


class Trial:
    """A user who looks and edits, and an agent that writes in between."""

    def __init__(self, bench, seed):
        self.bench, self.dice = bench, random.Random(seed)
        self.file = bench.root / "MEMORY.md"
        self.in_sight, self.undoable, self.outcomes = [], [], Counter()
        self.save([line for name in PEOPLE[:3] for line in self.section(name)])

    def section(self, name):
        return [f"## {name}", *self.dice.sample(FACTS, 2), ""]

    def lines(self):
        return self.file.read_text("utf-8").splitlines()

    def save(self, lines):
        self.file.write_bytes("".join(f"{line}\n" for line in lines).encode())

    def facts(self):
        files = (file.read_text("utf-8").splitlines() for file in self.bench.root.rglob("*.md"))
        return Counter(pair for lines in files for pair in owned(lines) if pair[1][:1] == "-")

    def agent_writes(self):
        lines, dice = self.lines(), self.dice
        at, fact = dice.randint(0, len(lines)), dice.choice(FACTS)
        head, tail, section = lines[:at], lines[at:], self.section(dice.choice(PEOPLE))
        inserted, removed, changed = [*head, fact, *tail], head + tail[1:], [*head, fact, *tail[1:]]
        grown = [*lines, fact], lines + section, head + section + tail
        self.save(dice.choice([inserted, removed, changed, tail + head, *grown]))
        if dice.random() < 0.5:
            self.bench.refresh()

    def user_looks(self):
        bench = self.bench
        bench.refresh()
        ways = (
            lambda: [hit.span for hit in bench.search("likes").fused_chunks],
            lambda: [suspect.hit.span for suspect in bench.recall.locate("Bob likes tea")],
            lambda: [span for finding in bench.check(weak=True) for span in finding.locations],
            lambda: [line.span for line in bench.prompt("beef").lines if line.span],
        )
        self.see(bench.look(self.dice.choice(ways)))

    def see(self, spans):
        own = (Anchor.of(span) for span in spans if span.path == "MEMORY.md")
        self.in_sight = [s for s in own if s.source[:1] == "-" and s.line == s.end_line]

    def user_edits(self):
        if not self.in_sight:
            return
        edits, span = self.bench.edits, self.dice.choice(self.in_sight)
        heading, old = list(owned(span.file_lines()))[span.line - 1]
        new = f"- Rides bus {self.dice.randrange(1000)}."
        marked = edits.replacing(span).superseded(datetime.date(2026, 3, 1))
        action, wanted, gone, come = self.dice.choice(
            [
                ("replace", [replace(edits.replacing(span), text=new).edit], [old], [new]),
                ("add", [replace(edits.adding(span), text=new).edit], [], [new]),
                ("delete", [Edit(span, "delete")], [old], []),
                ("supersede", [marked.edit], [old], [marked.text]),
                *[("move", edits.moving(span, "memory/old.md"), [old], [old])] * bool(heading),
            ]
        )
        gone, come = (Counter((heading, line) for line in side) for side in (gone, come))
        stale = span.seen != self.file.read_bytes()

        def work():
            change = edits.propose(wanted)
            if self.dice.random() < 0.3:  # while the diff is on the screen
                self.agent_writes()
            self.before = self.facts()
            replay = self.bench.replays.apply(change, "")
            if replay.copies:
                self.see(copy.span for copy in replay.copies)

        if self.attempt(work, gone, come):
            self.undoable.append((come, gone))
            self.outcomes[action] += stale

    def user_undoes(self):
        if self.undoable and self.attempt(self.bench.edits.undo, *self.undoable[-1]):
            self.undoable.pop()
            self.outcomes["undo"] += 1

    def attempt(self, work, gone, come):
        self.before = self.facts()
        try:
            work()
        except MemlensError as error:
            assert error.message.code in ("edit.changed", "edit.undo_blocked", "edit.no_change")
            assert self.facts() == self.before
            self.outcomes["refused"] += 1
            return False
        assert gone <= self.before and self.facts() == self.before - gone + come
        return True


def test_outside_writes_between_every_step_of_every_edit(bench_of):
    bench, outcomes = bench_of({"MEMORY.md": ""}), Counter()
    for seed in range(25):
        (bench.root / "memory/old.md").unlink(missing_ok=True)
        trial = Trial(bench, seed)
        trial.user_looks()
        steps = trial.agent_writes, trial.user_looks, trial.user_edits, trial.user_undoes
        for step in trial.dice.choices(steps, (4, 1, 4, 2), k=16):
            step()
        outcomes += trial.outcomes
    assert set(outcomes) == {"replace", "add", "delete", "supersede", "move", "undo", "refused"}
