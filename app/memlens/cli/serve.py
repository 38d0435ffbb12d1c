"""mcp."""

from pathlib import Path

import click

from memlens.cli.common import semantic_option, unread_workbench, workspace_option
from memlens.cli.usage import Command
from memlens_core.values import Mode


@click.command("mcp", cls=Command)
@click.option("--allow-edits", is_flag=True)
@click.option("--allow-audit", is_flag=True)
@click.option("--hand-over", is_flag=True)
@workspace_option
@semantic_option
def mcp_command(
    allow_edits: bool, allow_audit: bool, hand_over: bool, workspace: Path | None, semantic: Mode
) -> None:
    from memlens.mcp_server import build_server

    # Nothing is indexed until the first call: a client waits only so long for the handshake.
    bench = unread_workbench(workspace, semantic)
    options = {"allow_edits": allow_edits, "allow_audit": allow_audit, "hand_over": hand_over}
    build_server(bench, **options).run("stdio")
