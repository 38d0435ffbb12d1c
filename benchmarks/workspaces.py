"""Write a seeded workspace that is shaped like real memory.

The shares below are those of public OpenClaw workspaces of 7,000 lines and more.
"""

import argparse
import datetime
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

from phrases import CHINESE, Writer

STANDING = {"MEMORY": 300, "AGENTS": 220, "TOOLS": 300, "USER": 160, "IDENTITY": 60, "SOUL": 40}
BELIEFS, TRANSCRIPTS = 0.18, 0.35
TOPIC_LINES, NOTE_LINES, TRANSCRIPT_LINES = 130, 120, 220
CHINESE_FILES = 0.35
REPEATED_BLOCKS = 0.08
LAST_DAY = datetime.date(2026, 3, 31)
Lines = list[str]


class Author:
    """Writes whole files, each in one language."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._writers = Writer(seed), Writer(seed, CHINESE)
        self._writer = self._writers[0]
        self._written: list[Lines] = []

    def document(self, title: str, size: int) -> Lines:
        self._choose_language()
        lines = [f"# {title}", ""]
        while len(lines) < size:
            lines += [f"{self._random.choice(['##', '###', '###'])} {self._writer.title()}", ""]
            lines += self._block()
            while self._random.random() < 0.3:
                lines += self._block()
        return lines

    def transcript(self, day: datetime.date, size: int) -> Lines:
        self._choose_language()
        lines = [f"# Session: {day}", "", f"- **Source**: {self._writer.fill('{tool}')}", ""]
        while len(lines) < size:
            lines += [f"user: {self._writer.prose()}", f"assistant: {self._writer.prose()}", ""]
            while self._random.random() < 0.7:
                lines += self._block()
        return lines

    def length(self, mean: int) -> int:
        return 10 + int(self._random.expovariate(1 / mean))

    def _choose_language(self) -> None:
        self._writer = self._writers[self._random.random() < CHINESE_FILES]

    def _block(self) -> Lines:
        if self._written and self._random.random() < REPEATED_BLOCKS:
            return self._random.choice(self._written[-300:])
        kinds = {
            self._list: 36,
            self._labelled: 20,
            self._prose: 28,
            self._table: 5,
            self._code: 11,
        }
        write = self._random.choices(list(kinds), list(kinds.values()))[0]
        self._written.append([*write(), ""])
        return self._written[-1]

    def _list(self) -> Iterator[str]:
        marker = self._random.choices(["-", "1.", "- [ ]", "- [x]"], [16, 3, 1, 1])[0]
        for _ in range(self._random.randint(2, 6)):
            long = self._random.random() < 0.06
            yield f"{marker} {self._writer.prose() if long else self._writer.line()}"
            while self._random.random() < 0.12:
                yield f"   - {self._writer.fragment()}"

    def _labelled(self) -> Iterator[str]:
        yield f"**{self._writer.title()}:**"
        yield from self._list()

    def _prose(self) -> Iterator[str]:
        yield self._writer.prose()
        while self._random.random() < 0.4:
            yield self._writer.field() + self._writer.fragment()

    def _table(self) -> Iterator[str]:
        fill = self._writer.fill
        yield f"| {fill('{A}')} | {fill(self._writer.language.keys)} | {fill('{A}')} |"
        yield "|---|---|---|"
        for _ in range(self._random.randint(2, 8)):
            yield f"| {fill('{A} {b}')} | {fill('{state}|{m}|✅')} | {self._writer.fragment()} |"

    def _code(self) -> Iterator[str]:
        commands = "./{file} --limit {m}|# {Verb} the {a}|cat {file}|  retries_{n}: {m},"
        yield "```bash"
        for _ in range(self._random.randint(1, 8)):
            yield self._writers[0].fill(commands)
        yield "```"


def write_workspace(root: Path, lines: int, seed: int = 1) -> None:
    """About `lines` lines, blank ones included: standing files, topics, notes and transcripts."""
    author, names, files = Author(seed), Writer(seed), {}

    def room(share: float) -> int:
        return int(lines * share) - sum(map(len, files.values()))

    shrink = min(1, lines * BELIEFS / sum(STANDING.values()))
    for name, size in STANDING.items():
        files[f"{name}.md"] = author.document(f"{name}.md", int(size * shrink))
    while (left := room(BELIEFS)) > 0:
        name = names.fill("{a}-{b}-notes")
        files[f"memory/topics/{name}.md"] = author.document(
            name, min(left, author.length(TOPIC_LINES))
        )
    day, talk, diary = LAST_DAY, 0, room(1)
    while (left := room(1)) > 0:
        if talk < (diary - left) * TRANSCRIPTS / (1 - BELIEFS):
            said = author.transcript(day, min(left, author.length(TRANSCRIPT_LINES)))
            files[f"memory/{day}-{names.fill('{a}-{b}')}.md"] = said
            talk += len(said)
        else:
            size = min(left, author.length(NOTE_LINES))
            files[f"memory/{day}.md"] = author.document(str(day), size)
            day -= datetime.timedelta(1)
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text("\n".join(text), "utf-8")


def commit_by_day(root: Path) -> None:
    """Give it a git history that ends in its files as they are.

    Each dated file is a commit, which also rewrites a line of MEMORY.md. One in fifty rewrites a
    third of its bullets.
    """
    chance, writer = random.Random(3), Writer(3)
    files = {f.relative_to(root).as_posix(): f.read_bytes() for f in sorted(root.rglob("*.md"))}
    dated = [path for path in files if path.startswith("memory/2")]
    memory, commits = files["MEMORY.md"].split(b"\n"), []
    for number, path in enumerate(reversed(dated), 1):
        commits.append((path[7:17], {path: files.pop(path), "MEMORY.md": b"\n".join(memory)}))
        bullets = [at for at, line in enumerate(memory) if line.startswith(b"- ")]
        for at in chance.sample(bullets, 1 if number % 50 else len(bullets) // 3):
            memory[at] = f"- {writer.line()}".encode()
    commits.append((commits[-1][0], files | {"MEMORY.md": b"\n".join(memory)}))
    stream = bytearray()
    for day, changed in reversed(commits):
        when = int(datetime.datetime.fromisoformat(f"{day}T12:00Z").timestamp())
        stream += b"commit refs/heads/main\ncommitter Agent <agent@example.com> %d +0000\n" % when
        stream += b"data 5\nNotes\n"
        for path, data in changed.items():
            stream += b"M 644 inline %s\ndata %d\n%s\n" % (path.encode(), len(data), data)
    for command in "init -q -b main", "fast-import --quiet", "reset -q":
        subprocess.run(["git", "-C", root, *command.split()], input=stream, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument("lines", type=int)
    parser.add_argument("--git", action="store_true", help="with a commit for each dated file")
    options = parser.parse_args()
    options.folder.mkdir(parents=True)
    write_workspace(options.folder, options.lines)
    if options.git:
        commit_by_day(options.folder)
