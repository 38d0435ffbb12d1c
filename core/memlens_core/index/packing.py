"""Values as MessagePack. Bytes become only the type that the reader names, and run no code."""

from collections.abc import Callable
from functools import cache
from typing import Any

import msgspec

from memlens_core.model import Message

UNREADABLE = msgspec.DecodeError, TypeError, ValueError, LookupError


def pack(value: object) -> bytes | None:
    """None for what would not come back as it was, such as a file name that is not Unicode."""
    try:
        return msgspec.msgpack.encode(value, enc_hook=_flattened)
    except (TypeError, ValueError, OverflowError, RecursionError):
        return None


@cache
def unpacker(kind: Any) -> Callable[[bytes], Any]:
    """It raises one of `UNREADABLE` for anything but a packed value of that type."""
    return msgspec.msgpack.Decoder(kind, dec_hook=lambda _, flat: _restored(flat)).decode


def _flattened(value: object) -> object:
    """A message's parameters have no declared types, so only those that show theirs will do."""
    if isinstance(value, Message):
        return {value.code: {name: _flattened(param) for name, param in value.params.items()}}
    if isinstance(value, list):
        return list(map(_flattened, value))
    if isinstance(value, str | int | float | None):
        return value
    raise TypeError(type(value))


def _restored(flat: Any) -> Any:
    if isinstance(flat, dict):
        ((code, params),) = flat.items()
        return Message(code, **{name: _restored(param) for name, param in dict(params).items()})
    return list(map(_restored, flat)) if isinstance(flat, list) else flat
