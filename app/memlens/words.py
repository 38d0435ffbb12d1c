"""Word the core's codes, and the interface, in the user's language."""

import os
import sys
from functools import partial
from pathlib import Path

from memlens_core import values
from memlens_core.values import Message, printable, worded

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


def catalogue(tongue: str, area: str) -> dict[str, str]:
    return values.catalogue(tongue, area, _LOCALES)


def word(message: Message) -> str:
    return printable(worded(message, partial(catalogue, _language)))


def say(code: str, /, **params: object) -> str:
    return word(Message(code, **params))
