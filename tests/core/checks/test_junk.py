import pytest


@pytest.mark.parametrize(
    "line",
    [
        "[... the remaining sections stay as they were ...]",
        "(rest of file unchanged)",
        "<!-- existing content unchanged -->",
        "... existing content ...",
        "- ... (other entries omitted)",
        "*[Previous content remains the same]*",
        "The rest of the file remains unchanged.",
        "[truncated]",
        "（其餘內容保持不變）",
        "……以下省略……",
        "其余部分不变。",
        "API Error: usage limit reached, try again at 2pm",
        "- Error: 429 Too Many Requests",
        'API Error: 529 {"type":"error"}',
        "You've hit your limit · resets 3pm",
        "Prompt is too long",
        "429 Too Many Requests",
        "抱歉，處理您的請求時發生錯誤。",
        "⚠️ 請求失敗：額度已用完",
        "API 错误：请求超时，请稍后重试",
        "服务器繁忙，请稍后再试。",
    ],
)
def test_what_was_never_meant_as_memory(found, line):
    [finding] = found("junk", {"MEMORY.md": f"- Keep one log for each job.\n\n{line}\n"})
    assert str(finding.locations[0]) == "MEMORY.md:3"


@pytest.mark.parametrize(
    "text",
    [
        "- Fixed the API error by waiting out the usage limit.",
        "- The port moved; the rest is unchanged.",
        "- Moved the port (other settings unchanged)",
        "- 改了連接埠，其餘內容不變",
        '- Never write "rest of file unchanged" when you edit',
        "[Add your other notes here]",
        "(Other notes are kept in the vault)",
        "- 等等，其他部分之後再說……",
        "```\n// ... existing code ...\nError: 429 Too Many Requests\n```",
        "## Known issues\nError: 429 Too Many Requests",
        "## Mail\nError: 429 Too Many Requests\n\nFix: wait a minute",
        "The sync printed this:\n\nError: request timed out",
        "- **Error:** rate limit on the second pass",
        "- Rate limit reached twice in May, so we moved to the paid plan",
        "## Palette\n- Error: #b40000\n- Outline: grey",
        "user: hello\n\nassistant: hi\n\nAPI Error: overloaded\n\nuser: again",
    ],
)
def test_a_note_about_an_error_or_a_change_is_no_junk(found, text):
    assert found("junk", {"MEMORY.md": text}, weak=True) == []


def test_in_a_diary_an_error_is_junk_where_it_stands_for_the_entry(found):
    failed = "API Error: overloaded\n"
    note = (
        f"## 09:00\n{failed}## 10:00\n{failed}## 11:00\n- Ran the sync\n- Error: 503 from the NAS\n"
    )
    [finding] = found("junk", {"memory/2026-03-02.md": note + "## 12:00\nFed the cat.\n"})
    assert [span.line for span in finding.locations] == [2, 4]


def test_a_crash_that_is_a_whole_note(found):
    assert found("junk", {"memory/2026-03-02.md": "TypeError: cannot read properties of null\n"})
