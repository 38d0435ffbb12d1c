"""Word the core's codes, and the interface, in the user's language."""

import os
import re
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from memlens_core import values
from memlens_core.values import Message, printable, worded

LANGUAGES = ("en", "zh_Hant")
"""Those that have a catalogue. That of `zh_Hans` is derived."""
_LOCALES = Path(__file__).with_name("locales")
_WINDOWS_SIMPLIFIED = (0x0004, 0x0804, 0x1004)
_language = "en"


def use_language(setting: str = "", *, insist: bool = False) -> None:
    """By `$MEMLENS_LANG`, the setting or the locale, in that order."""
    global _language
    locale = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    system = next(filter(None, locale), "") or _windows_language()
    wanted = os.environ.get("MEMLENS_LANG") or setting or system
    _language = _language_of(setting if insist else wanted)


def _language_of(tag: str) -> str:
    """A script outweighs a region, as in `zh-Hant-CN`. Bare `zh` is Traditional."""
    if not tag.lower().startswith("zh"):
        return "en"
    return "zh_Hans" if re.match(r"zh[-_](hans|chs|cn|sg|my)", tag, re.I) else "zh_Hant"


def _windows_language() -> str:
    """Windows sets no LANG."""
    if sys.platform != "win32":
        return ""
    import ctypes

    identifier = ctypes.windll.kernel32.GetUserDefaultUILanguage()
    if identifier in _WINDOWS_SIMPLIFIED:
        return "zh_Hans"
    return "zh_Hant" if identifier & 0x3FF == 4 else ""


def language() -> str:
    return _language


@cache
def catalogue(tongue: str, area: str) -> dict[str, str]:
    if tongue == "zh_Hans":
        return {name: simplified(text) for name, text in catalogue("zh_Hant", area).items()}
    return values.catalogue(tongue, area, _LOCALES)


def simplified(text: str) -> str:
    """Traditional interface text in the mainland's script and terms. Never for memory text."""
    terms, any_term, convert = _simplifier()
    parts = (terms.get(part) or convert(part) for part in any_term.split(text))
    return terms.get(f"^{text}$") or "".join(parts)


@cache
def _simplifier() -> tuple[dict[str, str], re.Pattern[str], Callable[[str], str]]:
    import tomllib

    import opencc

    terms = tomllib.loads((_LOCALES / "mainland.toml").read_text("utf-8"))
    any_term = re.compile(f"({'|'.join(map(re.escape, sorted(terms, key=len, reverse=True)))})")
    return terms, any_term, opencc.OpenCC("tw2sp").convert


def word(message: Message) -> str:
    return printable(worded(message, partial(catalogue, _language)))


def say(code: str, /, **params: object) -> str:
    return word(Message(code, **params))


def type_name(written: str) -> str:
    return catalogue(_language, "names").get(f"type_{written.lower()}", written)


def relation_name(written: str) -> str:
    words = written if written.isupper() else written.replace("_", " ")
    return catalogue(_language, "names").get(f"relation_{written.lower()}", words)


def home_relative(path: Path) -> str:
    return f"~/{path.relative_to(Path.home())}" if path.is_relative_to(Path.home()) else str(path)
