import os
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlens_core import limits
from memlens_core.index.index import parse
from memlens_core.sources.document import read_document
from memlens_core.text import split_lines


def read(text, path="note.md"):
    return read_document(path, text.encode() if isinstance(text, str) else text)


def faults(document):
    return [(fault.message.code, fault.locations[0].line) for fault in document.faults]


def by_line(document):
    return {passage.span.line: passage for passage in document.passages}


def test_a_passage_inherits_headings_label_parent_header_and_date():
    lines = by_line(
        read(
            "# 家人\n## 小明\n**禁忌：**\n- 海鮮\n  - 蝦子\n\n"
            "| 誰 | 生日 |\n|--|--|\n| 媽媽 | 8/12 |\n",
            "memory/trips/2026-03-02-trip.md",
        )
    )
    assert lines[5].context == ("家人", "小明", "禁忌", "海鮮")
    assert (lines[5].text, lines[5].date) == ("蝦子", "2026-03-02")
    assert lines[9].columns == ("誰", "生日")


def test_prose_is_a_fact_a_line_unless_it_was_wrapped():
    wrapped = "The service reads every uploaded file and then passes its text along to\nthe parser."
    spans = [
        (p.span.line, p.span.end_line) for p in read(f"Ann is in\nBo is out\n{wrapped}").passages
    ]
    assert spans == [(1, 1), (2, 2), (3, 4)]


def test_an_unbalanced_fence_swallows_nothing():
    lines = by_line(read("```sh\nls\n# Diet\n- no beef\n```py\n# comment\n```\n"))
    assert (lines[4].kind, lines[4].context, lines[6].kind) == ("bullet", ("Diet",), "code")


def test_only_real_line_ends_count():
    assert by_line(read("a\u2028b\x0cc\r\nsecond\rthird\nfourth"))[4].text == "fourth"


FRONT = """---
entities:
  - id: entity:小明
    name: 小明
    type: person
    aliases: [Ming]
  - id: entity:牛肉
    name: 牛肉
    type: food
    pref: like  # wrong
    preconditions:
      - NOT state:sold-out
relations:
  - {from: entity:小明, type: leads to, to: entity:牛肉, score: 0.5}
chunks:
  - id: chunk:diet
    entities: [entity:小明, entity:牛肉]
    context: 飲食偏好
    version: 1.20
---
"""


@pytest.mark.parametrize(
    "body",
    [
        '<Chunk id="chunk:diet">\n晚餐的紀錄\n</Chunk>\n',
        "  <chunk ID='chunk:diet'>\n晚餐的紀錄\n  </CHUNK>\n",
        '%% chunk-start id="chunk:diet" %%\n晚餐的紀錄\n%% chunk-end %%\n',
    ],
)
def test_ctxfst_has_a_line_for_every_entity_relation_and_field(body):
    document = read(FRONT + body)
    assert faults(document) == []
    assert [(e.name, e.span.line, e.aliases, e.fields) for e in document.entities] == [
        ("小明", 3, ("Ming",), {}),
        ("牛肉", 7, (), {"pref": "like"}),
    ]
    assert [(r.type, r.target, r.negated, r.span.line) for r in document.relations] == [
        ("REQUIRES", "state:sold-out", True, 12),
        ("LEADS_TO", "entity:牛肉", False, 14),
    ]
    assert (document.chunks[0].text, document.chunks[0].fields) == (
        "晚餐的紀錄",
        {"version": "1.20"},
    )
    lines = by_line(document)
    assert (lines[10].kind, lines[10].context, lines[22].chunk_id) == (
        "field",
        ("牛肉",),
        "chunk:diet",
    )


def test_ctxfst_in_sections():
    document = read(
        "## Entities\n- entity:ship-it | skill | Release the app\n"
        "## States\n- state:tested | Green\n"
        "## Relations\n- entity:ship-it REQUIRES state:tested\n"
        "## Chunks\n### How\n[tags: entity:ship-it]\nTag, then push.\n"
    )
    assert [(e.name, e.type) for e in document.entities] == [
        ("ship it", "skill"),
        ("tested", "state"),
    ]
    assert [(r.type, r.span.line) for r in document.relations] == [("REQUIRES", 6)]
    assert document.chunks[0].targets("entities") == ("entity:ship-it",)
    assert by_line(document)[10].chunk_id == "chunk:how"


def test_a_note_with_a_heading_called_states_is_plain_markdown():
    assert read("## States\n- Ohio\n- Utah\n").format == "markdown"


def test_a_skill_is_an_entity():
    skill = read(
        "---\nname: ship\npostconditions: [state:out]\ncost: low\n---\n", "skills/x/SKILL.md"
    )
    assert (skill.entities[0].id, skill.entities[0].fields["cost"]) == ("ship", "low")
    assert skill.relations[0].target == "state:out"


