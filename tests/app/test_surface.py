"""What programs may rely on: the commands, their options and JSON keys, and the MCP tools.

`tests/data/surface.json` holds it. More may be added, and nothing may go. The Python calls are in
test_public_api.py, and the formats of the store in test_store.py.
"""

import json
import os
import sys
from pathlib import Path

import click

from memlens.cli import memlens
from memlens.mcp_server import build_server
from memlens.sample import scratch_bench
from workbench_driver import SCREENS

GOLDEN = Path(__file__).parents[1] / "data/surface.json"
QUERY = "小明可以吃什麼？"
CALLS = [
    ("index",),
    ("search", QUERY),
    ("prompt", QUERY, "--budget", "300"),
    ("why", QUERY, "MEMORY.md:7"),
    ("locate", "小明不吃牛肉"),
    ("correct", "小明不吃牛肉"),
    ("graph", "小明"),
    ("check",),
    ("audit", "--packets"),
    ("audit", "--yes"),
    ("turns",),
    ("trace", "--answer", "小明喜歡牛肉"),
    ("host", "status"),
    ("host", "drift"),
    ("fix", "MEMORY.md:7", "--with", "- 小明不吃牛肉。", "--replay", QUERY),
    ("test",),
    ("history",),
    ("log",),
    ("restore", "e1", "--dry-run"),
    ("undo",),
    ("state", "show"),
    ("log", "--purge"),
]


def keys(value, above=""):
    if isinstance(value, list):
        return {key for item in value for key in keys(item, f"{above}[]")}
    if not isinstance(value, dict) or above.endswith("channels"):
        return set()
    return {
        k for name, v in value.items() for k in (f"{above}.{name}", *keys(v, f"{above}.{name}"))
    }


def options(group, above="memlens"):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        yield f"{above} {name}", {flag for param in command.params for flag in param.opts}
        if isinstance(command, click.Group):
            yield from options(command, f"{above} {name}")


async def test_nothing_that_was_promised_is_gone(cli, configure, monkeypatch):
    model = [sys.executable, "-c", f"print({json.dumps({'findings': []})!r})"]
    configure(f"[chat]\ncommand = {json.dumps(model)}")
    ids = {binding.id for screen in SCREENS for binding in screen.BINDINGS if binding.id}
    surface = dict(options(memlens)) | {"key ids": ids}
    with scratch_bench(None, "off") as bench:
        (bench.root / "memlens.tests.yaml").write_text(
            "tests:\n- {query: 小明, must_not: [小明]}\n", "utf-8"
        )
        monkeypatch.setenv("OPENCLAW_HOME", str(bench.root.parent))
        for call in CALLS:
            surface[f"{' '.join(call[:2])} --json"] = keys(
                cli(*call, "-w", bench.root, "--json").json
            )
        for tool in await build_server(bench, allow_edits=True, allow_audit=True).list_tools():
            surface[f"mcp {tool.name}"] = set(tool.input_schema["properties"])
    if os.environ.get("RECORD_SURFACE"):
        lines = (
            f" {json.dumps(k, ensure_ascii=False)}: {json.dumps(sorted(v))}"
            for k, v in surface.items()
        )
        GOLDEN.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    promised = json.loads(GOLDEN.read_text("utf-8"))
    gone = {name: set(own) - surface.get(name, set()) for name, own in promised.items()}
    assert {name: own for name, own in gone.items() if own} == {}
    assert promised.keys() <= surface.keys()
