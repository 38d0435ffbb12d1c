"""Swap a file's content in one step, without losing what another writer does meanwhile."""

import contextlib
import hashlib
import os
import shutil
import signal
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from memlens_core.model import MemlensError

# Windows cannot replace a file while anyone reads it, as the agent or a virus scanner may.
_IN_USE = 5, 32
_PAUSES = 0.02, 0.1, 0.3, 0.6
_WRITER_SECONDS = 2


def staging_file(file: Path) -> Path:
    """Beside the file, as a rename must be, under a name that recovery can find again."""
    return file.with_name(f".memlens-{hashlib.sha256(os.fsencode(file.name)).hexdigest()[:12]}.tmp")


def require_writable(path: str, file: Path) -> None:
    """A rename would succeed over a read-only file, and would cut a hard link loose."""
    if file.exists():
        status = file.stat()
        if not status.st_mode & 0o222 or not os.access(file, os.W_OK):
            raise MemlensError("edit.read_only", path=path)
        if status.st_nlink > 1:
            raise MemlensError("edit.hard_link", path=path)


def await_writers(files: Mapping[str, Path]) -> None:
    """A program that keeps a file open would go on writing to the old one, and lose its lines."""
    deadline = time.monotonic() + _WRITER_SECONDS
    while os.name != "nt" and (found := _writer(files)):  # on Windows the swap itself fails
        if time.monotonic() > deadline:
            raise found
        time.sleep(0.05)


def _writer(files: Mapping[str, Path]) -> MemlensError | None:
    import psutil

    names = {os.path.realpath(file): path for path, file in files.items()}
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            for opened in process.open_files():
                if opened.path in names and getattr(opened, "mode", "") != "r":  # Linux alone tells
                    about = {"program": process.name(), "pid": process.pid}
                    return MemlensError("edit.held_open", path=names[opened.path], **about)
    return None


def swap(
    path: str, file: Path, before: bytes | None, after: bytes | None, mode: int = 0o666
) -> None:
    """None stands for no file, and `mode` is for a new one.

    Refused if more than an append has happened to `before`.
    """
    for pause in (*_PAUSES, None):
        try:
            _swap(path, file, before, after, mode)
            break
        except OSError as error:
            if pause is None or getattr(error, "winerror", None) not in _IN_USE:
                raise MemlensError("edit.write_failed", path=path, cause=error.strerror) from error
            time.sleep(pause)


def _swap(path: str, file: Path, before: bytes | None, after: bytes | None, mode: int) -> None:
    staged = staging_file(file)
    try:
        if after is not None:
            _stage(staged, file, after, mode)
        with contextlib.ExitStack() as stack:
            watched = before is not None and os.name != "nt" and file.exists()
            old = stack.enter_context(file.open("rb")) if watched else None
            current = old.read() if old else file.read_bytes() if file.is_file() else None
            _append(staged, _appended(path, before, after, current))
            if after is None:
                file.unlink()
            else:
                staged.replace(file)
            # An append can still land on the old inode between that look and the rename.
            _append(file, _rest_of(old) if old else b"")
        _sync_folder(file.parent)
    finally:
        with contextlib.suppress(OSError):
            staged.unlink()


def _rest_of(old: BinaryIO) -> bytes:
    """Once a writer that opened it before the rename is done. Till then Linux grants no lease."""
    if sys.platform == "linux":
        import fcntl

        deadline = time.monotonic() + _WRITER_SECONDS
        while time.monotonic() < deadline:
            try:
                fcntl.fcntl(old, fcntl.F_SETSIG, signal.SIGURG)  # the default signal would kill us
                fcntl.fcntl(old, fcntl.F_SETLEASE, fcntl.F_RDLCK)
                break
            except BlockingIOError:
                time.sleep(0.005)
            except OSError:  # another user's file, or a file system with no leases
                break
    return old.read()


def _appended(path: str, before: bytes | None, after: bytes | None, current: bytes | None) -> bytes:
    """Whole lines that an agent added while the edit was being journalled and staged."""
    if current == before:
        return b""
    before, after = before or b"", after or b""
    if current and current.startswith(before) and before[-1:] == after[-1:] == b"\n":
        return current[len(before) :]
    raise MemlensError("edit.changed", path=path)


def _append(file: Path, data: bytes) -> None:
    if data:
        with file.open("ab") as stream:
            stream.write(data)


def _stage(staged: Path, file: Path, data: bytes, mode: int) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    staged.unlink(missing_ok=True)
    mode = 0o600 if file.exists() else mode
    with open(staged, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    if file.exists():
        with contextlib.suppress(OSError, AttributeError):  # only root may give a file away
            os.chown(staged, file.stat().st_uid, file.stat().st_gid)
        shutil.copystat(file, staged)
        os.utime(staged)


def _sync_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Windows and some network drives cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
