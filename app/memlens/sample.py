"""A scratch copy of the sample, so that the demo never changes the shipped one."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from memlens_core.settings import config_path


def sample_folder() -> Path:
    """Inside the package in a wheel; at the top of the repository in an editable install."""
    packaged = Path(__file__).with_name("sample_memory")
    return packaged if packaged.is_dir() else Path(__file__).parents[2] / "sample_memory"


@contextmanager
def scratch_workspace(files: dict[str, bytes] | None = None) -> Iterator[Path]:
    """A workspace with these files, or else the sample's. Its index and store vanish with it."""
    if files is None:
        source = sample_folder()
        files = {str(f.relative_to(source)): f.read_bytes() for f in source.rglob("*.md")}
    with tempfile.TemporaryDirectory(prefix="memlens-", ignore_cleanup_errors=True) as scratch:
        root, home = Path(scratch, "demo"), Path(scratch, "home")
        for folder in root, home:
            folder.mkdir()
        for name, data in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(data)
        if config_path().is_file():
            shutil.copyfile(config_path(), home / config_path().name)
        with mock.patch.dict(os.environ, MEMLENS_HOME=str(home)):
            yield root
