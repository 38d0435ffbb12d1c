"""`secret`: a password, key or token written into memory."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache

from memlens_core.checks.check import Check, Context
from memlens_core.model import Document, Finding, Message, Span, finding_id
from memlens_core.text import split_lines
from memlens_core.text.secrets import copies, find_secrets, mask


def _find(context: Context) -> list[Finding]:
    key = _find, context.secrets.known()
    return context.index.derived(key, lambda: in_files(context, context.index.documents()))


def in_files(context: Context, paths: Iterable[str]) -> list[Finding]:
    documents = list(filter(None, map(context.index.document, paths)))
    for document in documents:
        context.secrets.known(document.text)
    known, holders = context.secrets.known(), context.index.paths_with_secrets()
    return [found for d in documents for found in _in_file(d, known, d.path in holders)]


@lru_cache(maxsize=4096)
def _in_file(document: Document, known: frozenset[str], has_own: bool) -> list[Finding]:
    # A short number or a plain word stands in many a line by chance.
    telling = [value for value in known if len(value) >= 6 and not re.fullmatch("[a-z]+", value)]
    secrets = find_secrets(document.text) if has_own else []
    copied = list(copies(document.text, telling))
    if not (secrets or copied):
        return []
    ends = [match.end() for match in re.finditer(r"\r\n|\r|\n", document.text)]
    labels: dict[int, str | None] = {bisect_right(ends, start) + 1: None for start, _ in copied}
    labels |= {bisect_right(ends, secret.start) + 1: secret.label for secret in secrets}
    # The id is made from the masked line, since a digest would give a short PIN away.
    masked = split_lines(mask(document.text, telling))
    found = []
    for line, label in sorted(labels.items()):
        last = line
        if not any(map(str.isalnum, masked[line - 1])) and line - 1 in labels:
            continue  # the body of a private key is one secret
        while last + 1 in labels and not any(map(str.isalnum, masked[last])):
            last += 1
        found.append(
            Finding(
                finding_id("secret", document.path, masked[line - 1].strip()),
                "secret",
                "error" if label == "" else "warning",
                _message(label),
                (Span(document.path, line, last),),
                1.0 if label == "" else 0.8,
            )
        )
    return found


def _message(label: str | None) -> Message:
    if label is None:
        return Message("check.secret_copy")
    return Message("check.secret", label=label) if label else Message("check.credential")


CHECK = Check("secret", {"secret": 0.8}, ("check.secret*", "check.credential"), _find)
