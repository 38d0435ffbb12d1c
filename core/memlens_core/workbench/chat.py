"""`bench.chat`: the user's own chat model. All that is sent to it is masked."""

from collections.abc import Generator

from memlens_core.llm import chat
from memlens_core.workbench.parts import Group


class Chat(Group):
    def model_name(self) -> str:
        """Refused if the user has chosen none."""
        return chat.chat_endpoint(self._parts.settings).model

    def answer(self, prompt_text: str, query: str) -> Generator[str, None, None]:
        """Piece by piece. Closing the generator hangs up."""
        endpoint = chat.chat_endpoint(self._parts.settings)
        return chat.stream_answer(endpoint, prompt_text, query, self._parts.masking.secrets())
