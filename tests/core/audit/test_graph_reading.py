"""What a model reads of the graph is verified, used, and lasts as long as its line."""

import json
import sqlite3
from contextlib import closing

import pytest

from fake_openai import FakeOpenAI
from memlens_core import MemlensError
from memlens_core.edits.splice import Edit
from memlens_core.model import Span
from memlens_core.workbench.convert import markdown_to_ctxfst
from open_workbench import OpenWorkbench

FILES = {
    "MEMORY.md": "# 家裡\n- 晨報每天靠小黑這台機器\n- 小黑（又稱黑盒子）放在書房\n"
    "- 密碼：hunter22\n",
    "memory/2026-05-01.md": "- 書房換了燈\n",
}


def named(name, line, **more):
    return {"name": name, "type": "device", "path": "MEMORY.md", "line": line, **more}


def related(first, kind, second, line, quote):
    place = {"path": "MEMORY.md", "line": line, "quote": quote}
    return {"from": first, "relation": kind, "to": second} | place


ENTITIES = [named("晨報", 2, type="project"), named("小黑", 3, aliases=["黑盒子", "Box"], weight=3)]
RUNS = related("晨報", "runs on", "小黑", 2, "靠小黑")


def answer(bench, entities=ENTITIES, relations=(RUNS,)):
    [packet] = bench.audit.with_graph().packets
    reply = json.dumps({"entities": entities, "relations": relations})
    return bench.audit.accept(packet, reply, "m")


def edges(bench):
    bench.refresh()
    relations, ends = bench.graph.around(bench.graph.prominent())
    return [(ends[r.source].name, r.type, ends[r.target].name, str(r.span)) for r in relations]


@pytest.fixture
def bench(bench_of):
    answer(bench := bench_of(FILES))
    return bench


def test_it_feeds_retrieval_expansion_and_the_prompt(bench):
    first = bench.graph.prominent()[0]
    assert (first.name, first.type, first.aliases) == ("小黑", "device", ("黑盒子",))
    pack = bench.search("黑盒子")
    assert [m.entity.name for m in (*pack.matched_entities, *pack.expanded_entities)] == [
        "小黑",
        "晨報",
    ]
    prompt = bench.prompt("黑盒子").rendered
    assert "- 小黑 (device, read by a model)" in prompt
    assert "- 晨報 runs_on 小黑 (read by a model)" in prompt


@pytest.mark.parametrize(
    ("entities", "relations"),
    [
        ([named("Zeppelin", 2)], []),
        ([named("••••••", 4)], []),
        ([named("晨報", 2, path="USER.md"), "晨報", {"name": 3}], [None]),
        ([], [related("晨報", "uses", "小黑", 2, "uses 小黑")]),
        ([], [related("晨報", "uses", "Zeppelin", 2, "靠小黑")]),
        ([], [related("晨報", "uses", "小黑", 4, "密碼")]),
        ([], [related("小黑", "is", "黑盒子", 3, "又稱黑盒子")]),
    ],
)
def test_what_the_line_does_not_hold_is_dropped(bench_of, entities, relations):
    bench = bench_of(FILES)
    step = answer(bench, ENTITIES + entities, relations)
    assert (step.mapped, step.rejected, edges(bench)) == (2, len(entities) + len(relations), [])


def test_a_reply_with_nothing_true_leaves_its_lines_unread(bench_of):
    bench = bench_of(FILES)
    with pytest.raises(MemlensError, match="unfounded"):
        answer(bench, [named("Zeppelin", 2)], [])
    [packet] = bench.audit.with_graph().packets
    assert "書房換了燈" in packet.text and "hunter22" not in packet.text


