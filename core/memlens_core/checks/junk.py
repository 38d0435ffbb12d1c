"""`junk`: a placeholder or an error message that was saved as if it were memory.

"The rest is unchanged" means that a rewrite dropped the rest. An error in a note's place means
that the note was never written. A note *about* an error is neither.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from memlens_core.checks.check import Check, of_each_file
from memlens_core.checks.lines import excerpt, lines
from memlens_core.model import Document, Finding, Message, Passage, Span, finding_id
from memlens_core.text import count_tokens, fold
from memlens_core.text.wording import any_of, finder

_MAY_STAND_IN = re.compile(r"^[-*+>#_/ ]{0,9}[\[(（【<]|\.\.\.|…")
_SET_OFF = re.compile(r"[-*+>#_/ ]*(?:[\[(【].*[\])】]|<.*>|\.\.\..*|.*\.\.\.)[*_.。 ]*")
_STAMP = re.compile(r"(?:[\W\d]|(?<=\d)[tz]|utc\b|[ap]m\b)*")
_CRASH = re.compile(
    r"traceback \(most recent|[a-z.]+(?:error|exception): |\{ ?\"(?:type\": ?\")?error\""
)
_STATUS = re.compile(r"(?<![\d.:])(?:40[0-3]|429|50[0-4]|529)(?![\d.]\d)")
_WHERE = re.compile(r" (?:in|at|on|under) |[在于到]")
_PLACEHOLDER_TOKENS = 25


def find(document: Document) -> list[Finding]:
    if document.format == "skill":
        return []
    places: dict[tuple[str, str], list[tuple[Span, str]]] = defaultdict(list)
    for span, text in sorted(dict(_placeholders(document)).items()):
        places["check.placeholder", excerpt(text)].append((span, text))
    for passage in _errors(document.passages):
        places["check.saved_error", excerpt(passage.text)].append((passage.span, passage.text))
    return [
        Finding(
            finding_id("junk", document.path, text),
            "junk",
            "warning",
            Message(code, text=own[0][1]),
            tuple(span for span, _ in own),
            0.9 if code == "check.placeholder" else 0.7,
        )
        for (code, text), own in places.items()
    ]


def _placeholders(document: Document) -> Iterator[tuple[Span, str]]:
    rest, part, kept, cut = (finder("junk", label) for label in ("rest", "part", "kept", "cut"))
    for span, line, passage in lines(document, _MAY_STAND_IN.search):
        text = fold(line)
        if passage and (passage.kind == "code" or passage.role == "quote" or passage.superseded):
            continue
        if count_tokens(text) > _PLACEHOLDER_TOKENS or "](" in text or not _SET_OFF.fullmatch(text):
            continue
        # A template's `[your other notes here]` invites text, and has lost none.
        named = (
            rest.search(text) and (said := kept.search(text)) and not _WHERE.match(text, said.end())
        )
        dotted = "..." in text
        if named and said and (dotted or (part.search(text) and said[0] != "here")):
            yield span, line.strip()
        elif cut.search(text) and (dotted or cut.fullmatch(text.strip("-*_[]()【】<!> "))):
            if not passage or passage.role == "belief":  # a log may well shorten what it pastes
                yield span, line.strip()
        elif (
            dotted
            and rest.search(text)
            and part.search(text)
            and re.search(r"^\W*\.\.\..*\.\.\.\W*$", text)
        ):
            yield span, line.strip()
    for passage in document.passages:
        short = passage.kind == "paragraph" and len(passage.text) < 80
        if short and passage.role == "belief" and _bare_placeholder().fullmatch(fold(passage.text)):
            yield passage.span, passage.text


@cache
def _bare_placeholder() -> re.Pattern[str]:
    """With no brackets or dots to set it off, it must say nothing else."""
    rest, part, kept = (any_of("junk", label) for label in ("rest", "part", "kept"))
    glue = r"(?:\W|\b(?:the|of|this|all|is|are|remains?|stays?|left)\b|[的均都皆]|保持|维持)*"
    return re.compile(rf"{glue}{rest}{glue}(?:{part}{glue})+(?!here){kept}\W*")


def _errors(passages: Sequence[Passage]) -> Iterator[Passage]:
    for at, passage in enumerate(passages):
        if passage.kind not in ("paragraph", "bullet") or passage.role == "quote":
            continue
        # Emphasis and code ticks are the hand of a writer, and no program's.
        if passage.superseded or passage.text.startswith(("*", "`", '"', "“", "「")):
            continue
        text = fold(passage.text[:300])
        start = _STAMP.match(text)
        opening = text if text.startswith(("{", "[object")) or not start else text[start.end() :]
        crash, service = _CRASH.match(opening), _is_failure(opening, text)
        if not crash and not service:
            continue
        around = (*passages[max(0, at - 1) : at], *passages[at + 1 : at + 2])
        beside = [p for p in around if p.kind != "heading"]
        told = [*passage.context[-2:], passage.text, *(p.text for p in beside)]
        if any(finder("junk", "explained").search(fold(words)) for words in told):
            continue
        if any(finder("junk", "opening").search(fold(title)) for title in passage.context[-1:]):
            continue
        introduced = any(
            p.text in passage.context or p.text.rstrip("*").endswith((":", "："))
            for p in beside
            if p.span < passage.span
        )
        # Among other items of a diary, a failure is one of the day's events.
        event = beside and passage.role == "record" and passage.kind == "bullet"
        if not introduced and not event and (service or not beside):
            yield passage


def _is_failure(opening: str, text: str) -> bool:
    """Whether it is what a model's service says instead of answering."""
    if label := _label().match(opening):
        said = text[len(text) - len(opening) + label.end() :]
        return bool(finder("junk", "failure", "reply").search(said) or _STATUS.search(said))
    if _STATUS.match(text) and finder("junk", "failure").fullmatch(opening.rstrip(".")):
        return True
    opening = re.sub(rf"^{any_of('junk', 'apology')}\W*", "", opening)
    reply = finder("junk", "reply").match(opening)
    rest = opening[reply.end() :] if reply else ""
    whole = not rest.strip(".!。 ") or rest.startswith((" ·", " ∙", "|"))
    return bool(reply and (whole or finder("junk", "failure").search(rest)))


@cache
def _label() -> re.Pattern[str]:
    return re.compile(rf"{any_of('junk', 'opening')} ?(?:[:(]|(?=\d\d\d))")


CHECK = Check("junk", {"junk": 0.6}, ("check.placeholder", "check.saved_error"), of_each_file(find))
