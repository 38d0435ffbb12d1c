import pytest

from repository import commit

KEY = "- The spare key is under the blue pot."


@pytest.fixture
def returned(cli, write):
    """Fix the first line of MEMORY.md, let the agent write, and give each finding's places."""

    def returned(old, new, later, *, beside=None, then=(), hints=False):
        root = write({"MEMORY.md": f"{old}\n"} | (beside or {}))
        line = old.count("\n") + 1
        fixed = cli(
            "fix", f"MEMORY.md:{line}", *(["--with", new] if new else ["--delete"]), "-w", root
        )
        assert fixed.code == 0
        if then:
            assert cli(*then, "-w", root).code == 0
        for name, text in later.items():
            file = root / name
            write({name: (file.read_text("utf-8") if file.exists() else "") + text + "\n"})
        found = cli("check", "-w", root, "--json", *["--all"] * hints).json["findings"]
        assert not [f for f in found if f["kind"] == "invalid"]
        places = (f["locations"] for f in found if f["kind"] == "returned")
        return [[f"{at['path']}:{at['line']}" for at in own] for own in places]

    return returned


@pytest.mark.parametrize(
    ("old", "new", "again"),
    [
        (KEY, "", KEY),
        (KEY, "", "- Spare key is under the blue pot"),
        (
            KEY,
            "- The spare key is under the red mat.",
            "- The blue pot has the spare key under it.",
        ),
        ("- 小明喜歡牛肉", "- 小明不吃牛肉", "- 小明喜欢牛肉。"),
        ("- 小明喜歡牛肉", "- 小明不喜歡牛肉", "- 小明很愛吃牛肉"),
        ("- Relay port: 7410", "- Relay port: 7520", "- The relay port is 7410."),
        ("- Dana likes olives.", "- Dana does not like olives.", "- Dana loves olives"),
    ],
)
def test_a_fixed_fact_is_back_in_any_file(returned, old, new, again):
    assert returned(old, new, {"USER.md": again}) == [["USER.md:1"]]


@pytest.mark.parametrize(
    ("old", "new", "later"),
    [
        (KEY, "", "- The spare key is not under the blue pot."),
        (KEY, "", "- The spare key is under the red pot."),
        (KEY, "", f"- ~~{KEY[2:]}~~"),
        ("- Relay port: 7410", "- Relay port: 7520", "- The relay port is 7520."),
        ("- Relay port: 7410", "- Relay port: 7520", "- The relay port moved from 7410 to 7520."),
        ("- 小明喜歡牛肉", "- 小明不喜歡牛肉", "- 小華喜歡牛肉"),
        ("- Dana likes olives.", "- Dana likes olives. She keeps bees.", "- Dana loves olives"),
        ("## Bob\n- Allergic to peanuts", "", "## Alice\n- Allergic to peanuts"),
    ],
)
def test_what_only_looks_like_it_is_not(returned, old, new, later):
    assert returned(old, new, {"MEMORY.md": later}) == []


def test_the_note_that_still_says_it_is_the_likely_source(returned):
    note = {"memory/2026-03-02.md": f"- rain\n{KEY}\n"}
    found = returned(KEY, "", {"MEMORY.md": KEY}, beside=note)
    assert found == [["MEMORY.md:1", "memory/2026-03-02.md:2"]]


def test_a_copy_that_never_left_and_a_new_record_have_not_returned(returned):
    later = {"USER.md": "- tea", "memory/2026-03-02.md": KEY}
    assert returned(KEY, "", later, beside={"USER.md": f"{KEY}\n"}) == []


def test_nor_has_a_copy_that_git_had_yet_to_hear_of(returned, write):
    commit(write({"MEMORY.md": "", "USER.md": ""}), "2020-01-01")
    assert returned(KEY, "", {"USER.md": "- tea"}, beside={"USER.md": f"{KEY}\n"}) == []


@pytest.mark.parametrize(
    "then", [["undo"], ["restore", "e1"], ["fix", "MEMORY.md:0", "--insert-after", KEY]]
)
def test_what_the_user_put_back_is_meant(returned, then):
    assert returned(KEY, "", {"USER.md": KEY}, then=then) == []


def test_it_is_found_in_the_edited_file_with_no_kept_versions(returned, configure):
    configure("history = false")
    assert returned(KEY, "", {"MEMORY.md": KEY}) == [["MEMORY.md:1"]]
