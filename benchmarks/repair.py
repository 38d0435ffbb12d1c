"""Score locate and the search for copies on workspaces whose stale facts are labelled.

    repair.py LABELS WORKSPACES [--vary]

LABELS holds NAME.yaml for each folder WORKSPACES/NAME, with a list `facts`. A fact has `stale`
(the wrong lines, as FILE:LINE), `copies` (notes that say it too), `correction` (what the owner
would type) and `sure`. `--vary` scores locate again with each of its weights halved and doubled,
which is how they were chosen.
"""

import argparse
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import yaml

from memlens_core import Workbench
from memlens_core.search.locate import ranking
from memlens_core.values import Edit

WEIGHTS = (
    "_WHOLE_SENTENCE _HOLDS_OLD _OTHER_VALUE _DISAGREES "
    "_OTHER_LANGUAGE _HEADING _TOPIC_FILE _NEIGHBOUR"
)


def labelled(labels, workspaces):
    for file in sorted(labels.glob("*.yaml")):
        bench = Workbench(workspaces / file.stem, semantic="on")
        bench.refresh()
        facts = yaml.safe_load(file.read_text("utf-8"))["facts"] or []
        yield from ((bench, fact) for fact in facts if fact["sure"] and not fact.get("either"))


def lines(spans):
    return {f"{s.path}:{n}" for s in spans for n in range(s.line, s.end_line + 1)}


def score_locate(cases):
    count = Counter()
    for bench, fact in cases:
        if fact.get("correction"):
            suspects = bench.recall.locate(fact["correction"])
            stale = [
                s for s in suspects if lines([s.hit.span, *s.hit.copies[:2]]) & {*fact["stale"]}
            ]
            place = suspects.index(stale[0]) if stale else len(suspects) + 5
            agreed = any(suspect.stance == "agrees" for suspect in stale)
            count.update(facts=1, first=place == 0, top_five=place < 5, said_to_agree=agreed)
    return dict(count)


def score_copies(cases):
    """The first stale line gets its labelled edit. How many of the fact's others are listed?"""
    count = Counter()
    for bench, fact in (case for case in cases if case[1].get("edit")):
        (path, _, line), others = fact["stale"][0].rpartition(":"), set(fact["stale"][1:])
        span = bench.files.open(path).to(int(line))
        text = span.source
        for start, end, words in reversed(fact["edit"]):
            text = text[:start] + words + text[end:]
        replay = bench.replays.preview(bench.edits.propose([Edit(span, "replace", text)]), "")
        beliefs = [copy.passage for copy in replay.copies if copy.passage.role == "belief"]
        listed = [passage.span for passage in (*beliefs, *replay.related)]
        count.update(facts=1, others=len(others), found=len(others & lines(listed)))
        count.update(listed=len(listed))
    return dict(count)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("workspaces", type=Path)
    parser.add_argument("--vary", action="store_true")
    options = parser.parse_args()
    cases = list(labelled(options.labels, options.workspaces))
    print("locate", score_locate(cases))
    print("copies", score_copies(cases))
    for name in WEIGHTS.split() if options.vary else ():
        for factor in 0.5, 2:
            with patch.object(ranking, name, getattr(ranking, name) * factor):
                print(f"{name} × {factor}", score_locate(cases))


if __name__ == "__main__":
    main()
