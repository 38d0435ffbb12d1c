"""No edit, move or restore changes what another line stands under."""

import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memlens_core import MemlensError
from memlens_core.edits.anchor import Anchor
from memlens_core.edits.moving import moving
from memlens_core.edits.splice import Edit
from memlens_core.edits.staging import propose
from memlens_core.settings import Settings
from memlens_core.sources.document import read_document
from memlens_core.sources.workspace import Workspace

RULES = "## Allowed\n- read mail\n\n## Never\n- send money\n- delete files\n"
SHAPES = (
    *("# {}", "## {}", "##阿{}", "### {}", "{}\n===", "**{}:**", "{}：", "- {}", "- {}", "  - {}"),
    *("    - {}", "1. {}", "• {}", "{}.", "", "", "---", "| {} | b |\n|---|---|", "| {} | c |"),
    "```\n# {}\n```",
)


def contexts(data):
    """As search and the prompt see them. Every line of these files reads differently."""
    return {p.text: (p.context, p.columns) for p in read_document("a.md", data or b"").passages}


def files(name):
    shapes = st.lists(st.sampled_from(SHAPES), min_size=1, max_size=10)
    return shapes.map(
        lambda own: "".join(s.format(f"{name}{n}") + "\n" for n, s in enumerate(own)).encode()
    )


def ranges(draw, path, data):
    first = draw(st.integers(1, data.count(b"\n")))
    return Anchor(path, first, draw(st.integers(first, min(first + 3, data.count(b"\n")))), data)


def accepted(edits, contents):
    """The files after the change, or None if it would be refused."""
    try:
        change = propose(edits(), contents.get, utf8=False)
    except MemlensError:
        return None
    return None if change.warnings else contents | {f.path: f.after for f in change.files}


@settings(max_examples=400)
@given(files("a"), st.data())
def test_no_line_outside_an_edit_changes_its_headings_label_or_parents(data, drawn):
    span = ranges(drawn.draw, "a.md", data)
    action = drawn.draw(st.sampled_from(["delete", "insert_after", "replace"]))
    edit = Edit(span, action, drawn.draw(st.sampled_from(SHAPES)).format("new"))
    after = accepted(lambda: [edit], {"a.md": data})
    was, now = contexts(data), contexts(after and after["a.md"])
    for text in was.keys() & now.keys():
        titles = [*now[text][0], *now[text][1]]
        follows_the_edit = action != "delete" and any("new" in title for title in titles)
        reworded = [t for t in (*was[text][0], *was[text][1][:1]) if t not in titles]
        if action == "replace" and reworded and all(t in span.source for t in reworded):
            assert follows_the_edit or set(now[text][0]) <= set(was[text][0])
        else:
            assert follows_the_edit or was[text] == now[text], text


@settings(max_examples=400)
@given(files("a"), files("b"), st.data())
def test_a_move_keeps_every_line_under_what_it_was(tmp_path, source, target, drawn):
    span, workspace = ranges(drawn.draw, "a.md", source), Workspace(tmp_path, Settings())
    contents = {"a.md": source, "b.md": target}
    after = accepted(lambda: moving(span, Anchor("b.md", 1, 1, target), workspace, None), contents)
    was = contexts(source) | contexts(target)
    now = [pair for data in (after or contents).values() for pair in contexts(data).items()]
    assert was.keys() == dict(now).keys()
    for text, (context, columns) in now:
        titled = text not in contexts(target) and context[:1] and context[0] in target.decode()
        assert (context[bool(titled) :], columns) == was[text], text


@pytest.mark.parametrize(
    ("source", "place", "target", "left", "arrived"),
    [
        (RULES, "4-5", "", RULES.replace("- send money\n", ""), "## Never\n- send money\n"),
        ("- Al\n- Bob\n  - no nuts\n", "2", "", "- Al\n", "- Bob\n  - no nuts\n"),
        ("##阿嬤\n- 吃素\n", "2", "## 明\n- 肉\n", "##阿嬤\n", "## 明\n- 肉\n\n##阿嬤\n- 吃素\n"),
        ("- 吃素\n- 早起\n", "1", "# 明\n- 肉\n", "- 早起\n", "- 吃素\n\n# 明\n- 肉\n"),
        ("## A\n- x\n", "2", "## A\nB:\n- y\n", "## A\n", "## A\nB:\n- y\n\n## A\n- x\n"),
        ("- x\n", "1", "---\na: b\n---\n## B\n", "", "---\na: b\n---\n\n- x\n\n## B\n"),
        (
            "- [a](docs/a.md#top), ![b](<b c.png>), `[c](c.md)`, [d](https://example.com/d.md)\n",
            "1",
            "",
            "",
            "- [a](../docs/a.md#top), ![b](<../b c.png>), `[c](c.md)`, [d](https://example.com/d.md)\n",
        ),
        (
            "- 小明喜歡牛肉和青菜\n- 早\udce4起\n",
            "2",
            "",
            "- 小明喜歡牛肉和青菜\n",
            "- 早\udce4起\n",
        ),
    ],
)
def test_where_moved_lines_land(cli, write, source, place, target, left, arrived):
    texts = {"MEMORY.md": source, "memory/b.md": target}
    root = write({name: text.encode(errors="surrogateescape") for name, text in texts.items()})
    assert cli("fix", f"MEMORY.md:{place}", "--move-to", "memory/b.md", "-w", root).code == 0
    now = [(root / name).read_text("utf-8", "surrogateescape") for name in texts]
    assert now == [left, arrived]


