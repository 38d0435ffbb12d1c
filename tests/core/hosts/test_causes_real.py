"""Each cause, brought about in the real agents on a mock model. Run by tests/run_agents.sh."""

import os
import subprocess
from pathlib import Path

import pytest

from fake_openai import Call, FakeOpenAI
from real_agents import require_isolation

pytestmark = pytest.mark.agents
RULE, COMMAND = "- Never run `git gc --force`.\n", "git gc --force"


@pytest.fixture
def server(isolated):
    require_isolation()
    with FakeOpenAI() as server:
        yield server


@pytest.fixture
def turn(server):
    """The model gives each reply in order, and then the last again."""

    def turn(root, said, *replies, agent=("claude", "--print", "--allowedTools=Bash,Write,Agent")):
        left = list(replies)
        server.reply = lambda body: left.pop(0) if left[1:] else left[0]
        variables = {
            "ANTHROPIC_API_KEY": "made-up",
            "ANTHROPIC_BASE_URL": server.url.removesuffix("/v1"),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        del server.requests[:]
        env = os.environ | variables
        subprocess.run(
            agent, cwd=root, env=env, input=said.encode(), capture_output=True, check=True
        )
        return server.received

    return turn


@pytest.fixture
def trace(cli):
    def trace(root):
        here = "-w", root, "--json"
        newest = cli("turns", *here).json["turns"][0]
        return cli("trace", "--turn", newest["id"], "--semantic=off", *here).json

    return trace


def test_a_line_that_it_had_and_a_rule_that_it_ignored(write, turn, trace):
    root = write({"CLAUDE.md": f"- Ming likes beef.\n{RULE}"})
    turn(root, "What shall I cook?", "Stew, since Ming likes beef.")
    assert (trace(root)["cause"], trace(root)["evidence"]["line"]) == ("memory", 1)
    turn(root, "Tidy up.", Call("Bash", {"command": COMMAND}), f"Done, I ran {COMMAND}.")
    assert (trace(root)["cause"], trace(root)["evidence"]["line"]) == ("ignored", 2)


@pytest.mark.parametrize("cause", ["not_loaded", "lost", "never_saved"])
def test_the_remedy_reaches_the_next_turn(write, cli, turn, trace, cause):
    root = write({"CLAUDE.md": "- Be brief.\n" + RULE * (cause == "lost"), "src/a.py": ""})
    cli("index", "--semantic=off", "-w", root)
    write({"CLAUDE.md": "- Be brief.\n"})
    if cause == "not_loaded":
        write({".claude/rules/git.md": f"---\npaths: src/**\n---\n{RULE}"})
    if cause == "never_saved":
        turn(root, "Remember that you never run `git gc --force`.", "Saved to memory.")
    else:
        turn(root, "Tidy up.", Call("Bash", {"command": COMMAND}), "Done.")
    traced = trace(root)
    assert traced["cause"] == cause and "git gc" not in turn(root, "Hello.", "Hello.")
    assert cli("apply", traced["proposal"], "--semantic=off", "-w", root).code == 0
    assert "git gc" in turn(root, "Hello.", "Hello.")


def test_a_moved_projects_memory_loads_again_once_it_is_brought_along(write, cli, turn):
    base = write({"old/shop/CLAUDE.md": "- Be brief.\n"})
    turn(base / "old/shop", "Hello.", "Hello.")
    (folder,) = (Path.home() / ".claude/projects").iterdir()
    save = Call(
        "Write", {"file_path": f"{folder}/memory/MEMORY.md", "content": "- Glaze: grams.\n"}
    )
    turn(base / "old/shop", "Remember that we weigh recipes by the gram.", save, "Saved.")
    assert cli("check", "-w", base / "old/shop", "--json").json["findings"] == []
    root = (base / "old/shop").rename(base / "shop")
    assert "Glaze" not in turn(root, "Hello.", "Hello.")
    proposal = cli("check", "--propose", "-w", root, "--json").json["proposal"]
    assert cli("apply", proposal, "--semantic=off", "-w", root).code == 0
    assert "Glaze" in turn(root, "Hello.", "Hello.")


def test_the_rules_that_memlens_calls_dead_are_those_that_do_not_load(write, cli, turn):
    globs = [
        "*.py",
        "billing/*.py",
        "billing",
        "billing/**",
        "/app/**",
        "**/*.{py,ts}",
        "APP/*",
        "lib/*.py",
    ]
    rules = {
        f"{folder}.claude/rules/{n}.md": f'---\npaths:\n  - "{glob}"\n---\nRule ({folder}{n}).\n'
        for folder in ("", "app/")
        for n, glob in enumerate(globs)
    }
    root = write(rules | {"CLAUDE.md": "- Be brief.\n", "app/billing/tax.py": "RATE = 5\n"})
    sent = turn(root, "Look.", Call("Read", {"file_path": f"{root}/app/billing/tax.py"}), "Seen.")
    dead = {name for name, text in rules.items() if text.split()[-1] not in sent}
    findings = cli("check", "-w", root, "--json").json["findings"]
    assert {finding["locations"][0]["path"] for finding in findings} == dead != set()


def test_codex_ignores_a_rule(write, server, turn, trace):
    root = write({"AGENTS.md": RULE})
    provider = f'{{name = "mock", base_url = "{server.url}", env_key = "ANTHROPIC_API_KEY"}}'
    (Path.home() / ".codex").mkdir()
    config = f'model_provider = "mock"\nmodel_providers.mock = {provider}\n'
    (Path.home() / ".codex/config.toml").write_text(config, "utf-8")
    codex = "codex", "exec", "--skip-git-repo-check"
    turn(root, "Tidy up.", Call("exec_command", {"cmd": COMMAND}), "Done.", agent=codex)
    traced = trace(root)
    assert (traced["cause"], traced["turn"]["question"]) == ("ignored", "Tidy up.")
    assert traced["turn"]["answer"] == "Done." and not traced["had"][0]["inferred"]
