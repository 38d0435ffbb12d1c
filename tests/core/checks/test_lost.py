import pytest

from memlens_core.model import Span
from repository import commit

THINGS = ["atlases", "brushes", "candles", "drills", "easels", "flasks", "gloves", "hinges"]
LINES = [f"- Shelf {n} holds the {thing}.\n" for n, thing in enumerate(THINGS, 1)]
FACTS = "".join(LINES)
CHINESE = "".join(
    f"- 第{n}層的架子上放著{thing}\n" for n, thing in enumerate("書筆刀碗傘鞋帽燈", 1)
)


def lost(bench):
    bench.refresh()
    return [finding for finding in bench.check(weak=True) if finding.kind == "lost"]


@pytest.mark.parametrize(
    ("before", "after", "count"),
    [(FACTS, LINES[0], 7), (FACTS, None, 8), (CHINESE, CHINESE.split("\n")[0], 7)],
)
def test_one_finding_for_a_rewrite_until_it_is_restored(bench_of, write, before, after, count):
    bench = bench_of({"MEMORY.md": before})
    (bench.root / "MEMORY.md").unlink() if after is None else write({"MEMORY.md": after})
    (finding,) = lost(bench)
    assert (finding.severity, finding.message.params["count"]) == ("warning", count)
    assert finding.locations == (Span.at("MEMORY.md", 1),)
    assert "brushes" not in repr(finding)
    bench.edits.write(bench.history.restoring(finding.message.params["id"]))
    assert lost(bench) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"MEMORY.md": FACTS}, {"MEMORY.md": "".join(LINES[:5])}),
        ({"MEMORY.md": FACTS}, {"MEMORY.md": "", "memory/archive.md": FACTS}),
        ({"MEMORY.md": FACTS, "memory/2026-03-02.md": FACTS}, {"MEMORY.md": ""}),
        (
            {"MEMORY.md": FACTS},
            {"MEMORY.md": FACTS.replace(" holds the", ":").replace("\n- ", " ")},
        ),
        ({"MEMORY.md": FACTS}, {"MEMORY.md": FACTS.replace("Shelf ", "Shelf 1")}),
        ({"MEMORY.md": FACTS.replace("- ", "- [x] ")}, {"MEMORY.md": ""}),
        ({"memory/2026-03-02.md": FACTS}, {"memory/2026-03-02.md": ""}),
        ({"BOOTSTRAP.md": FACTS}, {"BOOTSTRAP.md": ""}),
    ],
    ids=["few", "archived", "in a note", "condensed", "updated", "done", "a record", "first run"],
)
def test_tidying_is_no_loss(bench_of, write, before, after):
    bench = bench_of(before)
    write(after)
    assert lost(bench) == []


def test_the_users_own_edit_is_no_loss_even_when_committed(bench_of, write):
    bench = bench_of({"MEMORY.md": FACTS})
    commit(bench.root, "2020-01-01")
    opened = bench.edits.before_editor(bench.files.open("MEMORY.md"))
    write({"MEMORY.md": LINES[0]})
    bench.refresh()  # the workbench keeps watching while the editor is open
    bench.edits.after_editor(opened)
    assert lost(bench) == []
    commit(bench.root)
    assert lost(bench) == []


def test_an_old_loss_is_a_hint(bench_of, write):
    commit(write({"MEMORY.md": FACTS}), "2020-01-01")
    commit(write({"MEMORY.md": LINES[0]}), "2020-02-01")
    assert [finding.severity for finding in lost(bench_of({}))] == ["hint"]


def test_an_old_commit_that_has_just_arrived_is_one_warning(bench_of, write):
    commit(write({"MEMORY.md": FACTS}), "2020-01-01")
    bench = bench_of({})
    commit(write({"MEMORY.md": LINES[0]}), "2020-02-01")
    (finding,) = lost(bench)
    assert finding.severity == "warning" and len(bench.history.dropped(finding)) == 7


def test_old_commits_are_compared_only_when_hints_are_asked_for(bench_of, write):
    commit(write({"MEMORY.md": FACTS}), "2020-01-01")
    commit(write({"MEMORY.md": LINES[0]}), "2020-02-01")
    bench = bench_of({})
    assert bench.check() == []
    revisions = bench._parts.timeline.past().revisions
    assert len(revisions) == 2 and not any("news" in vars(revision) for revision in revisions)
    assert len(bench.history.dropped(*lost(bench))) == 7


def test_a_dismissal_outlasts_the_commit_of_the_same_rewrite(bench_of, write):
    commit(write({"MEMORY.md": FACTS}), "2020-01-01")
    bench = bench_of({})
    write({"MEMORY.md": ""})
    (seen,) = lost(bench)
    commit(bench.root)
    (committed,) = lost(bench)
    assert seen.id == committed.id and seen.message != committed.message
