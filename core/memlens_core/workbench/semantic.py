"""`bench.semantic`: the embedding model, and whether search is using it."""

import contextlib

from memlens_core.index.vectors import Mode
from memlens_core.model import Message, Progress, ignore_progress
from memlens_core.settings import models_folder
from memlens_core.workbench.parts import Group, retry_on_corrupt_index

_OFFERED = "asked"


class Semantic(Group):
    @property
    def mode(self) -> Mode:
        return self._parts.vectors.mode

    @property
    def ready(self) -> bool:
        return self._parts.vectors.ready

    @property
    def reason(self) -> Message | None:
        """Why search is fuzzy only."""
        return self._parts.vectors.reason

    @property
    def present(self) -> bool:
        """Whether the model can be used with no download."""
        return self._parts.vectors.source.present()

    @property
    def download_megabytes(self) -> int | None:
        from memlens_core.llm.embedding.local import download_megabytes

        return download_megabytes(self._parts.settings.model)

    @property
    def worth_offering(self) -> bool:
        """The download is offered once to each user."""
        return self.mode == "auto" and not (self.present or (models_folder() / _OFFERED).exists())

    def stop_offering(self) -> None:
        with contextlib.suppress(OSError):  # at worst it is offered again
            models_folder().mkdir(parents=True, exist_ok=True)
            (models_folder() / _OFFERED).touch()

    def start(self, progress: Progress = ignore_progress, *, fetch: bool = False) -> None:
        """Load the model. `fill` then brings the vectors."""
        self._parts.vectors.start(progress, fetch=fetch)

    @retry_on_corrupt_index
    def fill(self, progress: Progress = ignore_progress, *, only_beliefs: bool = False) -> None:
        """What the agent always loads, its other beliefs, then its records from the newest back."""
        parts = self._parts
        loaded = [file.path for file in parts.host.always_loaded(parts.index)]
        parts.vectors.fill(progress, first=loaded, only_beliefs=only_beliefs)
