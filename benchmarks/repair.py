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
from memlens_core.search.locate.ranking import ranking as locate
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
    count = Counter()
    for bench, fact in cases:
        path, _, line = fact["stale"][0].rpartition(":")
        beliefs = {place for place in fact["stale"] if not place.startswith(f"{path}:")}
        if beliefs or fact["copies"]:
            change = bench.edits.propose([Edit(bench.files.open(path).to(int(line)), "delete")])
            copies = bench.replays.preview(change, "").copies
            found = lines(copy.span for copy in copies)
            count.update(beliefs=len(beliefs), beliefs_found=len(beliefs & found))
            count.update(notes=len(fact["copies"]), notes_found=len(found & {*fact["copies"]}))
            count.update(listed=len(copies))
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
            with patch.object(locate, name, getattr(locate, name) * factor):
                print(f"{name} × {factor}", score_locate(cases))


if __name__ == "__main__":
    main()
