"""On a real pty: Pilot skips the input parser, where Chinese input can break."""

import os
import pty
import select
import subprocess
import sys
import termios
from contextlib import contextmanager

import pyte

from memlens.sample import sample_folder
from workbench_driver import QUESTION

KITTY_PROTOCOL = b"\x1b[>"


class Terminal:
    def __init__(self, descriptor):
        self._descriptor, self.output = descriptor, b""
        self._screen = pyte.Screen(170, 48)
        self._stream = pyte.ByteStream(self._screen)

    def send(self, text):
        os.write(self._descriptor, text.encode())

    def expect(self, text, times=1):
        while (shown := "\n".join(self._rows())).count(text) < times:
            assert select.select([self._descriptor], [], [], 30)[0], shown
            data = os.read(self._descriptor, 65536)
            self.output += data
            self._stream.feed(data)

    def _rows(self):
        return (
            "".join(row[x].data for x in range(170)) for row in list(self._screen.buffer.values())
        )


@contextmanager
def terminal(*args, **env):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (48, 170))
    inherited = {
        k: v for k, v in os.environ.items() if not k.startswith(("TEXTUAL_", "COLUMNS", "LINES"))
    }
    process = subprocess.Popen(
        [sys.executable, "-m", "memlens", *map(str, args)],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=inherited | {"TERM": "xterm-256color"} | env,
        cwd="/",
    )
    try:
        yield Terminal(ours)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def test_chinese_input_reaches_the_query_and_the_editor():
    shipped = (sample_folder() / "MEMORY.md").read_bytes()
    with terminal("demo", "-w", sample_folder(), "--semantic", "off") as screen:
        screen.expect("1 error")
        screen.send(QUESTION)
        screen.expect(f"❯ {QUESTION}")
        screen.expect("- 家庭群確認：小明喜歡牛肉。 (飲食)")
        screen.send("\r")
        screen.expect("e edit")
        screen.send("e")
        screen.expect("Edit MEMORY.md:7")
        screen.send("\x7f" * 5 + "完全不吃牛肉。")
        screen.expect("+ 家庭群確認：小明完全不吃牛肉。")
        screen.send("\r")
        screen.expect("survives at memory/")
        assert KITTY_PROTOCOL not in screen.output
    assert (sample_folder() / "MEMORY.md").read_bytes() == shipped


def test_the_users_editor_opens_at_the_line_and_the_interface_follows_the_locale(
    write, tmp_path, cli
):
    root = write({"a.md": "- one\n- boiler\n"})
    editor = tmp_path / "editor"
    editor.write_text('#!/bin/sh\necho "- opened at $1" >> "$2"\n')
    editor.chmod(0o755)
    with terminal(root, EDITOR=str(editor), LANG="zh_TW.UTF-8") as screen:
        screen.expect("尚未健檢")
        screen.send("boiler\r")
        screen.expect("2 - boiler")
        screen.expect("e 編輯")
        screen.send("\x10outside")
        screen.expect("用自己的編輯器")
        screen.send("\r")
        screen.expect("+ opened at +2")
    assert cli("undo", "-w", root).code == 0
    assert (root / "a.md").read_text() == "- one\n- boiler\n"


def test_a_script_plays_live_with_its_captions(tmp_path):
    (tmp_path / "s.yaml").write_text("steps:\n- {ask: 疫苗, caption: Watch this, pause: 60}\n")
    with terminal("demo", "--play", "--script", tmp_path / "s.yaml") as screen:
        screen.expect("Watch this")
        screen.expect("動物醫院")


def test_escape_and_enter_in_one_read_refuse_a_deletion(write):
    root = write({"a.md": "- boiler\n"})
    with terminal(root, "--semantic", "off") as screen:
        screen.expect("not audited")
        screen.send("boiler\rd")
        screen.expect("Delete this?")
        screen.send("\x1b\r")
        screen.expect("Edit a.md:1")
        screen.send("\x1bu")
        screen.expect("no edit to undo")
    assert (root / "a.md").read_text() == "- boiler\n"


def test_two_clicks_on_a_notice_in_one_read(write):
    with terminal(write({"a.md": "- boiler\n"}), "--semantic", "off") as screen:
        screen.expect("not audited")
        screen.send("zzz\re")
        screen.expect("No line is selected", times=2)  # in the source pane, and as a notice
        screen.send("\x1b[<0;140;45M\x1b[<0;140;45m" * 2 + "u")
        screen.expect("no edit to undo")
