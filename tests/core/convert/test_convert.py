"""Drafts from Markdown, reading GraphML, and how every conversion writes."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from memlens_core import MemlensError
from memlens_core.convert import draft_passages
from memlens_core.convert.lightrag.store import CHUNKS, GRAPH
from memlens_core.convert.pages import Block, Page
from memlens_core.convert.render import render
from memlens_core.index.index import parse
from memlens_core.sources.document import read_document
from memlens_core.sources.schema import typed
from memlens_core.workbench.convert import markdown_to_ctxfst
from open_workbench import OpenWorkbench

NOTES = "# 家人\n\n## 飲食\n\n- 小明喜歡牛肉。\n- 小華對花生過敏。\n\n## 阿嬤\n\n- 住在台南\n"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def tree(folder):
    return {str(p.relative_to(folder)): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def read(file):
    return read_document(file.name, file.read_bytes())


def front(file):
    return yaml.safe_load(file.read_text("utf-8").split("\n---\n")[0])


def triples(file):
    document = read(file)
    names = {entity.id: entity.name for entity in document.entities}
    return {(names[r.source], r.type, names[r.target]) for r in document.relations}


def kinds(result):
    return {loss["kind"] for loss in result.json["losses"]}


def assert_sound(folder):
    """Each file follows the schema and is complete by itself, and `check` agrees."""
    for file in folder.rglob("*.md"):
        declared = front(file)
        ids = {entity["id"] for entity in declared.get("entities", [])}
        for entity in declared.get("entities", []):
            assert re.fullmatch("entity:[a-z0-9-]+", entity["id"])
            assert typed(entity["type"]) == {"type": entity["type"]}
        for chunk in declared["chunks"]:
            assert re.fullmatch("[a-z0-9-]+:[a-z0-9-]+", chunk["id"])
            assert isinstance(chunk["context"], str)
            assert isinstance(chunk.get("version", 1), int)
            assert set(chunk.get("entities", [])) <= ids
    bench = OpenWorkbench(folder, semantic="off")
    bench.refresh()
    assert [f for f in bench.check() if f.kind in ("dangling", "invalid")] == []


def test_a_draft_keeps_the_text_and_marks_what_is_inferred(write, out):
    (file,), losses = markdown_to_ctxfst(write({"MEMORY.md": NOTES}), out)
    document = read(file)
    assert "\n\n".join(chunk.text for chunk in document.chunks) + "\n" == NOTES
    assert [chunk.fields["source"] for chunk in document.chunks] == ["MEMORY.md:1", "MEMORY.md:8"]
    assert {("小明", "LIKES", "牛肉"), ("阿嬤", "LIVES_IN", "台南")} <= triples(file)
    assert all(item.fields["inferred"] is True for item in document.entities + document.relations)
    assert {"convert.entities_inferred", "convert.relations_inferred"} <= {m.code for m in losses}


def test_a_chinese_name_has_the_same_id_in_any_draft(write, out):
    source = write({"a.md": NOTES, "b.md": "- 志強喜歡鮭魚。\n- 小明不吃香菜。\n"})
    drafts = (markdown_to_ctxfst(source / name, out).written[0] for name in ("a.md", "b.md"))
    first, second = ({e.name: e.id for e in read(file).entities} for file in drafts)
    assert first["小明"] == second["小明"] != second["志強"]


def test_a_drafted_workspace_is_sound_and_plans_as_before(sample, out, cli):
    before = tree(sample)
    assert cli("convert", "markdown-to-ctxfst", sample, "--out", out).code == 0
    assert tree(sample) == before
    assert_sound(out)
    liked = front(out / "MEMORY.ctxfst.md")["relations"][0]
    assert (liked["source"], liked["target"]) == ("entity:xiao-ming", "entity:beef")
    plan = cli("plan", "--goal", "state:dinner-served", "-w", sample, "--json").json["plan"]
    drafted = cli("plan", "--goal", "entity:dinner-served", "-w", out, "--json").json["plan"]
    assert [step.removeprefix("entity:") for step in drafted] == plan


def test_faulty_and_unusual_sources_give_a_sound_draft(write, out, cli):
    source = write(
        {
            "tags.ctxfst.md": "---\nentities:\n"
            "  - {id: 'entity:牛肉', type: food, pref: like, preconditions: ['NOT state:gone'],\n"
            "     related_skills: [nowhere]}\nchunks:\n"
            "  - {id: Intro, version: 1.2, dependencies: ['a:none'],\n"
            "     entities: ['entity:小明']}\n---\n"
            "Outside any chunk.\n<Chunk id='Intro'>\nInside.\n</Chunk>\n",
            "sections.md": "## Entities\n- entity:ci | tool | Builds\n"
            "## States\n- state:ok | Green\n"
            "## Relations\n- entity:ci LEADS_TO state:ok\n"
            "## Chunks\n### Why\n[tags: entity:ci]\nSo.\n",
            "Same.md": "---\nentities: [a, b]\n---\n- 大寫\n".encode("utf-16"),
            "same.markdown": "# 飲食習慣\n\n- 小明喜歡牛肉，不吃青菜。\n".encode("big5"),
            "picture.md": b"\x89PNG\0\0\1\2\xff\xfe\0\0",
            "empty.md": "",
        }
    )
    done = cli("convert", "markdown-to-ctxfst", source, "--out", out, "--json")
    assert {"fault", "undeclared", "unlinked", "ids_replaced", "types_replaced"} <= kinds(done)
    assert_sound(out)
    beef = front(out / "tags.ctxfst.md")["entities"][0]
    assert (beef["original_id"], beef["original_type"]) == ("entity:牛肉", "food")
    assert (beef["pref"], beef["preconditions"]) == ("like", ["NOT entity:gone"])
    assert [c.text for c in read(out / "tags.ctxfst.md").chunks] == [
        "Outside any chunk.",
        "Inside.",
    ]
    assert ("ci", "LEADS_TO", "ok") in triples(out / "sections.ctxfst.md")
    assert front(out / "Same.ctxfst.md")["original_entities"] == ["a", "b"]
    assert "不吃青菜" in (out / "same-2.ctxfst.md").read_text("utf-8")


def test_a_linked_file_keeps_its_name(write, out):
    source = write({"index.md": "See [pets](pets.md).\n", "pets.md": "- A cat\n"})
    written, losses = markdown_to_ctxfst(source, out)
    assert [file.name for file in written] == ["index.ctxfst.md", "pets.md"]
    assert "convert.names_kept" in {loss.code for loss in losses}
    assert_sound(out)


def test_a_relation_that_a_later_note_reverses_is_marked(write, out):
    source = write({"2026-01-05.md": "- 小明喜歡牛肉。\n", "2026-02-05.md": "- 小明不吃牛肉。\n"})
    old, new = (front(file)["relations"][0] for file in markdown_to_ctxfst(source, out).written)
    assert (old["relation"], old.get("status")) == ("LIKES", "superseded")
    assert (new["relation"], new.get("status")) == ("AVOIDS", None)


def test_a_long_section_is_cut_between_its_bullets(write, out):
    text = "# Log\n" + "".join(f"- Entry {n} was made\n  - and checked\n" for n in range(200))
    chunks = read(markdown_to_ctxfst(write({"log.md": text}), out).written[0]).chunks
    assert len(chunks) > 2
    assert all(chunk.text.endswith("checked") for chunk in chunks)
    assert "\n".join(chunk.text for chunk in chunks) + "\n" == text


@pytest.mark.parametrize("one_file", [False, True])
def test_a_query_drafts_only_what_it_finds(write, out, cli, one_file):
    source = write({"notes.md": NOTES}) / ("notes.md" if one_file else "")
    args = "convert", "markdown-to-ctxfst", source, "--out", out, "--query"
    assert "finds no passage" in cli(*args, "zzzz").err
    assert cli(*args, "花生").code == 0
    (chunk,) = read(out / "notes.ctxfst.md").chunks
    assert (chunk.text, chunk.fields["source"]) == ("- 小華對花生過敏。", "notes.md:6")
    assert "牛肉" not in (out / "notes.ctxfst.md").read_text("utf-8")
    assert_sound(out)


def test_drafted_passages_mean_what_they_meant_in_place(bench_of, out):
    more = (
        "\n| 誰 | 活動 |\n|---|---|\n| 小明 | 游泳 |\n\n<!-- status: superseded -->\n- 住在高雄\n"
    )
    bench = bench_of({"notes.md": NOTES + more + "\n```\n# not a heading\n```\n"})
    chosen = [
        p for p in bench.index.document("notes.md").passages if p.span.line in (6, 10, 14, 17, 20)
    ]
    (file,), _ = draft_passages(bench.index, chosen, out)
    drafted = parse(file.name, file.read_bytes()).passages

    def meanings(passages):
        return {(p.kind, p.text, p.context, p.columns, p.subject, p.superseded) for p in passages}

    assert len(chosen) == 5
    assert meanings(chosen) <= meanings(drafted)
    with pytest.raises(MemlensError, match="inside_source"):
        draft_passages(bench.index, chosen, bench.root / "draft")
    (bench.root / "notes.md").write_text("- changed\n")
    bench.refresh()
    with pytest.raises(MemlensError, match="stale"):
        draft_passages(bench.index, chosen, out, force=True)


PIECES = [
    "<Chunk id='a:1'>",
    '<chunk id="a:0">',
    "</Chunk>",
    "<\\/Chunk>",
    "<\\\\chunk ",
    "\\",
    "`",
]
PIECES += ['%% chunk-start id="a:1" %%', "%% chunk-end %%", "%%\\ chunk-end%%", "%", "```", "```py"]
PIECES += [
    "~~~",
    "---",
    "...",
    "chunks:",
    "<SEP>",
    "\n",
    "\n",
    "\n",
    " ",
    "小明",
    "\u202e",
    "\x85",
    "#",
]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), min_size=1, max_size=3)
)
def test_any_text_reads_back_exactly(texts):
    blocks = [Block(text, {"id": f"a:{n}", "note": text}) for n, text in enumerate(texts)]
    document = read_document("a.md", render(Page("a.md", body=blocks)).encode())
    assert document.faults == ()
    assert [(chunk.text, chunk.fields["note"]) for chunk in document.chunks] == [
        (t, t) for t in texts
    ]


def test_nothing_is_replaced_without_force(write, out, cli):
    source = write({"a.md": "- one\n", "b.md": "- two\n"})
    out.mkdir()
    (out / "b.ctxfst.md").write_text("mine")
    (out / "other.txt").write_text("mine too")
    before = tree(out)
    refused = cli("convert", "markdown-to-ctxfst", source, "--out", out)
    assert (refused.code, tree(out)) == (2, before)
    assert "--force" in refused.err
    assert cli("convert", "markdown-to-ctxfst", source, "--out", out, "--force").code == 0
    assert tree(out).keys() == {"a.ctxfst.md", "b.ctxfst.md", "other.txt"}
    assert read(out / "b.ctxfst.md").chunks[0].text == "- two"


def test_a_failure_half_way_puts_everything_back(write, out, cli):
    source = write({"a.md": "- one\n", "new/b.md": "- two\n", "z/c.md": "- three\n"})
    out.mkdir()
    (out / "a.ctxfst.md").write_text("mine")
    (out / "z").write_text("a file where a folder must go")
    before = tree(out)
    failed = cli("convert", "markdown-to-ctxfst", source, "--out", out, "--force")
    assert (failed.code, tree(out)) == (2, before)
    assert "nothing was written" in failed.err


def test_even_force_never_writes_in_the_source(write, out, cli):
    source = write({"a.ctxfst.md": "- one\n"})
    out.symlink_to(source)
    before = tree(source)
    for given_source, target in (
        (source, source / "draft"),
        (source, out),
        (out / "a.ctxfst.md", out),
    ):
        refused = cli("convert", "markdown-to-ctxfst", given_source, "--out", target, "--force")
        assert (refused.code, tree(source)) == (2, before)


def graphml(body, head=""):
    keys = "".join(
        f'<key id="k{name}" attr.name="{name}"/>' for name in ("keywords", "description")
    )
    return f"{head}<graphml>{keys}<graph>{body}</graph></graphml>"


def edge(source, target, keywords, description=""):
    data = f'<data key="kkeywords">{keywords}</data><data key="kdescription">{description}</data>'
    return f'<edge source="{source}" target="{target}">{data}</edge>'


def test_keywords_map_to_relations_and_the_user_can_override(write, out, cli):
    edges = [
        edge("Car", "Wheel", "contains", "A car has a wheel."),
        edge("Go", "Google", "Part-Of,leads_to", "Google made Go."),
        edge("Rain", "Flood", "causes"),
        edge("雨", "傘", "导致，天氣"),
        edge("C", "C++", "history"),
    ]
    source = write({GRAPH: graphml("".join(edges))})
    rules = "--map", "causes=evidence", "--map", "導致=LEADS_TO"
    done = cli("convert", "lightrag-to-ctxfst", source / GRAPH, "--out", out, *rules, "--json")
    assert triples(Path(done.json["written"][0])) == {
        ("Wheel", "REQUIRES", "Car"),
        ("Google", "REQUIRES", "Go"),
        ("Google", "LEADS_TO", "Go"),
        ("Rain", "EVIDENCE", "Flood"),
        ("雨", "LEADS_TO", "傘"),
        ("C", "SIMILAR", "C++"),
    }
    assert {"directions_guessed", "keywords_unmapped"} <= kinds(done)
    assert_sound(out)
    assert cli("convert", "lightrag-to-ctxfst", source, "--out", out, "--map", "x").code == 2


def test_guessed_directions_form_no_cycle(write, out, cli):
    ring = "".join(edge(a, b, "requires") for a, b in ("AB", "BC", "CA", "DD"))
    assert (
        cli("convert", "lightrag-to-ctxfst", write({GRAPH: graphml(ring)}), "--out", out).code == 0
    )
    required = {a + b for a, kind, b in triples(out / "lightrag.ctxfst.md") if kind == "REQUIRES"}
    assert required == {"AB", "BC", "AC"}
    assert_sound(out)


def test_missing_chunks_and_altered_text_are_reported(write, out, cli):
    node = '<node id="A"><data key="source_id">one&lt;SEP&gt;lost&lt;SEP&gt;UNKNOWN</data></node>'
    chunks = {"one": {"content": "a\r\nb\ud800", "file_path": "../../up.txt"}}
    source = write({GRAPH: graphml(node), CHUNKS: json.dumps(chunks)})
    done = cli("convert", "lightrag-to-ctxfst", source, "--out", out, "--json")
    assert {"chunks_missing", "text_altered"} <= kinds(done)
    assert read(out / "up.ctxfst.md").chunks[0].targets("entities") == ("entity:a",)


@pytest.mark.parametrize("language", ["en", "zh_Hant"])
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (GRAPH, "<graphml><graph>", "line 1"),
        (GRAPH, "<html/>", "<graph>"),
        (GRAPH, graphml('<edge source="A"/>'), "target"),
        (GRAPH, graphml('<node id="&x;"/>', '<!DOCTYPE g [<!ENTITY x "boom">]>'), "DOCTYPE"),
        (CHUNKS, '{"a": ', "line 1"),
        (CHUNKS, "[]", "JSON"),
        (CHUNKS, '{"chunk-7": {"content": 7}}', "chunk-7"),
        (CHUNKS, b"\xff\xfe", "utf-8"),
    ],
)
def test_a_malformed_store_is_refused(write, out, cli, monkeypatch, language, name, content, cause):
    monkeypatch.setenv("MEMLENS_LANG", language)
    source = write({GRAPH: graphml('<node id="A"/>'), name: content})
    refused = cli("convert", "lightrag-to-ctxfst", source, "--out", out)
    assert (refused.code, refused.err.count("\n"), out.exists()) == (2, 1, False)
    assert name in refused.err
    assert cause in refused.err


@pytest.mark.parametrize("way", ["markdown-to-ctxfst", "ctxfst-to-lightrag", "lightrag-to-ctxfst"])
def test_a_missing_or_empty_source_is_refused(write, out, cli, way):
    for source in write({}), out / "nowhere":
        refused = cli("convert", way, source, "--out", out)
        assert (refused.code, out.exists()) == (2, False)
        assert str(source) in refused.err


def test_converting_does_not_import_lightrag():
    code = "import sys, memlens.cli.convert; sys.exit('lightrag' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
