"""The agents whose memory is debugged.

Every command starts here, so a host's own code is imported only once it has been recognised.
"""

from pathlib import Path

from memlens_core.hosts.base import Answer, Drift, Host, Place, Recalled, Status
from memlens_core.hosts.claude import discovery as claude
from memlens_core.hosts.declared import PROFILES, codex
from memlens_core.hosts.declared.profile import Profile
from memlens_core.hosts.openclaw import discovery as openclaw
from memlens_core.hosts.places import is_file, is_folder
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

_CHOICES = ("auto", "openclaw", "claude-code", *PROFILES, "none")
_CONVENTIONS = ("memory-bank", ".memsearch/memory")


def host_of(root: Path, settings: Settings) -> Host:
    """`root` is a real path."""
    choice = settings.host
    if choice not in _CHOICES:
        raise MemlensError("host.unknown", value=choice, known=_CHOICES)
    agents = openclaw.agents(Status()) if choice in ("auto", "openclaw") else ()
    agent = next((agent for agent in agents if agent.workspace == root), None)
    if choice == "auto":
        choice = "openclaw" if agent else _recognised(root)
    if choice == "openclaw":
        from memlens_core.hosts.openclaw.host import OpenClaw

        return OpenClaw(root, agent, settings.openclaw)
    if choice == "claude-code" and (layout := claude.layout_of(root, insist=True)):
        from memlens_core.hosts.claude.host import ClaudeCode

        return ClaudeCode(root, layout)
    if choice in PROFILES:
        from memlens_core.hosts.declared.host import Declared

        return Declared(root, PROFILES[choice])
    return Host()


def _recognised(root: Path) -> str:
    """Agents share file names, so the signs that few of them share are tried first."""

    def fits(profile: Profile) -> bool:
        return root in profile.workspaces(Status()) or profile.resembles(root)

    if name := next((p.name for p in PROFILES.values() if p.assistant and fits(p)), None):
        return name
    instructed = claude.is_instructed(root)
    if openclaw.has_persona(root) or (not instructed and openclaw.resembles(root)):
        return "openclaw"
    layout = claude.layout_of(root)
    remembers = layout and layout.user and layout.memory and is_file(layout.memory / "MEMORY.md")
    if instructed or remembers:
        return "claude-code"
    if name := next((p.name for p in PROFILES.values() if not p.assistant and fits(p)), None):
        return name
    if layout:
        return "claude-code"
    if is_file(root / "AGENTS.md"):  # either would load it, so it is whichever is on this machine
        homes = {"codex": codex.home(), "claude-code": claude.user_folder()}
        return next((name for name, home in homes.items() if is_folder(home)), "none")
    return "none"


def survey() -> Status:
    status, here = Status(), Path.cwd()
    found = [(agent.label, agent.workspace) for agent in openclaw.agents(status)]
    found += claude.workspaces(status)
    for profile in PROFILES.values():
        for path in (*profile.workspaces(status), *filter(profile.resembles, [here])):
            owner = path.parent if path.name in ("memory", "memories") else path
            found.append((f"{profile.label} · {owner.name}", path))
    if is_file(here / "AGENTS.md") and (name := _recognised(here)) in ("codex", "claude-code"):
        found.append((f"{'Codex' if name == 'codex' else 'Claude Code'} · {here.name}", here))
    found += [(name, here) for name in _CONVENTIONS if is_folder(here / name)]
    labels: dict[Path, str] = {}
    for label, path in found:
        labels.setdefault(path, label)
    status.workspaces = [(label, path) for path, label in labels.items()]
    return status


def agent_workspaces() -> list[tuple[str, Path]]:
    """Each agent workspace on this machine, with a label."""
    return survey().workspaces
