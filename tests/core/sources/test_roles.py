import pytest

from memlens_core.sources.document import read_document


def roles(path, text):
    return {p.text: p.role for p in read_document(path, text.encode()).passages}


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("MEMORY.md", "belief"),
        ("memory/servers.md", "belief"),
        ("memory/log-rotation.md", "belief"),
        ("memory/2026-03-02-trip.md", "record"),
        ("2026-03-02.md", "record"),
        ("memory/2026/03/02.md", "record"),
        ("memory/2026-03.md", "record"),
        ("memory/_archive/servers.md", "record"),
        ("memory/garden-log.md", "record"),
        ("memory/13.03.2026.md", "record"),
        ("memory/03-15-2026-trip.md", "record"),
        ("memory/15_3_26.md", "record"),
        ("memory/13032026.md", "record"),
        ("memory/13-march-2026.md", "record"),
        ("memory/Mar_13_2026.md", "record"),
        ("memory/2026-W11.md", "record"),
        ("CHANGELOG.md", "record"),
        ("memory/feedback_changelog.md", "belief"),
        ("memory/project_audit_log.md", "belief"),
        ("memory/medical-history.md", "belief"),
        ("memory/python-3.11.9.md", "belief"),
        ("memory/工作日志.md", "record"),
    ],
)
def test_a_files_name_gives_its_role(path, role):
    assert roles(path, "- Port: 80") == {"Port: 80": role}


def test_a_day_in_a_topic_file_is_a_record_but_not_in_one_that_always_loads():
    text = "- Port: 80\n\n## 2026-03-02\n- Moved it\n"
    assert roles("memory/wiki.md", text)["Port: 80"] == "belief"
    assert roles("memory/wiki.md", text)["Moved it"] == "record"
    assert roles("MEMORY.md", text)["Moved it"] == "belief"


def test_a_saved_conversation_is_quoted_to_its_end():
    text = (
        "# Session\n- Source: chat\n## Talk\nuser: hello\nassistant: Done.\n## Result\n- Port: 80\n"
    )
    found = roles("memory/2026-03-02.md", text)
    assert found.pop("Source: chat") == found.pop("Session") == found.pop("Talk") == "record"
    assert set(found.values()) == {"quote"}


def test_an_excerpt_ends_at_the_next_heading_and_a_field_is_no_turn():
    text = "# Day\n## Early\n## Call\n用户：改成 80\n助手：好\n## Later\n- User: admin\n"
    found = roles("memory/2026-03-02.md", text)
    assert [text for text, role in found.items() if role == "quote"] == [
        "用户：改成 80",
        "助手：好",
    ]
    assert roles("TOOLS.md", "User: admin\n") == {"User: admin": "belief"}


def test_a_turn_that_dreaming_staged_is_a_quote():
    text = "- Candidate: User: see [[soup]]\n- Candidate: Port is 80\n- Moved the wiki\n"
    assert [*roles("memory/2026-03-02.md", text).values()] == ["quote", "record", "record"]


@pytest.mark.parametrize(
    ("line", "date"),
    [
        ("Port: 80 (2026-03-02)", "2026-03-02"),
        ("Port: 80, as of 2026-03-02", "2026-03-02"),
        ("埠號 80，更新於 2026年3月2日", "2026-03-02"),
        ("Passport expiry date: 2031-03-01", None),
    ],
)
def test_a_belief_is_dated_only_by_a_stamp(line, date):
    assert read_document("MEMORY.md", f"- {line}".encode()).passages[0].date == date
