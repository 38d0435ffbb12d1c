"""Write the plugin's folder, and take it away."""

import json
import os
import shlex
import shutil
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from memlens.plugins.hook import respond
from memlens.words import language, say
from memlens_core import MemlensError
from memlens_core.workbench.machine import hook_notes, load_settings
from memlens_core.workbench.plugins import PluginPlace

AGENTS = ("claude-code", "openclaw")
_ABOUT = "Corrects, audits and watches the agent's memory"
_OURS, _SCHEDULED = "installed-by-memlens", "scheduled"
# With -P, a project's own folder named memlens is not run in our place.
_PYTHON = (sys.executable, "-P", "-m")
_SERVER = (*_PYTHON, "memlens", "mcp", "--allow-edits", "--allow-audit")
_FOR_THE_SKILL = ("correct_packet", "correct_reply", "audit_packet", "audit_reply", "apply_fix")


def is_installed(place: PluginPlace) -> bool:
    return (place.folder / _OURS).is_file()


def is_scheduled(place: PluginPlace) -> bool:
    return (place.folder / _SCHEDULED).is_file()


def what_changes(place: PluginPlace) -> list[str]:
    parts = ("skill", "tools", "hooks")
    adds = say("install.adds", agent=place.label, folder=place.folder)
    setting = (
        say("install.setting", path=place.agent.config_path)
        if place.agent
        else say("install.no_setting")
    )
    return [adds, *(f"· {say(f'install.{part}')}" for part in parts), setting]


def install(place: PluginPlace) -> None:
    if place.folder.exists() and not is_installed(place):
        raise MemlensError("install.not_ours", folder=place.folder)
    skill = Path(__file__).with_name("SKILL.md").read_text("utf-8")
    own = _for_openclaw() if place.agent else _for_claude_code()
    for name, content in ({_OURS: "", "skills/memlens/SKILL.md": skill} | own).items():
        (file := place.folder / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(
            content if isinstance(content, str) else json.dumps(content, indent=2), "utf-8"
        )
    place.switch(on=True)
    if place.agent:  # its session began long ago, and the first write needs a version before it
        start = {"hook_event_name": "SessionStart", "workspace": str(place.agent.workspace)}
        respond(start, hook_notes())


def schedule(place: PluginPlace, to: str, audit: int = 0) -> None:
    """The digest of that agent's workspace, each morning. `audit` is its tokens for a day."""
    assert place.agent
    job = [*_PYTHON, "memlens", "digest", "--chat", "-w", str(place.agent.workspace)]
    place.schedule(job + ["--audit", str(audit), "--yes"] * bool(audit), _variables(), to)
    (place.folder / _SCHEDULED).touch()


def remove(place: PluginPlace) -> None:
    """The folder goes last, so that what fails can be removed later."""
    if is_scheduled(place):
        place.unschedule()
        (place.folder / _SCHEDULED).unlink()
    place.switch(on=False)
    shutil.rmtree(place.folder)
    if not any(place.folder.parent.iterdir()):
        place.folder.parent.rmdir()


def _variables() -> dict[str, str]:
    """A gateway runs as a service, without the owner's locale."""
    home = os.environ.get("MEMLENS_HOME")
    own = {"MEMLENS_HOME": str(Path(home).expanduser().absolute())} if home else {}
    speaks_default = language() == "en" or load_settings().language
    return own if speaks_default else own | {"MEMLENS_LANG": language()}


def _hook() -> list[str]:
    return [*_PYTHON, "memlens.plugins.hook", str(hook_notes())]


def _for_claude_code() -> dict[str, Any]:
    variables = [f"{name}={shlex.quote(value)}" for name, value in _variables().items()]
    # Even once memlens is gone, the agent must hear of no failure.
    command = " ".join([*variables, shlex.join(_hook()), "2>/dev/null || true"])
    hook = {"hooks": [{"type": "command", "command": command, "timeout": 20}]}
    after_writes = hook | {"matcher": "Write|Edit|MultiEdit|Bash"}
    server = {"command": _SERVER[0], "args": [*_SERVER[1:], "-w", "."], "env": _variables()}
    manifest = {"name": "memlens", "version": version("memlens"), "description": _ABOUT}
    return {
        ".claude-plugin/plugin.json": manifest,
        ".mcp.json": {"mcpServers": {"memlens": server}},
        "hooks/hooks.json": {"hooks": {"SessionStart": [hook], "PostToolUse": [after_writes]}},
    }


def _for_openclaw() -> dict[str, Any]:
    from memlens.mcp_server import described_tools

    tools = [tool for tool in described_tools() if tool["name"] in _FOR_THE_SKILL]
    names = [f"memlens_{tool['name']}" for tool in tools]
    package = {"name": "memlens", "version": version("memlens"), "type": "module"}
    setup = {"server": [*_SERVER, "--hand-over"], "hook": _hook(), "variables": _variables()}
    return {
        "index.js": Path(__file__).with_name("openclaw.js").read_text("utf-8"),
        "memlens.json": setup | {"tools": tools},
        "package.json": package | {"openclaw": {"extensions": ["./index.js"]}},
        "openclaw.plugin.json": {
            "id": "memlens",
            "description": _ABOUT,
            "activation": {"onStartup": True},
            "skills": ["./skills"],
            "contracts": {"tools": names},
            "toolMetadata": {name: {"profiles": ["coding", "messaging"]} for name in names},
            "configSchema": {"type": "object", "additionalProperties": False},
        },
    }
