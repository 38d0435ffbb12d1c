from memlens_core import Workbench


def test_the_top_files_can_be_searched_while_the_rest_are_read(write):
    notes = {f"memory/2026-01-{n:02}.md": "- Had tea\n" for n in range(1, 32)}
    topics = {f"memory/topic{n}.md": "- On tea\n" for n in range(30)}
    bench = Workbench(write({"zebra.md": "- Likes tea\n", **topics, **notes}), semantic="off")
    found = []
    bench.refresh(lambda *_: found.append(bool(bench.search("likes").keyword_chunks)))
    assert found == [False, True, True, True]
