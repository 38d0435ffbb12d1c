"""What memlens says is loaded, against the real programs' requests. Run by tests/run_agents.sh."""

import difflib
import os
import re
import subprocess
from pathlib import Path

import pytest

import layouts
from fake_openai import FakeOpenAI
from memlens_core.hosts.claude.instructions import _IMPORTED
from real_agents import require_isolation

pytestmark = pytest.mark.agents
ENDINGS = sorted({*_IMPORTED, "markdown", "mdx", "mdc", "svg", "pdf", "png", "xyz"})
EVERY_ENDING = {"p/CLAUDE.md": " ".join(f"@a.{ending}" for ending in ENDINGS)} | {
    f"p/a.{ending}": "" for ending in ENDINGS
}
FOR_CLAUDE_CODE = {
    **layouts.KNOWN,
    "endings": layouts.Layout(EVERY_ENDING),
    **{f"seed_{seed}": layouts.for_claude_code(seed) for seed in range(60)},
}


@pytest.fixture
def server(isolated):
    require_isolation()
    with FakeOpenAI() as server:
        yield server


def run(command, folder, **variables):
    env = os.environ | variables
    subprocess.run(command, cwd=folder, env=env, input=b"", capture_output=True, check=True)


def assert_same(memlens, real):
    sides = (
        [line for file in side for line in (str(file), *side[file])] for side in (memlens, real)
    )
    if differences := list(difflib.unified_diff(*sides, "memlens", "real", n=2, lineterm="")):
        pytest.fail("\n".join(line[-100:] for line in differences[:40]), pytrace=False)


def loaded_by_claude_code(server, folder):
    run(
        ["claude", "--print", "hello"],
        folder,
        ANTHROPIC_API_KEY="made-up",
        ANTHROPIC_BASE_URL=server.url.removesuffix("/v1"),
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
    )
    files = {}
    contents = [message["content"] for message in server.requests[0].body["messages"]]
    for text in (part["text"] for parts in contents if isinstance(parts, list) for part in parts):
        parts = re.split(
            r"^Contents of (\S+) \(.*\):$", text.split("</system-reminder>")[0], flags=re.M
        )
        for path, content in zip(parts[1::2], parts[2::2], strict=True):
            if path.endswith("/MEMORY.md"):  # quoted, between a note and a warning
                quoted = content.partition("\n> WARNING: MEMORY.md")[0]
                content = "\n".join(re.findall(r"^>.*", quoted, re.M))
            files[Path(path).resolve()] = layouts.filled(content.split("\n"))
    return files


@pytest.mark.parametrize("name", FOR_CLAUDE_CODE)
def test_claude_code_loads_the_same_lines_in_the_same_order(server, name, tmp_path, monkeypatch):
    layout = FOR_CLAUDE_CODE[name]
    folder = layout.make(tmp_path)
    for variable, value in layout.env.items():
        monkeypatch.setenv(variable, value.replace("BASE", str(tmp_path)))
    expected = layouts.loaded_by_memlens(folder, "claude-code")
    assert_same(expected, loaded_by_claude_code(server, folder))


@pytest.mark.parametrize("seed", range(20))
def test_codex_loads_the_same_lines_in_the_same_order(server, seed, tmp_path):
    provider = f'{{name = "mock", base_url = "{server.url}", env_key = "MOCK_KEY"}}'
    layout = layouts.for_codex(
        seed, f'model_provider = "mock"\nmodel_providers.mock = {provider}\n'
    )
    folder = layout.make(tmp_path)
    files = layouts.loaded_by_memlens(folder, "codex")
    run(["codex", "exec", "--skip-git-repo-check", "hi"], folder, MOCK_KEY="made-up")
    whole = re.compile(
        r"\([\w./]+ \d+ 記*\)"
    )  # of a line that is cut, what remains is not compared
    expected = whole.findall("\n".join(line for lines in files.values() for line in lines))
    assert_same({"": expected}, {"": whole.findall(server.received)})


def test_openclaw_leaves_out_the_same_projects_entries(server, tmp_path):
    keys = ["example.com/me/app", "example.com/me/lib", "example.com/me/app; path:/lib", ""]
    entries = [f"- (entry {n}) <!-- project: {key} -->\n  (more {n})" for n, key in enumerate(keys)]
    provider = {"baseUrl": server.url, "apiKey": "made-up", "api": "openai-completions"}
    provider["models"] = [{"id": "a", "name": "a", "contextWindow": 400_000}]
    config = {
        "update": {"checkOnStart": False},
        "telemetry": {"enabled": False},
        "memory": {"search": {"provider": "none"}},
        "models": {"providers": {"mock": provider}},
        "agents": {"defaults": {"model": {"primary": "mock/a"}, "workspace": "BASE/p"}},
    }
    memory = "\n".join([*entries, "- (entry 9)"])
    files = {"user/.openclaw/openclaw.json": config, "p/MEMORY.md": memory}
    folder = layouts.Layout(files, git=True).make(tmp_path)
    run(["git", "remote", "add", "origin", "git@example.com:me/app.git"], folder)
    expected = " ".join(layouts.loaded_by_memlens(folder)[folder / "MEMORY.md"])
    run(["openclaw", "agent", "--local", "--agent=main", "-m", "hello"], Path.home())
    marks = re.compile(r"\((?:entry|more) \d\)")
    assert set(marks.findall(expected)) == set(marks.findall(server.received)) > {"(entry 9)"}
