import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memlens_core.sources.document import read_document
from memlens_core.sources.markdown import cells

COMMONMARK = MarkdownIt("commonmark").enable("table")
KINDS = {"heading_open": "heading", "paragraph_open": "paragraph", "tr_open": "row"}


def passages(text):
    return read_document("note.md", text.encode()).passages


def ours(text):
    """For each line that has a word: its kind, and the headings and bullets that it is under."""
    lines = text.split("\n")
    return {
        lines[number - 1]: ("row" if p.kind == "meta" else p.kind, p.context)
        for p in passages(text)
        for number in range(p.span.line, p.span.end_line + 1)
        if "w" in lines[number - 1]
    }


def oracle(text):
    lines, tokens = text.split("\n"), COMMONMARK.parse(text)
    found, headings, bullets = {}, [], []
    for at, token in enumerate(tokens):
        kind = "code" if token.type in ("fence", "code_block") else KINDS.get(token.type)
        if token.type == "list_item_close":
            bullets.pop()
        if not kind:
            continue
        if kind == "heading":
            headings = [heading for heading in headings if heading[0] < token.tag]
        context = (*(title for _, title in headings), *bullets)
        if kind == "heading":
            headings.append((token.tag, tokens[at + 1].content))
        elif at and tokens[at - 1].type == "list_item_open":
            kind = "bullet"
            bullets.append(tokens[at + 1].content)
        found |= {line: (kind, context) for line in lines[slice(*token.map)] if "w" in line}
    return found


# Each @ becomes a word of its own.
BLOCKS = [
    *("# @", "## @ ##", "### @ C#", " ## @ #1", "#@", "####### @", "> ## @"),
    *("@\n===", "@\n---", "@\n--", " @\n  -----  ", "***", "- - -", "@", "> @", "@ `<!--` x"),
    *("- @", "* @\n  * @\n    * @\n* @", "1. @\n   - @\n2) @", "- @\n - @", "- @\n\t- @"),
    *("- @\n\n  @", "- @\n  > @", "- @\n---", "> - @\n>   - @", "- @\n  ```\n  # @\n  ```"),
    *("```\n# @\n- @\n```", "~~~sh\n@\n```\n@\n~~~", "````\n```\n@\n```\n````", "@\n\n    # @"),
    *("> ```\n> # @\n> ```", "```\n@\n    ```\n@\n```", "```\n<!-- @\n```", "```\n@ -->\n```"),
    *("<!-- @ -->", "<!--\n# @\n\n- @\n-->", "<!-- @\n```\n@ -->", "@\n\n    <!-- @ -->"),
    *("| @ | b |\n|---|:-:|\n| @ | c |", "@ | b\n--- | ---\n@ | c\n- @ | d"),
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(BLOCKS), max_size=8), st.sampled_from(["\n", "\r\n"]))
def test_blocks_are_read_as_commonmark_reads_them(blocks, newline):
    first, *pieces = ("\n" + "\n\n".join(blocks) + "\n").split("@")
    text = first + "".join(f"w{number}{piece}" for number, piece in enumerate(pieces))
    assert ours(text) == oracle(text)
    assert passages(text.replace("\n", newline)) == passages(text)


DELIBERATE = {
    "a line is a fact, and ends the bullet above": ("- w1\nw2\n", ["bullet", "paragraph"]),
    "an unclosed fence swallows nothing": ("```\n- w1\n", ["bullet"]),
    "nor does one that another opening follows": ("```\n- w1\n```sh\nw2\n```", ["bullet", "code"]),
    "nor does an unclosed comment": ("<!--\n\n- w1\n<!-- x -->\n", ["bullet"]),
    "a rule under a sentence only divides": ("It was w1.\n---\n", ["paragraph"]),
    "as it does under a run of lines": ("a: w1\nb: w2\n---\n", ["paragraph", "paragraph"]),
    "a title needs no blank line above": ("- w1.\nw2\n---\n", ["bullet", "heading"]),
    "a heading ends a list": ("- w1\n\n  ## w2\n", ["bullet", "heading"]),
    "a note in a fence is a note": ("```markdown\n- w1\n```sh\nw2\n```\n```", ["bullet", "code"]),
    "code right below a bullet is its own": ("- w1\n```\nw2\n```", ["bullet", "code"]),
    "Chinese needs no space after ##": ("##飲食w\n", ["heading"]),
    "bullets as people type them": ("• w1\n\n1、w2\n", ["bullet", "bullet"]),
    "a year is no list number": ("2026. w1\n", ["paragraph"]),
    "a row needs no header": ("| w1 | b |\n", ["row"]),
    "text inside HTML is text": ("<details>\n- w1\n", ["bullet"]),
}


@pytest.mark.parametrize(("text", "kinds"), DELIBERATE.values(), ids=DELIBERATE)
def test_deliberate_differences(text, kinds):
    assert [kind for kind, _ in ours(text).values()] == kinds
    assert ours(text) != oracle(text)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("## Learning C#\n", [("Learning C#", False)]),
        ("- Use `<!-- status: superseded -->`", [("Use `<!-- status: superseded -->`", False)]),
        ("- ``a ` [score=1]`` [score=2]", [("``a ` [score=1]``", False)]),
        ("- `a` <!-- status: superseded --> `b`", [("`a`  `b`", True)]),
        ("<!--\nstatus: superseded\n-->\n- beef\n- tea", [("beef", True), ("tea", False)]),
        ("- beef <!-- was\n  pork --> \n- tea", [("beef", False), ("tea", False)]),
        ("<!-- a\nb --> tea", [("tea", False)]),
        ("- `<!--` opens\n- `-->` closes", [("`<!--` opens", False), ("`-->` closes", False)]),
        (
            "- ```sh\n  # ls\n  ```\n- tea\n```\nx\n```",
            [("  # ls", False), ("tea", False), ("x", False)],
        ),
    ],
)
def test_markers_count_outside_code_alone(text, read):
    assert [(p.text, p.superseded) for p in passages(text)] == read


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("**Forbidden:**", "Forbidden"),
        ("**禁忌**：", "禁忌"),
        ("__Forbidden__", "Forbidden"),
        ("*Forbidden*", "Forbidden"),
        ("👨‍👩‍👧 **Family**", "👨‍👩‍👧 Family"),
        ("**Forbidden** ❌", "Forbidden ❌"),
        ("**Forbidden:** ❌\n", "Forbidden: ❌"),
        ("⚠️ **Forbidden** (since May):", "⚠️ Forbidden (since May)"),
        ("**禁忌**（五月起）：", "禁忌（五月起）"),
        ("**Forbidden** <!-- ask first -->", "Forbidden"),
    ],
)
def test_a_label_speaks_for_its_list(line, label):
    *_, title, item = passages(f"**Allowed:**\n- tea\n{line}\n- beef\n")
    assert (title.kind, title.context, item.context) == ("label", (), (label,))


@pytest.mark.parametrize("text", ["**Boiler** ✅\n\nDone.", "**Owner:** Dana\n- beef"])
def test_a_bold_statement_is_no_label_and_ends_the_one_above(text):
    *_, statement, after = passages(f"**Allowed:**\n- tea\n{text}")
    assert (statement.kind, statement.context, after.context) == ("paragraph", (), ())


def test_a_note_that_opens_with_an_example_is_not_unwrapped():
    text = "```md\n- w1\n```\n- w2\n\n```\nw3\n```\n"
    assert ours(text) == oracle(text)


def test_empty_and_escaped_cells_keep_their_columns():
    assert cells(r"|| a \| b | c \||") == ("", r"a \| b", r"c \|")
