"""All that a command prints goes through here. Terminals and logs get shared, so it is masked."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

import click

from memlens import reports
from memlens.words import say
from memlens_core import Workbench, values

_bench: Workbench | None = None
_revealing = False


def speak_of(bench: Workbench) -> None:
    """From now on, hide this workspace's secrets, and remember which of its lines are shown."""
    global _bench
    if _bench and _bench is not bench:
        _bench.shown.save()
    _bench = bench
    bench.shown.outlast_process()


def finish() -> None:
    global _bench, _revealing
    if _bench:
        _bench.shown.save()
    _bench, _revealing = None, False


def reveal() -> None:
    global _revealing
    _revealing = True


def is_revealing() -> bool:
    return _revealing


def masked(text: str) -> str:
    return values.printable(_mask(text))


def _mask(text: str) -> str:
    return text if _revealing else _bench.mask(text) if _bench else values.mask_evident(text)


def excerpt(text: str, length: int) -> str:
    """On one line. It is masked before it is cut, since half a secret is not recognised."""
    return " ".join(masked(text).split())[:length]


def show(text: str = "", **style: Any) -> None:
    click.secho(masked(text), **style)


def show_at(span: values.Span, text: str, **style: Any) -> None:
    """`file:line: text`. A later `fix` of that place is refused if the line has moved."""
    if _bench:
        _bench.shown.note(span)
    show(f"{span}: {text}", **style)


def show_diff(lines: Iterable[str], *, err: bool = False) -> None:
    for line in lines:
        show(line, fg={"+": "green", "-": "red"}.get(line[:1]), err=err)


def advise(code: str, **params: object) -> None:
    """What to do next. It is no part of the result, so it goes to stderr."""
    show(say(code, **params), dim=True, err=True)


def outgoing(document: Mapping[str, Any]) -> Any:
    """Masked with the secrets of the workspace that is open now."""
    return reports.outgoing(document, _bench, _mask)


def emit(document: Mapping[str, Any], *, is_outgoing: bool = False) -> None:
    """One JSON document on one line, with nothing in it that a terminal would act on."""
    text = json.dumps(document if is_outgoing else outgoing(document), ensure_ascii=False)
    unsafe = "[\x7f-\x9f\u2028\u2029\ud800-\udfff]"
    click.echo(re.sub(unsafe, lambda match: f"\\u{ord(match[0]):04x}", text))
