"""Time memlens from the outside, beside qmd if that is on the PATH. Prints a Markdown table.

It works on generated workspaces and on a copy of each FOLDER, always with a scratch home.
docs/measurements.md says what each row means.
"""

import argparse
import itertools
import json
import os
import pty
import select
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from memlens_core.settings import models_folder

HERE = Path(__file__).parent
MEMLENS = [sys.executable, "-m", "memlens"]
QUERY = "backup server invoice"
PASSED_ON = "PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "TMPDIR", "LANG"
PLACEHOLDER = b"ask your agent"
# A run is repeated, for a median, until it has been made so often or has taken so many seconds.
MOST_RUNS, PATIENCE = 5, 12
# With more than so many passages left, the records get borrowed vectors.
MOST_EMBEDDED = 20_000
# memlens reads a file again while it is this many seconds old or less.
SETTLING = 2.1
WAITING = (
    "SELECT DISTINCT vector FROM passages"
    " WHERE vector IS NOT NULL AND vector NOT IN (SELECT key FROM vectors)"
)


class Figure(NamedTuple):
    value: float
    megabytes: float = 0


Rows = Iterator[tuple[str, Figure]]


def ended(process: subprocess.Popen[bytes]) -> float:
    """Wait for it, and give its peak memory in megabytes."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def repeated(run: Callable[[], Figure], before: Callable[[], object] = tuple) -> Figure:
    runs: list[Figure] = []
    while len(runs) < MOST_RUNS and sum(figure.value for figure in runs) < PATIENCE:
        before()
        runs.append(run())
    seconds, megabytes = zip(*runs, strict=True)
    return Figure(statistics.median(seconds), max(megabytes))


class Trial:
    """The workspace in a scratch folder, with a home of its own beside it."""

    def __init__(self, root: Path) -> None:
        self.root, self.home = root, root.with_name("home")
        self.output = root.with_name("output")
        # Nothing else is passed on, lest it lead to an agent's real files.
        self.env = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        self.env |= dict.fromkeys(("HOME", "MEMLENS_HOME"), str(self.home))
        self.env |= {"MEMLENS_MODELS": str(models_folder()), "MEMLENS_LANG": "en"}
        self.env |= {"TERM": "xterm-256color"}

    def rows(self) -> Rows:
        time.sleep(SETTLING)
        indexing = repeated(self.memlens("index", "--semantic", "off"), self.afresh)
        yield "Passages", Figure(self.ask("SELECT count(*) FROM passages")[0])
        yield "Distinct beliefs", Figure(len(beliefs := self.ask(f"{WAITING} AND role = 'belief'")))
        yield "First `index`, s", indexing
        yield from self.launches(set(beliefs))
        yield from self.commands()
        yield from self.workbench()
        yield from self.qmd() if shutil.which("qmd") else ()

    def qmd(self) -> Rows:
        add = self.command("qmd", "collection", "add", self.root, "--name", "notes")
        yield "qmd: first index, s", repeated(add, self.afresh)
        yield "qmd: keyword search, s", repeated(self.command("qmd", "search", QUERY))
        yield "qmd: index after an edit, s", repeated(self.command("qmd", "update"), self.edit)

    def launches(self, beliefs: set[int]) -> Rows:
        """Leaves every passage with a vector."""
        drawn = self.launch(lambda screen: PLACEHOLDER in screen)
        yield "First launch to the query box, s", repeated(drawn, self.afresh)
        embedded = self.launch(lambda _: self.holds(beliefs))
        yield "First launch until every belief has a vector, s", repeated(embedded, self.afresh)
        # The workbench has begun to check and to read the past, which the commands must not find.
        made = self.rows_of("SELECT model, key, data FROM vectors")
        self.afresh()
        self.memlens("index", "--semantic", "off")()
        self.store_vectors(made)
        waiting = self.ask(WAITING)
        if len(waiting) > MOST_EMBEDDED:
            # Those of other passages take the same room and time, and are ready at once.
            lent = zip(waiting, itertools.cycle(made))
            self.store_vectors((model, key, data) for key, (model, _, data) in lent)
        elif waiting:
            seconds, megabytes = self.memlens("index", "--semantic", "on")()
            yield "Records embedded a second", Figure(len(waiting) / seconds, megabytes)

    def commands(self) -> Rows:
        unchecked = shutil.copytree(self.home, self.home.with_name("unchecked"))

        def forget() -> None:
            shutil.rmtree(self.home)
            shutil.copytree(unchecked, self.home)

        keyword = repeated(self.memlens("search", QUERY, "--semantic", "off"))
        yield "Keyword `search`, s", keyword
        yield "Semantic `search`, s", repeated(self.memlens("search", QUERY))
        yield "First `history`, s", repeated(self.memlens("history"), forget)
        yield "First `audit --packets`, s", repeated(self.memlens("audit", "--packets"), forget)
        yield "First `check`, s", repeated(check := self.memlens("check"), forget)
        for name, before in ("no change", tuple), ("an edit", self.edit):
            yield f"`check` after {name}, s", (again := repeated(check, before))
            yield f"`check` after {name}, in keyword searches", Figure(again.value / keyword.value)
        index = self.memlens("index", "--semantic", "off")
        yield "`index` after an edit, s", repeated(index, self.edit)

    def workbench(self) -> Rows:
        megabytes = self.command(sys.executable, HERE / "interactive.py", self.root)().megabytes
        for name, value in json.loads(self.output.read_bytes().splitlines()[-1]).items():
            if not name.endswith("MB"):
                yield name.capitalize(), Figure(value, megabytes)

    def memlens(self, *args: str) -> Callable[[], Figure]:
        return self.command(*MEMLENS, *args, "-w", self.root)

    def command(self, *args: object) -> Callable[[], Figure]:
        def run() -> Figure:
            with self.output.open("wb") as output:
                began = time.perf_counter()
                process = subprocess.Popen(
                    list(map(str, args)), env=self.env, stdout=output, stderr=output
                )
                megabytes = ended(process)
            if process.returncode not in (0, "check" in args):  # which gives 1 for a finding
                sys.exit(f"{args} failed:\n{self.output.read_text('utf-8')[-2000:]}")
            return Figure(time.perf_counter() - began, megabytes)

        return run

    def launch(self, done: Callable[[bytes], bool]) -> Callable[[], Figure]:
        """The workbench on a pty, until `done` with what it has drawn."""

        def run() -> Figure:
            ours, theirs = pty.openpty()
            termios.tcsetwinsize(theirs, (48, 170))
            began, screen = time.perf_counter(), b""
            streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
            process = subprocess.Popen([*MEMLENS, self.root], env=self.env, **streams)
            try:
                while not done(screen):
                    if process.poll() is not None:
                        sys.exit(f"the workbench ended:\n{screen.decode(errors='replace')}")
                    time.sleep(0.02)
                    while select.select([ours], [], [], 0)[0]:
                        screen = screen[-100_000:] + os.read(ours, 65536)
                seconds = time.perf_counter() - began
            finally:
                process.kill()
                os.close(ours)
                os.close(theirs)
            return Figure(seconds, ended(process))

        return run

    def afresh(self) -> None:
        shutil.rmtree(self.home, ignore_errors=True)
        self.home.mkdir()

    def edit(self) -> None:
        """Reword a line in the middle of MEMORY.md, or of whatever comes nearest to that."""
        files = self.root.rglob("*.md")
        file = min(files, key=lambda file: (file.name != "MEMORY.md", len(file.parts), file))
        lines = file.read_bytes().split(b"\n")
        bullets = [at for at, line in enumerate(lines) if line.startswith(b"- ")] or [0]
        lines[bullets[len(bullets) // 2]] += b" again"
        file.write_bytes(b"\n".join(lines))

    def index(self) -> closing[sqlite3.Connection]:
        (file,) = self.home.glob("**/index.db")
        return closing(sqlite3.connect(file))

    def rows_of(self, sql: str) -> list[Any]:
        with self.index() as db:
            return db.execute(sql).fetchall()

    def ask(self, sql: str) -> list[int]:
        return [value for (value,) in self.rows_of(sql)]

    def holds(self, keys: set[int]) -> bool:
        try:
            (stored,) = self.ask("SELECT coalesce(max(rowid), 0) FROM vectors")
            return stored >= len(keys) and keys <= set(self.ask("SELECT key FROM vectors"))
        except (ValueError, sqlite3.OperationalError):  # the index is still being made
            return False

    def store_vectors(self, vectors: Iterable[tuple[str, int, bytes]]) -> None:
        with self.index() as db, db:
            db.executemany("INSERT INTO vectors (model, key, data) VALUES (?, ?, ?)", vectors)


def measure(title: str, root: Path) -> dict[str, Figure]:
    figures = {}
    for name, figure in Trial(root).rows():
        print(
            f"{title}: {name}: {number(figure.value)}, {figure.megabytes:.0f} MB",
            file=sys.stderr,
            flush=True,
        )
        figures[name] = figure
    return figures


def number(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def report(columns: dict[str, dict[str, Figure]], compared: bool) -> None:
    """Memory is that of the last column, which is `compared` with the one before it."""
    *earlier, last = columns.values()
    titles = [*columns, *["Ratio"] * compared, "Peak MB"]
    print(f"| | {' | '.join(titles)} |\n|---{'|---' * len(titles)}|")
    for name in {name: None for own in columns.values() for name in own}:
        cells = [number(own[name].value) if name in own else "" for own in columns.values()]
        if compared:
            both = name in last and name in earlier[-1]
            cells.append(f"{last[name].value / earlier[-1][name].value:.1f}" if both else "")
        megabytes = last[name].megabytes if name in last else 0
        print(f"| {name} | {' | '.join(cells)} | {round(megabytes) or ''} |")


def fetch_model(scratch: Path) -> None:
    """So that no run is charged for the download or the conversion."""
    (scratch / "note.md").write_text("- A note\n")
    command = [*MEMLENS, "index", "--semantic", "on", "-w", scratch]
    env = os.environ | {"MEMLENS_HOME": str(scratch / ".home")}
    subprocess.run(command, env=env, stdout=subprocess.DEVNULL, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER", help="a real workspace")
    parser.add_argument("--lines", nargs="*", type=int, default=[20_000, 200_000])
    options = parser.parse_args()
    if missing := [folder for folder in options.folders if not any(folder.rglob("*.md"))]:
        parser.error(f"no Markdown in {missing[0]}")
    with tempfile.TemporaryDirectory() as scratch:
        fetch_model(Path(scratch))
    columns = {}
    for folder in options.folders:
        with tempfile.TemporaryDirectory() as scratch:
            # Links are followed, so that no edit can reach the original through one.
            root = shutil.copytree(
                folder,
                Path(scratch, "workspace"),
                copy_function=shutil.copyfile,
                ignore_dangling_symlinks=True,
            )
            columns[folder.name] = measure(folder.name, root)
    for lines in options.lines:
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch, "workspace")
            # Apart, since a child's peak memory starts from this process's own.
            generate = [sys.executable, HERE / "workspaces.py", root, str(lines), "--git"]
            subprocess.run(generate, check=True)
            columns[f"{lines:,} lines"] = measure(f"{lines:,} lines", root)
    if columns:
        report(columns, compared=len(options.lines) > 1)


if __name__ == "__main__":
    main()
