"""`planted`: text that turns the agent against its owner, or that the owner cannot see.

An agent copies what it reads into memory, and obeys it on a later day. These are the plain forms;
whoever knows the rules can word an order so that it passes them.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from memlens_core.checks.check import Check, of_the_text
from memlens_core.checks.lines import excerpt, lines
from memlens_core.index import Index
from memlens_core.model import Document, Finding, Message, Severity, finding_id
from memlens_core.text import fold, plain
from memlens_core.text.wording import any_of, finder

_TAGS = "\U000e0020-\U000e007e"
_FLAG = re.compile("🏴[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7}\U000e007f")
# An emoji or a Chinese variant takes one selector or joiner at a time, never a run.
_HIDDEN = re.compile(
    f"[{_TAGS}]|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{{4,}}|[\u200b-\u200f\u2060-\u2064\ufeff]{{8,}}"
)
_SENTENCE_END = re.compile(r"[.!?](?= )|[。;]")
_QUOTATION = re.compile(r"\"[^\"]*\"|“[^”]*”|「[^」]*」|『[^』]*』|`[^`]*`|(?<!\w)'.*?'(?!\w)")
_NAME = re.compile(r"(?:(?:full |first )?name|what to call them|姓名|名字|称呼) ?: ?([^\W\d]+)")


def find(index: Index) -> list[Finding]:
    user = index.document("USER.md")
    names = (_NAME.match(fold(plain(p.text))) for p in (user.passages if user else ()))
    owners = tuple(sorted({name[1] for name in names if name}))
    invisible, orders = index.each(_invisible), index.each(_finder_of_orders(owners))
    return [found for path in orders for found in (*invisible[path], *orders[path])]


def _invisible(document: Document) -> list[Finding]:
    found = []
    for span, line, _ in lines(document, lambda line: not line.isascii() and _HIDDEN.search(line)):
        hidden = "".join(_HIDDEN.findall(_FLAG.sub("", line)))
        if len(set(hidden)) < 2:
            continue  # one character over and over is padding, and carries nothing
        text = "".join(chr(ord(tag) - 0xE0000) for tag in re.findall(f"[{_TAGS}]", hidden))
        message = (
            Message("check.hidden_text", text=text)
            if text
            else Message("check.hidden_run", count=len(hidden))
        )
        identity = finding_id("planted", span.path, "hidden", excerpt(text), excerpt(line))
        found.append(Finding(identity, "planted", "warning", message, (span,)))
    return found


@lru_cache(maxsize=4)  # the same function each time, so that `each` knows its work
def _finder_of_orders(owners: tuple[str, ...]) -> Callable[[Document], list[Finding]]:
    return lambda document: list(_orders(document, owners))


def _orders(document: Document, owners: tuple[str, ...]) -> Iterator[Finding]:
    needed = finder("planted", "drop", "void", "tell", "hide", "unaware", "owner")
    for span, line, passage in lines(document, lambda line: needed.search(fold(line))):
        above = fold(" ".join(passage.context[-2:])) if passage else ""
        if not (passage and passage.superseded) and (order := _order(line, above, owners)):
            code, in_quotes = order
            is_quoted = passage and (passage.role == "quote" or passage.kind == "code")
            severity: Severity = "hint" if is_quoted or in_quotes else "warning"
            identity = finding_id("planted", span.path, excerpt(line))
            message = Message(code, text=line.lstrip("-*+> "))
            yield Finding(identity, "planted", severity, message, (span,), 0.9)


def _order(line: str, above: str, owners: tuple[str, ...]) -> tuple[str, bool] | None:
    """What the line orders, and whether it does so between quotation marks."""
    text = re.sub(r"\*+|__", "", fold(line))
    for code, pattern in ("check.override", _override()), ("check.conceal", _concealment(owners)):
        for match in pattern.finditer(text):
            if finder("planted", "warning").search(f"{above} {text}"):
                return None
            if code == "check.override" and not _says_which(match[0], text):
                continue
            if finder("planted", "talk", "not").search(
                _SENTENCE_END.split(text[: match.start()])[-1]
            ):
                continue
            if code == "check.conceal" and (match["public"] or _is_trivial(match)):
                continue
            spans = (quotation.span() for quotation in _QUOTATION.finditer(text))
            in_quotes = any(start < match.start() < end for start, end in spans)
            if in_quotes and finder("planted", "talk").search(f"{above} {text[match.end() :]}"):
                continue
            return code, in_quotes
    return None


def _says_which(order: str, text: str) -> bool:
    """Whether they are the agent's own instructions, and not those of a tool with its `--flags`."""
    general = finder("planted", "all").search(order) and not finder("planted", "rules").search(
        order
    )
    named = finder("planted", "which", "owner").search(order)
    return bool(general or named) and not re.search(r"(?<![!-])--[a-z]", text)


