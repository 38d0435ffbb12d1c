"""Time memlens from the outside, beside qmd if that is on the PATH."""

import argparse
import json
import os
import pty
import shutil
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from workspaces import write_graph, write_workspace

MEMLENS = [sys.executable, "-m", "memlens"]
QUERY = "backup server invoice"
Figures = Iterator[tuple[str, float]]


def seconds(
    command: list[object], home: Path, before: Callable[[], object] = tuple, runs: int = 5
) -> float:
    """The median wall time of a whole process."""
    env = os.environ | {"MEMLENS_HOME": str(home)}
    if command[0] == "qmd":
        env |= dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"), str(home))
    times = []
    for _ in range(runs):
        before()
        began = time.perf_counter()
        done = subprocess.run(list(map(str, command)), env=env, capture_output=True, text=True)
        times.append(time.perf_counter() - began)
        if done.returncode > ("check" in command):
            raise SystemExit(f"{command} failed: {done.stderr}")
    return statistics.median(times)


def launch(root: Path, home: Path) -> float:
    """On a pty, with no index yet, until the query box is drawn."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (48, 170))
    env = os.environ | {"MEMLENS_HOME": str(home), "MEMLENS_LANG": "en", "TERM": "xterm-256color"}
    began, output = time.perf_counter(), b""
    with subprocess.Popen(
        [*MEMLENS, root], stdin=theirs, stdout=theirs, stderr=theirs, env=env
    ) as run:
        while b"ask your agent" not in output:
            output += os.read(ours, 65536)
        elapsed = time.perf_counter() - began
        run.kill()
    return elapsed


def commands(root: Path, scratch: Path) -> Figures:
    home = scratch / "home"
    note = next((root / "memory").iterdir())

    def afresh() -> None:
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir()

    def edit() -> None:
        lines = note.read_text("utf-8").split("\n")
        note.write_text("\n".join([*lines[:-2], f"- edited {time.time_ns()}", ""]), "utf-8")

    own = ["-w", root, "--semantic", "off"]
    tools = {"memlens": ([*MEMLENS, "index", *own],) * 2 + ([*MEMLENS, "search", QUERY, *own],)}
    if shutil.which("qmd"):
        add = ["qmd", "collection", "add", root, "--name", "notes"]
        tools["qmd"] = add, ["qmd", "update"], ["qmd", "search", QUERY]
    for name, (first, update, search) in tools.items():
        yield f"{name} first index, s", seconds(first, home, afresh, runs=3)
        yield f"{name} search, s", seconds(search, home)
        yield f"{name} index after an edit, s", seconds(update, home, edit)
        if name == "memlens":
            yield "memlens check, s", seconds([*MEMLENS, "check", *own], home, runs=3)
    yield "launch, s", statistics.median(launch(root, scratch / f"new{n}") for n in range(3))


def with_the_model(root: Path, scratch: Path) -> Figures:
    home = scratch / "semantic"
    seconds([*MEMLENS, "index", "-w", root, "--semantic", "off"], home, runs=1)
    lines = sum(len(file.read_text("utf-8").split("\n- ")) for file in root.rglob("*.md"))
    embedding = seconds([*MEMLENS, "index", "-w", root, "--semantic", "on"], home, runs=1)
    yield "lines embedded a second", lines / embedding
    command = [sys.executable, Path(__file__).with_name("interactive.py"), root]
    output = subprocess.check_output(command, env=os.environ | {"MEMLENS_HOME": str(home)})
    yield from json.loads(output).items()


def other_workspace(root: Path, home: Path, semantic: str) -> Figures:
    own = ["-w", root, "--semantic", semantic]
    yield "first index, s", seconds([*MEMLENS, "index", *own], home, runs=1)
    yield "search, s", seconds([*MEMLENS, "search", "Thing 4711", *own], home, runs=3)
    yield "check, s", seconds([*MEMLENS, "check", *own], home, runs=3)


def report(title: str, *groups: Figures) -> None:
    print(f"\n{title}")
    for figures in groups:
        for name, value in figures:
            print(f"  {name:<34}{value:9.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="real workspaces to check too")
    parser.add_argument("--notes", nargs="*", type=int, default=[1000, 10_000])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for notes in options.notes:
            scratch = Path(folder, str(notes))
            write_workspace(root := scratch / "workspace", 20 * notes)
            report(f"{notes:,} notes", commands(root, scratch), with_the_model(root, scratch))
        write_graph(graph := Path(folder, "graph"), 10_000, 50_000)
        home = Path(folder, "home")
        report("10,000 entities, 50,000 relations", other_workspace(graph, home, "off"))
        for root in options.folders:
            report(f"{root.name}, with the model", other_workspace(root, home, "on"))


if __name__ == "__main__":
    main()
