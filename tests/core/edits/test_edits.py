import codecs
import os
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlens_core import MemlensError
from memlens_core.edits.change import FileChange
from memlens_core.edits.splice import Edit, Lines, splice
from memlens_core.model import Span
from open_workbench import OpenWorkbench


def replace(path, line, text):
    return Edit(Span.at(path, line), "replace", text)


def fix(bench, *edits, **options):
    return bench.replays.apply(bench.propose(edits, **options), "")


def test_every_other_byte_and_the_mode_are_kept(bench_of):
    before = b"\xef\xbb\xbf# A\r\n- one  \n\n# B\r- two\r\n\x0c\n# C\n- three\xe2\x80\xa8x"
    bench = bench_of({"a.md": before})
    (bench.root / "a.md").chmod(0o640)
    fix(bench, replace("a.md", 5, "- 二"))
    assert (bench.root / "a.md").read_bytes() == before.replace(b"two", "二".encode())
    assert (bench.root / "a.md").stat().st_mode & 0o777 == 0o640
    assert [file.name for file in bench.root.iterdir()] == ["a.md"]


def test_front_matter_is_untouched_and_its_hash_sign_searchable(bench_of):
    front = "---\ndescription: see ticket #41 first\n---\n"
    bench = bench_of({"a.md": front + "old body\n"})
    fix(bench, replace("a.md", 4, "new body"))
    assert (bench.root / "a.md").read_text() == front + "new body\n"
    assert "ticket #41" in bench.search("ticket #41").keyword_chunks[0].passage.text


def test_a_stray_byte_in_the_edited_line_stays():
    data = "小明喜歡牛肉，真的喜歡".encode() + b"\xe4\xb8\n"
    shown = Lines.of(data).texts()[0]
    edited = splice(data, [replace("a", 1, shown.replace("牛", "雞"))])
    assert edited == data.replace("牛".encode(), "雞".encode())


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        (b"a\r\nb", Edit(Span.at("f", 2), "insert_after", "c"), b"a\r\nb\r\nc"),
        (b"a\r\nb", Edit(Span.at("f", 0), "insert_after", "c"), b"c\r\na\r\nb"),
        (b"", Edit(Span.at("f", 0), "insert_after", "c"), b"c\n"),
        (b"a\r\nb\r\n", replace("f", 1, "x\ny"), b"x\r\ny\r\nb\r\n"),
        (b"a\nb\nc", Edit(Span("f", 1, 2), "delete"), b"c"),
    ],
)
def test_new_lines_take_the_files_line_ends(before, edit, after):
    assert splice(before, [edit]) == after


@pytest.mark.parametrize(
    ("meanwhile", "after"),
    [
        ("- a\n- b\n- appended\n", "- a\n- B\n- appended\n"),
        ("- new\n- a\n- b", "- new\n- a\n- B"),
        ("- A\n- b", "- A\n- B"),
        ("- a\n- theirs", None),
        ("- a\n", None),
    ],
)
def test_a_change_made_meanwhile_survives_or_the_save_is_refused(bench_of, write, meanwhile, after):
    bench = bench_of({"a.md": "- a\n- b"})
    change = bench.propose([replace("a.md", 2, "- B")])
    write({"a.md": meanwhile})
    if after:
        bench.replays.apply(change, "")
    else:
        with pytest.raises(MemlensError, match="changed"):
            bench.replays.apply(change, "")
    assert (bench.root / "a.md").read_text() == (after or meanwhile)
    assert len(bench.journal.entries()) == bool(after)


def test_a_twin_line_is_never_mistaken_for_ours():
    ours = FileChange("f", b"x\nx\n", b"X\nx\n")
    with pytest.raises(MemlensError, match="changed"):
        ours.onto(b"x\n")


def test_undo_survives_a_restart_and_keeps_later_changes(bench_of, write):
    bench = bench_of({"a.md": "- a\n- b\n"})
    fix(bench, replace("a.md", 1, "- A"))
    write({"a.md": "- A\n- b\n- later\n"})
    OpenWorkbench(bench.root).edits.undo()
    assert (bench.root / "a.md").read_text() == "- a\n- b\n- later\n"
    with pytest.raises(MemlensError, match="nothing_to_undo"):
        bench.edits.undo()


def test_undo_never_overwrites_a_later_change_to_the_same_line(bench_of, write):
    bench = bench_of({"a.md": "- a\n"})
    fix(bench, replace("a.md", 1, "- A"))
    write({"a.md": "- theirs\n"})
    with pytest.raises(MemlensError, match="undo_blocked"):
        bench.edits.undo()
    assert (bench.root / "a.md").read_text() == "- theirs\n"


