"""Real kills and real rival processes."""

import gc
import itertools
import multiprocessing
import os
import signal
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

from memlens_core.edits.splice import Edit
from memlens_core.model import Span
from open_workbench import OpenWorkbench

FORK = multiprocessing.get_context("fork")
# A child that collected a model left by an earlier test would wait forever for its threads.
os.register_at_fork(after_in_child=gc.freeze)


def opened(root):
    bench = OpenWorkbench(root)
    bench.refresh()
    return bench


@cache
def warm_up():
    """Make one edit here, or each of hundreds of children would import all that an edit needs."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.md").write_text("- old\n")
        bench = opened(folder)
        bench.journal.apply(bench.propose([Edit(Span.at("a.md", 1), "replace", "- new")]))
        bench.journal.undo()


def in_child(work):
    child = FORK.Process(target=work)
    child.start()
    child.join()
    return child.exitcode


def killed_at(step, files, prepare):
    """Run what `prepare` gives, with a real SIGKILL at the step-th line run in these files.

    A line counts the first two times that it runs, which is once for each of two files.
    """

    def work():
        action, counter = prepare(), itertools.count(1)
        visits = Counter()

        def trace(frame, event, _):
            if not frame.f_code.co_filename.endswith(files):
                return None
            place = frame.f_code, frame.f_lineno
            visits[place] += event == "line"
            if event == "line" and visits[place] <= 2 and next(counter) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            return trace

        sys.settrace(trace)
        action()

    warm_up()
    code = in_child(work)
    assert code in (0, -signal.SIGKILL)
    return code != 0
