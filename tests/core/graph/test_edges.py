import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memlens_core.graph.clashes import agree, clash
from memlens_core.graph.ids import inferred_id
from memlens_core.index.index import parse
from memlens_core.index.rows import fact_key
from memlens_core.text import word_map
from memlens_core.text.values import same, values

PREFERENCE = """---
entities:
  - {id: entity:小明, name: 小明, type: person}
  - id: entity:牛肉
    name: 牛肉
    type: food
    pref: like  # noted in March
chunks:
  - id: chunk:family
    entities: [entity:小明, entity:牛肉]
    context: 家庭飲食
---
<Chunk id="chunk:family">
週末採買。
</Chunk>
"""


def read(text, path="MEMORY.md"):
    return parse(path, text.encode())


def edges(text, path="MEMORY.md"):
    document = read(text, path)
    return {(r.source, r.type, r.target) for r in document.relations}


@pytest.mark.parametrize(
    ("path", "text", "subject"),
    [
        ("MEMORY.md", "## 小華\n- 小明喜歡牛肉", "小明"),
        ("MEMORY.md", "## 小華\n### 飲食\n- 不吃辣", "小華"),
        ("MEMORY.md", "**Orthodontist**\n- Time: 15:40", "Orthodontist"),
        ("MEMORY.md", "- 圍棋\n  - 時間：週一", "圍棋"),
        ("MEMORY.md", "| 誰 | 活動 |\n|---|---|\n| 小華 | 鋼琴課 |", "小華"),
        ("MEMORY.md", "## Nadia's lessons\n- Mondays", "Nadia"),
        ("memory/people/jonas.md", "- Younger brother", "jonas"),
        ("USER.md", "- **Name:** Lena\n- Wakes early", "Lena"),
        ("USER.md", "- **Name:** An An (安安)\n- Wakes early", "An An"),
        ("USER.md", "- **Name:** _(fill in)_\n- Wakes early", ""),
        ("memory/2026-03-02.md", "# 2026-03-02（一）\n## 09:30\n- 買菜", ""),
        ("memory/2026-03-02.md", "# Monday, 2 March 2026\n- Shopping", ""),
        ("memory/2026-03-02.md", "## 14:00 - Tidepool項目進展\n- 上線", "Tidepool"),
    ],
)
def test_the_subject_is_named_or_inherited(path, text, subject):
    assert read(text, path).passages[-1].subject == subject


def test_identical_lines_are_one_fact_only_about_one_subject():
    first, second = (p for p in read("## 小明\n- 不吃辣\n## 小華\n- 不吃辣").passages if p.context)
    assert fact_key(first) != fact_key(second)
    titles = ["2026-03-01", "Garden day", "班親會", "Trip to Lisbon"]
    notes = [
        read(f"# {title}\n- Backup check: nothing to report", f"memory/2026-03-0{day}.md")
        for day, title in enumerate(titles, 1)
    ]
    assert len({fact_key(note.passages[-1]) for note in notes}) == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("家庭群確認：小明喜歡牛肉。", {("小明", "likes", "牛肉")}),
        ("小明不吃牛肉", {("小明", "avoids", "牛肉")}),
        ("小明爱吃番茄和鲑鱼", {("小明", "likes", "番茄"), ("小明", "likes", "鲑鱼")}),
        ("小華對花生過敏", {("小華", "allergic_to", "花生")}),
        ("## 小恩\n- 就讀仁愛國小", {("小恩", "studies_at", "仁愛國小")}),
        ("Priya does not like olives.", {("Priya", "avoids", "olives")}),
        ("# Jonas\n- Lives in Duluth", {("Jonas", "lives_in", "Duluth")}),
        ("# Kiln\nSee [[deploy-steps]].", {("Kiln", "links_to", "deploy steps")}),
        ("Quillo runs on Hetzner.", {("Quillo", "runs_on", "Hetzner")}),
        ("Quillo 部署在阿里雲", {("Quillo", "runs_on", "阿里雲")}),
        ("Ben's sister is Odile.", {("Ben", "sibling", "Odile")}),
        ("Odile is Ben's sister.", {("Ben", "sibling", "Odile")}),
        ("建宏是淑芬的先生。", {("淑芬", "partner", "建宏")}),
        ("Maybe Quillo runs on Hetzner.", set()),
        ("The script for Quillo runs on Hetzner.", set()),
        ("Rang Odile (Ben's sister's friend).", set()),
        ("Priya likes to paint.", set()),
        ("Priya likes short, plain replies.", set()),
        ("# Quillo\n- Location: Dropbox", set()),
        ("| App | Host |\n|---|---|\n| Quillo | Hetzner |", {("Quillo", "runs_on", "Hetzner")}),
        ("# Jonas\n- Calm, like a lighthouse", set()),
        ("小明喜歡牛肉嗎？", set()),
        ("If Priya likes olives, order some.", set()),
        ("~~小明喜歡牛肉~~", set()),
        ("```\nPriya likes olives\n```", set()),
        ("We like the way that this has been going.", set()),
    ],
)
def test_statements_become_relations(text, expected):
    assert edges(text) == {(inferred_id(a), kind, inferred_id(b)) for a, kind, b in expected}


