from memlens.tui.panes.flags import Flags
from memlens.tui.panes.story import story_row


def test_a_long_story_opens_at_its_first_beliefs_and_latest_records(bench_of):
    things = ["olives", "figs", "dates", "plums", "pears", "limes", "kale"]
    notes = {
        f"memory/2026-01-0{day}.md": f"- Nadia bought {x}.\n" for day, x in enumerate(things, 1)
    }
    bench = bench_of({"MEMORY.md": "".join(f"- Nadia likes {x}.\n" for x in things), **notes})
    (lines,) = story_row(bench.recall.story(bench.graph.called("Nadia")), Flags())
    beliefs, records = lines.children
    assert (beliefs.opened, records.opened) == (True, True)
    assert [len(row.children) for row in beliefs.children] == [0, 0, 0, 0, 3]
    assert [len(row.children) for row in records.children] == [3, 0, 0, 0, 0]
    assert not (beliefs.children[-1].opened or records.children[0].opened)
    assert records.children[-1].wording.plain == "01-07 Nadia bought kale."
