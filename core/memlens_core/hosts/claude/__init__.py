"""Claude Code: CLAUDE.md files, their imports, and auto memory."""
