"""Ask once whether to fetch the model. It is a bar, so that typing goes on beneath it."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Button, Static

from memlens.words import say
from memlens_core import Workbench


class ModelOffer(Horizontal):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._semantic, self._model = bench.semantic, bench.settings.model
        self.display = bench.semantic.worth_offering

    def compose(self) -> ComposeResult:
        size = self._semantic.download_megabytes
        text = say("ui.offer_model", size=size) if size else say("ui.offer_other", name=self._model)
        yield Static(Text(text))
        for label, action in ("F3 ", "fetch_model"), ("Esc ", "decline_model"):
            title = Text(label + say(f"keys.{action}"))
            button = Button(title, action=f"screen.{action}", compact=True)
            button.can_focus = False
            yield button

    def close(self) -> None:
        self.display = False
        self._semantic.stop_offering()
