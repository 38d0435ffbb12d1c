"""Read openclaw.json: JSON5 with `$include` and `${VAR}`."""

import json
import os
import re
from pathlib import Path
from typing import Any

from memlens_core.hosts.config import merged, value_at
from memlens_core.hosts.places import is_file
from memlens_core.model import MemlensError

_INCLUDE_DEPTH = 10
_VARIABLE = re.compile(r"\$(\$?)\{([A-Z_][A-Z0-9_]*)\}")


def read_config(path: Path) -> dict[str, Any]:
    try:
        config = _load(path, ())
        if not isinstance(config, dict):
            raise ValueError("expected {…}")
    except (OSError, ValueError, RecursionError) as error:
        raise MemlensError("host.bad_config", path=path, cause=str(error)) from error
    return config


def expand(text: str, config: dict[str, Any]) -> str:
    """A variable with no value stays as written, as it does for OpenClaw."""

    def value(match: re.Match[str]) -> str:
        escaped, name = match.groups()
        if escaped:
            return match[0][1:]
        own = value_at(config, str, "env", "vars", name) or value_at(config, str, "env", name)
        return os.environ.get(name) or own or match[0]

    return _VARIABLE.sub(value, text)


def _load(path: Path, including: tuple[Path, ...]) -> Any:
    if path in including or len(including) > _INCLUDE_DEPTH:
        raise ValueError(f"$include {path} → … → {path}")
    if not is_file(path):
        raise ValueError(f"$include {path}: no such file" if including else "not a file")
    text = path.read_text("utf-8-sig")
    try:
        parsed = json.loads(text)
    except ValueError:
        import json5  # hundreds of times slower, and OpenClaw itself writes plain JSON

        parsed = json5.loads(text)
    return _resolved(parsed, (*including, path))


def _resolved(value: Any, files: tuple[Path, ...]) -> Any:
    if isinstance(value, list):
        return [_resolved(item, files) for item in value]
    if not isinstance(value, dict):
        return value
    own = {key: _resolved(item, files) for key, item in value.items() if key != "$include"}
    names = value.get("$include", [])
    included: Any = {}
    for name in names if isinstance(names, list) else [names]:
        included = merged(included, _load(files[-1].parent / str(name), files), join=True)
    return merged(included, own, join=True) if own else included
