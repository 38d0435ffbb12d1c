"""How a model's failure is reported."""

from memlens_core.model import MemlensError
from memlens_core.text import printable
from memlens_core.text.secrets import mask

_LONGEST_QUOTE = 400


class RequestFailed(MemlensError):
    """This request failed, and another may succeed. Any other error would fail them all."""


def quoted(text: str, key: str = "", *, tail: bool = False) -> str:
    """A server's or program's own words, fit to show: they may repeat the key or the prompt."""
    line = printable(" ".join(mask(text, {key} if key else ()).split()))
    if len(line) <= _LONGEST_QUOTE:
        return line or "—"
    return "…" + line[-_LONGEST_QUOTE:] if tail else line[:_LONGEST_QUOTE] + "…"
