import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlens_core.history.lines import FileVersions, compare
from memlens_core.history.restoring import insertions
from memlens_core.sources.outline import outline

PEOPLE = "# Notes\n\n## Bo\n\n- chess\n- no peanuts\n\n## Al\n\n- go\n- tea\n"
TABLE = "## Ports\n\n| what | port |\n|---|---|\n| relay | 80 |\n| nas | 81 |\n\nend\n"
CODE = "## Run\n\n```sh\n# start\n\nrelay up\n```\n\n```sh\nnas up\n```\n"


def restored(old, current, *texts):
    """With the lines that hold these texts put back, or else all that are gone."""
    gone = compare([FileVersions("a.md", old.encode(), current.encode())]).removed
    was, lines = old.splitlines(), current.splitlines()
    numbers = [was.index(text) + 1 for text in texts] or [line.line for line in gone]
    for gap, new in sorted(insertions(was, numbers, lines).items(), reverse=True):
        lines[gap:gap] = new
    return "".join(f"{line}\n" for line in lines)


@pytest.mark.parametrize(
    ("old", "cut"),
    [
        (PEOPLE, "- chess\n"),
        (PEOPLE, "- no peanuts\n"),
        (PEOPLE, "- chess\n- no peanuts\n\n"),
        (PEOPLE, "## Bo\n\n- chess\n- no peanuts\n\n"),
        (PEOPLE, "\n## Al\n\n- go\n- tea\n"),
        (PEOPLE, "# Notes\n\n"),
        (PEOPLE, PEOPLE),
        (TABLE, "| relay | 80 |\n"),
        (TABLE, "| what | port |\n|---|---|\n| relay | 80 |\n| nas | 81 |\n\n"),
        (CODE, "```sh\n# start\n\nrelay up\n```\n\n"),
        (CODE, "\nrelay up\n"),
        ("---\nname: a\ntype: b\n---\n- tea\n", "type: b\n"),
        ("---\nname: a\n---\n- tea\n", "---\nname: a\n---\n"),
        ("Bo\n--\n- chess\n\nAl\n--\n- go\n", "Bo\n--\n- chess\n\n"),
    ],
)
def test_what_was_cut_goes_back_as_it_was(old, cut):
    assert restored(old, old.replace(cut, "", 1)) == old


@pytest.mark.parametrize(
    ("old", "current", "line", "expected"),
    [
        (PEOPLE, "## Al\n- go\n## Bo\n- cars\n", "- tea", "## Al\n- go\n- tea\n## Bo\n- cars\n"),
        (PEOPLE, "# Mine\n## Al\n- go\n", "- chess", "# Mine\n\n## Bo\n\n- chess\n\n## Al\n- go\n"),
        (
            "## Bo\n- tea\n",
            "- loose\n## Al\n- tea\n",
            "- tea",
            "- loose\n## Bo\n- tea\n## Al\n- tea\n",
        ),
        ("# Bo\n- tea\n", "# Al\n- go\n", "- tea", "# Bo\n- tea\n# Al\n- go\n"),
        ("**Bo:**\n- tea\n", "**Al:**\n- go\n", "- tea", "**Al:**\n- go\n**Bo:**\n- tea\n"),
        ("- Bo\n  - tea\n  - go\n", "- Al\n  - go\n", "  - tea", "- Bo\n  - tea\n- Al\n  - go\n"),
        ("- a long\n  line\n- b\n", "- c\n", "- a long", "- a long\n  line\n- c\n"),
        (
            TABLE,
            "## Ports\n",
            "| nas | 81 |",
            "## Ports\n\n| what | port |\n|---|---|\n| nas | 81 |\n",
        ),
        ("|a|\n|-|\n|b|\n\nend\n", "|a|\n|-|\n|c|\n", "|b|", "|a|\n|-|\n|b|\n|c|\n"),
        (CODE, "## Run\n", "relay up", "## Run\n\n```sh\n\nrelay up\n```\n"),
        (
            "## Bo\n### Food\n- tea\n",
            "## Al\n### Food\n- figs\n",
            "- tea",
            "## Bo\n### Food\n- tea\n## Al\n### Food\n- figs\n",
        ),
    ],
)
def test_a_line_comes_back_under_what_it_stood_under(old, current, line, expected):
    assert restored(old, current, line) == expected


