"""Real kills and real rival processes."""

import gc
import itertools
import multiprocessing
import os
import signal
import sys

from open_workbench import OpenWorkbench

FORK = multiprocessing.get_context("fork")
# A child that collected a model left by an earlier test would wait forever for its threads.
os.register_at_fork(after_in_child=gc.freeze)


def opened(root):
    bench = OpenWorkbench(root)
    bench.refresh()
    return bench


def in_child(work):
    child = FORK.Process(target=work)
    child.start()
    child.join()
    return child.exitcode


def killed_at(step, files, prepare):
    """Run what `prepare` gives, with a real SIGKILL at the step-th line run in these files."""

    def work():
        action, counter = prepare(), itertools.count(1)

        def trace(frame, event, _):
            if not frame.f_code.co_filename.endswith(files):
                return None
            if event == "line" and next(counter) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            return trace

        sys.settrace(trace)
        action()

    code = in_child(work)
    assert code in (0, -signal.SIGKILL)
    return code != 0