def test_faults_of_structure_leave_the_rest_readable():
    document = read(FRONT + '<Chunk id="chunk:diet">\n第一段\n<Chunk id="chunk:other">\n第二段\n')
    assert set(faults(document)) == {
        ("read.nested_chunk", 21),
        ("read.unclosed_chunk", 23),
        ("read.undeclared_chunk", 23),
    }
    assert [p.chunk_id for p in document.passages[-2:]] == ["chunk:diet", "chunk:other"]


def test_a_broken_yaml_line_costs_only_itself():
    document = read(FRONT.replace("[Ming]", "[Ming") + '<Chunk id="chunk:diet">x</Chunk>\n')
    assert faults(document) == [("read.bad_yaml", 6)]
    assert len(document.entities) == 2


def test_invalid_front_matter_is_a_warning_and_the_body_is_indexed(cli, write):
    text = "---\nname: style\ndescription: rule: no tabs\n---\nIndent with spaces.\n"
    root = write({"style.md": text})
    (finding,) = cli("check", "-w", root, "--json").json["findings"]
    assert (finding["severity"], finding["locations"][0]["line"]) == ("warning", 3)
    assert cli("search", "spaces", "-w", root, "--json").json["fused_chunks"][0]["line"] == 5
    assert (root / "style.md").read_text("utf-8") == text


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("---\na: " + "[" * 200 + "]" * 200 + "\n---\n", "read.too_deep"),
        (
            "---\na0: &a0 [x, x]\n"
            + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
            + "---\n",
            "read.too_many_aliases",
        ),
        ("x" * (limits.LINE_CHARACTERS + 1) + "\n", "read.long_line"),
    ],
    ids=["nesting", "aliases", "line"],
)
def test_past_a_limit_the_rest_of_the_file_is_read(text, code):
    document = read(text + "- still here\n")
    assert [found for found, _ in faults(document)] == [code]
    assert document.passages[-1].text == "still here"


@pytest.mark.skipif(os.name == "nt", reason="needs pipes and symbolic links")
def test_one_bad_file_hides_no_other(bench_of, write):
    root = write({"huge.md": b"x" * (limits.FILE_BYTES + 1), "photo.md": b"\0\1\2\0\0"})
    os.mkfifo(root / "pipe.md")
    (root / "loop.md").symlink_to("loop.md")
    (root / "again").symlink_to(".")
    (root.parent / "private.md").write_text("outside")
    (root / "out.md").symlink_to(root.parent / "private.md")
    bench = bench_of({"good.md": "- the boiler is new"})
    assert [hit.span.path for hit in bench.search("boiler outside").fused_chunks] == ["good.md"]
    reported = {finding.locations[0].path for finding in bench.check()}
    assert reported == {"huge.md", "photo.md", "pipe.md", "loop.md", "out.md"}


def test_an_agent_workspace_leaves_out_cloned_projects(bench_of):
    accented = unicodedata.normalize("NFD", "memory/旅行/Café.MD")
    wanted = ["Memory.md", accented, "skills/a/SKILL.md", "repo/docs/x.ctxfst.md", "extra/a.txt"]
    others = ["repo/README.md", "skills/a/notes.md", "memory/old/a.md", "repo/.git/y.ctxfst.md"]
    settings = {"memlens.toml": 'include = ["extra/*.txt"]\nexclude = ["memory/old"]'}
    assert bench_of(dict.fromkeys(wanted + others, "x") | settings).index.paths() == sorted(wanted)


def test_any_other_folder_is_all_its_markdown(bench_of):
    files = dict.fromkeys(["a.md", "b/c.md", ".trash/d.md", "b/node_modules/e.md"], "x")
    assert bench_of(files).index.paths() == ["a.md", "b/c.md"]


SCRAPS = st.sampled_from(
    [
        *FRONT.split("\n"),
        *(
            "---",
            "```",
            "# 小明",
            "## Chunks",
            "### a",
            "## Entities",
            "- a:b | c",
            "|a|b|",
            "|-|-|",
        ),
        *(
            '<Chunk id="a">',
            "</Chunk>",
            "<!-- x -->",
            "  - 不吃",
            "a: &x [*x]",
            "<<: 1",
            "? [a]",
            "",
        ),
    ]
)


@given(
    st.one_of(
        st.binary(max_size=300),
        st.lists(SCRAPS | st.text(max_size=20), max_size=30).map(
            lambda lines: ("---\n" + "\n".join(lines)).encode()
        ),
    )
)
def test_any_bytes_can_be_read_and_every_passage_lies_in_the_file(data):
    document = parse("a.ctxfst.md", data)
    count = len(split_lines(document.text))
    assert all(1 <= p.span.line <= p.span.end_line <= count for p in document.passages)
