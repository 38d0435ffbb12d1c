"""The graph pane: what it shows, and editing in it."""

import json

from fake_openai import FakeOpenAI
from workbench_driver import using

FLOW = "flow.ctxfst.md"
STEPS = """\
## Entities
- entity:出完稿 | skill
- entity:浮水印 | skill

## States
- state:已交付
- state:已加浮水印

## Relations
- entity:出完稿 LEADS_TO state:已交付
- entity:浮水印 LEADS_TO state:已加浮水印
"""


async def pick(user, *choices):
    for choice in choices:
        await user.type(choice)
        await user.press("enter")


async def tree(user, query=""):
    await user.type(query)
    await user.press("enter", "3")


async def test_a_new_requirement_changes_the_plan(write):
    root = write({FLOW: STEPS})
    async with using(root, semantic="off") as user:
        await user.press("enter", "plan", "slash")
        await pick(user, "已交付")
        await user.press("escape", "3", "a")
        await pick(user, "出完稿", "requires", "已加", "")
        assert (root / FLOW).read_text() == STEPS
        await user.press("f")
        assert "entity:浮水印 → entity:出完稿" in user.pane("recall")
        assert (root / FLOW).read_text() == STEPS + "- entity:出完稿 REQUIRES state:已加浮水印\n"
        await user.press("u")
        assert (root / FLOW).read_text() == STEPS


async def test_the_first_relation_starts_a_file_where_the_agent_reads(write):
    root = write({"MEMORY.md": "- tea\n", "memory/2026-01-02.md": "- rain\n"})
    async with using(root, (80, 24), "off") as user:
        await tree(user)
        await user.press("a")
        await pick(user, "deploy", "requires", "reviewed", "")
        await user.press("f")
    assert "entity:deploy REQUIRES state:reviewed" in (root / "memory/graph.ctxfst.md").read_text()


async def test_a_declared_relation_is_flipped_and_a_stated_one_opens_its_line(write):
    root = write({FLOW: STEPS, "MEMORY.md": "- Odile is Marta's sister.\n"})
    async with using(root, semantic="off") as user:
        await tree(user, "出完稿")
        await user.press("home", "down", "e")
        await pick(user, "flip")
        await user.press("f", "escape", "slash")
        assert "- state:已交付 LEADS_TO entity:出完稿\n" in (root / FLOW).read_text()
        await tree(user, "Marta")
        await user.press("home", "down", "e")
        assert "Edit MEMORY.md:1" in user.sees


async def test_an_orphan_has_its_own_group_and_can_be_dropped(write):
    root = write({FLOW: STEPS.replace("\n\n## States", "\n- entity:舊筆刷 | tool\n\n## States")})
    async with using(root, semantic="off") as user:
        await tree(user)
        assert "⚠ Orphans, with no relation: 1" in user.pane("graph")
        await user.press("end", "right", "end", "d", "f")
    assert (root / FLOW).read_text() == STEPS


async def test_a_query_that_names_nothing_shows_the_entities_of_its_hits(write):
    root = write({"MEMORY.md": "- Odile is Marta's sister.\n- The piano went to Odile.\n"})
    async with using(root, semantic="off") as user:
        await tree(user, "piano")
        shown = user.pane("graph")
    assert "⇠ Marta sibling" in shown and "piano" not in shown


async def test_an_audit_reads_the_graph_too_and_its_conflict_shows_as_two_edges(write, configure):
    def at(path, quote):
        return {"path": path, "line": 1, "quote": quote}

    note = "memory/2026-05-01.md"
    root = write(
        {"MEMORY.md": "- Faxline sits on the attic box\n", note: "- Faxline went cloudy\n"}
    )
    old, new = at("MEMORY.md", "attic box"), at(note, "went cloudy")
    reply = {
        "findings": [{"stale": old, "evidence": [new], "kind": "superseded", "reason": "moved"}],
        "entities": [{"name": "Faxline", "type": "project", "path": "MEMORY.md", "line": 1}],
        "relations": [
            {"from": "Faxline", "relation": "runs on", "to": "attic box"} | old,
            {"from": "Faxline", "relation": "runs on", "to": "cloudy"} | new,
        ],
    }
    with FakeOpenAI() as server:
        server.reply = json.dumps(reply)
        configure(server.config("chat"))
        async with using(root, semantic="off") as user:
            await user.press("ctrl+r")
            assert "2 packets" in user.sees
            await user.press("y")
            await user.until(lambda: "cloudy" in user.pane("graph") and "⚠" in user.pane("graph"))
            rows = [row.strip(" ▸▾⚠").split("  ")[0] for row in user.pane("graph").split("\n")]
    assert rows[:4] == [
        "Faxline ⇝ project",
        "superseded",
        "⇝ runs on attic box",
        "⇝ runs on cloudy",
    ]
