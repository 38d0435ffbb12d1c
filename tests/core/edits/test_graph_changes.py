"""A change to the graph is written in its file's own spelling, and touches no other line."""

import pytest

from memlens_core import MemlensError

SECTIONS = """\
# Baking

## Entities
- entity:bake | skill | Bake the loaf
- entity:oven | tool

## States
- state:dough-risen | It has doubled

## Relations
- entity:bake REQUIRES state:dough-risen

## Chunks
### Heat
[tags: entity:oven, entity:bake]
Let the oven get hot.
"""
BLOCK = """\
---
entities:
  - id: entity:bake  # the last step
    name: Bake  # short
    type: skill
    preconditions:
      - entity:risen
  - id: entity:risen
    name: Risen
    type: state
  - id: entity:oven
    name: Oven
    type: tool
relations:
  - from: entity:bake
    type: EVIDENCE
    to: entity:oven
chunks:
  - id: bread:heat
    entities: [entity:bake, entity:oven]
---
<Chunk id="bread:heat">
Let it get hot.
</Chunk>
"""
INLINE = """\
---
entities:
- {id: entity:bake, name: Bake, type: skill, preconditions: [entity:risen, "NOT entity:burnt"]}
- {id: entity:risen, name: Risen, type: state}
- {id: entity:burnt, name: Burnt, type: state}
---
"""
FILE = "bread.ctxfst.md"


@pytest.fixture
def change(bench_of):
    """Apply a change by name, and give the lines that went and those that came."""

    def change(files, make):
        bench = change.bench = bench_of(files if isinstance(files, dict) else {FILE: files})
        proposal = bench.graph_edits.propose(lambda own: make(own, bench.graph), "bake")
        replay = bench.replays.apply(bench.proposals.change(proposal), "", proposal=proposal)
        assert replay.outcome == "words_gone"
        assert not [f for f in bench.check() if f.severity == "error"]
        hunks = replay.change.hunks
        return [x for h in hunks for x in h.old], [x for h in hunks for x in h.new]

    return change


def edge(graph, kind):
    return next(r for r in graph.declared_relations() if r.type == kind)


def test_a_workflow_grows_from_nothing(change):
    change({}, lambda c, _: c.relate("出完稿", "REQUIRES", "草稿已確認", FILE))
    change({}, lambda c, _: c.relate("出完稿", "leads to", "final sent", FILE))
    assert (change.bench.root / FILE).read_text() == (
        "## Entities\n- entity:出完稿 | skill\n\n"
        "## States\n- state:草稿已確認\n- state:final-sent\n\n"
        "## Relations\n- entity:出完稿 REQUIRES state:草稿已確認\n"
        "- entity:出完稿 LEADS_TO state:final-sent\n"
    )


@pytest.mark.parametrize(
    ("text", "kind", "to", "gone", "come"),
    [
        (SECTIONS, "用到", "Oven", [], ["- entity:bake 用到 entity:oven"]),
        (
            BLOCK,
            "REQUIRES",
            "烤箱熱了",
            [],
            [
                "      - entity:kao-xiang-re-le",
                "  - id: entity:kao-xiang-re-le",
                "    name: 烤箱熱了",
                "    type: state",
            ],
        ),
        (BLOCK, "LEADS_TO", "risen", [], ["    postconditions: [entity:risen]"]),
        (
            BLOCK,
            "SIMILAR",
            "oven",
            [],
            ["  - source: entity:bake", "    relation: SIMILAR", "    target: entity:oven"],
        ),
        (
            INLINE,
            "LEADS_TO",
            "yes, done",
            [INLINE.split("\n")[2]],
            [
                INLINE.split("\n")[2][:-1] + ", postconditions: [entity:yes-done]}",
                "- {id: entity:yes-done, name: 'yes, done', type: state}",
            ],
        ),
    ],
)
def test_a_relation_is_added_by_name(change, text, kind, to, gone, come):
    assert change(text, lambda c, _: c.relate("bake", kind, to, FILE)) == (gone, come)


def test_a_skill_file_gets_a_condition(change):
    files = {
        "skills/bake/SKILL.md": "---\nname: bake\npreconditions: [state:a]\n---\n",
        FILE: BLOCK,
    }
    made = change(files, lambda c, _: c.relate("bake", "LEADS_TO", "risen", "skills/bake/SKILL.md"))
    assert made == ([], ["postconditions: [entity:risen]"])


@pytest.mark.parametrize(
    ("text", "kind", "gone", "come"),
    [
        (SECTIONS, "REQUIRES", ["- entity:bake REQUIRES state:dough-risen"], []),
        (BLOCK, "REQUIRES", ["      - entity:risen"], []),
        (BLOCK, "EVIDENCE", BLOCK.split("\n")[14:17], []),
        (
            INLINE,
            "REQUIRES",
            [INLINE.split("\n")[2]],
            [INLINE.split("\n")[2].replace("entity:risen, ", "")],
        ),
    ],
)
def test_a_relation_is_removed(change, text, kind, gone, come):
    assert change(text, lambda c, g: c.remove(edge(g, kind))) == (gone, come)


