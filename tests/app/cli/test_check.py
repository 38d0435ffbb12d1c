import re

import pytest

MESSY = {
    "MEMORY.md": "- See [[nowhere]]\n- Friday 2026-05-16\n- Read PLAN.md\n",
    "memory/world.md": "---\nentities:\n  - id: entity:loom\n  - id: entity:loom\n---\n",
}

INDEX = {"MEMORY.md": "".join(f"- [[topic-{letter}]]\n" for letter in "abcdefgh")}


def test_many_alike_are_folded_and_dismissed_as_a_group(cli, write):
    root = write(INDEX | {"memory/plans.md": "- [[elsewhere]]\n"})

    def listed(*flags):
        return len(cli("check", "-w", root, "--json", *flags).json["findings"])

    shown = cli("check", "-w", root).out
    assert shown.count(": warning: ") == 6 and "3 more" in shown and "9 warnings" in shown
    assert cli("check", "-w", root, "--all").out.count(": warning: ") == listed() == 9
    assert "8 findings" in cli("check", "-w", root, "--dismiss", "dangling:MEMORY.md").out
    assert (listed(), listed("--dismissed")) == (1, 8)
    assert cli("check", "-w", root, "--dismiss", "junk").code == 2
    assert listed("--restore", "dangling") == 9


@pytest.mark.parametrize("language", ["en", "zh_Hant"])
def test_check_prints_lines_for_editors(cli, write, monkeypatch, language):
    monkeypatch.setenv("MEMLENS_LANG", language)
    root = write(MESSY | {"USER.md": "## Pets\n- Feed the cat at seven\n" * 2})
    result = cli("check", "-w", root)
    *lines, summary = result.out.splitlines()
    assert result.code == 1
    assert all(re.match(r"\S+:\d+: (error|warning|note): \S", line) for line in lines)
    assert any(line.startswith("USER.md:3: note:") for line in lines)
    assert re.findall(r"\d+", summary) == ["1", "4"] and "--all" in summary


def test_dismiss_and_restore_from_the_command_line(cli, write):
    root = write(MESSY)
    error = cli("check", "-w", root, "--json").json["findings"][0]["id"]
    assert cli("check", "-w", root, "--dismiss", error).code == 0
    assert cli("check", "-w", root).code == 0
    assert error in cli("check", "-w", root, "--dismissed").out
    assert cli("check", "-w", root, "--restore", error).code == 0
    assert cli("check", "-w", root).code == 1
    assert cli("check", "-w", root, "--restore", error).code == 2
    assert cli("check", "-w", root, "--dismiss", "nonsense").code == 2
