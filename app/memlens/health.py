"""A line of JSON on each workspace that is named, for the picker."""

import json
import sys
from contextlib import suppress

from memlens.tuning import tune_interpreter
from memlens_core import Workbench


def health(root: str) -> dict[str, int]:
    bench = Workbench(root, semantic="off")
    files, findings = bench.files.sync().files, bench.check()
    return {
        "files": files,
        "lines": len(bench.files.passages()),
        "problems": len(findings),
        "errors": sum(finding.severity == "error" for finding in findings),
        "unseen": len(bench.history.news()),
    }


if __name__ == "__main__":
    tune_interpreter()
    for root in sys.argv[1:]:
        found = {}
        with suppress(Exception):  # opening it will say why
            found = health(root)
        print(json.dumps(found), flush=True)