@pytest.mark.parametrize(
    ("text", "args", "said"),
    [
        (RULES, ["MEMORY.md:4", "--delete"], "under “Never”"),
        (RULES, ["MEMORY.md:4", "--with", "never mind"], "under “Never”"),
        ("- Al\n- Bob\n  - no nuts\n", ["MEMORY.md:2", "--delete"], "under “- Bob”"),
        ("Never:\n- pay\n\n---\n- read\n", ["MEMORY.md:4", "--delete"], "under “Never:”"),
        ("---\na: b\n---\n- x\n", ["MEMORY.md:2", "--move-to", "memory/b.md"], "front matter"),
    ],
)
def test_what_would_hand_lines_to_another_is_refused(cli, write, text, args, said):
    root = write({"MEMORY.md": text})
    refused = cli("fix", *args, "-w", root)
    assert (refused.code, (root / "MEMORY.md").read_text()) == (2, text)
    assert said in refused.err


@pytest.mark.parametrize(
    ("text", "line", "now"),
    [
        ("- Bob\n  - no nuts\n- Al\n", 1, "- Bob\n  - no nuts\n- Cy\n- Al\n"),
        ("---\na: b\n---\n- Al\n", 0, "---\na: b\n---\n- Cy\n- Al\n"),
    ],
)
def test_a_new_line_takes_no_lines_from_another(cli, write, text, line, now):
    root = write({"MEMORY.md": text})
    cli("fix", f"MEMORY.md:{line}", "--insert-after", "- Cy", "-w", root)
    assert (root / "MEMORY.md").read_text() == now


@pytest.fixture
def changed(cli, write):
    """Let memlens see one version and then another, and give the change."""

    def changed(before, after):
        root = write({"MEMORY.md": before})
        cli("index", "-w", root)
        write({"MEMORY.md": after})
        return next(iter(cli("history", "-w", root, "--json").json["changes"]), None)

    return changed


@pytest.mark.parametrize(
    ("after", "moved"),
    [
        ("## Allowed\n- read mail\n- send money\n\n## Never\n- delete files\n", ["- send money"]),
        (RULES.replace("## Never\n", ""), ["- send money", "- delete files"]),
    ],
)
def test_a_line_under_another_heading_is_a_change_that_can_be_restored(
    changed, cli, write, after, moved
):
    change, root = changed(RULES, after), write({})
    assert [move["to"]["text"] for move in change["moved"]] == moved
    assert "(Never → Allowed)" in cli("history", "-w", root).out
    assert cli("restore", change["id"], "-w", root).code == 0
    assert contexts((root / "MEMORY.md").read_bytes()) == contexts(RULES.encode())


def test_a_reworded_heading_moves_no_line_and_comes_back_over_its_own(changed, cli, write):
    change, root = changed(RULES, RULES.replace("Never", "Avoid")), write({})
    assert change["moved"] == []
    cli("restore", change["id"], "-w", root)
    assert contexts((root / "MEMORY.md").read_bytes())["send money"][0] == ("Never",)


def test_a_line_that_the_agent_regrouped_is_news_until_it_is_taken_back(bench_of, write):
    bench = bench_of({"MEMORY.md": RULES})
    write({"MEMORY.md": "## Allowed\n- read mail\n- send money\n\n## Never\n- delete files\n"})
    bench.refresh()
    (news,) = bench.history.news()
    assert (news.kind, news.line.text) == ("moved", "- send money")
    bench.edits.write(bench.history.taking_back(news))
    bench.refresh()
    assert ((bench.root / "MEMORY.md").read_text(), bench.history.news()) == (RULES, [])


def test_a_restore_keeps_stray_bytes_and_valid_front_matter(changed, cli, write):
    before = "---\ntype: a\n---\n- 小明喜歡牛肉和青菜\n".encode() + b"- tea \xe4\n"
    change, root = changed(before, "---\ntype: b\n---\n- 小明喜歡牛肉和青菜\n"), write({})
    assert "twice" in cli("restore", change["id"], "-w", root).err
    assert cli("restore", change["id"], "MEMORY.md:5", "-w", root).code == 0
    assert (root / "MEMORY.md").read_bytes() == before.replace(b": a", b": b")


@pytest.mark.skipif(os.name == "nt", reason="no file modes")
def test_private_lines_stay_private_when_moved_or_restored(cli, write):
    root = write({"MEMORY.md": "- tea\n- figs\n", "USER.md": "- Bo\n"})
    (root / "MEMORY.md").chmod(0o600)
    cli("fix", "MEMORY.md:2", "--move-to", "memory/food.md", "-w", root)
    (root / "MEMORY.md").unlink()
    cli("restore", cli("history", "-w", root, "--json").json["changes"][0]["id"], "-w", root)
    modes = [(root / name).stat().st_mode & 0o777 for name in ("MEMORY.md", "memory/food.md")]
    assert modes == [0o600, 0o600]
