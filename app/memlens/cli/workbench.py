"""open, demo and completion."""

import sys
from pathlib import Path

import click

from memlens.cli.common import ProgressBar, semantic_option, workspace_option
from memlens.cli.output import is_revealing, show
from memlens.cli.usage import Command
from memlens.words import language, say, use_language, word
from memlens_core import MemlensError, Workbench
from memlens_core.values import Mode
from memlens_core.workbench.machine import candidate_workspaces


@click.command("open", cls=Command)
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@workspace_option
@semantic_option
def open_command(folder: Path | None, workspace: Path | None, semantic: Mode) -> None:
    _require_terminal()
    from memlens.tui.app import WorkbenchApp
    from memlens.tui.picker import PickerApp

    given = folder or workspace
    found = [("", given)] if given else candidate_workspaces()
    if not found:
        _open_copy(None, semantic, say("ui.demo_instead"))
    elif root := found[0][1] if len(found) == 1 else PickerApp(found).run():
        bench = Workbench(root, semantic=semantic)
        WorkbenchApp(bench, reveal=is_revealing(), offers_plugin=True).run()


@click.command("demo", cls=Command)
@click.option("--record", type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
@click.option("--play", is_flag=True)
@click.option("--script", type=click.Path(path_type=Path), metavar="FILE")
@click.option("--lang", type=click.Choice(["en", "zh-Hant", "zh-Hans"]))
@workspace_option
@semantic_option
def demo_command(
    record: Path | None,
    play: bool,
    script: Path | None,
    lang: str | None,
    workspace: Path | None,
    semantic: Mode,
) -> None:
    if (record and play) or (script and not (record or play)):
        raise MemlensError("record.usage")
    if lang:
        use_language(lang, insist=True)
    if not record:
        _require_terminal()
    if not (record or play):
        _open_copy(workspace, semantic, say("ui.demo"))
        return
    from memlens.recording import session

    if record:
        written, missing = session.record(record, script, workspace, semantic, ProgressBar())
        for file in written:
            show(str(file))
        for note in missing:
            show(word(note), err=True)
    else:
        session.play(script, workspace, semantic, ProgressBar())


@click.command("completion", cls=Command)
@click.argument("shell", metavar="SHELL", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion_command(ctx: click.Context, shell: str) -> None:
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer is not None
    click.echo(completer(ctx.find_root().command, {}, "memlens", "_MEMLENS_COMPLETE").source())


def _open_copy(workspace: Path | None, semantic: Mode, label: str) -> None:
    from memlens.sample import scratch_bench
    from memlens.tui.app import WorkbenchApp

    with scratch_bench(workspace, semantic, "en" if language() == "en" else "zh") as bench:
        WorkbenchApp(bench, label, reveal=is_revealing()).run()


def _require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise MemlensError("cli.no_terminal")
