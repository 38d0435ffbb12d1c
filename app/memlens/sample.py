"""A scratch copy of memory, so that a demo or a recording never changes the real one."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from memlens_core import Workbench
from memlens_core.workbench.machine import close_within, config_path


def sample_folder() -> Path:
    """Inside the package in a wheel; at the top of the repository in an editable install."""
    packaged = Path(__file__).with_name("sample_memory")
    return packaged if packaged.is_dir() else Path(__file__).parents[2] / "sample_memory"


def _sample_files() -> dict[str, bytes]:
    source = sample_folder()
    return {str(file.relative_to(source)): file.read_bytes() for file in source.rglob("*.md")}


def _masked_files(workspace: Path) -> dict[str, bytes]:
    """Masked in the copy itself, so that no pane can show a secret."""
    bench = Workbench(workspace, semantic="off")
    bench.refresh()
    files = {path: text.encode() for path, text in bench.files.masked_texts().items()}
    settings = {
        "include": list(files),
        "budget": bench.settings.budget,
        "host": bench.settings.host,
    }
    lines = (
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items()
    )
    return files | {"memlens.toml": "".join(lines).encode()}


@contextmanager
def scratch_workspace(workspace: Path | None = None) -> Iterator[Path]:
    """A copy of that workspace, or else of the sample. Its index and store vanish with it."""
    files = _masked_files(workspace) if workspace else _sample_files()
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
            try:
                yield root
            finally:
                close_within(Path(scratch))
