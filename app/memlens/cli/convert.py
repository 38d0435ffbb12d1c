"""convert: between Markdown, CtxFST and LightRAG."""

import re
from collections.abc import Callable
from pathlib import Path

import click

from memlens.cli.common import ProgressBar, json_option, semantic_option
from memlens.cli.output import emit, show
from memlens.cli.usage import Group
from memlens.words import say, word
from memlens_core import MemlensError
from memlens_core.values import Conversion, Mode
from memlens_core.workbench.convert import (
    ctxfst_to_lightrag,
    lightrag_to_ctxfst,
    markdown_to_ctxfst,
)

_LISTED = 20


convert_command = Group("convert")


def _conversion(name: str) -> Callable[[Callable[..., None]], click.Command]:
    """A subcommand, with what all three take."""
    path = click.Path(path_type=Path)
    decorators = (
        json_option,
        click.option("--force", is_flag=True),
        click.option("--out", required=True, type=path, metavar="DIR"),
        click.argument("source", type=path),
    )

    def decorate(function: Callable[..., None]) -> click.Command:
        for decorator in decorators:
            function = decorator(function)
        return convert_command.command(name)(function)

    return decorate


@_conversion("markdown-to-ctxfst")
@click.option("--query", metavar="TEXT")
@semantic_option
def _draft(
    source: Path, out: Path, force: bool, as_json: bool, query: str | None, semantic: Mode
) -> None:
    done = markdown_to_ctxfst(
        source, out, query=query, semantic=semantic, force=force, progress=ProgressBar()
    )
    _report(done, as_json)


@_conversion("lightrag-to-ctxfst")
@click.option("--map", "rules", multiple=True, metavar="KEYWORD=RELATION")
def _import(source: Path, out: Path, force: bool, as_json: bool, rules: tuple[str, ...]) -> None:
    mapping = dict(map(_rule, rules))
    done = lightrag_to_ctxfst(source, out, mapping=mapping, force=force, progress=ProgressBar())
    _report(done, as_json)


@_conversion("ctxfst-to-lightrag")
def _export(source: Path, out: Path, force: bool, as_json: bool) -> None:
    _report(ctxfst_to_lightrag(source, out, force=force, progress=ProgressBar()), as_json)


def _rule(text: str) -> tuple[str, str]:
    keyword, _, relation = (part.strip() for part in text.rpartition("="))
    if not keyword or not re.fullmatch(r"\w[\w -]*", relation):
        raise MemlensError("convert.bad_rule", rule=text)
    return keyword, relation


def _report(done: Conversion, as_json: bool) -> None:
    if as_json:
        losses = [{"kind": m.code.partition(".")[2], "message": word(m)} for m in done.losses]
        emit({"written": list(map(str, done.written)), "losses": losses})
        return
    show(say("convert.wrote", count=len(done.written)), bold=True)
    for file in done.written[:_LISTED]:
        show(f"  {file}")
    if len(done.written) > _LISTED:
        show("  …")
    show(say("convert.losses" if done.losses else "convert.no_losses"), bold=True)
    for loss in done.losses:
        show(f"  - {word(loss)}")
