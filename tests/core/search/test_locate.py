import pytest

from memlens.words import word
from memlens_core import Workbench
from memlens_core.search.locate.correction import without_request


def stances(bench, statement):
    return {str(suspect.hit.span): suspect.stance for suspect in bench.recall.locate(statement)}


@pytest.mark.parametrize("semantic", [False, True])
def test_the_wrong_lines_come_first_and_the_right_one_is_marked(sample, request, semantic):
    if semantic:
        request.getfixturevalue("model")
    bench = Workbench(sample)
    bench.refresh()
    found = stances(bench, "小明其實不吃牛肉，幫我找到記錯的地方")
    wrong = [place for place, stance in found.items() if stance == "disagrees"]
    assert sorted(wrong) == ["MEMORY.md:7", "memory/2026-03-02.md:3"]
    assert list(found)[:2] == wrong
    assert found["memory/2026-03-09.md:3"] == "agrees"


@pytest.mark.parametrize(
    ("line", "statement", "reason"),
    [
        ("Priya likes olives.", "Priya can't stand olives, fix that", "says the opposite"),
        ("Wiki port: 8420", "the wiki port is 8460", "gives a different value"),
        ("Calendar sync: enabled", "calendar sync is off", "gives a different value"),
        ("Ironworks gym, $42 a month", "I quit Ironworks", "says what you say is wrong"),
        (
            "Backups: from the laptop",
            "backups run off the NAS, not the laptop",
            "says what you say is wrong",
        ),
        ("朵朵的学校：青禾小学", "朵朵上的是云杉，不是青禾", "says what you say is wrong"),
    ],
)
def test_each_suspect_has_its_reason(bench_of, line, statement, reason):
    first = bench_of({"MEMORY.md": f"- Milk is on the list.\n- {line}\n"}).recall.locate(statement)[
        0
    ]
    assert (first.hit.span.line, first.stance, word(first.reason)) == (2, "disagrees", reason)


def test_someone_else_does_not_disagree(bench_of):
    bench = bench_of({"MEMORY.md": "## 小華\n- 喜歡牛肉\n## 小明\n- 喜歡牛肉\n"})
    found = stances(bench, "小明不吃牛肉")
    assert (found["MEMORY.md:4"], found["MEMORY.md:2"]) == ("disagrees", "related")


def test_a_line_that_only_a_reader_could_judge_is_related(bench_of):
    files = {"MEMORY.md": "- Ledgerly uses Redis.\n- Removed Redis from Ledgerly.\n"}
    found = stances(bench_of(files), "Ledgerly doesn't use Redis")
    assert found == {"MEMORY.md:1": "disagrees", "MEMORY.md:2": "related"}


@pytest.mark.parametrize("statement", ["", "  ", "volcano tuba", "幫我找到記錯的地方", '"*(：|'])
def test_nonsense_has_no_suspects(model, sample, statement):
    bench = Workbench(sample)
    bench.refresh()
    assert bench.recall.locate(statement) == []


def test_the_request_is_not_part_of_the_fact():
    assert without_request("小明不吃牛肉，帮我找到记错的地方") == "小明不吃牛肉"
    assert without_request("Please, Theo has an allergy. Fix that now!") == "Theo has an allergy"
    assert without_request("the prefix thatch") == "the prefix thatch"


def test_agreeing_notes_share_a_row_and_push_no_belief_out(bench_of):
    notes = {f"memory/2026-03-{n:02}.md": f"- Fax disabled (check {n})\n" for n in range(1, 26)}
    bench = bench_of(notes | {"USER.md": "- **Fax integration** — Connected, sending enabled\n"})
    belief, evidence = bench.recall.locate("Fax is disabled")
    assert (str(belief.hit.span), belief.stance) == ("USER.md:1", "disagrees")
    assert (evidence.stance, word(evidence.reason)) == (
        "agrees",
        "25 notes agree, latest 2026-03-25",
    )
    assert len(evidence.folded) == len(evidence.hit.copies) + 1 == 25


def test_a_belief_is_found_behind_a_year_of_notes(bench_of):
    days = (f"2025-{month:02}-{day:02}" for month in range(1, 13) for day in range(1, 29))
    notes = {
        f"memory/{day}.md": f"- Relay port checked on {day}, relay port fine\n" for day in days
    }
    line = "- For the greenhouse sensors and the gate, the relay listens on port 7410.\n"
    first = bench_of(notes | {"MEMORY.md": line}).recall.locate("relay port is 7520")[0]
    assert str(first.hit.span) == "MEMORY.md:1"


def test_always_loaded_beliefs_come_before_topic_files_and_notes(bench_of):
    files = {
        "SOUL.md": "Be brief.\n",
        "memory/2026-03-02.md": "- Wiki port: 8420\n",
        "memory/servers.md": "- Wiki port: 8421\n",
        "MEMORY.md": "- The wiki port is 8422, set up long ago by the first admin of the house.\n",
    }
    found = stances(bench_of(files), "the wiki port is 8460")
    assert list(found) == ["MEMORY.md:1", "memory/servers.md:1", "memory/2026-03-02.md:1"]
    assert set(found.values()) == {"disagrees"}


