import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from memlens_core.settings import create_private
from memlens_core.storage.formats import FORMAT
from memlens_core.storage.store import Dismissal, Store
from open_workbench import OpenWorkbench

FILES = {
    "MEMORY.md": "- 小明不吃牛肉\n- see [[gone]]\n",
    "USER.md": "- see [guide](gone.md)\n",
    "skills/ship/SKILL.md": "---\nname: ship\npostconditions: [state:out]\n---\n",
}


def load(store, version):
    create_private(store.path)
    dump = Path(__file__).parents[2] / "data" / f"store-{version}.sql"
    with closing(sqlite3.connect(store.path)) as db:
        db.executescript(dump.read_text("utf-8"))


def layout(store):
    with closing(sqlite3.connect(store.path)) as db:
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        columns = {name: db.execute(f"PRAGMA table_info({name})").fetchall() for (name,) in tables}
        return columns, db.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.parametrize("moved", [False, True], ids=["in place", "reattached"])
@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_every_format_of_the_store_opens_whole(write, tmp_path, version, moved):
    bench = OpenWorkbench(write(FILES))
    load(Store(tmp_path / "old") if moved else bench.store, version)
    bench.refresh()
    if moved:
        bench.files.reattach(tmp_path / "old")
        bench.refresh()

    assert layout(bench.store)[1] == FORMAT
    assert [entry.undone for entry in bench.journal.entries()] == [True, False]
    assert [str(finding.locations[0]) for finding in bench.diagnosis.dismissed()] == ["MEMORY.md:2"]
    session = bench.world.session("default")
    assert (session.goal, session.completed_skills) == ("state:out", ("ship",))
    assert len(bench.world.events("default")) == 2
    assert bench.store.preference("may run the agent") == "yes"
    changes = {change.id: change for change in bench.history.changes()[0]}
    assert {"e1", "e2", "u2"} <= changes.keys()
    if version >= 2:
        assert [line.text for line in changes["v1"].removed] == ["- keeps bees"]
        assert bench.history.age(bench.index.document("USER.md").passages[0]).source == "seen"
        assert [finding.kind for finding in bench.audit.findings()] == ["expired"]
    if version >= 3:
        assert bench.mask("use Zq7vTr9xKp2w") == "use ••••••"
        assert bench.store.private_files.get(path="memory/gone.md").mode == 0o600
    bench.edits.undo()
    assert (bench.root / "MEMORY.md").read_text("utf-8").startswith("- 小明喜歡牛肉\n")


def test_a_new_store_is_laid_out_as_the_last_fixture_is(tmp_path):
    new, fixture = (Store(tmp_path / name) for name in ("new", "fixture"))
    new.prefer("a", "b")
    load(fixture, FORMAT)
    assert layout(new) == layout(fixture)


def test_reading_neither_makes_a_store_nor_upgrades_one(tmp_path):
    store = Store(tmp_path)
    assert (store.dismissals.rows(), store.path.exists()) == ([], False)
    load(store, 1)
    before = store.path.read_bytes()
    assert (len(store.dismissals.rows()), store.versions.last_look()) == (1, None)
    assert store.path.read_bytes() == before


def test_a_transaction_is_all_or_nothing(tmp_path):
    store = Store(tmp_path)
    store.dismissals.put(Dismissal("a", "then"))
    with pytest.raises(KeyError), store.transaction():
        assert store.dismissals.delete(id="a") == 1
        store.dismissals.put(Dismissal("b", "now"))
        assert store.dismissals.rows() == [("b", "now")]
        raise KeyError
    assert store.dismissals.rows() == [("a", "then")]
