"""Find and mask passwords, keys and tokens, by their shape or by their label."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from memlens_core.text.secret_lists import listed
from memlens_core.text.secret_words import (
    GROUPS,
    any_of,
    is_address,
    is_coined,
    is_random,
    is_remark,
    label_pattern,
    label_starts,
    matches_at,
    stands_in,
)

MASK = "••••••"

_SHAPES = re.compile(
    r"(?<![A-Za-z0-9_-])(?:"
    r"(?:sk-|[sr]k_(?:live_|test_)?|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|AIza|hf_|gsk_"
    r"|npm_|pypi-|ntn_|tvly-|xai-|pplx-|GOCSPX-|ya29\.)(?=[\w-]{0,60}\d)[\w-]{20,}"
    r"|A[KS]IA[A-Z0-9]{16}\b"
    r"|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}"
    r"|(?:bot)?\d{8,10}:AA[\w-]{30,})",
    re.ASCII,
)
_CARRIED = re.compile(
    r"(?:://[^\s:/@]{0,64}:(?=[^\s/@]{1,128}@)"
    r"|\b(?:Bearer|Basic) (?=[\w.+/=-]{16})(?=[\w.+/=-]{0,60}\d)"
    r"|hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/)"
    # ASCII but for spaces and @"'`). To rule out the rest of Unicode is slow to compile.
    r"([\0-\x08\x0e-\x1b!#-&(*-?A-_a-\x7f]+)"
)
_LOGIN = re.compile(
    r"(@[a-z0-9.-]{1,60}\.[a-z]{2,12})[`*]{0,2} / [`*]{0,2}([!-)+-.0-_a-~]{8,64}+)(?!/)"
)
_KEY_BLOCK = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:[\sA-Za-z0-9+/=>:,\\]|-(?!-))*+)"
)
_KEY_LINE = re.compile(r"[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/]+=+")
_USED_AS = re.compile(
    r"(?<![!-~])[`\"'“「]?([!#-&*-_a-{}~]{6,64}+)[`\"'”」]? ?"
    r"(?:(?:as|is) (?:the|my|our|his|her|their|its) (?:[\w-]+ ){0,2}"
    r"|(?:[當当作做]{1,2}[為为成]?|是)[\w ]{0,8}?)\Z"
)
_CLAUSE_END = re.compile(r"[ \t]*(?:$|[\r\n|(,;]|[^\0-\x7f])")
_TABLE = re.compile(r"^(?=.*\|)(.*+)\n[ \t|:]*+-[ \t|:-]*+\r?\n((?:(?=.*\|).*+\n?)++)", re.M)
_CUT_SHORT = re.compile(r"(?<=…)[!-~]{3,}+|(?<![!-~])[!-~]{3,}+(?=…)")
_ARGUMENT = r"""(?P<quote>["'])?(?P<value>(?(quote)[^"'\r\n]+|[!#-&(-_a-~]+))"""
_COMMANDS = {
    "mysql mariadb": r"\b(?:mysql\w*|mariadb)\b[^\r\n|;]{0,200}? -p",
    "curl wget": r"\b(?:curl|wget)\b[^\r\n|;]{0,200}? (?:-u ?|--user[ =])[\"']?[\w.@-]+:",
    "sshpass login mongo": (
        r"\b(?:sshpass|(?:docker|podman|az) login|mongo\w*)\b[^\r\n|;]{0,80}?(?<!ssh) -p ?"
    ),
    "redis-cli": r"\bredis-cli\b[^\r\n|;]{0,200}? -a ",
    "smbclient": r"\bsmbclient\b[^\r\n|;]{0,200}? -U ?[\w.@-]+%",
    "zip": r"\b(?:un)?zip\b[^\r\n|;]{0,80}? -P ",
    "--pass": r"(?<= )--pass(?:word|wd|phrase)?[ =]",
    "sudo": r"\becho (?=\S+ ?\| ?sudo -S)",
}
"""What stands before a password on a command line, by words of which it needs one."""
_WEAK_JOINTS = "", "|", "→", "->", "-", "–", "—"
_CELL = re.compile(r"[^|\r\n]+")


class Secret(NamedTuple):
    start: int
    end: int
    label: str
    """The word that gave it away; empty if its shape did."""


def mask(text: str, known: Collection[str] = ()) -> str:
    """Each secret as dots, line for line. `known` values are hidden even with no label near."""
    pieces: list[str] = []
    position = 0
    for start, end in hidden(text, known):
        pieces += text[position:start], MASK
        position = end
    return "".join(pieces) + text[position:]


def hidden(text: str, known: Collection[str] = ()) -> list[tuple[int, int]]:
    """The start and end of each secret, in order and never overlapping."""
    found = [Secret(*span, "") for span in copies(text, known)]
    if "…" in text:
        pieces = _CUT_SHORT.finditer(text)
        found += (Secret(*piece.span(), "") for piece in pieces if _is_part(piece[0], known))
    return [(start, end) for start, end, _ in _merged([*found, *find_secrets(text)])]


def copies(text: str, known: Collection[str]) -> Iterator[tuple[int, int]]:
    lower = text.lower()
    for part, spellings in _spellings(frozenset(known)):
        if part in lower:
            yield from (match.span() for match in spellings.finditer(text))


@lru_cache(maxsize=8)
def _spellings(known: frozenset[str]) -> list[tuple[str, re.Pattern[str]]]:
    """For each value, longest first: a part to look for, and a pattern.

    An id made from a secret has lost its case and its signs, and still gives it away.
    """
    found = []
    for value in sorted(filter(None, known), key=len, reverse=True):
        parts = re.findall("[a-z0-9]+", value.lower())
        forms = [re.escape(value)]
        if value.isascii() and len("".join(parts)) >= 6:
            forms.append("[ _-]?".join(parts))
        pattern = "|".join(forms)
        if not is_coined(value, 8):  # it may be part of an ordinary word or number
            pattern = f"(?<![a-z0-9])(?:{pattern})(?![a-z0-9])"
        found.append((max(parts, key=len, default=""), re.compile(pattern, re.IGNORECASE)))
    return found


def _is_part(piece: str, known: Collection[str]) -> bool:
    """An excerpt can begin or end in the middle of a secret."""
    head, tail = piece.rpartition("=")[2].lstrip("\"'`("), piece.rstrip("\"'`),.;")
    return any(value.startswith(head or piece) or value.endswith(tail or piece) for value in known)


@lru_cache(maxsize=1024)  # a row is masked each time that it is drawn
def find_secrets(text: str) -> list[Secret]:
    """In order, and never overlapping or spanning lines."""
    return _merged([*_shaped(text), *_by_label(text), *_logins(text), *_in_commands(text)])


def _merged(secrets: list[Secret]) -> list[Secret]:
    found: list[Secret] = []
    for secret in sorted(secrets):
        if found and secret.start < found[-1].end:
            last = found.pop()
            secret = Secret(last.start, max(last.end, secret.end), min(last.label, secret.label))
        found.append(secret)
    return found


def secret_values(*texts: str) -> frozenset[str]:
    return telltale(text[found.start : found.end] for text in texts for found in find_secrets(text))


def telltale(values: Iterable[str]) -> frozenset[str]:
    """The secrets that are long enough to be hidden wherever they occur."""
    return frozenset(value for value in values if len(value) > 3)


def _by_label(text: str) -> Iterator[Secret]:
    if labels := label_starts(text):
        yield from _labelled(text, labels)
        yield from _phrases(text, labels)
        yield from _labelled_after(text, labels)
        yield from _tabled(text)
        yield from map(Secret._make, listed(text, labels))


def _logins(text: str) -> Iterator[Secret]:
    """A mail address and its password, written as a pair."""
    for match in _LOGIN.finditer(text):
        value = match[2].rstrip(".,;)")
        if (
            not (value.islower() or value.isupper())
            and is_coined(value, 8)
            and not is_address(value)
        ):
            yield Secret(match.start(2), match.start(2) + len(value), match[1])


def _in_commands(text: str) -> Iterator[Secret]:
    for words, before in _COMMANDS.items():
        is_there = any(word in text for word in words.split())
        for match in re.finditer(before + _ARGUMENT, text) if is_there else ():
            value = match["value"]
            if len(value) > 3 and not stands_in(value) and not value.startswith("-"):
                yield Secret(*match.span("value"), "password")


def _phrases(text: str, labels: list[int]) -> Iterator[Secret]:
    """A password of several words, or in Chinese, unless the words say where or how it is kept."""
    value = (
        r"[*_`]{0,3}[ \t]?(?:::|[:：=]|[是為为]|(?<= )is(?= ))[ \t]*(?:\*\*[ \t]*)?[「“]?"
        r"(?P<value>[A-Za-z]\w*(?: \w+){1,7}|[!-~]*[\u3400-\u9fff][\u3400-\u9fff!#-&*+\--~]{1,20})"
        r"(?=\.?[ \t]*(?:$|[\r\n|(（，。；」”]))"
    )
    for match in matches_at(label_pattern(value), text, labels):
        words = match["value"]
        if match["password"] and len(words) > 2 and not is_remark(words):
            yield Secret(*match.span("value"), match["label"])


def _shaped(text: str) -> Iterator[Secret]:
    for match in _SHAPES.finditer(text):
        if "xxxx" not in match[0].lower() and is_random(match[0]):
            yield Secret(*match.span(), "")
    for match in _CARRIED.finditer(text):
        if not stands_in(match[1]) and match[1] != "pass":
            yield Secret(*match.span(1), "")
    for block in _KEY_BLOCK.finditer(text):
        for match in _KEY_LINE.finditer(text, *block.span(1)):
            yield Secret(*match.span(), "")


@cache
def _label_and_value() -> re.Pattern[str]:
    return label_pattern(
        r"s?(?P<whose> (?:for|of|on|to) (?:[\w.@'-]{1,30} ){0,3}?[\w.@'-]{1,30}"
        r"(?=[*`]*:| is | was ))?"
        r"(?: ?[(（][^()（）\n]{1,30}[)）])?[*_`\"']{0,3}[ \t]{0,8}"
        r"(?P<joint>::|[:=：|]|→|->|(?<= )[-–—](?= )"
        r"|(?:is(?: now| still)?|(?:(?:was|has been|is) )?(?:changed|set|reset|updated|rotated) to"
        r"|was)(?= |:):?"
        rf"|(?:{any_of('filler')}){{0,3}}[是為为成]了?[:：]?|如下[:：]|(?<=[^\0-\x7f])|(?<= ))"
        r"[ \t]{0,8}(?:\*\*[ \t]{0,8})?"
        r"(?:[`\"'“「](?P<quoted>[^`\"'”」\r\n]{1,200})[`\"'”」]"
        rf"|(?P<bare>(?<![a-z] ){GROUPS}|[!#-&(-_a-{{}}~]+))"
    )


def _labelled(text: str, labels: list[int]) -> Iterator[Secret]:
    position = 0
    for match in matches_at(_label_and_value(), text, labels):
        if match.start() < position:
            continue
        start, end = match.span("quoted" if match["quoted"] else "bare")
        value = text[start:end]
        if match["bare"]:
            value = value if stands_in(value) else value.rstrip(".,;)*")
            alone = bool(_CLAUSE_END.match(text, end))
            described = match["joint"][:1].isalpha() and value.endswith(("ed", "ing", "ble", "ly"))
            set_apart = alone and match["joint"] not in _WEAK_JOINTS and not described
        else:
            set_apart = bool(match["joint"]) and (match["joint"] != "|" or bool(match["password"]))
        # Further from its label, or after a plural, a plain word is more likely prose.
        loose = match["whose"] or text[match.end("label")] in "sS"
        likely = not loose or is_coined(value, 6) or is_random(value) or value.isdigit()
        if likely and _is_secret(value, match, set_apart):
            yield Secret(start, start + len(value), match["label"])
            position = end
        else:
            position = max(start, end - 40)  # the value may end in a label of its own


def _labelled_after(text: str, labels: list[int]) -> Iterator[Secret]:
    """As in "use hunter22 as the password"."""
    ending = r"(?=[.,;，。；!！]|[ \t]*(?:[\r\n]|$)| (?:for|to|on|and|when) |登)"
    for label in matches_at(label_pattern(ending), text, labels):
        match = _USED_AS.search(text, max(label.start() - 120, 0), label.start())
        value = match[1] if match and label["password"] else ""
        if match and is_coined(value, 6) and not stands_in(value) and not is_address(value):
            yield Secret(*match.span(1), label["label"])


def _tabled(text: str) -> Iterator[Secret]:
    """The cells of a column that is headed by a label."""
    for table in _TABLE.finditer(text) if "-|" in text or "- |" in text else ():
        headings = map(label_pattern(r"\W{0,8}$").search, _CELL.findall(table[1].strip()))
        labels = {column: label for column, label in enumerate(headings) if label}
        for row in re.compile(r"\S.*").finditer(text, *table.span(2)) if labels else ():
            for column, cell in enumerate(_CELL.finditer(text, *row.span())):
                value, label = cell[0].strip(" \t`"), labels.get(column)
                lone = value.isascii() and " " not in value
                if label and lone and _is_secret(value, label, True):
                    start = cell.start() + cell[0].index(value)
                    yield Secret(start, start + len(value), label["label"])


def _is_secret(value: str, label: re.Match[str], set_apart: bool) -> bool:
    """A plain word counts only when it is `set_apart`: all that follows a colon or an "is"."""
    if len(value) < 3 or stands_in(value) or not any(map(str.isalnum, value)):
        return False
    digits = any(map(str.isdigit, value))
    if label["digits"]:
        return value.isdigit() and (set_apart or len(value) >= 4)
    if label["password"]:
        return len(value) >= 4 and (set_apart or digits or is_random(value))
    long = digits and len(value) >= 12 and any(map(str.isalpha, value))
    coded = set_apart and (long or is_coined(value, 8))
    return value.isascii() and " " not in value and (coded or is_random(value))
