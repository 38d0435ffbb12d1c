"""Guess the encoding of bytes that are not Unicode.

chardet weighs pairs of bytes, and needs a few lines to be right. A note can be five characters
long, so it chooses only among the readings that are made of everyday characters.
"""

import re
import unicodedata
from functools import cache
from itertools import islice

_ALPHABETS = "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1257", "koi8-r"
"""The first is much the most common, so the others must fit twice as well."""
_BIG5 = "big5", b"\xa4\x40", b"\xc6\x7e"
_GB = "gb2312", b"\xb0\xa1", b"\xd7\xf9"
_JAPANESE = ("euc_jp", b"\xa4\xa1", b"\xa5\xf6"), ("euc_jp", b"\xb0\xa1", b"\xcf\xd3")
# Each national standard keeps its everyday characters in one range of codes.
_EVERYDAY = {
    "cp950": (_BIG5,),
    "big5hkscs": (_BIG5,),
    "gb18030": (_GB, _BIG5),
    "cp932": _JAPANESE,
    "euc_jp": _JAPANESE,
    "cp949": (("euc_kr", b"\xb0\xa1", b"\xc8\xfe"),),
}
_CHARDET_NAMES = {"cp950": "big5hkscs", "euc_jp": "euc_jis_2004"}
_PUNCTUATION = "，。、：；！？（）「」『』【】《》“”‘’…—–～·・ー々→│├└─\u3000"
_SIGNS = "“”‘’„«»…—–·•€£°×©®™§№¿¡\xa0"
_FOREIGN_WORD = re.compile(rb"(?<![^\0- ])[!-\x7f]*+[\x80-\xff][^\0- ]*+")
_LETTERS = re.compile(r"[^\W\d_]+|[^\0-\x7f]")
_SAMPLE = 4000
_PLAUSIBLE = 0.7
_FEW_BYTES = 4
_NOISE = 0.02


def guess(data: bytes) -> tuple[str | None, str | None]:
    """The likeliest encoding, if any is plausible, and another that fits about as well."""
    # The English around them would drown the few words that tell.
    words = islice(_FOREIGN_WORD.finditer(data), _SAMPLE)
    sample = b" ".join(word[0] for word in words)[: _SAMPLE * 4]
    texts = {name: sample.decode(name, "replace") for name in (*_EVERYDAY, *_ALPHABETS)}
    if texts["cp950"].count("\ufffd") <= texts["big5hkscs"].count("\ufffd"):
        del texts["big5hkscs"]
    else:
        del texts["cp950"]
    shares = {name: _everyday_share(text, name) for name, text in texts.items()}
    fitting = [name for name, share in shares.items() if share >= _PLAUSIBLE]
    if not fitting:
        return None, None
    scores = {name: odds * shares[name] ** 4 for name, odds in _odds(sample, fitting).items()}
    best, *others = sorted(fitting, key=scores.__getitem__, reverse=True)
    scant = sum(byte > 0x7F for byte in sample) <= _FEW_BYTES
    close = (name for name in others if scant or scores[name] * 2 >= scores[best])
    return best, next((name for name in close if texts[name] != texts[best]), None)


def _odds(sample: bytes, names: list[str]) -> dict[str, float]:
    import chardet

    known_as = {name: _CHARDET_NAMES.get(name, name) for name in names}
    among = {*known_as.values(), "cp1252"}  # which it insists on as its last resort
    results = chardet.detect_all(
        sample, ignore_threshold=True, compat_names=False, include_encodings=among
    )
    confidence = {result["encoding"]: result["confidence"] for result in results}
    return {
        name: (confidence.get(known_as[name], 0) + _NOISE) / (2 if name in _ALPHABETS[1:] else 1)
        for name in names
    }


def _everyday_share(text: str, name: str) -> float:
    if text.count("\ufffd") * 20 > len(text):
        return 0
    if name in _EVERYDAY:
        fits = [is_everyday(character, name) for character in text if not character.isascii()]
    else:
        words = (word for word in _LETTERS.findall(text) if not word.isascii())
        fits = [fit for word in words for fit in [_is_word(word)] * len(word)]
    return sum(fits) / max(len(fits), 1)


@cache
def is_everyday(character: str, name: str) -> bool:
    return character in _PUNCTUATION or any(
        len(code := character.encode(standard, "replace")) == 2 and first <= code <= last
        for standard, first, last in _EVERYDAY[name]
    )


def _is_word(word: str) -> bool:
    """In one alphabet, cased as words are, and if it is Latin, not all accents."""
    if not word.isalpha():
        return word in _SIGNS
    alphabets = {unicodedata.name(letter, "").partition(" ")[0] for letter in word}
    cased = word[1:] == word[1:].lower() or word.isupper()
    accents = sum(not letter.isascii() for letter in word)
    return (
        len(alphabets) == 1 and cased and (alphabets != {"LATIN"} or accents <= len(word) // 2 + 1)
    )
