import pytest

NOTES = {
    "USER.md": "- **Name:** 小明 (Ming)\n- **Faxline** — connected\n- 不吃牛肉\n",
    "memory/2026-03-09.md": "## Decisions Made\n- Connected Faxline today.\n- Fast: yes\n"
    "- Ming moved the alerts to Telegram at 09:00 ET\n- 把通知改到飛書\n",
    "memory/2026-03-10.md": "## Decisions Made\n- Faxline ping 1 ok\n- Faxline ping 2 ok\n"
    "- Hosted on Raspberry Pi, and sent over Telegram via the API\n- 飛書的日誌正常\n",
    "memory/2026-03-29.md": "## Decisions Made\n- Disabled Faxline after it kept dropping.\n"
    "- Rebooted the Raspberry Pi and the API\n- 飛書的日誌清掉了\n",
}


@pytest.fixture
def graph(cli, write):
    root = write(NOTES)
    return lambda *args: cli("graph", *args, "-w", root, "--semantic", "off")


def test_names_are_entities_and_titles_keys_and_common_words_are_not(graph):
    first, *rest = graph("--json").json["entities"]
    assert (first["name"], first["type"], first["inferred"]) == ("小明", "person", True)
    assert {e["name"] for e in rest} == {"Faxline", "Telegram", "Raspberry Pi", "飛書", "牛肉"}


def test_a_story_is_the_beliefs_and_then_the_records_in_order_of_time(graph):
    lines = graph("faxline", "--json").json["lines"]
    days = [line["date"] for line in lines[1:]]
    assert (lines[0]["path"], lines[0]["line"]) == ("USER.md", 2)
    assert days == ["2026-03-09", "2026-03-10", "2026-03-10", "2026-03-29"]
    told = graph("Faxline").out
    assert "4 records" in told and "2 times since 2026-03-10" in told and "ping 1" not in told


def test_an_alias_opens_the_same_story(graph):
    told = graph("Ming", "--json").json
    assert told == graph("小明", "--json").json
    assert {"不吃牛肉", "Ming moved the alerts to Telegram at 09:00 ET"} < {
        line["text"] for line in told["lines"]
    }


def test_other_words_give_the_story_of_their_matter(graph):
    told = graph("kept dropping", "--json").json
    assert not told["entities"] and told["lines"][0]["date"] == "2026-03-29"


def test_a_limited_story_keeps_the_latest_records_and_the_true_count(bench_of):
    bench = bench_of(NOTES)
    story = bench.recall.story(bench.graph.called("Faxline"), 1)
    assert ([r.date for r in story.records], story.record_count) == (["2026-03-29"], 4)


def test_a_name_stops_being_an_entity_with_its_other_mentions(bench_of, write):
    bench = bench_of(NOTES)
    assert bench.graph.called("Telegram")
    write({"memory/2026-03-10.md": "- quiet\n"})
    bench.refresh()
    assert bench.graph.called("Telegram") is None


def test_a_relation_needs_an_entity_at_both_ends(bench_of):
    bench = bench_of(NOTES | {"MEMORY.md": "## Final Architecture\n- Uses Faxline\n"})
    relations, ends = bench.graph.around(bench.graph.prominent())
    assert {(ends[r.source].name, r.type, ends[r.target].name) for r in relations} == {
        ("小明", "avoids", "牛肉")
    }


def cast(bench):
    return {e.name: (e.type, *e.aliases) for e in bench.graph.prominent()}


def twice(line):
    return {f"memory/2026-03-0{day}.md": f"- {line}\n" for day in (1, 2)}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("把通知改到飛書，Feishu 比較快", {"Feishu": ("service", "飛書")}),
        ("今天陳美玲說要去晴川科技", {"陳美玲": ("person",), "晴川科技": ("organization",)}),
        ("帶小恩去仁愛國小", {"小恩": ("person",), "仁愛國小": ("place",)}),
        ("和小明 (Ming) 吃飯，小明很開心", {"小明": ("person", "Ming")}),
        ("Met Dana Okafor, and Dana paid", {"Dana Okafor": ("person", "Dana")}),
        ("Called my sister Odile", {"Odile": ("person",)}),
        ("Worked on the Quillo project", {"Quillo": ("project",)}),
        ("Moved from Quillo, aka Zarpin, to a new Quillo", {"Quillo": ("thing", "Zarpin")}),
        ("The shop is on Larkin Street", {"Larkin Street": ("place",)}),
        ("Tried GPT-7 today", {"GPT-7": ("model",)}),
        ("這家科技公司的許可證要三小時，平台中沒有", {}),
        ("Fixed the TideController for the iGPU", {}),
        ("回台南市，再搬到高雄", {"台南": ("place",), "高雄": ("place",)}),
        ("寄給廣東分公司、山東省郵政和晴川（上海）貿易", {}),
        ("Paid Denver Water, and installed Alpine Linux", {}),
        ("The password: Quillozar7x, so type Quillozar7x to get in", {}),
    ],
)
def test_what_recurs_has_its_type_and_aliases(bench_of, line, expected):
    assert cast(bench_of(twice(line))) == expected


def test_a_first_name_that_two_people_share_is_neither(bench_of):
    bench = bench_of(twice("Met Dana Okafor and Dana Lindqvist, and Dana paid"))
    assert cast(bench) == dict.fromkeys(("Dana", "Dana Okafor", "Dana Lindqvist"), ("person",))


def test_a_profile_takes_in_the_full_name(bench_of):
    bench = bench_of(twice("Met Dana Okafor, and Dana paid") | {"USER.md": "- Name: Dana\n"})
    assert cast(bench) == {"Dana": ("person", "Dana Okafor")}


def test_what_somebody_likes_is_reached_from_them_but_not_listed(bench_of):
    bench = bench_of({"MEMORY.md": "- Priya likes olives.\n"})
    assert list(cast(bench)) == ["Priya"]
    _, ends = bench.graph.around(bench.graph.prominent())
    assert {e.name for e in ends.values()} == {"Priya", "olives"}


def test_a_capitalised_word_that_recurs_amid_chinese_is_a_name(bench_of):
    bench = bench_of({"MEMORY.md": "- 昨天跟 Zorvan 開會\n- Zorvan 下週請假\n- 改用 Quillo 了\n"})
    assert [entity.name for entity in bench.graph.prominent()] == ["Zorvan"]
