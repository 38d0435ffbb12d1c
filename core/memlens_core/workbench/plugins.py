"""Where an installed agent takes a plugin. Both load one from a folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from memlens_core.hosts.base import Status
from memlens_core.hosts.claude.settings import user_folder
from memlens_core.hosts.config import value_at
from memlens_core.hosts.openclaw import discovery, plugging
from memlens_core.hosts.openclaw.agent import Agent
from memlens_core.hosts.places import is_folder, real
from memlens_core.model import MemlensError, Message
from memlens_core.settings import load_settings


@dataclass(frozen=True, slots=True)
class PluginPlace:
    label: str
    folder: Path
    """The plugin's own."""
    agent: Agent | None = None
    """OpenClaw's."""

    @property
    def owners_chat(self) -> str | None:
        return plugging.owners_chat(self.agent) if self.agent else None

    @property
    def obstacle(self) -> Message | None:
        """A setting of the owner's that keeps the plugin or its tools out."""
        for table in ("plugins", "tools") if self.agent else ():
            allowed = value_at(self.agent and self.agent.config, list, table, "allow")
            if self.agent and allowed and not {"memlens", "*"}.intersection(map(str, allowed)):
                return Message(
                    "host.not_allowed", key=f"{table}.allow", path=self.agent.config_path
                )
        return None

    def switch(self, *, on: bool) -> None:
        """Claude Code needs no setting."""
        if self.agent:
            (plugging.enable if on else plugging.disable)(self.agent, load_settings().openclaw)

    def schedule(self, job: Sequence[str], variables: Mapping[str, str], to: str) -> None:
        assert self.agent
        plugging.schedule(self.agent, load_settings().openclaw, job, variables, to)

    def unschedule(self) -> None:
        assert self.agent
        plugging.unschedule(self.agent, load_settings().openclaw)


def plugin_place(name: str, workspace: Path | None = None) -> PluginPlace:
    """For OpenClaw, that of the workspace's agent, or else of the first."""
    if name == "claude-code" and is_folder(user_folder()):
        return PluginPlace("Claude Code", user_folder() / "skills/memlens")
    for agent in discovery.agents(Status()) if name == "openclaw" else ():
        if not workspace or agent.workspace == real(workspace):
            return PluginPlace("OpenClaw", agent.state / "extensions/memlens", agent)
    raise MemlensError("host.not_installed", name=name)
