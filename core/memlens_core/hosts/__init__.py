"""The agents whose memory is debugged: OpenClaw and Claude Code.

Every command starts here, so a host's own code is imported only once it has been recognised.
"""

from pathlib import Path

from memlens_core.hosts.base import Answer, Drift, Host, Place, Recalled, Status
from memlens_core.hosts.claude import discovery as claude
from memlens_core.hosts.openclaw import discovery as openclaw
from memlens_core.model import MemlensError
from memlens_core.settings import Settings

__all__ = [
    "Answer",
    "Drift",
    "Host",
    "Place",
    "Recalled",
    "Status",
    "agent_workspaces",
    "host_of",
    "survey",
]

_CHOICES = ("auto", "openclaw", "claude-code", "none")


def host_of(root: Path, settings: Settings) -> Host:
    """`root` is a real path."""
    choice = settings.host
    if choice not in _CHOICES:
        raise MemlensError("host.unknown", value=choice, known=_CHOICES)
    if choice in ("auto", "openclaw"):
        agent = next((a for a in openclaw.agents(Status()) if a.workspace == root), None)
        if agent or choice == "openclaw" or openclaw.resembles(root):
            from memlens_core.hosts.openclaw.host import OpenClaw

            return OpenClaw(root, agent, settings.openclaw)
    if choice != "none" and (layout := claude.layout_of(root, insist=choice == "claude-code")):
        from memlens_core.hosts.claude.host import ClaudeCode

        return ClaudeCode(root, layout)
    return Host()


def survey() -> Status:
    status = Status()
    found = [(agent.label, agent.workspace) for agent in openclaw.agents(status)]
    labels: dict[Path, str] = {}
    for label, path in (*found, *claude.workspaces(status)):
        labels.setdefault(path, label)
    status.workspaces = [(label, path) for path, label in labels.items()]
    return status


def agent_workspaces() -> list[tuple[str, Path]]:
    """Each agent workspace on this machine, with a label."""
    return survey().workspaces
