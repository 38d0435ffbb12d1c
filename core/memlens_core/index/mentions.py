"""Every line about an entity: those that name it, stand under its name or lie in its chunks."""

from memlens_core.index import rows
from memlens_core.index.graph import IN, listed
from memlens_core.index.index import Index
from memlens_core.model import Entity, Passage
from memlens_core.text import stem
from memlens_core.text.tokens import runs

_MATCHING = "SELECT rowid FROM terms WHERE terms MATCH"
_ABOUT = f"""
    FROM passages WHERE kind != 'meta' AND NOT (kind IN ('heading', 'label') AND text {IN})
    AND id IN (
        {_MATCHING} 'own: ' || ?2
        UNION SELECT id FROM passages WHERE id IN ({_MATCHING} 'inherited: ' || ?3) AND subject {IN}
        UNION SELECT id FROM passages WHERE subject {IN}
            AND path IN (SELECT path FROM entities WHERE id = ?4)
        UNION SELECT p.id FROM chunk_entities e
            JOIN passages p ON p.path = e.path AND p.chunk_id = e.chunk_id WHERE entity_id = ?4
    ) AND (role = 'belief') = ?5
""".replace("(?)", "(?1)")
_BELIEFS_FIRST = "instr(path, '/') > 0, path, line"
_NEWEST_FIRST = "date DESC, path DESC, line DESC"


def lines_about(
    index: Index, entity: Entity, *, beliefs: bool, most: int | None
) -> tuple[list[Passage], int]:
    """The top-level beliefs first, or else the newest records; and how many there are in all."""
    names = [name for name in (entity.name, *entity.aliases) if runs(name)]
    # Inherited terms are a set, so they hold no phrase.
    own, inherited = (_any_name(names, between) for between in (" + ", " AND "))
    order = _BELIEFS_FIRST if beliefs else _NEWEST_FIRST
    found = index.db.rows(
        f"SELECT {rows.PASSAGE}, count(*) OVER () {_ABOUT} ORDER BY {order} LIMIT ?6",
        *(listed(names), own, inherited, entity.id, beliefs, most or -1),
    )
    return list(map(rows.passage, found)), found[0][-1] if found else 0


def _any_name(names: list[str], between: str) -> str:
    """Terms hold only letters and digits, so quoted they are never FTS syntax."""

    def spelt(name: str) -> str:
        words = [stem(word) for _, word in runs(name) if word]
        grams = [[r[n : n + 2] for n in range(len(r) - 1)] or [r] for r, _ in runs(name) if r]
        phrases = (between.join(f'"{term}"' for term in part) for part in (words, *grams) if part)
        return f"({' AND '.join(phrases)})"

    return f"({' OR '.join(map(spelt, names))})" if names else '""'
