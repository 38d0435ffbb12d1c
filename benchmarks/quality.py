"""Score search on LoCoMo and DRCD: the share of questions with a right line in the first five hits.

FOLDER holds either set or both, at any depth, as their publishers give them:

  LoCoMo  locomo10.json, or the files unpacked from locomo10.zip    (snap-research/locomo)
  DRCD    DRCD_dev.json                                             (DRCKnowledgeTeam/DRCD)

Each conversation, and DRCD as a whole, is written out as a scratch workspace of bullets.
"""

import argparse
import datetime
import json
import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from memlens_core import Workbench

CHANNELS = {"Keyword": "keyword", "Fuzzy": "fuzzy", "Semantic": "vector", "Entity": "entity"}
CHANNELS |= {"Fused": "fused"}
CONVERSATIONS, ARTICLES, HITS = ("26", "30", "41"), 100, 5
UNANSWERABLE = 5
Json = dict[str, Any]
Place = tuple[str, int]


class Trial:
    """A workspace, and questions with the lines that answer them."""

    def __init__(self) -> None:
        self.files: dict[str, list[str]] = {}
        self.questions: list[tuple[str, set[Place]]] = []

    def note(self, path: str, title: str, text: str) -> Place:
        lines = self.files.setdefault(path, [f"# {title}", ""])
        lines.append(f"- {' '.join(text.split())}")
        return path, len(lines)

    def score(self) -> Counter[str]:
        """How many questions there are, and how many each channel gets right."""
        tally = Counter(questions=len(self.questions))
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["MEMLENS_HOME"] = f"{scratch}/home"
            (root := Path(scratch, "workspace")).joinpath("memory").mkdir(parents=True)
            for path, lines in self.files.items():
                (root / path).write_text("\n".join([*lines, ""]), "utf-8")
            bench = Workbench(root, semantic="on")
            bench.refresh()
            for question, right in self.questions:
                pack = bench.search(" ".join(question.split()))
                for name, channel in CHANNELS.items():
                    hits = getattr(pack, f"{channel}_chunks")[:HITS]
                    tally[name] += any((hit.span.path, hit.span.line) in right for hit in hits)
        return tally


def conversations(data: dict[Path, Any]) -> Iterator[tuple[str, Json]]:
    """By number, each as one flat object. The single file nests what the others do not."""
    for file, held in data.items():
        for sample in held if isinstance(held, list) else [held]:
            if isinstance(sample, dict) and "qa" in sample:
                number = sample.get("sample_id", file.stem).removeprefix("conv-")
                yield (
                    number,
                    sample | sample.get("conversation", {}) | sample.get("observation", {}),
                )


def locomo(conversation: Json) -> Trial:
    """A session's observations make a dated note. A right one cites a turn of the evidence."""
    trial, citing = Trial(), {}
    for key, speakers in conversation.items():
        if session := re.fullmatch(r"session_(\d+)_observation", key):
            when = conversation[f"session_{session[1]}_date_time"].partition(" on ")[2]
            day = datetime.datetime.strptime(when, "%d %B, %Y").date().isoformat()
            for text, turns in (seen for own in speakers.values() for seen in own):
                place = trial.note(f"memory/{day}-{session[1]}.md", day, text)
                for turn in re.findall(r"D\d+:\d+", str(turns)):
                    citing.setdefault(turn, []).append(place)
    for asked in conversation["qa"]:
        right = {place for turn in asked["evidence"] for place in citing.get(turn, ())}
        if right and asked["category"] != UNANSWERABLE:
            trial.questions.append((asked["question"], right))
    return trial


def drcd(articles: list[Json]) -> Trial:
    """A note to an article and a bullet to a sentence. The right one is where the answer starts."""
    trial = Trial()
    for article in articles:
        for paragraph in article["paragraphs"]:
            places: dict[int, Place] = {}
            for sentence in re.finditer(r"[^。！？]+[。！？]?", paragraph["context"]):
                place = trial.note(
                    f"memory/topic-{article['id']}.md", article["title"], sentence[0]
                )
                places |= dict.fromkeys(range(*sentence.span()), place)
            for asked in paragraph["qas"]:
                place = places.get(asked["answers"][0]["answer_start"])
                trial.questions.append((asked["question"], {place} if place else set()))
    del trial.questions[1::2]
    return trial


def report(name: str, trials: Iterable[Trial]) -> None:
    tally = sum((trial.score() for trial in trials), Counter())
    shares = (f"{tally[channel] / tally['questions']:.3f}" for channel in CHANNELS)
    print(f"| {name} | {tally['questions']} | {' | '.join(shares)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    files = sorted(file for file in options.folder.rglob("*.json") if not file.name.startswith("."))
    data = {file: json.loads(file.read_bytes()) for file in files}
    talks = {number: talk for number, talk in conversations(data) if number in CONVERSATIONS}
    development = [file for file in files if re.match(r"drcd[-_]dev", file.name, re.IGNORECASE)]
    if not talks and not development:
        parser.error(f"neither set is in {options.folder}")
    print(f"| Set | Questions | {' | '.join(CHANNELS)} |\n{'|---' * (2 + len(CHANNELS))}|")
    if talks:
        report(f"LoCoMo {', '.join(talks)}", map(locomo, talks.values()))
    for file in development[:1]:
        report("DRCD", [drcd(data[file]["data"][:ARTICLES])])


if __name__ == "__main__":
    main()
