"""What the core has to say is a code with parameters, which a catalogue puts into words.

A catalogue is `locales/LANGUAGE/AREA.toml`. The areas in which the core raises errors stand beside
this file, so that an error reads as a sentence in any program; a front end adds its own.
"""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

_LOCALES = Path(__file__).with_name("locales")


class Message:
    __slots__ = ("code", "params")

    def __init__(self, code: str, /, **params: Any) -> None:
        self.code = code
        self.params = params

    def rewritten(self, rewrite: Callable[[str], str]) -> "Message":
        """With each text among its parameters, at any depth, passed through `rewrite`."""

        def walk(value: Any) -> Any:
            if isinstance(value, Message):
                return value.rewritten(rewrite)
            if isinstance(value, list | tuple):
                return type(value)(map(walk, value))
            return rewrite(value) if isinstance(value, str) else value

        return Message(self.code, **{name: walk(value) for name, value in self.params.items()})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.code, self.params) == (other.code, other.params)

    def __hash__(self) -> int:
        return hash(self.code)

    def __repr__(self) -> str:
        return f"{self.code}({', '.join(f'{key}={value}' for key, value in self.params.items())})"


class MemlensError(Exception):
    """Refused input, or a failure with a known cause. `str` gives it as an English sentence."""

    def __init__(self, code: str, /, **params: Any) -> None:
        super().__init__(code)
        self.message = Message(code, **params)
        self.add_note(f"[{code}]")

    def __str__(self) -> str:
        try:
            return worded(self.message, lambda area: catalogue("en", area))
        except KeyError:  # a front end's own code
            return repr(self.message)


@cache
def catalogue(language: str, area: str, more: Path | None = None) -> dict[str, str]:
    """The core's own entries for an area, and those in the folder `more`."""
    import tomllib

    files = (folder / language / f"{area}.toml" for folder in (_LOCALES, more) if folder)
    tables = (tomllib.loads(file.read_text("utf-8")) for file in files if file.is_file())
    return {name: text for table in tables for name, text in table.items()}


def worded(message: Message, entries: Callable[[str], Mapping[str, str]]) -> str:
    """`area.name` in words. If `count` is 1 and there is a `name_one`, that form is used."""

    def value(param: object) -> object:
        if isinstance(param, Message):
            return worded(param, entries)
        if isinstance(param, list | tuple):
            return entries("setup")["comma"].join(str(value(item)) for item in param)
        return param

    area, _, name = message.code.partition(".")
    own = entries(area)
    template = (message.params.get("count") == 1 and own.get(f"{name}_one")) or own[name]
    return template.format_map({key: value(param) for key, param in message.params.items()})
