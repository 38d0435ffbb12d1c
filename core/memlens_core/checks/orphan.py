"""`orphan`: a declared entity that nothing mentions or relates to."""

from memlens_core.checks.check import Check, Context
from memlens_core.index import Graph, facts
from memlens_core.index.terms import Terms, all_of
from memlens_core.model import Document, Entity, Finding, Message, Passage, finding_id
from memlens_core.sources.ctxfst import name_from_id
from memlens_core.text import has_cjk, squeezed, terms


class _Orphans:
    def __init__(self, context: Context) -> None:
        self._index = context.index
        self._witnesses: dict[tuple[str, ...], Document] = {}
        """Where each set of names was last seen, which holds while that file is unchanged."""

    def find(self) -> list[Finding]:
        return self._index.derived("orphans", self._find)

    def _find(self) -> list[Finding]:
        used = set[str]().union(*self._index.each(_used).values())
        return [
            Finding(
                finding_id("orphan", entity.id),
                "orphan",
                "warning",
                Message("check.orphan", name=entity.name, id=entity.id),
                (entity.span,),
                0.8,
            )
            for entity in Graph(self._index).unrelated()
            if entity.id not in used and not self._is_mentioned(entity)
        ]

    def _is_mentioned(self, entity: Entity) -> bool:
        documents = self._index.documents()
        names = tuple(dict.fromkeys((entity.name, *entity.aliases, name_from_id(entity.id))))
        witness = self._witnesses.get(names)
        if witness and documents.get(witness.path) is witness:
            return True
        for name in names:
            for passage in self._holding(name):
                if not _declares(passage, entity, documents[passage.span.path]):
                    self._witnesses[names] = documents[passage.span.path]
                    return True
        return False

    def _holding(self, name: str) -> list[Passage]:
        if not (wanted := terms(name)):
            return []
        # Chinese grams are not stored in reading order, so only English can be sought as a phrase.
        query = all_of(wanted if has_cjk(name) else [" ".join(wanted)])
        index = self._index
        keys = index.derived(Terms, lambda: Terms(index.db)).matching(f"own: {query}", 200)
        passages = (fact.passage for fact in facts.load(index, keys) if fact.passage.kind != "meta")
        return [p for p in passages if not has_cjk(name) or squeezed(name) in squeezed(p.text)]


def _used(document: Document) -> set[str]:
    """The ids that its chunks name. A skill is used by being installed."""
    used = {ref.target for chunk in document.chunks for ref in chunk.references}
    return used | {e.id for e in document.entities if document.format == "skill" and not e.inferred}


def _declares(passage: Passage, entity: Entity, document: Document) -> bool:
    if passage.kind == "field" and passage.context == (entity.name,):
        return True
    own = (e.span for e in document.entities if e.id == entity.id and not e.inferred)
    return any(map(passage.span.overlaps, own))


CHECK = Check(
    "orphan", {"orphan": 0.2}, ("check.orphan",), lambda context: context.once(_Orphans).find()
)
