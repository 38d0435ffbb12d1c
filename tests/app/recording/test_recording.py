import json
import re
import shutil
import xml.etree.ElementTree as ElementTree

import pyte
import pytest

from memlens.recording import formats


@pytest.fixture
def no_video(monkeypatch):
    monkeypatch.setenv("PATH", "")


@pytest.fixture
def record(cli, tmp_path):
    def record(steps, *args):
        (tmp_path / "script.yaml").write_text(f"size: [100, 30]\nsteps: {steps}")
        return cli(
            "demo", "--record", tmp_path / "out", "--script", tmp_path / "script.yaml", *args
        )

    return record


def test_two_runs_of_the_story_are_the_same(model, no_video, cli, tmp_path):
    runs = [cli("demo", "--record", tmp_path / name) for name in "ab"]
    assert [(run.code, "install rsvg-convert, ffmpeg" in run.err) for run in runs] == [
        (0, True)
    ] * 2
    first, second = ({f.name: f.read_text() for f in (tmp_path / name).iterdir()} for name in "ab")
    assert first == second
    assert (
        len([ElementTree.fromstring(text) for name, text in first.items() if ".svg" in name]) == 10
    )
    assert not re.search(r"(src|href)=|url\(", first["demo.html"])

    header, *events = map(json.loads, first["demo.cast"].splitlines())
    screen = pyte.Screen(header["width"], header["height"])
    pyte.Stream(screen).feed("".join(data for _, kind, data in events[:-1] if kind == "o"))
    shown = "".join(cell.data for row in screen.buffer.values() for _, cell in sorted(row.items()))
    assert all(text in shown for text in ("可以吃什麼？", "小明不吃牛肉", "gone from the prompt"))
    assert [time for time, _, _ in events] == sorted(time for time, _, _ in events)


def test_the_users_own_workspace_is_copied_with_secrets_masked(no_video, record, write, tmp_path):
    text = "- Wifi password: EXAMPLE-not-real-1\n- Wifi is slow </script>\n"
    root = write({"a.md": text})
    steps = "[{ask: wifi}, {select: slow}, {edit: '- Wifi is fast'}, {do: save, expect: Fixed}]"
    assert record(steps, "-w", root).code == 0
    page = (tmp_path / "out/demo.html").read_text()
    written = "".join(file.read_text() for file in (tmp_path / "out").iterdir())
    assert ("password" in written, "EXAMPLE" in written, page.count("</script>")) == (
        True,
        False,
        1,
    )
    assert (root / "a.md").read_text() == text


@pytest.mark.parametrize(
    "step",
    ["{ask: qqq}", "{select: qqq}", "{expect: qqq}", "{do: qqq}", "{gone: 疫苗}", "{qqq: 1}"],
)
def test_a_step_that_finds_nothing_fails_with_its_number(no_video, record, tmp_path, step):
    failed = record(f"[{{ask: 疫苗}}, {step}]")
    assert (failed.code, "Step 2" in failed.err, (tmp_path / "out").exists()) == (2, True, False)


@pytest.mark.skipif(
    not all(map(shutil.which, formats.VIDEO_PROGRAMS)), reason="needs ffmpeg and rsvg"
)
def test_videos(record, tmp_path):
    assert record("[{ask: 貓, pause: 0.2}]").code == 0
    assert (tmp_path / "out/demo.gif").read_bytes().startswith(b"GIF89a")
    assert (tmp_path / "out/demo.mp4").read_bytes()[4:8] == b"ftyp"


def test_a_script_may_press_a_key_that_has_since_moved(no_video, record, write):
    root = write({"MEMORY.md": "- Ada likes beef.\n"})
    steps = "[{ask: Ada beef}, {edit: '- Ada likes tea.'}, {do: save}, {press: t, expect: Pinned}]"
    assert record(steps, "-w", root).code == 0
