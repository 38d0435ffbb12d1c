"""What a hook adds to an agent's write: `hooks.py WORKSPACE FILE`. It works on a copy."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 9


def seconds(scratch: Path, name: str, event: str = "PostToolUse") -> float:
    root = scratch / "workspace"
    with (root / name).open("a", encoding="utf-8") as file:
        file.write(f"- The meter read {time.time_ns()}.\n")
    given = {"hook_event_name": event, "cwd": str(root), "tool_input": {"path": str(root / name)}}
    command = [sys.executable, "-P", "-m", "memlens.plugins.hook", str(scratch / "notes")]
    variables = os.environ | {"MEMLENS_HOME": str(scratch / "home"), "HOME": str(scratch)}
    start = time.perf_counter()
    subprocess.run(command, input=json.dumps(given).encode(), env=variables, capture_output=True)
    return time.perf_counter() - start


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        shutil.copytree(sys.argv[1], scratch / "workspace", symlinks=True)
        print(f"first session: {seconds(scratch, 'a.py', 'SessionStart'):.2f} s")
        for label, name in ("not to memory", "a.py"), ("to memory", sys.argv[2]):
            median = statistics.median(seconds(scratch, name) for _ in range(RUNS))
            print(f"a write {label}: {median:.3f} s")
