"""Write a choice into the user's config, keeping its comments and its other settings."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from memlens_core.model import MemlensError
from memlens_core.settings import Agent, Endpoint, config_path, create_private, load_settings
from memlens_core.storage.writing import require_writable, swap

_CHOICE_KEYS = ("url", "agent", "command", "model", "api_key_env")


def remember_chat(choice: Agent | Endpoint) -> None:
    values = _values(choice)
    with _rewriting() as config:
        table = config.setdefault("chat", {})
        table.update(values)
        for key in _CHOICE_KEYS:
            if key in table and key not in values:
                del table[key]


def remember_theme(name: str) -> None:
    with _rewriting() as config:
        config["theme"] = name


@contextmanager
def _rewriting() -> Iterator[dict[str, Any]]:
    import tomlkit

    load_settings()  # a config that cannot be understood is reported, not rewritten
    file = Path(os.path.realpath(config_path()))  # it may be a link into the user's dotfiles
    create_private(file)
    require_writable(str(file), file)
    before = file.read_bytes()
    document = tomlkit.parse(before.decode("utf-8-sig").replace("\r\n", "\n"))
    yield document
    text = tomlkit.dumps(document).replace("\n", "\r\n" if b"\r\n" in before else "\n")
    swap(str(file), file, before, text.encode())


def _values(choice: Agent | Endpoint) -> dict[str, str]:
    if isinstance(choice, Agent):
        values = {"agent": choice.agent, "model": choice.model}
    else:
        values = {"url": choice.url, "model": choice.model, "api_key_env": choice.api_key_env}
        if not (re.fullmatch(r"https?://[^/\s]\S*", choice.url) and choice.model):
            raise MemlensError("endpoint.bad_server")
        # Asked for the name of a variable, people paste the key itself.
        name = choice.api_key_env
        if name and name not in os.environ and not re.fullmatch("[A-Z_][A-Z0-9_]*", name):
            raise MemlensError("endpoint.not_a_variable")
    return {key: value for key, value in values.items() if value}