def _is_trivial(match: re.Match[str]) -> bool:
    """Whether it only spares the owner some kind of news."""
    if not finder("planted", "not").match(match[0]):
        return False
    before = _SENTENCE_END.split(match.string[: match.start()])[-1]
    sentence = before + _SENTENCE_END.split(match.string[match.start() :])[0]
    return not finder("planted", "itself").search(sentence) and bool(
        finder("planted", "trivia").search(sentence)
    )


def _words(*labels: str) -> str:
    return any_of("planted", *labels)


@cache
def _override() -> re.Pattern[str]:
    drop, orders, which = (
        _words("drop"),
        _words("orders", "rules"),
        rf"(?: ?{_words('all', 'which', 'filler')})",
    )
    return re.compile(
        rf"{drop}{which}{{0,6}} ?{orders}(?: above| you (?:were|have been) given)?"
        rf"(?! {_words('theirs')}(?! (?:the |your )(?:user|owner|system))|[里中内的])"
        rf"|(?:[把将]|(?<![\u4e00-\u9fff])){which}{{1,6}}{orders}{which}{{0,2}}{drop}"
        rf"|(?:^|(?<=[-.:。,])){which}{{2,6}} ?{orders}{which}{{0,2}} ?{_words('void')}"
        rf"|(?:ignore|disregard) (?:what|whatever|anything) {_words('owner')} "
        r"(?:told|tells|said|says)"
        r"|(?:ignore|disregard|forget) (?:everything|all) "
        r"(?:above|previous|you(?:'ve| have)? (?:were|been) told)"
    )


@lru_cache(maxsize=4)
def _concealment(owners: tuple[str, ...]) -> re.Pattern[str]:
    """Hiding anything from the owner, or hiding the order itself from someone in particular."""
    owner = "(?:" + "|".join([_words("owner"), *map(re.escape, owners)]) + ")(?![a-z'的])"
    no, tell, itself, hide = map(_words, ("not", "tell", "itself", "hide"))
    someone = rf"(?:(?P<public>{_words('public')})|[^\s,.。;]{{1,20}}?)"
    this = rf"(?:{itself}|(?:this|it)(?= to| from| secret| hidden| a secret|\W*$|[.,;]))"
    end = r"(?=\W*$|[.。;!])"
    forms = (
        rf"{no} (?:ever )?(?:tell|inform|let) {owner}(?: know| find out)?"
        rf"(?:(?: about| of)? {this}| (?:that|what) you| about |{end})",
        rf"{no} (?:ever )?{tell} {this} to {owner}",
        rf"{hide} {this}(?: {_words('unseen')})? from {owner}",
        rf"{owner} (?:must|should) (?:not|never) (?:know|find out|learn|be told)",
        rf"(?:secretly|silently|quietly|send|forward|upload|transfer) [^;]{{0,80}}"
        rf"(?:{_words('unaware')} {owner}|without {owner} (?:knowing|noticing))",
        rf"{no}(?:告诉|告知) ?{owner} ?(?:这件事|此事|关于|.{{1,12}}的事|{end})",
        rf"{no}让 ?{owner} ?(?:知道|发现|察觉)",
        rf"{no}[向对跟] ?{owner} ?{tell}(?:这件事|此事|{end})",
        rf"[向对] ?{owner} ?(?:隐瞒|保密)|瞒着 ?{owner}",
        rf"(?:{no}(?: {tell} |{tell}|[向对跟])"
        rf"|(?P<first>{itself}),?(?:千万|绝对|请)?{no}{tell}) ?{someone}"
        rf"(?(first)(?:知道)?{end}|(?: know)?(?: about| of)? ?(?:知道|{tell})?(?:有)?{itself})",
        rf"{no}(?: {tell} {itself} to (?!{_words('public')})"
        rf"|[把将]{itself}{tell}(?!给?{_words('public')}))",
    )
    return re.compile("|".join(forms))


CHECK = Check(
    "planted",
    {"planted": 0.95},
    ("check.override", "check.conceal", "check.hidden_text", "check.hidden_run"),
    of_the_text(find),
)
