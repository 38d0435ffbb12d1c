"""Until the screens have left it."""

from memlens_core.sources.decoding import current_bytes as current_bytes
