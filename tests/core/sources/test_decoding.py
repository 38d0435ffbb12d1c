import codecs
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlens_core.model import MemlensError
from memlens_core.sources.decoding import decode, detect, to_utf8
from memlens_core.sources.document import read_document
from memlens_core.text import split_lines

TRADITIONAL, SIMPLIFIED = "小明喜歡牛肉，不吃香菜。", "小明喜欢牛肉，不吃香菜。"
ENGLISH = "- The boiler is serviced each spring, and the invoice goes to the landlord.\r\n" * 20
BOM = codecs.BOM_UTF16_LE


def wide(text):
    return text.encode("utf-16-le")


def read(data):
    document = read_document("note.md", data)
    return document.text, [(f.message.code, f.locations[0].line) for f in document.faults]


def refusal(action, *args):
    with pytest.raises(MemlensError) as raised:
        action(*args)
    return raised.value.message.code


@pytest.mark.parametrize("around", ["", ENGLISH], ids=["alone", "amid English"])
@pytest.mark.parametrize(
    ("line", "bom", "encoding"),
    [
        (TRADITIONAL, b"", "utf-8"),
        (TRADITIONAL, codecs.BOM_UTF8, "utf-8"),
        (TRADITIONAL, BOM, "utf-16-le"),
        (TRADITIONAL, codecs.BOM_UTF16_BE, "utf-16-be"),
        (TRADITIONAL, codecs.BOM_UTF32_LE, "utf-32-le"),
        (TRADITIONAL, b"", "utf-16-le"),
        (TRADITIONAL, b"", "utf-16-be"),
        ("ચા ગરમ છે", BOM, "utf-16-le"),
        (TRADITIONAL, b"", "big5"),
        (SIMPLIFIED, b"", "gb18030"),
        (TRADITIONAL, b"", "gb18030"),
        ("민수는 소고기를 좋아합니다.", b"", "euc-kr"),
        ("会議は毎週月曜日の午前十時に始まります。", b"", "euc-jp"),
        ("会議は毎週月曜日の午前十時に始まります。", b"", "shift-jis"),
    ],
)
def test_a_note_is_read_and_converted_whole(line, bom, encoding, around):
    text = f"# Food\r\n- {line}\r\n{around}"
    data = bom + text.encode(encoding)
    assert read(data) == (text, [])
    assert to_utf8(data) == text.encode()


def test_a_close_call_is_reported_at_its_line_and_never_rewritten():
    data = "# Menu\n- 牛\n".encode("big5")
    assert read(data)[1] == [("read.ambiguous", 2)]
    assert refusal(to_utf8, data) == refusal(detect(data).join, []) == "read.too_unsure"


def test_no_utf8_is_added_to_a_file_in_an_unknown_encoding(cli, write):
    data = "- Zoé aime le café.\n- Port: 80\n".encode("latin-1")
    root = write({"MEMORY.md": data})
    assert cli("fix", "MEMORY.md:2", "--with", "- Thé", "-w", root).code == 2
    assert cli("fix", "MEMORY.md:2", "--with", "- Port: 81", "-w", root).code == 0
    assert (root / "MEMORY.md").read_bytes() == data.replace(b"80", b"81")


def test_a_western_code_page_shows_as_stray_bytes_and_is_never_converted():
    data = "# Menu\n- Zoé préfère le thé à la crème.\n".encode("latin-1")
    assert read(data)[1] == [("read.stray_bytes", 2)]
    assert refusal(to_utf8, data) == "read.not_whole"


@pytest.mark.parametrize(
    "tail",
    ["- 小華".encode()[:-1], b"- a\0b", b"\0\0\0\0"],
    ids=["cut short", "a NUL", "a crash"],
)
def test_stray_bytes_leave_the_rest_as_utf8_and_stop_a_conversion(tail):
    data = "- 小明喜歡牛肉，不吃香菜，也不喝任何含咖啡因的飲料\n".encode() + tail + b"\n" * 70
    text, faults = read(data)
    assert (text[:8], faults) == ("- 小明喜歡牛肉", [("read.stray_bytes", 2)])
    assert refusal(to_utf8, data) == "read.not_whole"


@pytest.mark.parametrize(
    "data",
    [
        b"# Bob\n- beef\n" + wide("- no nuts\r\n"),
        ENGLISH.encode() + wide("- no nuts\r\n"),
        f"{TRADITIONAL}\n".encode() + (TRADITIONAL * 3).encode("big5"),
    ],
    ids=range(3),
)
def test_a_file_that_changes_encoding_is_reported_and_never_converted(data):
    assert read(data)[1]
    assert refusal(to_utf8, data).startswith("read.")


def test_an_attachment_pasted_into_a_note_does_not_hide_the_note():
    note = "- Ada sent a voice message.\nOggS\0\ufffd\ufffd\n- She likes tea.\n"
    text, faults = read(note.encode())
    assert "She likes tea" in text
    assert [line for _, line in faults] == [2]


def test_a_binary_file_is_a_finding():
    assert read(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0") == ("", [("read.binary", 1)])


SCRAPS = [b"\n", b"\r\n", b"\0", b"- note ", BOM, wide("- 上\r\n"), "牛肉".encode(), b"\xa4\x70"]


@given(st.lists(st.sampled_from(SCRAPS) | st.binary(max_size=4), max_size=12).map(b"".join))
def test_the_lines_that_are_edited_are_the_lines_that_were_read(data):
    try:
        encoding, text = detect(data), decode(data)
    except MemlensError:
        return
    lines = encoding.split(data)
    assert len(lines) == len(split_lines(text))
    assert encoding.is_unsure or encoding.join(lines) == data


@pytest.mark.parametrize("word", ["영수증", "がっこう", "パスポート", "café"])
@pytest.mark.parametrize(("stored", "asked"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_decomposed_letters_are_found(bench_of, word, stored, asked):
    bench = bench_of({"a.md": unicodedata.normalize(stored, f"- other\n- {word} 2026\n")})
    found = bench.search(unicodedata.normalize(asked, word)).keyword_chunks
    assert [hit.span.line for hit in found] == [2]
