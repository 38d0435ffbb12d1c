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