@st.composite
def versions(draw):
    """Two files whose sections, in any order, each hold some of the same facts."""

    def some(items):
        return draw(st.lists(st.sampled_from(items), unique=True))

    def section(heading):
        facts = [f"- fact {n}" for n in some(range(4))]
        return [heading, *[""] * draw(st.integers(0, 1)), *facts]

    def file():
        lines = section("# Title") if draw(st.booleans()) else []
        for person in some(["## Bo", "## Al", "## Cy"]):
            lines += section(person)
            for topic in some(["### Food", "### Work"]):
                lines += section(topic)
        return lines

    return file(), file()


@given(versions(), st.randoms(use_true_random=False))
def test_no_line_old_or_new_ever_changes_its_section(files, random):
    old, current = files
    wanted = [node for node in outline(old, chapters=False).values() if random.random() < 0.5]
    lines = list(current)
    found = insertions(old, [node.index + 1 for node in wanted], current)
    for gap, new in sorted(found.items(), reverse=True):
        lines[gap:gap] = new
    expected = {node.identity for node in outline(current, chapters=False).values()}
    expected |= {above.identity for node in wanted for above in node.lineage()}
    now = outline(lines, chapters=False).values()
    assert sorted(node.identity for node in now) == sorted(expected)


@pytest.fixture
def dropped(cli, write):
    """Let memlens see one version and then another, and give the id of the change."""

    def dropped(before, after):
        root = write({"MEMORY.md": before, "USER.md": "- Bo\n"})
        cli("index", "-w", root)
        (root / "MEMORY.md").unlink() if after is None else write({"MEMORY.md": after})
        return cli("history", "-w", root, "--json").json["changes"][0]["id"]

    return dropped


def test_restoring_is_an_edit_that_can_be_undone_and_is_not_made_twice(dropped, cli, write):
    change, root = dropped(PEOPLE, "## Al\n- figs\n"), write({})
    assert "+- tea" in cli("restore", change, "MEMORY.md:11", "--dry-run", "-w", root).out
    assert (root / "MEMORY.md").read_text() == "## Al\n- figs\n"
    assert "+- tea" in cli("restore", change, "MEMORY.md:11", "-w", root, "--json").json["diff"]
    assert "back already" in cli("restore", change, "MEMORY.md:11", "-w", root).err
    cli("restore", change, "-w", root)
    assert (root / "MEMORY.md").read_text() == PEOPLE + "- figs\n"
    cli("undo", "-w", root), cli("undo", "-w", root)
    assert (root / "MEMORY.md").read_text() == "## Al\n- figs\n"


@pytest.mark.parametrize("after", [None, "", "# 記憶\r\n- 媽媽對花生過敏，不可以吃。\r\n"])
def test_encoding_and_line_ends_are_kept(dropped, cli, write, after):
    before = "# 記憶\r\n- 小明喜歡牛肉，不喜歡青椒。\r\n- 媽媽對花生過敏，不可以吃。\r\n".encode(
        "big5"
    )
    change = dropped(before, after and after.encode("big5"))
    assert cli("restore", change, "-w", write({})).code == 0
    assert (write({}) / "MEMORY.md").read_bytes() == before


@pytest.mark.parametrize(
    ("args", "said"),
    [(["v9"], "No change"), ([""], "No change"), (["v1", "MEMORY.md:1"], "did not remove")],
)
def test_refusals(dropped, cli, write, args, said):
    dropped("- tea\n- figs\n", "- tea\n")
    refused = cli("restore", *args, "-w", write({}))
    assert (refused.code, said in refused.err) == (2, True)
