"""The other places that still say what an edit took away."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from memlens_core.conflicts.rules import AGREES, LIKELY, compare, is_kin, same_owner
from memlens_core.index import Index, Vectors
from memlens_core.model import Hit, Passage
from memlens_core.reading.claim import Claim
from memlens_core.reading.lexer import aligned, pieces
from memlens_core.reading.lines import line_of
from memlens_core.reading.said import asserted, claims_at
from memlens_core.reading.wording import covered, distinctive, missing, size
from memlens_core.retrieval.search import rank
from memlens_core.text import gist, has_cjk, plain, values
from memlens_core.text.folding import simplify

_QUERY = 500
_PARAPHRASE = 0.8
"""The cosine from which two lines with no words in common say one thing."""
_SHORTEST_COPY = 4
_MOST_PIECES = 400


def surviving_copies(
    index: Index, vectors: Vectors, old: Passage, new: Passage | None
) -> list[Hit]:
    """`old` is gone from the index, and `new`, if any, stands in its place."""
    if new and _squeezed(old.text) == _squeezed(new.text) and not new.superseded:
        return []
    now = asserted(line_of(new)) if new and not new.superseded else []
    was = asserted(line_of(old))
    retracted = [claim for claim in was if not any(_repeats(kept, claim) for kept in now)]
    if was and not retracted:
        return []  # the edit only added to the line
    queries = [old.text, *(claim.text for claim in retracted[:3])]
    hits: dict[Passage, Hit] = {}
    for query in dict.fromkeys(plain(text)[:_QUERY] for text in queries):
        about = query if gist(old.subject) in gist(query) else f"{old.subject[:80]} {query}"
        for hit in rank(index, vectors, about).fused:
            hits.setdefault(hit.passage, hit)
    return [
        hit
        for hit in hits.values()
        if not hit.passage.superseded
        and _still_says(hit, claims_at(hit.passage, index.document), old, retracted, now)
    ]


def _squeezed(text: str) -> str:
    return gist(plain(text)).replace(" ", "")


def _still_says(
    hit: Hit, said: Sequence[Claim], old: Passage, retracted: list[Claim], now: list[Claim]
) -> bool:
    text, was = hit.passage.text, _squeezed(old.text)
    if not retracted or not said:  # code, an id, a question: only the very words count
        quoted = len(was) >= _SHORTEST_COPY and was in _squeezed(text) and not said
        return quoted or _squeezed(text) == was
    for ours in said:
        for theirs in retracted:
            if is_kin(ours, theirs):
                continue
            # A chunk's context speaks of its facts: `小明喜歡牛肉的記錄`.
            if hit.passage.kind == "field" and _quotes(ours, theirs):
                return True
            if same_owner(theirs, ours) != "other" and _repeats(ours, theirs):
                return True
            if ours.subject and _repeats(ours, theirs) and covered(theirs.subject, ours.words) == 1:
                return True
    verdicts = [v for ours in said for truth in now if (v := compare(ours, truth))]
    if AGREES in verdicts:
        return False
    alike = [(a, b) for a in said for b in retracted if _same_drift(a, b)]
    if any(verdict.confidence >= LIKELY for verdict in verdicts):
        return bool(alike)
    translated = has_cjk(text) != has_cjk(old.text) and len(retracted) == 1
    return translated and bool(alike) and hit.channels.get("vector", 0) >= _PARAPHRASE


def _quotes(ours: Claim, theirs: Claim) -> bool:
    named = theirs.subject and theirs.value and ours.verb == theirs.verb
    return bool(named) and _same_drift(ours, theirs) and not missing(theirs.words, ours.words)


def is_same_matter(copy: Passage, old: Passage) -> bool:
    """`The staging DB port` may be another port than `The staging port`: a person must decide."""
    was = asserted(line_of(old))
    known = "".join(claim.everything + claim.whole for claim in was)
    return not any(
        missing(ours.topic, known)
        for ours in asserted(line_of(copy))
        if any(theirs.topic and covered(theirs.topic, ours.topic) == 1 for theirs in was)
    )


def _same_drift(ours: Claim, theirs: Claim) -> bool:
    """Nothing that can be read off the two sets them apart."""
    return ours.holds == theirs.holds and not values.mismatch(ours.values, theirs.values)


def _repeats(ours: Claim, theirs: Claim) -> bool:
    """Whether our claim says all that theirs does."""
    if not _same_drift(ours, theirs) or bool(ours.change) != bool(theirs.change):
        return False
    if ("todo" in ours.cues) != ("todo" in theirs.cues):
        return False
    if not all(values.shared([value], ours.values) for value in theirs.values):
        return False
    if compare(theirs, ours) == AGREES and covered(theirs.value, ours.whole) in (0, 1):
        return not theirs.value or covered(theirs.value, ours.whole) == 1 or bool(theirs.values)
    verbs = {ours.verb, theirs.verb}
    if len(verbs) > 1 and not theirs.topic:
        return False
    if theirs.verb and ours.value and size(missing(ours.value, theirs.everything)) > 0:
        return False  # to like 牛肉麵 is another matter
    lacking = missing(theirs.words, ours.everything)
    substance = size(theirs.words) + len(theirs.values) > 1 or ours.words == theirs.words
    return substance and not distinctive(lacking) and covered(theirs.words, ours.words) >= 0.5


def suggested_fix(line: str, old: Passage, new: Passage | None) -> str | None:
    """The copy's source line with the same correction made, or None if that is not obvious."""
    if not new or new.superseded or old.text == new.text:
        return None
    fixed = line
    if line.count(old.text) == 1:
        return line.replace(old.text, new.text)
    before, after = plain(old.text), plain(new.text)
    for left, was, right, now in _edits(before, after):
        if (place := _place(aligned(fixed), left, was, right)) is not None:
            fixed = fixed[:place] + _in_script_of(line, now, old.text) + fixed[place + len(was) :]
    return fixed if fixed != line and _is_corrected(fixed, old, new) else None


