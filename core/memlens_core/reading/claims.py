"""From a line to its claims."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, repeat, takewhile

from memlens_core.pacing import breathe
from memlens_core.reading import cues
from memlens_core.reading.changes import CHANGES, ENDINGS, read_change
from memlens_core.reading.claim import Claim, ReportedChange
from memlens_core.reading.clauses import PIVOTS, as_words, asides_last, cut, lex
from memlens_core.reading.lexer import CONTENT, Token, Tokens, content, roles
from memlens_core.reading.lines import Line
from memlens_core.reading.names import trimmed
from memlens_core.reading.sides import sides_taken
from memlens_core.reading.statements import LONGEST_LINE, listed, split_key, statement
from memlens_core.reading.wording import distinctive, join, missing, without, words, words_in
from memlens_core.sources.markdown import cells
from memlens_core.text import plain
from memlens_core.text.values import Value

_STRUCK = re.compile(r"~~[^~]*~~")
_UNFILLED = re.compile(
    r"[_*]?[(\[<{（【][^()\[\]<>]*[)\]>}）】]+[_*]?|(?:yyyy|xxx|___).*|\W*|n/a", re.IGNORECASE
)
_ROW_MARK = re.compile(r"\W*\d{0,3}\W*")
"""A number or a symbol in the first cell leaves it to the next to name the row."""
_SENTENCE_END = re.compile("[.。;；!！]")
_SPEAKERS = {"user", "assistant", "system"}
_DEEDS = CHANGES | {"done", "state"}
_DENIES_DENIAL = ("不是", "并非", "not", "isn't")
_CROSSES = re.compile("[❌🚫⛔]")
_MOST_OBJECTS = 8
_VERB_ATTRIBUTES = {
    "lives_in": "home",
    "works_at": "employer",
    "studies_at": "school",
    "runs_on": "host",
    "written_in": "language",
    "owned_by": "owner",
    "married_to": "partner",
}


def claims(line: Line) -> list[Claim]:
    breathe()
    text = plain(_STRUCK.sub("", line.text[:LONGEST_LINE])).replace(" -- ", " — ")
    if line.kind == "row":
        found = cells(text) or [""]
        skip = len(found) > 2 and bool(_ROW_MARK.fullmatch(found[0]))
        first, *rest = found[skip:]
        columns = zip(chain(line.columns[1 + skip :], repeat("")), rest, strict=False)
        readers = (_Reader(line, trimmed(f"{first} {name}"), cell, text) for name, cell in columns)
        return [claim for reader in readers for claim in reader.read()]
    key, value = split_key(text)
    if line.logged and key.lower() in _SPEAKERS:  # in a transcript, only the user speaks for sure
        return _Reader(line, "", value).read() if key.lower() == "user" else []
    if key and _is_clause(key, dashed=text[: -len(value)].rstrip().endswith(("—", "–"))):
        key, value = "", text
    return _Reader(line, key, value).read()


@lru_cache(maxsize=20_000)
def _key(key: str) -> tuple[list[Token], Sequence[Value]]:
    found, figures = lex(key)
    return as_words(found, key, {"state"}), figures


def _is_clause(key: str, *, dashed: bool) -> bool:
    """What stands before a colon or a dash may be a statement of its own, and no key."""
    found = _key(key)[0]
    length = len(content(found))
    if dashed and (length > 2 or roles(found) & PIVOTS):
        return True
    return length > 0 and bool(roles(found) & (CHANGES | {"is"}))


class _Reader:
    def __init__(self, line: Line, key: str, text: str, row: str = "") -> None:
        self.line, self.text = line, asides_last(text)
        self.found, self.values = lex(self.text)
        self.key, key_values = _key(key)
        self.cues = cues.of_line(line, key, self.key)
        deeds = as_words(self.found, self.text, _DEEDS)
        ticked = not line.text.startswith("[ ]") and roles(self.found) & {"done", "already"}
        if "todo" in self.cues and not ticked:
            self.found = deeds  # `[ ] Cancel the gym` cancels nothing
        self.whole = words_in(row) if row else words(self.key) + words(deeds)
        named = words_in(f"{line.subject} {line.profile}") + words_in(line.before[:200])
        headings = cues.inherited(line.context)[0]
        self.around = headings + named + (self.whole if row else words(self.key))
        self.line_values = (*key_values, *self.values)
        self.line_cues = self.cues | roles(self.key) | roles(self.found)
        if any(t.role in ENDINGS or t.sense == "-active" for t in (lex(row)[0] or self.found)):
            self.line_cues |= {"over"}
        # A key such as `Rule` or `Mum says` adds nothing.
        speaks = roles(self.key[:1] + self.key[-1:]) & {"says", "truly"}
        telling = distinctive(words(self.key)) or "attribute" in roles(self.key)
        self.key_words = words(self.key) if telling and not speaks else ""

    def read(self) -> list[Claim]:
        if _UNFILLED.fullmatch(self.text) and not self.line_cues & {"done", "not"}:
            return []
        found: list[Claim] = []
        earlier, carried, last = "", cues.Cues(), 0
        for part in cut(self.text, self.found):
            if _SENTENCE_END.search(self.text, last, part[0].start):
                carried = cues.Cues()
            own = cues.of_clause(self.text, part, self.cues, lasting="now" in self.line_cues)
            claim = self._claim(part, own | carried if found else own | {"lead"}, earlier)
            if found and _is_tag(part):
                found.append(_elided(found[-1], claim))
            else:
                last_subject = (found[-1].subject or _opening(earlier)) if found else ""
                found += self._understood(claim, part, last_subject)
            carried, last = claim.cues & cues.CARRIED, part[-1].start
            earlier += words(part)
        return found

    def _claim(self, part: Tokens, governing: cues.Cues, earlier: str) -> Claim:
        start, end = part[0].start, part[-1].end
        head = list(takewhile(lambda token: token.role not in PIVOTS, part))
        subject = words(head) if len(head) < len(part) and part[0].role != "they" else ""
        own = words(part) if subject and len(part) > 2 else self.key_words + words(part)
        banned = "not" in self.cues and "lead" in governing
        return Claim(
            self.line,
            self.text[start:end],
            own or (words(self.key) if "undated" in governing else ""),  # `Daily report: 21:00`
            self.around if distinctive(subject) else self.around + earlier,
            self.whole,
            governing,
            self.line_cues,
            self.line_values,
            tuple(value for value in self.values if start <= value.start < end),
            subject,
            holds=not (_is_denied(part) or banned),
            sides=sides_taken(self.text, part),
        )

    def _understood(self, claim: Claim, part: Tokens, last_subject: str) -> list[Claim]:
        """As a change, a state, a statement with a verb or a value given, if it is any of them."""
        keyed = "lead" in claim.cues and self.key
        if change := read_change(self.text, part, claim.values):
            if change.cue == "quit" and part[0].sense == "order":
                claim.holds = False  # "asked me to stop…" lays down a rule
            else:
                claim.change = self._completed(change, last_subject)
        elif state := next((token for token in part if token.role == "state"), None):
            claim.verb = state.sense.lstrip("-")
            claim.value = words(takewhile(lambda t: t.role != "at", part[part.index(state) :]))
            claim.holds = claim.holds != (state.sense[0] == "-") and not _CROSSES.search(claim.text)
        elif at := _favourite(part):
            _assign(claim, part[:at], part[at:])
            claim.attribute = claim.attribute or "choice"
        elif "verb" in claim.cues:
            return self._statements(claim, part)
        elif keyed and self.key[-1].role == "verb":  # `Dislikes: olives`
            return self._statements(claim, [*self.key, *part])
        elif "is" in claim.cues and claim.subject:
            at = next(at for at, token in enumerate(part) if token.role in PIVOTS)
            _assign(claim, part[:at], part[at:])
        elif keyed and self.key_words:
            _assign(claim, self.key, part)
        return [claim]

    def _completed(self, change: ReportedChange, last_subject: str) -> ReportedChange:
        """The key or the clause before names what is left out, as in `晨間簡報：已刪除`."""
        if change.topic:
            return change
        if without("sort", change.old) or change.new or change.new_values:
            return replace(change, topic=self.key_words or ("" if change.old else last_subject))
        return replace(change, old=last_subject or self.key_words)

    def _statements(self, claim: Claim, part: Tokens) -> list[Claim]:
        """One for each thing in `不吃香菜和芹菜`."""
        said = statement(part)
        assert said is not None
        claim.verb, claim.value = said.verb, words(said.objects)
        if "verb" not in claim.cues or any(t.role == "verb" and t.sense[0] == "-" for t in part):
            claim.holds = said.holds
        if attribute := _VERB_ATTRIBUTES.get(said.verb):
            claim.attribute, claim.subject = attribute, words(said.subject)
            claim.topic = claim.subject + join([attribute])
            claim.words += join([attribute])
            return [claim]
        if said.verb == "allergic_to":  # in 對貓過敏, what comes first is no subject
            claim.subject = words(said.subject)
        claim.subject = claim.subject or distinctive(self.key_words)
        things = [words(group) for group in listed(said.objects)[:_MOST_OBJECTS]]
        if len(things) > 1:
            return [_with_value(claim, thing) for thing in things]
        if said.verb in ("uses", "prefers"):
            # `資料庫用 SQLite` and `uses Redis for caching` each fill a slot.
            purpose = said.rest if said.rest and said.rest[0].sense in ("for", "as") else ()
            _assign(claim, [*said.subject, *purpose], said.objects)
            claim.attribute = claim.attribute or ("choice" if purpose else "")
        return [claim]


def _favourite(part: Tokens) -> int:
    """Where the `is` stands in `her favourite colour is green` or `最喜歡的顏色是綠色`, or 0."""
    order = [token.sense if token.role == "verb" else token.role for token in part]
    if "likes" not in order or "is" not in order[order.index("likes") + 2 :]:
        return 0
    return order.index("is", order.index("likes") + 2)


def _opening(content: str) -> str:
    """A Chinese sentence opens with its topic: `Netflix 太少看，退掉了`."""
    return join(content.split()[:1])


def _assign(claim: Claim, topic: Tokens, value: Tokens) -> None:
    claim.topic, claim.value = words(topic), words(value)
    claim.attribute = next((t.sense for t in content(topic)[-1:] if t.role == "attribute"), "")


def _with_value(claim: Claim, value: str) -> Claim:
    frame = claim.words.replace(claim.value, " ", 1) if claim.value else claim.words
    value = missing(value, frame)
    return replace(claim, words=frame + value, value=value)


def _is_denied(part: Tokens) -> bool:
    """`不是不吃` and `never…without` cancel out, but `❌ 不要…` only says it twice."""
    found = [token for token in part if token.role in ("not", "missed") or token.sense == "not"]
    cancel = len(found) > 1 and (found[0].sense in _DENIES_DENIAL or found[1].sense == "without")
    return bool(found) and not cancel


def _is_tag(part: Tokens) -> bool:
    """As in `…, not tabs` and `…，不是青禾`."""
    noun_phrase = roles(part[1:]) <= {*CONTENT, "value", "filler", "mark"}
    return noun_phrase and part[0].sense in ("not", "不是")


def _elided(before: Claim, tag: Claim) -> Claim:
    """The tag denies of another value what the clause before it said."""
    if before.change or not (before.value or before.values):
        return tag
    denied = replace(before, holds=False, cues=before.cues | {"not"})
    return replace(
        _with_value(denied, tag.words), text=tag.text, values=tag.values, sides=tag.sides
    )
