"""An edit must reach the agent, and cost it nothing: Letta Code, Codex and Hermes."""

import pytest
from filelock import FileLock

from repository import commit

ENTRIES = "Port is 7311.\n§\nUses zsh."


def loaded(cli, root):
    files = cli("prompt", "hello", "-w", root, "--json").json["always_loaded"]
    return "\n".join(file["content"] for file in files)


def test_letta_loads_what_is_committed(cli, write):
    root = write({"system/human.md": "- Lives in Leeds.\n", "system/old.md": "- Keeps bees.\n"})
    commit(root)
    done = cli("fix", "system/human.md:1", "--with", "- Lives in York.", "-w", root, "--json")
    assert done.json["outcome"] == "unreached" and "git -C" in done.err
    (root / "system/old.md").rename(root / "system/new.md")
    assert loaded(cli, root) == "- Lives in Leeds.\n- Keeps bees."
    assert "as it was last committed" in cli("check", "-w", root).out
    commit(root)
    assert loaded(cli, root) == "- Lives in York.\n- Keeps bees."
    assert cli("check", "-w", root, "--json").json["findings"] == []


def test_codex_files_that_are_made_afresh_are_not_edited(cli, write):
    line = "- Ming likes beef.\n"
    made = {"raw_memories.md": line, "rollout_summaries/a.md": line}
    root = write({"memory_summary.md": f"v1\n{line}"} | made)
    assert "ad_hoc" in cli("fix", "raw_memories.md:1", "--delete", "-w", root).err
    assert "first line" in cli("fix", "memory_summary.md:1", "--delete", "-w", root).err
    fix = "memory_summary.md:2", "--with", "- Ming dislikes beef.", "--copies"
    assert cli("fix", *fix, "-w", root).code == 0
    assert all((root / name).read_text() == line for name in made)


@pytest.mark.parametrize(
    "text", ["Check in with Sam daily.", "Keys are in ~/.ssh.", "Family: 👨\u200d👩", "x" * 2300]
)
def test_a_wording_that_hermes_would_block_is_refused(cli, write, text):
    root = write({"MEMORY.md": ENTRIES, "USER.md": "Writes Korean."})
    assert "Hermes" in cli("fix", "MEMORY.md:1", "--with", text, "-w", root).err
    assert (root / "MEMORY.md").read_text() == ENTRIES


def test_an_entry_that_hermes_blocks_is_not_shown_as_loaded(cli, write):
    root = write({"MEMORY.md": f"{ENTRIES}\n§\nAliases:\nsee ~/.ssh/config", "USER.md": "Korean."})
    (finding,) = cli("check", "-w", root, "--json").json["findings"]
    assert (finding["kind"], finding["locations"][0]["line"]) == ("truncated", 5)
    assert "zsh" in loaded(cli, root) and "Aliases" not in loaded(cli, root)
    assert cli("fix", "MEMORY.md:1", "--with", "Port is 7312. ", "-w", root).code == 0
    assert (root / "MEMORY.md").read_text().startswith("Port is 7312.\n§")


def test_hermes_lock_is_taken(cli, write, monkeypatch):
    monkeypatch.setattr("memlens_core.edits.journal._LOCK_SECONDS", 0.1)
    root = write({"MEMORY.md": ENTRIES, "USER.md": "Writes Korean."})
    with FileLock(root / "MEMORY.md.lock"):
        assert "holds its lock" in cli("fix", "MEMORY.md:1", "--delete", "-w", root).err
    assert cli("fix", "MEMORY.md:1", "--delete", "-w", root).code == 0
