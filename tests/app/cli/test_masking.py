"""No command prints a secret that the workspace gives away anywhere, in any spelling."""

import re

import pytest

FILES = {
    "MEMORY.md": "| Service | Password |\n|---|---|\n| router | Tiger88leaf |\n\n"
    "- NAS password: Otter91cloud\n"
    f"- Mount the NAS {'now ' * 43}Otter91cloud is what it wants.\n",
    "memory/2026-03-01.md": "- Used Tiger88leaf for the router. See [[Otter91cloud]].\n",
    "memlens.tests.yaml": "tests:\n- query: NAS\n  must_not: [what it wants]\n",
}
SECRET = re.compile("tiger8|otter9", re.IGNORECASE)


@pytest.fixture(autouse=True)
def root(write, monkeypatch):
    monkeypatch.chdir(write(FILES))


@pytest.mark.parametrize(
    "command",
    [
        "search router",
        "locate router",
        "prompt router",
        "why router MEMORY.md:3",
        "check --all",
        "check --all --json",
        "test",
        "fix MEMORY.md:6 --delete --expect nothing",
        "fix MEMORY.md:3 --delete --replay router",
        "convert markdown-to-ctxfst . --out ../draft",
        "convert markdown-to-ctxfst . --out ../draft --query router",
    ],
)
def test_text_and_refusals(cli, command):
    done = cli(*command.split())
    assert "••••••" in done.out + done.err
    assert not SECRET.search(done.out + done.err)


def test_a_deleted_secret_stays_hidden_in_the_journal(cli):
    for command in "fix MEMORY.md:3 --delete", "log", "undo":
        assert "| router | •••••• |" in cli(*command.split()).out


def test_json_is_masked_unless_asked(cli):
    assert not SECRET.search(cli("search", "router", "--json").out)
    found = cli("search", "router", "--json", "--reveal").json
    assert any("Tiger88leaf" in hit["text"] for hit in found["fused_chunks"])
    for command in ("search", "Otter91cloud"), ("graph",):
        listed = cli(*command, "--json").json
        entities = listed.get("entities") or listed["matched_entities"]
        assert entities and not SECRET.search(repr(entities))
