import pytest

from memlens_core.edits.splice import Edit
from memlens_core.model import Span

BEEF = "# 飲食\n- 家庭群確認：小明喜歡牛肉。\n"
NOTE = "memory/2026-03-02.md"


def replayed(bench, line, text=None, path="MEMORY.md", query="", **options):
    edit = Edit(Span.at(path, line), "delete" if text is None else "replace", text or "")
    return bench.replays.preview(bench.propose([edit]), query, **options)


def fix(*args):
    """The surviving copies, by place, with the fix suggested for each."""
    return {str(copy.span): copy.suggestion for copy in replayed(*args).copies}


def places(copies):
    return {str(copy.span) for copy in copies}


@pytest.mark.parametrize(
    ("copy", "suggestion"),
    [
        ("- 家庭群確認：小明喜歡牛肉。", "- 家庭群確認：小明不吃牛肉。"),
        ("- 整理訊息：小明喜歡牛肉，週末採買。", "- 整理訊息：小明不吃牛肉，週末採買。"),
        ("- 小明喜欢牛肉，周末买菜。", "- 小明不吃牛肉，周末买菜。"),
        ("- 小明很愛吃牛肉", None),
        ("- 小明喜歡牛肉，小華喜歡雞肉", "- 小明不吃牛肉，小華喜歡雞肉"),
    ],
)
def test_a_copy_is_listed_with_the_same_correction(bench_of, copy, suggestion):
    bench = bench_of({"MEMORY.md": BEEF, NOTE: copy})
    assert fix(bench, 2, "- 家庭群確認：小明不吃牛肉。") == {f"{NOTE}:1": suggestion}


@pytest.mark.parametrize("semantic", [False, True])
def test_lines_that_only_share_the_topic_are_no_copies(bench_of, request, semantic):
    if semantic:
        request.getfixturevalue("model")
    others = [
        "小明不吃牛肉",
        "小華喜歡牛肉",
        "小明喜歡鮭魚",
        "牛肉放冷凍庫",
        "小明喜歡牛肉嗎？",
        "~~小明喜歡牛肉~~",
        "家庭群確認：週六聚餐",
        "Ming does not eat beef",
    ]
    bench = bench_of({"MEMORY.md": BEEF, NOTE: "".join(f"- {line}\n" for line in others)})
    assert fix(bench, 2, "- 家庭群確認：小明不吃牛肉。") == {}
    assert fix(bench, 2) == {}


def test_a_fragment_is_a_copy_only_under_the_same_person(bench_of):
    note = "## 小明\n- 喜歡牛肉\n## 小華\n- 喜歡牛肉\n"
    bench = bench_of({"MEMORY.md": BEEF, NOTE: note})
    assert fix(bench, 2, "- 家庭群確認：小明不吃牛肉。") == {f"{NOTE}:2": "- 不吃牛肉"}


def test_a_deletion_takes_only_the_copies_that_say_nothing_else(bench_of):
    note = "- 小明喜歡牛肉\n- 小明喜歡牛肉，小華喜歡雞肉\n- 小明喜歡牛肉\n  - 表哥說的\n"
    bench = bench_of({"MEMORY.md": BEEF + "- 小明喜歡牛肉\n", NOTE: note})
    assert fix(bench, 2) == {
        "MEMORY.md:2": None,
        f"{NOTE}:1": "",
        f"{NOTE}:2": None,
        f"{NOTE}:3": None,
    }


def test_an_edit_that_only_adds_leaves_no_copies(bench_of):
    bench = bench_of({"MEMORY.md": "- 小明喜歡牛肉\n", NOTE: "- 小明喜歡牛肉\n"})
    assert fix(bench, 1, "- 小明喜歡牛肉，小華喜歡雞肉") == {}
    assert fix(bench, 1, "- **小明**喜歡牛肉。") == {}


def test_a_value_is_corrected_whole(bench_of):
    note = "- The proxy port is 80, set by Ana.\n- The proxy port is 8080.\n- Bought 80 stamps.\n"
    bench = bench_of({"MEMORY.md": "- Proxy port: 80\n", NOTE: note})
    assert fix(bench, 1, "- Proxy port: 443") == {
        f"{NOTE}:1": "- The proxy port is 443, set by Ana."
    }


