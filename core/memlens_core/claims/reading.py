"""From a line to its claims."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise, takewhile

from memlens_core.claims.claim import KINDS, Claim, flipped
from memlens_core.claims.lexer import CONTENT, Token, aligned, content, tokens
from memlens_core.claims.lines import Line
from memlens_core.claims.names import trimmed
from memlens_core.claims.shifts import CHANGES, is_past, read_shift
from memlens_core.claims.statements import LONGEST_LINE, clauses, settle_verbs, split_key, statement
from memlens_core.claims.values import Value, values
from memlens_core.claims.wording import distinctive, join, kind_of, missing, words, words_in
from memlens_core.sources.markdown import cells
from memlens_core.text import plain, stem, word_map

_STRUCK = re.compile(r"~~[^~]*~~")
_BLANK = re.compile(r"[_*]?[(\[<{（【][^()\[\]<>]*[)\]>}）】]+[_*]?|.*(?:yyyy|xxx|___).*|\W*|n/a")
_ASIDE = re.compile(r" ?[(（][^()（）]*[)）]")
_YEAR = re.compile(r"(?:19|20)\d\d\b")
_SENTENCE_ENDS = ".。;；!！"
_SPEAKERS = {"user", "assistant", "system", "a", "q"}
_PIVOTS = CHANGES | {"verb", "state", "is", "not", "missed", "rule", "habit", "already", "was"}
_INHERITED = frozenset({"unsure", "past", "pending"})
_KEY_CUES = _INHERITED | {"now", "not", "rule", "scope"}
_DEEDS = CHANGES | {"done", "state"}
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
    if any(_is_draft(title) for title in found):
        cues.add("unsure")
    if found and any(token.role == "not" for token in found[-1]) and not words(found[-1]):
        cues.add("not")  # a list under `Forbidden:`
    return "".join(map(words, found)), frozenset(cues)


def _is_draft(title: Tokens) -> bool:
    """`技術棧推薦` and `Ideas for June` head suggestions, where `推薦服務` names a service."""
    roles = [*(token.role for token in title), "mark"]
    return any(a == "draft" and b not in CONTENT for a, b in pairwise(roles))


def _lex(folded: str) -> tuple[list[Token], list[Value]]:
    found: list[Token] = []
    figures, at = list(values(folded)), 0
    for value in figures:
        found += tokens(folded, at, value.start)
        role = "now" if value.kind == "onset" else "value"
        found.append(Token(role, value.kind, value.start, value.end))
        at = value.end
    return found + tokens(folded, at), [value for value in figures if value.kind != "onset"]


@lru_cache(maxsize=20_000)
def _key(key: str) -> tuple[list[Token], list[Value]]:
    found, figures = _lex(aligned(key))
    return _as_words(found, aligned(key), {"state"}), figures


def _settle_states(found: list[Token], folded: str) -> list[Token]:
    """`登入` is a state in `未登入`, and a plain word in `登入頁`."""
    for at, token in enumerate(found):
        if token.role == "state":
            before = found[at - 1].role if at else "mark"
            after = found[at + 1].role if at + 1 < len(found) else "mark"
            reported = before == "mark" and folded.endswith(("ed", "off", "掉"), 0, token.end)
            reported = reported or (token.sense == "-active" and after != "of" and before != "mark")
            if after in (*CONTENT, "of") and before not in _STATE_AFTER and not reported:
                found[at] = _as_word(token, folded)
    return found


def _as_word(token: Token, folded: str) -> Token:
    written = folded[token.start : token.end].split()[0]
    return token._replace(role="word", sense=stem(written) if written.isalpha() else "")


def _as_words(found: Tokens, folded: str, roles: Collection[str]) -> list[Token]:
    return [_as_word(token, folded) if token.role in roles else token for token in found]


def _denials(part: Tokens) -> int:
    """`不是不吃` and `never…without` cancel out, but `❌ 不要…` only says it twice."""
    found = [token for token in part if token.role in ("not", "missed") or token.sense == "not"]
    cancel = len(found) > 1 and (found[0].sense in _DENIES_DENIAL or found[1].sense == "without")
    return 2 if cancel else len(found[:1])


@cache
def _opposites() -> re.Pattern[str]:
    phrases = sorted(word_map("opposites"), key=len, reverse=True)
    spaced = "|".join(re.escape(phrase) for phrase in phrases if phrase.isascii())
    return re.compile("|".join([rf"\b(?:{spaced})\b", *(p for p in phrases if not p.isascii())]))


def _asides_last(text: str) -> str:
    """`Miso (cat) likes fish` as `Miso likes fish (cat)`, so that the sentence stays whole."""
    asides = _ASIDE.findall(text) if "(" in text or "（" in text else []
    return _ASIDE.sub("", text) + "".join(asides) if asides else text


def _opens_clause(part: Tokens, token: Token, following: Tokens) -> bool:
    if token.role in ("but", "says"):
        return True
    stated = any(t.role in _PIVOTS or t.role == "value" for t in part)
    if token.sense not in ("and", "to", "after") or not stated:
        return False
    if token.sense == "and":
        return any(t.role in _PIVOTS for t in following)
    if token.sense == "after":
        return any(t.role == "state" or t.role in CHANGES for t in part)
    roles = [t.role for t in following]  # a purpose: "to avoid…", "to free the…"
    purpose = roles[:1] == ["verb"] or roles[:2] == ["word", "filler"]
    return purpose and part[-1].role in (*CONTENT, "value")


def _clauses(text: str, found: list[Token]) -> list[list[Token]]:
    """Cut at punctuation and connectives. A bare value belongs to the clause before it."""
    parts: list[list[Token]] = []
    at = 0
    for _, end in clauses(text):
        parts.append([])
        while at < len(found) and found[at].start < end:
            token = found[at]
            at += 1
            if _opens_clause(parts[-1], token, [t for t in found[at : at + 3] if t.start < end]):
                parts.append([token] if token.sense == "order" else [])
            elif parts[-1] or token.role != "mark":
                parts[-1].append(token)
    merged: list[list[Token]] = []
    for part in filter(None, parts):
        roles = {token.role for token in part}
        bare = "value" in roles and roles <= {"value", "is", "at", "habit", "filler", "mark"}
        if bare and merged and not any(token.role == "value" for token in merged[-1]):
            merged[-1] += part
        else:
            merged.append(part)
    return merged


def _is_tag(part: Tokens) -> bool:
    """As in `…, not tabs` and `…，不是青禾`."""
    rest = {token.role for token in part[1:]}
    return part[0].sense in ("not", "不是") and rest <= {*CONTENT, "value", "filler", "mark"}


def _elided(before: Claim, tag: Claim) -> Claim:
    """The tag denies of another value what the clause before it said."""
    if before.shift or not (before.value or before.values):
        return tag
    frame = before.words.replace(before.value, " ", 1) if before.value else before.words
    value = missing(tag.words, frame)
    denied = replace(before, holds=False, cues=before.cues | {"not"}, sides=tag.sides)
    return replace(denied, text=tag.text, words=frame + value, value=value, values=tag.values)


class _Reader:
    def __init__(self, line: Line, key: str, text: str, row: str = "") -> None:
        self.line, self.text = line, _asides_last(text)
        self.folded = aligned(self.text)
        self.found, self.values = _lex(self.folded)
        self.key, self.key_values = _key(key)
        context, inherited = _inherited(line.context)
        todo = line.text.startswith("[ ]") or "pending" in inherited
        self.found = _settle_states(settle_verbs(self.found, self.folded), self.folded)
        deeds = _as_words(self.found, self.folded, _DEEDS)
        ticked = any(token.role in ("done", "already") for token in self.found)
        if line.text.startswith("[ ]") or (todo and not ticked):
            self.found = deeds  # `[ ] Cancel the gym` cancels nothing
        self.whole = words_in(row) if row else words(self.key) + words(deeds)
        named = words_in(f"{line.subject} {line.profile}") + words_in(line.before[:200])
        self.around = context + named + (self.whole if row else words(self.key))
        self.cues = inherited | {t.role for t in self.key} & _KEY_CUES
        if todo:
            self.cues |= {"todo"}
        if line.text.startswith(("[x]", "[X]")):
            self.cues = self.cues - {"pending", "todo"} | {"done"}
        if any(value.kind == "date" for value in self.key_values) or _YEAR.match(key):
            self.cues |= {"dated"}
        if _is_draft(self.key):
            self.cues |= {"unsure"}
        if "story" in (kind_of(key), kind_of(line.context[-1]) if line.context else ""):
            self.cues |= {"story"}
        self.line_values = (*self.key_values, *self.values)
        self.line_cues = self.cues | {t.role for t in (*self.key, *self.found)}

    def read(self) -> list[Claim]:
        if _BLANK.fullmatch(self.folded) and not self.line_cues & {"done", "not"}:
            return []
        found: list[Claim] = []
        earlier, carried, last_end = "", frozenset[str](), 0
        for part in _clauses(self.text, self.found):
            if any(mark in self.text[last_end : part[0].start] for mark in _SENTENCE_ENDS):
                carried = frozenset()
            last_end = part[-1].start if part[-1].role == "mark" else part[-1].end
            cues = self._cues(part) | carried
            # A condition or a "from now on" governs the rest of its sentence.
            carried = cues & {"unsure", "now", "brief", "scope"}
            read = self._claims(part, cues if found else cues | {"lead"}, earlier)
            found += [_elided(found[-1], read[0])] if found and _is_tag(part) else read
            earlier += words(part)
        return found

    def _cues(self, part: Tokens) -> frozenset[str]:
        cues = {token.role for token in part} | self.cues
        if part[-1].sense == "?" or ("future" in cues and "now" not in self.line_cues):
            cues.add("unsure")
        if any(a.role == "once" and b.role == "of" for a, b in pairwise(part)):
            cues.add("brief")
        if any(token.sense == "forbid" for token in part) or "not" in self.cues:
            cues.add("rule")
        if part[0].sense == "order" or any(token.sense == "order" for token in self.key):
            cues |= {"rule", "now"}
        if "now" in self.line_cues:
            cues.discard("brief")
        if any(t.role in CONTENT and is_past(self.folded[t.start : t.end]) for t in part[:4]):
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
        if claim.shift and claim.shift.cue == "quit" and part[0].sense == "order":
            claim.shift, claim.holds = None, False  # "asked me to stop…" lays down a rule
        if claim.shift:
            if key and not claim.shift.topic:
                ended = not claim.shift.old and not claim.shift.new and not claim.shift.new_values
                shift = claim.shift
                claim.shift = replace(shift, old=key) if ended else replace(shift, topic=key)
            return [claim]
        if state := next((token for token in part if token.role == "state"), None):
            claim.verb = state.sense.lstrip("-")
            claim.value = words(takewhile(lambda t: t.role != "at", part[part.index(state) :]))
            crossed = any(mark in claim.text for mark in "❌🚫⛔")
            claim.holds = not crossed and claim.holds != state.sense.startswith("-")
            return [claim]
        if "verb" in cues or (first and self.key and self.key[-1].role == "verb"):
            return self._statements(claim, part if "verb" in cues else [*self.key, *part])
        if "is" in cues and subject and pivot is not None:
            self._assign(claim, part[:pivot], part[pivot:])
        elif key and first:
            self._assign(claim, self.key, part)
        return [claim]

    def _key_words(self) -> str:
        """A key such as `Rule` or `Note` says nothing."""
        said = "" if self.key and self.key[-1].role in ("says", "truly") else words(self.key)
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
        claim.subject = claim.subject or distinctive(self._key_words())
        claim.value = words(said.objects)
        if attribute := _VERB_ATTRIBUTES.get(said.verb):
            claim.attribute, claim.subject = attribute, words(said.subject)
            claim.topic = claim.subject + join([attribute])
            claim.words += join([attribute])
            return [claim]
        purpose = words(said.rest) if said.rest and said.rest[0].sense in ("for", "as") else ""
        if said.verb in ("uses", "prefers"):
            # `資料庫用 SQLite` and `uses Redis for caching` fill a slot.
            self._assign(claim, [*said.subject, *(said.rest if purpose else ())], said.objects)
            claim.attribute = claim.attribute or ("choice" if purpose else "")
        groups: list[list[Token]] = [[]]
        for token in said.objects:
            groups.append([]) if token.role == "and" else groups[-1].append(token)
        if len(groups) == 1:
            return [claim]
        frame = claim.words.replace(claim.value, " ", 1)
        return [
            replace(claim, words=frame + w, value=w, topic="") for w in map(words, groups[:8]) if w
        ]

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
