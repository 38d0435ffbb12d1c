"""Text into a model's token ids.

For a vocabulary of 250,000 pieces, `tokenizers` takes 350 MB and a second to load. So where a
model brings a SentencePiece file that gives the same ids, that library does the job.
"""

import shutil
from collections.abc import Callable
from pathlib import Path

Tokenize = Callable[[str], list[int]]
PIECES = "sentencepiece.bpe.model"
_GENERAL = "tokenizer.json"
_PROBE = "Ming doesn't eat beef，小明不吃牛肉 ＡＢ 12:30 \U00010d00"


def load_tokenizer(folder: Path) -> Tokenize:
    return _by_pieces(folder) if (folder / PIECES).exists() else _general(folder)


def copy_tokenizer(source: Path, target: Path) -> None:
    if (source / PIECES).is_file():
        shutil.copyfile(source / PIECES, target / PIECES)
        if _by_pieces(target)(_PROBE) == _general(source)(_PROBE):
            return
        (target / PIECES).unlink()
    shutil.copyfile(source / _GENERAL, target / _GENERAL)


def _general(folder: Path) -> Tokenize:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / _GENERAL))
    tokenizer.truncation = tokenizer.padding = None
    compiled = tokenizer.compile()
    return lambda text: compiled.encode(text).ids


def _by_pieces(folder: Path) -> Tokenize:
    from sentencepiece import SentencePieceProcessor

    pieces = SentencePieceProcessor(model_file=str(folder / PIECES))
    # XLM-R's numbering: 0 and 2 open and close, 3 is unknown, and the rest move up by one.
    return lambda text: [0, *(piece + 1 if piece else 3 for piece in pieces.encode(text)), 2]
