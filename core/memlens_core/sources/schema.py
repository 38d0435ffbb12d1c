"""Ids, types, relations and file names as the CtxFST v2.0 schema wants them."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, field
from itertools import count

ENTITY_ID = re.compile(r"entity:[a-z0-9-]+")
CHUNK_ID = re.compile(r"[a-z0-9-]+:[a-z0-9-]+")
MAPPING = {
    **dict.fromkeys(("part_of", "contains", "depends_on", "requires"), "REQUIRES"),
    **dict.fromkeys(("leads_to", "causes", "enables"), "LEADS_TO"),
}
"""From the words that a model gives a relation to CtxFST's own. Any other is the fallback."""
FALLBACK = "SIMILAR"
_TYPES = frozenset(
    {"skill", "tool", "library", "framework", "platform", "database", "architecture", "protocol"}
    | {"concept", "domain", "product", "state", "action", "goal", "agent", "evidence"}
)
_NEAREST_TYPE = {"person": "agent", "project": "product", "service": "platform", "model": "product"}
_SPELLABLE = re.compile(r"[A-Za-z0-9][A-Za-z0-9 _./-]{0,47}")
_SUFFIX = re.compile(r"(?:\.ctxfst)?\.[A-Za-z]{1,8}$", re.I)


def digest(text: str, length: int = 8) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def slug(name: str) -> str:
    """Kebab-case ASCII. A name that this cannot spell, such as 小明 or C++, gets its hash too."""
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    words = re.sub("[^a-z0-9]+", "-", unaccented.lower())[:48].strip("-")
    return words if _SPELLABLE.fullmatch(name) else f"{words}-{digest(name)}".lstrip("-")


def romanised(name: str) -> str:
    """Its letters and digits, with Chinese in pinyin: `xiao ming`. `C++` stays as it is."""
    if name.isascii() and " " not in name:
        return name
    from pypinyin import lazy_pinyin

    spelt = unicodedata.normalize("NFKD", " ".join(lazy_pinyin(name[:100])))
    words = re.findall("[A-Za-z0-9+#]+", re.sub("[\u0300-\u036f]", "", spelt))
    return " ".join(words)[:48] or name


def typed(written: str) -> dict[str, str]:
    """A type from the schema's list, with the original beside it if that is another."""
    kind = written.lower() if written.lower() in _TYPES else _NEAREST_TYPE.get(written.lower())
    if kind == written or not written:
        return {"type": kind or "concept"}
    return {"type": kind or "concept", "original_type": written}


def stem(path: str) -> str:
    return _SUFFIX.sub("", path)


@dataclass(slots=True)
class Names:
    """Hands out names that differ in more than letter case."""

    _taken: set[str] = field(default_factory=set)
    _numbers: dict[str, "count[int]"] = field(default_factory=dict)

    def reserve(self, *names: str) -> None:
        self._taken.update(name.casefold() for name in names)

    def claim(self, wanted: str, suffix: str = "") -> str:
        name = wanted + suffix
        while name.casefold() in self._taken:
            name = f"{wanted}-{next(self._numbers.setdefault(wanted, count(2)))}{suffix}"
        self.reserve(name)
        return name

    def entity_id(self, name: str, *, readable: bool = False) -> str:
        wanted = f"entity:{slug(romanised(name) if readable else name)}"
        return self.claim(f"{wanted}-{digest(name)}" if wanted in self._taken else wanted)

    def chunk_id(self, path: str, topic: str) -> str:
        """The author's validator allows only letters before the colon."""
        words = slug(romanised(stem(path))).split("-")
        category = words.pop(0) if words[0].isalpha() else "note"
        return self.claim(f"{category}:{'-'.join([*words, slug(romanised(topic) or 'text')])}")

    def file(self, path: str) -> str:
        return self.claim(stem(path), ".ctxfst.md")
