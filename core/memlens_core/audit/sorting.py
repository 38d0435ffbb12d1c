"""Help with a fix: a model sorts the lines that a correction may concern, and words each anew."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from memlens_core.audit.memory import CitedLine, Memory
from memlens_core.audit.replies import cited, listed, sentence
from memlens_core.audit.request import LAYOUT, Excerpt
from memlens_core.audit.rewriting import rewrite
from memlens_core.edits.splice import Edit
from memlens_core.llm.failures import RequestFailed
from memlens_core.model import Span
from memlens_core.text import count_tokens, printable
from memlens_core.text.secrets import MASK

Stance = Literal["wrong", "right", "unrelated", "unsure"]
_STANCES: dict[str, Stance] = {"wrong": "wrong", "right": "right", "unrelated": "unrelated"}
_TOKENS_OF_A_PLACE = 15

_SORT = f"""\
The owner of an AI agent is correcting its long-term memory. Sort the lines listed at the end.

{LAYOUT}

- wrong: it states what the correction overturns, in whatever words or language.
- right: it is about the same matter, and agrees with the correction.
- unrelated: it is about another subject, setting or occasion, or takes no side.

Reply with this JSON alone, with one item for each listed line:
{{"lines": [{{"path": "FILE", "line": 7, "quote": "exact words", "verdict": "wrong", \
"reason": "a few words", "fix": "the whole line as it should read"}}]}}
- quote: a few words in a row, copied exactly from that line. Each is checked.
- fix: only for a wrong line, in its own language. Change as little as will make it true, and keep \
its Markdown. Leave it out if the line should go."""


@dataclass(frozen=True, slots=True)
class Ruling:
    span: Span
    stance: Stance
    """`unsure` if the model said nothing of it that could be verified."""
    reason: str = ""
    edit: Edit | None = None
    """Only for a wrong line, and never for a quote."""


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    """Exactly what would be sent."""
    candidates: tuple[Span, ...]
    seen: Mapping[str, bytes | None] = field(repr=False)
    """Their files as they were when it was asked."""
    _memory: Memory = field(repr=False)
    _excerpt: Excerpt = field(repr=False)
    _names_a_secret: bool = field(repr=False)

    @property
    def tokens(self) -> int:
        return count_tokens(self.text)


def question(
    memory: Memory,
    candidates: Sequence[Span],
    seen: Mapping[str, bytes | None],
    truth: str,
    was: str,
    size: int,
) -> Question:
    truth, was = (" ".join(printable(memory.mask(text)).split()) for text in (truth, was))
    if not was:
        told = f"The owner says: {truth}"
    elif truth:
        told = f"The owner changed this line: {was}\nIt now reads: {truth}"
    else:
        told = f"The owner deleted this line as untrue: {was}"
    room = size - count_tokens(_SORT + told) - _TOKENS_OF_A_PLACE * len(candidates)
    excerpt = Excerpt(memory, size)
    asked: list[CitedLine] = []
    for span in dict.fromkeys(candidates):
        lines = memory.within(span)
        if lines and (not asked or excerpt.tokens + excerpt.price(lines) <= room):
            excerpt.extend(lines)
            asked += lines
    places = "\n".join(str(line.span) for line in asked)
    text = f"{_SORT}\n\n{excerpt.fenced()}\n\n{told}\n\nSort these lines:\n{printable(places)}"
    return Question(text, tuple(candidates), seen, memory, excerpt, MASK in truth)


def rulings(asked: Question, reply: str) -> list[Ruling]:
    """One for each candidate, in their order."""
    memory = asked._memory
    spans = {line: span for span in asked.candidates for line in memory.within(span)}
    ruled: dict[Span, Ruling] = {}
    items = listed(reply, "lines")
    for item in items:
        line = cited(memory, item, spans)
        if not line or not (stance := _STANCES.get(sentence(item.get("verdict")).lower())):
            continue
        edit = _edit(asked, line, item.get("fix")) if stance == "wrong" else None
        # A candidate of several lines is wrong if one of them is.
        if spans[line] not in ruled or (stance == "wrong" != ruled[spans[line]].stance):
            ruled[spans[line]] = Ruling(spans[line], stance, sentence(item.get("reason")), edit)
    if not ruled:
        raise RequestFailed("audit.unfounded")
    return [ruled.get(span, Ruling(span, "unsure")) for span in asked.candidates]


def _edit(asked: Question, line: CitedLine, fix: object) -> Edit | None:
    if not isinstance(fix, str) or line.passage.role == "quote":
        return None
    # The mask may stand for the new secret, and the old one would be put back in its place.
    if (asked._names_a_secret and MASK in fix) or not asked._excerpt.is_whole(line):
        return None
    return rewrite(asked._memory, line, fix)
