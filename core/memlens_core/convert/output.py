"""Write all of a conversion's files or none, and say what it lost."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from memlens_core.model import MemlensError, Message
from memlens_core.text.secrets import mask

_EXAMPLES = 5


class Conversion(NamedTuple):
    written: list[Path]
    losses: list[Message]
    """What was lost, changed or guessed."""

    def hiding(self, secrets: Iterable[str]) -> "Conversion":
        """The files are exact. The losses are printed, and quote names that may be secrets."""
        masked = partial(mask, known=frozenset(secrets))
        return self._replace(losses=[loss.rewritten(masked) for loss in self.losses])


def tally(code: str, items: Iterable[object]) -> list[Message]:
    """One message for all the losses of a kind, or none if there are none."""
    names = list(map(str, items))
    examples = [name[:80] for name in names[:_EXAMPLES]] + ["…"] * (len(names) > _EXAMPLES)
    return [Message(code, count=len(names), examples=examples)] if names else []


def real(path: Path) -> Path:
    return Path(os.path.realpath(path.expanduser()))


def write_files(files: Mapping[str, str], out: Path, source: Path, *, force: bool) -> list[Path]:
    out, source = real(out), real(source)
    targets = {out / name: text for name, text in files.items()}
    try:
        for target in targets:
            _require_free(target, out, source, force)
        _write_all(targets, out)
    except OSError as error:
        raise MemlensError("convert.write_failed", path=out, cause=error.strerror) from error
    return list(targets)


def _require_free(target: Path, out: Path, source: Path, force: bool) -> None:
    if real(target).is_relative_to(source):
        raise MemlensError("convert.inside_source", path=target, source=source)
    if not real(target).is_relative_to(out):
        raise MemlensError("convert.outside", path=target, out=out)
    if target.is_dir():
        raise MemlensError("convert.folder_in_the_way", path=target)
    if os.path.lexists(target) and not force:
        raise MemlensError("convert.exists", path=target)


def _write_all(targets: Mapping[Path, str], out: Path) -> None:
    """Stage every file, then move them in. A failure takes back each step, last first."""
    with contextlib.ExitStack() as undo:
        _make_folder(out, undo)
        staging = Path(tempfile.mkdtemp(prefix=".memlens-", dir=out))
        undo.callback(staging.rmdir)  # fails, and so keeps it, if an old file could not go back
        for number, text in enumerate(targets.values()):
            undo.callback((staging / str(number)).unlink, missing_ok=True)
            _stage(staging / str(number), text)
        for number, target in enumerate(targets):
            _make_folder(target.parent, undo)
            if os.path.lexists(target):
                undo.callback(target.replace(staging / f"{number}.old").replace, target)
            (staging / str(number)).replace(target)
            undo.callback(target.unlink)
        undo.pop_all()
    shutil.rmtree(staging, ignore_errors=True)


def _make_folder(folder: Path, undo: contextlib.ExitStack) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent, undo)
        folder.mkdir()
        undo.callback(folder.rmdir)


def _stage(file: Path, text: str) -> None:
    with open(file, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
        stream.write(text.encode(errors="replace"))
        stream.flush()
        os.fsync(stream.fileno())