def test_the_fix_is_written_in_the_script_of_the_copy(bench_of):
    bench = bench_of({"MEMORY.md": "- 阿嬤住在台南\n", NOTE: "- 阿嬷住在台南，每个月来一次\n"})
    assert fix(bench, 1, "- 阿嬤住在雲林") == {f"{NOTE}:1": "- 阿嬷住在云林，每个月来一次"}
    copies = fix(bench, 1, "- 阿嬷住在云林，每个月来一次", NOTE)
    assert copies == {"MEMORY.md:1": "- 阿嬤住在雲林"}


def test_ticking_a_task_lists_the_same_open_task(bench_of):
    note = "- [ ] Renew the passport\n- [x] Renew the passport\n- [ ] Renew the lease\n"
    bench = bench_of({"MEMORY.md": "- [ ] Renew the passport\n", NOTE: note})
    assert fix(bench, 1, "- [x] Renew the passport") == {f"{NOTE}:1": "- [x] Renew the passport"}


def test_a_chunks_context_and_a_field_are_copies(bench_of):
    ctxfst = """---
entities:
  - {id: entity:ming, name: 小明, type: person}
  - id: entity:beef
    name: 牛肉
    type: food
    pref: like
chunks:
  - id: food:beef
    entities: [entity:ming, entity:beef]
    context: "小明喜歡牛肉"
---
<Chunk id="food:beef">
週末採買。
</Chunk>
"""
    bench = bench_of({"MEMORY.md": BEEF, "food.ctxfst.md": ctxfst})
    assert fix(bench, 2, "- 家庭群確認：小明不吃牛肉。") == {
        "food.ctxfst.md:7": None,
        "food.ctxfst.md:11": '    context: "小明不吃牛肉"',
    }


def test_the_model_relates_a_line_in_the_other_language(model, bench_of):
    note = "- The spare key is under the flowerpot.\n- The spare tyre is in the garage.\n"
    bench = bench_of({"MEMORY.md": "- 備用鑰匙放在花盆下面\n", "USER.md": note})
    replay = replayed(bench, 1, "- 備用鑰匙放在管理室")
    assert (replay.copies, str(replay.related[0].span)) == ((), "USER.md:1")
    assert replay.outcome == "words_gone"


SOUL = {"SOUL.md": "# Soul\nBe brief.\n"}
MODELS = SOUL | {
    "MEMORY.md": "## Models\n- Default model: acme/alpha-1\n",
    "IDENTITY.md": "- **Default model:** acme/alpha-1\n",
    "TOOLS.md": "## Image recognition\n- Model: acme/alpha-1\n",
    NOTE: "- Default model: acme/alpha-1\n\nuser: please make acme/alpha-1 the default model\n",
}
NEW_MODEL = 2, "- Default model: zeta/beta-2"


def test_a_change_fixes_the_beliefs_and_leaves_history_and_other_settings(cli, write):
    root = write(MODELS)
    done = cli("fix", "MEMORY.md:2", "--with", NEW_MODEL[1], "--copies", "-w", root, "--json").json
    changed = {name for name, text in MODELS.items() if (root / name).read_text() != text}
    assert changed == {"MEMORY.md", "IDENTITY.md"}
    assert (root / "IDENTITY.md").read_text() == "- **Default model:** zeta/beta-2\n"
    left = {(c["path"], c["line"], c["role"], c["ticked"]) for c in done["copies"]}
    assert left == {
        ("TOOLS.md", 2, "belief", False),
        (NOTE, 1, "record", False),
        (NOTE, 3, "quote", False),
    }
    cli("undo", "-w", root)
    assert all((root / name).read_text() == text for name, text in MODELS.items())


def test_a_mistake_is_fixed_in_records_but_never_in_quotes(bench_of):
    replay = replayed(bench_of(MODELS), *NEW_MODEL, because="wrong")
    assert places(replay.ticked) == {"IDENTITY.md:1", f"{NOTE}:1"}
    assert places(replay.flipped().ticked) == {"IDENTITY.md:1"}


@pytest.mark.parametrize(
    ("old", "new", "because"),
    [
        ("小明喜歡牛肉", "小明不吃牛肉", "wrong"),
        ("Bo is allergic to peanuts", "Bo is allergic to shrimp", "wrong"),
        ("媽媽的生日：8月12日", "媽媽的生日：8月21日", "wrong"),
        ("Bo lives in Lyon", "Bo lives in Nice", "changed"),
        ("Wiki port: 8420", "Wiki port: 8460", "changed"),
    ],
)
def test_tastes_allergies_and_birthdays_were_never_true(bench_of, old, new, because):
    assert replayed(bench_of({"MEMORY.md": f"- {old}\n"}), 1, f"- {new}").because == because


