"""Commands whose help, completions and usage errors come from the catalogue `usage`."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import click

from memlens.cli.output import reveal
from memlens_core import MemlensError
from memlens_core.values import Message

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


class Command(click.Command):
    allow_extra_args = True  # so that parse_args can refuse them in our own words

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if not isinstance(self, click.Group):
            self.params.append(
                click.Option(["--reveal"], is_flag=True, expose_value=False, callback=_reveal)
            )

    def sections(self) -> Mapping[str, Iterable[str]]:
        """The names of the subcommands, by the title that they are listed under."""
        return {}

    def get_help(self, ctx: click.Context) -> str:
        from memlens.cli.help import page

        return page(ctx, self.sections())

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        from memlens.cli.help import summaries

        items, known = super().shell_complete(ctx, incomplete), summaries(ctx, self.sections())
        for item in items:
            item.help = known.get(item.value)
        return items

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            left = super().parse_args(ctx, args)
        except (click.NoSuchOption, click.BadOptionUsage, click.BadParameter) as error:
            raise _refusal(ctx, _cause(ctx, error)) from error
        if left and not (self.sections() or ctx.resilient_parsing):
            raise _refusal(ctx, Message("usage.extra", text=left[0]))
        return left


class Group(Command, click.Group):
    command_class = Command

    def sections(self) -> Mapping[str, Iterable[str]]:
        return {"commands": self.commands}

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.UsageError as error:
            raise _refusal(ctx, _unknown(args[0], self.list_commands(ctx))) from error


def _reveal(_: click.Context, __: click.Parameter, wanted: bool) -> None:
    if wanted:
        reveal()


def _label(ctx: click.Context, param: click.Parameter) -> str:
    return max(param.opts, key=len) if isinstance(param, click.Option) else param.make_metavar(ctx)


def _refusal(ctx: click.Context, cause: Message) -> MemlensError:
    return MemlensError("usage.see", cause=cause, command=ctx.command_path)


def _cause(ctx: click.Context, error: click.UsageError) -> Message:
    options = {
        name: param
        for param in ctx.command.get_params(ctx)
        if isinstance(param, click.Option)
        for name in param.opts
    }
    match error:
        case click.NoSuchOption(option_name=name):
            return _unknown(name, options)
        case click.BadOptionUsage(option_name=name):
            flag = options[name].is_flag
            return Message("usage.takes_no_value" if flag else "usage.needs_value", name=name)
        case click.MissingParameter(param=param) if param:
            return Message("usage.missing", name=_label(ctx, param))
        case click.BadParameter(param=param) if param:
            return _expected(_label(ctx, param).strip("[]"), param)
    raise error


def _expected(name: str, param: click.Parameter) -> Message:
    match param.type:
        case click.Choice(choices=choices):
            return Message("usage.not_a_choice", name=name, choices=choices)
        case click.IntRange(min=least):
            return Message("usage.not_a_number", name=name, least=least)
        case click.Path(file_okay=False):
            return Message("usage.not_a_folder", name=name)
        case click.Path(dir_okay=False):
            return Message("usage.not_a_file", name=name)
    return Message("usage.not_a_path", name=name)


def _unknown(name: str, known: Iterable[str]) -> Message:
    from difflib import get_close_matches

    if meant := get_close_matches(name, known, 1, 0.7):
        return Message("usage.misspelt", name=name, meant=meant[0])
    return Message("usage.unknown", name=name)
