"""What the panes show while an answer is still on its way."""

import threading

from memlens_core import Workbench
from memlens_core.index import Vectors
from memlens_core.pacing import paced
from workbench_driver import using

HOUSE = {"MEMORY.md": "- The boiler is in the attic.\n- The kettle leaks.\n"}


async def test_keyword_hits_do_not_wait_for_the_model_and_keys_do(write, monkeypatch):
    async with using(write(HOUSE), semantic="on") as user:
        await user.type("boiler")
        board, release, meaning = user.app.main.board, threading.Event(), Vectors.meaning
        monkeypatch.setattr(Vectors, "meaning", lambda *args: release.wait() and meaning(*args))
        try:
            user.app.main.query_one("#query").value = "kettle"
            while "kettle" not in user.pane("keyword"):
                await user.pilot.pause(0.02)
            early = user.pane("keyword")
            await user.pilot.press("enter", "e")
            assert (user.on, str(board.selection)) == ("MainScreen", "MEMORY.md:1")
        finally:
            release.set()
        await user.until(lambda: user.on == "Editor")
        assert user.app.screen.query_one("TextArea").text == "- The kettle leaks."
        await user.press("escape")
        assert user.pane("keyword") == early


async def test_a_row_picked_after_the_file_changed_is_the_line_that_was_shown(write):
    root = write({"a.md": "- boiler\n", "b.md": "- boiler room key\n"})
    async with using(root, semantic="off") as user:
        await user.burst("boiler", "enter")
        user.app.engine.watch = lambda: None
        write({"b.md": "- new\n- boiler room key\n"})
        user.app.bench.files.sync()
        await user.press("down", "d", "y")
    assert (root / "b.md").read_text() == "- new\n"


def test_indexing_and_checking_stand_aside_only_on_the_thread_that_asks(write):
    bench, pauses = Workbench(write(HOUSE), semantic="off"), []
    with paced(lambda: pauses.append(threading.current_thread())):
        bench.refresh()
        indexing = len(pauses)
        bench.check()
        assert 0 < indexing < len(pauses)
        other = threading.Thread(target=lambda: bench.refresh(force=True))
        other.start()
        other.join()
    assert set(pauses) == {threading.current_thread()}
