"""Settings, and where memlens keeps its own files."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from memlens_core.model import MemlensError

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CHAT_SECONDS = 600
"""A model that reasons, or runs on a laptop, takes minutes over one packet of an audit."""
_SMALLEST_PACKET = 2000

# A workspace may be a stranger's, so it never names an endpoint, a model or a command.
_WORKSPACE_KEYS = {"include": list, "exclude": list, "budget": int, "host": str}
_USER_KEYS = _WORKSPACE_KEYS | {
    "language": str,
    "theme": str,
    "model": str,
    "openclaw": list,
    "history": bool,
    "embeddings": dict,
    "chat": dict,
    "keys": dict,
}
_ENDPOINT_KEYS = {"url": str, "model": str, "api_key_env": str, "timeout": (int, float)}
_ANY_CHAT_KEYS = {"model": str, "timeout": (int, float), "packet_tokens": int}
_CHAT_KEYS = {
    "url": _ENDPOINT_KEYS | _ANY_CHAT_KEYS,
    "agent": {"agent": str} | _ANY_CHAT_KEYS,
    "command": {"command": list} | _ANY_CHAT_KEYS,
}
_TYPE_NAMES: dict[object, str] = {list: '["…"]', str: '"…"', dict: "[table]", bool: "true, false"}


@dataclass(frozen=True, slots=True)
class Endpoint:
    """An OpenAI-compatible server. The key itself stays in the environment."""

    url: str
    model: str
    api_key_env: str = ""
    timeout: float = 60

    @property
    def address(self) -> str:
        """The URL as it may be shown: less any password."""
        return re.sub("//[^/]*@", "//", self.url, count=1)


@dataclass(frozen=True, slots=True)
class Agent:
    """An installed agent, used as a plain model. With no `model`, it picks its own."""

    agent: str
    model: str = ""
    timeout: float = CHAT_SECONDS


@dataclass(frozen=True, slots=True)
class Command:
    """A program that reads the prompt and prints the reply. `model` only names it."""

    command: tuple[str, ...]
    model: str = ""
    timeout: float = CHAT_SECONDS


@dataclass(frozen=True, slots=True)
class Settings:
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    budget: int = 4000
    host: str = "auto"
    language: str = ""
    theme: str = ""
    model: str = DEFAULT_MODEL
    openclaw: tuple[str, ...] = ("openclaw",)
    embeddings: Endpoint | None = None
    chat: Endpoint | Agent | Command | None = None
    keys: Mapping[str, str] = field(default_factory=dict)
    packet_tokens: int = 30_000
    history: bool = True


def _folder(kind: Literal["cache", "data", "config"]) -> Path:
    if home := os.environ.get("MEMLENS_HOME"):
        return Path(home).expanduser().absolute()
    import platformdirs

    return Path(getattr(platformdirs, f"user_{kind}_dir")("memlens", appauthor=False))


def config_path() -> Path:
    return _folder("config") / "config.toml"


def models_folder() -> Path:
    """Once per user, whatever `$MEMLENS_HOME` says."""
    if folder := os.environ.get("MEMLENS_MODELS"):
        return Path(folder).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("memlens", appauthor=False) / "models"


def own_folder(kind: Literal["cache", "data"], workspace: Path) -> Path:
    """Where a workspace's index (cache) or store (data) lives, keyed by its real path."""
    key = hashlib.sha256(os.fsencode(os.path.realpath(workspace))).hexdigest()[:16]
    return _folder(kind) / "workspaces" / key


def create_private(path: Path) -> None:
    """Make sure that the file exists, readable by this user alone."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Never open it if it exists: closing a descriptor drops this process's SQLite locks.
        if not path.exists():
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    except OSError as error:
        raise MemlensError("setup.no_folder", path=path.parent, cause=error.strerror) from error


def load_settings(workspace: Path | None = None) -> Settings:
    """The user's config, then what the workspace's `memlens.toml` may add."""
    values = _read(config_path(), _USER_KEYS)
    if workspace:
        for key, value in _read(workspace / "memlens.toml", _WORKSPACE_KEYS).items():
            values[key] = values.get(key, ()) + value if isinstance(value, tuple) else value
    if "embeddings" in values:
        table = _checked(values["embeddings"], _ENDPOINT_KEYS, config_path())
        values["embeddings"] = _endpoint(table, "embeddings")
    return Settings(**_chat_settings(values.pop("chat", {})), **values)


def _endpoint(table: dict[str, Any], name: str) -> Endpoint:
    if not (table.get("url") and "model" in table):
        raise MemlensError("setup.endpoint_incomplete", path=config_path(), table=name)
    return Endpoint(**table)


def _chat_settings(table: dict[str, Any]) -> dict[str, Any]:
    """The model, if `[chat]` names one, and the packet size, which is of use without one."""
    ways = [way for way in _CHAT_KEYS if way in table]
    if len(ways) > 1:
        raise MemlensError("endpoint.choose_one", path=config_path())
    table = _checked(table, _CHAT_KEYS[ways[0] if ways else "url"], config_path())
    values = {"packet_tokens": table.pop("packet_tokens")} if "packet_tokens" in table else {}
    if values.get("packet_tokens", _SMALLEST_PACKET) < _SMALLEST_PACKET:
        form = f"{_SMALLEST_PACKET}, {_SMALLEST_PACKET + 1}, …"
        raise MemlensError("setup.bad_value", path=config_path(), key="packet_tokens", form=form)
    if table.get("agent"):
        values["chat"] = Agent(**table)
    elif table.get("command"):
        values["chat"] = Command(**table)
    elif "url" in table:
        values["chat"] = _endpoint({"timeout": CHAT_SECONDS} | table, "chat")
    elif table.keys() - {"timeout"}:
        raise MemlensError("endpoint.choose_one", path=config_path())
    return values


def _read(path: Path, allowed: Mapping[str, Any]) -> dict[str, Any]:
    if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises in an unreadable folder
        return {}
    import tomllib

    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise MemlensError("setup.bad_config", path=path, cause=error) from error
    if allowed is _WORKSPACE_KEYS:
        for key in table.keys() & (_USER_KEYS.keys() - allowed.keys()):
            raise MemlensError("setup.user_only", path=path, key=key, config=config_path())
    return _checked(table, allowed, path)


def _checked(table: dict[str, Any], allowed: Mapping[str, Any], path: Path) -> dict[str, Any]:
    for key, value in table.items():
        if key not in allowed:
            raise MemlensError("setup.unknown_key", path=path, key=key, known=", ".join(allowed))
        if not _fits(value, allowed[key]):
            form = _TYPE_NAMES.get(allowed[key], "1, 2, 3, …")
            raise MemlensError("setup.bad_value", path=path, key=key, form=form)
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}


def _fits(value: object, kind: Any) -> bool:
    if isinstance(value, bool) or not isinstance(value, kind):
        return isinstance(value, bool) and kind is bool
    if isinstance(value, list):
        return all(isinstance(item, str) for item in value)
    return not isinstance(value, int | float) or value > 0
