"""A model reads every belief against a correction, and words each line that must change."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from memlens_core.audit.memory import CitedLine, Memory
from memlens_core.audit.replies import cited, reply_object, sentence
from memlens_core.audit.request import LAYOUT, Excerpt, Packet
from memlens_core.audit.rewriting import added, rewrite
from memlens_core.edits.anchor import Anchor
from memlens_core.edits.proposal import ProposedEdit, Reading, belief_key
from memlens_core.llm.failures import RequestFailed
from memlens_core.model import Message, Span
from memlens_core.text import count_tokens, printable
from memlens_core.text.secrets import MASK

_CORRECT = f"""\
The owner of an AI agent is correcting its long-term memory. Find every line that must change.

{LAYOUT}

Read every belief. Name each one that the correction makes wrong, in whatever words or language: \
it states the old fact, lists it among others, counts or sums it up, still plans or awaits what is \
done, or tells the agent to act on it. Look in headings, tables, code and front matter too. If a \
whole section exists only for a thing that is gone, name each of its lines.

Do not name a line that is already right, that tells of the past as past, or that is about another \
subject with the same value, nor one that is wrong for some other reason. Name a record only if it \
states something that was never true, and never a quote. You may see only part of the memory.

Reply with this JSON alone. "lines" is empty if nothing here must change:
{{"lines": [{{"path": "FILE", "line": 7, "quote": "exact words", \
"fix": "the whole line as it should read", "reason": "a few words"}}], \
"never_true": false, "question": "…"}}
- quote: a few words in a row, copied exactly from that line. Each is checked.
- fix: in the line's own language, with its Markdown and all in it that is still true. Change as \
little as will make it true, and invent nothing. "" deletes the line. For a long line, give \
"with" in place of "fix": the words that replace the quote.
- To put a new line below one, as when a fact belongs to somebody else, cite that line and give \
"add", the new line, in place of "fix".
- never_true: true if the memory was mistaken all along, and false if things have changed.
- question: a short, natural question that the owner might ask the agent, which the wrong lines \
would make it answer wrongly. It gives away neither the old fact nor the new."""


@dataclass(frozen=True, slots=True)
class CorrectionPacket(Packet):
    names_a_secret: bool


def told(statement: str, rewrites: Sequence[tuple[str, str]]) -> str:
    """What the owner said, or else what the owner did to some lines."""
    said = [f"The owner says: {statement}"] if statement else []
    for old, new in rewrites:
        change = f"changed this line: {old}\nIt now reads: {new}"
        said.append(f"The owner {change if new else f'deleted this line as untrue: {old}'}")
    return "\n".join(said)


def packets(
    memory: Memory, correction: str, loaded: Collection[str], records: Sequence[Span], size: int
) -> list[CorrectionPacket]:
    """Every belief, the always-loaded ones first. The `records` go with those."""
    correction = printable(memory.mask(correction))
    room = max(size - count_tokens(_CORRECT + correction) - 100, size // 4)
    beliefs = [line for line in memory if line.is_belief]
    beliefs.sort(key=lambda line: (line.span.path not in loaded, "/" in line.span.path))
    excerpts = [Excerpt(memory, room, whole=True)]
    for line in (line for span in records for line in memory.within(span)):
        if excerpts[0].tokens + excerpts[0].price([line]) <= room // 8:
            excerpts[0].extend([line])
    for line in beliefs:
        if excerpts[-1].lines and excerpts[-1].tokens + excerpts[-1].price([line]) > room:
            excerpts.append(excerpts[0].another())
        excerpts[-1].extend([line])
    question = f"{correction}\n\nWhich lines must change? Reply with the JSON alone."
    return [
        CorrectionPacket(f"{_CORRECT}\n\n{own.fenced()}\n\n{question}", own, MASK in correction)
        for own in excerpts
        if beliefs
    ]


def reading(packet: CorrectionPacket, reply: str, model: str) -> Reading:
    """All that can be verified. A reply of which nothing can raises RequestFailed."""
    answer, excerpt = reply_object(reply, "lines"), packet.excerpt
    named = [(cited(excerpt.memory, item, excerpt.lines), item) for item in answer["lines"]]
    if named and not any(line for line, _ in named):
        raise RequestFailed("audit.unfounded")
    was_wrong = answer.get("never_true") is True
    verified = [(line, item) for line, item in named if line and line.passage.role != "quote"]
    deleted = {line for line, item in verified if item.get("fix") == ""}
    # A heading or a parent bullet goes only with all that is under it.
    needed = {
        above
        for path in {line.span.path for line in deleted}
        for line in excerpt.memory.file(path).values()
        if line not in deleted
        for above in line.ancestry()
    }
    edits = []
    for line, item in verified:
        span = line.span
        anchor = Anchor(span.path, span.line, span.end_line, excerpt.memory.data(span.path))
        reason = Message("review.by_model", reason=sentence(item.get("reason")), model=model)
        for new, adds in _wordings(packet, line, item):
            ticked = new is not None and (line.is_belief or was_wrong)
            ticked = ticked and not (new == "" and line in needed)
            edits.append(ProposedEdit(anchor, line.passage, new, reason, ticked, adds, model))
    clipped = {line.passage for line in excerpt.lines if not excerpt.is_whole(line)}
    read = {line.passage for line in excerpt.lines if line.is_belief} - clipped
    return Reading(
        tuple(edits),
        frozenset(belief_key(passage.span.path, passage.text) for passage in read),
        sentence(answer.get("question")) if edits else "",
        ("wrong" if was_wrong else "changed") if edits and "never_true" in answer else None,
    )


def _wordings(
    packet: CorrectionPacket, line: CitedLine, item: dict[str, Any]
) -> Iterator[tuple[str | None, bool]]:
    """Each text that the model gave, and whether it is a new line. None for one that is unsafe."""
    memory, fix, add = packet.excerpt.memory, item.get("fix"), item.get("add")
    shown = memory.shown(line)
    if isinstance(item.get("with"), str) and fix is None and shown.count(item["quote"]) == 1:
        fix = shown.replace(item["quote"], item["with"])
    if isinstance(add, str) and (new := added(memory, line, add)):
        yield new, True
        if fix is None:
            return
    if not isinstance(fix, str) or not packet.excerpt.is_whole(line):
        yield None, False
    elif packet.names_a_secret and MASK in fix:
        yield None, False  # the mask may stand for the new secret, and the old would be put back
    elif fix.strip() != shown.strip():
        yield (rewrite(memory, line, fix) if fix else ""), False
