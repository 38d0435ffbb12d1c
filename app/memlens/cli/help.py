"""A command's page of help. Click's own would count a Chinese character as one column."""

import shutil
from collections.abc import Iterable, Iterator, Mapping

import click
from rich.cells import cell_len, set_cell_size

from memlens.tui.fitting import wrapped
from memlens.words import catalogue, language, say

Sections = Mapping[str, Iterable[str]]
_NARROWEST, _WIDEST = 50, 100
_LONGEST_TERM = 26


def page(ctx: click.Context, sections: Sections) -> str:
    params = ctx.command.get_params(ctx)
    arguments = {p.make_metavar(ctx): _about(ctx, p) for p in params if _is_argument(p)}
    options = {_spelling(ctx, p): _about(ctx, p) for p in params if not _is_argument(p)}
    known = summaries(ctx, sections)
    tables = {title: {name: known[name] for name in names} for title, names in sections.items()}
    tables |= {"arguments": arguments, "options": options}
    slots = [say("usage.slot_command")] if sections else [*arguments, say("usage.slot_options")]
    usage = " ".join((ctx.command_path, *slots))
    terms = [size for table in tables.values() for size in map(cell_len, table)]
    column = max(size for size in terms if size <= _LONGEST_TERM)
    blocks = [
        [say("usage.title_usage"), f"  {usage}"],
        *(_lines(text, 0) for text in _text(*_path(ctx)).split("\n\n")),
        *(
            [say(f"usage.title_{title}"), *_table(table, column)]
            for title, table in tables.items()
            if table
        ),
    ]
    if sections:
        blocks.append([say("usage.more", command=ctx.command_path)])
    return "\n\n".join(map("\n".join, blocks))


def summaries(ctx: click.Context, sections: Sections) -> dict[str, str]:
    """A line for each subcommand and each flag."""
    names = (name for section in sections.values() for name in section)
    commands = {name: _text(*_path(ctx), name).partition("\n")[0] for name in names}
    return commands | {
        flag: _about(ctx, p)
        for p in ctx.command.get_params(ctx)
        for flag in p.opts
        if not _is_argument(p)
    }


def _path(ctx: click.Context) -> list[str]:
    return ctx.command_path.split()[1:]


def _text(*path: str) -> str:
    return say(f"usage.{' '.join(path) or 'memlens'}")


def _is_argument(param: click.Parameter) -> bool:
    return isinstance(param, click.Argument)


def _about(ctx: click.Context, param: click.Parameter) -> str:
    name = param.opts[0].upper() if _is_argument(param) else max(param.opts, key=len)
    own = " ".join((*_path(ctx), name))
    return _text(own if own in catalogue(language(), "usage") else name)


def _spelling(ctx: click.Context, option: click.Parameter) -> str:
    flags = ", ".join(sorted(option.opts, key=len))
    is_flag = isinstance(option, click.Option) and option.is_flag
    return flags if is_flag else f"{flags} {option.make_metavar(ctx).strip('[]')}"


def _table(rows: Mapping[str, str], column: int) -> Iterator[str]:
    for term, about in rows.items():
        if cell_len(term) > column:
            yield f"  {term}"
            term = ""
        for line in _lines(about, column + 4):
            yield f"  {set_cell_size(term, column)}  {line}"
            term = ""


def _lines(text: str, indent: int) -> list[str]:
    width = min(max(shutil.get_terminal_size().columns, _NARROWEST), _WIDEST) - 1
    return [line for _, line in wrapped(text, width - indent, width - indent)]
