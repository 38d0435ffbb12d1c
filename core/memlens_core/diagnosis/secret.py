"""`secret`: a password, key or token written into memory."""

import re
from bisect import bisect_right

from memlens_core.diagnosis.check import Check, of_each_file
from memlens_core.model import Document, Finding, Message, Span, finding_id
from memlens_core.text import split_lines
from memlens_core.text.secrets import find_secrets, mask


def find(document: Document) -> list[Finding]:
    if not (secrets := find_secrets(document.text)):
        return []
    ends = [match.end() for match in re.finditer(r"\r\n|\r|\n", document.text)]
    labels = {bisect_right(ends, secret.start) + 1: secret.label for secret in secrets}
    # The id is made from the masked line, since a digest would give a short PIN away.
    masked = split_lines(mask(document.text))
    found = []
    for line, label in labels.items():
        last = line
        if not any(map(str.isalnum, masked[line - 1])) and line - 1 in labels:
            continue  # the body of a private key is one secret
        while last + 1 in labels and not any(map(str.isalnum, masked[last])):
            last += 1
        found.append(
            Finding(
                finding_id("secret", document.path, masked[line - 1].strip()),
                "secret",
                "warning" if label else "error",
                Message("check.secret", label=label) if label else Message("check.credential"),
                (Span(document.path, line, last),),
                0.8 if label else 1.0,
            )
        )
    return found


CHECK = Check("secret", {"secret": 0.8}, ("check.secret", "check.credential"), of_each_file(find))
