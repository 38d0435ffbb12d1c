"""A row's lines fill their width exactly, whatever script they are in."""

from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from memlens.tui.row import Row
from memlens.tui.text import styled

words = st.text("ab ，。小明é\u0301🙂", max_size=120)


@given(words, words, st.integers(20, 60), st.booleans())
def test_every_line_takes_the_whole_width_and_no_more(text, tail, width, whole):
    row = Row(styled(text, (text, "dim")), note=styled(text), tail=styled(tail), hang=2)
    lines = row.lines("▾ ", width, whole)
    assert {sum(cell_len(piece) for piece, _ in line) for line in lines} == {width}


@given(words, st.integers(20, 60))
def test_wrapping_loses_no_character_and_no_tone(text, width):
    lines = Row(styled("x ", (text, "match"))).lines("", width, whole=True)
    marked = "".join(piece for line in lines for piece, tone in line if tone == "match")
    assert marked.replace(" ", "") == text.replace(" ", "")
