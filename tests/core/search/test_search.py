import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlens_core import MemlensError, limits
from memlens_core.model import Span
from memlens_core.text import count_tokens, marks
from open_workbench import OpenWorkbench

NOTES = """# Notes
- 週末帶貓去動物醫院打疫苗
- 昨晚 Docker 容器在重啟時發生錯誤
- Warranty case ZX-4471 is open
- The café reopened, and the children ate there
- 瓦斯費已經繳了
"""
CHANNELS = ("keyword", "fuzzy", "vector", "entity", "graph", "fused")
WORKFLOW = """---
entities:
  - {id: entity:deploy, name: 部署, type: skill, aliases: [ship it], preconditions: [state:tested]}
  - {id: state:tested, name: Tested, type: state}
  - {id: entity:canary, name: Canary, type: concept}
  - {id: entity:far, name: Faraway, type: concept}
relations:
  - {source: entity:canary, relation: SIMILAR, target: entity:deploy}
  - {source: entity:far, relation: SIMILAR, target: entity:canary}
chunks:
  - {id: c:low, entities: [entity:deploy], priority: low}
  - {id: c:critical, entities: [entity:deploy], priority: critical}
  - {id: c:tests, entities: [state:tested]}
---
<Chunk id="c:low">
Friday afternoons are best avoided.
</Chunk>
<Chunk id="c:critical">
Take a database snapshot first.
</Chunk>
<Chunk id="c:tests">
The suite takes nine minutes.
</Chunk>
"""


def texts(hits):
    return [hit.passage.text for hit in hits]


@pytest.mark.parametrize(
    ("query", "line"),
    [
        ("疫苗", 2),
        ("貓", 2),
        ("动物医院", 2),
        ("貓什麼時候要去打疫苗？", 2),
        ("ＤＯＣＫＥＲ", 3),
        ("ZX-4471", 4),
        ("warranties", 4),
        ("cafe", 5),
        ("child eating", 5),
    ],
)
def test_keywords_match_across_script_width_accent_and_inflection(bench_of, query, line):
    assert bench_of({"a.md": NOTES}).search(query).keyword_chunks[0].span.line == line


def test_mixed_scripts_mark_each_term(bench_of):
    pack = bench_of({"a.md": NOTES}).search("Docker重啟錯誤")
    text = pack.fused_chunks[0].passage.text
    assert [text[a:b] for a, b in marks(text, pack.terms)] == ["Docker", "重啟", "錯誤"]


def test_typos_are_found_by_the_fuzzy_channel(bench_of):
    pack = bench_of({"a.md": NOTES, "w.md": WORKFLOW}).search("warenty Canery")
    assert "Warranty case ZX-4471 is open" in texts(pack.fuzzy_chunks)
    assert [match.entity.name for match in pack.similar_entities] == ["Canary"]


@pytest.mark.parametrize("query", ["volcano tuba", "qwertyuiop", "火山低音號", "", "？！"])
def test_nonsense_matches_nothing_and_stays_out_of_the_prompt(model, bench_of, query):
    bench = bench_of({"a.md": NOTES})
    assert bench.search("ZX-4471").fused_chunks[0].span.line == 4
    assert bench.search(query).semantic
    assert (bench.search(query).fused_chunks, bench.prompt(query).rendered) == ((), "")


def test_any_text_is_a_legal_query(bench_of):
    bench = bench_of({"a.md": NOTES, "w.md": WORKFLOW})
    syntax = st.sampled_from(['"', "*", " NEAR(", " OR ", "own:", "'; --", "\0", "\udc80", "貓"])

    @given(st.lists(syntax | st.text(max_size=8), max_size=8).map("".join))
    def check(query):
        assert 4 in [hit.span.line for hit in bench.search(query + " warranty").keyword_chunks]

    check()
    with pytest.raises(MemlensError, match="too_long"):
        bench.search("x" * (limits.QUERY_CHARACTERS + 1))


def test_entities_match_inside_chinese_and_expand_one_weighted_hop(bench_of):
    bench = bench_of({"w.md": WORKFLOW})
    pack = bench.search("我想要部署到正式環境")
    assert [(m.entity.id, m.score) for m in pack.matched_entities] == [("entity:deploy", 1)]
    expanded = [(m.entity.id, m.score) for m in pack.expanded_entities]
    assert expanded == [("state:tested", 0.95), ("entity:canary", 0.6)]
    assert "The suite takes nine minutes." in texts(pack.graph_chunks)
    assert bench.search("can we Ship-It?").matched_entities[0].score == 0.9


def test_identical_lines_collapse_but_two_subjects_are_two_facts(bench_of):
    notes = {
        f"memory/2026-04-{d:02}.md": "- Backup check: nothing to report\n" for d in range(1, 31)
    }
    standing = "- Backup target: the attic NAS\n## 雅婷\n- 不吃辣\n## 柏翰\n- 不吃辣\n"
    bench = bench_of(notes | {"MEMORY.md": standing})
    assert sorted(len(hit.copies) for hit in bench.search("backup").fused_chunks) == [0, 29]
    assert texts(bench.search("不吃辣").fused_chunks).count("不吃辣") == 2