@pytest.mark.parametrize(
    ("path", "text", "suggestion"),
    [
        ("TOOLS.md", "| Service | Port |\n|---|---|\n| Relay | 7410 |", "| Relay | 7520 |"),
        (
            "memory/relay.md",
            "---\nname: relay\ndescription: Relay on port 7410\n---",
            "description: Relay on port 7520",
        ),
        (
            "USER.md",
            "- [Relay](memory/relay.md) — listens on port 7410",
            "- [Relay](memory/relay.md) — listens on port 7520",
        ),
        ("USER.md", "## Relay\n- Port: 7410", "- Port: 7520"),
        ("USER.md", "- relay 的 port 是 7410", "- relay 的 port 是 7520"),
    ],
)
def test_the_old_value_is_found_in_other_shapes(bench_of, path, text, suggestion):
    bench = bench_of({"MEMORY.md": "- The relay listens on port 7410.\n", path: text + "\n"})
    assert list(fix(bench, 1, "- The relay listens on port 7520.").values()) == [suggestion]


@pytest.mark.parametrize(
    "other",
    [
        "## Omar\n- Timezone: Asia/Taipei",
        "## Build server\n- Timezone: Asia/Taipei",
        "- Omar's timezone is Asia/Taipei",
        "- Office timezone: Asia/Taipei",
    ],
)
def test_the_same_value_of_another_subject_is_never_ticked(bench_of, other):
    bench = bench_of({"MEMORY.md": "## Dana\n- Timezone: Asia/Taipei\n", "TOOLS.md": other})
    assert replayed(bench, 2, "- Timezone: Europe/Paris", because="wrong").ticked == []


def test_a_renewed_date_has_copies(bench_of):
    line = "- Passport expiry date: 2027-03-01"
    bench = bench_of(SOUL | {"MEMORY.md": line, "USER.md": line})
    renewed = line.replace("2027", "2031")
    [copy] = replayed(bench, 1, renewed).ticked
    assert (str(copy.span), copy.suggestion) == ("USER.md:1", renewed)


def test_a_heading_is_no_fact(bench_of):
    files = {"MEMORY.md": "### Recent commits\n- a1: docs\n", NOTE: "- Recent commits are clean\n"}
    assert fix(bench_of(files), 1) == {}


@pytest.mark.parametrize(
    "line",
    [
        "Default model: zeta/beta-2",
        "Switched the default model from acme/alpha-1 to zeta/beta-2",
        "The default model is zeta/beta-2, not acme/alpha-1",
        "Default model: ~~acme/alpha-1~~",
    ],
)
def test_a_line_that_says_the_new_thing_is_no_copy(bench_of, line):
    assert (
        fix(bench_of({"MEMORY.md": MODELS["MEMORY.md"], "USER.md": f"- {line}"}), *NEW_MODEL) == {}
    )


def test_a_moved_line_has_no_copies(cli, write):
    root = write({"MEMORY.md": "- Wiki port: 8420\n", "USER.md": "- Wiki port: 8420\n"})
    done = cli("fix", "MEMORY.md:1", "--move-to", "memory/wiki.md", "-w", root, "--json")
    assert done.json["copies"] == []


def test_a_deleted_belief_points_to_those_on_the_same_matter(bench_of):
    tools = "### Faxline\n- **Status:** Connected\n\n### Printer\n- **Paper:** A4\n"
    bench = bench_of(
        {"MEMORY.md": "- **Faxline** — Connected, sending enabled\n", "TOOLS.md": tools}
    )
    replay = replayed(bench, 1)
    assert places(replay.copies) == {"TOOLS.md:2"}
    assert replay.verdict.tone == "warn"


def test_a_note_with_another_figure_is_no_copy_of_a_figure_taken_out(bench_of):
    notes = "- The relay is running (pid 4410)\n- The relay is running (pid 9032)\n"
    bench = bench_of({"MEMORY.md": "## Relay\n- Status: running (pid 4410)\n", NOTE: notes})
    assert places(replayed(bench, 2, "- Status: running").copies) == {f"{NOTE}:1"}


def test_the_same_allergy_under_another_person_is_no_copy(bench_of):
    people = "## Bob\n- Allergic to peanuts\n## Alice\n- Allergic to peanuts\n"
    assert fix(bench_of({"MEMORY.md": people}), 2, "- Not allergic to peanuts") == {}
