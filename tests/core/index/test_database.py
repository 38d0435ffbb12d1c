import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from memlens_core.index.database import Database, close_within, is_damage

COUNT = "SELECT count(*) FROM files"
ADD = "INSERT INTO files (path) VALUES ('a.md')"


def error_of(db, sql):
    with pytest.raises(sqlite3.DatabaseError) as raised:
        db.rows(sql)
    return raised.value


@pytest.mark.parametrize(
    "sql",
    [
        "SELEKT 1",
        "SELECT * FROM never_was",
        "SELECT nothing_such FROM files",
        "SELECT * FROM terms WHERE terms MATCH 'a AND'",
        "INSERT INTO files (path) VALUES ('a'), ('a')",
    ],
)
def test_a_mistake_in_a_query_is_no_damage(tmp_path, sql):
    assert not is_damage(error_of(Database(tmp_path / "index.db"), sql))


@pytest.mark.parametrize(
    ("harm", "sql"),
    [
        ("DROP TABLE files", COUNT),
        ("DROP TABLE terms", "SELECT * FROM term_counts"),
        ("DROP TABLE terms_config", "SELECT * FROM terms"),
        ("UPDATE terms_config SET v = 99", "SELECT * FROM terms"),
        ("UPDATE version SET token = CAST(x'ff' AS TEXT)", "SELECT token FROM version"),
    ],
)
def test_what_was_done_to_the_file_is_damage(tmp_path, harm, sql):
    path = tmp_path / "index.db"
    Database(path).rows(COUNT)
    with closing(sqlite3.connect(path)) as other:
        other.executescript(harm)
    assert is_damage(error_of(Database(path), sql))


def test_a_file_that_is_no_database_is_replaced_where_it_lies(tmp_path):
    path = tmp_path / "index.db"
    path.write_bytes(b"\xff" * 8192)
    db = Database(path)
    error = error_of(db, COUNT)  # whose traceback holds on to the connection
    db.discard()
    assert (is_damage(error), db.rows(COUNT), db.path) == (True, [(0,)], path)


def test_threads_that_meet_the_same_damage_share_one_new_index(tmp_path):
    db = Database(tmp_path / "index.db")
    with ThreadPoolExecutor(1) as other:
        other.submit(db.rows, COUNT).result()
        db.discard()
        db.rows(ADD)
        other.submit(db.discard).result()
        assert other.submit(db.rows, COUNT).result() == [(1,)]


def test_a_folder_can_be_deleted_once_the_work_is_over(tmp_path):
    db = Database(tmp_path / "scratch/index.db")
    with ThreadPoolExecutor(1) as other:
        other.submit(db.rows, COUNT).result()
        close_within(tmp_path / "scratch")
        db.path.unlink()
    assert not db.path.exists()


def test_neither_a_scratch_index_nor_a_damaged_one_outlives_the_process(tmp_path):
    script = """
import sys, pathlib, concurrent.futures
from memlens_core.index.database import Database
home = pathlib.Path(sys.argv[1])
homeless, held = Database(home / "a file/index.db"), Database(home / "index.db")
homeless.rows("SELECT 1")
other = concurrent.futures.ThreadPoolExecutor(1)
kept = other.submit(lambda: held.connection).result()
held.discard()
print(homeless.path.parent.parent)
"""
    (tmp_path / "a file").touch()
    (scratch := tmp_path / "scratch").mkdir()
    env = os.environ | {"TMPDIR": str(scratch)}
    command = [sys.executable, "-c", script, tmp_path]
    done = subprocess.run(command, env=env, check=True, capture_output=True, encoding="utf-8")
    assert done.stdout.strip() == str(scratch)
    assert (list(scratch.iterdir()), (tmp_path / "index.db").exists()) == ([], False)