def test_a_change_of_the_same_size_with_the_mtime_restored_is_seen(bench_of, monkeypatch):
    monkeypatch.setattr("memlens_core.index.index._CLOCK_GRAIN_NS", 0)
    bench = bench_of({"a.md": "Locker: B12\n"})
    file = bench.root / "a.md"
    was = file.stat()
    while file.stat().st_ctime_ns == was.st_ctime_ns:
        file.write_text("Locker: C47\n")
        os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert bench.refresh().changed == 1
    assert texts(bench.search("locker").fused_chunks) == ["Locker: C47"]


def test_a_deleted_line_is_gone_from_every_channel(model, bench_of, write):
    bench = bench_of({"a.md": "- 小明喜歡牛肉\n- 小明喜歡游泳\n"})
    assert "小明喜歡牛肉" in texts(bench.search("小明喜歡牛肉").vector_chunks)
    write({"a.md": "- 小明喜歡游泳\n"})
    bench.refresh()
    pack = bench.search("小明喜歡牛肉")
    assert {t for name in CHANNELS for t in texts(getattr(pack, f"{name}_chunks"))} == {
        "小明喜歡游泳"
    }
    assert "牛肉" not in bench.prompt("小明喜歡牛肉").rendered


LINES = st.sampled_from([*NOTES.split("\n"), "## 小明", "- 小明喜歡牛肉", "- 不吃辣", WORKFLOW])
STEPS = st.tuples(
    st.sampled_from(["a.md", "b.md", "c/d.md"]), st.none() | st.lists(LINES, max_size=5)
)


def test_incremental_indexing_equals_a_rebuild(bench_of, write, monkeypatch, tmp_path_factory):
    bench = bench_of({})

    @given(st.lists(STEPS, min_size=1, max_size=3))
    def check(steps):
        for path, lines in steps:
            write({path: "\n".join(lines or ())})
            if lines is None:
                (bench.root / path).unlink()
            bench.refresh()
        monkeypatch.setenv("MEMLENS_HOME", str(tmp_path_factory.mktemp("home")))
        fresh = OpenWorkbench(bench.root)
        fresh.refresh()
        for query in "小明不吃牛肉", "部署 docker", "warenty":
            assert bench.search(query) == fresh.search(query)
        # A fresh home has no history, so it cannot know what was lost.
        assert [f for f in bench.check(weak=True) if f.kind != "lost"] == fresh.check(weak=True)

    check()


def test_the_budget_drops_the_lowest_priority_first(bench_of):
    bench = bench_of({"w.md": WORKFLOW})
    whole = bench.prompt("部署")
    assert [s.priority for s in whole.sections] == sorted(s.priority for s in whole.sections)[::-1]
    assert whole.rendered.index("snapshot") < whole.rendered.index("Friday")
    assert all(line.span for line in whole.lines)
    for budget in range(0, whole.estimated, 7):
        cut = bench.prompt("部署", budget=budget)
        assert count_tokens(cut.rendered) <= cut.estimated <= budget
        kept = [line for section in (*cut.sections, *cut.dropped) for line in section.lines]
        assert kept == list(whole.lines)


def test_a_chinese_character_costs_about_a_token():
    assert 6 <= count_tokens("小明喜歡牛肉") <= 9
    assert count_tokens("likes red meat") == 4


@pytest.mark.parametrize(
    ("query", "line", "budget", "in_prompt", "verdict"),
    [
        ("疫苗", 2, None, True, "why.verdict_kept"),
        ("疫苗", 2, 1, False, "why.verdict_dropped"),
        ("疫苗", 4, None, False, "why.verdict_unfound"),
        ("疫苗", 7, None, False, "why.verdict_skipped"),
    ],
)
def test_why(bench_of, query, line, budget, in_prompt, verdict):
    story = bench_of({"a.md": NOTES + "\n"}).recall.why(query, Span.at("a.md", line), budget=budget)
    assert (story.in_prompt, story.verdict.code) == (in_prompt, verdict)
    ranks = {stage.name: stage.rank for stage in story.stages if stage.rank}
    assert ranks.get("keyword") == ranks.get("fused") == (1 if line == 2 else None)


@pytest.mark.parametrize(
    ("line", "query"),
    [
        ("默认模型: acme/alpha-1", "預設"),
        ("伺服器在書房", "服务器"),
        ("内存是 16 GB", "記憶體多大？"),
        ("搭計程車去機場", "出租车"),
        ("The chart is drawn by `TideGraph`", "tide graph"),
    ],
)
def test_another_name_for_a_thing_finds_it_and_is_marked(bench_of, line, query):
    pack = bench_of({"MEMORY.md": f"- 貓叫麻糬\n- {line}\n"}).search(query)
    assert [hit.span.line for hit in pack.keyword_chunks] == [2]
    assert marks(line, pack.terms)
