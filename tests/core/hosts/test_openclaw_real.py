"""Against the real OpenClaw package. Run by tests/run_openclaw.sh, which cuts off the network."""

import datetime
import json
import os
import random
import subprocess
import threading
from pathlib import Path

import pytest

from memlens_core import MemlensError
from memlens_core.hosts import agent_workspaces
from memlens_core.hosts.openclaw.bootstrap import load
from open_workbench import OpenWorkbench

pytestmark = pytest.mark.openclaw

QUIET = 'update: {checkOnStart: false}, telemetry: {enabled: false}, $include: "search.json5"'
CUT = """
import {json} from "node:stream/consumers";
const module = await import(process.argv[1]);
const build = Object.values(module).find((value) => value.name === "buildBootstrapContextFiles");
const cut = ([name, content, maxChars]) =>
    build([{name, path: name, content}], {maxChars})[0].content;
console.log(JSON.stringify((await json(process.stdin)).map(cut)));
"""


@pytest.fixture
def program(configure):
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    if routes or "OPENCLAW" not in os.environ:
        pytest.fail("Run this through tests/run_openclaw.sh, so that OpenClaw has no network.")
    configure(f"openclaw = {json.dumps([os.environ['OPENCLAW']])}")
    return os.environ["OPENCLAW"]


def install(folder, agents):
    state = Path.home() / folder
    state.mkdir()
    search = '{memory: {search: {provider: "none", extraPaths: ["~/shared"]}}}'
    (state / "search.json5").write_text(search)
    (state / "openclaw.json").write_text(f"{{{QUIET}, agents: {json.dumps(agents)}}}")
    return state


def ask(program, *args):
    done = subprocess.run(
        [program, *args, "--json"], cwd=Path.home(), capture_output=True, text=True, check=True
    )
    return json.loads(done.stdout)


def test_a_fix_reaches_the_agent_and_leaves_no_recall_record(program, write, cli):
    root = write(
        {
            "MEMORY.md": "# Family\n- Ming likes beef. <!-- importance: 7 -->\n- Hua swims.\n",
            "memory/dinner.md": b"\xef\xbb\xbf- \xe6\x99\x9a\xe9\xa4\x90 at 6\r\n\xe4\xb8 cut\r\n",
            f"memory/{datetime.date.today()}.md": "- Ming asked about dinner.\n",
        }
    )
    (Path.home() / "shared").mkdir()
    (Path.home() / "shared/school.md").write_text("- Ming has lunch at school.\n")
    state = install(".openclaw", {"defaults": {"workspace": str(root)}})
    config = (state / "openclaw.json").read_bytes()
    assert cli("host", "drift").code == 1
    assert cli("host", "reindex").code == 0
    assert "- Ming likes beef." in [
        h["text"] for h in cli("host", "search", "beef", "--json").json["hits"]
    ]

    assert (
        cli("fix", "MEMORY.md:2", "--with", "- Ming hates beef. <!-- importance: 7 -->").code == 0
    )
    drift = cli("host", "drift", "--json")
    (stale,) = (file for file in drift.json["files"] if file["status"] != "current")
    assert (drift.code, stale["path"], stale["status"]) == (1, "MEMORY.md", "changed")
    assert [(line["line"], line["text"]) for line in stale["old"]] == [(2, "- Ming likes beef.")]

    found = {hit.text: hit.span.path for hit in OpenWorkbench(root).host.verify("Ming").hits}
    assert found["- Ming hates beef."] == "MEMORY.md"
    assert found["- Ming has lunch at school."] == "@shared/school.md"
    assert not any("likes" in text for text in found)
    assert cli("host", "drift").code == 0
    assert (state / "openclaw.json").read_bytes() == config

    def candidates():
        none = "--min-score", "0", "--min-recall-count", "0", "--min-unique-queries", "0"
        return ask(program, "memory", "promote", *none)["candidates"]

    assert candidates() == []
    ask(program, "memory", "search", "--query", "Ming")
    assert candidates(), "an ordinary search should leave the record that ours did not"


def test_profiles_and_agents_are_where_openclaw_says(program):
    state = install(".openclaw-work", {"entries": {"boss": {"default": True}, "cook": {}}})
    for name in "workspace", "workspace-cook":
        (state / name).mkdir()
        (state / name / "MEMORY.md").write_text(f"- This is {name}.\n")
    said = ask(program, "--profile", "work", "memory", "status")
    assert agent_workspaces() == [
        (f"OpenClaw · work · {agent['agentId']}", Path(agent["status"]["workspaceDir"]))
        for agent in said
    ]

    bench = OpenWorkbench(state / "workspace-cook")
    bench.files.sync()
    cancel = threading.Event()
    threading.Timer(2, cancel.set).start()
    with pytest.raises(MemlensError, match=r"host\.cancelled"):
        bench.host.verify("workspace", cancel)
    assert [hit.text for hit in bench.host.verify("workspace").hits] == [
        "- This is workspace-cook."
    ]
    assert [file.status for file in bench.host.drift(bench.index)] == ["current"]


def test_files_are_cut_exactly_as_openclaw_cuts_them(program):
    (module,) = (
        file
        for file in (Path(program).resolve().parent / "dist").glob("bootstrap-*js")
        if "function buildBootstrapContextFiles" in file.read_text("utf-8")
    )
    chance = random.Random(1)
    starts = "", "", "- ", "## ", "1. ", "  * ", "```"
    words = "soup", "小明", "🍜", "rice", "never", "test", "禁止", "🔴", "務必", "  ", "noodle" * 9
    cases = []
    for _ in range(300):
        limit = chance.choice([100, 300, 1000, 2000, 3999, 4000, 20_000])
        lines = (
            chance.choice(starts) + " ".join(chance.choices(words, k=chance.choice([0, 2, 5, 40])))
            for _ in range(limit // chance.choice([10, 60]) + 2)
        )
        name = chance.choice(["MEMORY.md", "AGENTS.md"]) if limit > 300 else "SOUL.md"
        cases.append((name, "top" + chance.choice(["\n", "\r\n"]).join(lines), limit))
    node = ["node", "--input-type=module", "-e", CUT, module.as_uri()]
    done = subprocess.run(node, input=json.dumps(cases), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for (name, text, limit), theirs in zip(cases, json.loads(done.stdout), strict=True):
        file, size = load(name, name, text, limit, simply=False)
        ours = "\n".join(line.text for line in file.lines)
        if limit > 100:
            assert ours.split() == theirs.split()
        else:  # the brief notice stands within a line
            assert "".join(ours.split()) == "".join(theirs.split())
        assert size == len(theirs.encode("utf-16-le")) // 2
