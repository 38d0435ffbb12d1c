"""Interpreter settings for a program that holds many small, long-lived objects."""

import atexit
import gc
import sys


def tune_interpreter() -> None:
    # By default, each few hundred new objects start a collection, and every so often one walks
    # all the parsed memory: a third of an index's time, and a stutter while typing.
    gc.set_threshold(100_000, 50, 1000)
    # To free them one by one would be a tenth of a command's time.
    atexit.register(gc.freeze)
    # Typing waits this long for the interpreter whenever a background thread holds it.
    sys.setswitchinterval(0.0005)
