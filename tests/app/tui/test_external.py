from pathlib import Path

import pytest

from memlens.tui.external import editor_command
from memlens_core import MemlensError

CODE = r"C:\Program Files\VS Code\code.cmd"


@pytest.mark.parametrize(
    ("named", "windows", "command"),
    [
        (f'"{CODE}" -n', True, [CODE, "-n", "--wait", "--goto", "a.md:7"]),
        (r"C:\tools\vim.exe", True, [r"C:\tools\vim.exe", "+7", "a.md"]),
        ("'C:/My Tools/notepad++.exe'", True, ["C:/My Tools/notepad++.exe", "-n7", "a.md"]),
        ("", True, ["notepad", "a.md"]),
        (r"/opt/my\ tools/vim -u 'a #b'", False, ["/opt/my tools/vim", "-u", "a #b", "+7", "a.md"]),
    ],
)
def test_the_editor_is_split_as_its_platform_would(monkeypatch, named, windows, command):
    monkeypatch.setenv("EDITOR", named)
    assert editor_command(Path("a.md"), 7, windows=windows) == command


def test_an_open_quote_is_refused(monkeypatch):
    monkeypatch.setenv("EDITOR", '"vim')
    with pytest.raises(MemlensError):
        editor_command(Path("a.md"), 7)