@pytest.mark.parametrize(
    ("text", "kind"), [(SECTIONS, "REQUIRES"), (BLOCK, "REQUIRES"), (BLOCK, "EVIDENCE")]
)
def test_a_relation_is_flipped(change, bench_of, text, kind):
    was = edge(bench_of({FILE: text}).graph, kind)
    change(text, lambda c, g: c.flip(edge(g, kind)))
    (now,) = (r for r in change.bench.graph.declared_relations() if r.type == kind)
    assert (now.source, now.target) == (was.target, was.source)


def test_a_rename_keeps_the_id_unless_the_id_is_the_name(change):
    made = change(BLOCK, lambda c, g: c.rename(g.called("bake"), "No"))
    assert made == (["    name: Bake  # short"], ["    name: 'No'  # short"])
    other = "## Relations\n- entity:oven SIMILAR entity:bake\n"
    files = {FILE: SECTIONS, "more.ctxfst.md": other}
    _, come = change(files, lambda c, g: c.rename(g.called("oven"), "big stove"))
    assert come == [
        "- entity:big-stove | tool",
        "[tags: entity:big-stove, entity:bake]",
        "- entity:big-stove SIMILAR entity:bake",
    ]


def test_a_name_that_nothing_declares_is_reworded_in_beliefs_only(bench_of):
    files = {"MEMORY.md": "- Odile is Marta's sister.\n", "memory/2026-01-02.md": "- Saw Odile\n"}
    bench = bench_of(files)
    make = lambda own: own.rename(bench.graph.called("Odile"), "Odette")  # noqa: E731
    assert [e.new for e in bench.graph_edits.propose(make, "").ticked] == [
        "- Odette is Marta's sister."
    ]


def test_a_type_is_set(change):
    assert change(BLOCK, lambda c, g: c.retype(g.called("oven"), "device")) == (
        ["    type: tool"],
        ["    type: device"],
    )
    change(SECTIONS, lambda c, g: c.retype(g.called("dough risen"), "goal"))
    risen = change.bench.graph.called("dough risen")
    assert (risen.type, risen.description) == ("goal", "It has doubled")


def test_a_merge_moves_relations_and_tags_and_keeps_the_name(change):
    change(BLOCK, lambda c, g: c.merge(g.called("bake"), g.called("oven")))
    graph = change.bench.graph
    assert graph.called("Bake").id == "entity:oven"
    edges = [(r.source, r.type, r.target) for r in graph.declared_relations()]
    assert edges == [("entity:oven", "REQUIRES", "entity:risen")]
    assert "entity:bake" not in (change.bench.root / FILE).read_text()


def test_two_names_in_sentences_are_merged_without_touching_them(change):
    files = {"MEMORY.md": "- 建宏是淑芬的先生。\n- Ken is Odile's brother.\n"}
    gone, _ = change(files, lambda c, g: c.merge(g.called("Ken"), g.called("建宏"), FILE))
    graph = change.bench.graph
    kinds = {r.type for r in graph.relations(graph.called("Ken"))}
    assert (gone, graph.called("Ken").name, kinds) == ([], "建宏", {"partner", "sibling"})


@pytest.mark.parametrize("text", [SECTIONS, BLOCK])
def test_a_dropped_entity_leaves_nothing_dangling(change, text):
    change(text, lambda c, g: c.drop(g.called("oven")))
    assert "entity:oven" not in (change.bench.root / FILE).read_text()
    assert change.bench.graph.called("bake")


def test_what_cannot_be_done_cleanly_is_refused(change):
    edges = "{from: a:a, type: X, to: a:b}, {from: a:b, type: Y, to: a:a}"
    text = f"---\nentities: [{{id: a:a}}, {{id: a:b}}]\nrelations: [{edges}]\n---\n"
    for make, code in (
        (lambda c, g: c.remove(edge(g, "X")), "graph_by_hand"),
        (lambda c, g: c.flip(edge(g, "X")), "graph_by_hand"),
        (lambda c, g: c.rename(g.called("a:a"), "b"), "name_taken"),
        (lambda c, _: c.relate("a:a", "X", "a:b", FILE), "no_change"),
        (lambda c, _: c.relate("a:a", "X", "???", FILE), "no_name"),
        (lambda c, _: c.relate("a:a", "X", "c", "../out.ctxfst.md"), "not_memory"),
    ):
        with pytest.raises(MemlensError, match=code):
            change(text, make)
    assert (change.bench.root / FILE).read_text() == text
