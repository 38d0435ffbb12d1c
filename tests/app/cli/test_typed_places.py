"""`fix` of a line that an earlier command showed, and of a range."""

import pytest

PEOPLE = "## Bob\n- Allergic to peanuts.\n- Likes beef.\n\n## Alice\n- Likes beef.\n"


@pytest.fixture
def root(write, monkeypatch):
    root = write({"MEMORY.md": PEOPLE})
    monkeypatch.chdir(root)
    return root


@pytest.mark.parametrize(
    "now",
    ["- New.\n" + PEOPLE, "## Alice\n- Plays go.\n- Likes beef.\n"],
    ids=["pushed down", "a twin in its place"],
)
def test_a_number_that_was_shown_for_another_line_is_refused(cli, root, write, now):
    assert "MEMORY.md:3: Likes beef." in cli("search", "Bob beef").out
    write({"MEMORY.md": now})
    for _ in range(2):
        assert "no longer the line" in cli("fix", "MEMORY.md:3", "--delete").err
    assert (root / "MEMORY.md").read_text() == now
    assert cli("fix", "MEMORY.md:3", "--delete", "--force").code == 0


def test_words_of_the_present_line_or_a_fresh_look_let_the_edit_through(cli, root, write):
    cli("search", "Bob beef peanuts")
    write({"MEMORY.md": "- New.\n" + PEOPLE})
    assert cli("fix", "MEMORY.md:3", "--with", "- No nuts.", "--expect", "peanuts").code == 0
    assert cli("fix", "MEMORY.md:3", "--with", "- No peanuts.").code == 0
    assert cli("fix", "MEMORY.md:2", "--with", "## Robert").code == 2
    cli("search", "Bob")
    assert cli("fix", "MEMORY.md:2", "--with", "## Robert").code == 0


def test_a_program_that_reads_json_keeps_its_own_count(cli, root):
    cli("search", "beef peanuts", "--json")
    for line in 2, 2:
        assert cli("fix", f"MEMORY.md:{line}", "--delete", "--json").code == 0
    assert (root / "MEMORY.md").read_text() == "## Bob\n\n## Alice\n- Likes beef.\n"


@pytest.mark.parametrize(
    ("place", "archive", "moved"),
    [
        ("5-6", None, "## Alice\n- Likes beef.\n"),
        (
            "2-3",
            "## Ken\n- Runs.",
            "## Ken\n- Runs.\n\n## Bob\n- Allergic to peanuts.\n- Likes beef.",
        ),
        ("3", "## Bob\r\n- Runs.\r\n", "## Bob\r\n- Runs.\r\n- Likes beef.\r\n"),
    ],
)
def test_moved_lines_stay_under_their_heading_and_come_back(
    cli, root, write, place, archive, moved
):
    write({"memory/old.md": archive} if archive else {})
    file = root / "memory/old.md"
    assert cli("fix", f"MEMORY.md:{place}", "--move-to", file).code == 0
    assert file.read_bytes().decode() == moved
    assert (root / "MEMORY.md").read_text().count("Likes beef") == 1
    assert cli("undo").code == 0
    assert (root / "MEMORY.md").read_text() == PEOPLE
    assert (file.read_bytes().decode() if file.exists() else None) == archive


@pytest.mark.parametrize(
    "args",
    [
        ("MEMORY.md:3-2", "--delete"),
        ("MEMORY.md:5-9", "--delete"),
        ("MEMORY.md:8-9", "--move-to", "memory/old.md"),
        ("MEMORY.md:2-3", "--move-to", "../old.md"),
        ("MEMORY.md:2-3", "--move-to", "notes.txt"),
        ("MEMORY.md:2-3", "--move-to", "memory/old.md", "--delete"),
        ("MEMORY.md:2", "--with", "- Password: ••••••"),
    ],
)
def test_a_refused_fix_writes_nothing(cli, root, args):
    assert cli("fix", *args).code == 2
    assert {file.name: file.read_text() for file in root.iterdir()} == {"MEMORY.md": PEOPLE}


@pytest.mark.parametrize(
    "listing",
    [("history",), ("history", "--json"), ("search", "tea", "--json"), ("graph", "tea", "--json")],
)
def test_a_number_from_any_listing_is_anchored(cli, root, write, listing):
    write({"MEMORY.md": "- Allergic to penicillin.\n"})
    cli("index")
    write({"MEMORY.md": "- Allergic to penicillin.\n- Likes tea.\n"})
    assert "tea" in cli(*listing).out
    write({"MEMORY.md": "- Lives in Oslo.\n- Allergic to penicillin.\n- Likes tea.\n"})
    assert "no longer the line" in cli("fix", "MEMORY.md:2", "--delete").err
    assert cli("fix", "MEMORY.md:3", "--delete", "--expect", "Likes tea").code == 0
