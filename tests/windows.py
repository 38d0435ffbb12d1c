"""A pytest plug-in for Windows: it skips each test that needs what Windows, or Wine, lacks."""

import multiprocessing
import os
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pytest

UNIX_ONLY = {
    "test_every_other_byte_and_the_mode_are_kept": "file modes",
    "test_purging_leaves_a_deleted_secret_nowhere": "file modes",
    "test_a_change_of_the_same_size_with_the_mtime_restored_is_seen": "a time of last change",
    "test_hostile_files_under_a_cap_on_memory_and_processor_time": "resource limits",
    "test_cancelling_ends_its_own_children_and_no_other": "sleep",
    "test_git_dates_a_belief": "git",
    "test_an_append_at_the_very_moment_of_the_rename_is_carried_over": "to replace an open file",
    "test_the_wheel_runs_the_demo_from_any_folder": "a Python that starts with an empty PATH",
}


class Missing:
    def __init__(self, name):
        self.name = name

    def __getattr__(self, attribute):
        if attribute.startswith(("_", "pytest")):  # asked while tests are collected
            raise AttributeError(attribute)
        pytest.skip(f"needs {self.name}")


# Stand-ins, so that the tests beside those that use them can run.
sys.modules["resource"] = ModuleType("resource")
os.register_at_fork = lambda **_: None
_context = multiprocessing.get_context
multiprocessing.get_context = lambda how=None: Missing(how) if how == "fork" else _context(how)


def pytest_runtest_setup(item):
    if need := UNIX_ONLY.get(item.originalname):
        pytest.skip(f"needs {need}")
    if "lightrag" in item.fixturenames:
        try:
            import_module("pydantic_core")
        except ImportError:
            pytest.skip("needs pydantic, which Wine 8 cannot load")


@pytest.fixture(autouse=True)
def unix_habits(monkeypatch):
    link, chmod = Path.symlink_to, Path.chmod

    def linking(path, *args, **kwargs):
        link(path, *args, **kwargs)
        if not path.is_symlink() and not path.name.endswith("current"):  # pytest's own
            pytest.skip("needs symbolic links")

    def changing_mode(path, mode, **kwargs):
        if mode & 0o100 and path.is_file():
            pytest.skip("needs a script that runs by its #! line")
        chmod(path, mode, **kwargs)

    monkeypatch.setattr(Path, "symlink_to", linking)
    monkeypatch.setattr(Path, "chmod", changing_mode)
