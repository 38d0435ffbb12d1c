"""open, demo and completion."""

import sys
from pathlib import Path

import click

from memlens.cli.common import candidate_workspaces, semantic_option, workspace_option
from memlens.words import say
from memlens_core import MemlensError, Workbench
from memlens_core.index.vectors import Mode


@click.command("open")
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@workspace_option
@semantic_option
def open_command(folder: Path | None, workspace: Path | None, semantic: Mode) -> None:
    """Open the workbench. This is what `memlens [DIR]` does."""
    if folder and not folder.is_dir():
        raise MemlensError("cli.no_such_command", name=folder)
    _require_terminal()
    from memlens.tui.app import PickerApp, WorkbenchApp

    given = folder or workspace
    found = [("", given)] if given else candidate_workspaces()
    if not found:
        _open_sample(semantic, say("ui.demo_instead"))
    elif root := found[0][1] if len(found) == 1 else PickerApp(found).run():
        WorkbenchApp(Workbench(root, semantic=semantic)).run()


@click.command("demo")
@semantic_option
def demo_command(semantic: Mode) -> None:
    """Open the workbench on a scratch copy of the sample."""
    _require_terminal()
    _open_sample(semantic, say("ui.demo"))


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion_command(ctx: click.Context, shell: str) -> None:
    """Print the completion script for a shell."""
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer is not None
    click.echo(completer(ctx.find_root().command, {}, "memlens", "_MEMLENS_COMPLETE").source())


def _open_sample(semantic: Mode, label: str) -> None:
    from memlens.sample import scratch_workspace
    from memlens.tui.app import WorkbenchApp

    with scratch_workspace() as root:
        WorkbenchApp(Workbench(root, semantic=semantic), label).run()


def _require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise MemlensError("cli.no_terminal")
