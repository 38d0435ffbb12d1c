"""memlens inside an agent: a skill, its tools, and hooks that watch the memory."""
