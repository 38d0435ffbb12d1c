"""A text's terms, each weighted by its rarity in the workspace."""

from collections.abc import Callable, Collection, Iterable, Mapping

from memlens_core.text import content_terms, has_cjk

Rarity = Callable[[Iterable[str]], Mapping[str, float]]


class Weighted(dict[str, float]):
    def __init__(self, text: str, rarity: Rarity, less: Collection[str] = ()) -> None:
        weights = rarity(term for term in content_terms(text) if term not in less)
        # A Chinese word gives a term for each character and each pair, so those count half.
        super().__init__({term: weight / (1 + has_cjk(term)) for term, weight in weights.items()})

    def share(self, held: Collection[str]) -> float:
        """How much of the weight these terms hold; 0 if there is none."""
        return sum(w for term, w in self.items() if term in held) / (sum(self.values()) or 1)
