"""Ask once whether to fetch the model. It is a bar, so that typing goes on beneath it."""

import contextlib

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Button, Static

from memlens.words import say
from memlens_core import Workbench
from memlens_core.llm.embedding.local import download_megabytes
from memlens_core.settings import models_folder


class ModelOffer(Horizontal):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._model = bench.settings.model
        self._answered = models_folder() / "asked"
        vectors = bench.vectors
        self.display = not (
            vectors.mode != "auto" or vectors.source.present() or self._answered.exists()
        )

    def compose(self) -> ComposeResult:
        size = download_megabytes(self._model)
        text = say("ui.offer_model", size=size) if size else say("ui.offer_other", name=self._model)
        yield Static(Text(text))
        for label, action in ("F3 ", "fetch_model"), ("F4 ", "decline_model"):
            title = Text(label + say(f"keys.{action}"))
            button = Button(title, action=f"screen.{action}", compact=True)
            button.can_focus = False
            yield button

    def close(self) -> None:
        self.display = False
        with contextlib.suppress(OSError):  # at worst it is asked again
            self._answered.parent.mkdir(parents=True, exist_ok=True)
            self._answered.touch()