def test_kin_in_a_profile_are_the_owners():
    found = edges("- Name: Ben\n## Family\n- Sister: Odile\n- 女兒：陳美玲", "USER.md")
    kin = {("sibling", "Odile"), ("child", "陳美玲")}
    assert found == {(inferred_id("Ben"), kind, inferred_id(name)) for kind, name in kin}


def test_what_is_inferred_says_so_and_leads_to_its_line():
    document = read("# Notes\n\n- Priya likes olives.\n")
    assert [(e.name, e.inferred) for e in document.entities] == [("Priya", True), ("olives", True)]
    assert [(r.inferred, r.span.line) for r in document.relations] == [(True, 3)]


def test_a_field_is_a_statement_about_the_person_in_its_chunk():
    (relation,) = read(PREFERENCE).relations
    found = relation.source, relation.type, relation.target, relation.span.line
    assert found == ("entity:小明", "likes", "entity:牛肉", 7)


def test_a_field_contradicts_a_note(bench_of):
    files = {"food.ctxfst.md": PREFERENCE, "memory/2026-03-09.md": "- 小明不吃牛肉\n"}
    (finding,) = [f for f in bench_of(files).check() if f.kind == "contradiction"]
    assert list(map(str, finding.locations)) == ["food.ctxfst.md:7", "memory/2026-03-09.md:1"]


@pytest.mark.parametrize(
    ("one", "other", "equal"),
    [
        ("半小时", "30 min", True),
        ("晚上七点", "19:00", True),
        ("7 am", "19:00", False),
        ("九月七号", "1990-09-07", True),
        ("14 october", "oct 4", False),
        ("礼拜四", "thursdays", True),
        ("两万一千元", "$21,000", True),
        ("2 gb", "two gigabytes", True),
        ("3.10", "3.1", False),
        ("0900-555-111", "0900-555-222", False),
    ],
)
def test_values_are_compared_by_what_they_mean(one, other, equal):
    (ours,), (theirs,) = values(one), values(other)
    assert same(ours, theirs) == equal


PHRASES = [*word_map("cues"), *word_map("predicates"), *word_map("states"), *word_map("attributes")]
SCRAPS = [
    "小明",
    "Redis",
    "7",
    "3:00",
    "五十天",
    "：",
    "，",
    "|",
    "(",
    ")",
    " — ",
    "[ ]",
    "'s",
    "²",
]
LINES = st.lists(st.sampled_from(PHRASES) | st.sampled_from(SCRAPS) | st.text(max_size=3))


@settings(max_examples=300)
@given(LINES, LINES, st.sampled_from(["", " "]))
def test_any_two_lines_can_be_read_and_judged(first, second, joint):
    one, other = joint.join(first), joint.join(first[:3] + second)
    document = parse("MEMORY.md", f"## {other}\n- {one}".encode(errors="replace"))
    assert all(entity.name.strip() for entity in document.entities)
    for ours in document.edges:
        for theirs in read(f"- {other}".encode(errors="replace").decode(), "2026-01-01.md").edges:
            assert clash(ours, theirs) == clash(theirs, ours)
            assert not (clash(ours, theirs) and agree(ours, theirs))


@pytest.mark.parametrize(
    ("line", "stated"),
    [
        ("淑芬的妹妹淑惠住在台南。", ["淑芬 sibling 淑惠", "淑惠 value 台南"]),
        ("阿公是建宏的爸爸，住在嘉義", ["建宏 parent 阿公", "阿公 value 嘉義"]),
        ("淑惠（淑芬的妹妹）對蝦子過敏", ["淑芬 sibling 淑惠", "淑惠 allergic_to 蝦子"]),
        ("王老師是妍妍的導師", ["妍妍 teacher 王老師"]),
        ("Tomas, Ingrid's son, likes figs.", ["Ingrid child Tomas", "Tomas likes figs"]),
        ("Marta's older sister Odile lives in Lyon.", ["Marta sibling Odile", "Odile value Lyon"]),
        ("Priya is Marta's manager", ["Marta manager Priya"]),
        ("淑芬的妹妹生病", []),
        ("Invited Tomas, Ingrid's son", []),
        ("Marta's sister likes olives", []),
        ("Heartbeats Sonnet", []),
    ],
)
def test_kin_and_roles(line, stated):
    assert [f"{e.subject} {e.relation} {e.object}" for e in read(f"- {line}").edges] == stated
