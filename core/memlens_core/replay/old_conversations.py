"""Whether an old conversation still says what an edit took back."""

import re

from memlens_core.index.index import parse
from memlens_core.search.old_words.retraction import Retraction
from memlens_core.turns.trace import sentences

_SPEAKER = re.compile(r"^(?:User|Assistant): ", re.M)


def still_said(retraction: Retraction, conversation: str) -> str:
    """The first sentence of it that does, if any. Each is judged as a line of memory would be."""
    lines = "".join(f"- {said}\n" for said in sentences(_SPEAKER.sub("", conversation)))
    for passage in parse("conversation.md", lines.encode(errors="replace")).passages:
        if retraction.is_restated_by(passage):
            return passage.text
    return ""
