"""Private folders for throw-away copies of memory, which must not outlast their use."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_NAME = re.compile(r"memlens-copy-(\d{1,9})-\w+")


@contextmanager
def scratch_folder() -> Iterator[Path]:
    prefix = f"memlens-copy-{os.getpid()}-"
    with tempfile.TemporaryDirectory(prefix=prefix, ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


def sweep(*, own: bool = False) -> None:
    """Remove those of this user's whose process was killed, and with `own` this one's too."""
    with suppress(OSError), os.scandir(tempfile.gettempdir()) as entries:
        for entry in entries:
            if (named := _NAME.fullmatch(entry.name)) and _is_ours(entry):
                import psutil

                if (own and int(named[1]) == os.getpid()) or not psutil.pid_exists(int(named[1])):
                    shutil.rmtree(entry.path, ignore_errors=True)  # it refuses a link


def _is_ours(entry: os.DirEntry[str]) -> bool:
    return not hasattr(os, "getuid") or entry.stat(follow_symlinks=False).st_uid == os.getuid()
