"""The agents whose memory is debugged: OpenClaw and Claude Code."""

from pathlib import Path

from memlens_core.index import Index
from memlens_core.model import Finding, LoadedFile
from memlens_core.settings import Settings
from memlens_core.sources.workspace import Root


class Host:
    """No agent: a folder of Markdown."""

    name = ""

    def roots(self) -> list[Root]:
        return []

    def always_loaded(self, index: Index) -> tuple[LoadedFile, ...]:
        return ()

    def findings(self, index: Index) -> list[Finding]:
        return []


def host_of(root: Path, settings: Settings) -> Host:
    return Host()


def agent_workspaces() -> list[tuple[str, Path]]:
    """Each agent workspace on this machine, with a label."""
    return []
