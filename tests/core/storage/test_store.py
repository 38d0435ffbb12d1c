import sqlite3
from pathlib import Path

import pytest

from memlens_core import Workbench
from memlens_core.settings import create_private

FILES = {
    "MEMORY.md": "- 小明不吃牛肉\n- see [[gone]]\n",
    "USER.md": "- see [guide](gone.md)\n",
    "skills/ship/SKILL.md": "---\nname: ship\npostconditions: [state:out]\n---\n",
}


@pytest.mark.parametrize("version", [1])
def test_every_format_of_the_store_opens_whole(write, version):
    bench = Workbench(write(FILES))
    create_private(bench.store.path)
    dump = Path(__file__).parents[2] / "data" / f"store-{version}.sql"
    sqlite3.connect(bench.store.path).executescript(dump.read_text("utf-8"))
    bench.refresh()

    assert [entry.undone for entry in bench.journal.entries()] == [True, False]
    assert [str(finding.locations[0]) for finding in bench.diagnosis.dismissed()] == ["MEMORY.md:2"]
    session = bench.world.session("default")
    assert (session.goal, session.completed_skills) == ("state:out", ("ship",))
    assert len(bench.world.events("default")) == 2
    assert bench.store.preference("may run the agent") == "yes"
    bench.undo()
    assert (bench.root / "MEMORY.md").read_text().startswith("- 小明喜歡牛肉\n")
