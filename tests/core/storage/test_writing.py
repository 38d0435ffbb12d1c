import os

import pytest

from memlens_core.model import MemlensError
from memlens_core.storage.writing import swap

pytestmark = pytest.mark.skipif(os.name != "nt", reason="only Windows locks a file that is read")


@pytest.fixture
def file(write):
    return write({"a.md": "old\n"}) / "a.md"


def test_a_swap_waits_for_a_reader(file, monkeypatch):
    with file.open("rb") as reader:
        monkeypatch.setattr("time.sleep", lambda _: reader.close())
        swap("a.md", file, b"old\n", b"new\n")
    assert file.read_bytes() == b"new\n"


def test_a_file_that_stays_open_is_left_as_it_was(file, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    with file.open("rb"), pytest.raises(MemlensError) as raised:
        swap("a.md", file, b"old\n", b"new\n")
    assert raised.value.message.code == "edit.write_failed"
    assert (file.read_bytes(), list(file.parent.iterdir())) == (b"old\n", [file])
