"""Keep each version of a memory file that memlens sees, and the day on which each line appeared."""

from __future__ import annotations

import datetime
import json
import os
import stat
from collections.abc import Mapping
from contextlib import suppress

from memlens_core.index import Index
from memlens_core.model import MemlensError
from memlens_core.sources.roles import is_log
from memlens_core.storage.store import PrivateFile, Store, now
from memlens_core.storage.versions import Look, Seen, Version, Versions

LIMIT = 50 * 2**20
"""The bytes that a workspace's kept versions may take, compressed."""


def keep_versions(index: Index, store: Store) -> None:
    """Call it after a sync. If the store cannot be written now, a later call catches up."""
    if not index.workspace.settings.history:
        return
    with store.if_available():
        look = store.versions.last_look()
        if look is None or look.token != index.version:
            # In this order, so that no other process has seen anything newer than this view.
            with store.transaction(), index.db.transaction():
                _note_private(index, store, _keep(index, store.versions))
                freed = store.versions.trim(LIMIT, is_log)
            if freed > LIMIT / 2:  # less is soon filled again
                store.compact()


def line_dates(seen: Seen | None) -> dict[int, str]:
    dates = json.loads(seen.dates) if seen and seen.dates else {}
    return {int(line): date for line, date in dates.items()}


def _keep(index: Index, versions: Versions) -> list[str]:
    """Gives the paths that have a new version."""
    look, current = versions.last_look(), index.digests()
    seen = {row.path: row for row in versions.seen.rows()}
    number = look.number + 1 if look else 0
    changes: list[Version] = []
    for path in sorted(seen.keys() | current.keys()):
        before, after = seen[path].digest if path in seen else None, current.get(path)
        if before == after:
            continue
        if after:
            versions.keep(index.data(path) or b"")
            versions.seen.put(Seen(path, after))
        else:
            versions.seen.delete(path=path)
        if look and (at := _when(index, path, before, after, look.at)):
            changes.append(Version(number, path, at, before, after))
    versions.changes.put(*changes)
    _date_lines(versions, [change for change in changes if not is_log(change.path)], seen)
    versions.looked(Look(index.version, now(), number))
    return [path for path in current if path not in seen or seen[path].digest != current[path]]


def _note_private(index: Index, store: Store, paths: list[str]) -> None:
    for path in paths:
        with suppress(OSError, MemlensError):
            mode = stat.S_IMODE(index.workspace.resolve(path).stat().st_mode)
            if mode & stat.S_IROTH:
                store.private_files.delete(path=path)
            else:
                store.private_files.put(PrivateFile(path, mode))


def _when(index: Index, path: str, before: str | None, after: str | None, since: str) -> str | None:
    """None if the file did not change, but only came into view or went out of it.

    A change of settings does that, as does a folder that cannot be read for a while.
    """
    start, end = (datetime.datetime.fromisoformat(at).timestamp() for at in (since, now()))
    try:
        status = os.stat(index.workspace.resolve(path))  # noqa: PTH116
    except (FileNotFoundError, NotADirectoryError):
        return now()
    except (OSError, MemlensError):
        return now() if before and after else None
    if not after or (not before and max(status.st_mtime, status.st_ctime) < start):
        return None
    # memlens may not have run for weeks, so the file knows better when it was written.
    written = status.st_mtime if start <= status.st_mtime <= end else end
    return datetime.datetime.fromtimestamp(written).astimezone().isoformat(timespec="seconds")


def _date_lines(versions: Versions, changes: list[Version], seen: Mapping[str, Seen]) -> None:
    if not changes:
        return
    from memlens_core.history.lines import FileVersions, compare, texts
    from memlens_core.text.diff import pairs

    kept = versions.contents(key for change in changes for key in (change.before, change.after))
    known = {c.path: c for c in changes if c.before is None or c.before in kept}
    files = [
        FileVersions(path, kept.get(change.before or ""), kept.get(change.after or ""))
        for path, change in known.items()
    ]
    old = {path: line_dates(seen.get(path)) for path in known}
    new: dict[str, dict[int, str]] = {}
    for path, before, after in files:
        same = pairs(texts(before) or (), texts(after) or ()) if old[path] else {}
        new[path] = {
            now + 1: old[path][was + 1] for now, was in same.items() if was + 1 in old[path]
        }
    news = compare(files)
    for line in news.added:
        new[line.path][line.line] = known[line.path].at[:10]
    for earlier, line in news.carried:
        if date := old[earlier.path].get(earlier.line):
            new[line.path][line.line] = date
    for path, dates in new.items():
        if dates and (digest := known[path].after):
            versions.seen.put(Seen(path, digest, json.dumps(dates)))
