"""`bench.recall`: what a query finds, the prompt that it makes, and why."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from memlens_core.model import ContextPack, Entity, Prompt, Span, Suspect
from memlens_core.search.channels import Meanwhile, rank
from memlens_core.search.entities import named_in
from memlens_core.workbench.parts import Group, retry_on_corrupt_index

if TYPE_CHECKING:
    from memlens_core.search.prompt.loaded_lines import LoadedLines
    from memlens_core.search.story import Story
    from memlens_core.search.why import Explanation


_BEST_HITS, _MOST_ENTITIES = 5, 8
_READ = 80
"""The characters of each hit that are searched for names, at each keystroke."""


class Recall(Group):
    @retry_on_corrupt_index
    def search(self, query: str, meanwhile: Meanwhile | None = None) -> ContextPack:
        return rank(self._parts.index, self._parts.vectors, query, meanwhile=meanwhile).pack

    @retry_on_corrupt_index
    def assemble(
        self,
        pack: ContextPack,
        *,
        budget: int | None = None,
        session: str | None = None,
        avoid: Iterable[str] = (),
    ) -> Prompt:
        from memlens_core.search.prompt import fit, recalled_sections

        parts, index = self._parts, self._parts.index
        with index.db.transaction():
            sections = [
                *recalled_sections(index, pack),
                *parts.world.sections(pack, session, avoid),
            ]
            limit = parts.settings.budget if budget is None else budget
            return fit(sections, limit, parts.host.always_loaded(index))

    @retry_on_corrupt_index
    def loaded_lines(self, pack: ContextPack, prompt: Prompt) -> LoadedLines:
        from memlens_core.search.prompt.loaded_lines import loaded_lines

        return loaded_lines(self._parts.index, pack, prompt.loaded, self._parts.host.searches)

    @retry_on_corrupt_index
    def locate(self, statement: str) -> list[Suspect]:
        from memlens_core.search.locate.ranking import locate

        parts = self._parts
        return locate(parts.index, parts.vectors, statement, parts.host.always_loaded(parts.index))

    @retry_on_corrupt_index
    def story(self, entity: Entity, most: int | None = None) -> Story:
        from memlens_core.search.story import story_of

        index = self._parts.index
        known: dict[Entity, Story] = index.derived(("stories", most), dict)
        if entity not in known:
            known[entity] = story_of(index, entity, most)
        return known[entity]

    @retry_on_corrupt_index
    def prominent(self, count: int) -> list[Entity]:
        parts = self._parts
        return parts.index.derived(("prominent", count), lambda: parts.graph.prominent(count))

    @retry_on_corrupt_index
    def entities_of(self, pack: ContextPack) -> list[Entity]:
        """Those that its best hits name, or are about."""
        graph, best = self._parts.graph, [hit.passage for hit in pack.fused_chunks[:_BEST_HITS]]
        named = (match.entity for p in best for match in named_in(graph, p.text[:_READ]))
        return list({e.id: e for e in (*graph.behind(best), *named)}.values())[:_MOST_ENTITIES]

    def matter(self, pack: ContextPack) -> Story:
        from memlens_core.search.story import story_of_matter

        return story_of_matter(pack)

    @retry_on_corrupt_index
    def why(
        self, query: str, span: Span, *, budget: int | None = None, session: str | None = None
    ) -> Explanation:
        from memlens_core.search.why import explain

        ranking = rank(self._parts.index, self._parts.vectors, query)
        prompt = self.assemble(ranking.pack, budget=budget, session=session)
        index = self._parts.index
        return explain(index, ranking, prompt, span, self._parts.host.sometimes_loaded(index))
