"""What the planner reads: the declared edges between skills and states."""

from memlens_core.index import rows
from memlens_core.index.index import Index
from memlens_core.model import Relation

_DECLARED = "origin != 'inferred'"
_CONDITIONS = f"type IN ('REQUIRES', 'LEADS_TO') AND {_DECLARED}"


class Conditions:
    def __init__(self, index: Index) -> None:
        self._db = index.db

    def outgoing(self, node: str) -> tuple[Relation, ...]:
        return self._relations("source", node)

    def incoming(self, node: str) -> tuple[Relation, ...]:
        return self._relations("target", node)

    def sources(self, limit: int) -> list[str]:
        """The source of each declared relation."""
        return self._db.column(f"SELECT source FROM relations WHERE {_DECLARED} LIMIT ?", limit)

    def owners(self) -> list[str]:
        """The source of each precondition and postcondition."""
        return self._db.column(f"SELECT source FROM relations WHERE {_CONDITIONS}")

    def states(self) -> dict[str, bool]:
        """Every id that is declared or used as a state, and whether something leads to it."""
        found = self._db.rows(
            "SELECT id, 0 FROM entities WHERE NOT inferred AND lower(type) IN ('state', 'goal')"
            " UNION SELECT target, type = 'LEADS_TO' AND NOT negated FROM relations"
            f" WHERE {_CONDITIONS} ORDER BY 1, 2"
        )
        return {state: bool(produced) for state, produced in found}

    def skills_in(self, path: str) -> list[str]:
        return self._db.column("SELECT id FROM entities WHERE path = ? AND type = 'skill'", path)

    def _relations(self, end: str, node: str) -> tuple[Relation, ...]:
        sql = f"SELECT * FROM relations WHERE {end} = ? AND {_DECLARED} ORDER BY path, line, rowid"
        return tuple(map(rows.relation, self._db.rows(sql, node)))
