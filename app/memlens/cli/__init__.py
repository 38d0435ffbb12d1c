"""The command line: thin commands over the Workbench, each imported only when it is run."""

import importlib
import io
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

import click

from memlens.cli.output import finish, masked
from memlens.cli.usage import Group
from memlens.tuning import tune_interpreter
from memlens.words import say, use_language, word
from memlens_core import MemlensError
from memlens_core.workbench.machine import clean_up_on_signals, load_settings

SITUATIONS = {
    "start": {
        "open": "workbench",
        "correct": "correct",
        "audit": "audit",
        "install": "watch",
        "demo": "workbench",
    },
    "wrong": {"turns": "turns", "trace": "turns"},
    "truth": {"apply": "correct", "locate": "recall", "fix": "edit", "undo": "edit"},
    "everything": {"check": "check", "digest": "watch", "test": "tests"},
    "past": {"history": "history", "restore": "history", "log": "edit"},
    "recall": {
        "search": "recall",
        "prompt": "recall",
        "why": "recall",
        "graph": "graph",
        "host": "host",
    },
    "rest": {
        "plan": "world",
        "state": "world",
        "convert": "convert",
        "mcp": "serve",
        "index": "recall",
        "reattach": "edit",
        "completion": "workbench",
    },
}
"""As --help lists them: each command with its module, where it is the attribute `NAME_command`."""
COMMANDS = {name: module for group in SITUATIONS.values() for name, module in group.items()}


class _Commands(Group):
    def sections(self) -> Mapping[str, Iterable[str]]:
        return SITUATIONS

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"memlens.cli.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`memlens [DIR]` is `memlens open [DIR]`."""
        own = (*COMMANDS, "--help", "-h", "--version")
        if not ctx.resilient_parsing and (not args or args[0] not in own):
            if args and not args[0].startswith("-") and not Path(args[0]).is_dir():
                from difflib import get_close_matches

                meant = get_close_matches(args[0], COMMANDS, 1)
                raise MemlensError(
                    "cli.no_such_command", name=args[0], command=(*meant, "--help")[0]
                )
            args = ["open", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="memlens")
def memlens() -> None:
    pass


def run(args: list[str]) -> int:
    """The exit code. Every failure is one line on stderr."""
    try:
        return _run(args)
    finally:
        finish()


def _run(args: list[str]) -> int:
    try:
        use_language()
        use_language(load_settings().language)
        return int(memlens.main(args, "memlens", standalone_mode=False) or 0)
    except MemlensError as error:
        problem = word(error.message)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        return 2
    except click.ClickException as error:
        problem = say("usage.see", cause=error.format_message(), command="memlens")
    except click.Abort:
        return 130
    except Exception as error:
        if os.environ.get("MEMLENS_DEBUG"):
            raise
        code = "cli.system" if isinstance(error, OSError) else "cli.bug"
        problem = say(code, cause=f"{type(error).__name__}: {error}")
    click.echo(f"memlens: {' '.join(masked(problem).split())}", err=True)
    return 2


def main() -> None:
    tune_interpreter()
    clean_up_on_signals()
    for stream in sys.stdin, sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    sys.exit(run(sys.argv[1:]))
