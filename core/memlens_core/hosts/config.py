"""Read another program's settings. What is missing or broken counts as not stated."""

from pathlib import Path
from typing import Any, TypeVar

from memlens_core.hosts.places import is_file

T = TypeVar("T")


def read_config(file: Path, form: str = "") -> Any:
    """JSON, TOML or YAML, by its name. The `form` `.json5` allows comments."""
    if not is_file(file):
        return None
    try:
        return _parsed(file.read_text("utf-8-sig"), form or file.suffix)
    except (OSError, ValueError, RecursionError):
        return None


def value_at(config: Any, kind: type[T], *keys: str) -> T | None:
    for key in keys:
        config = config.get(key) if isinstance(config, dict) else None
    return config if type(config) is kind else None


def merged(under: Any, over: Any, *, join: bool = False) -> Any:
    """Tables merge at every depth. With `join`, so do lists."""
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {key: merged(under.get(key), own, join=join) for key, own in over.items()}
    return under + over if join and isinstance(under, list) and isinstance(over, list) else over


def names_at(config: Any, *keys: str) -> list[str] | None:
    """File names, stated as one or as a list."""
    one = value_at(config, str, *keys)
    names = [one] if one else value_at(config, list, *keys)
    if names is None:
        return None
    return [name for name in names if isinstance(name, str) and name and "\0" not in name]


def _parsed(text: str, suffix: str) -> Any:
    if suffix == ".toml":
        import tomllib

        return tomllib.loads(text)
    if suffix == ".json5":
        import json5

        return json5.loads(text)
    if suffix == ".yaml":
        import yaml

        try:
            return yaml.safe_load(text)
        except yaml.YAMLError:
            return None
    import json

    return json.loads(text)
