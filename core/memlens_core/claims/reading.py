"""From a line to its claims."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from memlens_core.claims.claim import KINDS, Claim, flipped
from memlens_core.claims.lexer import CONTENT, Token, aligned, content, tokens
from memlens_core.claims.lines import Line
from memlens_core.claims.names import trimmed
from memlens_core.claims.shifts import CHANGES, read_shift
from memlens_core.claims.statements import LONGEST_LINE, clauses, split_key, statement
from memlens_core.claims.values import Value, values
from memlens_core.claims.wording import distinctive, is_a, join, words, words_in
from memlens_core.sources.markdown import cells
from memlens_core.text import plain, stem, word_map

_STRUCK = re.compile(r"~~[^~]*~~")
_BLANK = re.compile(r"[_*]?[(\[<{（【][^()\[\]<>]*[)\]>}）】]+[_*]?|.*(?:yyyy|xxx|___).*|\W*|n/a")
_YEAR = re.compile(r"(?:19|20)\d\d\b")
_SENTENCE_ENDS = ".。;；!！"
_SPEAKERS = {"user", "assistant", "system", "a", "q"}
_PIVOTS = CHANGES | {"verb", "state", "is", "not", "missed", "rule", "habit", "already", "was"}
_INHERITED = frozenset({"unsure", "past", "pending"})
_KEY_CUES = _INHERITED | {"now", "not", "rule", "scope"}
_STATE_AFTER = ("is", "was", "already", "not", "missed", "self")
_DENIES_DENIAL = ("不是", "并非", "not", "isn't")
_VERB_ATTRIBUTES = {
    "lives_in": "home",
    "works_at": "employer",
    "studies_at": "school",
    "runs_on": "host",
    "written_in": "language",
    "owned_by": "owner",
    "married_to": "partner",
}
Tokens = Sequence[Token]


def claims(line: Line) -> list[Claim]:
    text = plain(_STRUCK.sub("", line.text[:LONGEST_LINE]))
    if line.kind != "row":
        key, value = split_key(text)
        if line.logged and key.lower() in _SPEAKERS:
            return _Reader(line, "", value).read() if key.lower() == "user" else []
        if _is_clause(key, dashed=text[: -len(value)].rstrip().endswith(("—", "–"))):
            key, value = "", text
        return _Reader(line, key, value).read()
    first, *rest = cells(text)
    found = []
    for column, cell in zip((*line.columns[1:], *[""] * len(rest)), rest, strict=False):
        found += _Reader(line, trimmed(f"{first} {column}"), cell, text).read()
    return found


def _is_clause(key: str, *, dashed: bool) -> bool:
    """What stands before a colon or a dash may be a statement of its own, and no key."""
    found = _key(key)[0]
    roles = {token.role for token in found}
    stated = len(content(found)) > 0 and bool(roles & (CHANGES | {"is"}))
    return stated or (dashed and (bool(roles & _PIVOTS) or len(content(found)) > 2))


@lru_cache(maxsize=4096)
def _inherited(context: tuple[str, ...]) -> tuple[str, frozenset[str]]:
    """The words of the headings, and what they make of every line below: an example, a to-do."""
    found = [_lex(aligned(title))[0] for title in context]
    cues = {token.role for title in found for token in title} & _INHERITED
    if found and any(token.role == "not" for token in found[-1]) and not words(found[-1]):
        cues.add("not")  # a list under `Forbidden:`
    return "".join(map(words, found)), frozenset(cues)


def _lex(folded: str) -> tuple[list[Token], list[Value]]:
    found: list[Token] = []
    figures, at = list(values(folded)), 0
    for value in figures:
        found += tokens(folded, at, value.start)
        found.append(Token("value", value.kind, value.start, value.end))
        at = value.end
    return found + tokens(folded, at), figures


@lru_cache(maxsize=20_000)
def _key(key: str) -> tuple[list[Token], list[Value]]:
    found, figures = _lex(aligned(key))
    return _settle_states(found, aligned(key), todo=True), figures


def _settle_states(found: list[Token], folded: str, *, todo: bool) -> list[Token]:
    """`登入` is a state in `未登入`, and a plain word in `登入頁`."""
    for at, token in enumerate(found):
        if token.role == "state":
            before = found[at - 1].role if at else "mark"
            after = found[at + 1].role if at + 1 < len(found) else "mark"
            reported = before == "mark" and folded.endswith(("ed", "off", "掉"), 0, token.end)
            if todo or not (after not in (*CONTENT, "of") or before in _STATE_AFTER or reported):
                written = folded[token.start : token.end].split()[0]
                found[at] = token._replace(role="word", sense=stem(written))
    return found


def _denials(part: Tokens) -> int:
    """`不是不吃` and `never…without` cancel out, but `❌ 不要…` only says it twice."""
    found = [token for token in part if token.role in ("not", "missed")]
    cancel = len(found) > 1 and (found[0].sense in _DENIES_DENIAL or found[1].sense == "without")
    return 2 if cancel else len(found[:1])


@cache
def _opposites() -> re.Pattern[str]:
    phrases = sorted(word_map("opposites"), key=len, reverse=True)
    spaced = "|".join(re.escape(phrase) for phrase in phrases if phrase.isascii())
    return re.compile("|".join([rf"\b(?:{spaced})\b", *(p for p in phrases if not p.isascii())]))


def _clauses(text: str, found: list[Token]) -> Iterator[list[Token]]:
    """Cut at punctuation, at `but`, and at an `and` that joins two statements."""
    at = 0
    for _, end in clauses(text):
        part: list[Token] = []
        while at < len(found) and found[at].start < end:
            token = found[at]
            at += 1
            following = (t for t in found[at : at + 3] if t.start < end)
            joins = token.sense == "and" and any(t.role in _PIVOTS for t in following)
            if token.role in ("but", "says") or (joins and any(t.role in _PIVOTS for t in part)):
                yield part
                part = [token] if token.sense in ("because", "因为", "由于") else []
            elif part or token.role != "mark":
                part.append(token)
        yield part


class _Reader:
    def __init__(self, line: Line, key: str, text: str, row: str = "") -> None:
        self.line, self.text, self.folded = line, text, aligned(text)
        self.found, self.values = _lex(self.folded)
        self.found = _settle_states(self.found, self.folded, todo=line.text.startswith("[ ]"))
        self.key, self.key_values = _key(key)
        context, inherited = _inherited(line.context)
        self.whole = words_in(row) if row else words(self.key) + words(self.found)
        named = words_in(f"{line.subject} {line.profile}") + words_in(line.before[:200])
        self.around = context + named + (self.whole if row else words(self.key))
        self.cues = inherited | {t.role for t in self.key} & _KEY_CUES
        if "pending" in inherited:
            self.cues |= {"todo"}
        if line.text.startswith("[ ]"):
            self.cues |= {"todo"}
        elif line.text.startswith(("[x]", "[X]")):
            self.cues = self.cues - {"pending", "todo"} | {"done"}
        if any(value.kind == "date" for value in self.key_values) or _YEAR.match(key):
            self.cues |= {"dated"}
        if is_a("story", key) or (line.context and is_a("story", line.context[-1])):
            self.cues |= {"story"}
        self.line_values = (*self.key_values, *self.values)
        self.line_cues = self.cues | {t.role for t in (*self.key, *self.found)}

    def read(self) -> list[Claim]:
        if _BLANK.fullmatch(self.folded) and not self.line_cues & {"done", "not"}:
            return []
        found: list[Claim] = []
        earlier, carried, last_end = "", frozenset[str](), 0
        for part in filter(None, _clauses(self.text, self.found)):
            if any(mark in self.text[last_end : part[0].start] for mark in _SENTENCE_ENDS):
                carried = frozenset()
            last_end = part[-1].start if part[-1].role == "mark" else part[-1].end
            cues = self._cues(part) | carried
            # A condition or a "from now on" governs the rest of its sentence.
            carried = cues & {"unsure", "now", "brief", "scope"}
            found += self._claims(part, cues if found else cues | {"lead"}, earlier)
            earlier += words(part)
        return found

    def _cues(self, part: Tokens) -> frozenset[str]:
        cues = {token.role for token in part} | self.cues
        if part[-1].sense == "?" or ("future" in cues and "now" not in self.line_cues):
            cues.add("unsure")
        if any(a.role == "once" and b.role == "of" for a, b in zip(part, part[1:], strict=False)):
            cues.add("brief")
        if any(token.sense == "forbid" for token in part) or "not" in self.cues:
            cues.add("rule")
        if "now" in self.line_cues:
            cues.discard("brief")
        if any(t.role in CONTENT and self.folded.endswith("ed", t.start, t.end) for t in part[:4]):
            cues.add("did" if "is" not in cues else "is")
        happened = cues & {"once", "brief", "was", "missed", "did", "dated"}
        if happened or ("already" in cues and not cues & {"state", "not", "now"}):
            cues.add("event")
        return frozenset(cues)

    def _claims(self, part: Tokens, cues: frozenset[str], earlier: str) -> list[Claim]:
        first = "lead" in cues
        start, end = part[0].start, part[-1].end
        figures = [v for v in self.values if start <= v.start < end]
        pivot = next((i for i, token in enumerate(part) if token.role in _PIVOTS), None)
        head = part[:pivot] if pivot is not None else ()
        subject = "" if head and head[0].role == "they" else words(head)
        key = "" if subject and len(part) > 2 else self._key_words()
        denials = _denials(part) or ("not" in self.cues and first)
        claim = Claim(
            self.line,
            self.text[start:end],
            key + words(part),
            self.around if distinctive(subject) else self.around + earlier,
            self.whole,
            cues,
            self.line_cues,
            self.line_values,
            tuple(figures),
            subject,
            holds=denials % 2 == 0,
            shift=read_shift(self.text, part, figures),
            sides=self._sides(part),
        )
        if claim.shift:
            if key and not claim.shift.topic:
                ended = not claim.shift.old and not claim.shift.new and not claim.shift.new_values
                shift = claim.shift
                claim.shift = replace(shift, old=key) if ended else replace(shift, topic=key)
            return [claim]
        if state := next((token for token in part if token.role == "state"), None):
            claim.verb = state.sense.lstrip("-")
            crossed = any(mark in claim.text for mark in "❌🚫⛔")
            claim.holds = not crossed and claim.holds != state.sense.startswith("-")
            return [claim]
        lead = [t for t in self.key if t.role in ("verb", "not") or t.sense == "allergic_to"]
        if "verb" in cues or (first and any(token.role == "verb" for token in lead)):
            return self._statements(claim, part if "verb" in cues else [*self.key, *part])
        if "is" in cues and subject and pivot is not None:
            self._assign(claim, part[:pivot], part[pivot:])
        elif key and first:
            self._assign(claim, self.key, part)
        return [claim]

    def _key_words(self) -> str:
        """A key such as `Rule` or `Note` says nothing."""
        said = words(self.key)
        return said if distinctive(said) or any(t.role == "attribute" for t in self.key) else ""

    @staticmethod
    def _assign(claim: Claim, topic: Tokens, value: Tokens) -> None:
        claim.topic, claim.value = words(topic), words(value)
        last = content(topic)[-1:]
        claim.attribute = next((t.sense for t in last if t.role == "attribute"), "")

    def _statements(self, claim: Claim, part: Tokens) -> list[Claim]:
        """One for each thing in `不吃香菜和芹菜`."""
        said = statement(part)
        assert said is not None
        negative = next(t.sense for t in part if t.role == "verb").startswith("-")
        claim.verb = said.verb
        if "verb" not in claim.cues or negative:
            claim.holds = said.holds
        if not claim.subject and distinctive(words(self.key)):
            claim.subject = words(self.key)
        claim.value = words(said.objects)
        if attribute := _VERB_ATTRIBUTES.get(said.verb):
            claim.attribute, claim.subject = attribute, words(said.subject)
            claim.topic = claim.subject + join([attribute])
            claim.words += join([attribute])
            return [claim]
        groups: list[list[Token]] = [[]]
        for token in said.objects:
            groups.append([]) if token.role == "and" else groups[-1].append(token)
        if len(groups) == 1:
            return [claim]
        frame = claim.words.replace(claim.value, " ", 1)
        return [replace(claim, words=frame + words(g), value=words(g)) for g in groups[:8] if g]

    def _sides(self, part: Tokens) -> frozenset[str]:
        sides = set()
        for match in _opposites().finditer(self.folded, part[0].start, part[-1].end):
            side = word_map("opposites")[match[0]]
            before = (t for t in part if t.end <= match.start())
            if sum(t.role in ("not", "missed", "quit") or t.sense == "-likes" for t in before) % 2:
                if side in KINDS:  # to refuse beef is not to be a vegetarian
                    continue
                side = flipped(side)
            sides.add(side)
        return frozenset(sides)