def _edits(before: str, after: str) -> Iterator[tuple[list[str], str, list[str], str]]:
    """Each stretch that changed: the pieces before it, its old text, those after, its new text."""
    ours, theirs = pieces(before), pieces(after)
    if len(ours) + len(theirs) > _MOST_PIECES:
        return
    folded = [aligned(piece) for piece in ours]
    matcher = SequenceMatcher(None, folded, [aligned(piece) for piece in theirs], autojunk=False)
    for action, i, j, k, m in matcher.get_opcodes():
        if action != "equal":
            yield folded[:i], "".join(folded[i:j]), folded[j:], "".join(theirs[k:m])


def _place(line: str, left: list[str], was: str, right: list[str]) -> int | None:
    """Where the old words stand, by as much of their surroundings as the line shares."""
    reach = [(a, b) for a in range(4) for b in range(4) if a + b or len(was.strip()) > 1]
    for a, b in sorted(reach, key=sum, reverse=True):
        lead = "".join(left[-a:] if a else ())
        wanted = lead + was + "".join(right[:b])
        at = line.find(wanted)
        if gist(wanted) and line.count(wanted) == 1 and _is_whole(line, at, at + len(wanted)):
            return at + len(lead)
    return None


def _is_whole(line: str, start: int, end: int) -> bool:
    """Not the `80` in `8080`."""
    edges = line[max(start - 1, 0) : start + 1], line[end - 1 : end + 1]
    return not any(len(edge) == 2 and edge.isascii() and edge.isalnum() for edge in edges)


def _in_script_of(line: str, text: str, source: str) -> str:
    if not has_cjk(text) or not has_cjk(line):
        return text
    if simplify(line) != line:
        return _convert("s2tw", text) if simplify(source) == source else text
    return simplify(text) if _convert("s2t", line) != line else text


def _convert(direction: str, text: str) -> str:
    import opencc

    return str(opencc.OpenCC(direction).convert(text))


def _is_corrected(fixed: str, old: Passage, new: Passage) -> bool:
    """Half a correction is worse than none: every retracted claim must be gone from the line."""
    now, line = asserted(line_of(new)), line_of(old)
    retracted = [c for c in asserted(line) if not any(_repeats(kept, c) for kept in now)]
    said = asserted(line._replace(text=fixed, kind="paragraph"))
    return not any(_repeats(ours, theirs) for ours in said for theirs in retracted)
