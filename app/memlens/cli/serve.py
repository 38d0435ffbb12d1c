"""mcp."""

from pathlib import Path

import click

from memlens.cli.common import semantic_option, unread_workbench, workspace_option
from memlens.cli.usage import Command
from memlens_core import MemlensError
from memlens_core.values import Mode


@click.command("mcp", cls=Command)
@click.option("--allow-edits", is_flag=True)
@click.option("--allow-audit", is_flag=True)
@workspace_option
@semantic_option
def mcp_command(
    allow_edits: bool, allow_audit: bool, workspace: Path | None, semantic: Mode
) -> None:
    try:
        from memlens.mcp_server import build_server
    except ImportError as error:
        if (error.name or "").partition(".")[0] not in ("mcp", "pydantic"):
            raise
        raise MemlensError("proof.no_mcp") from error
    # Nothing is indexed until the first call: a client waits only so long for the handshake.
    bench = unread_workbench(workspace, semantic)
    build_server(bench, allow_edits=allow_edits, allow_audit=allow_audit).run("stdio")
