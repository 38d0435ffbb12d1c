"""What an agent runs when a session starts, and after each write: `hook FOLDER_FOR_ITS_NOTES`.

It reads the event on stdin, as Claude Code words it. Most writes are not to memory, so until one
is, nothing of memlens is imported. Whatever happens, it ends soon and with success.
"""

import json
import os
import re
import sys
import threading
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

_MOST_SECONDS = 15
_MAY_BE_MEMORY = re.compile(r"(?:memory|rules)[/\\][^\"]*\.md|\b[A-Z]{4,9}(?:\.local)?\.md")
_NOT_MEMORY = re.compile(r"\b(?:README|CHANGELOG|LICENSE)\.md")


def stamps(files: list[str]) -> dict[str, list[int]]:
    found = {}
    for file in files:
        with suppress(OSError):
            status = os.stat(file)  # noqa: PTH116 - Path is slow for thousands
            found[file] = [status.st_mtime_ns, status.st_size]
    return found


def _concerns_memory(event: dict[str, Any], known: dict[str, list[int]]) -> bool:
    """A known file has changed, by whatever tool, or the tool names one that could be new."""
    given = event.get("tool_input") or {}
    named = " ".join(str(given.get(key, "")) for key in ("file_path", "path", "command"))
    is_new = named.strip() not in known and _MAY_BE_MEMORY.search(_NOT_MEMORY.sub("", named))
    return bool(is_new) or stamps(list(known)) != known


def respond(event: dict[str, Any], notes: Path) -> dict[str, Any]:
    root = event.get("workspace") or os.environ.get("CLAUDE_PROJECT_DIR") or event["cwd"]
    file = notes / f"{zlib.crc32(os.fsencode(root)):08x}.json"
    known = {}
    with suppress(OSError, ValueError):
        known = json.loads(file.read_bytes())
    if event["hook_event_name"] != "SessionStart" and not _concerns_memory(event, known):
        return {}
    from memlens.plugins.notices import look

    files, reply = look(Path(root), event["hook_event_name"], silent=bool(event.get("silent")))
    notes.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.write_text(json.dumps(stamps(files)), "utf-8")
    return reply


if __name__ == "__main__":
    timer = threading.Timer(_MOST_SECONDS, os._exit, [0])
    timer.daemon = True
    timer.start()
    with suppress(Exception):
        if reply := respond(json.load(sys.stdin.buffer), Path(sys.argv[1])):
            print(json.dumps(reply))