def test_the_old_value_leads_though_other_lines_match_the_sentence_better(bench_of):
    lines = "- Photos sync to Skyvault every night now.\n- Nightly photo upload: Cloudnest\n"
    found = stances(bench_of({"MEMORY.md": lines}), "photos go to Skyvault now, not Cloudnest")
    assert next(iter(found.items())) == ("MEMORY.md:2", "disagrees")


@pytest.mark.parametrize(
    ("lines", "statement"),
    [
        (
            ["Add each new plant to `SeedCatalog`.", "`SeedCatalog` was deleted."],
            "SeedCatalog was not deleted",
        ),
        (["每晚備份到書房的硬碟。", "每晚備份已經取消了。"], "每晚備份沒有取消"),
    ],
)
def test_a_denied_ending_never_agrees_with_the_line_that_reports_it(bench_of, lines, statement):
    found = stances(bench_of({"MEMORY.md": "".join(f"- {line}\n" for line in lines)}), statement)
    assert found["MEMORY.md:2"] != "agrees"
    assert found.get("MEMORY.md:1") != "disagrees"


@pytest.mark.parametrize(
    ("line", "statement"),
    [
        ("Passport expiry date: 2027-03-01", "The passport expiry date is 2031-03-01"),
        ("護照效期：2027年3月1日", "護照效期是2031年3月1日"),
        ("Monthly fee: $20", "The monthly fee is €20"),
        ("月費：20 美元", "月費是 20 歐元"),
        ("Freezer temperature: 18 degrees", "The freezer temperature is -18 degrees"),
        ("Office hours: 9:00-17:00", "Office hours are 9:00-18:00"),
        ("Sleeps 7-8 hours", "Sleeps 7-9 hours"),
        ("The boiler inspection is tomorrow.", "The boiler inspection already happened"),
        ("The boiler inspection is tomorrow.", "The boiler inspection is done"),
        ("The boiler inspection is tomorrow.", "The boiler inspection is next week"),
        ("鍋爐明天檢查", "鍋爐已經檢查了"),
        ("Dana will move to Lyon.", "Dana moved to Lyon"),
        ("Dana moved to Lyon.", "Dana will move to Lyon"),
        ("Dana was a vegetarian.", "Dana is a vegetarian"),
        ("Dana is a vegetarian.", "Dana was a vegetarian"),
        ("Dana is a vegetarian.", "Dana is no longer a vegetarian"),
        ("Dana is not a vegetarian.", "Dana is a vegetarian"),
        ("Invoice 31 was sent.", "Invoice 31 was paid"),
        ("The fee is over $20.", "The fee is under $20"),
        ("Ana reports to Bo.", "Bo reports to Ana"),
        ("Dana likes figs, Omar likes olives.", "Dana likes olives"),
        ("Dana's sister likes olives.", "Dana likes olives"),
        ("小明喜歡牛肉麵", "小明喜歡牛肉"),
        ("Switched the proxy from Caddy to Nginx.", "We switched the proxy from Nginx to Caddy"),
        ("Switched the proxy to Caddy.", "We did not switch the proxy to Caddy"),
        ("Fax: no cover sheets", "Fax is disabled"),
        ("[ ] Renew the passport", "I renewed the passport"),
    ],
)
def test_what_is_near_the_truth_does_not_agree(bench_of, line, statement):
    assert stances(bench_of({"MEMORY.md": f"- {line}\n"}), statement)["MEMORY.md:1"] != "agrees"


@pytest.mark.parametrize(
    ("line", "statement"),
    [
        ("Dana likes olives.", "Dana likes olives"),
        ("Dana likes olives.", "Actually, Dana loves olives"),
        ("Passport expiry date: 2031-03-01", "The passport expiry date is 1 March 2031"),
        ("Monthly fee: €20", "The monthly fee is 20 euros"),
        ("Freezer temperature: -18 degrees", "The freezer temperature is -18 degrees"),
        ("The relay listens on port 7520.", "the relay listens on port 7520 now, not 7410"),
        ("備份間隔：半小時", "备份间隔是 30 分钟"),
        ("默认模型: acme/alpha-1", "預設模型是 acme/alpha-1"),
        ("The boiler inspection is tomorrow.", "The boiler inspection is tomorrow"),
        ("Dana is not a vegetarian.", "Dana isn't a vegetarian"),
    ],
)
def test_what_is_right_is_called_right(bench_of, line, statement):
    assert stances(bench_of({"MEMORY.md": f"- {line}\n"}), statement)["MEMORY.md:1"] == "agrees"


def test_part_of_the_name_of_what_has_ended_is_another_thing(bench_of):
    lines = ["Photo backup job: Sundays", "Backup jobs use rsync", *["A photo of {}"] * 4]
    text = "".join(f"- {line.format(n)}\n" for n, line in enumerate([*lines, *["Note {}"] * 9]))
    found = stances(bench_of({"MEMORY.md": text}), "the photo backup job is disabled")
    assert (found["MEMORY.md:1"], found["MEMORY.md:2"]) == ("disagrees", "related")
