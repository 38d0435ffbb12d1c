"""The full-text index: how common a term is, and which facts hold some."""

from collections.abc import Collection, Iterable, Iterator

from memlens_core.index.database import Database
from memlens_core.index.index import Index
from memlens_core.index.rows import BELIEF_TERM
from memlens_core.model import Span

INHERITED = 0.5
"""What a term counts for when it stands in a heading, and not in the line itself."""


def any_of(wanted: Iterable[str]) -> str:
    """Terms hold only letters and digits, so quoted they are never FTS syntax."""
    return "(" + " OR ".join(f'"{term}"' for term in wanted) + ")"


def all_of(wanted: Iterable[str]) -> str:
    return "(" + " AND ".join(f'"{term}"' for term in wanted) + ")"


def among_beliefs(expression: str) -> str:
    return f'{expression} AND "{BELIEF_TERM}"'


class Terms:
    """For one version of the index."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._counts: dict[str, int] = {}
        self._words: list[str] | None = None
        self.passages: int = db.column("SELECT count(*) FROM passages")[0]
        self.mean_length = _mean_length(db)

    def count(self, term: str) -> int:
        """How many passages hold it."""
        if term not in self._counts:
            found = self._db.column("SELECT doc FROM term_counts WHERE term = ?", term)
            self._counts[term] = found[0] if found else 0
        return self._counts[term]

    def words(self) -> Collection[str]:
        """Those that can be misspelt. Some may have left memory since."""
        if self._words is None:
            self._words = self._db.column("SELECT word FROM words")
        return self._words

    def holders(self, expression: str) -> Iterator[tuple[Span, list[str]]]:
        """Every passage whose own text matches, with its terms."""
        found = self._db.rows(
            "SELECT path, line, end_line, own FROM terms JOIN passages ON id = terms.rowid"
            " WHERE terms MATCH ?",
            f"own: {expression}",
        )
        return ((Span(*place), own.split()) for *place, own in found)

    def matching(self, expression: str, limit: int) -> list[int]:
        """The best facts. Looks deeper only if copies of a few lines have taken up the places."""
        for depth in 3 * limit, 5000:
            found = self._db.column(
                f"SELECT fact FROM (SELECT rowid, bm25(terms, 1, {INHERITED}) AS score FROM terms"
                " WHERE terms MATCH ? ORDER BY score LIMIT ?) AS best"
                " JOIN passages ON id = best.rowid ORDER BY score, fact",
                expression,
                depth,
            )
            if len(found) < depth or len(set(found)) >= limit:
                break
        return list(dict.fromkeys(found))[:limit]


def terms_of(index: Index) -> Terms:
    return index.derived("terms", lambda: Terms(index.db))


def _mean_length(db: Database) -> float:
    """From FTS5's own totals record: varints for the row count and each column's terms."""
    record = db.column("SELECT block FROM terms_data WHERE id = 1")[0]
    numbers, value = [], 0
    for byte in record:
        value = value << 7 | byte & 0x7F
        if byte < 0x80:
            numbers.append(value)
            value = 0
    return max(numbers[1] / numbers[0], 1) if len(numbers) > 1 and numbers[0] else 1
