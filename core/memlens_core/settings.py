"""Settings, and where memlens keeps its own files."""

from __future__ import annotations

import hashlib
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from memlens_core.model import MemlensError

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CHAT_SECONDS = 600
"""A model that reasons, or runs on a laptop, takes minutes over one packet of an audit."""
_WORKSPACE_KEYS = {"include", "exclude", "budget", "host"}
"""A workspace may be a stranger's, so it never names an endpoint, a model or a command."""

T = TypeVar("T")
Seconds = Annotated[float, Meta(gt=0)]
Name = Annotated[str, Meta(min_length=1)]


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Endpoint(_Table, frozen=True):
    """An OpenAI-compatible server. The key itself stays in the environment."""

    url: Name
    model: str
    api_key_env: str = ""
    timeout: Seconds = 60

    @property
    def address(self) -> str:
        """The URL as it may be shown: less any password."""
        return re.sub("//[^/]*@", "//", self.url, count=1)


class Agent(_Table, frozen=True):
    """An installed agent, used as a plain model. With no `model`, it picks its own."""

    agent: Name
    model: str = ""
    timeout: Seconds = CHAT_SECONDS


class Command(_Table, frozen=True):
    """A program that reads the prompt and prints the reply. `model` only names it."""

    command: Annotated[tuple[str, ...], Meta(min_length=1)]
    model: str = ""
    timeout: Seconds = CHAT_SECONDS


class _Config(_Table, frozen=True):
    """The file as it is written."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    budget: Annotated[int, Meta(gt=0)] = 4000
    host: str = "auto"
    language: str = ""
    theme: str = ""
    model: str = DEFAULT_MODEL
    openclaw: tuple[str, ...] = ("openclaw",)
    embeddings: Endpoint | None = None
    keys: dict[str, str] = {}
    history: bool = True


class _AnyChat(_Table, frozen=True):
    """What `[chat]` may say without naming a model."""

    packet_tokens: Annotated[int, Meta(ge=2000)] = 30_000
    timeout: Seconds = CHAT_SECONDS


class Settings(_Config, frozen=True):
    chat: Endpoint | Agent | Command | None = None
    packet_tokens: int = 30_000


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


def hook_notes() -> Path:
    """Where a hook notes which files are memory."""
    return _folder("cache") / "hooks"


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
    table = _read(config_path())
    chat = _typed(table.pop("chat", {}), dict[str, Any], config_path())
    values = msgspec.structs.asdict(_typed(table, _Config, config_path()))
    if workspace:
        table = _read(file := workspace / "memlens.toml")
        for key in table.keys() & {*values, "chat"} - _WORKSPACE_KEYS:
            raise MemlensError("setup.user_only", path=file, key=key, config=config_path())
        own = _typed(table, _Config, file)
        for key in table:
            value = getattr(own, key)
            values[key] = values[key] + value if isinstance(value, tuple) else value
    own_keys = {key: chat.pop(key) for key in _AnyChat.__struct_fields__ if key in chat}
    shared = _typed(own_keys, _AnyChat, config_path())
    model = _chat_model(chat, shared.timeout) if chat else None
    return Settings(**values, chat=model, packet_tokens=shared.packet_tokens)


def _chat_model(table: dict[str, Any], timeout: float) -> Endpoint | Agent | Command:
    kinds = {"url": Endpoint, "agent": Agent, "command": Command}
    if len(ways := table.keys() & kinds) != 1:
        raise MemlensError("endpoint.choose_one", path=config_path())
    kind: Any = kinds[ways.pop()]
    model: Endpoint | Agent | Command = _typed({"timeout": timeout} | table, kind, config_path())
    return model


def _read(path: Path) -> dict[str, Any]:
    if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises in an unreadable folder
        return {}
    import tomllib

    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise MemlensError("setup.bad_config", path=path, cause=error) from error


def _typed(table: object, kind: type[T], path: Path) -> T:
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        raise MemlensError("setup.bad_config", path=path, cause=error) from error
