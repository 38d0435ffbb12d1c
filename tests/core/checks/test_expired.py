"""The notes here are dated long ago, and plans far ahead, so that no result hangs on the clock."""

import pytest

NOTE = {"memory/2024-06-20.md": "- Curtains arrive tomorrow.\n"}


@pytest.mark.parametrize(
    "text",
    [
        "- The boiler inspection is tomorrow; remind Petra.",
        "- Tomorrow's rehearsal is at 7pm",
        "- Petra flies to Oslo next week",
        "- Call the roofer tomorrow (noted 2024-06-19)",
        "- Piano tuner: 2024-06-20 (tomorrow)",
        "## Daily report\n- First one: tomorrow morning (2024-03-05)",
        "- Grant deadline: 2024-06-19",
        "- Dentist appointment on 2024-03-09 at 10:00",
        "- Next dentist visit: 2024-03-09",
        "- Petra is away until 2024-05-01",
        "- Tomorrow: pick up the parcel",
        "- 明天的會議要帶筆電",
        "## 待辦\n- 2024-03-09 前繳房屋稅",
        "- The essay is due on May 3",
        "- The lease expires in March 2024",
        "- [ ] Send the forms by Friday, 3 May 2024",
        "- We will move house on 2024-05-01",
        "## Upcoming\n- Passport appointment on 2024-03-09.",
        "## Upcoming trips\n- Lisbon, May 23-27",
        "| Task | Added | Due |\n|---|---|---|\n| Tax | 2024-01-01 | 2024-05-31 |",
        "- 明天下午三點要帶貓去打疫苗",
        "- 下周去上海出差",
        "- 報稅截止日：2024年5月31日",
        "- 论文 5月3日 截止",
        "- 記得在5/3前繳學費",
        "- 合約民國113年3月1日到期",
        "- 新版预计 2024-04-01 上线",
        "## 即將到來\n- 3月9日 護照面談",
        "## 近期行程\n- 2024-03-09 牙医",
    ],
)
def test_a_belief_that_looks_ahead_to_a_day_that_has_gone(found, text):
    [finding] = found("expired", NOTE | {"MEMORY.md": text})
    assert str(finding.locations[0]) == f"MEMORY.md:{len(text.splitlines())}"


@pytest.mark.parametrize(
    "text",
    [
        "- Moved house on 2024-01-01.",
        "- Favourite film: Edge of Tomorrow",
        "- Weather comes from tomorrow.io",
        "- Will joined on 2024-03-09",
        "- Logs before 2024-03-09 should be ignored",
        "## Reminders\n- Petra prefers texts (2024-03-09)",
        "- 睡前整理明天要做的事",
        "- 提醒功能於 2024-03-09 上線",
        "- 2024-03-09 將模型改為 alpha",
        "- Each evening, list tomorrow's tasks.",
        "- The briefing covers tomorrow's weather",
        "- If it can wait until tomorrow, do not ring",
        '- Understands times such as "tomorrow at 3"',
        "- Call the roofer tomorrow (noted 2024-06-20)",
        "- Petra flies to Oslo next week (noted 2024-06-14)",
        "- Grant deadline: 2024-06-20",
        "- Grant deadline: 2024-05-01, now 2024-09-01",
        "- The essay is due on 9/3",
        "- The lease expires in June 2024",
        "- [x] Send the forms by 2024-05-03",
        "- The deadline was 2024-05-03",
        "- ~~Deadline: 2024-05-03~~",
        "- Outage due to the storm of 2024-05-03",
        "- Petra will use the side door (2024-05-03)",
        "- Petra will use the side door from 2024-05-03",
        "- The report will be in notes/2024-05-03.md",
        "- Rent is due every year on May 3",
        "## Upcoming\n- Choir concert on 2024-12-12.",
        "## Upcoming\n- Last updated: 2024-05-03",
        "## Upcoming\n- Lisbon, June 17-23",
        "## Upcoming birthdays\n- Petra: May 3",
        "## Past deadlines\n- Grant: 2024-05-03",
        "| Task | Added | Due |\n|---|---|---|\n| Tax | 2024-01-01 | soon |",
        "```\nDeadline: 2024-05-03\n```",
        "- 每晚提醒我明天的行程",
        "- 早報包含明天的天氣",
        "- 以下週報格式不要改",
        "- 護照已於 2024-03-01 到期",
        "- 2024-03-01 搬到台中",
        "- 這個習慣是後天養成的",
        "- 护照有效期至 2031-03-01",
    ],
)
def test_history_rules_and_plans_that_still_hold_stay_quiet(found, text):
    assert found("expired", NOTE | {"MEMORY.md": text}) == []


def test_the_day_is_the_newest_notes_that_is_not_after_the_clock(found):
    files = {
        "MEMORY.md": "- Deadline: 2024-07-01\n- Deadline: 2024-08-01\n",
        "memory/2099-01-01.md": "- A slip of the pen",
        "memory/garden-log.md": "## 2024-07-15\n- Sowed beans",
        "memory/trip.md": "## 2024-09-01\n- Fly out",
    }
    [finding] = found("expired", NOTE | files)
    by = finding.message.params["by"]
    assert (by.code, by.params["date"]) == ("check.by_note", "2024-07-15")


def test_with_no_note_the_clock_decides(found):
    [finding] = found("expired", {"MEMORY.md": "- Due 2001-01-01\n- Due 2099-01-01\n"})
    assert finding.message.params["by"].code == "check.by_clock"


def test_a_tomorrow_that_was_seen_to_appear_today_is_still_true(bench_of, write):
    bench = bench_of({"MEMORY.md": "- The roofer comes tomorrow.\n", **NOTE})
    write({"MEMORY.md": "- The roofer comes tomorrow.\n- Petra lands tomorrow.\n"})
    bench.refresh()
    assert [str(f.locations[0]) for f in bench.check() if f.kind == "expired"] == ["MEMORY.md:1"]
