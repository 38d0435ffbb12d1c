"""Word the core's codes, and the interface, from `locales/LANGUAGE/AREA.toml`."""

import os
import sys
import tomllib
from functools import cache
from pathlib import Path

from memlens_core.values import Message, printable

LANGUAGES = ("en", "zh_Hant")
_LOCALES = Path(__file__).with_name("locales")
_language = "en"


def use_language(setting: str = "", *, insist: bool = False) -> None:
    """By `$MEMLENS_LANG`, the setting or the locale, in that order."""
    global _language
    locale = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    system = next(filter(None, locale), "") or _windows_language()
    wanted = os.environ.get("MEMLENS_LANG") or setting or system
    _language = "zh_Hant" if (setting if insist else wanted).lower().startswith("zh") else "en"


def _windows_language() -> str:
    """Windows sets no LANG."""
    if sys.platform != "win32":
        return ""
    import ctypes

    primary = ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF
    return "zh" if primary == 4 else ""


def language() -> str:
    return _language


@cache
def catalogue(tongue: str, area: str) -> dict[str, str]:
    return tomllib.loads((_LOCALES / tongue / f"{area}.toml").read_text("utf-8"))


def say(code: str, /, **params: object) -> str:
    """`area.name` in words. If `count` is 1 and there is a `name_one`, that form is used."""
    area, _, name = code.partition(".")
    entries = catalogue(_language, area)
    template = (params.get("count") == 1 and entries.get(f"{name}_one")) or entries[name]
    return printable(template.format_map({key: _value(v) for key, v in params.items()}))


def word(message: Message) -> str:
    return say(message.code, **message.params)


def _value(value: object) -> object:
    if isinstance(value, Message):
        return word(value)
    if isinstance(value, list | tuple):
        return say("cli.comma").join(str(_value(item)) for item in value)
    return value
