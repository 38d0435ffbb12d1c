"""What differs between today's OpenClaw and that of March 2026."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Release:
    summary: str
    """The code of the message that names it."""
    loaded: tuple[str, ...]
    """In the order of its prompt."""
    indexed: tuple[str, ...]
    """Besides `memory/`."""
    total_limit: int
    user_limit: int | None = None
    other_memory_name: str | None = None
    """Loaded if there is no MEMORY.md."""
    cuts_simply: bool = False
    """A long file keeps a fixed share of its head and tail, whatever it holds."""
    heeds_markers: bool = True
    """Its comments can load a line on a trigger, or keep it to a project."""
    dreams: bool = True
    has_sessions: bool = True
    """Its conversations can be read, and a turn's tools can be limited."""


TODAY = Release(
    "host.openclaw",
    loaded=("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "BOOTSTRAP.md", "MEMORY.md"),
    indexed=("MEMORY.md", "USER.md"),
    total_limit=60_000,
    user_limit=4000,
)
MARCH = Release(
    "host.openclaw_march",
    loaded=(
        *("AGENTS.md", "SOUL.md", "TOOLS.md", "IDENTITY.md", "USER.md"),
        *("HEARTBEAT.md", "BOOTSTRAP.md", "MEMORY.md"),
    ),
    indexed=("MEMORY.md", "memory.md"),
    total_limit=150_000,
    other_memory_name="memory.md",
    cuts_simply=True,
    heeds_markers=False,
    dreams=False,
    has_sessions=False,
)
