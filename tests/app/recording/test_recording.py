import asyncio
import json
import re
import shlex
import shutil
import sys
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pyte
import pytest

from memlens.recording import formats
from memlens_core.text import has_cjk
from workbench_driver import using

ROOT = Path(__file__).parents[3]
SCRIPTS = [*ROOT.glob("docs/scripts/*.yaml"), ROOT / "tests/data/first-story.yaml"]


@pytest.fixture
def no_video(monkeypatch):
    monkeypatch.setenv("PATH", "")


@pytest.fixture
def record(cli, tmp_path):
    def record(steps, *args):
        (tmp_path / "script.yaml").write_text(f"size: [101, 30]\nsteps: {steps}")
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
    stills = ["".join(ElementTree.fromstring(first[name]).itertext()) for name in sorted(first)[2:]]
    assert ("gone" in stills[-2], "survives" in stills[-2]) == (True, False)
    assert not any(map(has_cjk, stills))
    assert "no chat model" in runs[0].err and "before and after" not in first["demo.cast"]
    assert not re.search(r"(src|href)=|url\(", first["demo.html"])

    header, *events = map(json.loads, first["demo.cast"].splitlines())
    screen = pyte.Screen(header["width"], header["height"])
    pyte.Stream(screen).feed("".join(data for _, kind, data in events[:-2] if kind == "o"))
    shown = "".join(cell.data for row in screen.buffer.values() for _, cell in sorted(row.items()))
    assert "A debugger for" in shown
    assert [time for time, _, _ in events] == sorted(time for time, _, _ in events)
    assert 50 < events[-1][0] < 70


@pytest.mark.parametrize("script", sorted(SCRIPTS), ids=lambda path: path.stem)
def test_the_manuals_scripts_and_the_released_story_run(no_video, cli, tmp_path, script):
    done = cli("demo", "--record", tmp_path / "out", "--script", script, "--lang", "zh-Hans")
    assert done.code == 0, done.err


def test_captions_stay_until_they_are_read_and_simplified_ones_are_derived(
    no_video, record, tmp_path
):
    caption = "{en: a, zh-Hant: 這個檔案裡面有一行記錯了，要把它找出來}"
    steps = f"[{{caption: {caption}, pause: 0.1}}, {{pause: 0.1}}, {{caption: b}}]"
    assert record(steps, "--lang", "zh-Hans").code == 0
    _, *events = map(json.loads, (tmp_path / "out/demo.cast").read_text().splitlines())
    (_, first), (changed, _) = [(time, text) for time, kind, text in events if kind == "m"]
    assert (first[:4], changed > 4) == ("这个文件", True)


def test_a_zoom_enlarges_its_pane_for_that_step_alone(no_video, record, tmp_path):
    assert record("[{select: 'MEMORY.md:7'}, {zoom: source}, {pause: 1}]").code == 0
    before, zoomed, after = (file.read_text() for file in sorted(tmp_path.glob("out/step*")))
    assert float(re.search(r"scale\(([\d.]+)", zoomed)[1]) > 1.4
    assert zoomed.count('"#e0e0e0"') < before.count('"#e0e0e0"') / 2  # the others are dimmed
    assert before == after


@pytest.mark.parametrize("program", ["print('Salmon'[::-1])", "raise SystemExit(1)"])
def test_an_answer_is_shown_only_if_the_model_gave_it(
    no_video, record, configure, write, tmp_path, program
):
    configure(f"[chat]\ncommand = {json.dumps([sys.executable, '-c', program])}")
    steps = "[{ask: a}, {select: 'a.md:1'}, {edit: '- b'}, {do: save}, {do: ask, caption: Anew}]"
    done = record(steps, "-w", write({"a.md": "- a\n"}))
    cast, answered = (tmp_path / "out/demo.cast").read_text(), "print" in program
    assert (done.code, "nomlaS" in cast, "Anew" in cast) == (0, answered, answered)
    assert ("left out" in done.err) != answered


def test_the_users_own_workspace_is_copied_with_secrets_masked(no_video, record, write, tmp_path):
    text = "- Wifi password: EXAMPLE-not-real-1\n- Wifi is slow </script>\n"
    root = write({"a.md": text})
    steps = "[{ask: wifi}, {select: slow}, {edit: '- Wifi is fast'}, {do: save, expect: gone}]"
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
    [
        *(f"{{{name}: qqq}}" for name in ("ask", "select", "expect", "do", "zoom", "qqq")),
        "{gone: 疫苗}",
        "{card: ''}",
    ],
)
def test_a_step_that_finds_nothing_fails_with_its_number(no_video, record, tmp_path, step):
    failed = record(f"[{{ask: 疫苗}}, {step}]")
    assert (failed.code, "Step 2" in failed.err, (tmp_path / "out").exists()) == (2, True, False)


@pytest.mark.skipif(
    not all(map(shutil.which, formats.VIDEO_PROGRAMS)), reason="needs ffmpeg and rsvg"
)
def test_videos(record, tmp_path):
    assert record("[{card: Hi}, {zoom: source, pause: 0.2}]").code == 0
    assert (tmp_path / "out/demo.gif").read_bytes().startswith(b"GIF89a")
    assert (tmp_path / "out/demo.mp4").read_bytes()[4:8] == b"ftyp"


async def test_a_fix_is_saved_as_a_script_that_replays_it(no_video, cli, write, tmp_path):
    text = "- Wifi password: EXAMPLE-not-real-1\n- The wifi is slow.\n"
    async with using(root := write({"a.md": text}), semantic="off") as user:
        await user.burst("wifi is slow", "enter", "e")
        await user.retype(5, "fast.")
        await user.press("enter", "save_script")
        _, *command = shlex.split(user.app.clipboard)
    command[command.index("video")] = tmp_path / "out"
    assert "EXAMPLE" not in Path(command[command.index("--script") + 1]).read_text()
    assert (await asyncio.to_thread(cli, *command)).code == 0
    cast = (tmp_path / "out/demo.cast").read_text()
    assert ("slow" in cast, "fast" in cast, "gone" in cast) == (True, True, True)
    assert (root / "a.md").read_text() == text.replace("slow", "fast")