def test_it_follows_its_line_and_lapses_with_it(bench, write):
    assert not bench.audit.with_graph().packets
    write({"MEMORY.md": FILES["MEMORY.md"].replace("- 晨報", "- 花要澆水\n- 晨報")})
    assert edges(bench) == [("晨報", "runs_on", "小黑", "MEMORY.md:3")]
    [packet] = bench.audit.with_graph().packets
    assert [line.span.line for line in packet.own] == [2] and '"小黑"' in packet.text
    change = bench.propose([Edit(Span.at("MEMORY.md", 3), "replace", "- 晨報停了")])
    replay = bench.replays.apply(change, "黑盒子")
    assert ["runs_on" in side.prompt.whole for side in (replay.before, replay.after)] == [
        True,
        False,
    ]
    bench.edits.undo()
    assert len(edges(bench)) == 1


def test_a_relation_outlives_the_line_that_named_its_end(bench, write):
    write({"MEMORY.md": "# 家裡\n- 晨報每天靠小黑這台機器\n"})
    assert edges(bench) == [("晨報", "runs_on", "小黑", "MEMORY.md:2")]


def test_it_outlives_the_index_and_not_a_purge(bench):
    bench.index.db.discard()
    bench = OpenWorkbench(bench.root)
    assert len(edges(bench)) == 1
    bench.edits.purge()
    assert not edges(bench) and bench.audit.with_graph().packets


def test_a_draft_maps_it_to_ctxfsts_own_relations(bench_of, tmp_path):
    bench = bench_of(FILES)
    answer(bench, relations=[RUNS, related("書房", "contains", "小黑", 3, "放在書房")])
    markdown_to_ctxfst(bench.root, tmp_path / "draft")
    draft = OpenWorkbench(tmp_path / "draft")
    draft.refresh()
    names = {key: entity.name for key, entity in draft.graph.declared().items()}
    assert [
        (names[r.source], r.type, names[r.target], r.fields["keywords"])
        for r in draft.graph.declared_relations()
    ] == [("晨報", "SIMILAR", "小黑", ["runs on"]), ("小黑", "REQUIRES", "書房", ["contains"])]
    assert draft.graph.called("黑盒子").name == "小黑"


def test_the_command_asks_first_and_sends_each_line_once(cli, write, configure):
    root = write(FILES)
    with FakeOpenAI() as server:
        server.reply = json.dumps({"entities": ENTITIES, "relations": [RUNS]})
        configure(server.config("chat"))
        assert cli("graph", "--read", "-w", root).code == 2
        assert len(cli("graph", "--read", "--packets", "--json", "-w", root).json["packets"]) == 1
        assert not server.requests
        for _ in range(2):
            (edge,) = cli("graph", "--read", "--yes", "--json", "-w", root).json["relations"]
        assert len(server.requests) == 1
    assert edge == {"from": "晨報", "relation": "runs_on", "to": "小黑", "source": "model"} | {
        "path": "MEMORY.md",
        "line": 2,
        "end_line": 2,
    }
    assert "MEMORY.md:2: 晨報 runs on 小黑 (read by a model)" in cli("graph", "-w", root).out
    cli("audit", "--forget", "-w", root)
    assert cli("graph", "--json", "-w", root).json["relations"] == []


def test_a_person_whom_the_model_calls_by_another_name_is_still_one(bench_of):
    bench = bench_of({"USER.md": "- Name: 阿德 (林俊德)\n- 太太：陳美玲\n"})
    place = {"path": "USER.md", "line": 1, "type": "person"}
    answer(bench, [named("林俊德", 1, aliases=["阿德"]) | place], [])
    assert edges(bench) == [("林俊德", "partner", "陳美玲", "USER.md:2")]


def test_a_file_that_was_indexed_while_the_store_was_locked_catches_up(bench, write):
    write({"MEMORY.md": FILES["MEMORY.md"] + "- 花要澆水\n"})
    with closing(sqlite3.connect(bench.store.path, isolation_level=None)) as rival:
        rival.execute("BEGIN EXCLUSIVE")
        assert not edges(bench)
    assert len(edges(bench)) == 1
