"""What a passage asserts."""

from collections.abc import Callable
from functools import lru_cache

from memlens_core.model import Document, Passage
from memlens_core.reading.claim import Claim
from memlens_core.reading.claims import claims
from memlens_core.reading.lines import Line, line_of, lines_of

_read = lru_cache(maxsize=4096)(claims)


def claims_at(passage: Passage, document_of: Callable[[str], Document | None]) -> list[Claim]:
    if passage.kind in ("code", "meta") or passage.superseded:
        return []
    # Only a field, such as `pref: like`, needs the rest of its file to be understood.
    if passage.kind == "field" and (document := document_of(passage.span.path)):
        for line, spans in lines_of(document).items():
            if passage.span in spans:
                return asserted(line)
    return asserted(line_of(passage))


def asserted(line: Line) -> list[Claim]:
    return [claim for claim in _read(line) if claim.asserted]