def test_text_that_big5_cannot_hold_needs_a_conversion(bench_of):
    before = "- 小明喜歡牛肉\r\n- 小華不吃香菜\r\n".encode("big5")
    bench = bench_of({"a.md": before})
    with pytest.raises(MemlensError, match="unencodable"):
        fix(bench, replace("a.md", 1, "- 小明 🐟"))
    fix(bench, replace("a.md", 1, "- 小明 🐟"), utf8=True)
    assert (bench.root / "a.md").read_bytes() == "- 小明 🐟\r\n- 小華不吃香菜\r\n".encode()
    bench.edits.undo()
    assert (bench.root / "a.md").read_bytes() == before


def test_a_link_is_followed_only_within_the_workspace(cli, write):
    root = write({"notes/real.md": "- a\n", "USER.md": "- u\n", "memory/x.md": ""})
    (root.parent / "out.md").write_text("- a\n")
    (root / "MEMORY.md").symlink_to("notes/real.md")
    (root / "OUT.md").symlink_to(root.parent / "out.md")
    assert cli("fix", "MEMORY.md:1", "--with", "- b", "-w", root).code == 0
    assert (root / "MEMORY.md").is_symlink()
    assert (root / "notes/real.md").read_text() == "- b\n"
    for path in "OUT.md", "../out.md":
        assert "outside" in cli("fix", f"{path}:1", "--with", "- b", "-w", root).err
    assert (root.parent / "out.md").read_text() == "- a\n"


def test_a_hard_linked_file_is_refused(bench_of):
    bench = bench_of({"a.md": "- a\n"})
    os.link(bench.root / "a.md", bench.root.parent / "twin")
    with pytest.raises(MemlensError, match="hard_link"):
        fix(bench, replace("a.md", 1, "- b"))


def test_purging_leaves_a_deleted_secret_nowhere(bench_of, tmp_path):
    bench = bench_of({"a.md": "- door code: xylophonequartz\n- other\n"})
    bench.search("xylophonequartz")
    fix(bench, Edit(Span.at("a.md", 1), "delete"))
    assert bench.edits.purge() == 1
    stored = [file for file in (tmp_path / "home").rglob("*") if file.is_file()]
    assert not [file for file in stored if b"xylophonequartz" in file.read_bytes()]
    assert not sqlite3.connect(bench.store.path).execute("SELECT * FROM change_files").fetchall()
    assert {file.stat().st_mode & 0o777 for file in stored} == {0o600}


TEXT = st.text("ab 小明牛肉吃不，#-|\t", max_size=12)
FORMS = st.sampled_from(
    [
        ("utf-8", b""),
        ("utf-8", codecs.BOM_UTF8),
        ("utf-16-le", codecs.BOM_UTF16_LE),
        ("utf-16-be", codecs.BOM_UTF16_BE),
        ("big5", b""),
        ("gb18030", b""),
    ]
)


def test_an_edit_and_its_undo_restore_any_file_exactly(bench_of, write):
    bench = bench_of({})
    ends = st.sampled_from(["\n", "\r\n", "\r"])
    actions = st.sampled_from(["replace", "insert_after", "delete"])

    @given(st.lists(st.tuples(TEXT, ends), max_size=6), TEXT, FORMS, actions, TEXT, st.randoms())
    def check(lines, last, form, action, text, random):
        content = "".join(line + end for line, end in lines) + last + "我們的家"
        before = form[1] + content.encode(form[0])
        file = write({"a.md": before}) / "a.md"
        bench.refresh()
        old = Lines.of(before).raw
        line = random.randint(1, len(old))
        change = bench.propose([Edit(Span.at("a.md", line), action, f"new {text}")])
        bench.replays.apply(change, "", force=True)
        after = file.read_bytes()
        assert after != before
        assert after.startswith(form[1] + b"".join(old[: line - 1]))
        assert after.endswith(b"".join(old[line:]))
        bench.edits.undo()
        assert file.read_bytes() == before

    check()


def test_a_file_in_an_unknown_code_page_takes_only_ascii(bench_of):
    bench = bench_of({"a.md": b"- cr\xe8me\n- tea\n"})
    assert not bench.propose([replace("a.md", 2, "- milk")]).warnings
    with pytest.raises(MemlensError, match="encoding is unclear"):
        bench.propose([replace("a.md", 2, "- thé")])
