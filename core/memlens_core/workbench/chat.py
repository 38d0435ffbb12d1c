"""`bench.chat`: the user's own chat model. All that is sent to it is masked."""

import threading
from collections.abc import Generator

from msgspec.structs import replace

from memlens_core.llm.agents import installed_agents, known_agent
from memlens_core.llm.chat import chat_model
from memlens_core.settings import Agent, Endpoint, load_settings
from memlens_core.storage.config import remember_chat
from memlens_core.workbench.parts import Group


class Chat(Group):
    @property
    def chosen(self) -> bool:
        return self._parts.settings.chat is not None

    def model_name(self) -> str:
        """Refused if the user has chosen none."""
        return chat_model(self._parts.settings).name

    def destination(self) -> str:
        """To whom the text goes. Refused if the user has chosen no model."""
        return chat_model(self._parts.settings).destination

    def answer(
        self, prompt_text: str, query: str, cancel: threading.Event | None = None
    ) -> Generator[str, None, None]:
        """Piece by piece. Closing the generator hangs up; `cancel` also ends a wait."""
        mask = self._parts.secrets.mask
        return chat_model(self._parts.settings).answer(mask(prompt_text), mask(query), cancel)

    def installed_agents(self) -> dict[str, str]:
        """Those that can serve as the model: the label of each, by its name."""
        return installed_agents(self._parts.settings)

    def use_agent(self, name: str) -> None:
        """From now on, in every workspace: the choice is written to the user's config."""
        known_agent(name)
        self._use(Agent(name))

    def use_server(self, url: str, model: str, api_key_env: str = "") -> None:
        """As `use_agent`. Sends nothing."""
        self._use(Endpoint(url.strip(), model.strip(), api_key_env.strip().removeprefix("$")))

    def _use(self, choice: Agent | Endpoint) -> None:
        remember_chat(choice)
        self._parts.settings = replace(self._parts.settings, chat=load_settings().chat)
