"""Settings, and where memlens keeps its own files."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from memlens_core.model import MemlensError

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# A workspace may be a stranger's, so it never names an endpoint, a model or a command.
_WORKSPACE_KEYS = {"include": list, "exclude": list, "budget": int, "host": str}
_USER_KEYS = _WORKSPACE_KEYS | {
    "language": str,
    "theme": str,
    "model": str,
    "openclaw": list,
    "embeddings": dict,
    "chat": dict,
    "keys": dict,
}
_ENDPOINT_KEYS = {"url": str, "model": str, "api_key_env": str, "timeout": (int, float)}
_TYPE_NAMES: dict[object, str] = {list: '["…"]', str: '"…"', dict: "[table]"}


@dataclass(frozen=True, slots=True)
class Endpoint:
    """An OpenAI-compatible server. The key itself stays in the environment."""

    url: str
    model: str
    api_key_env: str = ""
    timeout: float = 60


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
    chat: Endpoint | None = None
    keys: Mapping[str, str] = field(default_factory=dict)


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
    for name in ("embeddings", "chat"):
        if name in values:
            table = _checked(values[name], _ENDPOINT_KEYS, config_path())
            if not {"url", "model"} <= table.keys():
                raise MemlensError("setup.endpoint_incomplete", path=config_path(), table=name)
            values[name] = Endpoint(**table)
    return Settings(**values)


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
        if (
            not isinstance(value, allowed[key])
            or (isinstance(value, list) and not all(isinstance(item, str) for item in value))
            or (isinstance(value, int | float) and value <= 0)
        ):
            form = _TYPE_NAMES.get(allowed[key], "1, 2, 3, …")
            raise MemlensError("setup.bad_value", path=path, key=key, form=form)
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}
