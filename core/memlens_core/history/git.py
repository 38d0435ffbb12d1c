"""Who wrote a line, and when, as git remembers it."""

import datetime
import os
import re
import subprocess
from pathlib import Path

from rapidfuzz.distance import Indel

_SECONDS = 5
_ENTRY = re.compile(
    rb"^author (.*)\n.*\nauthor-time (-?\d+)\nauthor-tz (.*)\n(?:[^\t].*\n)*\t(.*)", re.MULTILINE
)
# A workspace may be a stranger's, and so may its .git/config.
_GIT = (
    *("git", "--no-pager", "--no-optional-locks", "--literal-pathspecs"),
    *("-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}"),
    *("-c", "protocol.allow=never"),
)


def blame(file: Path, line: int) -> tuple[str, str] | None:
    """The author and the ISO date; None outside git, or for a line that is not committed."""
    file = Path(os.path.realpath(file))
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    environment |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_TERMINAL_PROMPT": "0"}
    # HEAD and not the work tree, which git would pass through the repository's filters.
    command = "blame", "--line-porcelain", "--no-textconv", "--ignore-revs-file=", "HEAD", "--"
    try:
        current = file.read_bytes().splitlines()
        output = subprocess.run(
            [*_GIT, "-C", str(file.parent), *command, file.name],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            check=True,
        ).stdout
        entries = _ENTRY.findall(output)
        committed = [entry[3].removesuffix(b"\r") for entry in entries]
        for block in Indel.opcodes(committed, current).as_matching_blocks():
            if block.b < line <= block.b + block.size:
                author, seconds, zone, _ = entries[block.a + line - 1 - block.b]
                there = datetime.datetime.strptime(zone.decode(), "%z").tzinfo
                written = datetime.datetime.fromtimestamp(int(seconds), there)
                return author.decode(errors="replace"), written.date().isoformat()
    except (OSError, ValueError, OverflowError, subprocess.SubprocessError):
        pass
    return None
