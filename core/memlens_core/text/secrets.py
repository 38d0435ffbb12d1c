"""Find and mask passwords, keys and tokens, by their shape or by the label in front."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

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
    r"|hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/)([^\s@\"'`)\x80-\U0010ffff]+)"
)
_KEY_BLOCK = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:[\sA-Za-z0-9+/=>:,\\]|-(?!-))*+)"
)
_KEY_LINE = re.compile(r"[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/]+=+")
_JOINT = (
    r"(?: ?[(（][^()（）\n]{1,30}[)）])?[*_`\"']{0,3}[ \t]{0,8}"
    r"(?P<joint>[:=：|→]|(?:is(?: now)?|was|(?:changed|set|reset) to)(?= |:):?"
    r"|[已也]?[改換换設设]?[是為为成][:：]?|(?<=[^\0-\x7f])|(?<= ))"
    r"[ \t]{0,8}(?:\*\*[ \t]{0,8})?"
    r"(?:[`\"'“「](?P<quoted>[^`\"'”」\r\n]{1,200})[`\"'”」]|(?P<bare>[!#-&(-_a-{}~]+))"
)
_ELSEWHERE = re.compile(
    r"[<\[{(]|\$[{(A-Za-z][A-Za-z_{}()]*$|\$[{(]|%\w+%|~?\.{0,2}/|[A-Za-z]:\\|\w+://|\.env"
    r"|(?-i:[A-Z]+(?:_[A-Z0-9]+)+)$|[a-z_.]+[(\[]|[a-z_]+(?:\.[a-z_]+)+$|\d{4}-\d\d-\d\d"
    r"|your[-_ ]|\d+-[a-z]+$|.*(?:\*\*\*|xxx|\.\.\.|•|…|<\w+>|\{\{|\]\()",
    re.IGNORECASE,
)
_CAMEL_CASE = re.compile(r"[a-z]{0,14}+(?:[A-Z][a-z]{2,14}+)++")
_LONG_RUN = re.compile(r"[A-Za-z0-9]{12,}")
_CLAUSE_END = re.compile(r"[ \t]*(?:$|[\r\n|(,;]|[^\0-\x7f])")
_TABLE = re.compile(r"^(?=.*\|)(.*+)\n[ \t|:]*+-[ \t|:-]*+\r?\n((?:(?=.*\|).*+\n?)++)", re.M)
_CUT_SHORT = re.compile(r"(?<=…)[!-~]{3,}+|(?<![!-~])[!-~]{3,}+(?=…)")
_CELL = re.compile(r"[^|\r\n]+")


class Secret(NamedTuple):
    start: int
    end: int
    label: str
    """The word that gave it away; empty if its shape did."""


def mask(text: str, known: Collection[str] = ()) -> str:
    """Each secret as dots, line for line. `known` values are hidden even with no label near."""
    if "…" in text:
        text = _CUT_SHORT.sub(lambda match: _mask_piece(match[0], known), text)
    for value in sorted((value for value in known if value in text), key=len, reverse=True):
        text = re.sub(f"(?<![A-Za-z0-9]){re.escape(value)}(?![A-Za-z0-9])", MASK, text)
    pieces: list[str] = []
    position = 0
    for secret in find_secrets(text):
        pieces += text[position : secret.start], MASK
        position = secret.end
    return "".join(pieces) + text[position:]


def _mask_piece(piece: str, known: Collection[str]) -> str:
    """An excerpt can begin or end in the middle of a secret."""
    head, tail = piece.rpartition("=")[2].lstrip("\"'`("), piece.rstrip("\"'`),.;")
    cut = (value.startswith(head or piece) or value.endswith(tail or piece) for value in known)
    return MASK if any(cut) else piece


def find_secrets(text: str) -> list[Secret]:
    """In order, and never overlapping or spanning lines."""
    found: list[Secret] = []
    for secret in sorted((*_shaped(text), *_labelled(text), *_tabled(text))):
        if found and secret.start < found[-1].end:
            last = found.pop()
            secret = Secret(last.start, max(last.end, secret.end), min(last.label, secret.label))
        found.append(secret)
    return found


def _shaped(text: str) -> Iterator[Secret]:
    for match in _SHAPES.finditer(text):
        if "xxxx" not in match[0].lower() and _is_random(match[0]):
            yield Secret(*match.span(), "")
    for match in _CARRIED.finditer(text):
        if not _stands_in(match[1]) and match[1] != "pass":
            yield Secret(*match.span(1), "")
    for block in _KEY_BLOCK.finditer(text):
        for match in _KEY_LINE.finditer(text, *block.span(1)):
            yield Secret(*match.span(), "")


def _labelled(text: str) -> Iterator[Secret]:
    position = 0
    while match := _label_pattern(_JOINT).search(text, position):
        start, end = match.span("quoted" if match["quoted"] else "bare")
        value = text[start:end]
        if match["bare"]:
            value = value if _stands_in(value) else value.rstrip(".,;)*")
            alone = bool(_CLAUSE_END.match(text, end))
            described = match["joint"][:1].isalpha() and value.endswith(("ed", "ing", "ble", "ly"))
            set_apart = alone and match["joint"] not in ("", "|", "→") and not described
        else:
            set_apart = bool(match["joint"]) and (match["joint"] != "|" or bool(match["password"]))
        if _is_secret(value, match, set_apart):
            yield Secret(start, start + len(value), match["label"])
            position = end
        else:
            position = max(start, end - 40)  # the value may end in a label of its own


def _tabled(text: str) -> Iterator[Secret]:
    """The cells of a column that is headed by a label."""
    for table in _TABLE.finditer(text) if "-|" in text or "- |" in text else ():
        headings = map(_label_pattern(r"\W{0,8}$").search, _CELL.findall(table[1].strip()))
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
    if len(value) < 3 or _stands_in(value) or not any(map(str.isalnum, value)):
        return False
    digits = any(map(str.isdigit, value))
    if label["digits"]:
        return value.isdigit() and (set_apart or len(value) >= 4)
    if label["password"]:
        return len(value) >= 4 and (set_apart or digits)
    coded = set_apart and digits and len(value) >= 12 and any(map(str.isalpha, value))
    return value.isascii() and " " not in value and (coded or _is_random(value))


def _is_random(value: str) -> bool:
    """It holds a long run of characters that is neither a word nor a number."""
    return any(
        not run.isdigit()
        and (not run.isalpha() or (len(run) >= 16 and not _CAMEL_CASE.fullmatch(run)))
        for run in _LONG_RUN.findall(value)
    )


def _stands_in(value: str) -> bool:
    """A placeholder, a variable, or the place where the secret is kept."""
    return bool(_ELSEWHERE.match(value)) or value.lower().rstrip(".,;)*") in _stand_ins()


def _lines(name: str) -> list[str]:
    # Not through the lexicon: folding would move the offsets, and load OpenCC for English text.
    files = sorted(Path(__file__).with_name("languages").glob(f"*/{name}.txt"))
    lines = (line for file in files for line in file.read_text("utf-8").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


@cache
def _stand_ins() -> frozenset[str]:
    return frozenset(word for line in _lines("not_secrets") for word in line.split(", "))


@cache
def _label_pattern(then: str) -> re.Pattern[str]:
    labels: dict[str, list[str]] = {"password": [], "digits": [], "key": []}
    for line in _lines("secret_labels"):
        kind, _, listed = line.partition(": ")
        labels[kind] += listed.split(", ")
    initials = "".join({label[0] for group in labels.values() for label in group})
    password, digits, key = (
        "|".join(
            # A short label must be a whole word: "pin" ends "spin".
            ("(?<![a-z])" if len(label) < 5 and label.isascii() else "")
            + label.replace(" ", "[ _-]?")
            for label in sorted(group, key=len, reverse=True)
        )
        for group in labels.values()
    )
    label = f"(?P<password>{password})|(?P<digits>{digits})|{key}"
    return re.compile(f"(?=[{initials}])(?P<label>{label}){then}", re.IGNORECASE)
